// Making jagged tensors, asking about them, and taking their rows and dims apart.
#include "reference/jagged/jagged.h"

static mf_status check_indices(mf_frame *frame, const char *name, const mf_tensor *indices) {
    MF_TRY(mf_real_check_rank(frame, name, indices, 1));
    return mf_real_check_dtype(frame, indices->dtype, MF_REAL_INDICES);
}

static mf_status make_jagged(mf_frame *frame) {
    const mf_value *args = frame->args;
    MF_REAL_CHECK(frame, !args[0].is_jagged && !args[1].is_jagged && !args[2].is_jagged,
                  "the parts of a jagged tensor must be dense");
    const mf_tensor *offsets = args[1].tensor, *lengths = mf_real_tensor_or_null(&args[2]);
    int64_t dim = mf_real_int(&args[3]);
    MF_REAL_CHECK(frame, dim >= 1 && dim <= args[0].tensor->rank,
                  "`jagged_dim` must be from 1 to the rank of `values`");
    MF_TRY(check_indices(frame, "offsets", offsets));
    MF_REAL_CHECK(frame, offsets->sizes[0] > 0, "`offsets` is empty");
    if (lengths) {
        MF_TRY(check_indices(frame, "lengths", lengths));
        MF_TRY(mf_real_check_shape(frame, "lengths", lengths,
                                   &(mf_real_shape){1, {offsets->sizes[0] - 1}}));
    }
    MF_TRY(mf_real_return_view(frame, args[0].tensor));
    mf_ragged ragged = mf_ragged_new((int)dim, args[1], args[2]);
    frame->results[0] = mf_value_jagged(frame->arena, frame->results[0], &ragged);
    mf_real_jagged checked;
    return mf_real_open_jagged(frame, frame->results, &checked);
}

static mf_status get_values(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    return mf_real_return_view(frame, self.values);
}

static mf_status get_field(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    const struct {
        const char *name;
        mf_value value;
    } fields[] = {{"offsets", self.ragged->offsets},
                  {"lengths", self.ragged->lengths},
                  {"ragged_idx", mf_value_int(self.ragged->dim)},
                  {"min_seqlen", self.ragged->shortest},
                  {"max_seqlen", self.ragged->longest}};
    for (int i = 0; i < MF_COUNT(fields); i++) {
        if (mf_ends_with(frame->op->base, fields[i].name))
            frame->results[0] = fields[i].value;
    }
    return MF_OK;
}

static mf_status get_size(mf_frame *frame) {
    mf_real_jagged self;
    int axis;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    MF_TRY(mf_real_jagged_axis(frame, &frame->args[1], self.rank, &axis));
    frame->results[0] = axis == self.axis
                            ? mf_value_string("ragged size")
                            : mf_value_int(axis < 0 ? self.count : self.values->sizes[axis]);
    return MF_OK;
}

static mf_status get_stride(mf_frame *frame) {
    mf_real_jagged self;
    int axis;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    MF_TRY(mf_real_jagged_axis(frame, &frame->args[1], self.rank, &axis));
    frame->results[0] =
        axis < 0 ? mf_value_string("ragged size") : mf_value_int(self.values->strides[axis]);
    return MF_OK;
}

static mf_status count_elements(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    int64_t count = 0;
    for (int64_t i = 0; i < self.count; i++) {
        mf_tensor row = mf_real_jagged_row(&self, i);
        count += mf_real_numel(&row);
    }
    frame->results[0] = mf_value_int(count);
    return MF_OK;
}

static mf_status ask_values(mf_frame *frame) {
    return mf_real_run_dense(frame, mf_real_dense_arguments(frame));
}

static mf_status is_contiguous(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    if (!self.has_holes && frame->args[1].memory_format != MF_PRESERVE_FORMAT)
        return ask_values(frame);
    frame->results[0] = mf_value_bool(!self.has_holes);
    return MF_OK;
}

static mf_status open_pair(mf_frame *frame, mf_real_jagged *a, mf_real_jagged *b, bool *same_size) {
    MF_TRY(mf_real_open_jagged(frame, &frame->args[0], a));
    MF_TRY(mf_real_open_jagged(frame, &frame->args[1], b));
    int after = a->axis + 1;
    *same_size = a->rank == b->rank && mf_real_rows_match(a, b) &&
                 mf_real_same_sizes(a->values->rank - after, a->values->sizes + after,
                                    b->values->sizes + after);
    return MF_OK;
}

static mf_status is_same_size(mf_frame *frame) {
    mf_real_jagged a, b;
    bool same;
    MF_TRY(open_pair(frame, &a, &b, &same));
    frame->results[0] = mf_value_bool(same);
    return MF_OK;
}

