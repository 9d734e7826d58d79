// The constructor of a jagged NestedTensor, its accessors and size queries, and `copy_`.
#include "reference/jagged/jagged.h"

static mf_status check_indices(mf_frame *frame, const char *name, const mf_tensor *indices) {
    MF_TRY(mf_real_check_rank(frame, name, indices, 1));
    return mf_real_check_dtype(frame, indices->dtype, MF_REAL_INDICES);
}

// `args` points to the values, the offsets, the lengths and the ragged dim.
static mf_status view_as_jagged(mf_frame *frame, const mf_value *args) {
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
    return MF_OK;
}

static mf_status make_jagged(mf_frame *frame) {
    mf_real_jagged checked;
    MF_TRY(view_as_jagged(frame, frame->args));
    return mf_real_read_jagged(frame, frame->results, &checked);
}

static mf_status view_from_jagged(mf_frame *frame) {
    const mf_value *args = frame->args;
    mf_real_jagged checked;
    MF_TRY(mf_real_read_jagged(frame, &args[2], &checked));
    MF_REAL_CHECK(frame, !args[5].is_jagged && !args[6].is_jagged, "the row lengths must be dense");
    if (!mf_value_is_none(&args[5]) || !mf_value_is_none(&args[6]))
        return mf_refuse(frame, MF_UNSUPPORTED, "`min_seqlen` and `max_seqlen` are not modelled");
    MF_REAL_CHECK_DEFINED(frame,
                          view_as_jagged(frame, (mf_value[]){args[0], args[1], args[3], args[4]}) ==
                                  MF_OK &&
                              mf_real_read_jagged(frame, frame->results, &checked) == MF_OK,
                          "offsets that do not describe rows");
    return MF_OK;
}

static mf_status get_values(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    return mf_real_return_view(frame, self.values);
}

static mf_status get_field(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    const struct {
        const char *name;
        mf_value value;
    } fields[] = {{"offsets", self.ragged->offsets},
                  {"lengths", self.ragged->lengths},
                  {"dim", mf_value_int(self.rank)},
                  {"layout", mf_value_int(MF_JAGGED)},
                  {"is_non_overlapping_and_dense", mf_value_bool(false)},
                  {"ragged_idx", mf_value_int(self.ragged->dim)},
                  {"min_seqlen", self.ragged->shortest},
                  {"max_seqlen", self.ragged->longest}};
    for (int i = 0; i < MF_COUNT(fields); i++) {
        if (mf_ends_with(frame->op->base, fields[i].name))
            frame->results[0] = fields[i].value;
    }
    return MF_OK;
}

static mf_value size_along(const mf_real_jagged *self, int axis) {
    return axis == self->axis ? mf_value_string("ragged size")
                              : mf_value_int(axis < 0 ? self->count : self->values->sizes[axis]);
}

static mf_value stride_along(const mf_real_jagged *self, int axis) {
    return axis < 0 ? mf_value_string("ragged size") : mf_value_int(self->values->strides[axis]);
}

// Answers for the call's `dim`, or for all dims if it has none.
static mf_status answer_by_axis(mf_frame *frame, mf_value (*answer)(const mf_real_jagged *, int)) {
    mf_real_jagged self;
    mf_value *items;
    int axis;
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    if (frame->op->schema.argument_count > 1) {
        MF_TRY(mf_real_jagged_axis(frame, &frame->args[1], self.rank, &axis));
        frame->results[0] = answer(&self, axis);
        return MF_OK;
    }
    MF_TRY(mf_real_return_list(frame, self.rank, &items));
    for (int dim = 0; dim < self.rank; dim++)
        items[dim] = answer(&self, dim - 1);
    return MF_OK;
}

static mf_status get_size(mf_frame *frame) {
    return answer_by_axis(frame, size_along);
}

static mf_status get_stride(mf_frame *frame) {
    return answer_by_axis(frame, stride_along);
}

static mf_status count_elements(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    int64_t count = 0;
    for (int64_t i = 0; i < self.count; i++) {
        mf_tensor row = mf_real_jagged_row(&self, i);
        count += mf_real_numel(&row);
    }
    frame->results[0] = mf_value_int(count);
    return MF_OK;
}

static mf_status query_values(mf_frame *frame) {
    return mf_real_run_dense(frame, mf_real_dense_arguments(frame));
}

static mf_status is_contiguous(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    if (!self.has_holes &&
        mf_real_format_argument(frame, MF_CONTIGUOUS_FORMAT) != MF_PRESERVE_FORMAT)
        return query_values(frame);
    frame->results[0] = mf_value_bool(!self.has_holes);
    return MF_OK;
}

static mf_status read_pair(mf_frame *frame, mf_real_jagged *a, mf_real_jagged *b, bool *same_size) {
    MF_TRY(mf_real_read_jagged(frame, &frame->args[0], a));
    MF_TRY(mf_real_read_jagged(frame, &frame->args[1], b));
    int after = a->axis + 1;
    *same_size = a->rank == b->rank && mf_real_raggedness_matches(a, b) &&
                 mf_real_same_sizes(a->values->rank - after, a->values->sizes + after,
                                    b->values->sizes + after);
    return MF_OK;
}

static mf_status is_same_size(mf_frame *frame) {
    mf_real_jagged a, b;
    bool same;
    MF_TRY(read_pair(frame, &a, &b, &same));
    frame->results[0] = mf_value_bool(same);
    return MF_OK;
}

// As in copy_default, the tensors may have different offsets if each pair of rows has one shape.
static mf_status copy(mf_frame *frame) {
    mf_real_jagged self, source;
    bool same;
    MF_TRY(read_pair(frame, &self, &source, &same));
    MF_REAL_CHECK_CONTENTS(frame, same || self.count == source.count, "the numbers of rows differ");
    for (int64_t i = 0; !same && i < self.count; i++) {
        mf_tensor to = mf_real_jagged_row(&self, i), from = mf_real_jagged_row(&source, i);
        MF_REAL_CHECK_CONTENTS(frame, mf_real_same_shape(&to, &from),
                               "row %" PRId64 " differs in shape", i);
    }
    return mf_real_run_on_values(frame, mf_real_dense_arguments(frame), &self, self.axis);
}

const mf_real_row mf_real_jagged_nested_tensor_ops[] = {
    {"copy", copy},
    {"dim", get_field},
    {"is_contiguous", is_contiguous},
    {"is_non_overlapping_and_dense", get_field},
    {"is_same_size", is_same_size},
    {"nested.jagged", make_jagged},
    {"_nested_get_lengths", get_field},
    {"_nested_get_max_seqlen", get_field},
    {"_nested_get_min_seqlen", get_field},
    {"_nested_get_offsets", get_field},
    {"_nested_get_ragged_idx", get_field},
    {"_nested_get_values", get_values},
    {"_nested_view_from_jagged", view_from_jagged},
    {"numel", count_elements},
    {"prim.layout", get_field},
    {"storage_offset", query_values},
    {"sym_is_contiguous", is_contiguous},
    {"sym_numel", count_elements},
    {"sym_size", get_size},
    {"sym_storage_offset", query_values},
    {"sym_stride", get_stride},
    {"values", get_values},
    {NULL},
};
