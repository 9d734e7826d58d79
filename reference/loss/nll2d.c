// The negative log-likelihood of each pixel's class, and its gradient. Each pixel is a sample of
// the 1D op.
#include "reference/families.h"
#include "reference/loss/reduction.h"

static mf_tensor classes_last(const mf_tensor *images) {
    mf_tensor moved = mf_real_transposed(images, 1, 2);
    return mf_real_transposed(&moved, 2, 3);
}

// Reshapes the tensor in `value`, if there is one.
static mf_status reshape(mf_frame *frame, mf_value *value, mf_real_shape shape) {
    mf_tensor view;
    if (mf_value_is_none(value))
        return MF_OK;
    MF_TRY(mf_real_reshape(frame, value->tensor, shape, &view));
    return mf_real_copy_view_to_arena(frame, &view, &value->tensor);
}

// `args` points to copies of self, target and weight, which this turns into those of the 1D op.
static mf_status flatten_pixels(mf_frame *frame, mf_value *args) {
    const mf_tensor *self = args[0].tensor, *target = args[1].tensor;
    MF_TRY(mf_real_check_rank(frame, "self", self, 4));
    mf_tensor scores = classes_last(self);
    mf_real_shape pixels = mf_real_shape_of(&scores);
    pixels.rank = 3;
    MF_TRY(mf_real_check_shape(frame, "target", target, &pixels));
    MF_REAL_CHECK(frame, target->dtype == MF_I64, "`target` must be i64");
    int64_t count = mf_real_numel(target), classes = self->sizes[1];
    MF_TRY(mf_real_copy_view_to_arena(frame, &scores, &args[0].tensor));
    MF_TRY(reshape(frame, &args[0], (mf_real_shape){2, {count, classes}}));
    MF_TRY(reshape(frame, &args[1], (mf_real_shape){1, {count}}));
    return reshape(frame, &args[2], (mf_real_shape){1, {classes}});
}

static mf_status forward(mf_frame *frame) {
    mf_value args[5];
    memcpy(args, frame->args, sizeof args);
    // A reduced loss of no pixels never reads the targets, so they may be u8.
    if (mf_real_int(&args[3]) != NONE && mf_real_is_empty(args[1].tensor) &&
        args[1].tensor->dtype == MF_U8)
        MF_TRY(mf_real_clone(frame, args[1].tensor, MF_I64, MF_CONTIGUOUS_FORMAT, &args[1].tensor));
    MF_TRY(flatten_pixels(frame, args));
    MF_TRY(mf_redispatch(frame, "aten.nll_loss_forward.default", args, MF_COUNT(args),
                         frame->results));
    if (mf_real_int(&args[3]) != NONE)
        return MF_OK;
    return mf_real_resize(frame, frame->results[0].tensor, mf_real_shape_of(frame->args[1].tensor));
}

// The result has the layout of `self`, and eager refuses any but the contiguous one.
static mf_status backward(mf_frame *frame) {
    const mf_tensor *self = frame->args[1].tensor;
    mf_value args[7], flat;
    mf_tensor *result;
    memcpy(args, frame->args, sizeof args);
    MF_TRY(flatten_pixels(frame, &args[1]));
    if (mf_real_int(&args[4]) == NONE) {
        mf_real_shape pixels = mf_real_shape_of(frame->args[2].tensor);
        MF_TRY(mf_real_check_shape(frame, "grad_output", args[0].tensor, &pixels));
        MF_TRY(reshape(frame, &args[0], mf_real_shape_of(args[2].tensor)));
    }
    MF_TRY(mf_real_new_like(frame, self, self->dtype, MF_PRESERVE_FORMAT, &result));
    MF_REAL_CHECK(frame, mf_real_is_contiguous(result),
                  "the dims of `self` must be in row-major order in memory");
    MF_TRY(mf_redispatch(frame, "aten.nll_loss_backward.default", args, MF_COUNT(args), &flat));
    mf_tensor scores = classes_last(result);
    MF_TRY(reshape(frame, &flat, mf_real_shape_of(&scores)));
    mf_real_copy(&scores, flat.tensor);
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_nll2d_rows[] = {
    {"nll_loss2d_backward", backward},
    {"nll_loss2d_forward", forward},
    {NULL},
};
