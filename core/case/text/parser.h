// The state that the parts of the case parser share.
//
//   parse.c       the file: cases, and the Python around a printed graph
//   statement.c   declarations and assignments
//   expression.c  arguments, and arithmetic on sizes
//   call.c        finds a call's op and binds its arguments
//   dynamic/      gives a graph with dynamic shapes concrete sizes
#pragma once

#include "core/base/hash_table.h"
#include "core/case/text/annotation.h"

// An input as it was declared, before its symbols have values.
typedef struct mf_declaration {
    int input;
    mf_annotation annotation;
} mf_declaration;

// A number annotated with `Sym(formula)`.
typedef struct mf_size_note {
    int call;
    const char *formula, *where;
    bool is_input; // its call is a placeholder
} mf_size_note;

// From the "Range constraints" of an exported program.
typedef struct mf_range_note {
    const char *formula;
    int64_t low, high;
} mf_range_note;

#define MF_ARENA_LIST(type)                                                                        \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }

// Appends an uninitialised item to an MF_ARENA_LIST; gives its address.
#define MF_ARENA_PUSH(arena, list)                                                                 \
    ((list)->items = mf_arena_grow(arena, (list)->items, (list)->count, &(list)->capacity,         \
                                   sizeof *(list)->items),                                         \
     &(list)->items[(list)->count++])

// The case being read. All of it is in the scanner's arena, which is reset after each case.
typedef struct mf_draft {
    mf_case c;
    const char *heading; // its `case` line, if it has one
    mf_ref last;         // what the last statement gave
    // What each name now stands for, as an index into `values`. MF_VALUE_OMITTED marks a parameter
    // or an attribute that has no annotation.
    mf_hash_table names;
    MF_ARENA_LIST(mf_value) values;
    mf_hash_table input_names;
    MF_ARENA_LIST(mf_declaration) symbolic_inputs;
    MF_ARENA_LIST(mf_size_note) sizes;
    MF_ARENA_LIST(mf_range_note) ranges;
} mf_draft;

typedef struct mf_parser {
    mf_scanner scanner;
    const mf_catalogue *catalogue;
    bool keep_unknown_ops;
    mf_draft draft;
} mf_parser;

// A call's arguments as they were written.
typedef struct mf_arguments {
    mf_value *values;
    const char **keywords; // NULL for a positional one
    int count;
} mf_arguments;

// What `name` stands for, or NULL.
const mf_value *mf_parser_lookup(const mf_parser *p, mf_span name);
void mf_parser_bind(mf_parser *p, mf_span name, mf_value value);

bool mf_parse_statement(mf_parser *p);
// One parameter of a `def` line.
bool mf_parse_parameter(mf_parser *p);
// What follows the word `rerun`.
bool mf_parse_rerun(mf_parser *p);

// Calls inside the expression are added to the case, and `value` may refer to them.
bool mf_parse_expression(mf_parser *p, mf_value *value);
// Adds a call of the op that `path` names.
bool mf_parser_add_call(mf_parser *p, mf_span path, const mf_arguments *arguments,
                        mf_value *result);
// Adds a call of `operator.NAME`, whose operands must not be tensors.
bool mf_parser_add_operator(mf_parser *p, const char *where, const char *name,
                            const mf_arguments *operands, mf_value *result);

// Picks values for the symbols in the inputs' annotations, and rewrites the case with them.
bool mf_parser_resolve_symbols(mf_parser *p);
