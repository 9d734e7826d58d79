// Turns the inputs of a case into the symbolic ones that a fake backend traces with. This models
// ShapeEnv.create_symbolic_sizes_strides_storage_offset in torch.fx.experimental.symbolic_shapes,
// with every dim dynamic.
#pragma once

#include "harness/backend/answer.h"

enum { MF_STRIDE_FIXED = -1, MF_STRIDE_FREE = -2 };

// How an input's strides follow from its sizes.
typedef struct mf_stride_summary {
    const char *dense; // "contiguous", "channels-last", "channels-last 3D"; else NULL
    // Per dim: the inner dim whose size times stride gives this dim's stride. That is an adjacent
    // dim unless `dense` is set. MF_STRIDE_FIXED means a constant stride of 0 or 1, and
    // MF_STRIDE_FREE a stride that gets a symbol of its own.
    int follows[MF_MAX_RANK];
    int order[MF_MAX_RANK]; // the dims, each after the one that it follows
} mf_stride_summary;

mf_stride_summary mf_summarise_strides(const mf_input *input);

// Returns one descriptor per input, in the arena of `env`. Sizes 0 and 1 stay constant, as with
// ShapeEnv's `specialize_zero_one`, and equal sizes share a symbol, as with its `duck_shape`.
// Strides are products of sizes where mf_summarise_strides finds that they can be. Other strides
// above 1, and offsets above 0, get symbols of their own.
mf_observed *mf_generalise_inputs(mf_shape_env *env, const mf_case *c);
// The bytes that the storage of input `owner` needs to hold every input in it.
mf_size mf_generalised_nbytes(const mf_observed *inputs, int input_count, int owner);
