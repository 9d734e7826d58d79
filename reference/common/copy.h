// Moving elements between tensors, with conversion.
#pragma once

#include "reference/common/tensor.h"

// These two check nothing. `source` must broadcast to `out`.
void mf_real_copy(const mf_tensor *out, const mf_tensor *source);
void mf_real_fill(const mf_tensor *out, mf_scalar value);
// `terms` must broadcast to `sums` and be of its category, and `sums` must not overlap itself.
void mf_real_add_to(const mf_tensor *sums, const mf_tensor *terms);
// Adds `term`, which must be of the tensor's category, to the element at `offset`.
void mf_real_add_at(const mf_tensor *sums, int64_t offset, mf_scalar term);

// Runs the broadcast and overlap checks of `copy_` (copy_impl in ATen).
mf_status mf_real_check_copy(mf_frame *frame, const mf_tensor *out, const mf_tensor *source);
// These three model `copy_`, `fill_` and `scalar_tensor`, with their checks.
mf_status mf_real_checked_copy(mf_frame *frame, const mf_tensor *out, const mf_tensor *source);
mf_status mf_real_checked_fill(mf_frame *frame, const mf_tensor *out, mf_scalar value);
mf_status mf_real_new_scalar(mf_frame *frame, mf_dtype dtype, mf_scalar value, mf_tensor **result);

// Copies a tensor into a new storage.
mf_status mf_real_clone(mf_frame *frame, const mf_tensor *tensor, mf_dtype dtype,
                        mf_memory_format format, mf_tensor **result);
// Copies the whole storage and keeps the strides and the offset, as clone_preserve_strides does. A
// tensor with internal overlap is cloned in the ordinary way instead, so that it can be written.
mf_status mf_real_clone_storage(mf_frame *frame, const mf_tensor *tensor, mf_tensor **result);
// These two replace `*tensor` with a copy, unless it already has that dtype or is contiguous.
mf_status mf_real_cast(mf_frame *frame, const mf_tensor **tensor, mf_dtype dtype);
mf_status mf_real_make_contiguous(mf_frame *frame, const mf_tensor **tensor);
// Gives the argument's tensor, or wraps its number in a tensor of rank 0.
mf_status mf_real_as_tensor(mf_frame *frame, const mf_value *value, mf_tensor **result);

// Returns a newly computed result. An in-place or `out=` call copies it into its destination and
// returns that. An `out` of another shape first takes the result's sizes and strides.
mf_status mf_real_return_or_copy_out(mf_frame *frame, mf_tensor *result);
