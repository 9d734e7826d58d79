// What is known of the values of a graph, from the calls that have run and from annotations.
#pragma once

#include "harness/backend/answer.h"

typedef struct mf_known_value {
    int item, subitem; // as in mf_ref
    bool is_tensor;
    mf_value constant; // unless `is_tensor`: a number, or None
    mf_input tensor;   // the input that can stand for it
    int storage;       // a label that holds for the whole graph, from 1
} mf_known_value;

typedef struct mf_known_results {
    mf_known_value *items; // tuples and lists flattened
    int count;
    bool is_complete;     // no item is missing, so the results can be passed on as a list
    bool reads_a_size;    // the fake side made a symbol for it
    bool depends_on_data; // contents, which the graph does not state, may decide their sizes
} mf_known_results;

typedef struct mf_known_values {
    const mf_case *graph;
    mf_arena *arena;
    mf_known_value *inputs;
    mf_known_results *results; // by call
    int storage_count;
    mf_shape_env *names; // of annotated sizes, or NULL
} mf_known_values;

// Knows the inputs alone.
mf_known_values mf_known_values_new(mf_arena *arena, const mf_case *graph);
// NULL for a list, and for a value that is not known.
mf_known_value *mf_find_known(const mf_known_values *known, mf_ref ref);

// Takes the layout that a side gave a tensor. False if no input could have it.
bool mf_set_known_layout(mf_known_value *value, const mf_observed *tensor);
// Whether the call reads a size from contents, or takes a value whose size was.
bool mf_call_depends_on_data(const mf_known_values *known, int call);
// Records the results of a call. `step` is what a side answered, or NULL, and `storages` has the
// graph's label for each of its outputs. Where an annotation says otherwise it wins, since the
// later lines were traced with that.
void mf_learn_results(mf_known_values *known, int call, const mf_step *step, const int *storages);
