// Reductions, scans and sorts (ReduceOps.cpp, TensorCompare.cpp and Sorting.cpp). A new result is
// contiguous, except that `sort` keeps the order of its input's strides.
#include <math.h>

#include "kernels/kernel.h"

// Every reduction's row starts with these arguments.
enum { SELF, DIM, KEEPDIM, DTYPE, CORRECTION = DTYPE };

// None or an empty list means all dims.
static mf_status reduced_dims(mf_meta_call *call, mf_meta_dims *dims) {
    MF_TRY(mf_meta_read_dims(call, &call->args[DIM], mf_meta_tensor(call, SELF)->rank, dims));
    if (!*dims)
        *dims = ~0U;
    return MF_OK;
}

static mf_fake_tensor *new_reduced(mf_meta_call *call, mf_dtype dtype, mf_meta_dims dims) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    shape.rank = 0;
    for (int d = 0; d < self->rank; d++) {
        if (!mf_meta_has_dim(dims, d))
            mf_meta_append(&shape, self->sizes[d]);
        else if (mf_meta_flag(call, KEEPDIM))
            mf_meta_append(&shape, mf_int(1));
    }
    return mf_meta_new(call, dtype, shape);
}

static mf_status reduce(mf_meta_call *call, mf_dtype dtype) {
    mf_meta_dims dims;
    MF_TRY(reduced_dims(call, &dims));
    return mf_meta_return_or_resize_out(call, new_reduced(call, dtype, dims));
}

// Reads the dims of a reduction with no identity, which refuses an empty one
// (zero_numel_check_dims).
static mf_status nonempty_dims(mf_meta_call *call, mf_meta_dims *dims) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(reduced_dims(call, dims));
    for (int d = 0; d < self->rank; d++)
        if (mf_meta_has_dim(*dims, d) && !mf_require(mf_gt(self->sizes[d], mf_int(0))))
            return mf_meta_invalid(call, "dim %d is empty, and %s has no identity", d,
                                   call->op->name);
    return MF_OK;
}

// Returns the `dtype` argument, or else the dtype of `out`, or else that of `self` with integers
// promoted to i64.
static mf_dtype result_dtype(mf_meta_call *call, int dtype_index) {
    mf_dtype own = mf_meta_tensor(call, SELF)->dtype;
    mf_dtype inferred = call->out ? call->out->dtype : mf_meta_is_integral(own) ? MF_I64 : own;
    return mf_meta_dtype_or(call, dtype_index, inferred);
}

static mf_status sum(mf_meta_call *call) {
    mf_dtype dtype = result_dtype(call, DTYPE);
    MF_TRY(
        mf_meta_check_dtype_unless_empty(call, dtype, mf_meta_numel(mf_meta_tensor(call, SELF))));
    return reduce(call, dtype);
}

static mf_status mean(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    // Only the overload with dims may write a complex mean to a real `out`.
    bool takes_dims = mf_meta_given(call, KEEPDIM);
    if (call->out && !takes_dims && !mf_meta_can_cast(self->dtype, call->out->dtype))
        return mf_meta_expect_dtype(call, "out", call->out, self->dtype);
    mf_dtype source = mf_meta_dtype_or(call, DTYPE, self->dtype);
    if (mf_meta_is_integral(source))
        return mf_meta_check_dtype(call, source);
    mf_dtype dtype = result_dtype(call, DTYPE);
    MF_TRY(mf_meta_check_dtype(call, dtype));
    MF_TRY(reduce(call, dtype));
    // Eager divides the sum in place, which refuses an `out` that overlaps itself.
    return mf_meta_check_no_self_overlap(call, call->results[0].fake);
}

// Unlike other reductions, these reduce nothing for an empty list of dims (allany_meta).
static mf_status all_or_any(mf_meta_call *call) {
    mf_dtype dtype = mf_meta_tensor(call, SELF)->dtype == MF_U8 ? MF_U8 : MF_B8;
    if (call->args[DIM].kind == MF_VALUE_LIST && call->args[DIM].count == 0)
        return mf_meta_return(call, new_reduced(call, dtype, 0));
    return reduce(call, dtype);
}

