// Advanced indexing by a list of index tensors and masks, and the ops that write through one mask
// (TensorAdvancedIndexing.cpp).
#include "kernels/dynamic/memo.h"

// What `self[indices]` selects, like ATen's AdvancedIndex.
typedef struct selection {
    const mf_fake_tensor *by_dim[MF_MAX_RANK]; // NULL for a dim that is kept whole
    mf_meta_shape index_shape;                 // the shape that the indices broadcast to
    int dims_before;                           // the dim of the result at which that shape starts
    mf_meta_shape shape;
} selection;

static bool is_mask(const mf_fake_tensor *index) {
    return index->dtype == MF_B8 || index->dtype == MF_U8;
}

static mf_status check_mask(mf_meta_call *call, const mf_fake_tensor *self, int first,
                            const mf_fake_tensor *mask) {
    for (int d = 0; d < mask->rank; d++)
        MF_TRY(mf_meta_expect_size(call, "the mask", mask, d, self->sizes[first + d]));
    return MF_OK;
}

// Finds the index of each dim of `self`. As in at::native::expandTensors, a mask becomes the
// coordinates of its nonzero elements: one index for each of its dims.
static mf_status assign_dims(mf_meta_call *call, const mf_fake_tensor *self,
                             const mf_value *indices, selection *s) {
    memset(s->by_dim, 0, sizeof s->by_dim);
    for (int i = 0, dim = 0; i < indices->count; i++) {
        const mf_fake_tensor *index =
            mf_value_is_none(&indices->items[i]) ? NULL : indices->items[i].fake;
        int width = index && is_mask(index) ? index->rank : 1;
        if (dim + width > self->rank || indices->count > self->rank)
            return mf_meta_invalid(call, "there are too many indices for rank %d", self->rank);
        if (index && index->device.type != MF_CPU)
            MF_TRY(mf_meta_expect_device(call, "an index", index, self->device));
        if (index && is_mask(index)) {
            MF_TRY(check_mask(call, self, dim, index));
            index = mf_meta_new_vector(call, MF_I64, mf_meta_count_nonzero(call, index));
        } else if (index) {
            MF_TRY(mf_meta_expect_dtype_in(call, "an index", index, MF_META_INDICES));
        }
        while (width--)
            s->by_dim[dim++] = index;
    }
    return MF_OK;
}

// Models at::native::make_info. If the indexed dims are adjacent, the indices' shape takes their
// place. If not, it goes to the front.
static mf_status make_selection(mf_meta_call *call, const mf_fake_tensor *self,
                                const mf_value *indices, selection *s) {
    MF_TRY(assign_dims(call, self, indices, s));
    int first = 0, last = -1, count = 0;
    s->index_shape.rank = 0;
    for (int d = 0; d < self->rank; d++) {
        if (!s->by_dim[d])
            continue;
        MF_TRY(mf_meta_broadcast(call, &s->index_shape, s->by_dim[d]->sizes, s->by_dim[d]->rank));
        first = count++ ? first : d;
        last = d;
    }
    if (!count && !mf_meta_require_empty(self))
        return mf_meta_invalid(call, "no dim is indexed");
    mf_size index_count = mf_meta_product(s->index_shape.sizes, s->index_shape.rank);
    for (int d = first; d <= last; d++)
        if (s->by_dim[d] && !mf_meta_require_none_if_zero(self->sizes[d], index_count))
            return mf_meta_invalid(call, "no index is in range for dim %d, which is empty", d);
    MF_TRY(mf_meta_check_rank(call, self->rank - count + s->index_shape.rank));
    s->dims_before = last - first + 1 == count ? first : 0;
    s->shape = mf_meta_shape_between(self, 0, s->dims_before);
    for (int d = 0; d < s->index_shape.rank; d++)
        mf_meta_append(&s->shape, s->index_shape.sizes[d]);
    for (int d = s->dims_before; d < self->rank; d++)
        if (!s->by_dim[d])
            mf_meta_append(&s->shape, self->sizes[d]);
    return MF_OK;
}

