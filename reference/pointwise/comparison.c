// Ops that compare: relations, extremes, clamps, nan_to_num and heaviside.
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
        // A NaN bound makes every result NaN. Eager then only reads the other bound as a double.
        if (has_nan) {
            MF_TRY(mf_real_set_constant(frame, call, i, MF_F64));
            call->arguments[i] = mf_value_float(NAN);
        }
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
    for (int i = 1; i <= 2 && mf_real_is_integral(call->element.dtype); i++) {
        MF_TRY(mf_real_set_constant(frame, call, i, MF_I64));
        call->arguments[i] = mf_value_from_scalar(call->element.values[i]);
        MF_REAL_CHECK(frame, call->element.dtype != MF_U8 || call->element.values[i].integer >= 0,
                      "a bound on u8 is negative");
    }
    MF_TRY(mf_real_result_like_self(frame, call));
    return prepare_bounds(frame, call);
}

// The parameters are the replacements for NaN, infinity and minus infinity.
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
    {"nan_to_num", 1, MF_REAL_SAME, MF_REAL_STANDARD, nan_to_num, prepare_nan_to_num},
    {"heaviside", 2, MF_REAL_SAME, MF_REAL_ORDERED, heaviside, require_one_dtype},
    {NULL},
};
