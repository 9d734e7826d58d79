// Type promotion: the dtype in which operands of different dtypes meet.
#pragma once

#include "reference/common/number.h"

// The smallest dtype that holds both.
mf_dtype mf_real_promote(mf_dtype a, mf_dtype b);
// Of tensors and numbers; None is passed over. A tensor of rank 0 counts for less than one with
// dims, and a number for less again: they matter only when they are of a higher category.
mf_dtype mf_real_result_dtype(const mf_value *operands, int count);
// Answers `status` if that is really PyTorch's bcomplex32, a pair of bf16, for which c64 stands in
// above. The few ops that take it are MF_UNSUPPORTED there, and the others MF_INVALID.
mf_status mf_real_refuse_bcomplex32(mf_frame *frame, const mf_value *operands, int count,
                                    mf_status status);
// The dtype of a tensor, or the one that holds a number without loss.
mf_dtype mf_real_dtype_of(const mf_value *operand);
// The dtype that a number gets when nothing else decides: b8, i64, f32 or c64.
mf_dtype mf_real_default_dtype(mf_category category);
// The dtype that arithmetic on `dtype` is done in: 16-bit floats widen to 32 bits.
mf_dtype mf_real_compute_dtype(mf_dtype dtype);
// Refuses a destination of a lower category than the result. Passes when `out` is NULL.
mf_status mf_real_check_castable(mf_frame *frame, mf_dtype result, const mf_tensor *out);

static inline mf_dtype mf_real_int_to_float(mf_dtype dtype) {
    return mf_real_is_integral(dtype) ? MF_F32 : dtype;
}
