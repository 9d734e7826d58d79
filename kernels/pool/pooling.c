// Pooling over a window, or to a given size. Most results follow a channels-last input.
#include "kernels/kernel.h"
#include "kernels/shared/window.h"

// The parameters that the ops with a window share. Those that one lacks are None.
static const char windowed[] =
    "self kernel_size stride padding dilation ceil_mode divisor_override "
    "grad_output indices count_include_pad";
enum { SELF, KERNEL, STRIDE, PADDING, DILATION, CEIL_MODE, DIVISOR, GRAD_OUTPUT, INDICES };

// With no stride, windows lie side by side.
static mf_status read_window(mf_meta_call *call, int rank, mf_meta_window *w) {
    w->rank = rank;
    const mf_value *stride = &call->args[call->args[STRIDE].count ? STRIDE : KERNEL];
    MF_TRY(mf_meta_read_per_dim(call, "kernel_size", &call->args[KERNEL], rank, 1, w->kernel));
    MF_TRY(mf_meta_read_per_dim(call, "stride", stride, rank, 1, w->stride));
    MF_TRY(mf_meta_read_per_dim(call, "padding", &call->args[PADDING], rank, 0, w->padding));
    for (int d = 0; d < rank; d++) {
        w->dilation[d] = mf_int(1);
        if (w->padding[d].value > w->kernel[d].value / 2)
            return mf_meta_invalid(call, "padding %s is more than half of kernel_size %s",
                                   mf_meta_size_text(call, w->padding[d]),
                                   mf_meta_size_text(call, w->kernel[d]));
    }
    if (mf_meta_given(call, DILATION))
        MF_TRY(mf_meta_read_per_dim(call, "dilation", &call->args[DILATION], rank, 1, w->dilation));
    return MF_OK;
}

// In ceil mode a last window may overhang, as long as it starts before the right padding.
static mf_size pooled_size(const mf_meta_window *w, int dim, mf_size size, bool ceil_mode) {
    if (!ceil_mode)
        return mf_meta_window_places(w, dim, size);
    mf_size overhang = mf_size_sub(w->stride[dim], mf_int(1));
    mf_size places = mf_meta_window_places(w, dim, mf_size_add(size, overhang));
    mf_size starts =
        mf_size_div(mf_size_add(mf_size_add(size, w->padding[dim]), overhang), w->stride[dim]);
    return mf_size_min(places, starts);
}

static mf_status pooled_shape(mf_meta_call *call, int spatial, mf_meta_shape *shape) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_check_images(call, "self", self, spatial));
    if (mf_meta_given(call, DIVISOR) && mf_meta_int(call, DIVISOR) == 0)
        return mf_meta_invalid(call, "divisor_override cannot be 0");
    mf_meta_window window;
    MF_TRY(read_window(call, spatial, &window));
    *shape = mf_meta_shape_of(self);
    for (int d = 0; d < spatial; d++) {
        mf_size *size = &shape->sizes[self->rank - spatial + d];
        *size = pooled_size(&window, d, *size, mf_meta_flag(call, CEIL_MODE));
        MF_TRY(mf_meta_expect_at_least(call, "a size of the output", *size, 1));
    }
    return MF_OK;
}

// Only a batch can be channels-last.
static mf_fake_tensor *new_following(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape,
                                     const mf_fake_tensor *input, int spatial) {
    bool is_batch = input->rank == spatial + 2;
    return mf_meta_new_as(call, dtype, shape,
                          is_batch ? mf_meta_suggest_format(input) : MF_CONTIGUOUS_FORMAT);
}

// A 1-D op runs as a 2-D one of height 1.
static mf_status return_as_2d(mf_meta_call *call, mf_meta_shape shape) {
    mf_fake_tensor *input = mf_meta_alias(call, mf_meta_tensor(call, SELF));
    int height = input->rank - 1;
    mf_meta_unsqueeze(input, height);
    mf_meta_append(&shape, shape.sizes[height]);
    shape.sizes[height] = mf_int(1);
    mf_fake_tensor *result = new_following(call, input->dtype, shape, input, 2);
    mf_meta_remove_dim(result, height);
    return mf_meta_return(call, result);
}

static mf_status avg_pool1d(mf_meta_call *call) {
    mf_meta_shape shape;
    MF_TRY(pooled_shape(call, 1, &shape));
    return return_as_2d(call, shape);
}

static mf_status avg_pool2d(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    MF_TRY(pooled_shape(call, 2, &shape));
    return mf_meta_return(call, new_following(call, self->dtype, shape, self, 2));
}

// Here the kernel must fit without its padding, and the result is always contiguous.
static mf_status avg_pool3d(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    MF_TRY(pooled_shape(call, 3, &shape));
    mf_meta_window window;
    MF_TRY(read_window(call, 3, &window));
    for (int d = 0; d < 3; d++)
        MF_TRY(mf_meta_expect_at_least(call, "a size of self", self->sizes[self->rank - 3 + d],
                                       window.kernel[d].value));
    return mf_meta_return(call, mf_meta_new(call, self->dtype, shape));
}

static mf_status max_pool(mf_meta_call *call, int spatial) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    MF_TRY(pooled_shape(call, spatial, &shape));
    return mf_meta_return_pair(call, new_following(call, self->dtype, shape, self, spatial),
                               new_following(call, MF_I64, shape, self, spatial));
}

