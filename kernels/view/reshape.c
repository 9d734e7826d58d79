// Views that keep every element and rearrange the dims, such as `view`, `permute` and `expand`
// (TensorShape.cpp).
#include "kernels/view/view.h"

static bool may_be_negative(mf_size size) {
    return !mf_known(mf_ge(size, mf_int(0)));
}

// Requires that `requested`, which may be unbacked, is either `size` or -1.
static bool require_size_or_minus_one(mf_size requested, mf_size size) {
    mf_size product = mf_size_mul(mf_size_add(requested, mf_int(1)), mf_size_sub(requested, size));
    return mf_require(mf_eq(product, mf_int(0)));
}

static bool is_repeated(const mf_meta_shape *shape, int dim) {
    for (int d = 0; d < shape->rank; d++)
        if (d != dim && mf_size_same(shape->sizes[d], shape->sizes[dim]))
            return true;
    return false;
}

// Returns the dim whose size is -1, or -1 if there is none. An unbacked size that could be -1
// counts too, since any other valid value of it equals the inferred size.
static int inferred_dim(const mf_meta_shape *shape) {
    for (int d = 0; d < shape->rank; d++)
        if (mf_decide_or(mf_eq(shape->sizes[d], mf_int(-1)), false))
            return d;
    int found = -1;
    for (int d = 0; d < shape->rank; d++) {
        mf_size size = shape->sizes[d];
        if (!mf_meta_is_unbacked(size) || !may_be_negative(size) || is_repeated(shape, d))
            continue;
        if (found >= 0)
            mf_decide(mf_eq(size, mf_int(-1)));
        found = d;
    }
    return found;
}

mf_status mf_meta_infer_shape(mf_meta_call *call, const mf_value *list, mf_size numel,
                              mf_meta_shape *shape) {
    MF_TRY(mf_meta_read_list(call, list, shape));
    int inferred = inferred_dim(shape);
    mf_size rest = mf_int(1);
    for (int d = 0; d < shape->rank; d++) {
        if (d == inferred)
            continue;
        MF_TRY(mf_meta_expect_at_least(call, "a size", shape->sizes[d], 0));
        rest = mf_size_mul(rest, shape->sizes[d]);
    }
    if (mf_size_is_invalid(rest))
        return mf_meta_refuse_overflow(call, "the sizes");
    if (inferred >= 0 && !mf_known(mf_eq(shape->sizes[inferred], mf_int(-1))) &&
        mf_decide(mf_eq(rest, mf_int(0)))) {
        MF_TRY(mf_meta_expect_at_least(call, "a size", shape->sizes[inferred], 0));
        inferred = -1;
    }
    bool fits = inferred < 0 ? mf_require(mf_eq(rest, numel))
                             : mf_require(mf_gt(rest, mf_int(0))) &&
                                   mf_require(mf_eq(mf_size_mod(numel, rest), mf_int(0))) &&
                                   require_size_or_minus_one(shape->sizes[inferred],
                                                             mf_size_div(numel, rest));
    if (!fits)
        return mf_meta_invalid(call, "%s is not a valid shape for %s elements",
                               mf_meta_sizes_text(call, shape->sizes, shape->rank),
                               mf_meta_size_text(call, numel));
    if (inferred >= 0)
        shape->sizes[inferred] = mf_size_div(numel, rest);
    return MF_OK;
}

// Returns NULL if the strides allow no view.
static mf_fake_tensor *try_view(mf_meta_call *call, const mf_fake_tensor *tensor,
                                const mf_meta_shape *shape) {
    mf_fake_tensor *view = mf_meta_new_unallocated(call, tensor->dtype, shape->sizes, shape->rank);
    view->device = tensor->device;
    view->offset = tensor->offset;
    view->storage = tensor->storage;
    if (mf_meta_view_strides(tensor, shape, view->strides))
        return view;
    mf_meta_guard_zero_one_sizes(tensor);
    mf_meta_guard_zero_one_sizes(view);
    return NULL;
}

// Models Tensor::reshape: returns a view if the strides allow one, and else a contiguous copy.
static mf_fake_tensor *view_or_copy(mf_meta_call *call, const mf_fake_tensor *tensor,
                                    const mf_meta_shape *shape) {
    mf_fake_tensor *view = try_view(call, tensor, shape);
    return view ? view : mf_meta_new(call, tensor->dtype, *shape);
}

static mf_status view(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_meta_shape shape;
    MF_TRY(mf_meta_infer_shape(call, &call->args[1], mf_meta_numel(self), &shape));
    mf_fake_tensor *result = try_view(call, self, &shape);
    if (!result)
        return mf_meta_invalid(call, "sizes %s with strides %s have no view of shape %s",
                               mf_meta_shape_text(call, self),
                               mf_meta_sizes_text(call, self->strides, self->rank),
                               mf_meta_sizes_text(call, shape.sizes, shape.rank));
    return mf_meta_return(call, result);
}

static mf_status reshape(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_meta_shape shape;
    MF_TRY(mf_meta_infer_shape(call, &call->args[1], mf_meta_numel(self), &shape));
    return mf_meta_return(call, view_or_copy(call, self, &shape));
}

static mf_status flatten(mf_meta_call *call) {
    mf_fake_tensor *self = mf_meta_tensor(call, 0);
    int first, last;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 1), self->rank, &first));
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 2), self->rank, &last));
    if (first > last)
        return mf_meta_invalid(call, "start_dim %d comes after end_dim %d", first, last);
    if (first == last && self->rank)
        return mf_meta_return(call, self);
    mf_meta_shape shape = mf_meta_shape_between(self, 0, first);
    mf_meta_append(&shape, mf_meta_product(self->sizes + first, self->rank ? last + 1 - first : 0));
    for (int d = last + 1; d < self->rank; d++)
        mf_meta_append(&shape, self->sizes[d]);
    return mf_meta_return(call, view_or_copy(call, self, &shape));
}

