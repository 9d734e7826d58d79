// Converts batches of sequences of different lengths between a padded tensor and a packed one.
#include <math.h>

#include "reference/families.h"

static mf_status check_lengths(mf_frame *frame, const mf_tensor *lengths) {
    int64_t previous = INT64_MAX;
    MF_REAL_EACH(at, lengths) {
        int64_t length = mf_real_get(at, 0).integer;
        MF_REAL_CHECK_CONTENTS(
            frame, length > 0 && length <= previous,
            "the lengths must be positive and must not grow, but one is %" PRId64, length);
        previous = length;
    }
    return mf_real_check_elements(frame, mf_real_item(lengths, 0).integer);
}

// The packed data is ordered by time step. Each step holds a row of every sequence that is long
// enough.
static mf_status pack_padded_sequence(mf_frame *frame) {
    const mf_tensor *input = frame->args[0].tensor, *lengths = frame->args[1].tensor;
    MF_REAL_CHECK(frame, input->rank >= 2 && !mf_real_is_empty(input),
                  "`input` must have rank 2 at least and some elements, but has sizes %s",
                  mf_real_show_shape(frame, input));
    mf_tensor steps = mf_real_transposed(input, 0, frame->args[2].boolean);
    int64_t batch = steps.sizes[1], rows = 0;
    MF_REAL_CHECK(frame,
                  lengths->dtype == MF_I64 && lengths->rank == 1 && lengths->sizes[0] == batch,
                  "`lengths` must be i64[%" PRId64 "]", batch);
    MF_TRY(check_lengths(frame, lengths));
    for (int64_t i = 0; i < batch; i++)
        rows += mf_min(mf_real_item(lengths, i).integer, steps.sizes[0]);

    mf_tensor *data, *batch_sizes, first_step = mf_real_selected(&steps, 0, 0);
    first_step.sizes[0] = rows;
    int64_t longest = mf_real_item(lengths, 0).integer, next = 0;
    MF_TRY(mf_real_new(frame, input->dtype, mf_real_shape_of(&first_step), &data));
    MF_TRY(mf_real_new(frame, MF_I64, (mf_real_shape){1, {longest}}, &batch_sizes));
    for (int64_t t = 0; t < longest; t++) {
        while (mf_real_item(lengths, batch - 1).integer <= t)
            batch--;
        mf_real_store(batch_sizes, t, mf_scalar_int(batch));
        if (t < steps.sizes[0]) {
            mf_tensor to = mf_real_narrowed(data, 0, next, batch);
            mf_tensor from = mf_real_selected(&steps, 0, t);
            mf_real_copy(&to, &from);
            next += batch;
        }
    }
    return mf_real_return_pair(frame, data, batch_sizes);
}

static mf_status read_offsets(mf_frame *frame, const mf_tensor **offsets) {
    MF_REAL_CHECK(frame, frame->args[1].count == 1, "the CPU takes one tensor of offsets, not %d",
                  frame->args[1].count);
    *offsets = frame->args[1].items[0].tensor;
    MF_TRY(mf_real_check_rank(frame, "offsets", *offsets, 1));
    MF_REAL_CHECK(frame, (*offsets)->sizes[0] > 0, "`offsets` is empty");
    return MF_OK;
}

static mf_status offset_at(mf_frame *frame, const mf_tensor *offsets, int64_t i, int64_t *offset) {
    mf_scalar value;
    if (mf_real_checked_convert(frame, mf_real_item(offsets, i), MF_I64, &value) != MF_OK)
        return MF_INVALID_CONTENTS;
    *offset = value.integer;
    return MF_OK;
}

// Slices rows `start` to `end` with Python's clamping, so that no offset can lead outside the
// tensor.
static mf_status slice_rows(mf_frame *frame, const mf_tensor *tensor, int64_t start, int64_t end,
                            mf_tensor *rows) {
    mf_value args[] = {mf_value_int(0), mf_value_int(start), mf_value_int(end), mf_value_int(1)};
    return mf_real_slice(frame, tensor, args, rows);
}

