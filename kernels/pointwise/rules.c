// The kernels that the rows of the pointwise table share (UnaryOps.cpp, BinaryOps.cpp,
// Activation.cpp, TensorCompare.cpp and Pow.cpp).
#include "kernels/pointwise/rules.h"

#include <math.h>

enum { MAX_OPERANDS = 3 };

// An elementwise op whose operands are the call's own arguments.
typedef struct pointwise_op {
    const mf_fake_tensor *operands[MAX_OPERANDS];
    mf_meta_elementwise config;
} pointwise_op;

// Makes operands of the first `count` arguments, leaving out those that are None.
static void take_operands(mf_meta_call *call, int count, pointwise_op *p) {
    p->config = (mf_meta_elementwise){.operands = p->operands};
    for (int i = 0; i < count; i++)
        if (mf_meta_given(call, i))
            p->operands[p->config.count++] = mf_meta_operand(&call->args[i]);
}

static void compute_in(pointwise_op *p, mf_dtype dtype) {
    p->config.compute = p->config.result = dtype;
}

static mf_status promote(mf_meta_call *call, int count, pointwise_op *p) {
    take_operands(call, count, p);
    mf_dtype dtype;
    MF_TRY(mf_meta_common_dtype(call, p->operands, p->config.count, &dtype));
    compute_in(p, dtype);
    return MF_OK;
}

static mf_status check_and_return(mf_meta_call *call, const pointwise_op *p) {
    MF_TRY(mf_meta_check_dtype(call, p->config.compute));
    return mf_meta_return_elementwise(call, &p->config);
}

// Checks that the scalar arguments from `first` on fit in `dtype`.
static mf_status check_parameters(mf_meta_call *call, int first, mf_dtype dtype) {
    for (int i = first; i < call->arg_count; i++)
        MF_TRY(mf_meta_check_fits(call, "the argument", &call->args[i], dtype));
    return MF_OK;
}

mf_status mf_meta_promoted(mf_meta_call *call) {
    pointwise_op p;
    MF_TRY(promote(call, call->arg_count, &p));
    return check_and_return(call, &p);
}

static mf_status int_to_float(mf_meta_call *call, int count) {
    pointwise_op p;
    MF_TRY(promote(call, count, &p));
    compute_in(&p, mf_meta_to_inexact(p.config.compute));
    return check_and_return(call, &p);
}

mf_status mf_meta_int_to_float(mf_meta_call *call) {
    return int_to_float(call, call->arg_count);
}

mf_status mf_meta_comparison(mf_meta_call *call) {
    pointwise_op p;
    take_operands(call, call->arg_count, &p);
    // Complex bfloat16 comes back as c32, which does no harm here, as the result is bool.
    mf_meta_result_type(p.operands, p.config.count, &p.config.compute);
    p.config.result = MF_B8;
    return check_and_return(call, &p);
}

// Runs an op on `self` alone, with no type promotion.
static mf_status unary_op(mf_meta_call *call, mf_dtype result, mf_meta_casting casting) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    return mf_meta_return_elementwise(
        call, &(mf_meta_elementwise){&self, 1, self->dtype, result, .casting = casting});
}

mf_status mf_meta_same_dtype(mf_meta_call *call) {
    mf_dtype dtype = mf_meta_tensor(call, 0)->dtype;
    MF_TRY(check_parameters(call, 1, mf_meta_op_math(dtype)));
    return unary_op(call, dtype, MF_META_NO_CAST);
}

// For an integer dtype, ceil, floor, round and trunc call `copy_`, so its checks apply too.
mf_status mf_meta_rounding(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_same_dtype(call));
    return call->out && mf_meta_is_integral(self->dtype) ? mf_meta_check_copy(call, call->out, self)
                                                         : MF_OK;
}

mf_status mf_meta_predicate(mf_meta_call *call) {
    return unary_op(call, MF_B8, MF_META_NO_CAST);
}

mf_status mf_meta_logical_not(mf_meta_call *call) {
    if (call->out)
        MF_TRY(mf_meta_check_dtype(call, call->out->dtype));
    return unary_op(call, MF_B8, MF_META_ANY_CAST);
}

mf_status mf_meta_logit(mf_meta_call *call) {
    MF_TRY(check_parameters(call, 1, mf_meta_to_inexact(mf_meta_tensor(call, 0)->dtype)));
    return int_to_float(call, 1);
}

mf_status mf_meta_polygamma(mf_meta_call *call) {
    MF_TRY(mf_meta_expect_at_least(call, "n", mf_meta_size(call, 1), 0));
    return int_to_float(call, 1);
}

