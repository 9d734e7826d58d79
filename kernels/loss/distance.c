// Distances between the rows of matrices, and their gradients (Distance.cpp).
#include "kernels/kernel.h"

static mf_status check_order(mf_meta_call *call, double p) {
    return p >= 0 ? MF_OK : mf_meta_invalid(call, "p is %g, not 0 or more", p);
}

// Whether cdist_impl computes Euclidean distances by a matrix product (_euclidean_dist), which
// supports more dtypes.
static bool uses_matmul(mf_meta_call *call, mf_size rows1, mf_size rows2) {
    enum { AUTOMATIC, ALWAYS, FEW_ROWS = 25 };
    int64_t mode = mf_meta_given(call, 3) ? mf_meta_int(call, 3) : AUTOMATIC;
    return call->args[2].real == 2 &&
           (mode == ALWAYS ||
            (mode == AUTOMATIC && mf_decide(mf_gt(mf_size_max(rows1, rows2), mf_int(FEW_ROWS)))));
}

static mf_status broadcast_batches(mf_meta_call *call, mf_meta_shape *batch) {
    const mf_fake_tensor *a = mf_meta_tensor(call, 0), *b = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_expect_min_rank(call, "x1", a, 2));
    MF_TRY(mf_meta_expect_min_rank(call, "x2", b, 2));
    *batch = mf_meta_shape_between(a, 0, a->rank - 2);
    return mf_meta_broadcast(call, batch, b->sizes, b->rank - 2);
}

static mf_status cdist(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, 0), *b = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_expect_dtype_in(call, "x1", a, MF_META_FLOATS));
    MF_TRY(mf_meta_expect_dtype_in(call, "x2", b, MF_META_FLOATS));
    MF_TRY(check_order(call, call->args[2].real));
    if (mf_meta_given(call, 3) && (mf_meta_int(call, 3) < 0 || mf_meta_int(call, 3) > 2))
        return mf_meta_invalid(call, "compute_mode is %s, not 0, 1 or 2",
                               mf_meta_size_text(call, mf_meta_size(call, 3)));
    mf_meta_shape shape;
    MF_TRY(broadcast_batches(call, &shape));
    mf_size rows1 = a->sizes[a->rank - 2], rows2 = b->sizes[b->rank - 2],
            width = a->sizes[a->rank - 1];
    MF_TRY(mf_meta_expect_size(call, "x2", b, b->rank - 1, width));
    mf_meta_append(&shape, rows1);
    mf_meta_append(&shape, rows2);
    mf_fake_tensor *result = mf_meta_new(call, a->dtype, shape);
    bool dtypes_supported = a->dtype == b->dtype && mf_dtype_in(a->dtype, call->op->dtypes);
    if (!dtypes_supported &&
        mf_decide(mf_ne(mf_size_mul(mf_meta_numel(result), width), mf_int(0)))) {
        MF_TRY(mf_meta_expect_dtype(call, "x2", b, a->dtype));
        if (!uses_matmul(call, rows1, rows2))
            return mf_meta_check_dtype(call, a->dtype);
    }
    return mf_meta_return(call, result);
}

// Returns a vector with one distance for each pair of rows.
static mf_status return_pairs(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_size rows = self->sizes[0];
    mf_size pairs = mf_size_div(mf_size_mul(rows, mf_size_sub(rows, mf_int(1))), mf_int(2));
    mf_size width = self->sizes[self->rank > 1 ? 1 : 0];
    MF_TRY(mf_meta_check_dtype_unless_empty(call, self->dtype, mf_size_mul(pairs, width)));
    return mf_meta_return(call, mf_meta_new_vector(call, self->dtype, pairs));
}

static mf_status pdist(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_expect_rank(call, "self", self, 2));
    MF_TRY(mf_meta_expect_dtype_in(call, "self", self, MF_META_FLOATS));
    MF_TRY(check_order(call, call->args[1].real));
    return return_pairs(call);
}

static mf_status pdist_forward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_expect_contiguous(call, "self", self));
    MF_TRY(mf_meta_expect_min_rank(call, "self", self, 1));
    if (self->rank == 1 && !mf_require(mf_le(self->sizes[0], mf_int(1))))
        return mf_meta_expect_min_rank(call, "self", self, 2);
    return return_pairs(call);
}

// The gradient is that of `x1` broadcast over both batches, unless there is nothing to add up.
// Eager does not check the shapes of the distances or of their gradient, and reads no operand if p
// is 0.
static mf_status cdist_backward(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, 0), *b = mf_meta_tensor(call, 1);
    mf_meta_shape shape;
    MF_TRY(broadcast_batches(call, &shape));
    mf_meta_append(&shape, a->sizes[a->rank - 2]);
    mf_meta_append(&shape, a->sizes[a->rank - 1]);
    mf_fake_tensor *result = mf_meta_new(call, a->dtype, shape);
    if (mf_decide(mf_eq(mf_size_mul(mf_meta_numel(result), b->sizes[b->rank - 2]), mf_int(0))))
        return mf_meta_return(call, mf_meta_new_like(call, a->dtype, a));
    MF_TRY(mf_meta_check_dtype(call, a->dtype));
    for (int i = 1; i < 4 && call->args[4].real != 0; i++)
        MF_TRY(mf_meta_expect_dtype(call, "an operand", mf_meta_tensor(call, i), a->dtype));
    return mf_meta_return(call, result);
}

static mf_status pdist_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_expect_contiguous(call, "self", self));
    MF_TRY(mf_meta_expect_contiguous(call, "pdist", mf_meta_tensor(call, 2)));
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_return_like(call, self->dtype, self, MF_CONTIGUOUS_FORMAT));
    if (call->args[3].real == 0)
        return MF_OK;
    MF_TRY(mf_meta_expect_min_rank(call, "self", self, 2));
    MF_TRY(mf_meta_expect_min_rank(call, "grad_output", mf_meta_tensor(call, 1), 1));
    for (int i = 1; i < 3; i++)
        MF_TRY(mf_meta_expect_dtype(call, "an operand", mf_meta_tensor(call, i), self->dtype));
    return MF_OK;
}

const mf_meta_op mf_meta_distance_ops[] = {
    {"_cdist_backward", "x1 x2 grad_output cdist p", cdist_backward, MF_META_F32_AND_F64},
    {"_cdist_forward", "x1 x2 p compute_mode", cdist, MF_META_F32_AND_F64},
    {"_pdist_backward", "self grad_output pdist p", pdist_backward, MF_META_F32_AND_F64},
    {"_pdist_forward", "self p", pdist_forward, MF_META_F32_AND_F64},
    {"pdist", "self p", pdist, MF_META_F32_AND_F64},
    {0},
};
