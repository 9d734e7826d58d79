// Adaptive pooling to a given size, and its gradients.
#include "kernels/pool/results.h"
#include "kernels/shared/window.h"

enum { SELF, GRAD_OUTPUT, INDICES };

static mf_status check_adaptive_input(mf_meta_call *call, const char *name,
                                      const mf_fake_tensor *tensor, int spatial) {
    MF_TRY(mf_meta_expect_either_rank(call, name, tensor, spatial + 1, spatial + 2));
    return mf_meta_expect_nonempty_from(call, name, tensor,
                                        spatial == 3 ? 1 : tensor->rank - spatial);
}

static mf_status adaptive_output_shape(mf_meta_call *call, int spatial, mf_meta_shape *shape) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(check_adaptive_input(call, "self", self, spatial));
    if (call->args[1].count != spatial)
        return mf_meta_invalid(call, "output_size has %d values, not %d", call->args[1].count,
                               spatial);
    *shape = mf_meta_shape_of(self);
    return mf_meta_read_per_dim(call, "output_size", &call->args[1], spatial, 0,
                                shape->sizes + self->rank - spatial);
}

// With an output size of 1, eager calls `mean`, which takes other dtypes and checks less.
static mf_status adaptive_avg_pool1d(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    if (call->args[1].count != 1 || call->args[1].items[0].integer.value != 1) {
        MF_TRY(adaptive_output_shape(call, 1, &shape));
        MF_TRY(mf_meta_check_dtype_unless_empty(call, self->dtype,
                                                mf_meta_product(shape.sizes, shape.rank)));
        return mf_meta_return_as_2d(call, shape);
    }
    MF_TRY(mf_meta_expect_either_rank(call, "self", self, 2, 3));
    MF_TRY(mf_meta_expect_dtype_in(call, "self", self, MF_META_INEXACT));
    shape = mf_meta_shape_between(self, 0, self->rank - 1);
    mf_meta_append(&shape, mf_int(1));
    return mf_meta_return_as_2d(call, shape);
}

static mf_status adaptive_avg_pool2d(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    MF_TRY(adaptive_output_shape(call, 2, &shape));
    MF_TRY(mf_meta_check_dtype_unless_empty(call, self->dtype,
                                            mf_meta_product(shape.sizes, shape.rank)));
    return mf_meta_return(call, mf_meta_new_image(call, self->dtype, shape, self));
}

static mf_status adaptive_avg_pool3d(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    MF_TRY(adaptive_output_shape(call, 3, &shape));
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    return mf_meta_return(call, mf_meta_new(call, self->dtype, shape));
}

static mf_status check_adaptive_gradient(mf_meta_call *call, const mf_fake_tensor *grad) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "grad_output", grad, self->dtype));
    MF_TRY(check_adaptive_input(call, "grad_output", grad, mf_meta_spatial_rank(call)));
    MF_TRY(mf_meta_expect_nonempty_from(call, "grad_output", grad, 1));
    return mf_meta_expect_rank(call, "self", self, grad->rank);
}

static mf_status adaptive_avg_pool2d_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(check_adaptive_gradient(call, mf_meta_tensor(call, GRAD_OUTPUT)));
    return mf_meta_return(call, mf_meta_new_image(call, self->dtype, mf_meta_shape_of(self), self));
}

static mf_status adaptive_avg_pool3d_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    const mf_fake_tensor *grad = mf_meta_tensor(call, GRAD_OUTPUT);
    MF_TRY(check_adaptive_gradient(call, grad));
    return mf_meta_return(call, mf_meta_new(call, self->dtype, mf_meta_shape_of(self)));
}

static mf_fake_tensor *new_maxima(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape) {
    if (mf_meta_spatial_rank(call) == 3)
        return mf_meta_new(call, dtype, shape);
    return mf_meta_new_image(call, dtype, shape, mf_meta_tensor(call, SELF));
}

static mf_status adaptive_max_pool(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(adaptive_output_shape(call, mf_meta_spatial_rank(call), &shape));
    MF_TRY(mf_meta_expect_nonempty_from(call, "self", self, 1));
    return mf_meta_return_pair(call, new_maxima(call, self->dtype, shape),
                               new_maxima(call, MF_I64, shape));
}

static mf_status adaptive_max_pool_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    const mf_fake_tensor *grad = mf_meta_tensor(call, GRAD_OUTPUT);
    const mf_fake_tensor *indices = mf_meta_tensor(call, INDICES);
    MF_TRY(check_adaptive_gradient(call, grad));
    MF_TRY(mf_meta_expect_dtype(call, "indices", indices, MF_I64));
    MF_TRY(mf_meta_expect_shape(call, "indices", indices, mf_meta_shape_of(grad)));
    return mf_meta_return(call, new_maxima(call, self->dtype, mf_meta_shape_of(self)));
}

const mf_meta_op mf_meta_adaptive_ops[] = {
    {"_adaptive_avg_pool2d", "self output_size", adaptive_avg_pool2d, MF_META_FLOATS},
    {"_adaptive_avg_pool2d_backward", "self grad_output", adaptive_avg_pool2d_backward,
     MF_META_FLOATS},
    {"_adaptive_avg_pool3d", "self output_size", adaptive_avg_pool3d, MF_META_FLOATS},
    {"_adaptive_avg_pool3d_backward", "self grad_output", adaptive_avg_pool3d_backward,
     MF_META_FLOATS},
    {"adaptive_avg_pool1d", "self output_size", adaptive_avg_pool1d, MF_META_FLOATS},
    {"adaptive_max_pool2d", "self output_size", adaptive_max_pool, MF_META_FLOATS},
    {"adaptive_max_pool2d_backward", "self grad_output indices", adaptive_max_pool_backward,
     MF_META_FLOATS},
    {"adaptive_max_pool3d", "self output_size", adaptive_max_pool, MF_META_FLOATS},
    {"adaptive_max_pool3d_backward", "self grad_output indices", adaptive_max_pool_backward,
     MF_META_FLOATS},
    {0},
};