// Returns `self` in the shape of the result, with stride 0 in the indices' dims (ATen's
// restride_src).
static const mf_fake_tensor *restride_self(mf_meta_call *call, const mf_fake_tensor *self,
                                           const selection *s) {
    mf_fake_tensor *view = mf_meta_alias(call, self);
    for (int d = self->rank - 1; d >= 0; d--)
        if (s->by_dim[d])
            mf_meta_remove_dim(view, d);
    for (int d = 0; d < s->index_shape.rank; d++)
        mf_meta_insert_dim(view, s->dims_before + d, s->index_shape.sizes[d], mf_int(0));
    return view;
}

// Returns an index at the rank of the result, with size 1 outside the indices' dims.
static const mf_fake_tensor *reshape_index(mf_meta_call *call, const mf_fake_tensor *index,
                                           const selection *s) {
    // An index does not affect the result's layout along a dim where it is broadcast, so guard on
    // whether each unbacked size is 1.
    for (int d = 0; d < index->rank && s->index_shape.rank > 1; d++)
        if (mf_meta_is_unbacked(index->sizes[d]))
            mf_decide(mf_eq(index->sizes[d], mf_int(1)));
    mf_fake_tensor *broadcast = mf_meta_expand(call, index, &s->index_shape);
    // A single index dim has no other index dim to be ordered against, so it needs no guard.
    if (s->index_shape.rank == 1 && mf_meta_is_unbacked(broadcast->strides[0]))
        broadcast->strides[0] = index->strides[0];
    const mf_fake_tensor *expanded = mf_meta_cast(call, broadcast, MF_I64);
    mf_meta_shape shape = s->shape;
    for (int d = 0; d < shape.rank; d++)
        if (d < s->dims_before || d >= s->dims_before + s->index_shape.rank)
            shape.sizes[d] = mf_int(1);
    mf_fake_tensor *reshaped = mf_meta_new_unallocated(call, MF_I64, shape.sizes, shape.rank);
    mf_meta_view_strides(expanded, &shape, reshaped->strides);
    return reshaped;
}

// Eager runs a TensorIterator over the restrided `self` and the reshaped indices, which decides the
// result's strides.
static mf_status index_tensor(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0), *operands[MF_META_MAX_OPERANDS];
    MF_TRY(mf_meta_expect_at_least(call, "the number of indices", mf_int(call->args[1].count), 1));
    selection s;
    MF_TRY(make_selection(call, self, &call->args[1], &s));
    mf_meta_elementwise config = {operands, 1, .result = self->dtype, .unconverted = true};
    operands[0] = restride_self(call, self, &s);
    for (int d = 0; d < self->rank; d++)
        if (s.by_dim[d])
            operands[config.count++] = reshape_index(call, s.by_dim[d], &s);
    return mf_meta_return_elementwise(call, &config);
}

static mf_status check_no_masks(mf_meta_call *call) {
    const mf_value *indices = &call->args[1];
    for (int i = 0; i < indices->count; i++)
        if (!mf_value_is_none(&indices->items[i]))
            MF_TRY(
                mf_meta_expect_dtype_in(call, "an index", indices->items[i].fake, MF_META_INDICES));
    return MF_OK;
}

static mf_status unsafe_index(mf_meta_call *call) {
    MF_TRY(check_no_masks(call));
    return index_tensor(call);
}

// If the indices are one mask and otherwise None, returns the mask and sets the dim where it
// starts. Else returns NULL.
static const mf_fake_tensor *single_mask(const mf_value *indices, int *first) {
    const mf_fake_tensor *mask = NULL;
    for (int i = 0; i < indices->count; i++) {
        if (mf_value_is_none(&indices->items[i]))
            continue;
        if (mask || !is_mask(indices->items[i].fake))
            return NULL;
        mask = indices->items[i].fake;
        *first = i;
    }
    return mask;
}

// `index_put_` of one value through one mask runs as `masked_fill_` (canDispatchToMaskedFill),
// which accepts a value of any dtype.
static mf_status check_as_masked_fill(mf_meta_call *call, const mf_fake_tensor *self,
                                      const mf_fake_tensor *mask, int first) {
    if (call->args[1].count > self->rank || first + mask->rank > self->rank)
        return mf_meta_invalid(call, "there are too many indices for rank %d", self->rank);
    MF_TRY(mf_meta_expect_dtype(call, "the mask", mask, MF_B8));
    MF_TRY(check_mask(call, self, first, mask));
    if (self->storage != mask->storage)
        return MF_OK;
    mf_fake_tensor *aligned = mf_meta_alias(call, mask);
    for (int d = call->args[1].count - 1 + mask->rank; d < self->rank; d++)
        mf_meta_unsqueeze(aligned, aligned->rank);
    return mf_meta_check_no_partial_overlap(call, self, aligned);
}

