// Sums, products and powers.
#include "reference/pointwise/compute.h"

static inline mf_scalar add(const mf_real_element *p) {
    return mf_real_plus(p->a, mf_real_times(p->b, p->c));
}

static void add_loop(mf_real_block *block) {
    mf_real_loop(add, 3, block);
}

// Models ATen's alpha_check.
static mf_status check_alpha(mf_frame *frame, mf_real_pointwise_call *call) {
    if (mf_value_is_none(&call->arguments[2]))
        call->arguments[2] = mf_value_int(1);
    mf_category alpha = mf_real_category(mf_real_dtype_of(&call->arguments[2]));
    mf_category common = mf_real_category(call->element.dtype);
    MF_REAL_CHECK(
        frame, alpha == MF_BOOLEAN ? common == MF_BOOLEAN : alpha == MF_INTEGER || alpha <= common,
        "this kind of `alpha` does not suit a result of %s", mf_dtypes[call->element.dtype].name);
    return MF_OK;
}

static mf_status prepare_add(mf_frame *frame, mf_real_pointwise_call *call) {
    MF_TRY(check_alpha(frame, call));
    return mf_real_set_constant(frame, call, 2, call->element.dtype);
}

// The check for booleans is ATen's sub_check.
static mf_status prepare_sub(mf_frame *frame, mf_real_pointwise_call *call) {
    MF_REAL_CHECK(frame,
                  mf_real_dtype_of(&call->arguments[0]) != MF_B8 &&
                      mf_real_dtype_of(&call->arguments[1]) != MF_B8,
                  "booleans cannot be subtracted");
    MF_TRY(check_alpha(frame, call));
    call->arguments[2] =
        mf_value_from_scalar(mf_real_negated(mf_value_to_scalar(&call->arguments[2])));
    return mf_real_set_constant(frame, call, 2, call->element.dtype);
}

static mf_status prepare_rsub(mf_frame *frame, mf_real_pointwise_call *call) {
    mf_value self = call->arguments[0];
    call->arguments[0] = call->arguments[1];
    call->arguments[1] = self;
    return prepare_sub(frame, call);
}

static inline mf_scalar mul(const mf_real_element *p) {
    return mf_real_times(p->a, p->b);
}

static void mul_loop(mf_real_block *block) {
    mf_real_loop(mul, 2, block);
}

// Eager computes deg2rad and rad2deg with `mul` into a tensor from `empty_like`.
static mf_status prepare_scaling(mf_frame *frame, mf_real_pointwise_call *call, double factor) {
    call->arguments[call->op.operand_count++] = mf_value_float(factor);
    MF_TRY(mf_real_result_like_self(frame, call));
    return mf_real_keep_b_in_opmath(frame, call);
}

static mf_status prepare_deg2rad(mf_frame *frame, mf_real_pointwise_call *call) {
    return prepare_scaling(frame, call, M_PI / 180);
}

static mf_status prepare_rad2deg(mf_frame *frame, mf_real_pointwise_call *call) {
    return prepare_scaling(frame, call, 180 / M_PI);
}

static mf_scalar addcmul(const mf_real_element *p) {
    return mf_real_plus(p->a, mf_real_times(mf_real_times(p->d, p->b), p->c));
}

static mf_status prepare_addcmul(mf_frame *frame, mf_real_pointwise_call *call) {
    return call->element.dtype == MF_C32 ? mf_real_set_constant(frame, call, 3, MF_C32)
                                         : mf_real_set_constant_parameters(frame, call);
}

static mf_scalar lerp(const mf_real_element *p) {
    mf_scalar span = mf_real_plus(p->b, mf_real_negated(p->a));
    // Starting from the nearer end makes both ends exact.
    if (hypot(p->c.real, p->c.imaginary) < 0.5)
        return mf_real_plus(p->a, mf_real_times(p->c, span));
    return mf_real_plus(p->b,
                        mf_real_times(mf_real_plus(p->c, mf_real_constant(p->dtype, -1)), span));
}

