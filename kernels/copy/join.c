// `cat`, and the ops that eager builds on it: `stack` and `roll`. The rules of `cat` model
// structured_cat.
#include "kernels/kernel.h"

// `cat` ignores a 1-D tensor of size 0, whatever the others' shapes (cat_should_skip_tensor). Among
// 1-D tensors that changes nothing, so it needs no guard.
static bool is_skipped(const mf_fake_tensor *tensor, int rank) {
    if (tensor->rank != 1)
        return false;
    return rank == 1 ? mf_known(mf_eq(tensor->sizes[0], mf_int(0)))
                     : mf_decide(mf_eq(tensor->sizes[0], mf_int(0)));
}

static int highest_rank(const mf_value *list) {
    int rank = 0;
    for (int i = 0; i < list->count; i++)
        rank = (int)mf_max(rank, list->items[i].fake->rank);
    return rank;
}

static mf_status joined_shape(mf_meta_call *call, const mf_value *list, int64_t given_dim,
                              mf_meta_shape *shape) {
    int rank = highest_rank(list), dim = -1;
    *shape = (mf_meta_shape){1, {mf_int(0)}};
    for (int i = 0; i < list->count; i++) {
        const mf_fake_tensor *tensor = list->items[i].fake;
        MF_TRY(mf_meta_expect_min_rank(call, "a tensor to join", tensor, 1));
        // An out-of-range dim is valid only if every tensor is skipped, so unless the dim is 0 or
        // -1, even 1-D tensors need the guard.
        if (is_skipped(tensor, given_dim == 0 || given_dim == -1 ? rank : 0))
            continue;
        MF_TRY(mf_meta_expect_rank(call, "a tensor to join", tensor, rank));
        if (dim < 0) {
            MF_TRY(mf_meta_wrap_dim(call, given_dim, rank, &dim));
            *shape = mf_meta_shape_of(tensor);
            continue;
        }
        for (int d = 0; d < rank; d++)
            if (d != dim)
                MF_TRY(mf_meta_expect_size(call, "a tensor to join", tensor, d, shape->sizes[d]));
        shape->sizes[dim] = mf_size_add(shape->sizes[dim], tensor->sizes[dim]);
    }
    return MF_OK;
}

// The result is channels-last only if every tensor suggests that format.
static mf_memory_format joined_format(const mf_value *list) {
    mf_memory_format format = mf_meta_suggest_format(list->items[0].fake);
    for (int i = 0; i < list->count && format != MF_CONTIGUOUS_FORMAT; i++) {
        mf_meta_guard_zero_one_sizes(list->items[i].fake);
        if (mf_meta_suggest_format(list->items[i].fake) != format)
            return MF_CONTIGUOUS_FORMAT;
    }
    return format;
}

static mf_status join(mf_meta_call *call, const mf_value *list, int64_t dim,
                      mf_fake_tensor **result) {
    mf_dtype dtype = MF_B8;
    for (int i = 0; i < list->count; i++)
        dtype = mf_meta_promote_types(dtype, list->items[i].fake->dtype);
    mf_meta_shape shape;
    MF_TRY(joined_shape(call, list, dim, &shape));
    *result = mf_meta_new_as(call, dtype, shape, joined_format(list));
    return MF_OK;
}

static mf_status check_not_empty(mf_meta_call *call, const mf_value *list) {
    return mf_meta_expect_at_least(call, "the number of tensors", mf_int(list->count), 1);
}

static mf_status cat(mf_meta_call *call) {
    const mf_value *list = &call->args[0];
    mf_fake_tensor *result, *out = call->out;
    MF_TRY(check_not_empty(call, list));
    MF_TRY(join(call, list, mf_meta_int(call, 1), &result));
    if (!out)
        return mf_meta_return(call, result);
    if (!mf_meta_can_cast(result->dtype, out->dtype))
        return mf_meta_expect_dtype(call, "out", out, result->dtype);
    mf_meta_resize_like(out, result);
    MF_TRY(mf_meta_check_no_self_overlap(call, out));
    bool all_skipped = out->rank == 1 && mf_meta_skips_if_empty(call, out);
    for (int i = 0; i < list->count && !all_skipped; i++)
        MF_TRY(mf_meta_check_no_overlap(call, out, list->items[i].fake));
    return mf_meta_return(call, out);
}

