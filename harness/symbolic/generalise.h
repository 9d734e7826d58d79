// Turns the inputs of a case into the symbolic ones that a fake backend traces with.
#pragma once

#include "harness/backends/answer.h"

// One descriptor per input, in the arena of `env`. Sizes 0 and 1 stay fixed, and equal sizes share
// a symbol. Strides follow from the sizes where the layout is a known one; the others, and offsets
// above 0, get symbols of their own.
mf_observed *mf_generalise_inputs(mf_shape_env *env, const mf_case *c);
// The bytes that the storage of input `owner` needs to hold every input in it.
mf_size mf_generalised_nbytes(const mf_observed *inputs, int input_count, int owner);
