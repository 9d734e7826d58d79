// Ops that write a tensor into a view of their result, such as slice_scatter and slice_backward.
#include "reference/families.h"

typedef mf_status viewer(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                         mf_tensor *view);

// The arguments are `self`, `src`, and then those of the view.
static mf_status overwrite_view(mf_frame *frame, viewer *take_view) {
    const mf_tensor *source = frame->args[1].tensor;
    mf_tensor *result, view;
    MF_TRY(mf_real_clone_storage(frame, frame->args[0].tensor, &result));
    MF_TRY(take_view(frame, result, &frame->args[2], &view));
    MF_REAL_CHECK(frame, mf_real_same_shape(&view, source), "`src` must have sizes %s, not %s",
                  mf_real_show_shape(frame, &view), mf_real_show_shape(frame, source));
    MF_TRY(mf_real_checked_copy(frame, &view, source));
    return mf_real_return(frame, result);
}

static mf_status as_strided_scatter(mf_frame *frame) {
    return overwrite_view(frame, mf_real_as_strided);
}

static mf_status diagonal_scatter(mf_frame *frame) {
    return overwrite_view(frame, mf_real_diagonal);
}

static mf_status select_scatter(mf_frame *frame) {
    return overwrite_view(frame, mf_real_select);
}

static mf_status slice_scatter(mf_frame *frame) {
    return overwrite_view(frame, mf_real_slice);
}

// The gradient is zero except where the view lies.
static mf_status view_backward(mf_frame *frame, viewer *take_view) {
    const mf_tensor *grad = frame->args[0].tensor;
    mf_real_shape shape;
    mf_tensor *result, view;
    MF_TRY(mf_real_read_shape(frame, &frame->args[1], &shape));
    MF_TRY(mf_real_new(frame, grad->dtype, shape, &result));
    MF_TRY(take_view(frame, result, &frame->args[2], &view));
    MF_TRY(mf_real_checked_copy(frame, &view, grad));
    return mf_real_return(frame, result);
}

static mf_status select_backward(mf_frame *frame) {
    return view_backward(frame, mf_real_select);
}

static mf_status slice_backward(mf_frame *frame) {
    return view_backward(frame, mf_real_slice);
}

const mf_real_row mf_real_view_scatter_rows[] = {
    {"as_strided_scatter", as_strided_scatter},
    {"diagonal_scatter", diagonal_scatter},
    {"select_backward", select_backward},
    {"select_scatter", select_scatter},
    {"slice_backward", slice_backward},
    {"slice_scatter", slice_scatter},
    {NULL},
};
