// isinf, isfinite and isreal (TensorCompare.cpp). They are composite ops, and each of their steps
// affects the strides of the result.
#include "kernels/pointwise/rules.h"

// Returns a view with the dtype and strides of `self.real` or `self.imag`. The offset is not kept
// right, since it does not affect layouts.
static const mf_fake_tensor *component_of(mf_meta_call *call, const mf_fake_tensor *self) {
    if (!mf_meta_is_complex(self->dtype))
        return self;
    mf_fake_tensor *part = mf_meta_alias(call, self);
    part->dtype = mf_dtypes[self->dtype].component;
    for (int d = 0; d < part->rank; d++)
        part->strides[d] = mf_size_mul(part->strides[d], mf_int(2));
    return part;
}

static mf_status compare_to_number(mf_meta_call *call, const mf_fake_tensor *tensor,
                                   mf_fake_tensor **result) {
    mf_value number = mf_value_float(0);
    const mf_fake_tensor *operands[] = {tensor, mf_meta_operand(&number)};
    mf_meta_elementwise config = {operands, 2, tensor->dtype, MF_B8};
    return mf_meta_elementwise_into(call, &config, NULL, result);
}

// Eager computes abs(self) == inf.
mf_status mf_meta_isinf(mf_meta_call *call) {
    const mf_fake_tensor *self = component_of(call, mf_meta_tensor(call, 0));
    if (mf_meta_is_integral(self->dtype))
        return mf_meta_return(call, mf_meta_new_like(call, MF_B8, self));
    mf_fake_tensor *result;
    MF_TRY(compare_to_number(call, mf_meta_unary(call, self->dtype, self), &result));
    return mf_meta_return(call, result);
}

// Eager computes (self == self) * (abs(self) != inf).
mf_status mf_meta_isfinite(mf_meta_call *call) {
    const mf_fake_tensor *self = component_of(call, mf_meta_tensor(call, 0));
    MF_TRY(mf_meta_isinf(call));
    if (mf_meta_is_integral(self->dtype))
        return MF_OK;
    mf_fake_tensor *is_number = mf_meta_unary(call, self->dtype, self), *result;
    is_number->dtype = MF_B8;
    MF_TRY(mf_meta_binary(call, MF_B8, is_number, call->results[0].fake, &result));
    return mf_meta_return(call, result);
}

// Eager computes self.imag == 0.
mf_status mf_meta_isreal(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    if (!mf_meta_is_complex(self->dtype))
        return mf_meta_return(call, mf_meta_new_like(call, MF_B8, self));
    mf_fake_tensor *result;
    MF_TRY(compare_to_number(call, component_of(call, self), &result));
    return mf_meta_return(call, result);
}