// Tensors with different offsets will do, if their rows turn out to be alike.
static mf_status copy(mf_frame *frame) {
    mf_real_jagged self, source;
    bool same;
    MF_TRY(open_pair(frame, &self, &source, &same));
    MF_REAL_CHECK_CONTENTS(frame, same || self.count == source.count, "the numbers of rows differ");
    for (int64_t i = 0; !same && i < self.count; i++) {
        mf_tensor to = mf_real_jagged_row(&self, i), from = mf_real_jagged_row(&source, i);
        MF_REAL_CHECK_CONTENTS(frame, mf_real_same_shape(&to, &from),
                               "row %" PRId64 " differs in shape", i);
    }
    return mf_real_run_on_values(frame, mf_real_dense_arguments(frame), &self, self.axis);
}

// Points the argument `dim` at the values, and gives that axis.
static mf_status take_axis(mf_frame *frame, mf_value *args, int rank, int *axis) {
    mf_value *dim = &args[mf_schema_find(&frame->op->schema, "dim")];
    MF_TRY(mf_real_jagged_axis(frame, dim, rank, axis));
    *dim = mf_value_int(*axis);
    return MF_OK;
}

static mf_status run_beside_rows(mf_frame *frame, const mf_real_jagged *self, int rank) {
    mf_value *args = mf_real_dense_arguments(frame);
    int axis;
    MF_TRY(take_axis(frame, args, rank, &axis));
    MF_TRY(mf_real_check_regular_axis(frame, self, axis));
    return mf_real_run_on_values(frame, args, self, self->axis);
}

static mf_status cut(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_open_plain(frame, frame->args, &self));
    return run_beside_rows(frame, &self, self.rank);
}

static mf_status keep_row(mf_frame *frame, mf_tensor row, mf_value *item) {
    *item = mf_value_tensor(NULL);
    return mf_real_keep(frame, &row, &item->tensor);
}

static mf_status chunk(mf_frame *frame) {
    mf_real_jagged self;
    int axis;
    MF_TRY(mf_real_open_plain(frame, frame->args, &self));
    MF_TRY(mf_real_jagged_axis(frame, &frame->args[2], self.rank, &axis));
    if (axis >= 0)
        return cut(frame);
    int64_t chunks = mf_real_int(&frame->args[1]);
    MF_REAL_CHECK(frame, chunks > 0, "`chunks` must be positive");
    int64_t each = self.count / chunks + (self.count % chunks != 0);
    mf_value *items;
    MF_TRY(mf_real_return_list(frame, each ? (self.count + each - 1) / each : chunks, &items));
    for (int i = 0; i < frame->results->count; i++) {
        int64_t first = i * each, end = mf_min(first + each, self.count);
        mf_ragged piece = mf_ragged_new(1, mf_value_none(), mf_value_none());
        MF_TRY(mf_real_new_offsets(frame, self.lengths + first, end - first, &piece.offsets));
        MF_TRY(keep_row(frame,
                        mf_real_narrowed(self.values, 0, self.starts[first],
                                         self.starts[end] - self.starts[first]),
                        &items[i]));
        MF_TRY(mf_real_mark_rows(frame, &items[i], &piece, 0));
    }
    return MF_OK;
}

static mf_status unbind(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *items;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    MF_REAL_CHECK(frame, mf_real_int(&frame->args[1]) == 0,
                  "the rows are along dim 0, not dim %" PRId64, mf_real_int(&frame->args[1]));
    MF_TRY(mf_real_return_list(frame, self.count, &items));
    for (int64_t i = 0; i < self.count; i++)
        MF_TRY(keep_row(frame, mf_real_jagged_row(&self, i), &items[i]));
    return MF_OK;
}

static mf_status select_one(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    int axis;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    MF_TRY(take_axis(frame, args, self.rank, &axis));
    if (axis < 0) {
        int64_t index = mf_real_int(&args[2]);
        MF_REAL_CHECK(frame, index >= -self.count && index < self.count,
                      "dim 0 has no row %" PRId64, index);
        return keep_row(frame, mf_real_jagged_row(&self, index < 0 ? index + self.count : index),
                        frame->results);
    }
    MF_TRY(mf_real_check_regular_axis(frame, &self, axis));
    MF_REAL_CHECK(frame, !self.has_holes,
                  "a tensor with lengths gives only whole rows, along dim 0");
    return mf_real_run_on_values(frame, args, &self, axis < self.axis ? self.axis - 1 : self.axis);
}

static mf_status unsqueeze(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    int axis;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    MF_TRY(take_axis(frame, args, self.rank + 1, &axis));
    MF_REAL_CHECK(frame, axis >= 0, "no dim can come before dim 0, which counts the rows");
    return mf_real_run_on_values(frame, args, &self, axis > self.axis ? self.axis : self.axis + 1);
}

static mf_status transpose(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    int axes[2], ragged = self.axis;
    for (int i = 0; i < 2; i++) {
        MF_TRY(mf_real_jagged_axis(frame, &args[1 + i], self.rank, &axes[i]));
        MF_REAL_CHECK(frame, axes[i] >= 0, "dim 0, which counts the rows, must stay first");
        args[1 + i] = mf_value_int(axes[i]);
    }
    if (axes[0] == ragged || axes[1] == ragged)
        ragged = axes[0] + axes[1] - ragged;
    return mf_real_run_on_values(frame, args, &self, ragged);
}

