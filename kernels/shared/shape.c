// Shapes and dims: reading them from arguments, comparing them and broadcasting them.
#include "kernels/shared/shape.h"

#include <inttypes.h>

bool mf_meta_is_empty(const mf_fake_tensor *tensor) {
    for (int d = 0; d < tensor->rank; d++)
        if (mf_meta_is_zero(tensor->sizes[d]))
            return true;
    return false;
}

void mf_meta_guard_zero_one_sizes(const mf_fake_tensor *tensor) {
    for (int d = 0; d < tensor->rank; d++)
        if (mf_meta_is_unbacked(tensor->sizes[d]) && mf_decide(mf_le(tensor->sizes[d], mf_int(1))))
            mf_decide(mf_eq(tensor->sizes[d], mf_int(0)));
}

bool mf_meta_skips_if_zero(mf_meta_call *call, mf_size size) {
    if (mf_meta_is_zero(size))
        return true;
    if (mf_meta_is_unbacked(size) && !mf_known(mf_ne(size, mf_int(0))))
        mf_meta_note_skip_condition(
            call, mf_condition_string(call->frame->arena, mf_eq(size, mf_int(0))));
    return false;
}

bool mf_meta_require_none_if_zero(mf_size size, mf_size count) {
    if (!mf_meta_is_unbacked(size))
        return !mf_meta_is_zero(size) || mf_require(mf_eq(count, mf_int(0)));
    return mf_require(mf_le(mf_size_min(count, mf_int(1)), mf_meta_magnitude(size)));
}

bool mf_meta_skips_if_empty(mf_meta_call *call, const mf_fake_tensor *tensor) {
    for (int d = 0; d < tensor->rank; d++)
        if (mf_meta_skips_if_zero(call, tensor->sizes[d]))
            return true;
    return false;
}

mf_size mf_meta_if_equal(mf_size a, mf_size b, mf_size then, mf_size otherwise) {
    mf_size distance = mf_size_max(mf_size_sub(a, b), mf_size_sub(b, a));
    mf_size differ = mf_size_min(distance, mf_int(1));
    return mf_size_add(then, mf_size_mul(differ, mf_size_sub(otherwise, then)));
}

const char *mf_meta_sizes_text(mf_meta_call *call, const mf_size *sizes, int count) {
    const char *items = "";
    for (int i = 0; i < count; i++)
        items = mf_arena_printf(call->frame->arena, "%s%s%s", items, i ? ", " : "",
                                mf_meta_size_text(call, sizes[i]));
    return mf_arena_printf(call->frame->arena, "[%s]", items);
}

const char *mf_meta_shape_text(mf_meta_call *call, const mf_fake_tensor *tensor) {
    return mf_meta_sizes_text(call, tensor->sizes, tensor->rank);
}

mf_status mf_meta_check_rank(mf_meta_call *call, int rank) {
    if (rank > MF_MAX_RANK)
        return mf_refuse(call->frame, MF_TOO_LARGE, "rank %d is above the limit of %d", rank,
                         MF_MAX_RANK);
    return MF_OK;
}

mf_status mf_meta_read_list(mf_meta_call *call, const mf_value *list, mf_meta_shape *values) {
    MF_TRY(mf_meta_check_rank(call, list->count));
    values->rank = list->count;
    for (int i = 0; i < list->count; i++)
        values->sizes[i] = list->items[i].integer;
    return MF_OK;
}

mf_status mf_meta_read_shape(mf_meta_call *call, const mf_value *list, mf_meta_shape *shape) {
    MF_TRY(mf_meta_read_list(call, list, shape));
    for (int d = 0; d < shape->rank; d++)
        if (!mf_require(mf_ge(shape->sizes[d], mf_int(0))))
            return mf_meta_invalid(call, "%s is negative at dim %d",
                                   mf_meta_sizes_text(call, shape->sizes, shape->rank), d);
    return MF_OK;
}

mf_status mf_meta_wrap_dim(mf_meta_call *call, int64_t dim, int rank, int *wrapped) {
    int count = rank ? rank : 1;
    *wrapped = 0;
    if (dim < -count || dim >= count)
        return mf_meta_invalid(call, "dim %" PRId64 " is outside [%d, %d]", dim, -count, count - 1);
    *wrapped = (int)(dim < 0 ? dim + count : dim);
    return MF_OK;
}

mf_status mf_meta_existing_dim(mf_meta_call *call, int64_t dim, int rank, int *wrapped) {
    MF_TRY(mf_meta_wrap_dim(call, dim, rank, wrapped));
    if (rank == 0)
        return mf_meta_invalid(call, "a 0-dim tensor has no dim %" PRId64, dim);
    return MF_OK;
}

mf_status mf_meta_read_dims(mf_meta_call *call, const mf_value *value, int rank,
                            mf_meta_dims *dims) {
    bool is_list = value->kind == MF_VALUE_LIST;
    const mf_value *items = is_list ? value->items : value;
    int count = is_list ? value->count : !mf_value_is_none(value);
    *dims = 0;
    for (int i = 0; i < count; i++) {
        int dim;
        MF_TRY(mf_meta_wrap_dim(call, items[i].integer.value, rank, &dim));
        if (mf_meta_has_dim(*dims, dim))
            return mf_meta_invalid(call, "dim %d is named twice", dim);
        *dims |= 1U << dim;
    }
    return MF_OK;
}

mf_status mf_meta_expect_rank(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                              int rank) {
    if (tensor->rank != rank)
        return mf_meta_invalid(call, "%s has rank %d, not %d", name, tensor->rank, rank);
    return MF_OK;
}

