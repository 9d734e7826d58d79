// Turns a graph printed with dynamic shapes into a case with concrete ones.
//
// The printed graph lacks its guards and the sizes that it was traced with. So constraints.c infers
// constraints on the symbols from the calls, choose.c searches for values that satisfy them, and
// substitute.c rewrites the case with those values. Then items.c does likewise for the items,
// which are the numbers that the graph reads from tensors with `item()`; solve.c searches for their
// values. Last, constants.c computes Python's functions of known numbers.
#pragma once

#include "core/fx/python.h"
#include "core/tensor/shape_env.h"

// The cost of violating a constraint. The search minimises the total.
typedef enum mf_constraint_weight {
    MF_WEIGHT_PREFERRED = 1,
    MF_WEIGHT_DISTINCT_IF_POSSIBLE = 4, // for a graph that no distinct values satisfy
    MF_WEIGHT_ASSUMED = 10,             // PyTorch compiles other graphs for sizes 0 and 1
    MF_WEIGHT_REQUIRED = 100,
    // The cost of two symbols with one value. It is the highest, since equal values would hide an
    // annotation that mistakes one symbol for another.
    MF_WEIGHT_DISTINCT = 10000,
} mf_constraint_weight;

enum { MF_MOST_INPUT_SYMBOLS = 256, MF_MOST_SYMBOLS = 4096 };

typedef struct mf_constraint {
    mf_condition condition; // not set for items, whose solver reads the text
    mf_constraint_weight weight;
    const char *text; // of the condition
} mf_constraint;

typedef struct mf_dynamic_graph {
    mf_arena *arena;
    mf_pending_case *pending;
    const mf_range_constraints *ranges;
    mf_shape_env *env;     // holds the inputs' symbols, and later the items'
    mf_binding *bindings;  // by symbol; bound from the start where the case fixes the value
    const char **formulas; // by call: its `Sym(...)` annotation, or NULL
    MF_ARENA_LIST(mf_constraint) constraints;
    bool is_for_items; // the inputs have their sizes, and the constraints are on the items
} mf_dynamic_graph;

// Picks values for the symbols in the inputs' annotations, and rewrites the parser's case with
// them.
bool mf_make_sizes_concrete(mf_parser *p, const mf_range_constraints *ranges);

// Returns the next name in a formula that is not a function's, or an empty span at the end.
mf_span mf_next_symbol(const char *at);
// Evaluates the formula of a SymInt or a SymBool. Returns false if a symbol in it has no value.
bool mf_evaluate_formula(const mf_dynamic_graph *graph, const char *formula, mf_value *value);

void mf_collect_constraints(mf_dynamic_graph *graph);
// Binds every symbol. Constraints may be left unsatisfied; the backends then report the call that
// fails.
void mf_choose_symbols(mf_dynamic_graph *graph);
// Makes each `item()` that the graph constrains read a value that passes.
void mf_choose_items(mf_dynamic_graph *graph);
// Binds the unbound symbols that are constrained, to values that satisfy the constraints if it can.
void mf_solve_constraints(mf_dynamic_graph *graph);
// Replaces the calls that are not ops with their values, where those are known.
void mf_remove_constant_calls(const mf_dynamic_graph *graph);
