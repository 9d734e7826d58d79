// Views that read the same bytes as another dtype.
#include "kernels/kernel.h"

// Elements can be split or merged only along a last dim of stride 1.
static mf_status check_last_dim(mf_meta_call *call, const mf_fake_tensor *tensor) {
    MF_TRY(mf_meta_expect_min_rank(call, "self", tensor, 1));
    mf_size stride = tensor->strides[tensor->rank - 1];
    if (!mf_decide(mf_eq(stride, mf_int(1))))
        return mf_meta_invalid(call, "the last dim has stride %s, not 1",
                               mf_meta_size_text(call, stride));
    return MF_OK;
}

// Converts the offset and the first `rank` strides to elements that are `ratio` times smaller.
static void scale_offset_and_strides(mf_fake_tensor *view, int rank, int ratio) {
    view->offset = mf_size_mul(view->offset, mf_int(ratio));
    for (int d = 0; d < rank; d++)
        view->strides[d] = mf_size_mul(view->strides[d], mf_int(ratio));
}

static mf_status divide_exactly(mf_meta_call *call, const char *name, mf_size *value, int ratio) {
    if (!mf_decide(mf_eq(mf_size_mod(*value, mf_int(ratio)), mf_int(0))))
        return mf_meta_invalid(call, "%s is %s, which is not a multiple of %d", name,
                               mf_meta_size_text(call, *value), ratio);
    *value = mf_size_div(*value, mf_int(ratio));
    return MF_OK;
}

// Models compute_strides_for_view_dtype_downsize and compute_strides_for_view_dtype_upsize.
static mf_status view_dtype(mf_meta_call *call) {
    mf_fake_tensor *view = mf_meta_alias(call, mf_meta_tensor(call, 0));
    int from = mf_dtypes[view->dtype].size, to = mf_dtypes[call->args[1].dtype].size;
    int last = view->rank - 1;
    view->dtype = call->args[1].dtype;
    if (from != to)
        MF_TRY(check_last_dim(call, view));
    if (from > to) {
        scale_offset_and_strides(view, last, from / to);
        view->sizes[last] = mf_size_mul(view->sizes[last], mf_int(from / to));
    } else if (from < to) {
        MF_TRY(divide_exactly(call, "the last size", &view->sizes[last], to / from));
        MF_TRY(divide_exactly(call, "the offset", &view->offset, to / from));
        for (int d = 0; d < last; d++)
            MF_TRY(divide_exactly(call, "a stride", &view->strides[d], to / from));
    }
    return mf_meta_return(call, view);
}

static mf_status view_as_real(mf_meta_call *call) {
    mf_fake_tensor *view = mf_meta_alias(call, mf_meta_tensor(call, 0));
    MF_TRY(mf_meta_check_dtype(call, view->dtype));
    MF_TRY(mf_meta_check_rank(call, view->rank + 1));
    view->dtype = mf_dtypes[view->dtype].component;
    scale_offset_and_strides(view, view->rank, 2);
    mf_meta_insert_dim(view, view->rank, mf_int(2), mf_int(1));
    return mf_meta_return(call, view);
}

// Models computeStrideForViewAsComplex, which accepts an odd stride in a dim of size 1.
static mf_status view_as_complex(mf_meta_call *call) {
    mf_fake_tensor *view = mf_meta_alias(call, mf_meta_tensor(call, 0));
    MF_TRY(mf_meta_check_dtype(call, view->dtype));
    MF_TRY(check_last_dim(call, view));
    MF_TRY(mf_meta_expect_size(call, "self", view, view->rank - 1, mf_int(2)));
    view->dtype = mf_meta_complex_of(view->dtype);
    view->rank--;
    MF_TRY(divide_exactly(call, "the offset", &view->offset, 2));
    for (int d = 0; d < view->rank; d++) {
        bool is_even = mf_known(mf_eq(mf_size_mod(view->strides[d], mf_int(2)), mf_int(0)));
        if (is_even || mf_decide(mf_eq(view->sizes[d], mf_int(1))))
            view->strides[d] = mf_size_div(view->strides[d], mf_int(2));
        else
            MF_TRY(divide_exactly(call, "a stride", &view->strides[d], 2));
    }
    return mf_meta_return(call, view);
}

const mf_meta_op mf_meta_retype_ops[] = {
    {"view", "self dtype", view_dtype},
    {"view_as_complex", "self", view_as_complex, MF_META_FLOATS & ~MF_DTYPE_BIT(MF_BF16)},
    {"view_as_real", "self", view_as_real, MF_SET_COMPLEX | MF_SET_C32},
    {0},
};
