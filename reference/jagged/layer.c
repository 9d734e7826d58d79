// Layers and copies of jagged tensors, most of which run a dense kernel on the values.
#include "reference/jagged/jagged.h"

// Runs an op that ignores the rows on the values of its one jagged argument.
static mf_status map_values(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    for (int i = 1; i < frame->op->schema.argument_count; i++) {
        MF_REAL_CHECK(frame, !frame->args[i].is_jagged, "only the first argument may be jagged");
        if (args[i].kind == MF_VALUE_LAYOUT)
            args[i].layout = MF_STRIDED;
    }
    return mf_real_run_on_values(frame, args, &self, self.axis);
}

static mf_status map_non_complex(mf_frame *frame) {
    MF_TRY(mf_real_check_dtype(frame, frame->args[0].tensor->dtype, MF_REAL_ORDERED));
    return map_values(frame);
}

static mf_status map_contiguous(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_read_contiguous_jagged(frame, frame->args, &self));
    return map_values(frame);
}

static mf_status dropout(mf_frame *frame) {
    MF_TRY(map_contiguous(frame));
    return mf_real_wrap_as_jagged(frame, &frame->results[1], frame->args->ragged, 0);
}

static mf_status layer_norm(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    MF_REAL_CHECK(frame, self.rank >= 3, "`input` must have rank 3 at least");
    MF_REAL_CHECK(frame, frame->args[1].count != self.rank, "dim 0 cannot be normalised");
    return map_values(frame);
}

static mf_status backward(mf_frame *frame) {
    mf_real_jagged gradient, saved;
    MF_TRY(mf_real_read_two_contiguous_jagged(frame, &gradient, &saved));
    return mf_real_run_on_values(frame, mf_real_dense_arguments(frame), &gradient, 0);
}

static mf_status embedding(mf_frame *frame) {
    mf_real_jagged indices;
    MF_REAL_CHECK(frame, !frame->args[0].is_jagged, "`weight` must be dense");
    MF_TRY(mf_real_read_contiguous_jagged(frame, &frame->args[1], &indices));
    return mf_real_run_on_values(frame, mf_real_dense_arguments(frame), &indices, 0);
}

// The gradient of the table is dense.
static mf_status embedding_backward(mf_frame *frame) {
    mf_real_jagged gradient, indices;
    MF_TRY(mf_real_read_two_contiguous_jagged(frame, &gradient, &indices));
    return mf_real_run_dense(frame, mf_real_dense_arguments(frame));
}

// Finds the length of the shortest or the longest row. Eager caches it as the first size of an
// empty tensor (_store_val_in_tensor).
static mf_status cache_seqlen(mf_frame *frame, const mf_real_jagged *self,
                              int64_t (*pick)(int64_t, int64_t), mf_value *result) {
    int64_t length = self->lengths[0];
    for (int64_t i = 1; i < self->count; i++)
        length = pick(length, self->lengths[i]);
    *result = mf_value_tensor(NULL);
    return mf_real_new(frame, MF_F32, (mf_real_shape){2, {length, 0}}, &result->tensor);
}

// Models clone_default, which removes the holes when asked for contiguous_format.
static mf_status clone(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    if (!self.has_holes ||
        mf_real_format_argument(frame, MF_PRESERVE_FORMAT) != MF_CONTIGUOUS_FORMAT)
        return map_values(frame);
    MF_REAL_CHECK(frame, self.axis == 0 && self.count > 0,
                  "closing holes needs some rows, along dim 1");
    mf_value rows = mf_value_list(frame->arena, (int)self.count);
    for (int i = 0; i < rows.count; i++) {
        mf_tensor row = mf_real_jagged_row(&self, i);
        rows.items[i] = mf_value_tensor(mf_arena_copy(frame->arena, &row, sizeof row));
    }
    mf_ragged packed = mf_ragged_new(1, mf_value_none(), mf_value_none());
    MF_TRY(mf_real_new_offsets(frame, self.lengths, self.count, &packed.offsets));
    MF_TRY(cache_seqlen(frame, &self, mf_min, &packed.shortest));
    MF_TRY(cache_seqlen(frame, &self, mf_max, &packed.longest));
    MF_TRY(mf_redispatch(frame, "aten.cat.default", &rows, 1, frame->results));
    return mf_real_wrap_as_jagged(frame, frame->results, &packed, 0);
}

// Models _softmax_default and _log_softmax_default. Only the first takes the ragged dim.
static mf_status softmax(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    int axis;
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    MF_TRY(mf_real_jagged_axis(frame, &args[1], self.rank, &axis));
    args[1] = mf_value_int(axis);
    if (axis != 0 || self.axis != 0 || self.has_holes || strstr(frame->op->base, "log")) {
        MF_TRY(mf_real_check_regular_axis(frame, &self, axis));
        return mf_real_run_on_values(frame, args, &self, self.axis);
    }
    MF_REAL_CHECK(frame, !mf_real_is_empty(self.values),
                  "there are no values to normalise along dim 1");
    MF_TRY(mf_real_check_dtype(frame, self.values->dtype, MF_SET_FLOATS));
    mf_real_jagged result = self;
    MF_TRY(mf_real_new(frame, self.values->dtype, mf_real_shape_of(self.values), &result.values));
    for (int64_t i = 0; i < self.count; i++) {
        mf_tensor row = mf_real_jagged_row(&self, i), slot = mf_real_jagged_row(&result, i);
        MF_TRY(mf_real_run_dense(
            frame, (mf_value[]){mf_value_tensor(&row), args[1], mf_value_bool(false)}));
        mf_real_copy(&slot, frame->results->tensor);
    }
    if (mf_value_is_none(&self.ragged->longest))
        MF_TRY(cache_seqlen(frame, &self, mf_max, &self.ragged->longest));
    mf_real_return(frame, result.values);
    return mf_real_wrap_as_jagged(frame, frame->results, self.ragged, 0);
}

const mf_real_row mf_real_jagged_layer_ops[] = {
    {"clone", clone},
    {"convolution", map_contiguous},
    {"detach", map_values},
    {"embedding", embedding},
    {"embedding_dense_backward", embedding_backward},
    {"empty_like", map_values},
    {"fill", map_values},
    {"full_like", map_values},
    {"isfinite", map_non_complex},
    {"linear", map_contiguous},
    {"_log_softmax", softmax},
    {"native_dropout", dropout},
    {"native_dropout_backward", backward},
    {"native_layer_norm", layer_norm},
    {"native_layer_norm_backward", backward},
    {"ones_like", map_values},
    {"rand_like", map_values},
    {"randint_like", map_values},
    {"_softmax", softmax},
    {"_softmax_backward_data", backward},
    {"to", map_values},
    {"_to_copy", map_values},
    {"zero", map_values},
    {"zeros_like", map_values},
    {NULL},
};
