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

static mf_status swap_operands(mf_frame *frame, mf_real_pointwise_call *call) {
    mf_value grad = call->arguments[0];
    call->arguments[0] = call->arguments[1];
    call->arguments[1] = grad;
    return mf_real_set_constant_parameters(frame, call);
}

// This has its operands in the order of threshold_gradient's.
static mf_scalar leaky_relu_gradient(const mf_real_element *p) {
    return p->a.real > 0 ? p->b : mf_real_times(p->b, p->c);
}

static mf_status prepare_leaky_relu(mf_frame *frame, mf_real_pointwise_call *call) {
    MF_TRY(swap_operands(frame, call));
    MF_REAL_CHECK(frame, !call->arguments[3].boolean || call->element.c.real >= 0,
                  "`self_is_result` needs a `negative_slope` of at least 0");
    return MF_OK;
}

// In these two, `b` is the forward op's result.
static mf_scalar tanh_gradient(const mf_real_element *p) {
    if (p->b.category != MF_COMPLEX)
        return mf_real_scaled(p->a, 1 - p->b.real * p->b.real);
    double complex y = mf_real_to_complex(p->b);
    return mf_real_times(p->a, mf_real_from_complex(conj(1 - y * y)));
}

static mf_scalar sigmoid_gradient(const mf_real_element *p) {
    if (p->b.category != MF_COMPLEX)
        return mf_scalar_real(p->a.real * (1 - p->b.real) * p->b.real);
    double complex y = mf_real_to_complex(p->b);
    return mf_real_times(p->a, mf_real_from_complex(conj((1 - y) * y)));
}

// `c` is `eps`, which is negative if the forward op did not clamp.
static mf_scalar logit_gradient(const mf_real_element *p) {
    double x = p->b.real, eps = p->c.real;
    if (eps < 0 ? x < 0 || x > 1
                : x < eps || x > mf_convert(p->dtype, mf_scalar_real(1 - eps)).real)
        return mf_scalar_real(eps < 0 ? NAN : 0);
    return mf_scalar_real(p->a.real / (x * (1 - x)));
}

static mf_status prepare_logit(mf_frame *frame, mf_real_pointwise_call *call) {
    if (mf_value_is_none(&call->arguments[2]))
        call->arguments[2] = mf_value_float(-1);
    return mf_real_set_constant(frame, call, 2, call->element.dtype);
}

static mf_scalar mish_gradient(const mf_real_element *p) {
    double x = p->b.real, t = tanh(log1p(exp(x)));
    return mf_real_scaled(p->a, t + x * (1 - t * t) / (1 + exp(-x)));
}

// The result has the dtype of `self`, whatever the operands promote to.
static mf_status prepare_mish(mf_frame *frame, mf_real_pointwise_call *call) {
    return mf_real_new(frame, call->arguments[1].tensor->dtype, (mf_real_shape){1}, &call->out);
}

static mf_scalar softplus_gradient(const mf_real_element *p) {
    double x = mf_convert(mf_real_compute_dtype(p->dtype), mf_real_times(p->b, p->c)).real;
    return x > p->d.real ? p->a : mf_real_scaled(p->a, 1 / (1 + exp(-x)));
}

static mf_scalar gradient_unless(bool is_flat, const mf_real_element *p) {
    return is_flat ? mf_scalar_real(0) : p->a;
}

static mf_scalar hardtanh_gradient(const mf_real_element *p) {
    return gradient_unless(p->b.real <= p->c.real || p->b.real >= p->d.real, p);
}

static mf_scalar shrink_gradient(const mf_real_element *p) {
    return gradient_unless(fabs(p->b.real) <= p->c.real, p);
}

static mf_status prepare_shrink(mf_frame *frame, mf_real_pointwise_call *call) {
    return mf_real_set_constant(frame, call, 2, call->element.dtype);
}

static mf_scalar hardsigmoid_gradient(const mf_real_element *p) {
    return mf_real_scaled(gradient_unless(!(fabs(p->b.real) < 3), p), 1.0 / 6);
}

static mf_scalar hardswish_gradient(const mf_real_element *p) {
    double x = p->b.real;
    return fabs(x) < 3 ? mf_real_scaled(p->a, x / 3 + 0.5) : gradient_unless(x <= -3, p);
}

const mf_real_pointwise mf_real_activation_gradient_ops[] = {
    {"gelu_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, gelu_gradient, prepare_gelu},
    {"silu_backward", 2, MF_REAL_PROMOTE, MF_REAL_INEXACT, silu_gradient},
    {"threshold_backward", 2, MF_REAL_PROMOTE, MF_REAL_REALS, threshold_gradient, swap_operands},
    {"leaky_relu_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, leaky_relu_gradient,
     prepare_leaky_relu},
    {"tanh_backward", 2, MF_REAL_PROMOTE, MF_REAL_INEXACT, tanh_gradient},
    {"sigmoid_backward", 2, MF_REAL_PROMOTE, MF_REAL_INEXACT, sigmoid_gradient},
    {"logit_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, logit_gradient, prepare_logit},
    {"mish_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, mish_gradient, prepare_mish},
    {"softplus_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, softplus_gradient,
     mf_real_set_constant_parameters},
    {"hardtanh_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, hardtanh_gradient,
     mf_real_set_constant_parameters},
    {"hardshrink_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, shrink_gradient, prepare_shrink},
    {"softshrink_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, shrink_gradient, prepare_shrink},
    {"hardsigmoid_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, hardsigmoid_gradient},
    {"hardswish_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, hardswish_gradient},
    {NULL},
};
