// gather, scatter and the index_* ops, which read or write along one dim at the positions in an
// index tensor.
#include "reference/families.h"
#include "reference/index/index.h"

// Combines the element in the destination with the one being written to it.
typedef mf_scalar combiner(mf_scalar old, mf_scalar new);

static mf_scalar replace(mf_scalar old, mf_scalar new) {
    (void)old;
    return new;
}

// Finds the storage offset of the element of `indexed` that the current index selects. The
// iterator's first two tensors must be the index, and `indexed` with stride 0 along `dim`.
static mf_status indexed_offset(mf_frame *frame, const mf_real_iterator *at,
                                const mf_tensor *indexed, int dim, int64_t *offset) {
    int64_t index = mf_real_get(at, 0).integer;
    MF_TRY(mf_real_check_index(frame, index, dim, indexed->sizes[dim]));
    *offset = at->offsets[1] + index * indexed->strides[dim];
    return MF_OK;
}

static mf_tensor with_zero_stride(const mf_tensor *tensor, int dim) {
    mf_tensor view = *tensor;
    view.strides[dim] = 0;
    return view;
}

// The tensors have the same rank, of at least 1. The loop runs over the shape of `index`.
static mf_status gather_into(mf_frame *frame, const mf_tensor *out, const mf_tensor *source,
                             int dim, const mf_tensor *index) {
    mf_tensor base = with_zero_stride(source, dim);
    MF_REAL_EACH(at, index, &base, out) {
        int64_t offset;
        MF_TRY(indexed_offset(frame, at, source, dim, &offset));
        mf_real_put(at, 2, mf_real_load(source, offset));
    }
    return MF_OK;
}

// The tensors are as for gather_into, except that `source` may also have rank 0.
static mf_status scatter_into(mf_frame *frame, const mf_tensor *out, const mf_tensor *source,
                              int dim, const mf_tensor *index, combiner *combine) {
    mf_tensor base = with_zero_stride(out, dim);
    MF_REAL_EACH(at, index, &base, source) {
        int64_t offset;
        MF_TRY(indexed_offset(frame, at, out, dim, &offset));
        mf_real_store(out, offset, combine(mf_real_load(out, offset), mf_real_get(at, 2)));
    }
    return MF_OK;
}

// Checks that `index` is no larger than `tensor` in every dim but `free_dim`, as gather_shape_check
// and scatter_shape_check do.
static mf_status check_index_shape(mf_frame *frame, const mf_tensor *index, const mf_tensor *tensor,
                                   int free_dim) {
    MF_REAL_CHECK(frame, index->rank == tensor->rank, "an index of rank %d does not suit rank %d",
                  index->rank, tensor->rank);
    for (int d = 0; d < index->rank; d++)
        MF_REAL_CHECK(frame, d == free_dim || index->sizes[d] <= tensor->sizes[d],
                      "the index has size %" PRId64 " in dim %d, more than %" PRId64,
                      index->sizes[d], d, tensor->sizes[d]);
    return MF_OK;
}

// The arguments (self, dim, index), with rank 0 raised to 1.
typedef struct dim_arguments {
    mf_tensor self, index;
    int dim;
} dim_arguments;

// Eager checks neither the dtype nor the shape of an empty index.
static mf_status read_dim_arguments(mf_frame *frame, dim_arguments *a) {
    a->self = mf_real_at_least_1d(frame->args[0].tensor);
    a->index = mf_real_at_least_1d(frame->args[2].tensor);
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1]), a->self.rank, &a->dim));
    if (mf_real_is_empty(&a->index))
        return MF_OK;
    MF_TRY(mf_real_check_index_dtype(frame, &a->index));
    MF_TRY(mf_real_check_dtype(frame, a->self.dtype, MF_REAL_STANDARD));
    return check_index_shape(frame, &a->index, &a->self, a->dim);
}

