// Writing to an existing tensor: the overlaps that eager refuses, resizing, and copying in.
//
// The overlap checks model ATen/MemoryOverlap.h, and miss the same overlaps that it misses.
#pragma once

#include "kernels/shared/shape.h"

// Whether a dim larger than 1 has stride 0 (at::has_internal_overlap).
bool mf_meta_overlaps_itself(const mf_fake_tensor *tensor);
mf_status mf_meta_check_no_self_overlap(mf_meta_call *call, const mf_fake_tensor *written);
// Models at::assert_no_partial_overlap, which allows `read` to be the very same elements.
mf_status mf_meta_check_no_partial_overlap(mf_meta_call *call, const mf_fake_tensor *written,
                                           const mf_fake_tensor *read);
// Models at::assert_no_overlap.
mf_status mf_meta_check_no_overlap(mf_meta_call *call, const mf_fake_tensor *written,
                                   const mf_fake_tensor *read);

// Grows the storage, if need be, to hold the tensor's elements densely from its offset on.
void mf_meta_grow_storage(const mf_fake_tensor *tensor);
// Gives the tensor new sizes and contiguous strides, and grows its storage to hold them
// (at::native::resize_output). Does nothing, and returns false, if it has that shape already.
bool mf_meta_resize(mf_fake_tensor *tensor, const mf_size *sizes, int rank);
// Resizes `out` to the shape of `result`. If the shape changes, `out` also takes the strides of
// `result`, as the out= tensor of a structured kernel does.
void mf_meta_resize_like(mf_fake_tensor *out, const mf_fake_tensor *result);
// Makes `result` the call's result. If the call has an `out`, this returns that instead, resized
// like `result`. It must have the same dtype, and for an in-place call the same shape.
mf_status mf_meta_return_or_resize_out(mf_meta_call *call, mf_fake_tensor *result);

// Checks that `destination.copy_(source)` is valid (at::native::copy_impl).
mf_status mf_meta_check_copy(mf_meta_call *call, const mf_fake_tensor *destination,
                             const mf_fake_tensor *source);

// Drops the memoized symbols of the tensor's storage (see dynamic/memo.h). The dispatcher does this
// for every argument that the schema marks as written.
static inline void mf_meta_mark_written(const mf_fake_tensor *tensor) {
    tensor->storage->memo = NULL;
}
