// The negative log-likelihood of each sample's class, and its gradient.
#include "reference/families.h"
#include "reference/index/index.h"
#include "reference/loss/reduction.h"

static mf_status check_scores_and_target(mf_frame *frame, const mf_tensor *self,
                                         const mf_tensor *target) {
    MF_REAL_CHECK(frame, self->rank == 1 || self->rank == 2, "`self` must have rank 1 or 2, not %d",
                  self->rank);
    MF_REAL_CHECK(frame, target->dtype == MF_I64 || target->dtype == MF_U8,
                  "`target` must be i64 or u8, not %s", mf_dtypes[target->dtype].name);
    return mf_real_check_dtype(frame, self->dtype, MF_SET_FLOATS);
}

// Models the meta function of nll_loss_forward.
static mf_status check_nll(mf_frame *frame, const mf_tensor *self, const mf_tensor *target,
                           const mf_tensor *weight) {
    MF_TRY(check_scores_and_target(frame, self, target));
    MF_REAL_CHECK(frame,
                  self->rank == 1 ? target->rank <= 1 && mf_real_numel(target) == 1
                                  : target->rank == 1 && target->sizes[0] == self->sizes[0],
                  "`target` of sizes %s does not name one class for each sample of %s",
                  mf_real_show_shape(frame, target), mf_real_show_shape(frame, self));
    int64_t classes = self->sizes[self->rank - 1];
    if (weight) {
        MF_REAL_CHECK(frame, weight->rank == 1 && weight->sizes[0] == classes,
                      "`weight` must have %" PRId64 " elements, one for each class", classes);
        MF_TRY(mf_real_check_same_dtype(frame, self, weight));
    }
    return MF_OK;
}

// An input of rank 1 is one sample, and gives a loss of rank 0 whatever the reduction.
static mf_status nll_loss(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *self = args[0].tensor, *target = args[1].tensor;
    const mf_tensor *weight = mf_real_tensor_or_null(&args[2]);
    int64_t reduction = mf_real_int(&args[3]);
    MF_TRY(check_nll(frame, self, target, weight));
    mf_tensor samples = self->rank == 2 ? *self : mf_real_unsqueezed(self, 0), *losses, *weights;
    bool keeps_all = reduction == NONE && self->rank == 2;
    MF_TRY(
        mf_real_new(frame, self->dtype, (mf_real_shape){keeps_all, {samples.sizes[0]}}, &losses));
    double total = 0, total_weight = 0;
    MF_REAL_EACH(at, target) {
        int64_t label = mf_real_get(at, 0).integer;
        if (label == mf_real_int(&args[4]))
            continue;
        MF_REAL_CHECK_CONTENTS(frame, label >= 0 && label < samples.sizes[1],
                               "target %" PRId64 " is outside the %" PRId64 " classes", label,
                               samples.sizes[1]);
        mf_tensor scores = mf_real_selected(&samples, 0, at->position);
        double class_weight = weight ? mf_real_item(weight, label).real : 1;
        double loss = -class_weight * mf_real_item(&scores, label).real;
        if (keeps_all)
            mf_real_set_item(losses, at->position, mf_scalar_real(loss));
        total += loss;
        total_weight += class_weight;
    }
    if (!keeps_all)
        mf_real_set_item(losses, 0,
                         mf_scalar_real(reduction == MEAN ? total / total_weight : total));
    if (frame->op->schema.return_count == 1)
        return mf_real_return(frame, losses);
    MF_TRY(mf_real_new(frame, self->dtype, (mf_real_shape){0}, &weights));
    mf_real_fill(weights, mf_scalar_real(keeps_all ? 0 : total_weight));
    return mf_real_return_pair(frame, losses, weights);
}

// Models the meta function of nll_loss_backward, and the dtype checks of its kernel.
static mf_status check_nll_backward(mf_frame *frame, const mf_tensor *weight, bool is_per_sample) {
    const mf_tensor *grad = frame->args[0].tensor, *self = frame->args[1].tensor;
    const mf_tensor *target = frame->args[2].tensor, *total = frame->args[6].tensor;
    MF_TRY(check_scores_and_target(frame, self, target));
    int64_t samples = self->rank == 2 ? self->sizes[0] : 1;
    MF_REAL_CHECK(frame,
                  target->rank == 1 ? target->sizes[0] == self->sizes[0]
                                    : target->rank == 0 && self->rank == 1,
                  "`target` of sizes %s does not go with %s", mf_real_show_shape(frame, target),
                  mf_real_show_shape(frame, self));
    MF_REAL_CHECK(frame,
                  is_per_sample ? grad->rank == 1 && grad->sizes[0] == samples
                                : grad->rank <= 1 && mf_real_numel(grad) == 1,
                  "`grad_output` of sizes %s is not the gradient of this loss",
                  mf_real_show_shape(frame, grad));
    MF_REAL_CHECK(frame, mf_real_numel(total) == 1, "`total_weight` must be one number");
    MF_REAL_CHECK(frame, !weight || mf_real_numel(weight) == self->sizes[self->rank - 1],
                  "`weight` must have one element for each class");
    MF_TRY(mf_real_check_same_dtype(frame, self, grad));
    if (!is_per_sample)
        MF_TRY(mf_real_check_same_dtype(frame, self, total));
    return weight ? mf_real_check_same_dtype(frame, self, weight) : MF_OK;
}

static mf_status nll_loss_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *self = args[1].tensor, *target = args[2].tensor, *total = args[6].tensor;
    const mf_tensor *weight = mf_real_tensor_or_null(&args[3]);
    int64_t reduction = mf_real_int(&args[4]);
    bool is_per_sample = reduction == NONE && self->rank == 2;
    mf_tensor *result;
    MF_TRY(check_nll_backward(frame, weight, is_per_sample));
    MF_TRY(mf_real_new_like(frame, self, self->dtype, MF_CONTIGUOUS_FORMAT, &result));
    if (weight)
        MF_TRY(mf_real_make_contiguous(frame, &weight));
    int64_t classes = self->sizes[self->rank - 1];
    int64_t samples = self->rank == 2 ? self->sizes[0] : mf_min(mf_real_numel(target), 1);
    double divisor = reduction == MEAN ? mf_real_load(total, total->offset).real : 1;
    for (int64_t i = 0; i < samples; i++) {
        int64_t label = mf_real_item(target, i).integer;
        if (label == mf_real_int(&args[5]))
            continue;
        MF_TRY(mf_real_check_index(frame, label, self->rank - 1, classes));
        double class_weight = weight ? mf_real_load(weight, weight->offset + label).real : 1;
        mf_scalar grad = mf_real_item(args[0].tensor, is_per_sample ? i : 0);
        mf_real_store(result, i * classes + label, mf_real_scaled(grad, -class_weight / divisor));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_nll_rows[] = {
    {"nll_loss", nll_loss},
    {"nll_loss_backward", nll_loss_backward},
    {"nll_loss_forward", nll_loss},
    {NULL},
};