static mf_status gather(mf_frame *frame) {
    dim_arguments a;
    mf_tensor *result;
    MF_TRY(read_dim_arguments(frame, &a));
    MF_TRY(mf_real_new(frame, a.self.dtype, mf_real_shape_of(frame->args[2].tensor), &result));
    if (!mf_real_is_empty(result))
        MF_TRY(gather_into(frame, result, &a.self, a.dim, &a.index));
    return mf_real_return(frame, result);
}

// Returns `self` for an in-place call and otherwise a contiguous copy, and makes `a->self` that.
static mf_status return_destination(mf_frame *frame, dim_arguments *a) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_tensor *result = mf_real_destination(frame);
    if (!result)
        MF_TRY(mf_real_clone(frame, self, self->dtype, MF_CONTIGUOUS_FORMAT, &result));
    MF_TRY(mf_real_check_no_internal_overlap(frame, result));
    for (const mf_value *read = &frame->args[2]; read <= &frame->args[3]; read++) {
        if (read->kind == MF_VALUE_TENSOR)
            MF_TRY(mf_real_check_no_overlap(frame, result, read->tensor));
    }
    a->self = mf_real_at_least_1d(result);
    return mf_real_return(frame, result);
}

static mf_status prepare_scatter(mf_frame *frame, dim_arguments *a, mf_tensor *source) {
    MF_TRY(read_dim_arguments(frame, a));
    if (frame->args[3].kind == MF_VALUE_TENSOR) {
        *source = mf_real_at_least_1d(frame->args[3].tensor);
        MF_TRY(mf_real_check_same_dtype(frame, &a->self, source));
        if (!mf_real_is_empty(&a->index))
            MF_TRY(check_index_shape(frame, &a->index, source, -1));
    }
    return return_destination(frame, a);
}

static mf_status scatter_with(mf_frame *frame, combiner *combine) {
    dim_arguments a;
    mf_tensor source, *number;
    MF_TRY(prepare_scatter(frame, &a, &source));
    if (mf_real_is_empty(&a.index))
        return MF_OK;
    if (mf_value_is_number(&frame->args[3])) {
        mf_scalar value = mf_value_to_scalar(&frame->args[3]);
        MF_TRY(mf_real_checked_convert(frame, value, a.self.dtype, &value));
        MF_TRY(mf_real_as_tensor(frame, &frame->args[3], &number));
        source = *number;
    }
    return scatter_into(frame, &a.self, &source, a.dim, &a.index, combine);
}

static mf_status scatter(mf_frame *frame) {
    return scatter_with(frame, replace);
}

static mf_status scatter_add(mf_frame *frame) {
    return scatter_with(frame, mf_real_plus);
}

static const struct reduction {
    const char *name;
    combiner *combine;
    mf_dtype_set dtypes;
    bool averages;
} reductions[] = {
    {"sum", mf_real_plus, MF_REAL_STANDARD},   {"mean", mf_real_plus, MF_REAL_NUMBERS, true},
    {"prod", mf_real_times, MF_REAL_STANDARD}, {"amax", mf_real_larger, MF_REAL_ORDERED},
    {"max", mf_real_larger, MF_REAL_ORDERED},  {"amin", mf_real_smaller, MF_REAL_ORDERED},
    {"min", mf_real_smaller, MF_REAL_ORDERED},
};

// The mean of integers is rounded down.
static mf_scalar average(mf_scalar sum, int64_t count) {
    if (sum.category == MF_INTEGER)
        return mf_scalar_int(sum.integer / count - (sum.integer % count < 0));
    return mf_real_scaled(sum, 1 / (double)count);
}

