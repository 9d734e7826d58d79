// Memory formats: which one a tensor has, and the strides that each gives a new tensor.
#pragma once

#include "kernels/shared/strides.h"

bool mf_meta_is_contiguous(const mf_fake_tensor *tensor);
// Models `tensor.is_contiguous(format)`. MF_PRESERVE_FORMAT asks for plain contiguity.
bool mf_meta_is_contiguous_as(const mf_fake_tensor *tensor, mf_memory_format format);
// Whether some permutation of the dims is contiguous (TensorImpl::is_non_overlapping_and_dense).
bool mf_meta_is_dense(const mf_fake_tensor *tensor);
// As mf_meta_guard_zero_one_sizes, but also makes the call data-dependent if only data can tell
// whether the strides leave a gap after some dim.
void mf_meta_guard_layout(const mf_fake_tensor *tensor);
// As mf_meta_is_contiguous_as, but makes the call data-dependent if data could turn a no into a
// yes.
bool mf_meta_decide_contiguous(const mf_fake_tensor *tensor, mf_memory_format format);
// Returns channels-last if the strides are in that order, with or without gaps, and else contiguous
// (Tensor::suggest_memory_format).
mf_memory_format mf_meta_suggest_format(const mf_fake_tensor *tensor);

mf_status mf_meta_expect_contiguous(mf_meta_call *call, const char *name,
                                    const mf_fake_tensor *tensor);
// Checks that a tensor of `rank` can be made in `format`.
mf_status mf_meta_check_format(mf_meta_call *call, mf_memory_format format, int rank);
// Sets the strides from the sizes (TensorImpl::empty_tensor_restride). `format` must have passed
// mf_meta_check_format.
void mf_meta_restride(mf_fake_tensor *tensor, mf_memory_format format);