static mf_status extremum(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(mf_meta_check_dtype_unless_empty(call, self->dtype, mf_meta_numel(self)));
    mf_meta_dims dims;
    MF_TRY(nonempty_dims(call, &dims));
    return mf_meta_return_or_resize_out(call, new_reduced(call, self->dtype, dims));
}

static mf_status arg_extremum(mf_meta_call *call) {
    MF_TRY(mf_meta_check_dtype(call, mf_meta_tensor(call, SELF)->dtype));
    mf_meta_dims dims;
    MF_TRY(nonempty_dims(call, &dims));
    return mf_meta_return(call, new_reduced(call, MF_I64, dims));
}

// With a `dim`, min and max also return the indices.
static mf_status min_or_max(mf_meta_call *call) {
    mf_dtype dtype = mf_meta_tensor(call, SELF)->dtype;
    MF_TRY(mf_meta_check_dtype(call, dtype));
    mf_meta_dims dims;
    MF_TRY(nonempty_dims(call, &dims));
    mf_fake_tensor *values = new_reduced(call, dtype, dims);
    if (!mf_meta_given(call, DIM))
        return mf_meta_return(call, values);
    return mf_meta_return_pair(call, values, new_reduced(call, MF_I64, dims));
}

static mf_status logsumexp(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_dtype dtype = mf_meta_to_inexact(self->dtype);
    MF_TRY(mf_meta_check_dtype(call, dtype));
    // With an empty list of dims, logsumexp_out_impl squeezes none of the maximum's dims, and fails
    // to add that to the 0-dim result in place.
    if (call->args[DIM].count == 0 && self->rank && !mf_meta_flag(call, KEEPDIM) &&
        !mf_meta_require_empty(self))
        return mf_meta_invalid(call, "an empty list of dims needs keepdim");
    return reduce(call, dtype);
}

static mf_status variance(mf_meta_call *call) {
    mf_dtype dtype = mf_meta_tensor(call, SELF)->dtype;
    MF_TRY(mf_meta_check_dtype(call, dtype));
    MF_TRY(mf_meta_check_fits(call, "correction", &call->args[CORRECTION], MF_F64));
    return reduce(call, mf_dtypes[dtype].component);
}

static mf_status variance_and_mean(mf_meta_call *call) {
    MF_TRY(variance(call));
    mf_fake_tensor *var_or_std = call->results[0].fake;
    mf_dtype dtype = mf_meta_tensor(call, SELF)->dtype;
    return mf_meta_return_pair(call, var_or_std,
                               mf_meta_new(call, dtype, mf_meta_shape_of(var_or_std)));
}

// An infinite or negative order has no identity.
static mf_status vector_norm(mf_meta_call *call) {
    enum { ORD = DTYPE + 1 };
    const mf_value *ord = &call->args[ORD];
    mf_dtype own = mf_meta_tensor(call, SELF)->dtype, dtype = mf_meta_dtype_or(call, DTYPE, own);
    MF_TRY(mf_meta_check_norm_dtype(call, own, dtype));
    if (ord->kind == MF_VALUE_COMPLEX)
        return mf_meta_invalid(call, "ord cannot be complex");
    if (ord->unknown)
        mf_meta_note_skip_condition(call, "ord is finite and not negative");
    bool has_identity = !ord->unknown && (ord->kind == MF_VALUE_FLOAT
                                              ? !(ord->real < 0 || ord->real == INFINITY)
                                              : mf_decide(mf_ge(mf_meta_integer(ord), mf_int(0))));
    mf_meta_dims dims;
    if (!has_identity)
        MF_TRY(nonempty_dims(call, &dims));
    return reduce(call, mf_dtypes[dtype].component);
}

