// Turns the inputs of a case into the symbolic ones that a fake backend traces with.
#pragma once

#include "harness/backend/answer.h"

enum { MF_STRIDE_FIXED = -1, MF_STRIDE_FREE = -2 };

// How an input's strides follow from its sizes.
typedef struct mf_stride_summary {
    const char *dense; // "contiguous", "channels-last", "channels-last 3D"; else NULL
    // Per dim: the dim that it is contiguous with, which is a neighbour unless `dense` is set; or
    // fixed, at 0 or 1; or free.
    int follows[MF_MAX_RANK];
    int order[MF_MAX_RANK]; // the dims, each after the one that it follows
} mf_stride_summary;

mf_stride_summary mf_summarise_strides(const mf_input *input);

// One descriptor per input, in the arena of `env`. Sizes 0 and 1 stay fixed, and equal sizes share
// a symbol. Strides follow from the sizes where the layout is a known one; the others, and offsets
// above 0, get symbols of their own.
mf_observed *mf_generalise_inputs(mf_shape_env *env, const mf_case *c);
// The bytes that the storage of input `owner` needs to hold every input in it.
mf_size mf_generalised_nbytes(const mf_observed *inputs, int input_count, int owner);
