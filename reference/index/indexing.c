// Advanced indexing with a list of integer tensors and masks, as in `x[:, i, j]`: the ops index and
// index_put.
#include "reference/dynamic/nonzero.h"
#include "reference/families.h"
#include "reference/index/index.h"

// The counterpart of ATen's AdvancedIndex, which make_info builds.
typedef struct advanced_index {
    mf_tensor self;
    // For each dim of `self`, a tensor of positions along it, or NULL.
    const mf_tensor *indices[MF_MAX_RANK];
    mf_real_shape shape; // the broadcast shape of the indices
    int first;           // the dim of the result at which that shape starts
    bool has_mask;
    mf_tensor base; // `self` in the shape of the result, with stride 0 in the dims of `shape`
} advanced_index;

static bool is_mask(const mf_tensor *index) {
    return index->dtype == MF_B8 || index->dtype == MF_U8;
}

static mf_status check_mask(mf_frame *frame, const mf_tensor *self, int dim,
                            const mf_tensor *mask) {
    MF_REAL_CHECK(frame,
                  dim + mask->rank <= self->rank &&
                      mf_real_same_sizes(mask->rank, mask->sizes, &self->sizes[dim]),
                  "a mask of sizes %s does not match sizes %s from dim %d",
                  mf_real_show_shape(frame, mask), mf_real_show_shape(frame, self), dim);
    return MF_OK;
}

// Expands a mask into the indices of its true elements, one tensor per dim, as expandTensors does.
static mf_status read_mask(mf_frame *frame, advanced_index *s, int dim, const mf_tensor *mask) {
    mf_tensor *nonzero, *kept;
    MF_TRY(check_mask(frame, &s->self, dim, mask));
    MF_TRY(mf_real_nonzero(frame, mask, &nonzero));
    for (int d = 0; d < mask->rank; d++) {
        mf_tensor column = mf_real_selected(nonzero, 1, d);
        MF_TRY(mf_real_copy_view_to_arena(frame, &column, &kept));
        s->indices[dim + d] = kept;
    }
    s->has_mask |= !mf_real_is_empty(mask);
    return MF_OK;
}

static mf_status read_indices(mf_frame *frame, const mf_value *list, advanced_index *s) {
    int dim = 0, rank = s->self.rank;
    MF_REAL_CHECK(frame, list->count <= rank, "a tensor of rank %d cannot take %d indices", rank,
                  list->count);
    for (int i = 0; i < list->count; i++) {
        const mf_tensor *index = mf_real_tensor_or_null(&list->items[i]);
        if (index && is_mask(index)) {
            MF_TRY(read_mask(frame, s, dim, index));
            dim += index->rank;
            continue;
        }
        MF_REAL_CHECK(frame, dim < rank, "the indices cover more than %d dims", rank);
        if (index)
            MF_TRY(mf_real_check_index_dtype(frame, index));
        s->indices[dim++] = index;
    }
    return MF_OK;
}

// With a mask, the shape of the indices depends on its elements, so a shape error becomes
// MF_INVALID_CONTENTS.
static mf_status data_dependent_status(const advanced_index *s, mf_status status) {
    return status == MF_INVALID && s->has_mask ? MF_INVALID_CONTENTS : status;
}

// Sets `base`, as restride_src does. The shape of the indices replaces the indexed dims if those
// are adjacent (hasContiguousSubspace), and goes first otherwise (transposeToFront).
static mf_status restride_self(mf_frame *frame, advanced_index *s) {
    mf_real_dims indexed = 0;
    for (int d = 0; d < s->self.rank; d++) {
        if (s->indices[d]) {
            MF_TRY(data_dependent_status(s, mf_real_broadcast(frame, &s->shape, s->indices[d])));
            indexed |= 1U << d;
        }
    }
    MF_REAL_CHECK(frame, indexed || mf_real_is_empty(&s->self), "no dim is indexed");
    int lowest = indexed ? __builtin_ctz(indexed) : 0;
    mf_real_dims run = indexed >> lowest;
    s->first = run & (run + 1) ? 0 : lowest;
    s->base = mf_real_without_dims(&s->self, indexed);
    MF_TRY(mf_real_check_rank_limit(frame, s->base.rank + s->shape.rank));
    for (int d = 0; d < s->shape.rank; d++) {
        s->base = mf_real_unsqueezed(&s->base, s->first + d);
        s->base.sizes[s->first + d] = s->shape.sizes[d];
        s->base.strides[s->first + d] = 0;
    }
    MF_TRY(mf_real_check_geometry(frame, &s->base));
    for (int d = 0; d < s->self.rank; d++) {
        if (s->indices[d] && s->self.sizes[d] == 0 && mf_real_count(s->shape.rank, s->shape.sizes))
            return data_dependent_status(
                s, mf_refuse(frame, MF_INVALID, "dim %d is empty, and takes no index", d));
    }
    return mf_real_check_elements(frame, mf_real_numel(&s->base));
}

