// Views that cut a tensor into a list of pieces.
#include "reference/families.h"

// The last piece may be shorter.
static mf_status split_evenly(mf_frame *frame, int dim, int64_t length, int64_t count) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_value *pieces;
    MF_TRY(mf_real_return_list(frame, count, &pieces));
    for (int64_t i = 0; i < count; i++) {
        int64_t start = i * length, left = self->sizes[dim] - start;
        MF_TRY(mf_real_view_as_value(
            frame, mf_real_narrowed(self, dim, start, mf_min(length, left)), &pieces[i]));
    }
    return MF_OK;
}

// The checks and the number of pieces are those of ATen's get_num_splits.
static mf_status split(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    int dim;
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, mf_real_int(&frame->args[2]), self, &dim));
    int64_t size = self->sizes[dim], length = mf_real_int(&frame->args[1]);
    MF_REAL_CHECK(frame, length > 0 || (length == 0 && size == 0),
                  "dim %d of size %" PRId64 " cannot be split into pieces of %" PRId64, dim, size,
                  length);
    return split_evenly(frame, dim, length, size ? mf_real_ceil_div(size, length) : 1);
}

static mf_status chunk(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    int dim;
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, mf_real_int(&frame->args[2]), self, &dim));
    int64_t size = self->sizes[dim], chunks = mf_real_int(&frame->args[1]);
    MF_REAL_CHECK(frame, chunks > 0, "`chunks` must be positive, not %" PRId64, chunks);
    int64_t length = mf_real_ceil_div(size, chunks);
    return split_evenly(frame, dim, length, size ? mf_real_ceil_div(size, length) : chunks);
}

static mf_status split_with_sizes(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    const mf_value *lengths = &frame->args[1];
    int dim;
    mf_value *pieces;
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, mf_real_int(&frame->args[2]), self, &dim));
    MF_TRY(mf_real_return_list(frame, lengths->count, &pieces));
    int64_t start = 0, size = self->sizes[dim];
    for (int i = 0; i < lengths->count; i++) {
        int64_t length = mf_real_int(&lengths->items[i]);
        MF_REAL_CHECK(frame, length >= 0 && length <= size - start,
                      "piece %d, of %" PRId64 ", does not fit in dim %d of size %" PRId64, i,
                      length, dim, size);
        MF_TRY(
            mf_real_view_as_value(frame, mf_real_narrowed(self, dim, start, length), &pieces[i]));
        start += length;
    }
    MF_REAL_CHECK(frame, start == size,
                  "the pieces add up to %" PRId64 ", but dim %d has size %" PRId64, start, dim,
                  size);
    return MF_OK;
}

static mf_status unbind(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    int dim;
    mf_value *pieces;
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, mf_real_int(&frame->args[1]), self, &dim));
    MF_TRY(mf_real_return_list(frame, self->sizes[dim], &pieces));
    for (int64_t i = 0; i < self->sizes[dim]; i++)
        MF_TRY(mf_real_view_as_value(frame, mf_real_selected(self, dim, i), &pieces[i]));
    return MF_OK;
}

const mf_real_row mf_real_split_rows[] = {
    {"chunk", chunk, MF_REAL_METADATA_ONLY},
    {"split", split, MF_REAL_METADATA_ONLY},
    {"split_with_sizes", split_with_sizes, MF_REAL_METADATA_ONLY},
    {"unbind", unbind, MF_REAL_METADATA_ONLY},
    {NULL},
};
