// Ops that compare: relations, extremes, clamps, and tests of what kind of number an element is.
#include "reference/pointwise/map.h"

static mf_scalar eq(const mf_real_element *p) {
    return mf_scalar_bool(mf_real_equal(p->a, p->b));
}

static mf_scalar ne(const mf_real_element *p) {
    return mf_scalar_bool(!mf_real_equal(p->a, p->b));
}

static mf_scalar lt(const mf_real_element *p) {
    return mf_scalar_bool(mf_real_less(p->a, p->b));
}

static mf_scalar le(const mf_real_element *p) {
    return mf_scalar_bool(mf_real_less(p->a, p->b) || mf_real_equal(p->a, p->b));
}

static mf_scalar gt(const mf_real_element *p) {
    return mf_scalar_bool(mf_real_less(p->b, p->a));
}

static mf_scalar ge(const mf_real_element *p) {
    return mf_scalar_bool(mf_real_less(p->b, p->a) || mf_real_equal(p->a, p->b));
}

static mf_scalar maximum(const mf_real_element *p) {
    return mf_real_larger(p->a, p->b);
}

static mf_scalar minimum(const mf_real_element *p) {
    return mf_real_smaller(p->a, p->b);
}

static mf_scalar maximum_ignoring_nan(const mf_real_element *p) {
    return mf_real_is_nan(p->a) || mf_real_less(p->a, p->b) ? p->b : p->a;
}

static mf_scalar minimum_ignoring_nan(const mf_real_element *p) {
    return mf_real_is_nan(p->a) || mf_real_less(p->b, p->a) ? p->b : p->a;
}

static mf_scalar clamp(const mf_real_element *p) {
    return mf_real_smaller(mf_real_larger(p->a, p->b), p->c);
}

// A bound that is a number takes part in promotion, but is not an operand of TensorIterator.
static mf_status prepare_bounds(mf_frame *frame, mf_real_pointwise_call *call) {
    if (!mf_value_is_number(&call->arguments[1]))
        return MF_OK;
    call->out_rule = MF_REAL_OUT_EXACT;
    call->op.dtypes = MF_REAL_REALS;
    MF_TRY(mf_real_keep_only_self(frame, call));
    bool has_nan = false;
    for (int i = 1; mf_value_is_number(&call->arguments[i]); i++)
        has_nan |= call->arguments[i].kind == MF_VALUE_FLOAT && isnan(call->arguments[i].real);
    for (int i = 1; mf_value_is_number(&call->arguments[i]); i++) {
        // A NaN bound makes every result NaN, and eager then skips the range check of the other
        // bound.
        if (has_nan && call->arguments[i].kind != MF_VALUE_COMPLEX)
            call->arguments[i] = mf_value_float(NAN);
        MF_TRY(mf_real_set_constant(frame, call, i, call->element.dtype));
    }
    return MF_OK;
}

// Models the meta functions of clamp and clamp.Tensor.
static mf_status prepare_clamp(mf_frame *frame, mf_real_pointwise_call *call) {
    mf_value *low = &call->arguments[1], *high = &call->arguments[2];
    bool has_low = !mf_value_is_none(low), has_high = !mf_value_is_none(high);
    MF_REAL_CHECK(frame, has_low || has_high, "`min` and `max` are both None");
    // Number bounds promote only an integral `self`. A floating one keeps its dtype even with a
    // complex bound, which must then have no imaginary part.
    bool has_numbers = mf_value_is_number(low) || mf_value_is_number(high);
    if (!has_numbers || mf_real_is_integral(call->element.dtype))
        call->result = call->element.dtype = mf_real_result_dtype(call->arguments, 3);
    call->op.operand_count = 3;
    if (!has_low || !has_high) {
        *low = has_low ? *low : *high;
        *high = mf_value_none();
        call->op.operand_count = 2;
        call->op.function = has_low ? maximum : minimum;
        call->op.dtypes = MF_REAL_ORDERED;
    }
    return prepare_bounds(frame, call);
}