// Models at::native::_index_put_impl_.
static mf_status check_put(mf_meta_call *call, const mf_fake_tensor *self) {
    const mf_value *indices = &call->args[1];
    const mf_fake_tensor *values = mf_meta_tensor(call, 2);
    int first = 0;
    const mf_fake_tensor *mask = single_mask(indices, &first);
    // If `masked_fill_` and the general path would both accept the call, an unbacked number of
    // values needs no guard.
    bool paths_agree = mask && mask->dtype == MF_B8 && mask->rank > 0 &&
                       indices->count <= self->rank - mask->rank + 1 &&
                       values->rank <= self->rank - mask->rank + 1 &&
                       values->dtype == self->dtype && values->storage != self->storage &&
                       mask->storage != self->storage;
    if (mask && !mf_meta_flag(call, 3) &&
        (paths_agree ? mf_meta_is_one(mf_meta_numel(values))
                     : mf_decide(mf_eq(mf_meta_numel(values), mf_int(1)))))
        return check_as_masked_fill(call, self, mask, first);
    MF_TRY(mf_meta_expect_dtype(call, "values", values, self->dtype));
    if (values->rank)
        MF_TRY(mf_meta_expect_device(call, "values", values, self->device));
    MF_TRY(mf_meta_check_no_overlap(call, self, values));
    for (int i = 0; i < indices->count; i++)
        if (!mf_value_is_none(&indices->items[i]))
            MF_TRY(mf_meta_check_no_overlap(call, self, indices->items[i].fake));
    selection s;
    MF_TRY(make_selection(call, self, indices, &s));
    return mf_meta_expect_expandable(call, "values", values, s.shape);
}

static mf_status index_put(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_fake_tensor *result = call->in_place ? call->out : mf_meta_new_like(call, self->dtype, self);
    MF_TRY(check_put(call, result));
    return mf_meta_return(call, result);
}

// Eager zeroes the values where the mask is false, and calls `index_put` with `accumulate`. It just
// clones an empty `self`.
static mf_status masked_index_put_accumulate(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0), *values = mf_meta_tensor(call, 2);
    const mf_fake_tensor *mask = mf_meta_tensor(call, 3);
    if (mf_meta_skips_if_empty(call, self))
        return mf_meta_return_like(call, self->dtype, self, MF_PRESERVE_FORMAT);
    MF_TRY(check_no_masks(call));
    MF_TRY(mf_meta_expect_dtype_in(call, "mask", mask, MF_META_NUMBERS_AND_BOOL));
    mf_meta_shape shape = mf_meta_shape_of(values);
    MF_TRY(mf_meta_broadcast(call, &shape, mask->sizes, mask->rank));
    call->args[2] = mf_value_fake(mf_meta_new(call, values->dtype, shape));
    call->args[3] = mf_value_bool(true);
    return index_put(call);
}

// The functional op broadcasts `self` and the mask together. In place, only the mask broadcasts.
static mf_status return_masked(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0), *mask = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_expect_dtype(call, "mask", mask, MF_B8));
    mf_meta_shape shape = mf_meta_shape_of(self);
    if (call->in_place) {
        MF_TRY(mf_meta_expect_expandable(call, "mask", mask, shape));
        MF_TRY(mf_meta_check_no_partial_overlap(call, self, mask));
        return mf_meta_return(call, call->out);
    }
    MF_TRY(mf_meta_broadcast(call, &shape, mask->sizes, mask->rank));
    return mf_meta_return(call, mf_meta_new(call, self->dtype, shape));
}

static mf_status masked_fill(mf_meta_call *call) {
    MF_TRY(mf_meta_expect_rank(call, "value", mf_meta_operand(&call->args[2]), 0));
    MF_TRY(mf_meta_check_fits(call, "value", &call->args[2], mf_meta_tensor(call, 0)->dtype));
    return return_masked(call);
}

