// Ops that write a tensor into a view of a new tensor. The new tensor is a clone of `self` for the
// `_scatter` ops, and zeros for the gradients of `select` and `slice`.
#include "kernels/view/view.h"

static mf_status scatter_into(mf_meta_call *call, mf_meta_view_op *apply_view) {
    const mf_fake_tensor *source = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_check_storage_clone(call, mf_meta_tensor(call, 0)));
    mf_fake_tensor *result = mf_meta_clone_storage(call, mf_meta_tensor(call, 0));
    mf_fake_tensor *part = mf_meta_alias(call, result);
    MF_TRY(apply_view(call, part, &call->args[2]));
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
    MF_TRY(apply_view(call, part, &call->args[2]));
    MF_TRY(mf_meta_expect_expandable(call, "grad_output", grad, mf_meta_shape_of(part)));
    return mf_meta_return(call, result);
}

static mf_status select_backward(mf_meta_call *call) {
    return view_backward(call, mf_meta_apply_select);
}

static mf_status slice_backward(mf_meta_call *call) {
    return view_backward(call, mf_meta_apply_slice);
}

enum { OF_SELF = MF_META_DEVICE_OF_SELF };

const mf_meta_op mf_meta_view_scatter_ops[] = {
    {"as_strided_scatter", "self src size stride storage_offset", as_strided_scatter,
     .flags = OF_SELF},
    {"diagonal_scatter", "self src offset dim1 dim2", diagonal_scatter, .flags = OF_SELF},
    {"select_backward", "grad_output input_sizes dim index", select_backward},
    {"select_scatter", "self src dim index", select_scatter, .flags = OF_SELF},
    {"slice_backward", "grad_output input_sizes dim start end step", slice_backward},
    {"slice_scatter", "self src dim start end step", slice_scatter, .flags = OF_SELF},
    {0},
};
