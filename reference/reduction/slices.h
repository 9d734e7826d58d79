// Splits a tensor into slices along the reduced dims. Each slice gives one element of a reduction.
#pragma once

#include "reference/kernel.h"

typedef struct mf_real_slices {
    mf_tensor starts; // each slice's first element: the tensor with size 1 in the reduced dims
    mf_tensor slice;  // the reduced dims alone, of rank 1 at least; the caller sets its offset
} mf_real_slices;

static inline mf_real_slices mf_real_slices_of(const mf_tensor *tensor, mf_real_dims dims) {
    mf_tensor reduced = mf_real_without_dims(tensor, ~dims);
    mf_real_slices slices = {*tensor, mf_real_at_least_1d(&reduced)};
    for (int d = 0; d < tensor->rank; d++) {
        if (mf_real_has_dim(dims, d))
            slices.starts.sizes[d] = 1;
    }
    return slices;
}

// Returns the dtype of a sum or a product, as infer_dtype_from_optional does: the `dtype` argument,
// or else that of `out`, or else that of `self` with booleans and integers widened to i64.
static inline mf_dtype mf_real_accumulated_dtype(const mf_frame *frame) {
    const mf_tensor *out = mf_real_destination(frame);
    mf_dtype own = frame->args[0].tensor->dtype;
    return mf_real_dtype_argument(frame, out                        ? out->dtype
                                         : mf_real_is_integral(own) ? MF_I64
                                                                    : own);
}
