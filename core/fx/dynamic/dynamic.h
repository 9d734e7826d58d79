// Turns a graph printed with dynamic shapes into a case with concrete ones.
//
// The printed graph lacks its guards and the sizes that it was traced with. So demands.c works out
// what the calls demand of the symbols, choose.c searches for values that meet those demands, and
// substitute.c rewrites the case with them.
#pragma once

#include "core/fx/python.h"
#include "core/tensor/shape_env.h"

// What leaving a demand unmet costs.
typedef enum mf_demand_weight {
    MF_WEIGHT_PREFERRED = 1,
    MF_WEIGHT_ASSUMED = 10, // PyTorch compiles other graphs for sizes 0 and 1
    MF_WEIGHT_REQUIRED = 100,
    // Above all, since equal values would hide an annotation that mistakes one for another.
    MF_WEIGHT_DISTINCT = 10000,
} mf_demand_weight;

typedef struct mf_demand {
    mf_condition condition;
    mf_demand_weight weight;
} mf_demand;

typedef struct mf_dynamic_graph {
    mf_arena *arena;
    mf_draft *draft;
    const mf_range_constraints *ranges;
    mf_shape_env *env;     // holds the inputs' symbols
    mf_binding *bindings;  // by symbol; bound from the start where the case fixes the value
    const char **formulas; // by call: its `Sym(...)` annotation, or NULL
    MF_ARENA_LIST(mf_demand) demands;
} mf_dynamic_graph;

// Picks values for the symbols in the inputs' annotations, and rewrites the parser's case with
// them.
bool mf_make_sizes_concrete(mf_parser *p, const mf_range_constraints *ranges);

void mf_collect_demands(mf_dynamic_graph *graph);
// Binds every symbol. Demands that cannot be met are left for the backends to report.
void mf_choose_symbols(mf_dynamic_graph *graph);
