// Computes the elements of a pointwise op. Floats go a run at a time, and the rest one by one.
#pragma once

#include "reference/common/runs.h"
#include "reference/pointwise/map.h"

// One run of a call on floats. `values` is as in mf_real_element.
struct mf_real_block {
    int64_t length;
    double values[MF_REAL_MAX_ARGUMENTS][MF_REAL_LONGEST_RUN], results[MF_REAL_LONGEST_RUN];
};

// The body of an op's `loop`. Inlined with `function`, it loses the branches for other categories
// and is vectorised. `function` gets the first `count` values, and f64 as their dtype.
static inline void mf_real_loop(mf_scalar (*function)(const mf_real_element *), int count,
                                mf_real_block *block) {
    for (int64_t k = 0; k < block->length; k++) {
        mf_real_element element = {MF_F64, .a = mf_scalar_real(block->values[0][k]),
                                   .b = mf_scalar_real(count > 1 ? block->values[1][k] : 0),
                                   .c = mf_scalar_real(count > 2 ? block->values[2][k] : 0),
                                   .d = mf_scalar_real(count > 3 ? block->values[3][k] : 0)};
        block->results[k] = mf_scalar_to_real(function(&element));
    }
}

// Fills `call->out`. `inputs` has the operands in the common dtype, and then NULLs.
mf_status mf_real_compute_pointwise(mf_frame *frame, mf_real_pointwise_call *call,
                                    const mf_tensor **inputs);
