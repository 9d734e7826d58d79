// Writing to an existing tensor: the overlaps that eager refuses, resizing, and copying in.
#pragma once

#include "kernels/shared/shape.h"

// Eager sees only some overlaps, and these checks see the same ones.
// Whether a dim larger than 1 has stride 0.
bool mf_meta_overlaps_itself(const mf_fake_tensor *tensor);
mf_status mf_meta_check_no_self_overlap(mf_meta_call *call, const mf_fake_tensor *written);
// Allows `read` to be the very same elements.
mf_status mf_meta_check_no_partial_overlap(mf_meta_call *call, const mf_fake_tensor *written,
                                           const mf_fake_tensor *read);
mf_status mf_meta_check_no_overlap(mf_meta_call *call, const mf_fake_tensor *written,
                                   const mf_fake_tensor *read);

// Makes room for the tensor's elements, packed from its offset on.
void mf_meta_grow_storage(const mf_fake_tensor *tensor);
// Gives the tensor new sizes and contiguous strides, and grows its storage to hold them. Does
// nothing, and returns false, if it has that shape already.
bool mf_meta_resize(mf_fake_tensor *tensor, const mf_size *sizes, int rank);
// Resizes `out` to the shape of `result`, whose strides it takes if that changed anything.
void mf_meta_resize_like(mf_fake_tensor *out, const mf_fake_tensor *result);
// Returns `result`; or in an out= call, `out` resized like it, which must have its dtype.
mf_status mf_meta_return_or_resize_out(mf_meta_call *call, mf_fake_tensor *result);

// That `destination.copy_(source)` is valid.
mf_status mf_meta_check_copy(mf_meta_call *call, const mf_fake_tensor *destination,
                             const mf_fake_tensor *source);

// Forgets what is known of the contents of its storage. The dispatcher does this for every argument
// that the schema marks as written.
static inline void mf_meta_mark_written(const mf_fake_tensor *tensor) {
    tensor->storage->memo = NULL;
}
