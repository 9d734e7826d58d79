// Quotients, remainders and divisors.
#include "reference/pointwise/map.h"

static mf_scalar quotient(mf_scalar a, mf_scalar b) {
    if (a.category == MF_COMPLEX)
        return mf_real_from_complex(mf_real_to_complex(a) / mf_real_to_complex(b));
    if (a.category == MF_FLOATING)
        return mf_scalar_real(a.real / b.real);
    // Dividing the smallest integer by -1 would trap.
    return b.integer == -1 ? mf_real_negated(a) : mf_scalar_int(a.integer / b.integer);
}

static mf_scalar true_divide(const mf_real_element *p) {
    return quotient(p->a, p->b);
}

static mf_scalar reciprocal(const mf_real_element *p) {
    return quotient(mf_real_constant(p->dtype, 1), p->a);
}

static mf_scalar addcdiv(const mf_real_element *p) {
    return mf_real_plus(p->a, quotient(mf_real_times(p->d, p->b), p->c));
}

static mf_status prepare_addcdiv(mf_frame *frame, mf_real_pointwise_call *call) {
    MF_REAL_CHECK(frame,
                  !mf_real_is_integral(call->arguments[1].tensor->dtype) ||
                      !mf_real_is_integral(call->arguments[2].tensor->dtype),
                  "addcdiv does not divide integers");
    return mf_real_set_constant_parameters(frame, call);
}

// The result has the sign of the dividend, as in fmod.
static mf_scalar truncated_remainder(const mf_real_element *p) {
    if (p->a.category == MF_FLOATING)
        return mf_scalar_real(fmod(p->a.real, p->b.real));
    return mf_scalar_int(p->b.integer == -1 ? 0 : p->a.integer % p->b.integer);
}

// Whether truncating the quotient rounds it up.
static bool truncates_upwards(const mf_real_element *p, mf_scalar remainder) {
    double left = mf_scalar_to_real(remainder);
    return left != 0 && (left < 0) != (mf_scalar_to_real(p->b) < 0);
}

// The result has the sign of the divisor, as in Python.
static mf_scalar floored_remainder(const mf_real_element *p) {
    mf_scalar remainder = truncated_remainder(p);
    return truncates_upwards(p, remainder) ? mf_real_plus(remainder, p->b) : remainder;
}

static mf_scalar trunc_divide(const mf_real_element *p) {
    mf_scalar exact = quotient(p->a, p->b);
    if (exact.category == MF_INTEGER)
        return exact;
    return mf_scalar_real(trunc(mf_convert(p->dtype, exact).real));
}

// A divisor that is kept in f32 keeps the quotient in f32 too, until it has been truncated.
static mf_scalar trunc_divide_in_opmath(const mf_real_element *p) {
    return mf_scalar_real(trunc(mf_convert(MF_F32, quotient(p->a, p->b)).real));
}

// For floats, this models c10::div_floor_floating.
static mf_scalar floor_divide(const mf_real_element *p) {
    mf_scalar remainder = truncated_remainder(p), exact = quotient(p->a, p->b);
    bool too_high = truncates_upwards(p, remainder);
    if (exact.category == MF_INTEGER)
        return mf_scalar_int(exact.integer - too_high);
    if (p->b.real == 0)
        return exact;
    // Dividing first could round up to an integer that the true quotient does not reach.
    double whole = nearbyint((p->a.real - remainder.real) / p->b.real) - too_high;
    return mf_scalar_real(whole == 0 ? copysign(0, exact.real) : whole);
}

static mf_status prepare_div(mf_frame *frame, mf_real_pointwise_call *call) {
    const mf_value *mode = &call->arguments[2];
    if (!mf_value_is_none(mode)) {
        bool floors = strcmp(mode->string, "floor") == 0;
        MF_REAL_CHECK(frame, floors || strcmp(mode->string, "trunc") == 0,
                      "`rounding_mode` must be None, 'floor' or 'trunc', not '%s'", mode->string);
        call->op.function = floors ? floor_divide : trunc_divide;
        call->op.dtypes = MF_REAL_REALS;
        call->result = call->element.dtype = mf_real_result_dtype(call->arguments, 2);
    }
    MF_TRY(mf_real_keep_b_in_opmath(frame, call));
    if (call->op.function == trunc_divide && call->constant_mask & 1U << 1)
        call->op.function = trunc_divide_in_opmath;
    return MF_OK;
}

static uint64_t magnitude(int64_t x) {
    return x < 0 ? -(uint64_t)x : (uint64_t)x;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

static mf_scalar gcd(const mf_real_element *p) {
    return mf_scalar_int((int64_t)common_divisor(magnitude(p->a.integer), magnitude(p->b.integer)));
}

static mf_scalar lcm(const mf_real_element *p) {
    uint64_t a = magnitude(p->a.integer), b = magnitude(p->b.integer);
    int64_t multiple = a ? (int64_t)(a / common_divisor(a, b) * b) : 0;
    // Eager takes the absolute value after the product has wrapped, and C++ computes that product
    // in 32 bits at least.
    return mf_scalar_int((int64_t)magnitude(p->dtype == MF_I64 ? multiple : (int32_t)multiple));
}

const mf_real_pointwise mf_real_division_ops[] = {
    {"div", 2, MF_REAL_TO_FLOAT, MF_REAL_INEXACT, true_divide, prepare_div, .takes_numbers = true,
     .divides = true},
    {"true_divide", 2, MF_REAL_TO_FLOAT, MF_REAL_INEXACT, true_divide, mf_real_keep_b_in_opmath,
     .takes_numbers = true},
    {"floor_divide", 2, MF_REAL_PROMOTE, MF_REAL_REALS, floor_divide, mf_real_keep_b_in_opmath,
     .takes_numbers = true, .divides = true},
    {"fmod", 2, MF_REAL_PROMOTE, MF_REAL_REALS, truncated_remainder, .divides = true},
    {"remainder", 2, MF_REAL_PROMOTE, MF_REAL_REALS, floored_remainder, .divides = true},
    {"reciprocal", 1, MF_REAL_TO_FLOAT, MF_REAL_INEXACT, reciprocal},
    {"addcdiv", 3, MF_REAL_PROMOTE, MF_REAL_INEXACT, addcdiv, prepare_addcdiv},
    {"gcd", 2, MF_REAL_PROMOTE, MF_SET_INTS, gcd},
    {"lcm", 2, MF_REAL_PROMOTE, MF_SET_INTS, lcm},
    {NULL},
};
