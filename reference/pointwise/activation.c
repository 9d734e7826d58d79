// The activation functions of neural networks.
#include "reference/pointwise/compute.h"

static inline mf_scalar relu(const mf_real_element *p) {
    return mf_real_larger(p->a, mf_real_constant(p->dtype, 0));
}

static void relu_loop(mf_real_block *block) {
    mf_real_loop(relu, 1, block);
}

static mf_scalar leaky_relu(const mf_real_element *p) {
    return p->a.real > 0 ? p->a : mf_real_times(p->a, p->b);
}

static mf_scalar threshold(const mf_real_element *p) {
    return mf_real_less(p->a, p->b) || mf_real_equal(p->a, p->b) ? p->c : p->a;
}

static mf_status prepare_threshold(mf_frame *frame, mf_real_pointwise_call *call) {
    MF_TRY(mf_real_set_constant(frame, call, 1, mf_real_compute_dtype(call->element.dtype)));
    return mf_real_set_constant(frame, call, 2, call->element.dtype);
}

// The parameters are alpha, the scale of the result and the scale of the input.
static mf_scalar elu(const mf_real_element *p) {
    double x = p->a.real;
    return mf_scalar_real(p->c.real * (x < 0 ? p->b.real * expm1(x * p->d.real) : x));
}

static mf_status prepare_as_elu(mf_frame *frame, mf_real_pointwise_call *call, double scale,
                                double input_scale) {
    call->arguments[2] = mf_value_float(scale);
    call->arguments[3] = mf_value_float(input_scale);
    return mf_real_set_constant_parameters(frame, call);
}

static mf_status prepare_celu(mf_frame *frame, mf_real_pointwise_call *call) {
    double alpha = mf_scalar_to_real(mf_value_to_scalar(&call->arguments[1]));
    MF_REAL_CHECK(frame, alpha != 0, "`alpha` must not be 0");
    return prepare_as_elu(frame, call, 1, 1 / alpha);
}

static mf_status prepare_selu(mf_frame *frame, mf_real_pointwise_call *call) {
    call->arguments[1] = mf_value_float(1.6732632423543772);
    return prepare_as_elu(frame, call, 1.0507009873554805, 1);
}

static double gelu(double x) {
    return x * erfc(-x * M_SQRT1_2) / 2;
}

static double gelu_by_tanh(double x) {
    return x * (1 + tanh(M_2_SQRTPI * M_SQRT1_2 * (x + 0.044715 * x * x * x))) / 2;
}

static mf_status prepare_gelu(mf_frame *frame, mf_real_pointwise_call *call) {
    const char *approximation = call->arguments[1].string;
    if (strcmp(approximation, "tanh") == 0)
        call->op.of_real = gelu_by_tanh;
    else
        MF_REAL_CHECK(frame, strcmp(approximation, "none") == 0,
                      "`approximate` must be 'none' or 'tanh', not '%s'", approximation);
    return MF_OK;
}

static double silu_real(double x) {
    return x / (1 + exp(-x));
}

static double complex silu_complex(double complex z) {
    return z / (1 + cexp(-z));
}

static double mish(double x) {
    return x * tanh(log1p(exp(x)));
}

static mf_scalar softplus(const mf_real_element *p) {
    double beta = p->b.real,
           x = mf_convert(mf_real_compute_dtype(p->dtype), mf_real_times(p->a, p->b)).real;
    return x > p->c.real ? p->a : mf_scalar_real(log1p(exp(x)) / beta);
}

static double hardsigmoid(double x) {
    return isnan(x) ? x : fmin(fmax(x + 3, 0), 6) / 6;
}

static double hardswish(double x) {
    return x * hardsigmoid(x);
}

static mf_scalar hardshrink(const mf_real_element *p) {
    return fabs(p->a.real) <= p->b.real ? mf_scalar_real(0) : p->a;
}

static mf_status prepare_hardshrink(mf_frame *frame, mf_real_pointwise_call *call) {
    return mf_real_set_constant(frame, call, 1, call->element.dtype);
}

static mf_scalar softshrink(const mf_real_element *p) {
    double x = p->a.real;
    return mf_scalar_real(fabs(x) <= p->b.real ? 0 : x - copysign(p->b.real, x));
}

static mf_status prepare_softshrink(mf_frame *frame, mf_real_pointwise_call *call) {
    MF_TRY(mf_real_set_constant(frame, call, 1, MF_F64));
    double lambd = call->element.b.real;
    MF_REAL_CHECK(frame, lambd >= 0 && lambd <= mf_dtypes[call->element.dtype].largest,
                  "`lambd` must lie between 0 and the dtype's largest value, not at %g", lambd);
    return MF_OK;
}

const mf_real_pointwise mf_real_activation_ops[] = {
    {"relu", 1, MF_REAL_SAME, MF_REAL_REALS, relu, .loop = relu_loop},
    {"leaky_relu", 1, MF_REAL_SAME, MF_SET_FLOATS, leaky_relu, mf_real_set_constant_parameters},
    {"threshold", 1, MF_REAL_PROMOTE, MF_REAL_REALS, threshold, prepare_threshold,
     .ignores_overlap = true},
    {"elu", 1, MF_REAL_SAME, MF_SET_FLOATS, elu, mf_real_set_constant_parameters},
    {"celu", 1, MF_REAL_SAME, MF_SET_FLOATS, elu, prepare_celu},
    {"selu", 1, MF_REAL_SAME, MF_SET_FLOATS, elu, prepare_selu},
    {"gelu", 1, MF_REAL_SAME, MF_SET_FLOATS, .prepare = prepare_gelu, .of_real = gelu},
    {"silu", 1, MF_REAL_SAME, MF_REAL_INEXACT, .of_real = silu_real, .of_complex = silu_complex},
    {"mish", 1, MF_REAL_SAME, MF_SET_FLOATS, .of_real = mish},
    {"softplus", 1, MF_REAL_SAME, MF_SET_FLOATS, softplus, mf_real_set_constant_parameters},
    {"hardsigmoid", 1, MF_REAL_SAME, MF_SET_FLOATS, .of_real = hardsigmoid},
    {"hardswish", 1, MF_REAL_SAME, MF_SET_FLOATS, .of_real = hardswish},
    {"hardshrink", 1, MF_REAL_SAME, MF_SET_FLOATS, hardshrink, prepare_hardshrink},
    {"softshrink", 1, MF_REAL_SAME, MF_SET_FLOATS, softshrink, prepare_softshrink},
    {NULL},
};
