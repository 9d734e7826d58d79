// Making tensors: new ones in storage of their own, and views of others.
// A size that overflows spreads to the result, which the dispatcher then refuses.
#pragma once

#include "kernels/library.h"
#include "kernels/shared/shape.h"

// Returns a tensor on the call's device with no strides or storage yet. The caller gives it dense
// strides, and then calls mf_meta_allocate.
mf_fake_tensor *mf_meta_new_unallocated(mf_meta_call *call, mf_dtype dtype, const mf_size *sizes,
                                        int rank);
mf_fake_tensor *mf_meta_allocate(mf_meta_call *call, mf_fake_tensor *tensor);

// These three return contiguous tensors.
mf_fake_tensor *mf_meta_new(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape);
mf_fake_tensor *mf_meta_new_scalar(mf_meta_call *call, mf_dtype dtype);
mf_fake_tensor *mf_meta_new_vector(mf_meta_call *call, mf_dtype dtype, mf_size length);
// `format` must have passed mf_meta_check_format, or be the suggested format of a tensor of this
// rank.
mf_fake_tensor *mf_meta_new_as(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape,
                               mf_memory_format format);
mf_fake_tensor *mf_meta_new_strided(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape,
                                    const mf_size *strides);
// Models at::empty_like with preserve_format: the result has the strides of `like` if that is
// dense, and else dense strides in the same order.
mf_fake_tensor *mf_meta_new_like(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *like);
// Makes the call's result `at::empty_like(like)` in any `format`, which this checks.
mf_status mf_meta_return_like(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *like,
                              mf_memory_format format);
// Returns the same view of a copy of the whole storage, or a dense copy if the tensor overlaps
// itself (at::native::clone_preserve_strides).
mf_fake_tensor *mf_meta_clone_storage(mf_meta_call *call, const mf_fake_tensor *tensor);
// Checks that eager can make that clone, which needs a storage that holds whole elements.
mf_status mf_meta_check_storage_clone(mf_meta_call *call, const mf_fake_tensor *self);
// Models `tensor.contiguous(format)`, which returns the tensor itself if it is in that format.
const mf_fake_tensor *mf_meta_contiguous(mf_meta_call *call, const mf_fake_tensor *tensor,
                                         mf_memory_format format);
// Models `tensor.to(dtype)`, which returns the tensor itself if it has that dtype.
const mf_fake_tensor *mf_meta_cast(mf_meta_call *call, const mf_fake_tensor *tensor,
                                   mf_dtype dtype);

// Returns a new tensor with the same metadata and storage, which the caller edits into a view.
mf_fake_tensor *mf_meta_alias(mf_meta_call *call, const mf_fake_tensor *tensor);
// The rank must be below MF_MAX_RANK.
void mf_meta_insert_dim(mf_fake_tensor *view, int dim, mf_size size, mf_size stride);
void mf_meta_remove_dim(mf_fake_tensor *view, int dim);
void mf_meta_swap_dims(mf_fake_tensor *view, int a, int b);
// These do not check their arguments.
void mf_meta_unsqueeze(mf_fake_tensor *view, int dim);
void mf_meta_narrow(mf_fake_tensor *view, int dim, mf_size start, mf_size length);
void mf_meta_select(mf_fake_tensor *view, int dim, mf_size index);
// Returns a view broadcast to `shape` (at::inferExpandGeometry). The tensor must be expandable to
// it.
mf_fake_tensor *mf_meta_expand(mf_meta_call *call, const mf_fake_tensor *tensor,
                               const mf_meta_shape *shape);

// Checks that the sizes, strides and storage of the call's results fit in 64 bits.
mf_status mf_meta_check_overflow(mf_meta_call *call);
