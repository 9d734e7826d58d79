// The `unique` ops, which drop repeated elements or slices. No NaN counts as equal to another.
#include <stdlib.h>

#include "reference/families.h"

// One row of a contiguous matrix.
typedef struct row {
    const mf_tensor *matrix;
    int64_t index;
} row;

static mf_scalar element(row r, int64_t column) {
    return mf_real_load(r.matrix, r.index * r.matrix->sizes[1] + column);
}

static int compare_rows(const void *first, const void *second) {
    row a = *(const row *)first, b = *(const row *)second;
    for (int64_t i = 0; i < a.matrix->sizes[1]; i++) {
        mf_scalar x = element(a, i), y = element(b, i);
        int order = mf_real_sorts_before(y, x) - mf_real_sorts_before(x, y);
        if (order)
            return order;
    }
    return (a.index > b.index) - (a.index < b.index);
}

static bool rows_equal(row a, row b) {
    for (int64_t i = 0; i < a.matrix->sizes[1]; i++) {
        if (!mf_real_equal(element(a, i), element(b, i)))
            return false;
    }
    return true;
}

typedef struct groups {
    mf_tensor *values, *inverse, *counts;
} groups;

// Groups the equal neighbours among the slices of `slices` along dim 0, after sorting if asked.
static mf_status group_slices(mf_frame *frame, const mf_tensor *slices, bool sorts, groups *g) {
    MF_TRY(mf_real_check_dtype(frame, slices->dtype, MF_REAL_ORDERED));
    int64_t count = slices->sizes[0], found = 0;
    mf_tensor *matrix;
    row *rows;
    MF_TRY(mf_real_clone(frame, slices, slices->dtype, MF_CONTIGUOUS_FORMAT, &matrix));
    MF_TRY(mf_real_resize(frame, matrix, (mf_real_shape){2, {count, matrix->strides[0]}}));
    MF_TRY(mf_real_new(frame, MF_I64, (mf_real_shape){1, {count}}, &g->inverse));
    MF_TRY(mf_real_scratch(frame, count, sizeof *rows, &rows));
    for (int64_t i = 0; i < count; i++)
        rows[i] = (row){matrix, i};
    if (sorts)
        qsort(rows, (size_t)count, sizeof *rows, compare_rows);
    for (int64_t i = 0; i < count; i++) {
        found += i == 0 || !rows_equal(rows[i - 1], rows[i]);
        mf_real_store(g->inverse, rows[i].index, mf_scalar_int(found - 1));
    }
    mf_real_shape shape = mf_real_shape_of(slices);
    shape.sizes[0] = found;
    MF_TRY(mf_real_new(frame, slices->dtype, shape, &g->values));
    MF_TRY(mf_real_new(frame, MF_I64, (mf_real_shape){1, {found}}, &g->counts));
    for (int64_t i = count - 1; i >= 0; i--) {
        int64_t group = mf_real_load(g->inverse, i).integer;
        mf_tensor to = mf_real_selected(g->values, 0, group), from = mf_real_selected(slices, 0, i);
        mf_real_copy(&to, &from);
        mf_real_add_at(g->counts, group, mf_scalar_int(1));
    }
    return MF_OK;
}

static mf_status return_groups(mf_frame *frame, groups g) {
    frame->results[2] = mf_value_tensor(g.counts);
    return mf_real_return_pair(frame, g.values, g.inverse);
}

// `flags` points to return_inverse and return_counts. A result whose flag is false is empty.
static mf_status unique_elements(mf_frame *frame, bool sorts, const mf_value *flags) {
    const mf_tensor *self = frame->args[0].tensor;
    const mf_real_shape empty = {1, {0}};
    mf_tensor elements;
    groups g;
    MF_TRY(mf_real_flatten(frame, self, &elements));
    MF_TRY(group_slices(frame, &elements, sorts, &g));
    MF_TRY(flags[0].boolean ? mf_real_resize(frame, g.inverse, mf_real_shape_of(self))
                            : mf_real_new(frame, MF_I64, empty, &g.inverse));
    if (!flags[1].boolean)
        MF_TRY(mf_real_new(frame, MF_I64, empty, &g.counts));
    return return_groups(frame, g);
}

static mf_tensor movedim(const mf_tensor *tensor, int from, int to) {
    mf_tensor rest = mf_real_without_dims(tensor, 1U << from), view = mf_real_unsqueezed(&rest, to);
    view.sizes[to] = tensor->sizes[from];
    view.strides[to] = tensor->strides[from];
    return view;
}

// ATen's _unique_dim_cpu_template returns the inverse and the counts whatever the flags say.
static mf_status unique_slices(mf_frame *frame, bool sorts, int64_t given_dim) {
    const mf_tensor *self = frame->args[0].tensor;
    int dim;
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, given_dim, self, &dim));
    for (int d = 0; d < self->rank; d++)
        MF_REAL_CHECK(frame, d == dim || self->sizes[d] > 0, "the slices are empty in dim %d", d);
    mf_tensor slices = movedim(self, dim, 0);
    groups g;
    MF_TRY(group_slices(frame, &slices, sorts, &g));
    *g.values = movedim(g.values, 0, dim);
    if (mf_real_is_empty(self))
        mf_real_lay_out_contiguous(g.values);
    return return_groups(frame, g);
}

// On the CPU the result is sorted, whatever `sorted` says.
static mf_status unique(mf_frame *frame) {
    return unique_elements(frame, true, &frame->args[2]);
}

static mf_status unique_dim(mf_frame *frame) {
    return unique_slices(frame, true, mf_real_int(&frame->args[1]));
}

static mf_status unique_consecutive(mf_frame *frame) {
    const mf_value *dim = &frame->args[3];
    if (mf_value_is_none(dim) || (mf_real_int(dim) == 0 && frame->args[0].tensor->rank == 1))
        return unique_elements(frame, false, &frame->args[1]);
    return unique_slices(frame, false, mf_real_int(dim));
}

const mf_real_row mf_real_unique_rows[] = {
    {"_unique2", unique},
    {"unique_consecutive", unique_consecutive},
    {"unique_dim", unique_dim},
    {NULL},
};
