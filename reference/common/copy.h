// Moving elements between tensors, with conversion.
#pragma once

#include "reference/common/tensor.h"

// These two check nothing. `source` must broadcast to `out`.
void mf_real_copy(const mf_tensor *out, const mf_tensor *source);
void mf_real_fill(const mf_tensor *out, mf_scalar value);

// What `copy_` refuses.
mf_status mf_real_check_copy(mf_frame *frame, const mf_tensor *out, const mf_tensor *source);
// As `copy_`, `fill_` and `scalar_tensor`, with their refusals.
mf_status mf_real_checked_copy(mf_frame *frame, const mf_tensor *out, const mf_tensor *source);
mf_status mf_real_checked_fill(mf_frame *frame, const mf_tensor *out, mf_scalar value);
mf_status mf_real_new_scalar(mf_frame *frame, mf_dtype dtype, mf_scalar value, mf_tensor **result);

// A copy in a new storage.
mf_status mf_real_clone(mf_frame *frame, const mf_tensor *tensor, mf_dtype dtype,
                        mf_memory_format format, mf_tensor **result);
// A copy of the whole storage, with the same strides and offset. One that repeats elements is
// cloned in the ordinary way instead, so that it can be written.
mf_status mf_real_clone_storage(mf_frame *frame, const mf_tensor *tensor, mf_tensor **result);
// These two replace `*tensor` with a copy, unless it is already as asked.
mf_status mf_real_cast(mf_frame *frame, const mf_tensor **tensor, mf_dtype dtype);
mf_status mf_real_make_contiguous(mf_frame *frame, const mf_tensor **tensor);
// The tensor in an argument, or one of rank 0 that holds its number.
mf_status mf_real_as_tensor(mf_frame *frame, const mf_value *value, mf_tensor **result);

// Returns a newly computed result, through the call's destination if it has one. A destination of
// another shape takes the result's sizes and strides.
mf_status mf_real_return_or_copy_out(mf_frame *frame, mf_tensor *result);
