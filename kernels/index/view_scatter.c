// Ops that write a tensor into a view of a new tensor. The new tensor is a clone of `self` for the
// `_scatter` ops, and zeros for `diag_embed` and the gradients of views.
#include "kernels/view/view.h"

// The view's arguments follow the first two.
static mf_status take_part(mf_meta_call *call, mf_meta_view_op *apply_view, mf_fake_tensor *part) {
    MF_TRY(apply_view(call, part, &call->args[2]));
    bool overflows = mf_size_is_invalid(part->offset) || mf_size_is_invalid(mf_meta_numel(part));
    return overflows ? mf_meta_refuse_overflow(call, "the sizes or the offset of the view") : MF_OK;
}

static mf_status scatter_into(mf_meta_call *call, mf_meta_view_op *apply_view) {
    const mf_fake_tensor *source = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_check_storage_clone(call, mf_meta_tensor(call, 0)));
    mf_fake_tensor *result = mf_meta_clone_storage(call, mf_meta_tensor(call, 0));
    mf_fake_tensor *part = mf_meta_alias(call, result);
    MF_TRY(take_part(call, apply_view, part));
    MF_TRY(mf_meta_expect_shape(call, "src", source, mf_meta_shape_of(part)));
    MF_TRY(mf_meta_check_no_self_overlap(call, part));
    return mf_meta_return(call, result);
}

static mf_status as_strided_scatter(mf_meta_call *call) {
    return scatter_into(call, mf_meta_apply_as_strided);
}

static mf_status diagonal_scatter(mf_meta_call *call) {
    return scatter_into(call, mf_meta_apply_diagonal);
}

static mf_status select_scatter(mf_meta_call *call) {
    return scatter_into(call, mf_meta_apply_select);
}

static mf_status slice_scatter(mf_meta_call *call) {
    return scatter_into(call, mf_meta_apply_slice);
}

static mf_status view_backward(mf_meta_call *call, mf_meta_view_op *apply_view) {
    const mf_fake_tensor *grad = mf_meta_tensor(call, 0);
    mf_meta_shape shape;
    MF_TRY(mf_meta_read_shape(call, &call->args[1], &shape));
    mf_fake_tensor *result = mf_meta_new(call, grad->dtype, shape);
    mf_fake_tensor *part = mf_meta_alias(call, result);
    MF_TRY(take_part(call, apply_view, part));
    MF_TRY(mf_meta_expect_expandable(call, "grad_output", grad, mf_meta_shape_of(part)));
    return mf_meta_return(call, result);
}

static mf_status select_backward(mf_meta_call *call) {
    return view_backward(call, mf_meta_apply_select);
}

static mf_status slice_backward(mf_meta_call *call) {
    return view_backward(call, mf_meta_apply_slice);
}

static mf_status diagonal_backward(mf_meta_call *call) {
    return view_backward(call, mf_meta_apply_diagonal);
}

// The two new dims are as long as the last dim of `self`, plus the offset.
static mf_status diag_embed(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    int rows, columns, rank = self->rank + 1;
    MF_TRY(mf_meta_expect_min_rank(call, "self", self, 1));
    MF_TRY(mf_meta_check_rank(call, rank));
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 2), rank, &rows));
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 3), rank, &columns));
    if (rows == columns)
        return mf_meta_invalid(call, "dim1 and dim2 are both %d", rows);
    mf_size offset = mf_meta_size(call, 1);
    mf_size side = mf_size_add(self->sizes[rank - 2], mf_meta_magnitude(offset));
    mf_meta_shape shape = {0};
    for (int d = 0, own = 0; d < rank; d++)
        mf_meta_append(&shape, d == rows || d == columns ? side : self->sizes[own++]);
    return mf_meta_return(call, mf_meta_new(call, self->dtype, shape));
}

// Windows that do not overlap are copied into the unfolded result. Otherwise a kernel adds them up,
// and checks little.
static mf_status unfold_backward(mf_meta_call *call) {
    enum { DIM = 2, SIZE, STEP };
    const mf_fake_tensor *grad = mf_meta_tensor(call, 0);
    if (mf_meta_int(call, STEP) >= mf_meta_int(call, SIZE))
        return view_backward(call, mf_meta_apply_unfold);
    mf_meta_shape shape;
    int dim;
    MF_TRY(mf_meta_expect_at_least(call, "step", mf_meta_size(call, STEP), 1));
    MF_TRY(mf_meta_check_dtype(call, grad->dtype));
    MF_TRY(mf_meta_read_shape(call, &call->args[1], &shape));
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, DIM), shape.rank, &dim));
    MF_TRY(mf_meta_wrap_dim(call, dim, grad->rank, &dim));
    return mf_meta_return(call, mf_meta_new(call, grad->dtype, shape));
}

enum { OF_SELF = MF_META_DEVICE_OF_SELF };

const mf_meta_op mf_meta_view_scatter_ops[] = {
    {"as_strided_scatter", "self src size stride storage_offset", as_strided_scatter,
     .flags = OF_SELF},
    {"diag_embed", "self offset dim1 dim2", diag_embed},
    {"diagonal_backward", "grad_output input_sizes offset dim1 dim2", diagonal_backward},
    {"diagonal_scatter", "self src offset dim1 dim2", diagonal_scatter, .flags = OF_SELF},
    {"select_backward", "grad_output input_sizes dim index", select_backward},
    {"select_scatter", "self src dim index", select_scatter, .flags = OF_SELF},
    {"slice_backward", "grad_output input_sizes dim start end step", slice_backward},
    {"slice_scatter", "self src dim start end step", slice_scatter, .flags = OF_SELF},
    {"unfold_backward", "grad_in input_sizes dim size step", unfold_backward,
     MF_META_NUMBERS_AND_BOOL},
    {0},
};
