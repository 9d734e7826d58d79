// Views of jagged tensors, and `cat` and `stack`.
#include "reference/jagged/jagged.h"

// Rewrites the argument `dim` as an axis of the values, like _wrap_jagged_dim, and sets `*axis` to
// it.
static mf_status convert_dim_argument(mf_frame *frame, mf_value *args, int rank, int *axis) {
    mf_value *dim = &args[mf_schema_find(&frame->op->schema, "dim")];
    MF_TRY(mf_real_jagged_axis(frame, dim, rank, axis));
    *dim = mf_value_int(*axis);
    return MF_OK;
}

// Runs the op on the values. Its `dim` must be neither the batch dim nor the ragged one.
static mf_status run_on_regular_dim(mf_frame *frame, const mf_real_jagged *self, int rank) {
    mf_value *args = mf_real_dense_arguments(frame);
    int axis;
    MF_TRY(convert_dim_argument(frame, args, rank, &axis));
    MF_TRY(mf_real_check_regular_axis(frame, self, axis));
    return mf_real_run_on_values(frame, args, self, self->axis);
}

static mf_status view_on_regular_dim(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_read_contiguous_jagged(frame, frame->args, &self));
    return run_on_regular_dim(frame, &self, self.rank);
}

static mf_status chunk(mf_frame *frame) {
    mf_real_jagged self;
    int axis;
    MF_TRY(mf_real_read_contiguous_jagged(frame, frame->args, &self));
    MF_TRY(mf_real_jagged_axis(frame, &frame->args[2], self.rank, &axis));
    if (axis >= 0)
        return view_on_regular_dim(frame);
    int64_t chunks = mf_real_int(&frame->args[1]);
    MF_REAL_CHECK(frame, chunks > 0, "`chunks` must be positive");
    int64_t each = mf_real_ceil_div(self.count, chunks);
    mf_value *items;
    MF_TRY(mf_real_return_list(frame, each ? mf_real_ceil_div(self.count, each) : chunks, &items));
    for (int i = 0; i < frame->results->count; i++) {
        int64_t first = i * each, end = mf_min(first + each, self.count);
        mf_ragged piece = mf_ragged_new(1, mf_value_none(), mf_value_none());
        MF_TRY(mf_real_new_offsets(frame, self.lengths + first, end - first, &piece.offsets));
        MF_TRY(mf_real_view_as_value(frame,
                                     mf_real_narrowed(self.values, 0, self.starts[first],
                                                      self.starts[end] - self.starts[first]),
                                     &items[i]));
        MF_TRY(mf_real_wrap_as_jagged(frame, &items[i], &piece, 0));
    }
    return MF_OK;
}

static mf_status unbind(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *items;
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    MF_REAL_CHECK(frame, mf_real_int(&frame->args[1]) == 0,
                  "the rows are along dim 0, not dim %" PRId64, mf_real_int(&frame->args[1]));
    MF_TRY(mf_real_return_list(frame, self.count, &items));
    for (int64_t i = 0; i < self.count; i++)
        MF_TRY(mf_real_view_as_value(frame, mf_real_jagged_row(&self, i), &items[i]));
    return MF_OK;
}

static mf_status select_one(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    int axis;
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    MF_TRY(convert_dim_argument(frame, args, self.rank, &axis));
    if (axis < 0) {
        int64_t index = mf_real_int(&args[2]);
        MF_REAL_CHECK(frame, index >= -self.count && index < self.count,
                      "dim 0 has no row %" PRId64, index);
        return mf_real_view_as_value(
            frame, mf_real_jagged_row(&self, index < 0 ? index + self.count : index),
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
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    MF_TRY(convert_dim_argument(frame, args, self.rank + 1, &axis));
    MF_REAL_CHECK(frame, axis >= 0, "no dim can come before dim 0, which counts the rows");
    return mf_real_run_on_values(frame, args, &self, axis > self.axis ? self.axis : self.axis + 1);
}

static mf_status transpose(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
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
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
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

// Converts the `size` argument into `count` sizes for the values, and runs the op on the values.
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
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    MF_REAL_CHECK(frame, self.axis == 0, "only a tensor that is ragged in dim 1 can be viewed");
    MF_REAL_CHECK(frame, frame->args[1].count >= 3, "a view needs a dim after the ragged dim 1");
    return run_with_sizes(frame, &self, frame->args[1].count - 1);
}

static mf_status expand(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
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
    MF_TRY(mf_real_read_jagged(frame, list->items, &first));
    return run_on_regular_dim(frame, &first, first.rank);
}

static mf_status stack(mf_frame *frame) {
    const mf_value *list = frame->args;
    mf_real_jagged first, other;
    MF_TRY(mf_real_read_jagged(frame, list->items, &first));
    for (int i = 1; i < list->count; i++) {
        MF_TRY(mf_real_read_jagged(frame, &list->items[i], &other));
        MF_REAL_CHECK(frame, mf_real_raggedness_matches(&first, &other),
                      "tensor %d has other rows in dim %d", i, first.axis + 1);
    }
    return run_on_regular_dim(frame, &first, first.rank + 1);
}

const mf_real_row mf_real_jagged_view_ops[] = {
    {"cat", cat},
    {"chunk", chunk},
    {"expand", expand},
    {"narrow", view_on_regular_dim},
    {"permute", permute},
    {"select", select_one},
    {"slice", view_on_regular_dim},
    {"split", view_on_regular_dim},
    {"split_with_sizes", view_on_regular_dim},
    {"squeeze", view_on_regular_dim},
    {"stack", stack},
    {"transpose", transpose},
    {"unbind", unbind},
    {"_unsafe_view", view},
    {"unsqueeze", unsqueeze},
    {"view", view},
    {NULL},
};
