// Activations and their gradients that have checks or layouts of their own (Activation.cpp).
#include "kernels/pointwise/rules.h"

mf_status mf_meta_celu(mf_meta_call *call) {
    if (mf_meta_number_is(&call->args[1], 0))
        return mf_meta_invalid(call, "alpha cannot be 0");
    return mf_meta_same_dtype(call);
}

static mf_status check_approximate(mf_meta_call *call, const char *approximate) {
    if (strcmp(approximate, "none") != 0 && strcmp(approximate, "tanh") != 0)
        return mf_meta_invalid(call, "approximate is '%s', not 'none' or 'tanh'", approximate);
    return MF_OK;
}

mf_status mf_meta_gelu(mf_meta_call *call) {
    MF_TRY(check_approximate(call, call->args[1].string));
    return mf_meta_same_dtype(call);
}

mf_status mf_meta_gelu_backward(mf_meta_call *call) {
    MF_TRY(check_approximate(call, call->args[2].string));
    return mf_meta_gradient(call);
}

// For an integer tensor, hardtanh_out truncates the bounds to integers, so that they do not promote
// it.
static mf_status truncate_bound(mf_meta_call *call, mf_value *bound, mf_dtype dtype) {
    MF_TRY(mf_meta_check_fits(call, "a bound", bound, MF_I64));
    if (bound->unknown)
        *bound = mf_value_int(0);
    else if (bound->kind != MF_VALUE_INT)
        *bound = mf_value_int(mf_scalar_to_int(mf_value_to_scalar(bound)));
    return dtype == MF_U8 ? mf_meta_expect_at_least(call, "a bound for u8", bound->integer, 0)
                          : MF_OK;
}

mf_status mf_meta_hardtanh(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    for (int i = 1; i <= 2 && mf_meta_is_integral(self->dtype); i++)
        MF_TRY(truncate_bound(call, &call->args[i], self->dtype));
    if (!call->out)
        call->out = mf_meta_new_like(call, self->dtype, self);
    return mf_meta_clamp(call);
}

// Refuses NaN too, and passes a float that only data can tell.
static bool require_not_negative(const mf_value *number) {
    if (number->unknown)
        return true;
    if (number->kind == MF_VALUE_INT)
        return mf_require(mf_ge(number->integer, mf_int(0)));
    return mf_scalar_to_real(mf_value_to_scalar(number)) >= 0;
}

// Unlike most parameters, `lambd` and `eps` must fit the result's own dtype, even in half
// precision.
static mf_status check_narrow_parameter(mf_meta_call *call) {
    return mf_meta_check_fits(call, "the argument", &call->args[call->arg_count - 1],
                              call->results[0].fake->dtype);
}

mf_status mf_meta_hardshrink(mf_meta_call *call) {
    MF_TRY(mf_meta_same_dtype(call));
    return check_narrow_parameter(call);
}

mf_status mf_meta_narrow_gradient(mf_meta_call *call) {
    MF_TRY(mf_meta_gradient(call));
    return check_narrow_parameter(call);
}

mf_status mf_meta_softshrink(mf_meta_call *call) {
    const mf_value *lambd = &call->args[1];
    mf_dtype dtype = mf_meta_tensor(call, 0)->dtype;
    MF_TRY(mf_meta_same_dtype(call));
    if (!require_not_negative(lambd))
        return mf_meta_invalid(call, "lambd cannot be negative");
    if (lambd->kind >= MF_VALUE_FLOAT && !lambd->unknown && lambd->real > mf_dtypes[dtype].largest)
        return mf_meta_invalid(call, "lambd is %g, too large for %s", lambd->real,
                               mf_dtypes[dtype].name);
    return check_narrow_parameter(call);
}

// The last argument, `is_result`, says that the forward op's result is given in place of its input.
// With a negative slope, that result does not tell the input's sign.
mf_status mf_meta_sloped_gradient(mf_meta_call *call) {
    if (mf_meta_flag(call, --call->arg_count) && !require_not_negative(&call->args[2]))
        return mf_meta_invalid(call, "with a negative slope, the gradient needs the op's input");
    return mf_meta_gradient(call);
}

// Eager writes to an empty tensor of the dtype of `self`.
mf_status mf_meta_mish_backward(mf_meta_call *call) {
    call->out = mf_meta_new_vector(call, mf_meta_tensor(call, 1)->dtype, mf_int(0));
    return mf_meta_promoted(call);
}

// The second result is a buffer for the gradient.
mf_status mf_meta_log_sigmoid(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    return mf_meta_return_pair(call, mf_meta_new(call, self->dtype, mf_meta_shape_of(self)),
                               mf_meta_new(call, self->dtype, mf_meta_shape_of(self)));
}

// Runs a TensorIterator over all arguments, which must have one dtype.
static mf_status without_promotion(mf_meta_call *call) {
    for (int i = 1; i < call->arg_count; i++)
        MF_TRY(mf_meta_expect_dtype(call, "an operand", mf_meta_tensor(call, i),
                                    mf_meta_tensor(call, 0)->dtype));
    return mf_meta_promoted(call);
}

static mf_status into_tensor_like(mf_meta_call *call, const mf_fake_tensor *like) {
    call->out = mf_meta_new_like(call, like->dtype, like);
    return without_promotion(call);
}

mf_status mf_meta_log_sigmoid_backward(mf_meta_call *call) {
    return into_tensor_like(call, mf_meta_tensor(call, 2));
}

mf_status mf_meta_prelu_kernel(mf_meta_call *call) {
    return into_tensor_like(call, mf_meta_tensor(call, 0));
}

// The weight's gradient is not yet summed, so it has the shape of the input's.
mf_status mf_meta_prelu_kernel_backward(mf_meta_call *call) {
    MF_TRY(without_promotion(call));
    call->results[1] = call->results[0];
    return without_promotion(call);
}
