// The layouts that the results of pooling, padding and upsampling share.
#pragma once

#include "kernels/kernel.h"

// Returns a tensor in the format that `input` suggests.
static inline mf_fake_tensor *mf_meta_new_image(mf_meta_call *call, mf_dtype dtype,
                                                mf_meta_shape shape, const mf_fake_tensor *input) {
    return mf_meta_new_as(call, dtype, shape, mf_meta_suggest_format(input));
}

// Eager runs a 1-D op as a 2-D one of height 1, and squeezes the result.
static inline mf_status mf_meta_return_as_2d(mf_meta_call *call, mf_meta_shape shape) {
    mf_fake_tensor *input = mf_meta_alias(call, mf_meta_tensor(call, 0));
    int height = input->rank - 1;
    mf_meta_unsqueeze(input, height);
    mf_meta_append(&shape, shape.sizes[height]);
    shape.sizes[height] = mf_int(1);
    mf_fake_tensor *result = mf_meta_new_image(call, input->dtype, shape, input);
    mf_meta_remove_dim(result, height);
    return mf_meta_return(call, result);
}
