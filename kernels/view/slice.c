// Views that pick some of the elements, such as `select`, `slice` and `split` (TensorShape.cpp).
#include "kernels/view/view.h"

// Makes a negative index count from the end. For an unbacked index of unknown sign, the result is
// an expression that is right for both signs, so it needs no guard.
static mf_size wrap_index(mf_size index, mf_size size) {
    if (mf_decide_or(mf_ge(index, mf_int(0)), false))
        return index;
    if (mf_decide_or(mf_lt(index, mf_int(0)), false))
        return mf_size_add(index, size);
    mf_size sign = mf_size_max(mf_size_min(index, mf_int(0)), mf_int(-1));
    return mf_size_sub(index, mf_size_mul(sign, size));
}

// Checks that `index` is in [-size, last].
static mf_status check_index(mf_meta_call *call, mf_size index, int dim, mf_size size,
                             mf_size last) {
    if (!mf_require(mf_ge(index, mf_size_sub(mf_int(0), size))) || !mf_require(mf_le(index, last)))
        return mf_meta_invalid(call, "index %s is out of range for size %s at dim %d",
                               mf_meta_size_text(call, index), mf_meta_size_text(call, size), dim);
    return MF_OK;
}

mf_status mf_meta_apply_select(mf_meta_call *call, mf_fake_tensor *view, const mf_value *args) {
    int dim;
    MF_TRY(mf_meta_existing_dim(call, args[0].integer.value, view->rank, &dim));
    mf_size index = args[1].integer, size = view->sizes[dim];
    MF_TRY(check_index(call, index, dim, size, mf_size_sub(size, mf_int(1))));
    mf_meta_select(view, dim, wrap_index(index, size));
    return MF_OK;
}

// Wraps the start or end of a slice, and clamps it to [0, size].
static mf_size slice_bound(const mf_value *end, mf_size size, mf_size absent) {
    if (mf_value_is_none(end))
        return absent;
    return mf_size_min(mf_size_max(wrap_index(end->integer, size), mf_int(0)), size);
}

mf_status mf_meta_apply_slice(mf_meta_call *call, mf_fake_tensor *view, const mf_value *args) {
    int dim;
    MF_TRY(mf_meta_existing_dim(call, args[0].integer.value, view->rank, &dim));
    mf_size size = view->sizes[dim], step = args[3].integer;
    MF_TRY(mf_meta_expect_at_least(call, "step", step, 1));
    mf_size start = slice_bound(&args[1], size, mf_int(0));
    mf_size span = mf_size_max(mf_size_sub(slice_bound(&args[2], size, size), start), mf_int(0));
    mf_size length = mf_meta_ceil_div(span, step);
    mf_meta_narrow(view, dim, start, length);
    view->strides[dim] = mf_size_mul(view->strides[dim], step);
    if (mf_size_is_invalid(view->strides[dim]))
        return mf_meta_refuse_overflow(call, "the strides of the slice");
    return MF_OK;
}

mf_status mf_meta_apply_diagonal(mf_meta_call *call, mf_fake_tensor *view, const mf_value *args) {
    int rows, columns;
    MF_TRY(mf_meta_wrap_dim(call, args[1].integer.value, view->rank, &rows));
    MF_TRY(mf_meta_wrap_dim(call, args[2].integer.value, view->rank, &columns));
    if (rows == columns)
        return mf_meta_invalid(call, "dim1 and dim2 are both %d", rows);
    int64_t offset = args[0].integer.value;
    int shifted = offset >= 0 ? columns : rows, other = offset >= 0 ? rows : columns;
    mf_size shift = mf_int(offset >= 0 ? offset : -mf_max(offset, -INT64_MAX));
    mf_size length = mf_size_min(mf_size_sub(view->sizes[shifted], shift), view->sizes[other]);
    length = mf_size_max(length, mf_int(0));
    if (offset != 0 && !mf_meta_is_zero(length))
        mf_meta_narrow(view, shifted, shift, length);
    mf_size stride = mf_size_add(view->strides[rows], view->strides[columns]);
    if (mf_size_is_invalid(stride))
        return mf_meta_refuse_overflow(call, "the strides of the diagonal");
    mf_meta_remove_dim(view, (int)mf_max(rows, columns));
    mf_meta_remove_dim(view, (int)mf_min(rows, columns));
    mf_meta_insert_dim(view, view->rank, length, stride);
    return MF_OK;
}