// Models the meta functions of lerp.Scalar and lerp.Tensor.
static mf_status prepare_lerp(mf_frame *frame, mf_real_pointwise_call *call) {
    const mf_tensor *self = call->arguments[0].tensor;
    const mf_tensor *weight = mf_real_tensor_or_null(&call->arguments[2]);
    MF_TRY(mf_real_check_same_dtype(frame, self, call->arguments[1].tensor));
    if (!weight)
        return mf_real_set_constant_parameters(frame, call);
    call->op.operand_count = 3;
    call->result = call->element.dtype = mf_real_result_dtype(call->arguments, 3);
    if (weight->rank == 0)
        return MF_OK;
    call->out_rule = MF_REAL_OUT_EXACT;
    return mf_real_check_same_dtype(frame, self, weight);
}

static int64_t integer_power(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    int64_t power = 1;
    for (uint64_t bits = (uint64_t)exponent; bits; bits >>= 1) {
        if (bits & 1)
            power = mf_real_wrapping_mul(power, base);
        base = mf_real_wrapping_mul(base, base);
    }
    return power;
}

static mf_scalar power(const mf_real_element *p) {
    if (p->a.category == MF_COMPLEX)
        return mf_real_from_complex(cpow(mf_real_to_complex(p->a), mf_real_to_complex(p->b)));
    if (p->a.category == MF_FLOATING)
        return mf_scalar_real(pow(p->a.real, p->b.real));
    return mf_scalar_int(integer_power(p->a.integer, p->b.integer));
}

static mf_scalar one(const mf_real_element *p) {
    return mf_real_constant(p->dtype, 1);
}

static mf_scalar identity(const mf_real_element *p) {
    return p->a;
}

// Eager uses sqrt and rsqrt for the exponents 0.5 and -0.5. They differ from `pow` at -0 and -inf.
static mf_scalar root(const mf_real_element *p) {
    return mf_scalar_real(sqrt(p->a.real));
}

static mf_scalar inverse_root(const mf_real_element *p) {
    return mf_scalar_real(1 / sqrt(p->a.real));
}

static inline mf_scalar square(const mf_real_element *p) {
    return mf_real_times(p->a, p->a);
}

static void square_loop(mf_real_block *block) {
    mf_real_loop(square, 1, block);
}

static inline mf_scalar cube(const mf_real_element *p) {
    return mf_real_times(square(p), p->a);
}

static void cube_loop(mf_real_block *block) {
    mf_real_loop(cube, 1, block);
}

// Like pow_tensor_scalar_optimized_kernel, this avoids `pow` for some exponents of a float.
static void specialise_exponent(mf_real_pointwise *op, mf_dtype dtype, double exponent) {
    if (fabs(exponent) == 0.5 && dtype != MF_F16) {
        op->function = exponent > 0 ? root : inverse_root;
    } else if (exponent == 2) {
        op->function = square;
        op->loop = square_loop;
    } else if (exponent == 3) {
        op->function = cube;
        op->loop = cube_loop;
    }
}

// Models pow.Tensor_Scalar, which fills for an exponent of 0 and copies for an exponent of 1.
static mf_status prepare_scalar_exponent(mf_frame *frame, mf_real_pointwise_call *call) {
    mf_scalar exponent = mf_value_to_scalar(&call->arguments[1]);
    mf_dtype dtype = call->element.dtype;
    MF_REAL_CHECK(frame, !mf_real_is_integral(dtype) || exponent.integer >= 0,
                  "an integer has no negative power");
    bool is_trivial = mf_real_is(exponent, 0) || mf_real_is(exponent, 1);
    MF_TRY(mf_real_refuse_bcomplex32(frame, call->arguments, 2,
                                     is_trivial ? MF_UNSUPPORTED : MF_INVALID));
    MF_TRY(mf_real_keep_only_self(frame, call));
    if (is_trivial) {
        call->is_copy = mf_real_is(exponent, 1);
        call->op.function = call->is_copy ? identity : one;
        call->op.dtypes = MF_SET_BUILTIN;
        return MF_OK;
    }
    if (mf_real_category(dtype) == MF_FLOATING)
        specialise_exponent(&call->op, dtype, mf_scalar_to_real(exponent));
    return mf_real_set_constant(frame, call, 1,
                                dtype == MF_F32   ? MF_F64
                                : dtype == MF_C64 ? MF_C128
                                                  : dtype);
}

