// Losses that are computed for each element and then reduced, and their gradients (Loss.cpp).
#include "kernels/loss/loss.h"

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

// These gradients are written to contiguous zeros like `self`, which grow if the operands broadcast
// to more. The mean divides by the number of elements, and an integer dtype must hold that factor.
static mf_status elementwise_loss_backward(mf_meta_call *call, bool promotes) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    const mf_fake_tensor *operands[] = {self, mf_meta_tensor(call, TARGET),
                                        mf_meta_tensor(call, FIRST_EXTRA)};
    mf_dtype dtype = self->dtype;
    if (promotes)
        MF_TRY(mf_meta_common_dtype(call, operands, 3, &dtype));
    for (int i = 1; i < 3 && !promotes; i++)
        MF_TRY(mf_meta_expect_dtype(call, "an operand", operands[i], dtype));
    MF_TRY(mf_meta_check_dtype(call, dtype));
    if (mf_meta_is_integral(dtype) && mf_meta_int(call, REDUCTION) == MEAN)
        MF_TRY(mf_meta_expect_at_least(call, "the number of losses", mf_meta_numel(self), 1));
    call->out = mf_meta_new(call, self->dtype, mf_meta_shape_of(self));
    return mf_meta_return_elementwise(call, &(mf_meta_elementwise){operands, 3, dtype, dtype});
}

static mf_status huber_backward(mf_meta_call *call) {
    return elementwise_loss_backward(call, false);
}

static mf_status promoting_backward(mf_meta_call *call) {
    return elementwise_loss_backward(call, true);
}

// Checks a step such as `losses.mul_(operand)`. An operand of NULL is left out.
static mf_status check_in_place_step(mf_meta_call *call, const mf_fake_tensor *losses,
                                     const mf_fake_tensor *operand) {
    if (!operand)
        return MF_OK;
    MF_TRY(mf_meta_expect_castable(call, "an operand", operand, losses->dtype));
    return mf_meta_expect_expandable(call, "an operand", operand, mf_meta_shape_of(losses));
}

static mf_meta_shape squeezed_shape(const mf_fake_tensor *tensor) {
    mf_meta_shape shape = {0};
    for (int d = 0; d < tensor->rank; d++)
        if (mf_decide(mf_ne(tensor->sizes[d], mf_int(1))))
            mf_meta_append(&shape, tensor->sizes[d]);
    return shape;
}

// binary_cross_entropy_out_cpu squeezes its operands before it broadcasts them.
static mf_status check_squeezed_operand(mf_meta_call *call, int index) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *operand = mf_meta_tensor(call, index);
    MF_TRY(mf_meta_expect_dtype(call, "an operand", operand, self->dtype));
    mf_meta_shape shape = squeezed_shape(self), other = squeezed_shape(operand);
    return mf_meta_broadcast(call, &shape, other.sizes, other.rank);
}

// This serves the backward op too, whose row has `grad_output` after the weight.
static mf_status binary_cross_entropy(mf_meta_call *call) {
    enum { WEIGHT = FIRST_EXTRA, GRAD_OUTPUT };
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    bool is_gradient = call->arg_count > GRAD_OUTPUT;
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(check_squeezed_operand(call, TARGET));
    if (is_gradient)
        MF_TRY(check_squeezed_operand(call, GRAD_OUTPUT));
    mf_fake_tensor *result = mf_meta_new_like(call, self->dtype, self);
    MF_TRY(check_in_place_step(call, result, mf_meta_tensor(call, WEIGHT)));
    if (!is_gradient && mf_meta_int(call, REDUCTION) != NONE) {
        MF_TRY(return_reduced(call, result));
        mf_meta_resize(result, call->results[0].fake->sizes, call->results[0].fake->rank);
    }
    return mf_meta_return(call, result);
}

// Eager computes (1 - target)*self - log_sigmoid(self), mostly in place, so the losses are like
// `target`.
static mf_status binary_cross_entropy_with_logits(mf_meta_call *call) {
    enum { WEIGHT = FIRST_EXTRA, POS_WEIGHT };
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *target = mf_meta_tensor(call, TARGET);
    mf_value number = mf_value_int(1);
    const mf_fake_tensor *one = mf_meta_operand(&number);
    mf_fake_tensor *scale;
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    if (mf_meta_given(call, POS_WEIGHT)) {
        MF_TRY(subtract(call, mf_meta_tensor(call, POS_WEIGHT), one, &scale));
        MF_TRY(binary_op(call, scale, target, &scale));
        MF_TRY(check_in_place_step(call, self, scale));
    }
    MF_TRY(mf_meta_expect_dtype_in(call, "target", target, MF_META_INEXACT_AND_C32));
    mf_fake_tensor *losses = mf_meta_new_like(call, target->dtype, target);
    MF_TRY(check_in_place_step(call, losses, self));
    MF_TRY(check_in_place_step(call, losses, mf_meta_tensor(call, WEIGHT)));
    return return_reduced(call, losses);
}

const mf_meta_op mf_meta_loss_ops[] = {
    {"binary_cross_entropy", "self target reduction weight", binary_cross_entropy, MF_META_FLOATS},
    {"binary_cross_entropy_backward", "self target reduction weight grad_output",
     binary_cross_entropy, MF_META_FLOATS},
    {"binary_cross_entropy_with_logits", "self target reduction weight pos_weight",
     binary_cross_entropy_with_logits, MF_META_FLOATS},
    {"huber_loss", "self target reduction delta", huber_loss, MF_META_FLOATS},
    {"huber_loss_backward", "self target reduction grad_output delta", huber_backward,
     MF_META_FLOATS},
    {"l1_loss", "self target reduction", l1_loss},
    {"mse_loss", "self target reduction", mse_loss, MF_META_FLOATS},
    {"mse_loss_backward", "self target reduction grad_output", promoting_backward, MF_META_REALS},
    {"poisson_nll_loss", "input target reduction log_input full eps", poisson_nll_loss,
     MF_META_INEXACT},
    {"smooth_l1_loss", "self target reduction beta", smooth_l1_loss, MF_META_FLOATS},
    {"smooth_l1_loss_backward", "self target reduction grad_output beta", promoting_backward,
     MF_META_REALS},
    {0},
};