// Models at::native::setStrided, with the check of checkInBoundsForStorage.
mf_status mf_meta_apply_as_strided(mf_meta_call *call, mf_fake_tensor *view, const mf_value *args) {
    if (args[0].count != args[1].count)
        return mf_meta_invalid(call, "%d sizes have %d strides", args[0].count, args[1].count);
    mf_meta_shape shape, strides;
    MF_TRY(mf_meta_read_shape(call, &args[0], &shape));
    MF_TRY(mf_meta_read_shape(call, &args[1], &strides));
    view->rank = 0;
    for (int d = 0; d < shape.rank; d++)
        mf_meta_insert_dim(view, d, shape.sizes[d], strides.sizes[d]);
    if (!mf_value_is_none(&args[2]))
        view->offset = args[2].integer;
    MF_TRY(mf_meta_expect_at_least(call, "storage_offset", view->offset, 0));
    mf_size extent = mf_meta_required_bytes(view);
    if (mf_size_is_invalid(extent))
        return mf_meta_refuse_overflow(call, "the bytes that the view reaches");
    if (!mf_require(mf_le(extent, view->storage->nbytes)))
        return mf_meta_invalid(call, "the view reaches %s bytes into a storage of %s",
                               mf_meta_size_text(call, extent),
                               mf_meta_size_text(call, view->storage->nbytes));
    return MF_OK;
}

mf_status mf_meta_apply_unfold(mf_meta_call *call, mf_fake_tensor *view, const mf_value *args) {
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, args[0].integer.value, view->rank, &dim));
    mf_size size = mf_meta_size_at(view, dim);
    mf_size window = args[1].integer, step = args[2].integer;
    MF_TRY(mf_meta_expect_at_least(call, "size", window, 0));
    MF_TRY(mf_meta_expect_at_least(call, "step", step, 1));
    if (!mf_require(mf_le(window, size)))
        return mf_meta_invalid(call, "a window of %s does not fit in size %s at dim %d",
                               mf_meta_size_text(call, window), mf_meta_size_text(call, size), dim);
    MF_TRY(mf_meta_check_rank(call, view->rank + 1));
    mf_size stride = view->rank ? view->strides[dim] : mf_int(1);
    if (view->rank) {
        view->sizes[dim] = mf_size_add(mf_size_div(mf_size_sub(size, window), step), mf_int(1));
        view->strides[dim] = mf_size_mul(stride, step);
    }
    mf_meta_insert_dim(view, view->rank, window, stride);
    return MF_OK;
}

static mf_status return_view(mf_meta_call *call, mf_meta_view_op *apply_view) {
    mf_fake_tensor *result = mf_meta_alias(call, mf_meta_tensor(call, 0));
    MF_TRY(apply_view(call, result, &call->args[1]));
    return mf_meta_return(call, result);
}

static mf_status select_index(mf_meta_call *call) {
    return return_view(call, mf_meta_apply_select);
}

static mf_status slice(mf_meta_call *call) {
    return return_view(call, mf_meta_apply_slice);
}

static mf_status diagonal(mf_meta_call *call) {
    return return_view(call, mf_meta_apply_diagonal);
}

static mf_status as_strided(mf_meta_call *call) {
    return return_view(call, mf_meta_apply_as_strided);
}

static mf_status narrow(mf_meta_call *call) {
    mf_fake_tensor *result = mf_meta_alias(call, mf_meta_tensor(call, 0));
    int dim;
    MF_TRY(mf_meta_existing_dim(call, mf_meta_int(call, 1), result->rank, &dim));
    mf_size size = result->sizes[dim], length = mf_meta_size(call, 3);
    MF_TRY(mf_meta_expect_at_least(call, "length", length, 0));
    MF_TRY(check_index(call, mf_meta_size(call, 2), dim, size, size));
    mf_size start = wrap_index(mf_meta_size(call, 2), size);
    if (!mf_require(mf_le(length, mf_size_sub(size, start))))
        return mf_meta_invalid(call, "%s elements from index %s exceed size %s at dim %d",
                               mf_meta_size_text(call, length), mf_meta_size_text(call, start),
                               mf_meta_size_text(call, size), dim);
    mf_meta_narrow(result, dim, start, length);
    return mf_meta_return(call, result);
}

