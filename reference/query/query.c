// Ops that ask about a tensor's metadata, and the assertions on a tensor.
#include "reference/families.h"

static mf_status return_value(mf_frame *frame, mf_value value) {
    frame->results[0] = value;
    return MF_OK;
}

static mf_status is_pinned(mf_frame *frame) {
    return return_value(frame, mf_value_bool(false));
}

static mf_status is_same_size(mf_frame *frame) {
    const mf_value *args = frame->args;
    return return_value(frame, mf_value_bool(mf_real_same_shape(args[0].tensor, args[1].tensor)));
}

static mf_status is_contiguous(mf_frame *frame) {
    mf_memory_format format = mf_real_format_argument(frame, MF_CONTIGUOUS_FORMAT);
    return return_value(frame, mf_value_bool(mf_real_is_in_format(frame->args[0].tensor, format)));
}

// TensorImpl's is_strides_like is always false for the contiguous format.
static mf_status is_strides_like(mf_frame *frame) {
    mf_memory_format own = mf_real_suggested_format(frame->args[0].tensor);
    return return_value(
        frame, mf_value_bool(own != MF_CONTIGUOUS_FORMAT && own == frame->args[1].memory_format));
}

static mf_status is_dense(mf_frame *frame) {
    return return_value(frame, mf_value_bool(mf_real_is_dense(frame->args[0].tensor)));
}

static mf_status get_rank(mf_frame *frame) {
    return return_value(frame, mf_value_int(frame->args[0].tensor->rank));
}

static mf_status layout(mf_frame *frame) {
    return return_value(frame, mf_value_int(MF_STRIDED));
}

static mf_status numel(mf_frame *frame) {
    return return_value(frame, mf_value_int(mf_real_numel(frame->args[0].tensor)));
}

static mf_status storage_offset(mf_frame *frame) {
    return return_value(frame, mf_value_int(frame->args[0].tensor->offset));
}

// An overload with no `dim` returns the list for all dims.
static mf_status return_for_dim(mf_frame *frame, const int64_t *values) {
    if (frame->op->schema.argument_count == 1) {
        mf_value *items;
        MF_TRY(mf_real_return_list(frame, frame->args[0].tensor->rank, &items));
        for (int d = 0; d < frame->results[0].count; d++)
            items[d] = mf_value_int(values[d]);
        return MF_OK;
    }
    int dim;
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, mf_real_int(&frame->args[1]), frame->args[0].tensor,
                                      &dim));
    return return_value(frame, mf_value_int(values[dim]));
}

static mf_status size(mf_frame *frame) {
    return return_for_dim(frame, frame->args[0].tensor->sizes);
}

static mf_status stride(mf_frame *frame) {
    return return_for_dim(frame, frame->args[0].tensor->strides);
}

static bool is_none_or_equal(const mf_value *list, int rank, const int64_t *values) {
    if (mf_value_is_none(list))
        return true;
    bool equal = list->count == rank;
    for (int d = 0; equal && d < rank; d++)
        equal = mf_real_int(&list->items[d]) == values[d];
    return equal;
}

static mf_status assert_metadata(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *a = args[0].tensor;
    MF_REAL_CHECK(frame, is_none_or_equal(&args[1], a->rank, a->sizes), "the sizes are %s",
                  mf_real_show_shape(frame, a));
    MF_REAL_CHECK(frame, is_none_or_equal(&args[2], a->rank, a->strides), "the strides are %s",
                  mf_real_show_sizes(frame, a->rank, a->strides));
    MF_REAL_CHECK(frame, mf_real_dtype_or(&args[3], a->dtype) == a->dtype, "the dtype is %s",
                  mf_dtypes[a->dtype].name);
    return MF_OK;
}

static mf_status assert_async(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    MF_REAL_CHECK(frame, mf_real_numel(self) == 1, "`self` must have one element");
    MF_REAL_CHECK_CONTENTS(frame, mf_scalar_to_bool(mf_real_load(self, self->offset)),
                           "the assertion fails");
    return MF_OK;
}

const mf_real_row mf_real_query_rows[] = {
    {"_assert_async", assert_async},
    {"_assert_tensor_metadata", assert_metadata, MF_REAL_METADATA_ONLY},
    {"dim", get_rank, MF_REAL_METADATA_ONLY},
    {"is_contiguous", is_contiguous, MF_REAL_METADATA_ONLY},
    {"is_non_overlapping_and_dense", is_dense, MF_REAL_METADATA_ONLY},
    {"is_pinned", is_pinned, MF_REAL_METADATA_ONLY},
    {"is_same_size", is_same_size, MF_REAL_METADATA_ONLY},
    {"is_strides_like_format", is_strides_like, MF_REAL_METADATA_ONLY},
    {"numel", numel, MF_REAL_METADATA_ONLY},
    {"prim.layout", layout, MF_REAL_METADATA_ONLY},
    {"size", size, MF_REAL_METADATA_ONLY},
    {"storage_offset", storage_offset, MF_REAL_METADATA_ONLY},
    {"stride", stride, MF_REAL_METADATA_ONLY},
    {"sym_is_contiguous", is_contiguous, MF_REAL_METADATA_ONLY},
    {"sym_numel", numel, MF_REAL_METADATA_ONLY},
    {"sym_size", size, MF_REAL_METADATA_ONLY},
    {"sym_storage_offset", storage_offset, MF_REAL_METADATA_ONLY},
    {"sym_stride", stride, MF_REAL_METADATA_ONLY},
    {NULL},
};
