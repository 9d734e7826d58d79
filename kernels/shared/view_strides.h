// The strides of a tensor viewed in another shape.
#pragma once

#include "kernels/shared/shape.h"

// Sets the strides of `tensor.view(shape)`, or returns false if there is no such view
// (at::detail::computeStride). `shape` must have as many elements as `tensor`.
bool mf_meta_view_strides(const mf_fake_tensor *tensor, const mf_meta_shape *shape,
                          mf_size *strides);