// As in at::native::stack, the tensors are joined along the existing `dim`, which a view then
// splits in two. If `dim` is a new last dim, they are unsqueezed and then joined.
static mf_status stack(mf_meta_call *call) {
    mf_value list = call->args[0];
    MF_TRY(check_not_empty(call, &list));
    mf_meta_shape item_shape = mf_meta_shape_of(list.items[0].fake);
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 1), item_shape.rank + 1, &dim));
    for (int i = 1; i < list.count; i++)
        MF_TRY(mf_meta_expect_shape(call, "a tensor to stack", list.items[i].fake, item_shape));
    MF_TRY(mf_meta_check_rank(call, item_shape.rank + 1));
    if (dim == item_shape.rank) {
        list = mf_value_list(call->frame->arena, list.count);
        for (int i = 0; i < list.count; i++) {
            list.items[i] = mf_value_fake(mf_meta_alias(call, call->args[0].items[i].fake));
            mf_meta_unsqueeze(list.items[i].fake, dim);
        }
    }
    mf_fake_tensor *joined;
    MF_TRY(join(call, &list, dim, &joined));
    if (dim == item_shape.rank)
        return mf_meta_return(call, joined);
    mf_fake_tensor *result = mf_meta_alias(call, joined);
    result->sizes[dim] = item_shape.sizes[dim];
    mf_meta_insert_dim(result, dim, mf_int(list.count), mf_int(0));
    mf_meta_shape shape = mf_meta_shape_of(result);
    mf_meta_view_strides(joined, &shape, result->strides);
    return mf_meta_return(call, result);
}

// Eager rolls a dim as `cat([tail, head])`, so the result has the format that `cat` picks.
static mf_status roll_along(mf_meta_call *call, mf_fake_tensor **tensor, mf_size shift,
                            int64_t given_dim) {
    int dim;
    MF_TRY(mf_meta_existing_dim(call, given_dim, (*tensor)->rank, &dim));
    mf_fake_tensor *tail = mf_meta_alias(call, *tensor), *head = mf_meta_alias(call, *tensor);
    // The sizes of the parts matter only at the ranks that have a channels-last format.
    if ((*tensor)->rank == 4 || (*tensor)->rank == 5) {
        mf_size size = (*tensor)->sizes[dim];
        mf_meta_guard_zero_one_sizes(*tensor);
        head->sizes[dim] = mf_size_mod(mf_size_sub(size, mf_size_mod(shift, size)), size);
        tail->sizes[dim] = mf_size_sub(size, head->sizes[dim]);
    }
    mf_value parts[] = {mf_value_fake(tail), mf_value_fake(head)};
    mf_value list = {.kind = MF_VALUE_LIST, .items = parts, .count = 2};
    *tensor = mf_meta_new_as(call, tail->dtype, mf_meta_shape_of(*tensor), joined_format(&list));
    return MF_OK;
}

static mf_status roll(mf_meta_call *call) {
    mf_fake_tensor *result = mf_meta_tensor(call, 0);
    const mf_value *shifts = &call->args[1], *dims = &call->args[2];
    bool flattens = shifts->count == 1 && dims->count == 0;
    if (flattens && (result->rank != 1 || !mf_meta_is_empty(result)))
        return mf_meta_return(call, mf_meta_new(call, result->dtype, mf_meta_shape_of(result)));
    if (!flattens && (shifts->count == 0 || shifts->count != dims->count))
        return mf_meta_invalid(call, "there are %d shifts for %d dims", shifts->count, dims->count);
    if (mf_meta_skips_if_empty(call, result))
        return mf_meta_return(call, mf_meta_new_like(call, result->dtype, result));
    for (int i = 0; i < dims->count; i++)
        MF_TRY(roll_along(call, &result, shifts->items[i].integer, dims->items[i].integer.value));
    return mf_meta_return(call, result);
}

const mf_meta_op mf_meta_join_ops[] = {
    {"cat", "tensors dim", cat},
    {"roll", "self shifts dims", roll},
    {"stack", "tensors dim", stack},
    {0},
};