static mf_status unfold(mf_meta_call *call) {
    return return_view(call, mf_meta_apply_unfold);
}

static mf_value piece(mf_meta_call *call, int dim, mf_size start, mf_size length) {
    mf_fake_tensor *view = mf_meta_alias(call, mf_meta_tensor(call, 0));
    mf_meta_narrow(view, dim, start, length);
    return mf_value_fake(view);
}

// Returns `count` views of `length` along `dim`, except that the last takes what is left.
static mf_status return_pieces(mf_meta_call *call, int dim, mf_size count, mf_size length) {
    mf_value *pieces;
    MF_TRY(mf_meta_return_list(call, count, &pieces));
    mf_size start = mf_int(0), size = mf_meta_tensor(call, 0)->sizes[dim];
    for (int i = 0, last = call->results[0].count - 1; i <= last; i++) {
        pieces[i] = piece(call, dim, start, i < last ? length : mf_size_sub(size, start));
        start = mf_size_add(start, length);
    }
    return MF_OK;
}

// Returns ceil(size / length), but at least 1.
static mf_size count_pieces(mf_size size, mf_size length) {
    mf_size last = mf_size_max(mf_size_sub(size, mf_int(1)), mf_int(0));
    return mf_size_add(mf_size_div(last, length), mf_int(1));
}

static mf_status split(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    int dim;
    MF_TRY(mf_meta_existing_dim(call, mf_meta_int(call, 2), self->rank, &dim));
    mf_size length = mf_meta_size(call, 1);
    MF_TRY(mf_meta_expect_at_least(call, "split_size", length, 0));
    if (mf_decide(mf_gt(length, mf_int(0))))
        return return_pieces(call, dim, count_pieces(self->sizes[dim], length), length);
    MF_TRY(mf_meta_expect_size(call, "with split_size 0, self", self, dim, mf_int(0)));
    return return_pieces(call, dim, mf_int(1), length);
}

static mf_status chunk(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    int dim;
    MF_TRY(mf_meta_existing_dim(call, mf_meta_int(call, 2), self->rank, &dim));
    mf_size chunks = mf_meta_size(call, 1), size = self->sizes[dim];
    MF_TRY(mf_meta_expect_at_least(call, "chunks", chunks, 1));
    if (mf_size_same(chunks, mf_int(1)) || mf_decide(mf_eq(size, mf_int(0))))
        return return_pieces(call, dim, chunks, size);
    mf_size length = count_pieces(size, chunks);
    return return_pieces(call, dim, count_pieces(size, length), length);
}

static mf_status split_with_sizes(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    const mf_value *lengths = &call->args[1];
    int dim;
    MF_TRY(mf_meta_existing_dim(call, mf_meta_int(call, 2), self->rank, &dim));
    mf_value *pieces;
    MF_TRY(mf_meta_return_list(call, mf_int(lengths->count), &pieces));
    mf_size start = mf_int(0);
    for (int i = 0; i < lengths->count; i++) {
        MF_TRY(mf_meta_expect_at_least(call, "a split size", lengths->items[i].integer, 0));
        pieces[i] = piece(call, dim, start, lengths->items[i].integer);
        start = mf_size_add(start, lengths->items[i].integer);
    }
    return mf_meta_expect_size(call, "self, which must match the sum of split_sizes,", self, dim,
                               start);
}

static mf_status unbind(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    int dim;
    MF_TRY(mf_meta_existing_dim(call, mf_meta_int(call, 1), self->rank, &dim));
    MF_TRY(return_pieces(call, dim, self->sizes[dim], mf_int(1)));
    for (int i = 0; i < call->results[0].count; i++)
        mf_meta_remove_dim(call->results[0].items[i].fake, dim);
    return MF_OK;
}

const mf_meta_op mf_meta_slice_ops[] = {
    {"as_strided", "self size stride storage_offset", as_strided},
    {"chunk", "self chunks dim", chunk},
    {"diagonal", "self offset dim1 dim2", diagonal},
    {"narrow", "self dim start length", narrow},
    {"select", "self dim index", select_index},
    {"slice", "self dim start end step", slice},
    {"split", "self split_size dim", split},
    {"split_with_sizes", "self split_sizes dim", split_with_sizes},
    {"unbind", "self dim", unbind},
    {"unfold", "self dimension size step", unfold},
    {0},
};
