// The order that TensorIterator gives the dims of a new result in memory.
#pragma once

#include "kernels/shared/shape.h"

// Sets dense strides whose order follows that of the operands, each of which broadcasts to the
// tensor's sizes. Where they disagree, the earlier one wins. This models TensorIterator's
// reorder_dimensions and compatible_stride, and with one operand at::infer_dense_strides.
void mf_meta_restride_like(mf_fake_tensor *tensor, const mf_fake_tensor *const *operands,
                           int count);
