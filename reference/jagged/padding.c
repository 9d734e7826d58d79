// Converts between jagged tensors and dense ones in which every row is padded to one length. This
// models to_padded_tensor_default and _nested_from_padded_tensor_default.
#include "reference/jagged/jagged.h"

// Sets `row` and `slot` to row `i` of the jagged and of the padded tensor, both cut to the shorter
// length.
static void pair_rows(const mf_real_jagged *jagged, const mf_tensor *padded, int64_t i,
                      mf_tensor *row, mf_tensor *slot) {
    int64_t length = mf_min(jagged->lengths[i], padded->sizes[jagged->axis + 1]);
    *slot = mf_real_selected(padded, 0, i);
    *slot = mf_real_narrowed(slot, jagged->axis, 0, length);
    *row = mf_real_narrowed(jagged->values, jagged->axis, jagged->starts[i], length);
}

mf_status mf_real_pad_rows(mf_frame *frame, const mf_real_jagged *self, int64_t length,
                           double padding, mf_value *result) {
    MF_REAL_CHECK(frame, !self->has_holes, "the ragged dim %d has holes, which this op cannot skip",
                  self->axis + 1);
    MF_TRY(mf_real_check_dtype(frame, self->values->dtype, MF_REAL_ORDERED));
    MF_TRY(mf_real_check_rank_limit(frame, self->rank));
    mf_tensor model = mf_real_transposed(self->values, 0, self->axis), *padded, row, slot;
    model = mf_real_unsqueezed(&model, 0);
    model.sizes[0] = self->count;
    model.sizes[1] = length;
    MF_TRY(mf_real_new(frame, model.dtype, mf_real_shape_of(&model), &padded));
    *padded = mf_real_transposed(padded, 1, self->axis + 1);
    mf_real_fill(padded, mf_scalar_real(padding));
    for (int64_t i = 0; i < self->count; i++) {
        pair_rows(self, padded, i, &row, &slot);
        mf_real_copy(&slot, &row);
    }
    *result = mf_value_tensor(padded);
    return MF_OK;
}

mf_status mf_real_unpad_rows(mf_frame *frame, mf_real_jagged model, const mf_tensor *padded,
                             mf_value *result) {
    MF_REAL_CHECK(frame, padded->rank > model.axis + 1 && padded->sizes[0] >= model.count,
                  "the padded tensor lacks some of the %" PRId64 " rows", model.count);
    mf_tensor layout = mf_real_transposed(padded, 1, model.axis + 1), row, slot;
    layout = mf_real_without_dims(&layout, 1U << 0);
    layout.sizes[0] = model.starts[model.count];
    MF_TRY(mf_real_new(frame, padded->dtype, mf_real_shape_of(&layout), &model.values));
    *model.values = mf_real_transposed(model.values, 0, model.axis);
    for (int64_t i = 0; i < model.count; i++) {
        pair_rows(&model, padded, i, &row, &slot);
        MF_REAL_CHECK_CONTENTS(frame, row.sizes[model.axis] == model.lengths[i],
                               "row %" PRId64 " is longer than the padded tensor", i);
        mf_real_copy(&row, &slot);
    }
    *result = mf_value_tensor(model.values);
    return MF_OK;
}

static mf_status to_padded(mf_frame *frame) {
    mf_real_jagged self;
    const mf_value *sizes = &frame->args[2];
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    bool is_sized = !mf_value_is_none(sizes);
    MF_REAL_CHECK(frame, !is_sized || sizes->count > self.axis + 1,
                  "`output_size` stops before the ragged dim %d", self.axis + 1);
    int64_t length = is_sized ? mf_real_int(&sizes->items[self.axis + 1])
                              : mf_real_max_seqlen(&self, self.values->sizes[0]);
    return mf_real_pad_rows(frame, &self, length, frame->args[1].real, frame->results);
}

static mf_status from_padded(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *padded = args[0].tensor, *offsets = args[1].tensor;
    mf_real_jagged rows;
    MF_REAL_CHECK(
        frame, !args[0].is_jagged && !args[1].is_jagged && !args[4].is_jagged && !args[5].is_jagged,
        "only `dummy` may be jagged");
    MF_TRY(mf_real_read_contiguous_jagged(frame, &args[2], &rows));
    MF_REAL_CHECK(frame, padded->rank > 0, "`padded` has no batch dim");
    int64_t dim = mf_real_int(&args[3]);
    if (args[4].kind == MF_VALUE_TENSOR || args[5].kind == MF_VALUE_TENSOR || dim < 1 ||
        padded->rank < 2)
        return mf_refuse(frame, MF_UNSUPPORTED,
                         "`min_seqlen`, `max_seqlen`, a `ragged_idx` below 1 and a `padded` of "
                         "rank 1 are not modelled");
    MF_REAL_CHECK(frame, dim < padded->rank, "`padded` has no dim %" PRId64, dim);
    MF_REAL_CHECK(frame, offsets->rank == 1 && offsets->sizes[0] > 0,
                  "`offsets` must be a vector that is not empty");
    MF_REAL_CHECK(frame, mf_real_int_or(&args[6], 0) >= 0, "`sum_S` is negative");
    int64_t total = mf_scalar_to_int(mf_real_item(offsets, offsets->sizes[0] - 1));
    MF_REAL_CHECK_CONTENTS(frame, mf_real_int_or(&args[6], total) == total,
                           "`sum_S` must equal the last offset, %" PRId64, total);
    mf_tensor extent = mf_real_without_dims(padded, 1U << 0);
    extent.sizes[dim - 1] = total;
    mf_ragged ragged = mf_ragged_new((int)dim, args[1], mf_value_none());
    mf_value described = mf_value_jagged(frame->arena, mf_value_tensor(&extent), &ragged);
    mf_status status = mf_real_read_jagged(frame, &described, &rows);
    if (status != MF_OK) // eager checks only the last offset, so its result is undefined
        return status == MF_INVALID_CONTENTS ? MF_UNSUPPORTED : status;
    MF_TRY(mf_real_unpad_rows(frame, rows, padded, frame->results));
    return mf_real_wrap_as_jagged(frame, frame->results, &ragged, rows.axis);
}

const mf_real_row mf_real_jagged_padding_ops[] = {
    {"_nested_from_padded_tensor", from_padded},
    {"to_padded_tensor", to_padded},
    {NULL},
};
