// Ops that return or assert a tensor's metadata, such as `sym_size` and `_assert_tensor_metadata`.
#include "kernels/kernel.h"

static mf_status return_size(mf_meta_call *call, mf_size size) {
    return mf_meta_return_value(call, mf_value_size(size));
}

static mf_status return_bool(mf_meta_call *call, bool answer) {
    return mf_meta_return_value(call, mf_value_bool(answer));
}

// Layout rules assume that unbacked sizes are above 1. An op that exposes strides would reveal a
// wrong assumption, so it must guard on it.
static const mf_fake_tensor *self_with_guarded_layout(mf_meta_call *call) {
    mf_meta_guard_layout(mf_meta_tensor(call, 0));
    return mf_meta_tensor(call, 0);
}

// Returns the entry for the argument `dim`, or without one the list of all.
static mf_status return_per_dim(mf_meta_call *call, const mf_size *entries) {
    int rank = mf_meta_tensor(call, 0)->rank, dim;
    if (mf_meta_given(call, 1)) {
        MF_TRY(mf_meta_existing_dim(call, mf_meta_int(call, 1), rank, &dim));
        return return_size(call, entries[dim]);
    }
    mf_value *items;
    MF_TRY(mf_meta_return_list(call, mf_int(rank), &items));
    for (int d = 0; d < rank; d++)
        items[d] = mf_value_size(entries[d]);
    return MF_OK;
}

static mf_status sym_size(mf_meta_call *call) {
    return return_per_dim(call, mf_meta_tensor(call, 0)->sizes);
}

static mf_status sym_stride(mf_meta_call *call) {
    return return_per_dim(call, self_with_guarded_layout(call)->strides);
}

static mf_status count_dims(mf_meta_call *call) {
    return return_size(call, mf_int(mf_meta_tensor(call, 0)->rank));
}

// Python receives the layout as its number.
static mf_status layout(mf_meta_call *call) {
    return return_size(call, mf_int(MF_STRIDED));
}

static mf_status sym_numel(mf_meta_call *call) {
    return return_size(call, mf_meta_numel(mf_meta_tensor(call, 0)));
}

static mf_status sym_storage_offset(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    if (!mf_size_same(self->offset, mf_int(0)))
        mf_meta_guard_zero_one_sizes(self);
    return return_size(call, self->offset);
}

static mf_status sym_is_contiguous(mf_meta_call *call) {
    mf_memory_format format = mf_meta_format_or(call, 1, MF_CONTIGUOUS_FORMAT);
    bool contiguous = mf_meta_is_contiguous_as(mf_meta_tensor(call, 0), format);
    if (!contiguous || format == MF_CHANNELS_LAST || format == MF_CHANNELS_LAST_3D)
        mf_meta_guard_layout(mf_meta_tensor(call, 0));
    return return_bool(call, contiguous);
}

// Only the two channels-last formats can give true.
static mf_status is_strides_like_format(mf_meta_call *call) {
    mf_memory_format format = call->args[1].memory_format;
    return return_bool(call, format != MF_CONTIGUOUS_FORMAT &&
                                 format == mf_meta_suggest_format(self_with_guarded_layout(call)));
}

// Strides that do not follow from an unbacked size may still match its value.
static mf_status is_non_overlapping_and_dense(mf_meta_call *call) {
    const mf_fake_tensor *self = self_with_guarded_layout(call);
    bool is_dense = mf_meta_is_dense(self);
    for (int d = 0; !is_dense && d < self->rank; d++)
        if (mf_meta_is_unbacked(self->sizes[d]) || mf_meta_is_unbacked(self->strides[d]))
            return mf_refuse(call->frame, MF_DATA_DEPENDENT,
                             "only data can tell whether self has gaps");
    return return_bool(call, is_dense);
}

static mf_status is_same_size(mf_meta_call *call) {
    const mf_fake_tensor *other = mf_meta_tensor(call, 1);
    return return_bool(call, mf_meta_has_shape(mf_meta_tensor(call, 0), other->sizes, other->rank));
}

static mf_status is_pinned(mf_meta_call *call) {
    return return_bool(call, false);
}

static mf_status expect_list(mf_meta_call *call, const char *name, const mf_size *actual, int rank,
                             const mf_value *stated) {
    if (mf_value_is_none(stated))
        return MF_OK;
    bool same = stated->count == rank;
    for (int d = 0; same && d < rank; d++)
        same = mf_require(mf_eq(actual[d], stated->items[d].integer));
    if (!same)
        return mf_meta_invalid(call, "the %s are %s, not as stated", name,
                               mf_meta_sizes_text(call, actual, rank));
    return MF_OK;
}

static mf_status assert_tensor_metadata(mf_meta_call *call) {
    const mf_fake_tensor *a =
        mf_meta_given(call, 2) ? self_with_guarded_layout(call) : mf_meta_tensor(call, 0);
    MF_TRY(expect_list(call, "sizes", a->sizes, a->rank, &call->args[1]));
    MF_TRY(expect_list(call, "strides", a->strides, a->rank, &call->args[2]));
    MF_TRY(mf_meta_expect_dtype(call, "a", a, mf_meta_dtype_or(call, 3, a->dtype)));
    if (mf_meta_given(call, 4) && call->args[4].device.type != a->device.type)
        return mf_meta_invalid(call, "a is on %s, not %s", mf_device_type_names[a->device.type],
                               mf_device_type_names[call->args[4].device.type]);
    if (mf_meta_given(call, 5) && call->args[5].layout != MF_STRIDED)
        return mf_meta_invalid(call, "a is strided, not %s", mf_layout_names[call->args[5].layout]);
    return MF_OK;
}

static mf_status assert_async(mf_meta_call *call) {
    return mf_meta_expect_numel(call, "self", mf_meta_tensor(call, 0), mf_int(1));
}

const mf_meta_op mf_meta_query_ops[] = {
    {"_assert_async", "self assert_msg", assert_async},
    {"_assert_tensor_metadata", "a size stride dtype device layout", assert_tensor_metadata},
    {"dim", "self", count_dims},
    {"is_contiguous", "self memory_format", sym_is_contiguous},
    {"is_non_overlapping_and_dense", "self", is_non_overlapping_and_dense},
    {"is_pinned", "self device", is_pinned},
    {"is_same_size", "self other", is_same_size, .flags = MF_META_DEVICE_OF_SELF},
    {"is_strides_like_format", "self memory_format", is_strides_like_format},
    {"numel", "self", sym_numel},
    {"prim.layout", "a", layout},
    {"size", "self dim", sym_size},
    {"storage_offset", "self", sym_storage_offset},
    {"stride", "self dim", sym_stride},
    {"sym_is_contiguous", "self memory_format", sym_is_contiguous},
    {"sym_numel", "self", sym_numel},
    {"sym_size", "self dim", sym_size},
    {"sym_storage_offset", "self", sym_storage_offset},
    {"sym_stride", "self dim", sym_stride},
    {0},
};
