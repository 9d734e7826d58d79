// Signs, rounding, and the elementary functions of one operand.
#include "reference/pointwise/map.h"

static mf_scalar neg(const mf_real_element *p) {
    return mf_real_negated(p->a);
}

static mf_scalar absolute(const mf_real_element *p) {
    if (p->a.category == MF_INTEGER)
        return p->a.integer < 0 ? mf_real_negated(p->a) : p->a;
    return mf_scalar_real(hypot(p->a.real, p->a.imaginary));
}

// Models unary_op_impl_with_complex_to_float_out: eager computes a complex result, and copies its
// real part unless `out` is complex.
static mf_status prepare_abs(mf_frame *frame, mf_real_pointwise_call *call) {
    if (!mf_real_is_complex(call->element.dtype))
        return MF_OK;
    MF_REAL_CHECK(frame, frame->op->form != MF_FORM_IN_PLACE, "a complex tensor has no abs_");
    if (call->out && mf_real_is_complex(call->out->dtype))
        return MF_OK;
    call->result = mf_dtypes[call->element.dtype].component;
    call->out_rule = MF_REAL_OUT_CASTABLE;
    call->op.ignores_overlap = true;
    MF_TRY(mf_real_result_like_self(frame, call));
    MF_TRY(mf_real_resize(frame, call->out, mf_real_shape_of(call->arguments[0].tensor)));
    return mf_real_check_no_internal_overlap(frame, call->out);
}

static mf_scalar sign(const mf_real_element *p) {
    double x = mf_scalar_to_real(p->a), length = hypot(x, p->a.imaginary);
    if (p->a.category == MF_COMPLEX && length != 0)
        return mf_scalar_complex(x / length, p->a.imaginary / length);
    return mf_scalar_int((x > 0) - (x < 0));
}

static double fraction(double x) {
    return x - trunc(x);
}

static mf_scalar round_to_decimals(const mf_real_element *p) {
    mf_dtype dtype = mf_real_compute_dtype(p->dtype);
    double decimals = (double)p->b.integer;
    double scale = mf_convert(dtype, mf_scalar_real(pow(10, fabs(decimals)))).real;
    double x = p->a.real, scaled = decimals < 0 ? x / scale : x * scale;
    double whole = nearbyint(mf_convert(dtype, mf_scalar_real(scaled)).real);
    return mf_scalar_real(decimals < 0 ? whole * scale : whole / scale);
}

static mf_status prepare_rounding(mf_frame *frame, mf_real_pointwise_call *call) {
    call->is_copy = mf_real_is_integral(call->element.dtype);
    if (mf_value_is_none(&call->arguments[1]))
        return MF_OK;
    call->op.function = round_to_decimals;
    call->op.dtypes = MF_SET_FLOATS;
    return mf_real_set_constant(frame, call, 1, MF_I64);
}

static double rsqrt_real(double x) {
    return 1 / sqrt(x);
}

static double complex rsqrt_complex(double complex z) {
    return 1 / csqrt(z);
}

static double complex exp2_complex(double complex z) {
    return cexp(z * M_LN2);
}

// This stays accurate near 0, where exp(z) - 1 does not.
static double complex expm1_complex(double complex z) {
    double x = creal(z), y = cimag(z), half = sin(y / 2);
    return mf_real_to_complex(
        mf_scalar_complex(expm1(x) * cos(y) - 2 * half * half, exp(x) * sin(y)));
}

static double complex log2_complex(double complex z) {
    return clog(z) / M_LN2;
}

static double complex log10_complex(double complex z) {
    return clog(z) / M_LN10;
}

static double complex log1p_complex(double complex z) {
    return cabs(z) < 1e-8 ? z - z * z / 2 : clog(1 + z);
}

static double sigmoid_real(double x) {
    return 1 / (1 + exp(-x));
}

static double complex sigmoid_complex(double complex z) {
    return 1 / (1 + cexp(-z));
}

static double sinc_real(double x) {
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

static double complex sinc_complex(double complex z) {
    return z == 0 ? 1 : csin(M_PI * z) / (M_PI * z);
}

#define ROUNDING(name, function)                                                                   \
    { name, 1, MF_REAL_SAME, MF_REAL_REALS, .prepare = prepare_rounding, .of_real = (function) }
#define ANALYTIC(name, real, complex)                                                              \
    { name, 1, MF_REAL_TO_FLOAT, MF_REAL_INEXACT, .of_real = (real), .of_complex = (complex) }

enum { ABS, EXP, LOG };

const mf_real_pointwise mf_real_unary_ops[] = {
    [ABS] = {"abs", 1, MF_REAL_SAME, MF_REAL_NUMBERS | MF_SET_C32, absolute, prepare_abs},
    [EXP] = ANALYTIC("exp", exp, cexp),
    [LOG] = ANALYTIC("log", log, clog),
    {"neg", 1, MF_REAL_SAME, MF_REAL_NUMBERS | MF_SET_C32, neg},
    {"sign", 1, MF_REAL_SAME, MF_REAL_ORDERED, sign},
    {"sgn", 1, MF_REAL_SAME, MF_SET_BUILTIN, sign},
    {"frac", 1, MF_REAL_SAME, MF_SET_FLOATS, .of_real = fraction},
    ROUNDING("round", nearbyint),
    ROUNDING("ceil", ceil),
    ROUNDING("floor", floor),
    ROUNDING("trunc", trunc),
    ANALYTIC("sqrt", sqrt, csqrt),
    ANALYTIC("rsqrt", rsqrt_real, rsqrt_complex),
    ANALYTIC("exp2", exp2, exp2_complex),
    ANALYTIC("expm1", expm1, expm1_complex),
    ANALYTIC("log2", log2, log2_complex),
    ANALYTIC("log10", log10, log10_complex),
    ANALYTIC("log1p", log1p, log1p_complex),
    ANALYTIC("sigmoid", sigmoid_real, sigmoid_complex),
    ANALYTIC("sin", sin, csin),
    ANALYTIC("cos", cos, ccos),
    ANALYTIC("tan", tan, ctan),
    ANALYTIC("sinc", sinc_real, sinc_complex),
    ANALYTIC("sinh", sinh, csinh),
    ANALYTIC("cosh", cosh, ccosh),
    ANALYTIC("tanh", tanh, ctanh),
    ANALYTIC("asin", asin, casin),
    ANALYTIC("acos", acos, cacos),
    ANALYTIC("atan", atan, catan),
    ANALYTIC("asinh", asinh, casinh),
    ANALYTIC("acosh", acosh, cacosh),
    ANALYTIC("atanh", atanh, catanh),
    {NULL},
};

mf_status mf_real_abs(mf_frame *frame, mf_value a, mf_tensor **result) {
    return mf_real_apply_pointwise(frame, &mf_real_unary_ops[ABS], &a, 1, result);
}

mf_status mf_real_exp(mf_frame *frame, mf_value a, mf_tensor **result) {
    return mf_real_apply_pointwise(frame, &mf_real_unary_ops[EXP], &a, 1, result);
}

mf_status mf_real_log(mf_frame *frame, mf_value a, mf_tensor **result) {
    return mf_real_apply_pointwise(frame, &mf_real_unary_ops[LOG], &a, 1, result);
}
