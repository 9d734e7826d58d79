// Type promotion, checks of the dtypes that an op takes, and checks that a scalar fits a dtype.
#include "kernels/shared/dtypes.h"

#include <math.h>

mf_dtype mf_meta_op_math(mf_dtype dtype) {
    return dtype == MF_C32 ? MF_C64 : mf_dtype_in(dtype, MF_SET_HALVES) ? MF_F32 : dtype;
}

mf_dtype mf_meta_complex_of(mf_dtype component) {
    return component == MF_F64 ? MF_C128 : component == MF_F32 ? MF_C64 : MF_C32;
}

static mf_category category_of_number(const mf_value *number) {
    return (mf_category)(number->kind - MF_VALUE_BOOL);
}

static const mf_dtype default_dtypes[] = {
    [MF_BOOLEAN] = MF_B8, [MF_INTEGER] = MF_I64, [MF_FLOATING] = MF_F32, [MF_COMPLEX] = MF_C64};

mf_dtype mf_meta_default_dtype(const mf_value *number) {
    return default_dtypes[category_of_number(number)];
}

const mf_fake_tensor *mf_meta_operand(const mf_value *value) {
    static const mf_fake_tensor numbers[] = {[MF_BOOLEAN] = {.dtype = MF_B8},
                                             [MF_INTEGER] = {.dtype = MF_I64},
                                             [MF_FLOATING] = {.dtype = MF_F64},
                                             [MF_COMPLEX] = {.dtype = MF_C128}};
    return value->kind == MF_VALUE_FAKE ? value->fake : &numbers[category_of_number(value)];
}

mf_dtype mf_meta_promote_types(mf_dtype a, mf_dtype b) {
    mf_dtype low = a < b ? a : b, high = a < b ? b : a; // dtypes are listed from narrow to wide
    if (low == MF_U8 && high == MF_I8)
        return MF_I16;
    if (low == MF_F16 && high == MF_BF16)
        return MF_F32;
    if (mf_meta_category(low) == MF_FLOATING && mf_meta_is_complex(high))
        return mf_meta_complex_of(mf_meta_promote_types(low, mf_dtypes[high].component));
    return high;
}

// As in ATen's ResultTypeState, tensors with dims outrank 0-dim tensors, which outrank wrapped
// numbers. A lower tier matters only if it has a higher category (bool < integer < float <
// complex).
enum { DIMENSIONED, ZERO_DIM, NUMBER, TIER_COUNT };

bool mf_meta_result_type(const mf_fake_tensor *const *operands, int count, mf_dtype *dtype) {
    mf_dtype tiers[TIER_COUNT] = {MF_B8, MF_B8, MF_B8};
    for (int i = 0; i < count; i++) {
        const mf_fake_tensor *operand = operands[i];
        int tier = operand->rank ? DIMENSIONED : operand->storage ? ZERO_DIM : NUMBER;
        mf_dtype own = operand->dtype;
        tiers[tier] = mf_meta_promote_types(
            tiers[tier], tier == NUMBER ? default_dtypes[mf_meta_category(own)] : own);
    }
    bool representable = true;
    *dtype = tiers[NUMBER];
    for (int tier = ZERO_DIM; tier >= DIMENSIONED; tier--) {
        mf_dtype higher = tiers[tier];
        if (mf_meta_category(higher) >= mf_meta_category(*dtype)) {
            *dtype = higher;
            representable = true;
        } else if (mf_meta_category(higher) == MF_FLOATING) {
            *dtype = mf_meta_complex_of(higher); // the higher tier still sets the precision
            representable = higher != MF_BF16;
        }
    }
    return representable;
}

mf_status mf_meta_common_dtype(mf_meta_call *call, const mf_fake_tensor *const *operands, int count,
                               mf_dtype *dtype) {
    if (!mf_meta_result_type(operands, count, dtype))
        return mf_meta_invalid(call, "%s does not compute in complex bfloat16", call->op->name);
    return MF_OK;
}

mf_status mf_meta_check_dtype(mf_meta_call *call, mf_dtype dtype) {
    if (!mf_dtype_in(dtype, call->op->dtypes))
        return mf_meta_invalid(call, "%s does not compute in %s", call->op->name,
                               mf_dtypes[dtype].name);
    return MF_OK;
}

mf_status mf_meta_check_dtype_unless_empty(mf_meta_call *call, mf_dtype dtype, mf_size work) {
    if (mf_dtype_in(dtype, call->op->dtypes) || mf_decide(mf_eq(work, mf_int(0))))
        return MF_OK;
    return mf_meta_check_dtype(call, dtype);
}

mf_status mf_meta_expect_dtype(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                               mf_dtype dtype) {
    if (tensor->dtype != dtype)
        return mf_meta_invalid(call, "%s has dtype %s, not %s", name, mf_dtypes[tensor->dtype].name,
                               mf_dtypes[dtype].name);
    return MF_OK;
}