// Eager writes to `empty_like(self)`, and copies integers as they are.
mf_status mf_meta_nan_to_num(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    if (!call->out)
        call->out = mf_meta_new_like(call, self->dtype, self);
    if (mf_meta_is_integral(self->dtype))
        return mf_meta_return(call, call->out);
    return unary_op(call, self->dtype, MF_META_NO_CAST);
}

// For a complex input and a real result, eager computes into a complex temporary, and copies its
// real part to the result (unary_op_impl_with_complex_to_float_out).
mf_status mf_meta_abs(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_fake_tensor *out = call->out;
    if (!mf_meta_is_complex(self->dtype) || (out && mf_meta_is_complex(out->dtype))) {
        if (call->in_place && mf_meta_is_complex(self->dtype))
            return mf_meta_invalid(call, "a complex tensor cannot hold its own magnitudes");
        return mf_meta_same_dtype(call);
    }
    if (!out)
        return mf_meta_return(call, mf_meta_new_like(call, mf_dtypes[self->dtype].component, self));
    MF_TRY(mf_meta_expect_dtype_in(call, "out", out, MF_META_FLOATS));
    mf_meta_resize(out, self->sizes, self->rank);
    MF_TRY(mf_meta_check_no_self_overlap(call, out));
    return mf_meta_return(call, out);
}

// deg2rad and rad2deg multiply by a number, and write to `empty_like(self)`.
mf_status mf_meta_convert_angle(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_dtype dtype = mf_meta_to_inexact(self->dtype);
    MF_TRY(mf_meta_check_dtype(call, dtype));
    if (!call->out)
        return mf_meta_return(call, mf_meta_new_like(call, dtype, self));
    mf_value factor = mf_value_float(1);
    const mf_fake_tensor *operands[] = {self, mf_meta_operand(&factor)};
    return mf_meta_return_elementwise(call, &(mf_meta_elementwise){operands, 2, dtype, dtype});
}

// Models at::native::alpha_check, and the conversion of alpha that follows it.
static mf_status check_alpha(mf_meta_call *call, const mf_value *alpha, mf_dtype dtype) {
    if (mf_value_is_none(alpha))
        return MF_OK;
    mf_dtype alpha_dtype = mf_meta_default_dtype(alpha);
    bool allowed = alpha_dtype == MF_B8    ? dtype == MF_B8
                   : alpha_dtype == MF_I64 ? true
                                           : mf_meta_can_cast(alpha_dtype, dtype);
    if (!allowed)
        return mf_meta_invalid(call, "an alpha of dtype %s cannot scale %s",
                               mf_dtypes[alpha_dtype].name, mf_dtypes[dtype].name);
    return mf_meta_check_fits(call, "alpha", alpha, dtype);
}

mf_status mf_meta_add(mf_meta_call *call) {
    pointwise_op p;
    MF_TRY(promote(call, 2, &p));
    MF_TRY(check_alpha(call, &call->args[2], p.config.compute));
    return check_and_return(call, &p);
}

// Eager subtracts by adding with -alpha, so it is the negated alpha that must fit the dtype.
mf_status mf_meta_sub(mf_meta_call *call) {
    pointwise_op p;
    MF_TRY(promote(call, 2, &p));
    if (p.operands[0]->dtype == MF_B8 || p.operands[1]->dtype == MF_B8)
        return mf_meta_invalid(call, "subtraction does not take bool operands");
    mf_value alpha = call->args[2];
    if (alpha.kind == MF_VALUE_INT && p.config.compute != MF_I64)
        alpha.integer = mf_size_sub(mf_int(0), alpha.integer);
    MF_TRY(check_alpha(call, &alpha, p.config.compute));
    return check_and_return(call, &p);
}

// Integers cannot be divided by a number that is 0 once it wraps to their dtype.
static mf_status check_divisor(mf_meta_call *call, mf_dtype dtype) {
    const mf_value *divisor = &call->args[1];
    if (!mf_meta_is_integral(dtype) || !mf_value_is_number(divisor) || divisor->unknown)
        return MF_OK;
    mf_size value = mf_meta_integer(divisor);
    if (dtype != MF_I64)
        value = mf_size_mod(value, mf_int(INT64_C(1) << 8 * mf_dtypes[dtype].size));
    if (!mf_meta_require_none_if_zero(value, mf_meta_numel(call->results[0].fake)))
        return mf_meta_invalid(call, "integers cannot be divided by 0");
    return MF_OK;
}

// Serves floor_divide, fmod, remainder, and div with a rounding mode.
mf_status mf_meta_rounded_division(mf_meta_call *call) {
    pointwise_op p;
    MF_TRY(promote(call, 2, &p));
    if (!mf_dtype_in(p.config.compute, MF_META_REALS))
        return mf_meta_invalid(call, "a quotient in %s cannot be rounded",
                               mf_dtypes[p.config.compute].name);
    MF_TRY(mf_meta_return_elementwise(call, &p.config));
    return check_divisor(call, p.config.compute);
}