static mf_status make_advanced_index(mf_frame *frame, const mf_tensor *self, const mf_value *list,
                                     advanced_index *s) {
    *s = (advanced_index){*self};
    MF_TRY(read_indices(frame, list, s));
    return restride_self(frame, s);
}

// Adds dims of size 1 to a tensor in the shape of the indices, so that it broadcasts to the result.
// ATen's function has the same name.
static mf_status reshape_indexer(mf_frame *frame, const advanced_index *s, const mf_tensor *tensor,
                                 mf_tensor *aligned) {
    mf_real_shape shape = {s->base.rank};
    for (int d = 0, own = -s->first; d < shape.rank; d++, own++)
        shape.sizes[d] = own >= 0 && own < s->shape.rank ? s->shape.sizes[own] : 1;
    return mf_real_reshape(frame, tensor, shape, aligned);
}

// Computes the storage offset of each selected element, relative to `base`. The result must not be
// empty.
static mf_status compute_offsets(mf_frame *frame, const advanced_index *s, mf_tensor *deltas) {
    mf_tensor *sums;
    MF_TRY(mf_real_new(frame, MF_I64, s->shape, &sums));
    for (int d = 0; d < s->self.rank; d++) {
        if (!s->indices[d])
            continue;
        int64_t size = s->self.sizes[d];
        MF_REAL_EACH(at, sums, s->indices[d]) {
            int64_t index = mf_real_get(at, 1).integer;
            index += index < 0 && index >= -size ? size : 0;
            MF_TRY(mf_real_check_index(frame, index, d, size));
            mf_real_put(at, 0,
                        mf_scalar_int(mf_real_get(at, 0).integer + index * s->self.strides[d]));
        }
    }
    return reshape_indexer(frame, s, sums, deltas);
}

// Appends the indices to `views`, in the form in which eager passes them to TensorIterator.
static mf_status align_indices(mf_frame *frame, const advanced_index *s, mf_tensor *views,
                               int *count) {
    for (int d = 0; d < s->self.rank; d++) {
        if (!s->indices[d])
            continue;
        mf_tensor expanded;
        const mf_tensor *index = &expanded;
        MF_TRY(mf_real_expand(frame, s->indices[d], s->shape, &expanded));
        MF_TRY(mf_real_cast(frame, &index, MF_I64));
        MF_TRY(reshape_indexer(frame, s, index, &views[(*count)++]));
    }
    return MF_OK;
}

// TensorIterator lays out the result, with `base` and the indices as its inputs.
static mf_status new_result(mf_frame *frame, const advanced_index *s, mf_tensor **result) {
    mf_tensor aligned[MF_MAX_RANK];
    const mf_tensor *inputs[MF_REAL_MAX_INPUTS] = {&s->base};
    int count = 0;
    MF_TRY(align_indices(frame, s, aligned, &count));
    for (int i = 0; i < count; i++)
        inputs[i + 1] = &aligned[i];
    return mf_real_new_elementwise(frame, inputs, count + 1, s->self.dtype, result);
}

static mf_status index_tensor(mf_frame *frame) {
    MF_REAL_CHECK(frame, frame->args[1].count > 0, "the list of indices is empty");
    advanced_index s;
    mf_tensor *result, deltas;
    MF_TRY(make_advanced_index(frame, frame->args[0].tensor, &frame->args[1], &s));
    MF_TRY(new_result(frame, &s, &result));
    if (mf_real_is_empty(result))
        return mf_real_return(frame, result);
    MF_TRY(compute_offsets(frame, &s, &deltas));
    MF_REAL_EACH(at, result, &s.base, &deltas) {
        mf_real_put(at, 0, mf_real_load(&s.base, at->offsets[1] + mf_real_get(at, 2).integer));
    }
    return mf_real_return(frame, result);
}

