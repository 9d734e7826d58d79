// Real kernels for jagged tensors. They read the offsets, and work on the rows that these mark out.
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
// Also refuses holes, and a ragged dim other than 1.
mf_status mf_real_read_contiguous_jagged(mf_frame *frame, const mf_value *value,
                                         mf_real_jagged *jagged);
// The same for the first two arguments, and refuses any other that is jagged.
mf_status mf_real_read_two_contiguous_jagged(mf_frame *frame, mf_real_jagged *first,
                                             mf_real_jagged *second);

static inline mf_tensor mf_real_jagged_row(const mf_real_jagged *jagged, int64_t i) {
    return mf_real_narrowed(jagged->values, jagged->axis, jagged->starts[i], jagged->lengths[i]);
}

// Whether the ragged sizes are one symbol, in the same place, after equal sizes.
bool mf_real_raggedness_matches(const mf_real_jagged *a, const mf_real_jagged *b);
// New offsets for rows of these lengths, one after another.
mf_status mf_real_new_offsets(mf_frame *frame, const int64_t *lengths, int64_t count,
                              mf_value *offsets);

// The length of the longest row, if eager has measured it.
int64_t mf_real_max_seqlen(const mf_real_jagged *self, int64_t fallback);
// A dense tensor in which each row is cut or padded to `length`.
mf_status mf_real_pad_rows(mf_frame *frame, const mf_real_jagged *self, int64_t length,
                           double padding, mf_value *result);
// Packs the leading part of each row of `padded`, as long as the row of `model`.
mf_status mf_real_unpad_rows(mf_frame *frame, mf_real_jagged model, const mf_tensor *padded,
                             mf_value *result);

// Wraps `dim` among `rank` dims, and gives the axis of the values: -1 for the batch dim.
mf_status mf_real_jagged_axis(mf_frame *frame, const mf_value *dim, int rank, int *axis);
// Refuses the batch dim and the ragged one.
mf_status mf_real_check_regular_axis(mf_frame *frame, const mf_real_jagged *jagged, int axis);

// The call's arguments, with each jagged tensor replaced by its values.
mf_value *mf_real_dense_arguments(mf_frame *frame);
// Runs the frame's op on these.
mf_status mf_real_run_dense(mf_frame *frame, const mf_value *args);
// Marks the rows of `model` out in a result, or in each of a list, now along `axis`.
mf_status mf_real_wrap_as_jagged(mf_frame *frame, mf_value *result, const mf_ragged *model,
                                 int axis);
// Both of these, for the first result.
mf_status mf_real_run_on_values(mf_frame *frame, const mf_value *args, const mf_real_jagged *model,
                                int axis);