static mf_status alias(mf_meta_call *call) {
    return mf_meta_return(call, mf_meta_alias(call, mf_meta_tensor(call, 0)));
}

static mf_status permute(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    const mf_value *dims = &call->args[1];
    if (dims->count != self->rank)
        return mf_meta_invalid(call, "%d dims cannot permute a tensor of rank %d", dims->count,
                               self->rank);
    mf_meta_dims distinct;
    MF_TRY(mf_meta_read_dims(call, dims, self->rank, &distinct));
    mf_fake_tensor *result = mf_meta_alias(call, self);
    for (int d = 0; d < self->rank; d++) {
        int source;
        MF_TRY(mf_meta_wrap_dim(call, dims->items[d].integer.value, self->rank, &source));
        result->sizes[d] = self->sizes[source];
        result->strides[d] = self->strides[source];
    }
    return mf_meta_return(call, result);
}

static mf_status transpose(mf_meta_call *call) {
    mf_fake_tensor *result = mf_meta_alias(call, mf_meta_tensor(call, 0));
    int a, b;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 1), result->rank, &a));
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 2), result->rank, &b));
    if (a != b)
        mf_meta_swap_dims(result, a, b);
    return mf_meta_return(call, result);
}

static mf_status t(mf_meta_call *call) {
    mf_fake_tensor *result = mf_meta_alias(call, mf_meta_tensor(call, 0));
    if (result->rank > 2)
        return mf_meta_invalid(call, "self has rank %d, above 2", result->rank);
    if (result->rank == 2)
        mf_meta_swap_dims(result, 0, 1);
    return mf_meta_return(call, result);
}

static mf_status squeeze(mf_meta_call *call) {
    mf_fake_tensor *result = mf_meta_alias(call, mf_meta_tensor(call, 0));
    mf_meta_dims dims = ~0U;
    if (mf_meta_given(call, 1))
        MF_TRY(mf_meta_read_dims(call, &call->args[1], result->rank, &dims));
    for (int d = result->rank - 1; d >= 0; d--)
        if (mf_meta_has_dim(dims, d) && mf_decide(mf_eq(result->sizes[d], mf_int(1))))
            mf_meta_remove_dim(result, d);
    return mf_meta_return(call, result);
}

static mf_status unsqueeze(mf_meta_call *call) {
    mf_fake_tensor *result = mf_meta_alias(call, mf_meta_tensor(call, 0));
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 1), result->rank + 1, &dim));
    MF_TRY(mf_meta_check_rank(call, result->rank + 1));
    mf_meta_unsqueeze(result, dim);
    return mf_meta_return(call, result);
}

// Returns the size that `expand` gives a dim of `size`. If `requested` is unbacked and could be -1,
// a size of 1 becomes |requested|, and any other size must stay as it is.
static mf_size expanded_size(mf_size size, mf_size requested) {
    if (mf_decide_or(mf_eq(requested, mf_int(-1)), false))
        return size;
    if (mf_decide_or(mf_ne(requested, mf_int(-1)), false))
        return requested;
    if (!mf_decide(mf_eq(size, mf_int(1))))
        return require_size_or_minus_one(requested, size) ? size : requested;
    mf_require(mf_ge(requested, mf_int(-1)));
    return mf_meta_magnitude(requested);
}

mf_status mf_meta_expanded_shape(mf_meta_call *call, const mf_fake_tensor *tensor,
                                 const mf_value *list, mf_meta_shape *shape) {
    MF_TRY(mf_meta_read_list(call, list, shape));
    for (int d = shape->rank - 1, source_dim = tensor->rank - 1; d >= 0; d--, source_dim--) {
        if (source_dim >= 0)
            shape->sizes[d] = expanded_size(tensor->sizes[source_dim], shape->sizes[d]);
        MF_TRY(mf_meta_expect_at_least(call, "a size", shape->sizes[d], 0));
    }
    return mf_meta_expect_expandable(call, "self", tensor, *shape);
}

static mf_status expand(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_meta_shape shape;
    MF_TRY(mf_meta_expanded_shape(call, self, &call->args[1], &shape));
    return mf_meta_return(call, mf_meta_expand(call, self, &shape));
}

static mf_status expand_as(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_meta_shape shape = mf_meta_shape_of(mf_meta_tensor(call, 1));
    MF_TRY(mf_meta_expect_expandable(call, "self", self, shape));
    return mf_meta_return(call, mf_meta_expand(call, self, &shape));
}

static mf_status itself(mf_meta_call *call) {
    return mf_meta_return_value(call, call->args[0]);
}

const mf_meta_op mf_meta_reshape_ops[] = {
    {"_unsafe_view", "self size", view},
    {"alias", "self", alias},
    {"detach", "self", alias},
    {"expand", "self size implicit", expand},
    {"expand_as", "self other", expand_as, .flags = MF_META_DEVICE_OF_SELF},
    {"flatten", "self start_dim end_dim", flatten},
    {"lift_fresh", "self", itself},
    {"permute", "self dims", permute},
    {"reshape", "self shape", reshape},
    {"squeeze", "self dim", squeeze},
    {"t", "self", t},
    {"transpose", "self dim0 dim1", transpose},
    {"unsqueeze", "self dim", unsqueeze},
    {"view", "self size", view},
    {0},
};