static mf_status scan(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_dtype dtype = result_dtype(call, 2);
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, DIM), self->rank, &dim));
    if (self->rank)
        MF_TRY(mf_meta_check_dtype_unless_empty(call, dtype, mf_meta_numel(self)));
    MF_TRY(mf_meta_return_or_resize_out(call, mf_meta_new(call, dtype, mf_meta_shape_of(self))));
    if (!call->out || self->rank == 0)
        return MF_OK;
    MF_TRY(mf_meta_check_no_self_overlap(call, call->out));
    return mf_meta_check_no_partial_overlap(call, call->out, mf_meta_cast(call, self, dtype));
}

static mf_status running_extremum(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, DIM), self->rank, &dim));
    if (self->rank)
        MF_TRY(mf_meta_check_dtype_unless_empty(call, self->dtype, mf_meta_numel(self)));
    return mf_meta_return_pair(call, mf_meta_new(call, self->dtype, mf_meta_shape_of(self)),
                               mf_meta_new(call, MF_I64, mf_meta_shape_of(self)));
}

static mf_status sort(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, DIM), self->rank, &dim));
    return mf_meta_return_pair(call, mf_meta_new_like(call, self->dtype, self),
                               mf_meta_new_like(call, MF_I64, self));
}

static mf_status topk(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, DIM), self->rank, &dim));
    mf_size k = mf_meta_size(call, 2), size = mf_meta_size_at(self, dim);
    MF_TRY(mf_meta_expect_at_least(call, "k", k, 0));
    if (!mf_require(mf_le(k, size)))
        return mf_meta_invalid(call, "k is %s, above size %s at dim %d", mf_meta_size_text(call, k),
                               mf_meta_size_text(call, size), dim);
    mf_meta_shape shape = mf_meta_shape_of(self);
    shape.sizes[dim] = k;
    return mf_meta_return_pair(call, mf_meta_new(call, self->dtype, shape),
                               mf_meta_new(call, MF_I64, shape));
}

const mf_meta_op mf_meta_reduction_ops[] = {
    {"all", "self dim keepdim", all_or_any},
    {"amax", "self dim keepdim", extremum, MF_META_REALS_AND_BOOL},
    {"amin", "self dim keepdim", extremum, MF_META_REALS_AND_BOOL},
    {"any", "self dim keepdim", all_or_any},
    {"argmax", "self dim keepdim", arg_extremum, MF_META_REALS},
    {"argmin", "self dim keepdim", arg_extremum, MF_META_REALS},
    {"cummax", "self dim", running_extremum, MF_META_REALS_AND_BOOL},
    {"cummin", "self dim", running_extremum, MF_META_REALS_AND_BOOL},
    {"cumprod", "self dim dtype", scan, MF_META_NUMBERS},
    {"cumsum", "self dim dtype", scan, MF_META_NUMBERS},
    {"linalg_vector_norm", "self dim keepdim dtype ord", vector_norm, MF_META_INEXACT_AND_C32},
    {"logsumexp", "self dim keepdim", logsumexp, MF_META_INEXACT},
    {"max", "self dim keepdim", min_or_max, MF_META_REALS_AND_BOOL},
    {"mean", "self dim keepdim dtype", mean, MF_META_INEXACT},
    {"min", "self dim keepdim", min_or_max, MF_META_REALS_AND_BOOL},
    {"prod", "self dim keepdim dtype", sum, MF_META_NUMBERS_AND_BOOL},
    {"sort", "self dim descending stable", sort, MF_META_REALS_AND_BOOL},
    {"std", "self dim keepdim correction|unbiased", variance, MF_META_INEXACT_AND_C32},
    {"std_mean", "self dim keepdim correction|unbiased", variance_and_mean,
     MF_META_INEXACT_AND_C32},
    {"sum", "self dim keepdim dtype", sum, MF_META_NUMBERS_AND_BOOL, .copied_out = "out"},
    {"topk", "self dim k largest sorted", topk, MF_META_REALS},
    {"var", "self dim keepdim correction|unbiased", variance, MF_META_INEXACT_AND_C32},
    {"var_mean", "self dim keepdim correction|unbiased", variance_and_mean,
     MF_META_INEXACT_AND_C32},
    {0},
};