// Models ATen's hardtanh_out, which converts the bounds to integers for an integral `self`.
static mf_status prepare_hardtanh(mf_frame *frame, mf_real_pointwise_call *call) {
    for (int i = 1; i <= 2; i++) {

        if (mf_real_is_integral(call->element.dtype)) {
            MF_TRY(mf_real_set_constant(frame, call, i, MF_I64));
            call->arguments[i] = mf_value_from_scalar(call->element.values[i]);
            MF_REAL_CHECK(frame,
                          call->element.dtype != MF_U8 || call->element.values[i].integer >= 0,
                          "a bound on u8 is negative");
        }
    }
    MF_TRY(mf_real_result_like_self(frame, call));
    return prepare_bounds(frame, call);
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

// The parameters stand in for NaN, infinity and minus infinity.
static double finite_part(const mf_real_element *p, double x) {
    return isnan(x) ? p->b.real : !isinf(x) ? x : x > 0 ? p->c.real : p->d.real;
}

static mf_scalar nan_to_num(const mf_real_element *p) {
    mf_scalar x = p->a;
    if (x.category >= MF_FLOATING) {
        x.real = finite_part(p, x.real);
        x.imaginary = finite_part(p, x.imaginary);
    }
    return x;
}

static mf_status prepare_nan_to_num(mf_frame *frame, mf_real_pointwise_call *call) {
    double largest = mf_dtypes[mf_dtypes[call->element.dtype].component].largest;
    call->op.ignores_overlap = mf_real_is_integral(call->element.dtype); // those are only copied
    const double defaults[] = {0, largest, -largest};
    for (int i = 1; i <= MF_COUNT(defaults); i++) {
        if (mf_value_is_none(&call->arguments[i]))
            call->arguments[i] = mf_value_float(defaults[i - 1]);
        MF_TRY(mf_real_set_constant(frame, call, i, MF_F64));
    }
    return mf_real_result_like_self(frame, call);
}

static mf_scalar heaviside(const mf_real_element *p) {
    return mf_real_is(p->a, 0) ? p->b : mf_real_constant(p->dtype, mf_scalar_to_real(p->a) > 0);
}

static mf_status require_one_dtype(mf_frame *frame, mf_real_pointwise_call *call) {
    return mf_real_check_same_dtype(frame, call->arguments[0].tensor, call->arguments[1].tensor);
}

static mf_scalar is_nan(const mf_real_element *p) {
    return mf_scalar_bool(mf_real_is_nan(p->a));
}

static bool has_infinite_part(mf_scalar x) {
    return isinf(mf_scalar_to_real(x)) || isinf(x.imaginary);
}

static mf_scalar is_inf(const mf_real_element *p) {
    return mf_scalar_bool(has_infinite_part(p->a));
}

static mf_scalar is_finite(const mf_real_element *p) {
    return mf_scalar_bool(!has_infinite_part(p->a) && !mf_real_is_nan(p->a));
}

static mf_scalar is_posinf(const mf_real_element *p) {
    return mf_scalar_bool(mf_real_is(p->a, INFINITY));
}

static mf_scalar is_neginf(const mf_real_element *p) {
    return mf_scalar_bool(mf_real_is(p->a, -INFINITY));
}

static mf_scalar is_real(const mf_real_element *p) {
    return mf_scalar_bool(p->a.imaginary == 0);
}

static mf_scalar has_sign_bit(const mf_real_element *p) {
    return mf_scalar_bool(signbit(mf_scalar_to_real(p->a)));
}

// Eager composes isinf, isfinite and isreal from other pointwise ops, and each of those affects the
// strides of the result. This tensor of rank 0 stands for a number operand of such an op.
static const mf_tensor wrapped_number;

static mf_tensor layout_of(mf_frame *frame, const mf_tensor *a, const mf_tensor *b) {
    mf_tensor layout;
    mf_real_elementwise_layout(frame, (const mf_tensor *[]){a, b}, 2, MF_B8, &layout);
    return layout;
}

static mf_tensor real_part_of_self(const mf_real_pointwise_call *call) {
    const mf_tensor *self = call->arguments[0].tensor;
    return mf_real_is_complex(self->dtype) ? mf_real_component(self, 0) : *self;
}

// Eager computes abs(x) == inf.
static mf_status prepare_isinf(mf_frame *frame, mf_real_pointwise_call *call) {
    if (mf_real_is_integral(call->element.dtype))
        return mf_real_result_like_self(frame, call);
    mf_tensor x = real_part_of_self(call), magnitude = layout_of(frame, &x, &x);
    mf_tensor result = layout_of(frame, &magnitude, &wrapped_number);
    return mf_real_allocate(frame, &result, &call->out);
}

// Eager computes (x == x) * (abs(x) != inf).
static mf_status prepare_isfinite(mf_frame *frame, mf_real_pointwise_call *call) {
    if (mf_real_is_integral(call->element.dtype))
        return mf_real_result_like_self(frame, call);
    mf_tensor x = real_part_of_self(call), unary = layout_of(frame, &x, &x);
    mf_tensor bounded = layout_of(frame, &unary, &wrapped_number);
    mf_tensor result = layout_of(frame, &unary, &bounded);
    return mf_real_allocate(frame, &result, &call->out);
}

// Eager computes imag(x) == 0.
static mf_status prepare_isreal(mf_frame *frame, mf_real_pointwise_call *call) {
    if (!mf_real_is_complex(call->element.dtype))
        return mf_real_result_like_self(frame, call);
    mf_tensor x = real_part_of_self(call), result = layout_of(frame, &x, &wrapped_number);
    return mf_real_allocate(frame, &result, &call->out);
}

const mf_real_pointwise mf_real_comparison_ops[] = {
    {"eq", 2, MF_REAL_COMPARE, MF_SET_BUILTIN, eq},
    {"ne", 2, MF_REAL_COMPARE, MF_SET_BUILTIN, ne},
    {"lt", 2, MF_REAL_COMPARE, MF_REAL_ORDERED, lt},
    {"le", 2, MF_REAL_COMPARE, MF_REAL_ORDERED, le},
    {"gt", 2, MF_REAL_COMPARE, MF_REAL_ORDERED, gt},
    {"ge", 2, MF_REAL_COMPARE, MF_REAL_ORDERED, ge},
    {"maximum", 2, MF_REAL_PROMOTE, MF_REAL_ORDERED, maximum},
    {"minimum", 2, MF_REAL_PROMOTE, MF_REAL_ORDERED, minimum},
    {"fmax", 2, MF_REAL_PROMOTE, MF_REAL_ORDERED, maximum_ignoring_nan},
    {"fmin", 2, MF_REAL_PROMOTE, MF_REAL_ORDERED, minimum_ignoring_nan},
    {"clamp", 1, MF_REAL_PROMOTE, MF_REAL_REALS, clamp, prepare_clamp},
    {"clamp_min", 2, MF_REAL_PROMOTE, MF_REAL_ORDERED, maximum, prepare_bounds},
    {"clamp_max", 2, MF_REAL_PROMOTE, MF_REAL_ORDERED, minimum, prepare_bounds},
    {"hardtanh", 1, MF_REAL_SAME, MF_REAL_REALS, clamp, prepare_hardtanh},
    {"hardsigmoid", 1, MF_REAL_SAME, MF_SET_FLOATS, .of_real = hardsigmoid},
    {"hardswish", 1, MF_REAL_SAME, MF_SET_FLOATS, .of_real = hardswish},
    {"hardshrink", 1, MF_REAL_SAME, MF_SET_FLOATS, hardshrink, prepare_hardshrink},
    {"softshrink", 1, MF_REAL_SAME, MF_SET_FLOATS, softshrink, prepare_softshrink},
    {"nan_to_num", 1, MF_REAL_SAME, MF_REAL_STANDARD, nan_to_num, prepare_nan_to_num},
    {"heaviside", 2, MF_REAL_SAME, MF_REAL_ORDERED, heaviside, require_one_dtype},
    {"isnan", 1, MF_REAL_PREDICATE, MF_SET_BUILTIN, is_nan},
    {"isinf", 1, MF_REAL_PREDICATE, MF_SET_BUILTIN, is_inf, prepare_isinf},
    {"isfinite", 1, MF_REAL_PREDICATE, MF_SET_BUILTIN, is_finite, prepare_isfinite},
    {"isreal", 1, MF_REAL_PREDICATE, MF_SET_BUILTIN, is_real, prepare_isreal},
    {"isposinf", 1, MF_REAL_PREDICATE, MF_REAL_ORDERED, is_posinf},
    {"isneginf", 1, MF_REAL_PREDICATE, MF_REAL_ORDERED, is_neginf},
    {"signbit", 1, MF_REAL_PREDICATE, MF_REAL_ORDERED, has_sign_bit},
    {NULL},
};
