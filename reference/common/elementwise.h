// Broadcasting, and the layout of a result that is computed element by element.
#pragma once

#include "reference/common/tensor.h"

// The most inputs of one such result.
enum { MF_REAL_MAX_INPUTS = MF_MAX_RANK + 1 };

// Widens `shape`, which may start at rank 0, so that `tensor` broadcasts to it.
mf_status mf_real_broadcast(mf_frame *frame, mf_real_shape *shape, const mf_tensor *tensor);
mf_status mf_real_check_broadcasts_to(mf_frame *frame, const mf_tensor *tensor,
                                      const mf_tensor *target);

// Describes the result, without storage: dense, with its dims in the order that the inputs suggest.
// Eager converts the inputs to their common dtype first, which can change their strides.
mf_status mf_real_elementwise_layout(mf_frame *frame, const mf_tensor *const *inputs, int count,
                                     mf_dtype dtype, mf_tensor *layout);
// Allocates such a result.
mf_status mf_real_new_elementwise(mf_frame *frame, const mf_tensor *const *inputs, int count,
                                  mf_dtype dtype, mf_tensor **result);
// Broadcasts views to the first, and permutes them so that a walk takes eager's order through their
// elements, which the first `voters` of them decide. That matters where writes overlap.
void mf_real_reorder_for_iteration(mf_tensor *views, int count, int deciding_count);

// For `out=` and in-place calls, with the inputs as they were passed.
mf_status mf_real_check_elementwise_overlap(mf_frame *frame, const mf_tensor *out,
                                            const mf_value *inputs, int count);
// Lays out an `out` of the wrong shape as `layout`, unless it is one of the inputs.
mf_status mf_real_resize_elementwise_out(mf_frame *frame, mf_tensor *out, const mf_tensor *layout,
                                         const mf_value *inputs, int count);