mf_status mf_meta_expect_dtype_in(mf_meta_call *call, const char *name,
                                  const mf_fake_tensor *tensor, mf_dtype_set dtypes) {
    if (!mf_dtype_in(tensor->dtype, dtypes))
        return mf_meta_invalid(call, "%s cannot have dtype %s", name,
                               mf_dtypes[tensor->dtype].name);
    return MF_OK;
}

mf_status mf_meta_expect_castable(mf_meta_call *call, const char *name,
                                  const mf_fake_tensor *tensor, mf_dtype dtype) {
    if (!mf_meta_can_cast(tensor->dtype, dtype))
        return mf_meta_invalid(call, "%s has dtype %s, which cannot be cast to %s", name,
                               mf_dtypes[tensor->dtype].name, mf_dtypes[dtype].name);
    return MF_OK;
}

mf_status mf_meta_check_norm_dtype(mf_meta_call *call, mf_dtype own, mf_dtype dtype) {
    if (mf_meta_category(dtype) != mf_meta_category(own) ||
        mf_meta_promote_types(own, dtype) != dtype)
        return mf_meta_invalid(call, "%s does not widen %s", mf_dtypes[dtype].name,
                               mf_dtypes[own].name);
    return mf_meta_check_dtype(call, dtype);
}

bool mf_meta_number_is(const mf_value *number, double real) {
    if (!mf_value_is_number(number) || number->unknown)
        return false;
    if (number->kind == MF_VALUE_INT)
        return mf_decide(mf_eq(number->integer, mf_int((int64_t)real)));
    mf_scalar scalar = mf_value_to_scalar(number);
    return mf_scalar_to_real(scalar) == real && scalar.imaginary == 0;
}

mf_range mf_meta_integer_range(mf_dtype dtype) {
    if (!mf_dtypes[dtype].is_signed)
        return (mf_range){0, dtype == MF_B8 ? 1 : UINT8_MAX};
    int64_t high = INT64_MAX >> (64 - 8 * mf_dtypes[dtype].size);
    return (mf_range){-high - 1, high};
}

static bool integer_fits(mf_size value, mf_dtype dtype, bool (*holds)(mf_condition)) {
    mf_range range;
    if (mf_meta_is_integral(dtype) && dtype != MF_I64)
        range = mf_meta_integer_range(dtype);
    else if (mf_dtypes[dtype].component == MF_F16)
        range = (mf_range){-(int64_t)mf_dtypes[MF_F16].largest, (int64_t)mf_dtypes[MF_F16].largest};
    else
        return true;
    if (dtype == MF_U8)
        range.low = -range.high; // negative integers wrap
    return holds(mf_ge(value, mf_int(range.low))) && holds(mf_le(value, mf_int(range.high)));
}

static bool real_fits(double value, mf_dtype dtype) {
    if (!mf_meta_is_integral(dtype))
        return !isfinite(value) || fabs(value) <= mf_dtypes[dtype].largest;
    mf_range range = mf_meta_integer_range(dtype);
    return value >= (double)range.low && value <= (double)range.high;
}

static bool fits(const mf_value *number, mf_dtype dtype, bool (*holds)(mf_condition)) {
    if (!mf_value_is_number(number) || number->kind == MF_VALUE_BOOL || number->unknown ||
        dtype == MF_B8)
        return true;
    if (number->kind == MF_VALUE_INT)
        return integer_fits(number->integer, dtype, holds);
    if (number->kind == MF_VALUE_FLOAT)
        return real_fits(number->real, dtype);
    return real_fits(number->real, dtype) && real_fits(number->imaginary, dtype) &&
           (number->imaginary == 0 || mf_meta_is_complex(dtype));
}

mf_status mf_meta_check_fits(mf_meta_call *call, const char *name, const mf_value *number,
                             mf_dtype dtype) {
    if (fits(number, dtype, mf_require))
        return MF_OK;
    const char *type = mf_dtypes[dtype].name;
    if (number->kind == MF_VALUE_INT)
        return mf_meta_invalid(call, "%s %s does not fit in %s", name,
                               mf_meta_size_text(call, number->integer), type);
    if (number->kind == MF_VALUE_FLOAT)
        return mf_meta_invalid(call, "%s %g does not fit in %s", name, number->real, type);
    return mf_meta_invalid(call, "%s (%g%+gj) does not fit in %s", name, number->real,
                           number->imaginary, type);
}

// Eager fills a single element through at::detail::scalar_fill, which converts to f16 and bf16 with
// no range check. Its general kernel checks a c32 value against the range of c64.
mf_status mf_meta_check_fill(mf_meta_call *call, const mf_value *number, mf_dtype dtype,
                             mf_size numel) {
    if (fits(number, dtype, mf_known))
        return MF_OK;
    if (mf_dtype_in(dtype, MF_SET_HALVES) && mf_decide(mf_eq(numel, mf_int(1))))
        dtype = MF_F64;
    else if (dtype == MF_C32 && mf_decide(mf_ne(numel, mf_int(1))))
        dtype = MF_C64;
    return mf_meta_check_fits(call, "value", number, dtype);
}
