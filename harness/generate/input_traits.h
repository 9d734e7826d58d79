// Input traits are the ways in which a call's tensors are unusual. Making a case costs a thousandth
// of running it in PyTorch. So a campaign draws a set of traits, makes several cases, and runs the
// one that has most of them.
#pragma once

#include "core/base/rng.h"
#include "core/case/case.h"

// "First" is the call's first tensor that is not an out= argument.
typedef enum mf_input_trait {
    // These five count only where they can show in a result: on dims larger than 1.
    MF_INPUT_FIRST_PERMUTED,
    MF_INPUT_OTHER_PERMUTED,
    MF_INPUT_OUT_PERMUTED,
    MF_INPUT_CHANNELS_LAST,
    MF_INPUT_NOT_DENSE,
    MF_INPUT_UNIT_DIM_MOVED, // a dim of size 1 has a smaller stride than a later dim
    MF_INPUT_OUT_RESIZED,    // an out= tensor is empty, and the other tensors are not
    MF_INPUT_OFFSET,
    MF_INPUT_EMPTY,
    MF_INPUT_ZERO_DIM,
    MF_INPUT_MIXED_SHAPES,
    MF_INPUT_FIRST_SMALLER, // it has fewer elements than another operand
    MF_INPUT_MIXED_DTYPES,
    // These three are about the dtype of the first tensor.
    MF_INPUT_LOW_PRECISION,
    MF_INPUT_INTEGRAL, // an integer or bool
    MF_INPUT_COMPLEX,
} mf_input_trait;

enum { MF_INPUT_TRAIT_COUNT = MF_INPUT_COMPLEX + 1 };

// Both return a set with one bit for each mf_input_trait.
uint32_t mf_draw_input_traits(mf_rng *rng);
uint32_t mf_input_traits_of(const mf_case *c, int call);
