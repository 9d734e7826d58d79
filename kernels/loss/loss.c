// Losses (Loss.cpp and LossNLL.cpp), and distances between rows (Distance.cpp).
#include "kernels/kernel.h"

// Every loss's row starts with these arguments. Its other ones start at FIRST_EXTRA.
enum { SELF, TARGET, REDUCTION, FIRST_EXTRA };
enum { NONE, MEAN, SUM };

// Models apply_loss_reduction, which treats any `reduction` but mean and sum as none.
static mf_status return_reduced(mf_meta_call *call, mf_fake_tensor *losses) {
    int64_t reduction = mf_meta_int(call, REDUCTION);
    bool is_integral = mf_meta_is_integral(losses->dtype);
    if (reduction == MEAN && is_integral)
        return mf_meta_invalid(call, "losses of dtype %s have no mean",
                               mf_dtypes[losses->dtype].name);
    if (reduction != MEAN && reduction != SUM)
        return mf_meta_return(call, losses);
    if (losses->dtype == MF_C32 && (reduction == MEAN || !mf_meta_skips_if_empty(call, losses)))
        return mf_meta_invalid(call, "losses of dtype c32 cannot be summed");
    return mf_meta_return(call, mf_meta_new_scalar(call, is_integral ? MF_I64 : losses->dtype));
}

static mf_status binary_op(mf_meta_call *call, const mf_fake_tensor *a, const mf_fake_tensor *b,
                           mf_fake_tensor **result) {
    mf_dtype dtype;
    MF_TRY(mf_meta_common_dtype(call, (const mf_fake_tensor *[]){a, b}, 2, &dtype));
    return mf_meta_binary(call, dtype, a, b, result);
}

static mf_status mse_loss(mf_meta_call *call) {
    int64_t reduction = mf_meta_int(call, REDUCTION);
    if (reduction < NONE || reduction > SUM)
        return mf_meta_invalid(call, "reduction is %s, not 0, 1 or 2",
                               mf_meta_size_text(call, mf_int(reduction)));
    mf_fake_tensor *losses;
    MF_TRY(binary_op(call, mf_meta_tensor(call, SELF), mf_meta_tensor(call, TARGET), &losses));
    MF_TRY(mf_meta_check_dtype(call, losses->dtype));
    // Eager resizes the unreduced losses to a scalar, which keeps their storage.
    if (reduction != NONE)
        mf_meta_resize(losses, NULL, 0);
    return mf_meta_return(call, losses);
}

static mf_status smooth_l1_loss(mf_meta_call *call) {
    if (!(call->args[FIRST_EXTRA].real >= 0))
        return mf_meta_invalid(call, "beta is %g, not 0 or more", call->args[FIRST_EXTRA].real);
    return mse_loss(call);
}

// Eager writes the losses to `empty_like(self)`, so they have the dtype of `self`.
static mf_status huber_loss(mf_meta_call *call) {
    const mf_fake_tensor *operands[] = {mf_meta_tensor(call, SELF), mf_meta_tensor(call, TARGET)};
    if (!(call->args[FIRST_EXTRA].real > 0))
        return mf_meta_invalid(call, "delta is %g, not above 0", call->args[FIRST_EXTRA].real);
    mf_dtype dtype;
    MF_TRY(mf_meta_common_dtype(call, operands, 2, &dtype));
    MF_TRY(mf_meta_check_dtype(call, dtype));
    mf_fake_tensor *losses = mf_meta_new_like(call, operands[SELF]->dtype, operands[SELF]);
    MF_TRY(mf_meta_elementwise_into(call, &(mf_meta_elementwise){operands, 2, dtype, dtype}, losses,
                                    &losses));
    return return_reduced(call, losses);
}

static mf_status subtract(mf_meta_call *call, const mf_fake_tensor *a, const mf_fake_tensor *b,
                          mf_fake_tensor **result) {
    if (a->dtype == MF_B8 || b->dtype == MF_B8)
        return mf_meta_invalid(call, "subtraction does not take bool operands");
    return binary_op(call, a, b, result);
}

