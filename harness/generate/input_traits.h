// What is unusual about the inputs of a call. Making a case costs a thousandth of running it in
// PyTorch, so a campaign makes several, and runs the one that is odd in the ways that it drew.
#pragma once

#include "core/base/rng.h"
#include "core/case/case.h"

typedef enum mf_input_trait {
    // These five count only where they can show in a result: on dims larger than 1.
    MF_ODD_FIRST_PERMUTED,
    MF_ODD_OTHER_PERMUTED,
    MF_ODD_OUT_PERMUTED,
    MF_ODD_CHANNELS_LAST,
    MF_ODD_NOT_DENSE,
    MF_ODD_UNIT_DIM_MOVED, // a dim of size 1 has a smaller stride than a later dim
    MF_ODD_OUT_RESIZED,    // an out= tensor is empty, and the other tensors are not
    MF_ODD_OFFSET,
    MF_ODD_EMPTY,
    MF_ODD_ZERO_DIM,
    MF_ODD_MIXED_SHAPES,
    MF_ODD_FIRST_SMALLER, // as it is when it must be broadcast
    MF_ODD_MIXED_DTYPES,
    MF_ODD_LOW_PRECISION,
    MF_ODD_EXACT_DTYPE,
    MF_ODD_COMPLEX,
} mf_input_trait;

enum { MF_INPUT_TRAIT_COUNT = MF_ODD_COMPLEX + 1 };

// Both give a bit per oddity.
uint32_t mf_draw_input_traits(mf_rng *rng);
uint32_t mf_input_traits_of(const mf_case *c, int call);
