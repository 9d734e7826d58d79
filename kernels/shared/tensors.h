// Making tensors: new ones in storage of their own, and views of others.
// A size that overflows spreads to the result, which the dispatcher then refuses.
#pragma once

#include "kernels/shared/shape.h"

// A tensor on the call's device with no strides or storage yet. Give it dense strides, then
// finish it with mf_meta_allocate.
mf_fake_tensor *mf_meta_new_unallocated(mf_meta_call *call, mf_dtype dtype, const mf_size *sizes,
                                        int rank);
mf_fake_tensor *mf_meta_allocate(mf_meta_call *call, mf_fake_tensor *tensor);

// Contiguous.
mf_fake_tensor *mf_meta_new(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape);
mf_fake_tensor *mf_meta_new_scalar(mf_meta_call *call, mf_dtype dtype);
mf_fake_tensor *mf_meta_new_vector(mf_meta_call *call, mf_dtype dtype, mf_size length);
// `format` has passed mf_meta_check_format, or was suggested by a tensor of this rank.
mf_fake_tensor *mf_meta_new_as(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape,
                               mf_memory_format format);
mf_fake_tensor *mf_meta_new_strided(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape,
                                    const mf_size *strides);
// With the strides of `like` if it is dense, and else dense strides in the same order.
mf_fake_tensor *mf_meta_new_like(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *like);
// Returns a new tensor of the shape of `like`, in any format that the caller of the op asked for.
mf_status mf_meta_return_like(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *like,
                              mf_memory_format format);
// The same view of a copy of its whole storage; or a dense copy, if it overlaps itself.
mf_fake_tensor *mf_meta_clone_storage(mf_meta_call *call, const mf_fake_tensor *tensor);
// That eager can make that clone: it copies the storage as whole elements.
mf_status mf_meta_check_storage_clone(mf_meta_call *call, const mf_fake_tensor *self);
// As `tensor.contiguous(format)`: the tensor itself if it is.
const mf_fake_tensor *mf_meta_contiguous(mf_meta_call *call, const mf_fake_tensor *tensor,
                                         mf_memory_format format);
// As `tensor.to(dtype)`: the tensor itself if it has that dtype.
const mf_fake_tensor *mf_meta_cast(mf_meta_call *call, const mf_fake_tensor *tensor,
                                   mf_dtype dtype);

// Another descriptor of the same elements, to be edited into a view.
mf_fake_tensor *mf_meta_alias(mf_meta_call *call, const mf_fake_tensor *tensor);
// Needs room for one more dim.
void mf_meta_insert_dim(mf_fake_tensor *view, int dim, mf_size size, mf_size stride);
void mf_meta_remove_dim(mf_fake_tensor *view, int dim);
void mf_meta_swap_dims(mf_fake_tensor *view, int a, int b);
// These do not check their arguments.
void mf_meta_unsqueeze(mf_fake_tensor *view, int dim);
void mf_meta_narrow(mf_fake_tensor *view, int dim, mf_size start, mf_size length);
void mf_meta_select(mf_fake_tensor *view, int dim, mf_size index);
// A view broadcast to `shape`, to which it is known to be expandable.
mf_fake_tensor *mf_meta_expand(mf_meta_call *call, const mf_fake_tensor *tensor,
                               const mf_meta_shape *shape);

// The bytes of storage that the tensor reaches, offset included: 0 when it is empty.
mf_size mf_meta_required_bytes(const mf_fake_tensor *tensor);
// That the results of the call fit in 64 bits.
mf_status mf_meta_check_overflow(mf_meta_call *call);
