// Reads what PyTorch prints around the statements of a graph.
#pragma once

#include "core/case/text/parser.h"

// One of the "Range constraints" of an exported program: `low <= formula <= high`. INT64_MIN and
// INT64_MAX stand for an open end.
typedef struct mf_range_constraint {
    const char *formula;
    int64_t low, high;
} mf_range_constraint;

typedef MF_ARENA_LIST(mf_range_constraint) mf_range_constraints;

// `def`, `class`, `return` and imports, which a case file may have outside its graphs too.
extern const mf_statement_form mf_python_keywords[];
// The sections of `print(exported_program)`.
extern const mf_statement_form mf_export_headings[];

// Reads the next range constraints in the open excerpt.
bool mf_read_range_constraints(mf_parser *p);
// The constraints read so far for the parser's current case.
mf_range_constraints *mf_range_constraints_of(mf_parser *p);