mf_status mf_meta_div(mf_meta_call *call) {
    if (!mf_meta_given(call, 2))
        return int_to_float(call, 2);
    const char *mode = call->args[2].string;
    if (strcmp(mode, "trunc") != 0 && strcmp(mode, "floor") != 0)
        return mf_meta_invalid(call, "rounding_mode is '%s', not 'trunc' or 'floor'", mode);
    return mf_meta_rounded_division(call);
}

mf_status mf_meta_addcmul(mf_meta_call *call) {
    pointwise_op p;
    MF_TRY(promote(call, 3, &p));
    mf_dtype dtype = p.config.compute;
    MF_TRY(check_parameters(call, 3, dtype == MF_C32 ? dtype : mf_meta_op_math(dtype)));
    return check_and_return(call, &p);
}

mf_status mf_meta_addcdiv(mf_meta_call *call) {
    if (mf_meta_is_integral(mf_meta_tensor(call, 1)->dtype) &&
        mf_meta_is_integral(mf_meta_tensor(call, 2)->dtype))
        return mf_meta_invalid(call, "tensor1 and tensor2 cannot both be integral");
    return mf_meta_addcmul(call);
}

mf_status mf_meta_lerp(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0), *weight = mf_meta_tensor(call, 2);
    MF_TRY(mf_meta_expect_dtype(call, "end", mf_meta_tensor(call, 1), self->dtype));
    pointwise_op p;
    MF_TRY(promote(call, weight ? 3 : 2, &p));
    MF_TRY(check_parameters(call, 2, mf_meta_op_math(p.config.compute)));
    if (weight && weight->rank) {
        MF_TRY(mf_meta_expect_dtype(call, "weight", weight, self->dtype));
        p.config.casting = MF_META_NO_CAST;
    }
    return check_and_return(call, &p);
}

mf_status mf_meta_heaviside(mf_meta_call *call) {
    pointwise_op p;
    MF_TRY(promote(call, 2, &p));
    MF_TRY(mf_meta_expect_dtype(call, "values", p.operands[1], p.operands[0]->dtype));
    p.config.casting = MF_META_NO_CAST;
    return check_and_return(call, &p);
}

mf_status mf_meta_threshold(mf_meta_call *call) {
    pointwise_op p;
    MF_TRY(promote(call, 1, &p));
    MF_TRY(check_parameters(call, 1, mf_meta_op_math(p.config.compute)));
    MF_TRY(check_parameters(call, 2, p.config.compute));
    p.config.may_overlap = true;
    return check_and_return(call, &p);
}

mf_status mf_meta_gradient(mf_meta_call *call) {
    pointwise_op p;
    MF_TRY(promote(call, 2, &p));
    MF_TRY(check_parameters(call, 2, mf_meta_op_math(p.config.compute)));
    return check_and_return(call, &p);
}

// Inductor's `fma` runs in eager as a*b + c, in two steps.
mf_status mf_meta_fma(mf_meta_call *call) {
    mf_value addend = call->args[--call->arg_count];
    MF_TRY(mf_meta_promoted(call));
    call->args[0] = call->results[0];
    call->args[1] = addend;
    return mf_meta_promoted(call);
}

// Runs an op on `self` alone, after casting it to the promoted dtype.
static mf_status unary_op_on_cast_self(mf_meta_call *call, pointwise_op *p) {
    p->operands[0] = mf_meta_cast(call, p->operands[0], p->config.compute);
    p->config.count = 1;
    return mf_meta_return_elementwise(call, &p->config);
}

static bool is_nan(const mf_value *number) {
    return number->kind == MF_VALUE_FLOAT && !number->unknown && isnan(number->real);
}

// Scalar bounds are not operands of the TensorIterator, but they promote `self`. structured_clamp
// promotes only an integral `self`, and clamp_min and clamp_max promote any. With a NaN bound,
// eager fills the result and skips the later checks.
static mf_status clamp_to_numbers(mf_meta_call *call) {
    pointwise_op p;
    bool two_sided = call->arg_count == 3;
    bool promotes = !two_sided || mf_meta_is_integral(mf_meta_tensor(call, 0)->dtype);
    MF_TRY(promote(call, promotes ? call->arg_count : 1, &p));
    MF_TRY(mf_meta_check_dtype(call, p.config.compute));
    MF_TRY(check_parameters(call, 1, MF_F64));
    p.config.casting = MF_META_NO_CAST;
    if (call->args[1].unknown || call->args[call->arg_count - 1].unknown)
        mf_meta_note_skip_condition(call, "a bound is NaN");
    if (!is_nan(&call->args[1]) && !is_nan(&call->args[call->arg_count - 1])) {
        if (p.config.compute == MF_B8)
            return mf_meta_invalid(call, "bools cannot be clamped to numbers");
        MF_TRY(check_parameters(call, 1, p.config.compute));
    }
    return unary_op_on_cast_self(call, &p);
}