static mf_status scatter_reduce(mf_frame *frame) {
    const struct reduction *r = reductions;
    while (r < reductions + MF_COUNT(reductions) && strcmp(r->name, frame->args[4].string) != 0)
        r++;
    MF_REAL_CHECK(frame, r < reductions + MF_COUNT(reductions), "unknown reduction '%s'",
                  frame->args[4].string);
    dim_arguments a;
    mf_tensor source, *counts;
    MF_TRY(prepare_scatter(frame, &a, &source));
    if (!mf_real_is_empty(&a.index) || r->averages)
        MF_TRY(mf_real_check_dtype(frame, a.self.dtype, r->dtypes));
    if (mf_real_is_empty(&a.index))
        return MF_OK;
    MF_TRY(mf_real_new(frame, MF_I64, mf_real_shape_of(&a.self), &counts));
    mf_real_fill(counts, mf_scalar_int(frame->args[5].boolean));
    mf_tensor base = with_zero_stride(&a.self, a.dim), tallies = with_zero_stride(counts, a.dim);
    MF_REAL_EACH(at, &a.index, &base, &source, &tallies) {
        int64_t offset;
        MF_TRY(indexed_offset(frame, at, &a.self, a.dim, &offset));
        int64_t tally = at->offsets[3] + mf_real_get(at, 0).integer * counts->strides[a.dim];
        int64_t count = mf_real_load(counts, tally).integer;
        combiner *combine = count ? r->combine : replace;
        mf_real_store(&a.self, offset, combine(mf_real_load(&a.self, offset), mf_real_get(at, 2)));
        mf_real_store(counts, tally, mf_scalar_int(count + 1));
    }
    MF_REAL_EACH(at, &a.self, counts) {
        if (r->averages && mf_real_get(at, 1).integer > 1)
            mf_real_put(at, 0, average(mf_real_get(at, 0), mf_real_get(at, 1).integer));
    }
    return MF_OK;
}

// Expands a vector of indices along `dim` over the other dims of `slices`.
static mf_tensor expand_index(const mf_tensor *vector, const mf_tensor *slices, int dim) {
    mf_tensor index = *vector;
    index.rank = slices->rank;
    for (int d = 0; d < slices->rank; d++) {
        index.sizes[d] = slices->sizes[d];
        index.strides[d] = d == dim && vector->rank ? vector->strides[0] : 0;
    }
    return index;
}

static mf_status check_vector(mf_frame *frame, const mf_tensor *index) {
    MF_REAL_CHECK(frame, index->rank <= 1, "`index` must have rank 1 at most, not %d", index->rank);
    return mf_real_check_index_dtype(frame, index);
}

// index_select and index_add check every index, even when the slices that they select are empty.
static mf_status check_positions(mf_frame *frame, const mf_tensor *index, int dim, int64_t size) {
    MF_REAL_CHECK(frame, size > 0 || mf_real_is_empty(index), "dim %d is empty, and takes no index",
                  dim);
    MF_REAL_EACH(at, index) {
        MF_TRY(mf_real_check_index(frame, mf_real_get(at, 0).integer, dim, size));
    }
    return MF_OK;
}

mf_status mf_real_index_select(mf_frame *frame, const mf_tensor *self, int dim,
                               const mf_tensor *index, mf_tensor **result) {
    MF_TRY(check_vector(frame, index));
    mf_real_shape shape = mf_real_shape_of(self);
    shape.sizes[dim] = mf_real_numel(index);
    MF_REAL_CHECK(frame, self->rank > 0 || shape.sizes[dim] == 1,
                  "a tensor of rank 0 takes one index, not %" PRId64, shape.sizes[dim]);
    MF_TRY(check_positions(frame, index, dim, mf_real_size(self, dim)));
    MF_TRY(mf_real_new(frame, self->dtype, shape, result));
    mf_tensor out = mf_real_at_least_1d(*result), source = mf_real_at_least_1d(self);
    mf_tensor positions = expand_index(index, &out, dim);
    return gather_into(frame, &out, &source, dim, &positions);
}

static mf_status index_select(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    int dim;
    mf_tensor *result;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1]), self->rank, &dim));
    MF_TRY(mf_real_index_select(frame, self, dim, frame->args[2].tensor, &result));
    return mf_real_return(frame, result);
}

