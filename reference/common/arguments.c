// Reads and checks the arguments of a call, and formats sizes for error messages.
#include "reference/common/arguments.h"

#include <stdio.h>

#include "reference/common/tensor.h"

mf_tensor *mf_real_destination(const mf_frame *frame) {
    const mf_op *op = frame->op;
    if (op->form == MF_FORM_IN_PLACE)
        return frame->args[0].tensor;
    return op->form == MF_FORM_OUT ? frame->args[op->schema.argument_count - 1].tensor : NULL;
}

static const mf_value *find_argument(const mf_frame *frame, mf_value_kind kind) {
    for (int i = 0; i < frame->op->schema.argument_count; i++) {
        if (frame->args[i].kind == kind)
            return &frame->args[i];
    }
    return NULL;
}

mf_dtype mf_real_dtype_argument(const mf_frame *frame, mf_dtype absent) {
    const mf_value *value = find_argument(frame, MF_VALUE_DTYPE);
    return value ? value->dtype : absent;
}

mf_dtype mf_real_requested_dtype(const mf_frame *frame, mf_dtype absent) {
    int last = frame->op->schema.argument_count - 1;
    return frame->op->schema.arguments[last].is_out ? frame->args[last].tensor->dtype
                                                    : mf_real_dtype_argument(frame, absent);
}

mf_memory_format mf_real_format_argument(const mf_frame *frame, mf_memory_format absent) {
    const mf_value *value = find_argument(frame, MF_VALUE_MEMORY_FORMAT);
    return value ? value->memory_format : absent;
}

mf_layout mf_real_layout_argument(const mf_frame *frame, mf_layout absent) {
    const mf_value *value = find_argument(frame, MF_VALUE_LAYOUT);
    return value ? value->layout : absent;
}

mf_status mf_real_return_list(mf_frame *frame, int64_t count, mf_value **items) {
    enum { MAX_RESULTS = 1 << 16 };
    if (count > MAX_RESULTS)
        return mf_real_too_large(frame, "results", MAX_RESULTS);
    frame->results[0] = mf_value_list(frame->arena, (int)count);
    *items = frame->results[0].items;
    return MF_OK;
}

mf_status mf_real_read_shape(mf_frame *frame, const mf_value *list, mf_real_shape *shape) {
    MF_TRY(mf_real_check_rank_limit(frame, list->count));
    shape->rank = list->count;
    for (int d = 0; d < list->count; d++)
        shape->sizes[d] = mf_real_int(&list->items[d]);
    return MF_OK;
}

mf_status mf_real_wrap_dim(mf_frame *frame, int64_t dim, int rank, int *wrapped) {
    int count = rank ? rank : 1;
    MF_REAL_CHECK(frame, dim >= -count && dim < count, "dim %" PRId64 " is outside [%d, %d]", dim,
                  -count, count - 1);
    *wrapped = (int)(dim < 0 ? dim + count : dim);
    return MF_OK;
}

mf_status mf_real_wrap_dim_no_scalar(mf_frame *frame, int64_t dim, const mf_tensor *tensor,
                                     int *wrapped) {
    MF_REAL_CHECK(frame, tensor->rank > 0, "a tensor of rank 0 has no dim %" PRId64, dim);
    return mf_real_wrap_dim(frame, dim, tensor->rank, wrapped);
}

mf_status mf_real_read_dims(mf_frame *frame, const mf_value *value, int rank, mf_real_dims *dims) {
    bool is_list = value->kind == MF_VALUE_LIST;
    *dims = 0;
    for (int i = 0; i < (is_list ? value->count : 1); i++) {
        int dim;
        MF_TRY(
            mf_real_wrap_dim(frame, mf_real_int(is_list ? &value->items[i] : value), rank, &dim));
        MF_REAL_CHECK(frame, !mf_real_has_dim(*dims, dim), "dim %d is named twice", dim);
        *dims |= 1U << dim;
    }
    return MF_OK;
}

mf_status mf_real_check_rank(mf_frame *frame, const char *name, const mf_tensor *tensor, int rank) {
    MF_REAL_CHECK(frame, tensor->rank == rank, "`%s` must have rank %d, not %d", name, rank,
                  tensor->rank);
    return MF_OK;
}

mf_status mf_real_check_shape(mf_frame *frame, const char *name, const mf_tensor *tensor,
                              const mf_real_shape *shape) {
    MF_REAL_CHECK(frame, mf_real_has_shape(tensor, shape), "`%s` must have sizes %s, not %s", name,
                  mf_real_show_sizes(frame, shape->rank, shape->sizes),
                  mf_real_show_shape(frame, tensor));
    return MF_OK;
}

mf_status mf_real_check_dtype(mf_frame *frame, mf_dtype dtype, mf_dtype_set supported) {
    MF_REAL_CHECK(frame, mf_dtype_in(dtype, supported), "%s does not take %s", frame->op->base,
                  mf_dtypes[dtype].name);
    return MF_OK;
}

mf_status mf_real_check_same_dtype(mf_frame *frame, const mf_tensor *a, const mf_tensor *b) {
    MF_REAL_CHECK(frame, a->dtype == b->dtype, "operands must have one dtype, but are %s and %s",
                  mf_dtypes[a->dtype].name, mf_dtypes[b->dtype].name);
    return MF_OK;
}

mf_status mf_real_check_out_dtype(mf_frame *frame, const mf_tensor *out, mf_dtype dtype) {
    MF_REAL_CHECK(frame, !out || out->dtype == dtype, "the destination must be %s, not %s",
                  mf_dtypes[dtype].name, mf_dtypes[out->dtype].name);
    return MF_OK;
}

const char *mf_real_show_sizes(mf_frame *frame, int rank, const int64_t *sizes) {
    char text[MF_MAX_RANK * sizeof ", -9223372036854775808" + 1] = "";
    size_t length = 0;
    for (int d = 0; d < rank; d++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%" PRId64, d ? ", " : "",
                                   sizes[d]);
    return mf_arena_printf(frame->arena, "[%s]", text);
}