static mf_status masked_scatter(mf_meta_call *call) {
    mf_dtype dtype = mf_meta_tensor(call, 0)->dtype;
    MF_TRY(mf_meta_check_dtype(call, dtype));
    MF_TRY(mf_meta_expect_dtype(call, "source", mf_meta_tensor(call, 2), dtype));
    return return_masked(call);
}

// Clamping makes a dense copy of each index.
static mf_value clamped_indices(mf_meta_call *call, const mf_value *indices) {
    mf_value clamped = mf_value_list(call->frame->arena, indices->count);
    for (int i = 0; i < indices->count; i++) {
        mf_value index = indices->items[i];
        if (!mf_value_is_none(&index))
            index.fake = mf_meta_unary(call, index.fake->dtype, index.fake);
        clamped.items[i] = index;
    }
    return clamped;
}

// Eager fills `self[indices]` where the mask is false. In place of an empty `self` it indexes a
// filled tensor, whose indexed dims are not empty and whose dims after the last index are.
static mf_status masked_index(mf_meta_call *call) {
    enum { SELF, INDICES, FILL, MASK };
    mf_fake_tensor *self = mf_meta_alias(call, mf_meta_tensor(call, SELF));
    const mf_fake_tensor *mask = mf_meta_tensor(call, MASK);
    const mf_value *indices = &call->args[INDICES];
    MF_TRY(check_no_masks(call));
    MF_TRY(mf_meta_expect_at_least(call, "the number of indices", mf_int(indices->count), 1));
    bool is_empty = mf_meta_decide_empty(self);
    for (int d = 0; is_empty && d < self->rank; d++) {
        if (d >= indices->count)
            self->sizes[d] = mf_int(0);
        else if (!mf_value_is_none(&indices->items[d]))
            self->sizes[d] = mf_size_max(self->sizes[d], mf_int(1));
    }
    if (is_empty) {
        call->args[SELF] = mf_value_fake(mf_meta_new(call, self->dtype, mf_meta_shape_of(self)));
        MF_TRY(mf_meta_check_fill(call, &call->args[FILL], self->dtype, mf_meta_numel(self)));
        call->args[INDICES] = clamped_indices(call, indices);
        return index_tensor(call);
    }
    selection s;
    MF_TRY(make_selection(call, self, indices, &s));
    MF_TRY(mf_meta_expect_dtype_in(call, "mask", mask, MF_META_NUMBERS_AND_BOOL));
    MF_TRY(mf_meta_broadcast(call, &s.shape, mask->sizes, mask->rank));
    MF_TRY(mf_meta_check_fits(call, "fill", &call->args[FILL], self->dtype));
    return mf_meta_return(call, mf_meta_new(call, self->dtype, s.shape));
}

// The gradient of the source is what the mask selects, padded with zeros to the source's shape.
static mf_status masked_scatter_backward(mf_meta_call *call) {
    const mf_fake_tensor *grad = mf_meta_tensor(call, 0);
    mf_meta_shape shape;
    MF_TRY(return_masked(call));
    MF_TRY(mf_meta_read_shape(call, &call->args[2], &shape));
    return mf_meta_return(call, mf_meta_new(call, grad->dtype, shape));
}

const mf_meta_op mf_meta_advanced_index_ops[] = {
    {"_unsafe_index", "self indices", unsafe_index, .flags = MF_META_DEVICE_OF_SELF},
    {"_unsafe_index_put", "self indices values accumulate", index_put,
     .flags = MF_META_DEVICE_OF_SELF},
    {"_unsafe_masked_index_put_accumulate", "self indices values mask", masked_index_put_accumulate,
     .flags = MF_META_DEVICE_OF_SELF},
    {"_unsafe_masked_index", "self indices fill mask", masked_index,
     .flags = MF_META_DEVICE_OF_SELF},
    {"index", "self indices", index_tensor, .flags = MF_META_DEVICE_OF_SELF},
    {"index_put", "self indices values accumulate", index_put, .flags = MF_META_DEVICE_OF_SELF},
    {"masked_fill", "self mask value", masked_fill},
    {"masked_scatter", "self mask source", masked_scatter, MF_META_NUMBERS_AND_BOOL},
    {"masked_scatter_backward", "grad_output mask sizes", masked_scatter_backward},
    {0},
};
