// How tensors lie in memory: memory formats, the order of dims, and overlap.
#pragma once

#include "reference/common/tensor.h"

bool mf_real_is_contiguous(const mf_tensor *tensor);
// Models `is_contiguous(format)`. MF_PRESERVE_FORMAT counts as MF_CONTIGUOUS_FORMAT.
bool mf_real_is_in_format(const mf_tensor *tensor, mf_memory_format format);
// Models is_non_overlapping_and_dense: the tensor is contiguous in some order of its dims.
bool mf_real_is_dense(const mf_tensor *tensor);
// Models suggest_memory_format, which looks at the order of the strides and allows gaps.
mf_memory_format mf_real_suggested_format(const mf_tensor *tensor);

// These set the strides from the sizes, the first three as TensorImpl::empty_tensor_restride does.
// A stride that overflows is left negative.
void mf_real_lay_out_contiguous(mf_tensor *tensor);
// The format must suit the rank, and must not be MF_PRESERVE_FORMAT.
void mf_real_lay_out_in_format(mf_tensor *tensor, mf_memory_format format);
// Does the same, but refuses any other format.
mf_status mf_real_lay_out(mf_frame *frame, mf_tensor *tensor, mf_memory_format format);
// `order` lists the dims from the innermost outwards.
void mf_real_lay_out_in_order(mf_tensor *tensor, const int *order);
// Makes a tensor dense and keeps the order of its dims, as at::infer_dense_strides does.
void mf_real_infer_dense_strides(mf_tensor *tensor);

// Sorts the dims of tensors of one shape by stride, innermost first, as TensorIterator's
// reorder_dimensions does. The first tensor whose strides tell two dims apart decides their order.
// A stride of 0 decides nothing.
void mf_real_order_dims(const mf_tensor *tensors, int count, int *order);

// Models at::has_internal_overlap, which notices only a stride of 0 in a dim of size above 1.
bool mf_real_has_internal_overlap(const mf_tensor *tensor);
// These three model at::assert_no_internal_overlap, assert_no_partial_overlap and
// assert_no_overlap. Eager detects overlap between two tensors only if both are dense.
mf_status mf_real_check_no_internal_overlap(mf_frame *frame, const mf_tensor *out);
// `out` may have exactly the elements of `input`, or none of them.
mf_status mf_real_check_no_partial_overlap(mf_frame *frame, const mf_tensor *out,
                                           const mf_tensor *input);
mf_status mf_real_check_no_overlap(mf_frame *frame, const mf_tensor *out, const mf_tensor *input);
