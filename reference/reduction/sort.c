// sort and topk along one dim. Equal elements keep their order, and NaN counts as the largest.
#include <stdlib.h>

#include "reference/families.h"
#include "reference/reduction/slices.h"

typedef struct entry {
    mf_scalar value;
    int64_t index;
} entry;

static int compare(const entry *a, const entry *b, int direction) {
    int order = mf_real_sorts_before(b->value, a->value) - mf_real_sorts_before(a->value, b->value);
    return order ? order * direction : (a->index > b->index) - (a->index < b->index);
}

static int ascending(const void *a, const void *b) {
    return compare(a, b, 1);
}

static int descending(const void *a, const void *b) {
    return compare(a, b, -1);
}

// Sorts each slice, and stores as many of its first elements as `values` and `indices` hold.
static mf_status return_sorted(mf_frame *frame, int dim, bool is_descending, mf_tensor *values,
                               mf_tensor *indices) {
    if (mf_real_is_empty(values))
        return mf_real_return_pair(frame, values, indices);
    mf_real_slices from = mf_real_slices_of(frame->args[0].tensor, 1U << dim);
    mf_real_slices to = mf_real_slices_of(values, 1U << dim);
    mf_tensor index_slice = mf_real_slices_of(indices, 1U << dim).slice;
    int64_t length = from.slice.sizes[0];
    entry *entries;
    MF_TRY(mf_real_scratch(frame, length, sizeof *entries, &entries));
    MF_REAL_EACH(at, &from.starts, &to.starts) {
        from.slice.offset = at->offsets[0];
        to.slice.offset = index_slice.offset = at->offsets[1];
        for (int64_t i = 0; i < length; i++)
            entries[i] = (entry){mf_real_item(&from.slice, i), i};
        qsort(entries, (size_t)length, sizeof *entries, is_descending ? descending : ascending);
        for (int64_t i = 0; i < to.slice.sizes[0]; i++) {
            mf_real_set_item(&to.slice, i, entries[i].value);
            mf_real_set_item(&index_slice, i, mf_scalar_int(entries[i].index));
        }
    }
    return mf_real_return_pair(frame, values, indices);
}

static mf_status sort(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    const mf_value *last = &frame->args[frame->op->schema.argument_count - 1];
    int dim;
    mf_tensor *values, *indices;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(last - 1), self->rank, &dim));
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_REAL_ORDERED));
    MF_TRY(mf_real_new_like(frame, self, self->dtype, MF_PRESERVE_FORMAT, &values));
    MF_TRY(mf_real_new_like(frame, self, MF_I64, MF_PRESERVE_FORMAT, &indices));
    return return_sorted(frame, dim, last->boolean, values, indices);
}

static mf_status topk(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    int64_t k = mf_real_int(&frame->args[1]);
    int dim;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[2]), self->rank, &dim));
    MF_REAL_CHECK(frame, k >= 0 && k <= mf_real_size(self, dim),
                  "`k` must be from 0 to %" PRId64 ", the size of dim %d, not %" PRId64,
                  mf_real_size(self, dim), dim, k);
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_REAL_REALS));
    mf_real_shape shape = mf_real_shape_of(self);
    shape.sizes[dim] = k;
    mf_tensor *values, *indices;
    MF_TRY(mf_real_new(frame, self->dtype, shape, &values));
    MF_TRY(mf_real_new(frame, MF_I64, shape, &indices));
    return return_sorted(frame, dim, frame->args[3].boolean, values, indices);
}

const mf_real_row mf_real_sort_rows[] = {
    {"sort", sort},
    {"topk", topk},
    {NULL},
};