static mf_status unsafe_index(mf_frame *frame) {
    const mf_value *list = &frame->args[1];
    for (int i = 0; i < list->count; i++) {
        if (list->items[i].kind == MF_VALUE_TENSOR)
            MF_TRY(mf_real_check_index_dtype(frame, list->items[i].tensor));
    }
    return index_tensor(frame);
}

// Returns the position of the only tensor in the list if that is a mask, and otherwise -1.
static int find_only_mask(const mf_value *list) {
    int position = -1;
    for (int i = 0; i < list->count; i++) {
        if (list->items[i].kind != MF_VALUE_TENSOR)
            continue;
        if (position >= 0 || !is_mask(list->items[i].tensor))
            return -1;
        position = i;
    }
    return position;
}

// Eager turns index_put of one value under one mask into `masked_fill_` (canDispatchToMaskedFill),
// so the value may have another dtype.
static mf_status fill_under_mask(mf_frame *frame, const mf_tensor *out, int dim,
                                 const mf_tensor *given, const mf_tensor *value) {
    MF_TRY(check_mask(frame, out, dim, given));
    mf_tensor mask = *given;
    while (dim + mask.rank < out->rank)
        mask = mf_real_unsqueezed(&mask, mask.rank);
    mf_scalar number = mf_real_load(value, value->offset), converted;
    if (mf_real_checked_convert(frame, number, out->dtype, &converted) != MF_OK)
        return MF_INVALID_CONTENTS;
    return mf_real_masked_fill(frame, out, given == out ? out : &mask, number);
}

// Where indices repeat, the order of the writes decides which value stays.
static mf_status store_values(mf_frame *frame, const advanced_index *s, const mf_tensor *values,
                              bool accumulates) {
    mf_tensor views[MF_MAX_RANK + 3] = {s->base, *values};
    int deciding_count = 2;
    MF_TRY(align_indices(frame, s, views, &deciding_count));
    MF_TRY(compute_offsets(frame, s, &views[deciding_count]));
    mf_real_reorder_for_iteration(views, deciding_count + 1, deciding_count);
    MF_REAL_EACH(at, &views[0], &views[1], &views[deciding_count]) {
        int64_t offset = at->offsets[0] + mf_real_get(at, 2).integer;
        mf_scalar value = mf_real_get(at, 1);
        mf_real_store(&s->base, offset,
                      accumulates ? mf_real_plus(mf_real_load(&s->base, offset), value) : value);
    }
    return MF_OK;
}

// Models ATen's _index_put_impl_.
static mf_status index_put_into(mf_frame *frame, const mf_tensor *out, const mf_value *list,
                                const mf_tensor *values, bool accumulates) {
    int mask = find_only_mask(list);
    if (mask >= 0 && list->count <= out->rank && !accumulates && mf_real_numel(values) == 1)
        return fill_under_mask(frame, out, mask, list->items[mask].tensor, values);
    MF_TRY(mf_real_check_same_dtype(frame, out, values));
    MF_TRY(mf_real_check_no_overlap(frame, out, values));
    for (int i = 0; i < list->count; i++) {
        if (list->items[i].kind == MF_VALUE_TENSOR)
            MF_TRY(mf_real_check_no_overlap(frame, out, list->items[i].tensor));
    }
    advanced_index s;
    MF_TRY(make_advanced_index(frame, out, list, &s));
    MF_TRY(data_dependent_status(&s, mf_real_check_broadcasts_to(frame, values, &s.base)));
    return mf_real_is_empty(&s.base) ? MF_OK : store_values(frame, &s, values, accumulates);
}

static mf_status index_put(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_tensor *out = mf_real_destination(frame);
    if (!out)
        MF_TRY(mf_real_clone(frame, self, self->dtype, MF_PRESERVE_FORMAT, &out));
    MF_TRY(
        index_put_into(frame, out, &frame->args[1], frame->args[2].tensor, frame->args[3].boolean));
    return mf_real_return(frame, out);
}