// Checks (self, dim, index, source), where `source` holds one slice of `self` per index, and makes
// a copy of `self` the result.
static mf_status prepare_index_update(mf_frame *frame, dim_arguments *a, mf_tensor *source) {
    const mf_tensor *index = frame->args[2].tensor;
    *source = mf_real_at_least_1d(frame->args[3].tensor);
    MF_TRY(return_destination(frame, a));
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1]), a->self.rank, &a->dim));
    MF_TRY(check_vector(frame, index));
    MF_TRY(mf_real_check_same_dtype(frame, &a->self, source));
    mf_real_shape shape = mf_real_shape_of(&a->self);
    shape.sizes[a->dim] = mf_real_numel(index);
    MF_TRY(mf_real_check_shape(frame, "source", source, &shape));
    a->index = expand_index(index, source, a->dim);
    return MF_OK;
}

static mf_status index_copy(mf_frame *frame) {
    dim_arguments a;
    mf_tensor source;
    MF_TRY(prepare_index_update(frame, &a, &source));
    MF_REAL_CHECK(frame, a.index.dtype == MF_I64, "`index` must be i64, not i32");
    return scatter_into(frame, &a.self, &source, a.dim, &a.index, replace);
}

static mf_status index_add(mf_frame *frame) {
    const mf_value *args = frame->args;
    dim_arguments a;
    mf_tensor source, *scaled;
    MF_TRY(prepare_index_update(frame, &a, &source));
    MF_REAL_CHECK(frame, args[0].tensor->rank == args[3].tensor->rank,
                  "`source` must have rank %d, not %d", args[0].tensor->rank, args[3].tensor->rank);
    if (a.self.rank > 1 && (mf_real_is_empty(&a.self) || mf_real_is_empty(&source)))
        return MF_OK;
    mf_scalar alpha;
    MF_TRY(mf_real_checked_convert(frame, mf_value_to_scalar(&args[4]), source.dtype, &alpha));
    MF_TRY(check_positions(frame, args[2].tensor, a.dim, a.self.sizes[a.dim]));
    MF_TRY(mf_real_new(frame, source.dtype, mf_real_shape_of(&source), &scaled));
    MF_REAL_EACH(at, scaled, &source) {
        mf_real_put(at, 0, mf_real_times(mf_real_get(at, 1), alpha));
    }
    return scatter_into(frame, &a.self, scaled, a.dim, &a.index, mf_real_plus);
}

// A negative index counts from the end, and a new result has the layout of `self`.
static mf_status index_fill(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor, *index = frame->args[2].tensor;
    mf_tensor *result = mf_real_destination(frame);
    mf_scalar value;
    int dim;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1]), self->rank, &dim));
    MF_TRY(check_vector(frame, index));
    MF_REAL_CHECK(frame, index->dtype == MF_I64, "`index` must be i64, not i32");
    MF_REAL_CHECK(frame,
                  mf_real_is_complex(self->dtype) ||
                      !mf_real_is_complex(mf_real_dtype_of(&frame->args[3])),
                  "a complex value cannot fill a real tensor");
    MF_TRY(mf_real_read_fill_value(frame, &frame->args[3], self->dtype, &value));
    if (!result)
        MF_TRY(mf_real_clone(frame, self, self->dtype, MF_PRESERVE_FORMAT, &result));
    MF_TRY(mf_real_check_no_overlap(frame, result, index));
    mf_tensor out = mf_real_at_least_1d(result), slice = mf_real_narrowed(&out, dim, 0, 1);
    int64_t size = out.sizes[dim];
    for (int64_t i = 0; i < mf_real_numel(index) && !mf_real_is_empty(&slice); i++) {
        int64_t position = mf_real_item(index, i).integer;
        position += position < 0 && position >= -size ? size : 0;
        MF_TRY(mf_real_check_index(frame, position, dim, size));
        slice = mf_real_narrowed(&out, dim, position, 1);
        mf_real_fill(&slice, value);
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_gather_rows[] = {
    {"gather", gather},           {"index_add", index_add},           {"index_copy", index_copy},
    {"index_fill", index_fill},   {"index_select", index_select},     {"scatter", scatter},
    {"scatter_add", scatter_add}, {"scatter_reduce", scatter_reduce}, {NULL},
};
