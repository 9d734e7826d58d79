// Broadcasting, and the layout of an elementwise result. These are the rules of TensorIterator.
#pragma once

#include "reference/common/tensor.h"

// The limit on the inputs of an elementwise result. Indexing needs `self` and one index per dim.
enum { MF_REAL_MAX_INPUTS = MF_MAX_RANK + 1 };

// A tensor of rank 0, which stands for a number among the inputs, like ATen's wrapped numbers.
extern const mf_tensor mf_real_wrapped_number;

// Widens `shape`, which may start at rank 0, so that `tensor` broadcasts to it. This is
// at::infer_size.
mf_status mf_real_broadcast(mf_frame *frame, mf_real_shape *shape, const mf_tensor *tensor);
mf_status mf_real_check_broadcasts_to(mf_frame *frame, const mf_tensor *tensor,
                                      const mf_tensor *target);

// Describes the result, without storage. It is dense, with its dims ordered like those of the
// inputs (TensorIterator's fast_set_up, or else reorder_dimensions and allocate_or_resize_outputs).
// Pass inputs that have the common dtype: eager converts them first, which can change their
// strides.
mf_status mf_real_elementwise_layout(mf_frame *frame, const mf_tensor *const *inputs, int count,
                                     mf_dtype dtype, mf_tensor *layout);
// Allocates a result with that layout.
mf_status mf_real_new_elementwise(mf_frame *frame, const mf_tensor *const *inputs, int count,
                                  mf_dtype dtype, mf_tensor **result);
// Broadcasts all views to the first, and permutes their dims so that MF_REAL_EACH visits elements
// in TensorIterator's order. The strides of the first `deciding_count` views decide that order. It
// matters where several writes go to one element.
void mf_real_reorder_for_iteration(mf_tensor *views, int count, int deciding_count);

// Models TensorIterator's compute_mem_overlaps, for `out=` and in-place calls. `inputs` are the
// arguments as they were passed, before any conversion.
mf_status mf_real_check_elementwise_overlap(mf_frame *frame, const mf_tensor *out,
                                            const mf_value *inputs, int count);
// Gives an `out` of the wrong shape the sizes and strides of `layout`. Refuses if that `out` is
// also an input, as TensorIterator's mark_resize_outputs does.
mf_status mf_real_resize_elementwise_out(mf_frame *frame, mf_tensor *out, const mf_tensor *layout,
                                         const mf_value *inputs, int count);
