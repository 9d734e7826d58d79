// Strides: which memory format a tensor has, and which strides a new tensor gets.
//
// These rules assume that an unbacked size is larger than 1. If it turns out to be 0 or 1, the only
// strides that can be wrong are those of size-1 dims or of empty tensors, which address nothing.
#pragma once

#include "kernels/shared/shape.h"

bool mf_meta_is_contiguous(const mf_fake_tensor *tensor);
// Models `tensor.is_contiguous(format)`. MF_PRESERVE_FORMAT asks for plain contiguity.
bool mf_meta_is_contiguous_as(const mf_fake_tensor *tensor, mf_memory_format format);
// Whether some permutation of the dims is contiguous (TensorImpl::is_non_overlapping_and_dense).
bool mf_meta_is_dense(const mf_fake_tensor *tensor);
// As mf_meta_guard_zero_one_sizes, but also makes the call data-dependent if only data can tell
// whether the strides leave a gap after some dim.
void mf_meta_guard_layout(const mf_fake_tensor *tensor);
// Makes the call data-dependent if only data can tell whether a stride is 0 while no size is.
void mf_meta_guard_zero_strides(const mf_fake_tensor *tensor);
// Returns channels-last if the strides are in that order, with or without gaps, and else contiguous
// (Tensor::suggest_memory_format).
mf_memory_format mf_meta_suggest_format(const mf_fake_tensor *tensor);
bool mf_meta_same_strides(const mf_fake_tensor *a, const mf_fake_tensor *b);

mf_status mf_meta_expect_contiguous(mf_meta_call *call, const char *name,
                                    const mf_fake_tensor *tensor);
// Checks that a tensor of `rank` can be made in `format`.
mf_status mf_meta_check_format(mf_meta_call *call, mf_memory_format format, int rank);
// Sets the strides from the sizes (TensorImpl::empty_tensor_restride). `format` must have passed
// mf_meta_check_format.
void mf_meta_restride(mf_fake_tensor *tensor, mf_memory_format format);
// Sets dense strides whose order follows that of the operands, each of which broadcasts to the
// tensor's sizes. Where they disagree, the earlier one wins. This models TensorIterator's
// reorder_dimensions and compatible_stride, and with one operand at::infer_dense_strides.
void mf_meta_restride_like(mf_fake_tensor *tensor, const mf_fake_tensor *const *operands,
                           int count);
// Sets the strides of `tensor.view(shape)`, or returns false if there is no such view
// (at::detail::computeStride). `shape` must have as many elements as `tensor`.
bool mf_meta_view_strides(const mf_fake_tensor *tensor, const mf_meta_shape *shape,
                          mf_size *strides);
