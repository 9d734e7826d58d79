// Strides: which layout a tensor has, and which one a new tensor gets.
//
// A size that only data can tell counts as larger than 1 here. Where it turns out to be 0 or 1,
// that changes only strides that address nothing.
#pragma once

#include "kernels/shared/shape.h"

bool mf_meta_is_contiguous(const mf_fake_tensor *tensor);
// MF_PRESERVE_FORMAT asks for plain contiguity.
bool mf_meta_is_contiguous_as(const mf_fake_tensor *tensor, mf_memory_format format);
// Whether some order of its dims is contiguous: no gaps and no overlap.
bool mf_meta_is_dense(const mf_fake_tensor *tensor);
// As mf_meta_guard_zero_one_sizes, and also if only data can tell whether there is a gap after a
// dim.
void mf_meta_guard_layout(const mf_fake_tensor *tensor);
// Channels-last if its strides are in that order, with or without gaps; else contiguous.
mf_memory_format mf_meta_suggest_format(const mf_fake_tensor *tensor);
bool mf_meta_same_strides(const mf_fake_tensor *a, const mf_fake_tensor *b);

// That a tensor of `rank` can be made in `format`.
mf_status mf_meta_check_format(mf_meta_call *call, mf_memory_format format, int rank);
// Sets the strides from the sizes. `format` has passed mf_meta_check_format.
void mf_meta_restride(mf_fake_tensor *tensor, mf_memory_format format);
// Sets dense strides whose order follows that of the operands, each of which broadcasts to the
// tensor's sizes. Where they disagree, the earlier one wins.
void mf_meta_restride_like(mf_fake_tensor *tensor, const mf_fake_tensor *const *operands,
                           int count);
// The strides under which `tensor` reads as `shape`, which has as many elements; false if none do.
bool mf_meta_view_strides(const mf_fake_tensor *tensor, const mf_meta_shape *shape,
                          mf_size *strides);
