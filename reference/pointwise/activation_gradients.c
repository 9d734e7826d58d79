// The gradients of activations, which only backward graphs call. `a` is the incoming gradient.
#include "reference/pointwise/map.h"

static mf_scalar gelu_gradient(const mf_real_element *p) {
    double x = p->b.real, density = exp(-x * x / 2) * M_2_SQRTPI * M_SQRT1_2 / 2;
    return mf_real_scaled(p->a, erfc(-x * M_SQRT1_2) / 2 + x * density);
}

static mf_scalar gelu_gradient_by_tanh(const mf_real_element *p) {
    const double scale = M_2_SQRTPI * M_SQRT1_2, cubic = 0.044715;
    double x = p->b.real, t = tanh(scale * (x + cubic * x * x * x));
    return mf_real_scaled(p->a, (1 + t + x * (1 - t * t) * scale * (1 + 3 * cubic * x * x)) / 2);
}

static mf_status prepare_gelu(mf_frame *frame, mf_real_pointwise_call *call) {
    const char *approximation = call->arguments[2].string;
    if (strcmp(approximation, "tanh") == 0)
        call->op.function = gelu_gradient_by_tanh;
    else
        MF_REAL_CHECK(frame, strcmp(approximation, "none") == 0,
                      "`approximate` must be 'none' or 'tanh', not '%s'", approximation);
    return MF_OK;
}

static mf_scalar silu_gradient(const mf_real_element *p) {
    if (p->b.category != MF_COMPLEX) {
        double sigmoid = 1 / (1 + exp(-p->b.real));
        return mf_real_scaled(p->a, sigmoid * (1 + p->b.real * (1 - sigmoid)));
    }
    double complex z = mf_real_to_complex(p->b), sigmoid = 1 / (1 + cexp(-z));
    return mf_real_times(p->a, mf_real_from_complex(sigmoid * (1 + z * (1 - sigmoid))));
}

// Here `a` is the forward op's input and `b` the gradient, since the meta function of
// threshold_backward gives them to TensorIterator in that order.
static mf_scalar threshold_gradient(const mf_real_element *p) {
    bool is_zeroed = mf_real_less(p->a, p->c) || mf_real_equal(p->a, p->c);
    return is_zeroed ? mf_real_constant(p->dtype, 0) : p->b;
}

static mf_status prepare_threshold(mf_frame *frame, mf_real_pointwise_call *call) {
    mf_value grad = call->arguments[0];
    call->arguments[0] = call->arguments[1];
    call->arguments[1] = grad;
    return mf_real_set_constant_parameters(frame, call);
}

const mf_real_pointwise mf_real_activation_gradient_ops[] = {
    {"gelu_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, gelu_gradient, prepare_gelu},
    {"silu_backward", 2, MF_REAL_PROMOTE, MF_REAL_INEXACT, silu_gradient},
    {"threshold_backward", 2, MF_REAL_PROMOTE, MF_REAL_REALS, threshold_gradient,
     prepare_threshold},
    {NULL},
};