// Copies every sequence into `padded` if `pads` is true, and out of it otherwise. Padding truncates
// a sequence that is too long.
static mf_status copy_sequences(mf_frame *frame, const mf_tensor *values, const mf_tensor *padded,
                                const mf_tensor *offsets, bool pads) {
    for (int64_t i = 0; i + 1 < offsets->sizes[0]; i++) {
        int64_t start, end;
        MF_REAL_CHECK(frame, i < padded->sizes[0],
                      "the offsets describe more than %" PRId64 " sequences", i);
        MF_TRY(offset_at(frame, offsets, i, &start));
        MF_TRY(offset_at(frame, offsets, i + 1, &end));
        int64_t length = mf_real_wrapping_add(end, mf_real_wrapping_mul(start, -1));
        MF_REAL_CHECK_CONTENTS(frame, pads || length <= padded->sizes[1],
                               "sequence %" PRId64 " has %" PRId64 " rows, more than %" PRId64, i,
                               length, padded->sizes[1]);
        length = mf_min(length, padded->sizes[1]);
        mf_tensor item = mf_real_selected(padded, 0, i), rows, slot;
        MF_TRY(slice_rows(frame, values, start, mf_real_wrapping_add(start, length), &rows));
        MF_TRY(slice_rows(frame, &item, 0, length, &slot));
        if (mf_real_checked_copy(frame, pads ? &slot : &rows, pads ? &rows : &slot) != MF_OK)
            return MF_INVALID_CONTENTS;
    }
    return MF_OK;
}

// For an integer dtype, an infinite padding value stands for the largest or the smallest integer.
static mf_scalar padding_of(mf_dtype dtype, double value) {
    const mf_dtype_traits *traits = &mf_dtypes[dtype];
    if (traits->category != MF_INTEGER || !isinf(value))
        return mf_scalar_real(value);
    int64_t largest = dtype == MF_I64 ? INT64_MAX : (int64_t)traits->largest;
    return mf_scalar_int(value > 0 ? largest : traits->is_signed ? -largest - 1 : 0);
}

static mf_status jagged_to_padded(mf_frame *frame) {
    const mf_tensor *values = frame->args[0].tensor, *offsets;
    const mf_value *max_lengths = &frame->args[2];
    MF_TRY(read_offsets(frame, &offsets));
    MF_REAL_CHECK(frame, max_lengths->count == 1, "the CPU takes one of `max_lengths`, not %d",
                  max_lengths->count);
    MF_REAL_CHECK(frame, values->rank > 0, "`values` of rank 0 has no rows");
    MF_TRY(mf_real_check_rank_limit(frame, values->rank + 1));
    mf_tensor model = mf_real_unsqueezed(values, 0), *padded;
    model.sizes[0] = offsets->sizes[0] - 1;
    model.sizes[1] = mf_real_int(&max_lengths->items[0]);
    MF_TRY(mf_real_new(frame, values->dtype, mf_real_shape_of(&model), &padded));
    MF_TRY(mf_real_check_dtype(frame, values->dtype, MF_REAL_ORDERED));
    mf_real_fill(padded, padding_of(values->dtype, frame->args[3].real));
    MF_TRY(copy_sequences(frame, values, padded, offsets, true));
    return mf_real_return(frame, padded);
}

static mf_status padded_to_jagged(mf_frame *frame) {
    const mf_tensor *padded = frame->args[0].tensor, *offsets;
    MF_TRY(read_offsets(frame, &offsets));
    MF_REAL_CHECK(frame, padded->rank >= 2, "`dense` must have rank 2 at least, not %d",
                  padded->rank);
    MF_REAL_CHECK(frame, mf_real_int_or(&frame->args[2], 0) >= 0, "`total_L` is negative");
    mf_tensor model = mf_real_without_dims(padded, 1U << 0), *values;
    MF_TRY(offset_at(frame, offsets, offsets->sizes[0] - 1, &model.sizes[0]));
    int64_t total = model.sizes[0];
    MF_REAL_CHECK_CONTENTS(frame, total >= 0 && mf_real_int_or(&frame->args[2], total) == total,
                           "the offsets end at %" PRId64 ", which is not the number of rows",
                           total);
    MF_TRY(mf_real_check_elements(frame, total));
    MF_TRY(mf_real_new(frame, padded->dtype, mf_real_shape_of(&model), &values));
    MF_TRY(copy_sequences(frame, values, padded, offsets, false));
    return mf_real_return(frame, values);
}

const mf_real_row mf_real_sequence_rows[] = {
    {"_jagged_to_padded_dense_forward", jagged_to_padded},
    {"_pack_padded_sequence", pack_padded_sequence},
    {"_padded_dense_to_jagged_forward", padded_to_jagged},
    {NULL},
};
