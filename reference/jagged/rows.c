// Reads the rows of jagged tensors, and passes their values to the dense kernels.
#include "reference/jagged/jagged.h"

mf_status mf_real_read_jagged(mf_frame *frame, const mf_value *value, mf_real_jagged *jagged) {
    MF_REAL_CHECK(frame, value->is_jagged, "a jagged tensor is needed, not a dense one");
    mf_ragged *ragged = value->ragged;
    const mf_tensor *offsets = ragged->offsets.tensor,
                    *lengths = mf_real_tensor_or_null(&ragged->lengths);
    bool has_valid_shapes =
        offsets->rank == 1 && offsets->sizes[0] > 0 &&
        (!lengths || (lengths->rank == 1 && lengths->sizes[0] == offsets->sizes[0] - 1));
    if (!has_valid_shapes)
        return mf_refuse(frame, MF_UNSUPPORTED,
                         "reshaping a jagged tensor's offsets is not modelled"),
               MF_UNSUPPORTED;
    int64_t count = offsets->sizes[0] - 1, total = value->tensor->sizes[ragged->dim - 1], *starts,
            *sizes;
    MF_TRY(mf_real_scratch(frame, count + 1, sizeof *starts, &starts));
    MF_TRY(mf_real_scratch(frame, count + 1, sizeof *sizes, &sizes));
    bool fits = true;
    for (int64_t i = 0; i <= count; i++) {
        starts[i] = mf_scalar_to_int(mf_real_item(offsets, i));
        fits = fits && starts[i] >= (i > 0 ? starts[i - 1] : 0) && starts[i] <= total;
    }
    for (int64_t i = 0; fits && i < count; i++) {
        sizes[i] = lengths ? mf_scalar_to_int(mf_real_item(lengths, i)) : starts[i + 1] - starts[i];
        fits = sizes[i] >= 0 && sizes[i] <= starts[i + 1] - starts[i];
    }
    MF_REAL_CHECK_CONTENTS(frame, fits && (lengths || (starts[0] == 0 && starts[count] == total)),
                           "the offsets and lengths do not describe rows of %" PRId64 " values",
                           total);
    *jagged = (mf_real_jagged){
        value->tensor, ragged, value->tensor->rank + 1, ragged->dim - 1, lengths != NULL, count,
        starts,        sizes};
    return MF_OK;
}

mf_status mf_real_read_contiguous_jagged(mf_frame *frame, const mf_value *value,
                                         mf_real_jagged *jagged) {
    MF_TRY(mf_real_read_jagged(frame, value, jagged));
    MF_REAL_CHECK(frame, !jagged->has_holes, "%s takes no jagged tensor with lengths",
                  frame->op->base);
    MF_REAL_CHECK(frame, jagged->axis == 0, "%s needs dim 1 to be the ragged one, not dim %d",
                  frame->op->base, jagged->axis + 1);
    return MF_OK;
}

bool mf_real_raggedness_matches(const mf_real_jagged *a, const mf_real_jagged *b) {
    if (a->axis != b->axis || a->has_holes != b->has_holes ||
        !mf_real_same_sizes(a->axis, a->values->sizes, b->values->sizes))
        return false;
    return a->has_holes ? a->ragged->lengths.tensor == b->ragged->lengths.tensor
                        : a->ragged->offsets.tensor == b->ragged->offsets.tensor;
}

mf_status mf_real_new_offsets(mf_frame *frame, const int64_t *lengths, int64_t count,
                              mf_value *offsets) {
    mf_tensor *vector;
    MF_TRY(mf_real_new(frame, MF_I64, (mf_real_shape){1, {count + 1}}, &vector));
    for (int64_t i = 0, end = 0; i < count; i++)
        mf_real_set_item(vector, i + 1, mf_scalar_int(end += lengths[i]));
    *offsets = mf_value_tensor(vector);
    return MF_OK;
}

mf_status mf_real_jagged_axis(mf_frame *frame, const mf_value *dim, int rank, int *axis) {
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(dim), rank, axis));
    --*axis;
    return MF_OK;
}

mf_status mf_real_check_regular_axis(mf_frame *frame, const mf_real_jagged *jagged, int axis) {
    MF_REAL_CHECK(frame, axis >= 0, "%s cannot take dim 0, which counts the rows", frame->op->base);
    MF_REAL_CHECK(frame, axis != jagged->axis, "%s cannot take dim %d, which is ragged",
                  frame->op->base, axis + 1);
    return MF_OK;
}

mf_value *mf_real_dense_arguments(mf_frame *frame) {
    int count = frame->op->schema.argument_count;
    mf_value *args = mf_arena_copy(frame->arena, frame->args, sizeof *args * (size_t)count);
    for (mf_value *arg = args; arg < args + count; arg++) {
        arg->is_jagged = false;
        if (arg->kind != MF_VALUE_LIST || arg->count == 0)
            continue;
        arg->items = mf_arena_copy(frame->arena, arg->items, sizeof *arg * (size_t)arg->count);
        for (int i = 0; i < arg->count; i++)
            arg->items[i].is_jagged = false;
    }
    return args;
}

mf_status mf_real_run_dense(mf_frame *frame, const mf_value *args) {
    return mf_redispatch(frame, NULL, args, frame->op->schema.argument_count, frame->results);
}

mf_status mf_real_wrap_as_jagged(mf_frame *frame, mf_value *result, const mf_ragged *model,
                                 int axis) {
    if (result->kind == MF_VALUE_LIST) {
        for (int i = 0; i < result->count; i++)
            MF_TRY(mf_real_wrap_as_jagged(frame, &result->items[i], model, axis));
    } else if (result->kind == MF_VALUE_TENSOR) {
        MF_REAL_CHECK(frame, axis < result->tensor->rank, "the ragged dim %d would be gone",
                      axis + 1);
        *result = mf_value_jagged(frame->arena, *result, model);
        result->ragged->dim = axis + 1;
    }
    return MF_OK;
}

mf_status mf_real_run_on_values(mf_frame *frame, const mf_value *args, const mf_real_jagged *model,
                                int axis) {
    MF_TRY(mf_real_run_dense(frame, args));
    if (frame->op->form != MF_FORM_IN_PLACE)
        return mf_real_wrap_as_jagged(frame, frame->results, model->ragged, axis);
    frame->results[0] = frame->args[0];
    return MF_OK;
}

mf_status mf_real_read_two_contiguous_jagged(mf_frame *frame, mf_real_jagged *first,
                                             mf_real_jagged *second) {
    for (int i = 2; i < frame->op->schema.argument_count; i++)
        MF_REAL_CHECK(frame, !frame->args[i].is_jagged,
                      "only the first two arguments may be jagged");
    MF_TRY(mf_real_read_contiguous_jagged(frame, &frame->args[1], second));
    return mf_real_read_contiguous_jagged(frame, &frame->args[0], first);
}

int64_t mf_real_max_seqlen(const mf_real_jagged *self, int64_t fallback) {
    const mf_tensor *cached = mf_real_tensor_or_null(&self->ragged->longest);
    return cached && cached->rank > 0 ? cached->sizes[0] : fallback;
}
