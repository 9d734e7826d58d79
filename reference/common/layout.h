// How tensors lie in memory: memory formats, the order of dims, and overlap.
#pragma once

#include "reference/common/tensor.h"

bool mf_real_is_contiguous(const mf_tensor *tensor);
// Contiguous in the order of `format`. MF_PRESERVE_FORMAT means MF_CONTIGUOUS_FORMAT.
bool mf_real_is_in_format(const mf_tensor *tensor, mf_memory_format format);
// Contiguous in some order of its dims: no gaps and no overlap.
bool mf_real_is_dense(const mf_tensor *tensor);
// The format that the strides resemble, gaps or not.
mf_memory_format mf_real_suggested_format(const mf_tensor *tensor);

// These set the strides from the sizes. One that overflows is left negative.
void mf_real_lay_out_contiguous(mf_tensor *tensor);
mf_status mf_real_lay_out(mf_frame *frame, mf_tensor *tensor, mf_memory_format format);
// `order` lists the dims from the innermost outwards.
void mf_real_lay_out_in_order(mf_tensor *tensor, const int *order);
// Makes a tensor dense, and keeps the order of its dims.
void mf_real_infer_dense_strides(mf_tensor *tensor);

// The order, innermost first, that the strides of tensors of one shape suggest. The first tensor
// with an opinion on two dims decides; a stride of 0 has none.
void mf_real_order_dims(const mf_tensor *tensors, int count, int *order);

// Whether a stride of 0 repeats elements. Eager notices no other overlap within a tensor.
bool mf_real_has_internal_overlap(const mf_tensor *tensor);
// What eager checks before it writes. It sees overlap between two tensors only if both are dense.
mf_status mf_real_check_no_internal_overlap(mf_frame *frame, const mf_tensor *out);
// `out` may be exactly the elements of `input`, but no part of them.
mf_status mf_real_check_no_partial_overlap(mf_frame *frame, const mf_tensor *out,
                                           const mf_tensor *input);
mf_status mf_real_check_no_overlap(mf_frame *frame, const mf_tensor *out, const mf_tensor *input);
