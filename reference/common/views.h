// Views of a tensor's storage. A view is a plain struct, so a kernel can keep temporary ones on the
// stack. A `dim` parameter must already be wrapped.
#pragma once

#include "reference/common/tensor.h"

// Checks a view for overflow, and copies its struct into the arena so that it outlives the call.
mf_status mf_real_copy_view_to_arena(mf_frame *frame, const mf_tensor *view, mf_tensor **kept);
// Does the same, and sets `value` to the copy.
mf_status mf_real_view_as_value(mf_frame *frame, mf_tensor view, mf_value *value);
// Makes a view the first result; an in-place overload turns `self` into it.
mf_status mf_real_return_view(mf_frame *frame, const mf_tensor *view);

// These do not check their arguments.
mf_tensor mf_real_narrowed(const mf_tensor *tensor, int dim, int64_t start, int64_t length);
mf_tensor mf_real_selected(const mf_tensor *tensor, int dim, int64_t index);
mf_tensor mf_real_transposed(const mf_tensor *tensor, int a, int b);
// The rank must be below MF_MAX_RANK.
mf_tensor mf_real_unsqueezed(const mf_tensor *tensor, int dim);
mf_tensor mf_real_without_dims(const mf_tensor *tensor, mf_real_dims dims);
// Rank 0 becomes rank 1.
mf_tensor mf_real_at_least_1d(const mf_tensor *tensor);
// The real (0) or imaginary (1) parts of a complex tensor.
mf_tensor mf_real_component(const mf_tensor *tensor, int part);

// The next five model the ops of these names, with their checks. Here `args` points to dim and
// index.
mf_status mf_real_select(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                         mf_tensor *view);
// `args` points to dim, start, end and step.
mf_status mf_real_slice(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                        mf_tensor *view);
// `args` points to offset, dim1 and dim2.
mf_status mf_real_diagonal(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                           mf_tensor *view);
// `args` points to size, stride and storage_offset. The checks are those of setStrided.
mf_status mf_real_as_strided(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                             mf_tensor *view);
// `args` points to dimension, size and step.
mf_status mf_real_unfolded(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                           mf_tensor *view);
// Models at::inferExpandGeometry. A size of -1 keeps the tensor's size.
mf_status mf_real_expand(mf_frame *frame, const mf_tensor *tensor, mf_real_shape shape,
                         mf_tensor *view);

// Fills in a size of -1 and checks that `shape` holds `numel` elements, as at::infer_size_dv does.
mf_status mf_real_infer_shape(mf_frame *frame, mf_real_shape *shape, int64_t numel);
// Views the tensor under a shape with as many elements, as at::detail::computeStride does. Returns
// false if that would need a copy.
bool mf_real_try_view(const mf_tensor *tensor, const mf_real_shape *shape, mf_tensor *view);
// Models `reshape`: it infers the shape, and views the tensor if it can and a contiguous copy
// otherwise.
mf_status mf_real_reshape(mf_frame *frame, const mf_tensor *tensor, mf_real_shape shape,
                          mf_tensor *view);
// Reshapes the tensor into a vector.
mf_status mf_real_flatten(mf_frame *frame, const mf_tensor *tensor, mf_tensor *vector);

// Gives the tensor contiguous strides, for the kernels that read their operand's memory in order
// whatever its layout. Returns MF_UNSUPPORTED if that reaches past the storage.
mf_status mf_real_ignore_strides(mf_frame *frame, const mf_tensor **tensor);