mf_status mf_meta_clamp(mf_meta_call *call) {
    pointwise_op p;
    const mf_value *bound = &call->args[mf_meta_given(call, 1) ? 1 : call->arg_count - 1];
    if (mf_value_is_none(bound))
        return mf_meta_invalid(call, "min and max cannot both be None");
    if (mf_value_is_number(bound))
        return clamp_to_numbers(call);
    MF_TRY(promote(call, call->arg_count, &p));
    if (p.config.count == 3 && p.config.compute == MF_B8)
        return mf_meta_invalid(call, "bools cannot be clamped on both sides");
    return check_and_return(call, &p);
}

// Models structured_pow_Scalar. The result is always contiguous, and a base of 1 just fills it.
static mf_status pow_scalar_base(mf_meta_call *call, pointwise_op *p) {
    const mf_fake_tensor *exponent = p->operands[1];
    mf_fake_tensor *out = call->out;
    if (!out)
        out = mf_meta_new(call, p->config.result, mf_meta_shape_of(exponent));
    mf_meta_resize(out, exponent->sizes, exponent->rank);
    if (call->args[0].kind != MF_VALUE_BOOL && mf_meta_number_is(&call->args[0], 1))
        return mf_meta_return(call, out);
    if (call->args[0].kind != MF_VALUE_BOOL && call->args[0].unknown)
        mf_meta_note_skip_condition(call, "the base is 1");
    call->out = out;
    return check_and_return(call, p);
}

// Models structured_pow_Tensor_Scalar. Exponent 0 fills the result and exponent 1 copies to it, so
// these work in any dtype.
static mf_status pow_scalar_exponent(mf_meta_call *call, pointwise_op *p,
                                     const mf_value *exponent) {
    mf_dtype dtype = p->config.compute;
    if (exponent->kind == MF_VALUE_INT && mf_meta_is_integral(dtype))
        MF_TRY(mf_meta_expect_at_least(call, "an integer's exponent", exponent->integer, 0));
    if (!mf_dtype_in(dtype, call->op->dtypes) && exponent->unknown)
        mf_meta_note_skip_condition(call, "the exponent is 0 or 1");
    if (!mf_dtype_in(dtype, call->op->dtypes) && exponent->kind != MF_VALUE_BOOL &&
        !mf_meta_number_is(exponent, 0) && !mf_meta_number_is(exponent, 1))
        return mf_meta_check_dtype(call, dtype);
    bool in_double = dtype == MF_F32 || dtype == MF_C64;
    MF_TRY(mf_meta_check_fits(call, "exponent", exponent, in_double ? MF_C128 : dtype));
    MF_TRY(unary_op_on_cast_self(call, p));
    const mf_fake_tensor *self = mf_meta_tensor(call, 0), *out = call->out;
    if (out && out != self && out->storage == self->storage && mf_meta_number_is(exponent, 1))
        return mf_meta_check_copy(call, out, self);
    return MF_OK;
}

mf_status mf_meta_pow(mf_meta_call *call) {
    pointwise_op p;
    MF_TRY(promote(call, 2, &p));
    if (!mf_meta_tensor(call, 0))
        return pow_scalar_base(call, &p);
    if (!mf_meta_tensor(call, 1))
        return pow_scalar_exponent(call, &p, &call->args[1]);
    return check_and_return(call, &p);
}

mf_status mf_meta_square(mf_meta_call *call) {
    call->args[call->arg_count++] = mf_value_int(2);
    return mf_meta_pow(call);
}

// Models where_self_out, which casts the operands itself before it builds a TensorIterator.
mf_status mf_meta_where(mf_meta_call *call) {
    pointwise_op p;
    take_operands(call, 3, &p);
    MF_TRY(mf_meta_expect_dtype_in(call, "condition", p.operands[0],
                                   MF_SET_BOOL | MF_DTYPE_BIT(MF_U8)));
    mf_dtype dtype;
    if (!mf_meta_result_type(p.operands + 1, 2, &dtype))
        return mf_meta_unsupported(call, "the result would be complex bfloat16");
    for (int i = 0; i < 3; i++) {
        if (!mf_meta_tensor(call, i))
            MF_TRY(mf_meta_check_fill(call, &call->args[i], dtype, mf_int(1)));
        p.operands[i] = mf_meta_cast(call, p.operands[i], i ? dtype : MF_B8);
    }
    compute_in(&p, dtype);
    p.config.unconverted = true;
    p.config.casting = MF_META_NO_CAST;
    return check_and_return(call, &p);
}
