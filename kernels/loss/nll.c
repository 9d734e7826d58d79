// The negative log-likelihood of classes, for samples and for pixels (LossNLL.cpp and
// LossNLL2d.cpp).
#include "kernels/loss/loss.h"

enum { GRAD_OUTPUT = FIRST_EXTRA + 1, TOTAL_WEIGHT };

enum { TARGET_DTYPES = MF_DTYPE_BIT(MF_U8) | MF_DTYPE_BIT(MF_I64) };

static mf_status check_nll_arguments(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *target = mf_meta_tensor(call, TARGET);
    const mf_fake_tensor *weight = mf_meta_tensor(call, FIRST_EXTRA);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_expect_dtype_in(call, "target", target, TARGET_DTYPES));
    MF_TRY(mf_meta_expect_either_rank(call, "self", self, 1, 2));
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

static mf_status check_loss_gradient(mf_meta_call *call, mf_meta_shape losses) {
    const mf_fake_tensor *grad = mf_meta_tensor(call, GRAD_OUTPUT);
    const mf_fake_tensor *total = mf_meta_tensor(call, TOTAL_WEIGHT);
    mf_dtype dtype = mf_meta_tensor(call, SELF)->dtype;
    MF_TRY(mf_meta_expect_numel(call, "total_weight", total, mf_int(1)));
    MF_TRY(mf_meta_expect_dtype(call, "grad_output", grad, dtype));
    if (losses.rank)
        return mf_meta_expect_shape(call, "grad_output", grad, losses);
    MF_TRY(mf_meta_expect_expandable(call, "grad_output", grad, (mf_meta_shape){1, {mf_int(1)}}));
    return mf_meta_expect_dtype(call, "total_weight", total, dtype);
}

static mf_status nll_loss_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *target = mf_meta_tensor(call, TARGET);
    const mf_fake_tensor *weight = mf_meta_tensor(call, FIRST_EXTRA);
    MF_TRY(check_nll_arguments(call));
    if (target->rank)
        MF_TRY(mf_meta_expect_size(call, "target", target, 0, self->sizes[0]));
    if (weight)
        MF_TRY(mf_meta_expect_numel(call, "weight", weight, self->sizes[self->rank - 1]));
    MF_TRY(check_loss_gradient(call, nll_shape(call)));
    return mf_meta_return_like(call, self->dtype, self, MF_CONTIGUOUS_FORMAT);
}

// Models check_inputs_nll_loss2d, and sets the shape of the loss.
static mf_status check_nll2d_arguments(mf_meta_call *call, mf_meta_shape *losses) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *target = mf_meta_tensor(call, TARGET);
    const mf_fake_tensor *weight = mf_meta_tensor(call, FIRST_EXTRA);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_expect_rank(call, "self", self, 4));
    *losses = (mf_meta_shape){3, {self->sizes[0], self->sizes[2], self->sizes[3]}};
    MF_TRY(mf_meta_expect_shape(call, "target", target, *losses));
    if (mf_meta_int(call, REDUCTION) != NONE)
        losses->rank = 0;
    // A u8 target passes the check, and fails when it is read. An empty one is not read for a
    // reduced loss.
    MF_TRY(mf_meta_expect_dtype_in(call, "target", target, TARGET_DTYPES));
    if (losses->rank || mf_meta_given(call, GRAD_OUTPUT) || !mf_meta_skips_if_empty(call, target))
        MF_TRY(mf_meta_expect_dtype(call, "target", target, MF_I64));
    if (!weight)
        return MF_OK;
    MF_TRY(mf_meta_expect_dtype(call, "weight", weight, self->dtype));
    return mf_meta_expect_numel(call, "weight", weight, self->sizes[1]);
}

static mf_status nll_loss2d_forward(mf_meta_call *call) {
    mf_dtype dtype = mf_meta_tensor(call, SELF)->dtype;
    mf_meta_shape losses;
    MF_TRY(check_nll2d_arguments(call, &losses));
    return mf_meta_return_pair(call, mf_meta_new(call, dtype, losses),
                               mf_meta_new_scalar(call, dtype));
}

// Eager makes the result with `zeros_like(self)`, and then refuses it unless it is contiguous.
static mf_status nll_loss2d_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape losses;
    MF_TRY(check_nll2d_arguments(call, &losses));
    MF_TRY(check_loss_gradient(call, losses));
    mf_fake_tensor *result = mf_meta_new_like(call, self->dtype, self);
    MF_TRY(mf_meta_expect_contiguous(call, "the result", result));
    return mf_meta_return(call, result);
}

static const char parameters[] =
    "self target reduction weight grad_output total_weight ignore_index";

const mf_meta_op mf_meta_nll_ops[] = {
    {"nll_loss", parameters, nll_loss, MF_META_FLOATS},
    {"nll_loss2d_backward", parameters, nll_loss2d_backward, MF_META_FLOATS},
    {"nll_loss2d_forward", parameters, nll_loss2d_forward, MF_META_FLOATS},
    {"nll_loss_backward", parameters, nll_loss_backward, MF_META_FLOATS},
    {"nll_loss_forward", parameters, nll_loss_forward, MF_META_FLOATS},
    {0},
};
