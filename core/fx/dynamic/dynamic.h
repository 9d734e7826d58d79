// Turns a graph printed with dynamic shapes into a case with concrete ones.
//
// The printed graph lacks its guards and the sizes that it was traced with. So constraints.c infers
// constraints on the symbols from the calls, choose.c searches for values that satisfy them, and
// substitute.c rewrites the case with those values.
#pragma once

#include "core/fx/python.h"
#include "core/tensor/shape_env.h"

// The cost of violating a constraint. The search minimises the total.
typedef enum mf_constraint_weight {
    MF_WEIGHT_PREFERRED = 1,
    MF_WEIGHT_ASSUMED = 10, // PyTorch compiles other graphs for sizes 0 and 1
    MF_WEIGHT_REQUIRED = 100,
    // The cost of two symbols with one value. It is the highest, since equal values would hide an
    // annotation that mistakes one symbol for another.
    MF_WEIGHT_DISTINCT = 10000,
} mf_constraint_weight;

typedef struct mf_constraint {
    mf_condition condition;
    mf_constraint_weight weight;
} mf_constraint;

typedef struct mf_dynamic_graph {
    mf_arena *arena;
    mf_pending_case *pending;
    const mf_range_constraints *ranges;
    mf_shape_env *env;     // holds the inputs' symbols
    mf_binding *bindings;  // by symbol; bound from the start where the case fixes the value
    const char **formulas; // by call: its `Sym(...)` annotation, or NULL
    MF_ARENA_LIST(mf_constraint) constraints;
} mf_dynamic_graph;

// Picks values for the symbols in the inputs' annotations, and rewrites the parser's case with
// them.
bool mf_make_sizes_concrete(mf_parser *p, const mf_range_constraints *ranges);

void mf_collect_constraints(mf_dynamic_graph *graph);
// Binds every symbol. Constraints may be left unsatisfied; the backends then report the call that
// fails.
void mf_choose_symbols(mf_dynamic_graph *graph);
