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

static mf_status diagonal_backward(mf_frame *frame) {
    return view_backward(frame, mf_real_diagonal);
}

static mf_status diag_embed(mf_frame *frame) {
    const mf_value *args = frame->args;
    mf_tensor *result, view, layout = *args[0].tensor;
    int dims[2], rank = layout.rank + 1;
    MF_REAL_CHECK(frame, layout.rank > 0, "`self` must have a dim");
    MF_TRY(mf_real_check_rank_limit(frame, rank));
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&args[2]), rank, &dims[0]));
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&args[3]), rank, &dims[1]));
    MF_REAL_CHECK(frame, dims[0] != dims[1], "`dim1` and `dim2` must differ");
    int64_t offset = mf_real_int(&args[1]);
    int64_t side = mf_real_size_add(layout.sizes[--layout.rank],
                                    offset < 0 ? mf_real_wrapping_mul(offset, -1) : offset);
    layout = mf_real_unsqueezed(&layout, (int)mf_min(dims[0], dims[1]));
    layout = mf_real_unsqueezed(&layout, (int)mf_max(dims[0], dims[1]));
    layout.sizes[dims[0]] = layout.sizes[dims[1]] = side;
    MF_TRY(mf_real_new(frame, layout.dtype, mf_real_shape_of(&layout), &result));
    if (mf_real_is_empty(result))
        return mf_real_return(frame, result);
    MF_TRY(mf_real_diagonal(frame, result, &args[1], &view));
    mf_real_copy(&view, args[0].tensor);
    return mf_real_return(frame, result);
}

// Where windows overlap, their gradients add up.
static mf_status unfold_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *grad = args[0].tensor;
    if (mf_real_int(&args[4]) >= mf_real_int(&args[3]))
        return view_backward(frame, mf_real_unfolded);
    mf_real_shape shape;
    mf_tensor *result, windows;
    int dim;
    MF_REAL_CHECK(frame, mf_real_int(&args[4]) > 0, "the step must be positive");
    MF_TRY(mf_real_check_dtype(frame, grad->dtype, MF_REAL_STANDARD));
    MF_TRY(mf_real_read_shape(frame, &args[1], &shape));
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&args[2]), shape.rank, &dim));
    MF_TRY(mf_real_new(frame, grad->dtype, shape, &result));
    MF_REAL_CHECK_DEFINED(frame,
                          mf_real_unfolded(frame, result, &args[2], &windows) == MF_OK &&
                              mf_real_same_shape(&windows, grad),
                          "a gradient whose sizes are not those of the windows");
    MF_REAL_EACH(at, &windows, grad) {
        mf_real_put(at, 0, mf_real_plus(mf_real_get(at, 0), mf_real_get(at, 1)));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_view_scatter_rows[] = {
    {"as_strided_scatter", as_strided_scatter}, {"diag_embed", diag_embed},
    {"diagonal_backward", diagonal_backward},   {"diagonal_scatter", diagonal_scatter},
    {"select_backward", select_backward},       {"select_scatter", select_scatter},
    {"slice_backward", slice_backward},         {"slice_scatter", slice_scatter},
    {"unfold_backward", unfold_backward},       {NULL},
};