// Models pow.Scalar, whose result is contiguous, and which only fills for a base of 1.
static mf_status prepare_scalar_base(mf_frame *frame, mf_real_pointwise_call *call) {
    mf_real_shape shape = mf_real_shape_of(call->arguments[1].tensor);
    if (call->arguments[0].kind != MF_VALUE_BOOL &&
        mf_real_is(mf_value_to_scalar(&call->arguments[0]), 1)) {
        MF_TRY(mf_real_refuse_bcomplex32(frame, call->arguments, 2, MF_UNSUPPORTED));
        call->op.function = one;
        call->op.dtypes = MF_SET_BUILTIN;
        call->op.ignores_overlap = true;
        call->out_rule = MF_REAL_OUT_ANY;
    }
    return call->out ? mf_real_resize(frame, call->out, shape)
                     : mf_real_new(frame, call->result, shape, &call->out);
}

static mf_status prepare_pow(mf_frame *frame, mf_real_pointwise_call *call) {
    if (mf_value_is_number(&call->arguments[0]))
        return prepare_scalar_base(frame, call);
    return mf_value_is_number(&call->arguments[1]) ? prepare_scalar_exponent(frame, call) : MF_OK;
}

static mf_status prepare_square(mf_frame *frame, mf_real_pointwise_call *call) {
    if (call->result == MF_B8)
        call->result = call->element.dtype = MF_I64;
    return mf_real_keep_only_self(frame, call);
}

enum { ADD, MUL, SUB };

const mf_real_pointwise mf_real_arithmetic_ops[] = {
    [ADD] = {"add", 2, MF_REAL_PROMOTE, MF_SET_BUILTIN, add, prepare_add, .takes_numbers = true,
             .loop = add_loop},
    [MUL] = {"mul", 2, MF_REAL_PROMOTE, MF_SET_BUILTIN, mul, mf_real_keep_b_in_opmath,
             .takes_numbers = true, .loop = mul_loop},
    [SUB] = {"sub", 2, MF_REAL_PROMOTE, MF_SET_BUILTIN, add, prepare_sub, .takes_numbers = true,
             .loop = add_loop},
    {"rsub", 2, MF_REAL_PROMOTE, MF_SET_BUILTIN, add, prepare_rsub, .loop = add_loop},
    {"addcmul", 3, MF_REAL_PROMOTE, MF_REAL_NUMBERS | MF_SET_C32, addcmul, prepare_addcmul},
    {"lerp", 2, MF_REAL_PROMOTE, MF_REAL_INEXACT, lerp, prepare_lerp},
    {"pow", 2, MF_REAL_PROMOTE, MF_REAL_NUMBERS, power, prepare_pow},
    {"square", 1, MF_REAL_PROMOTE, MF_REAL_NUMBERS, square, prepare_square, .loop = square_loop},
    {"deg2rad", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS, mul, prepare_deg2rad},
    {"rad2deg", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS, mul, prepare_rad2deg},
    {NULL},
};

mf_status mf_real_add(mf_frame *frame, mf_value a, mf_value b, mf_tensor **result) {
    return mf_real_apply_pointwise(frame, &mf_real_arithmetic_ops[ADD], (mf_value[]){a, b}, 2,
                                   result);
}

mf_status mf_real_sub(mf_frame *frame, mf_value a, mf_value b, mf_tensor **result) {
    return mf_real_apply_pointwise(frame, &mf_real_arithmetic_ops[SUB], (mf_value[]){a, b}, 2,
                                   result);
}

mf_status mf_real_mul(mf_frame *frame, mf_value a, mf_value b, mf_tensor **result) {
    return mf_real_apply_pointwise(frame, &mf_real_arithmetic_ops[MUL], (mf_value[]){a, b}, 2,
                                   result);
}
