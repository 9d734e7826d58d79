// Type promotion: the dtype in which operands of different dtypes meet.
#pragma once

#include "reference/common/number.h"

// Models c10::promoteTypes.
mf_dtype mf_real_promote(mf_dtype a, mf_dtype b);
// Models at::native::result_type for tensors and numbers, and skips None. A tensor of rank 0 has
// lower priority than one with dims, and a number lower still: they matter only when they are of a
// higher category.
mf_dtype mf_real_result_dtype(const mf_value *operands, int count);
// Refuses with `status` if PyTorch would promote the operands to bcomplex32, a pair of bf16, where
// mf_real_result_dtype gives c64. Pass MF_UNSUPPORTED for the few ops that eager runs in that
// dtype, and MF_INVALID for the others.
mf_status mf_real_refuse_bcomplex32(mf_frame *frame, const mf_value *operands, int count,
                                    mf_status status);
// The dtype of a tensor, or the one that holds a number without loss.
mf_dtype mf_real_dtype_of(const mf_value *operand);
// The dtype that a number gets when nothing else decides: b8, i64, f32 or c64.
mf_dtype mf_real_default_dtype(mf_category category);
// Models at::toOpMathType, the dtype of the arithmetic: 16-bit floats widen to 32 bits.
mf_dtype mf_real_compute_dtype(mf_dtype dtype);
// Refuses a destination of a lower category than the result, as c10::canCast does. Passes when
// `out` is NULL.
mf_status mf_real_check_castable(mf_frame *frame, mf_dtype result, const mf_tensor *out);

static inline mf_dtype mf_real_int_to_float(mf_dtype dtype) {
    return mf_real_is_integral(dtype) ? MF_F32 : dtype;
}
