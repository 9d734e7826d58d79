// Pointwise ops between real and complex tensors (UnaryOps.cpp and TensorFactories.cpp).
#include "kernels/pointwise/rules.h"

// For a complex input, eager copies the angles to a tensor that it has just resized.
mf_status mf_meta_angle(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    if (!mf_meta_is_complex(self->dtype))
        return mf_meta_int_to_float(call);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    return mf_meta_return(
        call, mf_meta_new(call, mf_dtypes[self->dtype].component, mf_meta_shape_of(self)));
}

// Serves `complex` and `polar`.
mf_status mf_meta_complex(mf_meta_call *call) {
    const mf_fake_tensor *parts[] = {mf_meta_tensor(call, 0), mf_meta_tensor(call, 1)};
    mf_dtype dtype = parts[0]->dtype;
    MF_TRY(mf_meta_check_dtype(call, dtype));
    MF_TRY(mf_meta_expect_dtype(call, "the second operand", parts[1], dtype));
    return mf_meta_return_elementwise(
        call, &(mf_meta_elementwise){parts, 2, dtype, mf_meta_complex_of(dtype)});
}
