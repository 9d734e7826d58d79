// Binary cross entropy, from probabilities and from logits.
#include "reference/families.h"
#include "reference/loss/reduction.h"
#include "reference/pointwise/map.h"

static mf_tensor squeezed(const mf_tensor *tensor) {
    mf_real_dims ones = 0;
    for (int d = 0; d < tensor->rank; d++)
        ones |= (tensor->sizes[d] == 1 ? 1U : 0) << d;
    return mf_real_without_dims(tensor, ones);
}

// Eager broadcasts an operand to `self` once it has squeezed both.
static mf_status align(mf_frame *frame, const mf_tensor *self, const mf_tensor *operand,
                       mf_tensor *aligned) {
    mf_tensor model = squeezed(self);
    mf_real_shape shape = mf_real_shape_of(&model);
    *aligned = squeezed(operand);
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_check_same_dtype(frame, self, operand));
    MF_TRY(mf_real_broadcast(frame, &shape, aligned));
    MF_REAL_CHECK_DEFINED(frame, mf_real_has_shape(&model, &shape),
                          "an operand larger than `self`");
    return MF_OK;
}

// Eager raises for a weight that is too large even where another operand leaves the result unset.
static mf_status check_weight(mf_frame *frame, const mf_tensor *self, const mf_value *weight) {
    return mf_value_is_none(weight) ? MF_OK
                                    : mf_real_check_broadcasts_to(frame, weight->tensor, self);
}

// Does nothing if `factor` is None.
static mf_status mul_in_place(mf_frame *frame, mf_tensor *losses, mf_value factor) {
    if (mf_value_is_none(&factor))
        return MF_OK;
    return mf_real_mul(frame, mf_value_tensor(losses), factor, &losses);
}

static mf_status cross_entropy(mf_frame *frame) {
    const double lowest_log = -100;
    const mf_tensor *self = frame->args[0].tensor;
    mf_tensor targets, *losses;
    MF_TRY(check_weight(frame, self, &frame->args[2]));
    MF_TRY(align(frame, self, frame->args[1].tensor, &targets));
    MF_TRY(mf_real_new_like(frame, self, self->dtype, MF_PRESERVE_FORMAT, &losses));
    mf_tensor out = squeezed(losses), inputs = squeezed(self);
    MF_REAL_EACH(at, &out, &inputs, &targets) {
        double x = mf_real_get(at, 1).real, y = mf_real_get(at, 2).real;
        MF_REAL_CHECK_CONTENTS(frame, x >= 0 && x <= 1 && y >= 0 && y <= 1,
                               "%g and %g are not both probabilities", x, y);
        mf_real_put(
            at, 0,
            mf_scalar_real((y - 1) * fmax(log1p(-x), lowest_log) - y * fmax(log(x), lowest_log)));
    }
    MF_TRY(mul_in_place(frame, losses, frame->args[2]));
    return mf_real_return_reduced_in_place(frame, losses, mf_real_int(&frame->args[3]));
}

static mf_status cross_entropy_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *self = args[1].tensor;
    mf_tensor grads, targets, *result;
    MF_TRY(check_weight(frame, self, &args[3]));
    MF_TRY(align(frame, self, args[0].tensor, &grads));
    MF_TRY(align(frame, self, args[2].tensor, &targets));
    MF_TRY(mf_real_new_like(frame, self, self->dtype, MF_PRESERVE_FORMAT, &result));
    double least_variance = mf_convert(self->dtype, mf_scalar_real(1e-12F)).real;
    double count = mf_real_int(&args[4]) == MEAN ? (double)mf_real_numel(self) : 1;
    mf_tensor out = squeezed(result), inputs = squeezed(self);
    MF_REAL_EACH(at, &out, &inputs, &targets, &grads) {
        double x = mf_real_get(at, 1).real, y = mf_real_get(at, 2).real;
        mf_real_put(at, 0,
                    mf_real_scaled(mf_real_get(at, 3),
                                   (x - y) / fmax((1 - x) * x, least_variance) / count));
    }
    MF_TRY(mul_in_place(frame, result, args[3]));
    return mf_real_return(frame, result);
}

// The loss is (1 - y) x - (1 + (pos_weight - 1) y) log_sigmoid(x), and eager computes most steps in
// place, which decides the dtype and the strides of the result.
static mf_status cross_entropy_with_logits(mf_frame *frame) {
    const mf_value *args = frame->args, one = mf_value_int(1);
    mf_value logs[2];
    mf_tensor *excess = NULL, *scale = NULL, *losses = NULL;
    MF_TRY(mf_redispatch(frame, "aten.log_sigmoid_forward.default", args, 1, logs));
    if (!mf_value_is_none(&args[3])) {
        MF_TRY(mf_real_sub(frame, args[3], one, &excess));
        MF_TRY(mf_real_mul(frame, mf_value_tensor(excess), args[1], &scale));
        MF_TRY(mf_real_add(frame, mf_value_tensor(scale), one, &scale));
        MF_TRY(mul_in_place(frame, logs[0].tensor, mf_value_tensor(scale)));
    }
    MF_TRY(mf_real_new_like(frame, args[1].tensor, args[1].tensor->dtype, MF_PRESERVE_FORMAT,
                            &losses));
    MF_TRY(mf_real_sub(frame, one, args[1], &losses));
    MF_TRY(mul_in_place(frame, losses, args[0]));
    MF_TRY(mf_real_sub(frame, mf_value_tensor(losses), logs[0], &losses));
    MF_TRY(mul_in_place(frame, losses, args[2]));
    return mf_real_return_reduced(frame, losses, mf_real_int(&args[4]));
}

const mf_real_row mf_real_binary_rows[] = {
    {"binary_cross_entropy", cross_entropy},
    {"binary_cross_entropy_backward", cross_entropy_backward},
    {"binary_cross_entropy_with_logits", cross_entropy_with_logits},
    {NULL},
};
