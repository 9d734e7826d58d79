// Activations that work along a dim (softmax, glu and prelu), and their gradients.
#include "kernels/kernel.h"

static mf_status softmax(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 1), self->rank, &dim));
    if (mf_meta_flag(call, 2))
        return mf_meta_invalid(call, "half_to_float is not supported on the CPU");
    MF_TRY(mf_meta_check_dtype_unless_empty(call, self->dtype, mf_meta_numel(self)));
    return mf_meta_return_like(call, self->dtype, self, MF_CONTIGUOUS_FORMAT);
}

// `_safe_softmax` calls `isneginf` on its input, which refuses a complex dtype.
static mf_status safe_softmax(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_dtype dtype = mf_meta_dtype_or(call, 2, self->dtype);
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 1), self->rank, &dim));
    MF_TRY(mf_meta_expect_dtype_in(call, "self", self, MF_META_REALS_AND_BOOL));
    MF_TRY(mf_meta_check_dtype_unless_empty(call, dtype, mf_meta_numel(self)));
    return mf_meta_return_like(call, dtype, self, MF_CONTIGUOUS_FORMAT);
}

// An f32 gradient with an `input_dtype` of f16 gives an f16 result
// (structured__log_softmax_backward_data). The CPU kernel refuses that mix unless it is empty.
static mf_status log_softmax_backward(mf_meta_call *call) {
    const mf_fake_tensor *grad = mf_meta_tensor(call, 0), *output = mf_meta_tensor(call, 1);
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 2), grad->rank, &dim));
    bool narrows = grad->dtype == MF_F32 && call->args[3].dtype == MF_F16;
    MF_TRY(mf_meta_return_like(call, narrows ? MF_F16 : grad->dtype, grad, MF_CONTIGUOUS_FORMAT));
    if (mf_meta_skips_if_empty(call, output))
        return MF_OK;
    MF_TRY(mf_meta_check_dtype(call, grad->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "output", output, grad->dtype));
    return mf_meta_expect_dtype(call, "the result", call->results[0].fake, grad->dtype);
}

// Unlike the gradient of log_softmax, this checks that `output` has the shape of `grad_output`.
static mf_status softmax_backward(mf_meta_call *call) {
    MF_TRY(mf_meta_expect_shape(call, "output", mf_meta_tensor(call, 1),
                                mf_meta_shape_of(mf_meta_tensor(call, 0))));
    return log_softmax_backward(call);
}

// structured_glu runs a TensorIterator over the two halves of a dim.
static mf_status glu(mf_meta_call *call) {
    mf_fake_tensor *half = mf_meta_alias(call, mf_meta_tensor(call, 0));
    int dim;
    MF_TRY(mf_meta_check_dtype(call, half->dtype));
    MF_TRY(mf_meta_existing_dim(call, mf_meta_int(call, 1), half->rank, &dim));
    if (!mf_require(mf_eq(mf_size_mod(half->sizes[dim], mf_int(2)), mf_int(0))))
        return mf_meta_invalid(call, "size %s at dim %d is odd",
                               mf_meta_size_text(call, half->sizes[dim]), dim);
    half->sizes[dim] = mf_size_div(half->sizes[dim], mf_int(2));
    return mf_meta_return(call, mf_meta_unary(call, half->dtype, half));
}

static mf_status glu_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0), *grad = mf_meta_tensor(call, 2);
    MF_TRY(glu(call));
    MF_TRY(mf_meta_expect_dtype(call, "grad_output", grad, self->dtype));
    MF_TRY(mf_meta_expect_expandable(call, "grad_output", grad,
                                     mf_meta_shape_of(call->results[0].fake)));
    return mf_meta_return_like(call, self->dtype, self, MF_CONTIGUOUS_FORMAT);
}

// The weight holds one slope, or one for each channel.
static mf_status prelu(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0), *weight = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "weight", weight, self->dtype));
    MF_TRY(mf_meta_expect_either_rank(call, "weight", weight, 0, 1));
    if (weight->rank)
        MF_TRY(mf_meta_expect_expandable(
            call, "weight", weight,
            (mf_meta_shape){1, {self->rank > 1 ? self->sizes[1] : mf_int(1)}}));
    return mf_meta_return(call, mf_meta_new_like(call, self->dtype, self));
}

const mf_meta_op mf_meta_activation_ops[] = {
    {"_log_softmax", "self dim half_to_float", softmax, MF_META_FLOATS},
    {"_log_softmax_backward_data", "grad_output output dim input_dtype", log_softmax_backward,
     MF_META_FLOATS},
    {"_safe_softmax", "self dim dtype", safe_softmax, MF_META_FLOATS},
    {"_softmax", "self dim half_to_float", softmax, MF_META_FLOATS},
    {"_softmax_backward_data", "grad_output output dim input_dtype", softmax_backward,
     MF_META_FLOATS},
    {"glu", "self dim", glu, MF_META_FLOATS},
    {"glu_backward", "self dim grad_output", glu_backward, MF_META_FLOATS},
    {"prelu", "self weight", prelu, MF_META_FLOATS},
    {0},
};
