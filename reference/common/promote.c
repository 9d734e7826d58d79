// Models PyTorch's type promotion: c10::promoteTypes and at::native::result_type.
#include "reference/common/promote.h"

// The lattice of dtypes. Each set is a dtype and all those that it promotes to.
enum {
    FROM_C128 = MF_DTYPE_BIT(MF_C128),
    FROM_C64 = MF_DTYPE_BIT(MF_C64) | FROM_C128,
    FROM_C32 = MF_DTYPE_BIT(MF_C32) | FROM_C64,
    FROM_F64 = MF_DTYPE_BIT(MF_F64) | FROM_C128,
    FROM_F32 = MF_DTYPE_BIT(MF_F32) | FROM_F64 | FROM_C64,
    FROM_BF16 = MF_DTYPE_BIT(MF_BF16) | FROM_F32,
    FROM_F16 = MF_DTYPE_BIT(MF_F16) | FROM_F32 | FROM_C32,
    FROM_I64 = MF_DTYPE_BIT(MF_I64) | FROM_F16 | FROM_BF16,
    FROM_I32 = MF_DTYPE_BIT(MF_I32) | FROM_I64,
    FROM_I16 = MF_DTYPE_BIT(MF_I16) | FROM_I32,
    FROM_I8 = MF_DTYPE_BIT(MF_I8) | FROM_I16,
    FROM_U8 = MF_DTYPE_BIT(MF_U8) | FROM_I16,
    FROM_B8 = MF_DTYPE_BIT(MF_B8) | FROM_U8 | FROM_I8,
};

mf_dtype mf_real_promote(mf_dtype a, mf_dtype b) {
    static const mf_dtype_set from[MF_DTYPE_COUNT] = {
        [MF_B8] = FROM_B8,    [MF_U8] = FROM_U8,   [MF_I8] = FROM_I8,   [MF_I16] = FROM_I16,
        [MF_I32] = FROM_I32,  [MF_I64] = FROM_I64, [MF_F16] = FROM_F16, [MF_BF16] = FROM_BF16,
        [MF_F32] = FROM_F32,  [MF_F64] = FROM_F64, [MF_C32] = FROM_C32, [MF_C64] = FROM_C64,
        [MF_C128] = FROM_C128};
    // A dtype comes before all that it promotes to, so the lowest bit is the least that both reach.
    return (mf_dtype)__builtin_ctz(from[a] & from[b]);
}

mf_dtype mf_real_dtype_of(const mf_value *operand) {
    switch (operand->kind) {
    case MF_VALUE_BOOL:
        return MF_B8;
    case MF_VALUE_INT:
        return MF_I64;
    case MF_VALUE_FLOAT:
        return MF_F64;
    case MF_VALUE_COMPLEX:
        return MF_C128;
    default:
        return operand->tensor->dtype;
    }
}

mf_dtype mf_real_default_dtype(mf_category category) {
    static const mf_dtype defaults[] = {
        [MF_BOOLEAN] = MF_B8, [MF_INTEGER] = MF_I64, [MF_FLOATING] = MF_F32, [MF_COMPLEX] = MF_C64};
    return defaults[category];
}

// Models ATen's function of this name. The dtype of the operands of lower priority counts only if
// its category is higher.
static mf_dtype combine_categories(mf_dtype higher, mf_dtype lower) {
    if (mf_real_category(lower) <= mf_real_category(higher))
        return higher;
    return mf_real_category(higher) == MF_FLOATING ? mf_real_promote(higher, MF_C32) : lower;
}

// Holds one promoted dtype for each priority of operand, like ATen's ResultTypeState. b8 promotes
// to anything, so it also stands for "no such operand".
typedef struct groups {
    mf_dtype with_dims, without_dims, numbers;
} groups;

static groups promote_within_groups(const mf_value *operands, int count) {
    groups g = {MF_B8, MF_B8, MF_B8};
    for (const mf_value *operand = operands; operand < operands + count; operand++) {
        if (operand->kind == MF_VALUE_TENSOR) {
            mf_dtype *group = operand->tensor->rank ? &g.with_dims : &g.without_dims;
            *group = mf_real_promote(*group, operand->tensor->dtype);
        } else if (!mf_value_is_none(operand)) {
            mf_category category = mf_real_category(mf_real_dtype_of(operand));
            g.numbers = mf_real_promote(g.numbers, mf_real_default_dtype(category));
        }
    }
    return g;
}

mf_dtype mf_real_result_dtype(const mf_value *operands, int count) {
    groups g = promote_within_groups(operands, count);
    return combine_categories(g.with_dims, combine_categories(g.without_dims, g.numbers));
}

mf_status mf_real_refuse_bcomplex32(mf_frame *frame, const mf_value *operands, int count,
                                    mf_status status) {
    groups g = promote_within_groups(operands, count);
    if ((mf_real_is_integral(g.with_dims) ? g.without_dims : g.with_dims) == MF_BF16 &&
        (mf_real_is_complex(g.without_dims) || mf_real_is_complex(g.numbers)))
        return mf_refuse(frame, status, "bf16 and a complex scalar make bcomplex32, which %s",
                         status == MF_INVALID ? "this op does not take" : "is not modelled");
    return MF_OK;
}

mf_dtype mf_real_compute_dtype(mf_dtype dtype) {
    return mf_dtype_in(dtype, MF_SET_HALVES) ? MF_F32 : dtype == MF_C32 ? MF_C64 : dtype;
}

mf_status mf_real_check_castable(mf_frame *frame, mf_dtype result, const mf_tensor *out) {
    MF_REAL_CHECK(frame, !out || mf_real_category(result) <= mf_real_category(out->dtype),
                  "a result of %s cannot be cast to a destination of %s", mf_dtypes[result].name,
                  mf_dtypes[out->dtype].name);
    return MF_OK;
}
