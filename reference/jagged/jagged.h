// Real kernels for jagged tensors, which model torch/nested/_internal/ops.py. A "row" is one item
// of the batch. A "dim" counts the batch as dim 0, and an "axis" is a dim of the values tensor, so
// it is one less. A tensor has "holes" if it has `lengths`.
#pragma once

#include "core/tensor/jagged.h"
#include "reference/kernel.h"

// A jagged tensor, with its offsets and lengths read.
typedef struct mf_real_jagged {
    mf_tensor *values;
    mf_ragged *ragged;
    int rank; // with the batch dim
    int axis; // the dim of the values that the rows lie along
    bool has_holes;
    int64_t count; // of rows
    const int64_t *starts, *lengths;
} mf_real_jagged;

extern const mf_real_row mf_real_jagged_nested_tensor_ops[], mf_real_jagged_view_ops[],
    mf_real_jagged_padding_ops[], mf_real_jagged_pointwise_ops[], mf_real_jagged_layer_ops[],
    mf_real_jagged_reduction_ops[], mf_real_jagged_product_ops[];

mf_status mf_real_call_jagged(mf_frame *frame);
mf_status mf_real_jagged_pointwise(mf_frame *frame);

// Refuses a dense value, and offsets that do not describe rows of the values.
mf_status mf_real_read_jagged(mf_frame *frame, const mf_value *value, mf_real_jagged *jagged);
// Also refuses holes and a ragged dim other than 1, like the argument type "jt" in check_schema.
mf_status mf_real_read_contiguous_jagged(mf_frame *frame, const mf_value *value,
                                         mf_real_jagged *jagged);
// Reads the first two arguments in that way, and refuses any other argument that is jagged.
mf_status mf_real_read_two_contiguous_jagged(mf_frame *frame, mf_real_jagged *first,
                                             mf_real_jagged *second);

static inline mf_tensor mf_real_jagged_row(const mf_real_jagged *jagged, int64_t i) {
    return mf_real_narrowed(jagged->values, jagged->axis, jagged->starts[i], jagged->lengths[i]);
}

// Models raggedness_matches: both have the same ragged size, which means the same offsets or
// lengths tensor, in the same dim, and the sizes before it are equal.
bool mf_real_raggedness_matches(const mf_real_jagged *a, const mf_real_jagged *b);
// Makes the offsets for rows of these lengths, with no holes between them.
mf_status mf_real_new_offsets(mf_frame *frame, const int64_t *lengths, int64_t count,
                              mf_value *offsets);

// Returns the length of the longest row if eager has cached it, and otherwise `fallback`.
int64_t mf_real_max_seqlen(const mf_real_jagged *self, int64_t fallback);
// Makes a dense tensor in which each row is truncated or padded to `length`.
mf_status mf_real_pad_rows(mf_frame *frame, const mf_real_jagged *self, int64_t length,
                           double padding, mf_value *result);
// Makes a values tensor from `padded`, with each row truncated to its length in `model`.
mf_status mf_real_unpad_rows(mf_frame *frame, mf_real_jagged model, const mf_tensor *padded,
                             mf_value *result);

// Wraps `dim` among `rank` dims, and gives the axis of the values: -1 for the batch dim.
mf_status mf_real_jagged_axis(mf_frame *frame, const mf_value *dim, int rank, int *axis);
// Refuses the batch dim and the ragged one.
mf_status mf_real_check_regular_axis(mf_frame *frame, const mf_real_jagged *jagged, int axis);

// The call's arguments, with each jagged tensor replaced by its values.
mf_value *mf_real_dense_arguments(mf_frame *frame);
// Runs the dense kernel of the frame's op on `args`.
mf_status mf_real_run_dense(mf_frame *frame, const mf_value *args);
// Turns a dense result, or each tensor of a list, into a jagged tensor that has the offsets and
// lengths of `model` and is ragged along `axis`.
mf_status mf_real_wrap_as_jagged(mf_frame *frame, mf_value *result, const mf_ragged *model,
                                 int axis);
// Runs the dense kernel, and wraps its first result as a jagged tensor.
mf_status mf_real_run_on_values(mf_frame *frame, const mf_value *args, const mf_real_jagged *model,
                                int axis);