static mf_status clamp_index(mf_frame *frame, const mf_tensor *self, int dim, mf_value *index) {
    MF_TRY(mf_real_check_index_dtype(frame, index->tensor));
    MF_REAL_CHECK(frame, dim < self->rank, "there are more indices than dims");
    const mf_tensor *given = index->tensor;
    MF_TRY(mf_real_new_elementwise(frame, &given, 1, given->dtype, &index->tensor));
    MF_REAL_EACH(at, index->tensor, given) {
        int64_t size = self->sizes[dim], position = mf_real_get(at, 1).integer;
        mf_real_put(at, 0, mf_scalar_int(mf_max(-size, mf_min(position, size - 1))));
    }
    return MF_OK;
}

static mf_status clamp_indices(mf_frame *frame, const mf_tensor *self, mf_value *indices) {
    *indices = mf_value_clone(frame->arena, &frame->args[2]);
    for (int d = 0; d < indices->count; d++) {
        if (indices->items[d].kind == MF_VALUE_TENSOR)
            MF_TRY(clamp_index(frame, self, d, &indices->items[d]));
    }
    return MF_OK;
}

static mf_status keep_under_mask(mf_frame *frame, const mf_tensor *values, mf_scalar otherwise,
                                 mf_tensor **kept) {
    const mf_tensor *mask = frame->args[1].tensor;
    MF_TRY(mf_real_check_dtype(frame, mask->dtype, MF_REAL_STANDARD));
    mf_real_shape shape = mf_real_shape_of(values);
    MF_TRY(mf_real_broadcast(frame, &shape, mask));
    MF_TRY(mf_real_new(frame, values->dtype, shape, kept));
    MF_REAL_EACH(at, *kept, values, mask) {
        mf_real_put(at, 0, mf_scalar_to_bool(mf_real_get(at, 2)) ? mf_real_get(at, 1) : otherwise);
    }
    return MF_OK;
}

// Inductor decomposes the gradient of an embedding into this op. It clamps an index that is out of
// range.
static mf_status masked_index_put_accumulate(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_tensor *result, *values;
    MF_TRY(mf_real_clone(frame, self, self->dtype, MF_PRESERVE_FORMAT, &result));
    if (mf_real_is_empty(self))
        return mf_real_return(frame, result);
    mf_value indices;
    MF_TRY(clamp_indices(frame, self, &indices));
    MF_TRY(keep_under_mask(frame, frame->args[3].tensor, mf_scalar_int(0), &values));
    MF_TRY(index_put_into(frame, result, &indices, values, true));
    return mf_real_return(frame, result);
}

// An empty `self` is replaced by one full of `fill`, with an element in each indexed dim and none
// in the dims past the list. The mask is then not looked at.
static mf_status masked_index(mf_frame *frame) {
    const mf_value *list = &frame->args[2];
    mf_value args[] = {frame->args[0], *list};
    mf_scalar fill = mf_value_to_scalar(&frame->args[3]);
    mf_real_shape shape = mf_real_shape_of(args[0].tensor);
    bool is_empty = mf_real_is_empty(args[0].tensor);
    mf_tensor *result;
    if (is_empty) {
        for (int d = 0; d < shape.rank; d++)
            shape.sizes[d] = d < list->count
                                 ? mf_max(shape.sizes[d], list->items[d].kind == MF_VALUE_TENSOR)
                                 : 0;
        MF_TRY(mf_real_new(frame, args[0].tensor->dtype, shape, &args[0].tensor));
        MF_TRY(mf_real_checked_fill(frame, args[0].tensor, fill));
    }
    MF_TRY(clamp_indices(frame, args[0].tensor, &args[1]));
    MF_TRY(mf_redispatch(frame, "aten.index.Tensor", args, MF_COUNT(args), frame->results));
    if (is_empty)
        return MF_OK;
    const mf_tensor *selected = frame->results[0].tensor;
    MF_TRY(mf_real_checked_convert(frame, fill, selected->dtype, &fill));
    MF_TRY(keep_under_mask(frame, selected, fill, &result));
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_indexing_rows[] = {
    {"_unsafe_index", unsafe_index},
    {"_unsafe_index_put", index_put},
    {"_unsafe_masked_index", masked_index},
    {"_unsafe_masked_index_put_accumulate", masked_index_put_accumulate},
    {"index", index_tensor},
    {"index_put", index_put},
    {NULL},
};
