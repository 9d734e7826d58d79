// Weight normalisation and its gradient (WeightNorm.cpp). Eager does not compare the shapes of the
// operands.
#include "kernels/kernel.h"

enum { V, G, DIM, GRAD_W, NORMS };

// The kernels keep the first dim or the last, and take the norm over all others.
static mf_status check_operands(mf_meta_call *call) {
    const mf_fake_tensor *v = mf_meta_tensor(call, V);
    int64_t dim = mf_meta_int(call, DIM);
    MF_TRY(mf_meta_check_dtype(call, v->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "g", mf_meta_tensor(call, G), v->dtype));
    MF_TRY(mf_meta_expect_min_rank(call, "v", v, 1));
    if (dim != 0 && dim != v->rank - 1)
        return mf_meta_invalid(call, "dim is %lld, not the first or the last", (long long)dim);
    return MF_OK;
}

// The norms have the strides of `g`, and are f32 for half precision.
static mf_status weight_norm(mf_meta_call *call) {
    const mf_fake_tensor *v = mf_meta_tensor(call, V), *g = mf_meta_tensor(call, G);
    MF_TRY(check_operands(call));
    return mf_meta_return_pair(
        call, mf_meta_new(call, v->dtype, mf_meta_shape_of(v)),
        mf_meta_new_strided(call, mf_meta_op_math(g->dtype), mf_meta_shape_of(g), g->strides));
}

static mf_status weight_norm_backward(mf_meta_call *call) {
    const mf_fake_tensor *v = mf_meta_tensor(call, V), *g = mf_meta_tensor(call, G);
    const mf_fake_tensor *norms = mf_meta_tensor(call, NORMS);
    MF_TRY(check_operands(call));
    MF_TRY(mf_meta_expect_contiguous(call, "saved_v", v));
    MF_TRY(mf_meta_expect_contiguous(call, "saved_g", g));
    MF_TRY(mf_meta_expect_contiguous(call, "saved_norms", norms));
    MF_TRY(mf_meta_expect_dtype(call, "grad_w", mf_meta_tensor(call, GRAD_W), v->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "saved_norms", norms, mf_meta_op_math(v->dtype)));
    return mf_meta_return_pair(call, mf_meta_new(call, v->dtype, mf_meta_shape_of(v)),
                               mf_meta_new(call, g->dtype, mf_meta_shape_of(g)));
}

const mf_meta_op mf_meta_weight_norm_ops[] = {
    {"_weight_norm_interface", "v g dim", weight_norm, MF_META_FLOATS},
    {"_weight_norm_interface_backward", "saved_v saved_g dim grad_w saved_norms",
     weight_norm_backward, MF_META_FLOATS},
    {0},
};
