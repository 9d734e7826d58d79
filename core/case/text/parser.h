// The state that the parts of the case parser share.
//
//   parse.c        divides a text into statements and cases
//   statement.c    reads one statement, and binds the names that it assigns
//   declaration.c  reads inputs and `rerun` lines
//   expression.c   reads arguments, and arithmetic on sizes
//   call.c         finds a call's op and binds its arguments
//   stated.c       records and looks up the annotations of values
//
// core/fx/ extends the parser to printed graphs, through mf_parser_hooks.
#pragma once

#include "core/base/hash_table.h"
#include "core/case/text/annotation.h"

// An input whose annotation has symbols, which get their values at the end of the case.
typedef struct mf_symbolic_input {
    int input;
    mf_annotation annotation;
} mf_symbolic_input;

// A SymInt or another number that is annotated with `Sym(formula)`.
typedef struct mf_size_annotation {
    int call;
    const char *formula;
    const mf_excerpt *excerpt;
    const char *where;
    bool is_input; // it is a parameter, so its call is only a placeholder
} mf_size_annotation;

// The case being read. All of it is in the scanner's arena, which is reset after each case.
typedef struct mf_pending_case {
    mf_case c;
    const char *heading; // its `case` line, if it has one
    const mf_excerpt *heading_excerpt;
    mf_ref last; // the value of the last statement
    // Maps each name to its latest value, as an index into `values`. MF_VALUE_OMITTED marks a
    // parameter or an attribute that has no annotation.
    mf_hash_table names;
    MF_ARENA_LIST(mf_value) values;
    mf_hash_table input_names;
    // Maps an annotated result to its index in its call's `expectations`. Index 0 is not stored.
    mf_hash_table expectations;
    MF_ARENA_LIST(mf_symbolic_input) symbolic_inputs;
    MF_ARENA_LIST(mf_size_annotation) sizes;
    void *hook_data; // for the hooks to use; NULL at the start of each case
} mf_pending_case;

typedef struct mf_parser {
    mf_scanner scanner;
    const struct mf_parser_hooks *hooks;
    const mf_catalogue *catalogue;
    const mf_parse_options *options;
    void *context; // for the hooks to use
    // The statement is from a graph that PyTorch printed, so an unknown name is no typing mistake.
    bool in_graph;
    mf_span unknown_name; // the last name that was used without having a value
    mf_pending_case pending;
    // A finished case is copied to `case_arena`, given `case_file` and appended to `cases`.
    mf_case_list *cases;
    mf_arena *case_arena;
    const char *case_file;
} mf_parser;

// A statement that begins with fixed text. `read` is called with the cursor after that text, and
// with `where` at its start.
typedef struct mf_statement_form {
    const char *start;
    bool (*read)(mf_parser *p, const char *where);
} mf_statement_form;

// A call's arguments as they were written.
typedef struct mf_arguments {
    mf_value *values;
    const char **keywords; // NULL for a positional one
    int count;
} mf_arguments;

// What a caller adds to the syntax of cases. Any part may be NULL.
typedef struct mf_parser_hooks {
    // Reads the file, which is open in the scanner, and finishes its last case.
    bool (*read_file)(mf_parser *p);
    // Both arrays end with a zeroed form. A heading always matches, whereas a keyword does not
    // where it is the name of a variable, as in `from = 1`.
    const mf_statement_form *headings, *keywords;
    // Called at the end of a graph, or of a case that has symbolic inputs or `Sym(...)`
    // annotations, to give it concrete sizes or to discard it. Without this hook, such a case is an
    // error.
    bool (*resolve_symbols)(mf_parser *p);
    // Called in a graph in place of mf_parser_add_call.
    bool (*add_graph_call)(mf_parser *p, mf_span path, const mf_arguments *arguments,
                           mf_value *result);
} mf_parser_hooks;

// Appends the cases in `text` to `cases`.
bool mf_parse_with_hooks(const mf_parser_hooks *hooks, mf_arena *arena,
                         const mf_catalogue *catalogue, const char *text, size_t length,
                         const mf_parse_options *options, mf_case_list *cases, mf_error *error);
// Reads the statements of the excerpt that is open. The last case may go on in another excerpt.
bool mf_parser_read_statements(mf_parser *p);
// Ends the case being read, so that the next statement starts another.
bool mf_parser_finish_case(mf_parser *p);
// Forgets the case being read.
void mf_parser_discard_case(mf_parser *p);

static inline bool mf_parser_case_is_empty(const mf_parser *p) {
    return p->pending.c.input_count + p->pending.c.call_count == 0;
}

// Returns the value that `name` is bound to, or NULL.
const mf_value *mf_parser_lookup(const mf_parser *p, mf_span name);
void mf_parser_bind(mf_parser *p, mf_span name, mf_value value);

bool mf_parse_statement(mf_parser *p);
// Fails if `name` is empty, or is a literal such as `None`.
bool mf_check_name(mf_scanner *s, mf_span name);
// Declares an input, and reads any storage and contents that follow its annotation.
bool mf_parser_declare(mf_parser *p, mf_span name, const mf_annotation *annotation);
// Gives `value` a name, and an annotation unless that is NULL.
bool mf_parser_assign(mf_parser *p, mf_span name, const mf_value *value, mf_annotation *annotation);
// Reads what follows the word `rerun`.
bool mf_parse_rerun(mf_parser *p);

// Adds an expectation to the call whose result `ref` is.
void mf_parser_expect(mf_parser *p, mf_ref ref, const mf_expectation *expectation);
// Records the `Sym(...)` annotation of a call's result.
void mf_parser_annotate_size(mf_parser *p, int call, const mf_annotation *annotation,
                             bool is_input);
// Finds what the case states about a tensor. Returns false if `value` is not an annotated tensor.
bool mf_stated_tensor(const mf_pending_case *pending, const mf_value *value,
                      mf_expectation *tensor);

// Calls inside the expression are added to the case, and `value` may refer to them.
bool mf_parse_expression(mf_parser *p, mf_value *value);
// Adds a call of the op that `path` names.
bool mf_parser_add_call(mf_parser *p, mf_span path, const mf_arguments *arguments,
                        mf_value *result);
// Returns the full name, such as "aten.relu.default", of the op that `path` would name. Returns
// NULL if it cannot be an op's name, as that of a Python function cannot.
const char *mf_parser_op_name(const mf_parser *p, mf_span path);
// Adds a call of `op`, at the cursor's line. A NULL `op` is one that is not in the catalogue.
mf_call *mf_parser_add_op(mf_parser *p, const mf_op *op, const char *name,
                          const mf_arguments *arguments, mf_value *result);
// Adds a call of `operator.NAME`, whose operands must not be tensors.
bool mf_parser_add_operator(mf_parser *p, const char *where, const char *name,
                            const mf_arguments *operands, mf_value *result);