static mf_status max_pool2d(mf_meta_call *call) {
    return max_pool(call, 2);
}

static mf_status max_pool3d(mf_meta_call *call) {
    return max_pool(call, 3);
}

static mf_status pool2d_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    const mf_fake_tensor *grad = mf_meta_tensor(call, GRAD_OUTPUT);
    const mf_fake_tensor *indices = mf_meta_tensor(call, INDICES);
    mf_meta_shape shape;
    MF_TRY(pooled_shape(call, 2, &shape));
    MF_TRY(mf_meta_expect_dtype(call, "grad_output", grad, self->dtype));
    MF_TRY(mf_meta_expect_shape(call, "grad_output", grad, shape));
    if (indices) {
        MF_TRY(mf_meta_expect_dtype(call, "indices", indices, MF_I64));
        MF_TRY(mf_meta_expect_shape(call, "indices", indices, shape));
    }
    return mf_meta_return(call, new_following(call, self->dtype, mf_meta_shape_of(self), self, 2));
}

static mf_status check_adaptive_input(mf_meta_call *call, const char *name,
                                      const mf_fake_tensor *tensor, int spatial) {
    if (tensor->rank != spatial + 1)
        MF_TRY(mf_meta_expect_rank(call, name, tensor, spatial + 2));
    return mf_meta_expect_filled_from(call, name, tensor,
                                      spatial == 3 ? 1 : tensor->rank - spatial);
}

static mf_status adapted_shape(mf_meta_call *call, int spatial, mf_meta_shape *shape) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(check_adaptive_input(call, "self", self, spatial));
    if (call->args[1].count != spatial)
        return mf_meta_invalid(call, "output_size has %d values, not %d", call->args[1].count,
                               spatial);
    *shape = mf_meta_shape_of(self);
    return mf_meta_read_per_dim(call, "output_size", &call->args[1], spatial, 0,
                                shape->sizes + self->rank - spatial);
}

// To size 1, it is a mean, with that op's dtypes.
static mf_status adaptive_avg_pool1d(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    if (call->args[1].count != 1 || call->args[1].items[0].integer.value != 1) {
        MF_TRY(adapted_shape(call, 1, &shape));
        MF_TRY(
            mf_meta_check_dtype_for(call, self->dtype, mf_meta_product(shape.sizes, shape.rank)));
        return return_as_2d(call, shape);
    }
    if (self->rank != 2)
        MF_TRY(mf_meta_expect_rank(call, "self", self, 3));
    MF_TRY(mf_meta_expect_dtype_in(call, "self", self, MF_META_INEXACT));
    shape = mf_meta_shape_between(self, 0, self->rank - 1);
    mf_meta_append(&shape, mf_int(1));
    return return_as_2d(call, shape);
}

static mf_status adaptive_avg_pool2d(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    MF_TRY(adapted_shape(call, 2, &shape));
    MF_TRY(mf_meta_check_dtype_for(call, self->dtype, mf_meta_product(shape.sizes, shape.rank)));
    return mf_meta_return(call, new_following(call, self->dtype, shape, self, 2));
}

static mf_status adaptive_avg_pool3d(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    MF_TRY(adapted_shape(call, 3, &shape));
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    return mf_meta_return(call, mf_meta_new(call, self->dtype, shape));
}

static mf_status adaptive_avg_pool2d_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *grad = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "grad_output", grad, self->dtype));
    MF_TRY(mf_meta_check_images(call, "grad_output", grad, 2));
    MF_TRY(mf_meta_expect_rank(call, "self", self, grad->rank));
    for (int d = 0; d < self->rank - 2; d++)
        MF_TRY(mf_meta_expect_size(call, "grad_output", grad, d, self->sizes[d]));
    return mf_meta_return(call, new_following(call, self->dtype, mf_meta_shape_of(self), self, 2));
}

enum { AVERAGED = MF_META_FLOATS | MF_DTYPE_BIT(MF_I64) };

const mf_meta_op mf_meta_pooling_ops[] = {
    {"_adaptive_avg_pool2d", "self output_size", adaptive_avg_pool2d, MF_META_FLOATS},
    {"_adaptive_avg_pool2d_backward", "self grad_output", adaptive_avg_pool2d_backward,
     MF_META_FLOATS},
    {"_adaptive_avg_pool3d", "self output_size", adaptive_avg_pool3d, MF_META_FLOATS},
    {"adaptive_avg_pool1d", "self output_size", adaptive_avg_pool1d, MF_META_FLOATS},
    {"avg_pool1d", windowed, avg_pool1d, AVERAGED},
    {"avg_pool2d", windowed, avg_pool2d, AVERAGED},
    {"avg_pool2d_backward", windowed, pool2d_backward, AVERAGED},
    {"avg_pool3d", windowed, avg_pool3d, AVERAGED & ~MF_SET_HALVES},
    {"max_pool2d_with_indices", windowed, max_pool2d, MF_META_REALS},
    {"max_pool2d_with_indices_backward", windowed, pool2d_backward, MF_META_FLOATS},
    {"max_pool3d_with_indices", windowed, max_pool3d, MF_META_REALS},
    {0},
};