// Eager computes abs(self - target).
static mf_status l1_loss(mf_meta_call *call) {
    mf_fake_tensor *difference;
    MF_TRY(subtract(call, mf_meta_tensor(call, SELF), mf_meta_tensor(call, TARGET), &difference));
    if (mf_meta_is_complex(difference->dtype))
        return return_reduced(
            call, mf_meta_new_like(call, mf_dtypes[difference->dtype].component, difference));
    return return_reduced(call, mf_meta_unary(call, difference->dtype, difference));
}

// Eager computes exp(input) - target*input with `log_input`, and else input - target*log(input +
// eps). `full` adds a term in place.
static mf_status poisson_nll_loss(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, SELF),
                         *target = mf_meta_tensor(call, TARGET);
    bool log_input = mf_meta_flag(call, FIRST_EXTRA), full = mf_meta_flag(call, FIRST_EXTRA + 1);
    mf_dtype inexact = mf_meta_to_inexact(input->dtype);
    MF_TRY(mf_meta_check_dtype(call, inexact));
    mf_fake_tensor *shifted, *product, *losses;
    MF_TRY(binary_op(call, input, mf_meta_operand(&call->args[FIRST_EXTRA + 2]), &shifted));
    const mf_fake_tensor *exp_or_log = mf_meta_unary(call, inexact, log_input ? input : shifted);
    MF_TRY(binary_op(call, target, log_input ? input : exp_or_log, &product));
    MF_TRY(subtract(call, log_input ? exp_or_log : input, product, &losses));
    if (full)
        MF_TRY(mf_meta_expect_dtype_in(call, "with full, target", target, MF_META_REALS));
    return return_reduced(call, losses);
}

static mf_status check_nll_arguments(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *target = mf_meta_tensor(call, TARGET);
    const mf_fake_tensor *weight = mf_meta_tensor(call, FIRST_EXTRA);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_expect_dtype_in(call, "target", target,
                                   MF_DTYPE_BIT(MF_U8) | MF_DTYPE_BIT(MF_I64)));
    if (self->rank != 1)
        MF_TRY(mf_meta_expect_rank(call, "self", self, 2));
    if (self->rank == 2 || target->rank)
        MF_TRY(mf_meta_expect_rank(call, "target", target, 1));
    return weight ? mf_meta_expect_dtype(call, "weight", weight, self->dtype) : MF_OK;
}

// The loss has shape [N] for a 2-D input with no reduction, and is otherwise a scalar.
static mf_meta_shape nll_shape(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    return mf_meta_shape_between(self, 0,
                                 mf_meta_int(call, REDUCTION) == NONE ? self->rank - 1 : 0);
}

static mf_status nll_loss(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *target = mf_meta_tensor(call, TARGET);
    const mf_fake_tensor *weight = mf_meta_tensor(call, FIRST_EXTRA);
    MF_TRY(check_nll_arguments(call));
    if (target->rank)
        MF_TRY(mf_meta_expect_size(call, "target", target, 0,
                                   self->rank == 2 ? self->sizes[0] : mf_int(1)));
    if (weight)
        MF_TRY(mf_meta_expect_shape(call, "weight", weight,
                                    mf_meta_shape_between(self, self->rank - 1, self->rank)));
    return mf_meta_return(call, mf_meta_new(call, self->dtype, nll_shape(call)));
}

static mf_status nll_loss_forward(mf_meta_call *call) {
    MF_TRY(nll_loss(call));
    mf_fake_tensor *losses = call->results[0].fake;
    return mf_meta_return_pair(call, losses, mf_meta_new_scalar(call, losses->dtype));
}

