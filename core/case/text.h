// The text form of cases. docs/reference/cases.md describes it.
#pragma once

#include "core/case/case.h"

// The items live in the arena that was given to the parser.
typedef struct mf_case_list {
    mf_case **items;
    int count, capacity;
} mf_case_list;

typedef struct mf_parse_options {
    const char *file; // for messages, and for each case's `file`
    int line_offset;  // lines of the file that come before the text
    // An `aten` op that is not in the catalogue is normally a typing mistake. In stored cases it
    // comes from another version of PyTorch, and is kept as a call with no op.
    bool keep_unknown_ops;
    // If not NULL, gets a line for each printed graph that is skipped, or that lacks some shapes.
    mf_text *notes;
} mf_parse_options;

// Reads text that mf_case_print wrote. Returns NULL unless it holds exactly one case. A user's file
// may also hold printed graphs, and is read by mf_cases_parse in core/fx/read.h.
mf_case *mf_case_parse(mf_arena *arena, const mf_catalogue *catalogue, const char *text,
                       size_t length);

// Prints whole lines, which parse back to an equal case. A `case` line comes first if the case has
// a name.
void mf_case_print(mf_text *text, const mf_case *c);
// Prints the name that mf_case_print gives to an input, a result or an item of a result.
void mf_ref_print(mf_text *text, const mf_case *c, mf_ref ref);
// Prints a Python expression, except that `inf`, `nan` and `device(...)` have no module before
// them. Refs take their names from `c`.
void mf_value_print(mf_text *text, const mf_case *c, const mf_value *value);
// Prints the shortest Python literal that reads back exactly.
void mf_scalar_print(mf_text *text, mf_scalar scalar);
// Prints a Python string literal.
void mf_string_print(mf_text *text, const char *string);
// Prints an annotation such as `f32[3, 4][1, 3]`.
void mf_expectation_print(mf_text *text, const mf_expectation *expectation);