static mf_status permute(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame), *order = &args[1];
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    MF_REAL_CHECK(frame, !self.has_holes, "a tensor with lengths cannot be permuted");
    MF_REAL_CHECK(frame, order->count == self.rank, "`dims` must name all %d dims", self.rank);
    int ragged = 0;
    for (int i = 0; i < self.rank; i++) {
        int axis;
        MF_TRY(mf_real_jagged_axis(frame, &order->items[i], self.rank, &axis));
        MF_REAL_CHECK(frame, i > 0 ? axis >= 0 : axis < 0,
                      "dim 0, which counts the rows, must stay first");
        if (i > 0)
            order->items[i - 1] = mf_value_int(axis);
        ragged = axis == self.axis ? i - 1 : ragged;
    }
    order->count--;
    return mf_real_run_on_values(frame, args, &self, ragged);
}

// Turns the sizes of a view into `count` sizes for its values.
static mf_status run_with_sizes(mf_frame *frame, const mf_real_jagged *self, int count) {
    mf_value *args = mf_real_dense_arguments(frame), *sizes = args[1].items;
    MF_REAL_CHECK(frame, mf_real_int(sizes) == -1 || mf_real_int(sizes) == self->count,
                  "dim 0 must keep its %" PRId64 " rows", self->count);
    for (int axis = 0; axis < count; axis++) {
        int64_t size = mf_real_int(&sizes[axis + 1]);
        if (axis <= self->axis) {
            MF_REAL_CHECK(
                frame, size == -1 || (axis < self->axis && size == self->values->sizes[axis]),
                "dim %d cannot change, as the ragged dim is dim %d", axis + 1, self->axis + 1);
            size = self->values->sizes[axis];
        }
        sizes[axis] = mf_value_int(size);
    }
    args[1].count = count;
    return mf_real_run_on_values(frame, args, self, self->axis);
}

static mf_status view(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    MF_REAL_CHECK(frame, self.axis == 0, "only a tensor that is ragged in dim 1 can be viewed");
    MF_REAL_CHECK(frame, frame->args[1].count >= 3, "a view needs a dim after the ragged dim 1");
    return run_with_sizes(frame, &self, frame->args[1].count - 1);
}

static mf_status expand(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    MF_REAL_CHECK(frame, !frame->args[2].boolean, "`implicit` must be false");
    MF_REAL_CHECK(frame, frame->args[1].count >= self.rank, "`size` must cover all %d dims",
                  self.rank);
    return run_with_sizes(frame, &self, self.values->rank);
}

static mf_status cat(mf_frame *frame) {
    const mf_value *list = frame->args;
    mf_real_jagged first;
    for (int i = list->count - 1; i >= 0; i--) {
        if (!list->items[i].is_jagged)
            return mf_refuse(frame, MF_UNSUPPORTED,
                             "a dense tensor among jagged ones is not modelled");
    }
    MF_TRY(mf_real_open_jagged(frame, list->items, &first));
    return run_beside_rows(frame, &first, first.rank);
}

static mf_status stack(mf_frame *frame) {
    const mf_value *list = frame->args;
    mf_real_jagged first, other;
    MF_TRY(mf_real_open_jagged(frame, list->items, &first));
    for (int i = 1; i < list->count; i++) {
        MF_TRY(mf_real_open_jagged(frame, &list->items[i], &other));
        MF_REAL_CHECK(frame, mf_real_rows_match(&first, &other),
                      "tensor %d has other rows in dim %d", i, first.axis + 1);
    }
    return run_beside_rows(frame, &first, first.rank + 1);
}

const mf_real_row mf_real_jagged_arranging[] = {
    {"cat", cat},
    {"chunk", chunk},
    {"copy", copy},
    {"expand", expand},
    {"is_same_size", is_same_size},
    {"narrow", cut},
    {"nested.jagged", make_jagged},
    {"_nested_get_lengths", get_field},
    {"_nested_get_max_seqlen", get_field},
    {"_nested_get_min_seqlen", get_field},
    {"_nested_get_offsets", get_field},
    {"_nested_get_ragged_idx", get_field},
    {"_nested_get_values", get_values},
    {"permute", permute},
    {"select", select_one},
    {"slice", cut},
    {"split", cut},
    {"split_with_sizes", cut},
    {"squeeze", cut},
    {"stack", stack},
    {"sym_is_contiguous", is_contiguous},
    {"sym_numel", count_elements},
    {"sym_size", get_size},
    {"sym_storage_offset", ask_values},
    {"sym_stride", get_stride},
    {"transpose", transpose},
    {"unbind", unbind},
    {"_unsafe_view", view},
    {"unsqueeze", unsqueeze},
    {"values", get_values},
    {"view", view},
    {NULL},
};