static mf_status nll_loss_backward(mf_meta_call *call) {
    enum { GRAD_OUTPUT = FIRST_EXTRA + 1, TOTAL_WEIGHT };
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *target = mf_meta_tensor(call, TARGET);
    const mf_fake_tensor *weight = mf_meta_tensor(call, FIRST_EXTRA),
                         *grad = mf_meta_tensor(call, GRAD_OUTPUT);
    const mf_fake_tensor *total = mf_meta_tensor(call, TOTAL_WEIGHT);
    MF_TRY(check_nll_arguments(call));
    if (target->rank)
        MF_TRY(mf_meta_expect_size(call, "target", target, 0, self->sizes[0]));
    if (weight)
        MF_TRY(mf_meta_expect_numel(call, "weight", weight, self->sizes[self->rank - 1]));
    MF_TRY(mf_meta_expect_numel(call, "total_weight", total, mf_int(1)));
    MF_TRY(mf_meta_expect_dtype(call, "grad_output", grad, self->dtype));
    mf_meta_shape losses = nll_shape(call);
    if (losses.rank) {
        MF_TRY(mf_meta_expect_shape(call, "grad_output", grad, losses));
    } else {
        MF_TRY(
            mf_meta_expect_expandable(call, "grad_output", grad, (mf_meta_shape){1, {mf_int(1)}}));
        MF_TRY(mf_meta_expect_dtype(call, "total_weight", total, self->dtype));
    }
    return mf_meta_return_like(call, self->dtype, self, MF_CONTIGUOUS_FORMAT);
}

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

static mf_status cdist(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, 0), *b = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_expect_dtype_in(call, "x1", a, MF_META_FLOATS));
    MF_TRY(mf_meta_expect_dtype_in(call, "x2", b, MF_META_FLOATS));
    MF_TRY(check_order(call, call->args[2].real));
    if (mf_meta_given(call, 3) && (mf_meta_int(call, 3) < 0 || mf_meta_int(call, 3) > 2))
        return mf_meta_invalid(call, "compute_mode is %s, not 0, 1 or 2",
                               mf_meta_size_text(call, mf_meta_size(call, 3)));
    MF_TRY(mf_meta_expect_min_rank(call, "x1", a, 2));
    MF_TRY(mf_meta_expect_min_rank(call, "x2", b, 2));
    mf_size rows1 = a->sizes[a->rank - 2], rows2 = b->sizes[b->rank - 2],
            width = a->sizes[a->rank - 1];
    MF_TRY(mf_meta_expect_size(call, "x2", b, b->rank - 1, width));
    mf_meta_shape shape = mf_meta_shape_between(a, 0, a->rank - 2);
    MF_TRY(mf_meta_broadcast(call, &shape, b->sizes, b->rank - 2));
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
    MF_TRY(mf_meta_check_dtype_unless_empty(call, self->dtype,
                                            mf_size_mul(pairs, self->sizes[self->rank > 1])));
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
    if (!mf_meta_is_contiguous(self)) {
        mf_meta_guard_layout(self);
        return mf_meta_invalid(call, "self, with strides %s, is not contiguous",
                               mf_meta_sizes_text(call, self->strides, self->rank));
    }
    MF_TRY(mf_meta_expect_min_rank(call, "self", self, 1));
    if (self->rank == 1 && !mf_require(mf_le(self->sizes[0], mf_int(1))))
        return mf_meta_expect_min_rank(call, "self", self, 2);
    return return_pairs(call);
}

const mf_meta_op mf_meta_loss_ops[] = {
    {"_cdist_forward", "x1 x2 p compute_mode", cdist, MF_META_F32_AND_F64},
    {"_pdist_forward", "self p", pdist_forward, MF_META_F32_AND_F64},
    {"huber_loss", "self target reduction delta", huber_loss, MF_META_FLOATS},
    {"l1_loss", "self target reduction", l1_loss},
    {"mse_loss", "self target reduction", mse_loss, MF_META_FLOATS},
    {"nll_loss", "self target reduction weight ignore_index", nll_loss, MF_META_FLOATS},
    {"nll_loss_backward", "self target reduction weight grad_output total_weight ignore_index",
     nll_loss_backward, MF_META_FLOATS},
    {"nll_loss_forward", "self target reduction weight ignore_index", nll_loss_forward,
     MF_META_FLOATS},
    {"pdist", "self p", pdist, MF_META_F32_AND_F64},
    {"poisson_nll_loss", "input target reduction log_input full eps", poisson_nll_loss,
     MF_META_INEXACT},
    {"smooth_l1_loss", "self target reduction beta", smooth_l1_loss, MF_META_FLOATS},
    {0},
};
