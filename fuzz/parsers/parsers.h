// Fuzz targets for metafuzz's own parsers. Each takes any bytes, does with them what the program
// would, and aborts if a property breaks. docs/contributing/development.md says how to run them.
#pragma once

#include "core/case/text.h"

// An input that stands for several files or messages has a form feed between them.
enum { MF_PART_SEPARATOR = '\f' };

typedef struct mf_bytes {
    const char *data;
    size_t length;
} mf_bytes;

// Returns whether the input was accepted.
typedef bool mf_parser_check(mf_bytes input);

typedef struct mf_parser_target {
    const char *name;
    mf_parser_check *check;
    bool holds_json;
} mf_parser_target;

extern const mf_parser_target mf_parser_targets[];
extern const int mf_parser_target_count;

// Each comment lists the parts of an input.
mf_parser_check mf_check_cases;    // a case file or an FX graph
mf_parser_check mf_check_schema;   // a schema; cases that call it
mf_parser_check mf_check_baseline; // a baseline
mf_parser_check mf_check_campaign; // campaign.json; a run; finding.json; corpus.case; folded.json
mf_parser_check mf_check_replies;  // a case; the real side's reply; the fake side's
mf_parser_check mf_check_op_list;  // the ops that the PyTorch worker lists

// Removes the first part from `input`.
mf_bytes mf_take_part(mf_bytes *input);
// Aborts, showing `evidence`, unless the property holds.
void mf_insist(bool holds, const char *property, const char *evidence);
// Requires an error that starts "FILE:LINE:COLUMN: ".
void mf_insist_on_place(const mf_error *error, const char *file);

const mf_catalogue *mf_builtin_catalogue(void);
// A catalogue to declare ops in. Making one is slow, so it serves many inputs in a row.
mf_catalogue *mf_scratch_catalogue(void);
// A path in a folder that is removed when the process exits.
const char *mf_scratch_path(mf_arena *arena, const char *name);
void mf_scratch_write(const char *path, mf_bytes contents);
void mf_scratch_remove(const char *path);