mf_status mf_meta_expect_either_rank(mf_meta_call *call, const char *name,
                                     const mf_fake_tensor *tensor, int low, int high) {
    if (tensor->rank != low && tensor->rank != high)
        return mf_meta_invalid(call, "%s has rank %d, not %d or %d", name, tensor->rank, low, high);
    return MF_OK;
}

mf_status mf_meta_expect_min_rank(mf_meta_call *call, const char *name,
                                  const mf_fake_tensor *tensor, int rank) {
    if (tensor->rank < rank)
        return mf_meta_invalid(call, "%s has rank %d, below %d", name, tensor->rank, rank);
    return MF_OK;
}

mf_status mf_meta_expect_size(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                              int dim, mf_size size) {
    if (!mf_require(mf_eq(tensor->sizes[dim], size)))
        return mf_meta_invalid(call, "%s has size %s at dim %d, not %s", name,
                               mf_meta_size_text(call, tensor->sizes[dim]), dim,
                               mf_meta_size_text(call, size));
    return MF_OK;
}

mf_status mf_meta_expect_shape(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                               mf_meta_shape shape) {
    MF_TRY(mf_meta_expect_rank(call, name, tensor, shape.rank));
    for (int d = 0; d < shape.rank; d++)
        MF_TRY(mf_meta_expect_size(call, name, tensor, d, shape.sizes[d]));
    return MF_OK;
}

mf_status mf_meta_expect_numel(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                               mf_size numel) {
    if (!mf_require(mf_eq(mf_meta_numel(tensor), numel)))
        return mf_meta_invalid(call, "%s has shape %s, and its number of elements is not %s", name,
                               mf_meta_shape_text(call, tensor), mf_meta_size_text(call, numel));
    return MF_OK;
}

mf_status mf_meta_expect_at_least(mf_meta_call *call, const char *name, mf_size value,
                                  int64_t least) {
    if (!mf_require(mf_ge(value, mf_int(least))))
        return mf_meta_invalid(call, "%s is %s, below %" PRId64, name,
                               mf_meta_size_text(call, value), least);
    return MF_OK;
}

mf_status mf_meta_expect_nonempty_from(mf_meta_call *call, const char *name,
                                       const mf_fake_tensor *tensor, int first) {
    for (int d = first; d < tensor->rank; d++)
        if (!mf_require(mf_gt(tensor->sizes[d], mf_int(0))))
            return mf_meta_invalid(call, "%s is empty at dim %d", name, d);
    return MF_OK;
}

mf_status mf_meta_expect_expandable(mf_meta_call *call, const char *name,
                                    const mf_fake_tensor *tensor, mf_meta_shape shape) {
    int missing = shape.rank - tensor->rank;
    if (missing < 0)
        return mf_meta_invalid(call, "%s of shape %s has too many dims to broadcast to %s", name,
                               mf_meta_shape_text(call, tensor),
                               mf_meta_sizes_text(call, shape.sizes, shape.rank));
    for (int d = 0; d < tensor->rank; d++) {
        mf_size size = tensor->sizes[d], target = shape.sizes[missing + d];
        if (!mf_known(mf_eq(size, target)) && !mf_decide(mf_eq(size, mf_int(1))))
            MF_TRY(mf_meta_expect_size(call, name, tensor, d, target));
    }
    return MF_OK;
}

bool mf_meta_has_shape(const mf_fake_tensor *tensor, const mf_size *sizes, int rank) {
    if (tensor->rank != rank)
        return false;
    // If one dim is known to differ, the others need no guard.
    for (int d = 0; d < rank; d++)
        if (mf_known(mf_ne(tensor->sizes[d], sizes[d])))
            return false;
    for (int d = 0; d < rank; d++)
        if (!mf_decide(mf_eq(tensor->sizes[d], sizes[d])))
            return false;
    return true;
}

// Unbacked sizes need no guard here. The result is an expression that is right whichever size is 1,
// and the runtime assertion is (a - b)*(a - 1)*(b - 1) == 0, less the factors that cannot be 0.
static bool broadcast_size(mf_size *size, mf_size other) {
    mf_size a = *size, b = other, one = mf_int(1);
    if (mf_known(mf_eq(a, b)) || mf_meta_is_one(b))
        return true;
    if (mf_meta_is_one(a)) {
        *size = b;
        return true;
    }
    mf_size zero_if_valid = mf_size_sub(a, b);
    bool a_may_be_one = !mf_known(mf_ne(a, one)), b_may_be_one = !mf_known(mf_ne(b, one));
    if (a_may_be_one) {
        zero_if_valid = mf_size_mul(zero_if_valid, mf_size_sub(a, one));
        *size = b_may_be_one ? mf_meta_if_equal(a, one, b, a) : b;
    }
    if (b_may_be_one)
        zero_if_valid = mf_size_mul(zero_if_valid, mf_size_sub(b, one));
    return mf_require(mf_eq(zero_if_valid, mf_int(0)));
}

mf_status mf_meta_broadcast(mf_meta_call *call, mf_meta_shape *shape, const mf_size *sizes,
                            int rank) {
    int added = rank - shape->rank;
    if (added > 0) {
        for (int d = rank - 1; d >= 0; d--)
            shape->sizes[d] = d < added ? sizes[d] : shape->sizes[d - added];
        shape->rank = rank;
    }
    for (int i = added > 0 ? added : 0; i < rank; i++) {
        int dim = shape->rank - rank + i;
        if (!broadcast_size(&shape->sizes[dim], sizes[i]))
            return mf_meta_invalid(call, "sizes %s and %s do not broadcast at dim %d",
                                   mf_meta_size_text(call, shape->sizes[dim]),
                                   mf_meta_size_text(call, sizes[i]), dim);
    }
    return MF_OK;
}
