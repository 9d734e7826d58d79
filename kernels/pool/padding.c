// Reflection and replication padding, and their gradients.
#include "kernels/pool/results.h"
#include "kernels/shared/window.h"

enum { SELF, PADDING, GRAD_OUTPUT };

static bool reflects(const mf_meta_call *call) {
    return mf_starts_with(call->op->name, "reflection");
}

// `padding` holds a pair for each dim, starting from the last (padding::check_valid_input). With
// `is_bounded`, an amount must be smaller than the dim that it pads.
static mf_status padded_shape(mf_meta_call *call, bool is_bounded, mf_meta_shape *shape) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    const mf_value *padding = &call->args[PADDING];
    int count = 2 * mf_meta_spatial_rank(call);
    if (padding->count != count)
        return mf_meta_invalid(call, "padding has %d values, not %d", padding->count, count);
    *shape = mf_meta_shape_of(self);
    for (int i = 0; i < count; i++) {
        int dim = self->rank - 1 - i / 2;
        mf_size amount = padding->items[i].integer;
        if (is_bounded && !mf_require(mf_lt(amount, self->sizes[dim])))
            return mf_meta_invalid(call, "padding %s is not below size %s at dim %d",
                                   mf_meta_size_text(call, amount),
                                   mf_meta_size_text(call, self->sizes[dim]), dim);
        shape->sizes[dim] = mf_size_add(shape->sizes[dim], amount);
    }
    return MF_OK;
}

static mf_status pad(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    int spatial = mf_meta_spatial_rank(call);
    mf_meta_shape shape;
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_check_images(call, "self", self, spatial));
    MF_TRY(padded_shape(call, reflects(call), &shape));
    mf_size largest = mf_int(0);
    int least = reflects(call) ? 0 : 1;
    for (int d = self->rank - spatial; d < self->rank; d++) {
        MF_TRY(mf_meta_expect_at_least(call, "a size of the output", shape.sizes[d], least));
        largest = mf_size_max(largest, shape.sizes[d]);
    }
    MF_TRY(mf_meta_expect_at_least(call, "the largest size of the output", largest, 1));
    return mf_meta_return(call, mf_meta_new_image(call, self->dtype, shape, self));
}

// Eager does not look at the gradient's batch size. For a reflection it does not look at its
// channels either, nor in 1-D and 2-D at any surplus padding.
static mf_status pad_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    const mf_fake_tensor *grad = mf_meta_tensor(call, GRAD_OUTPUT);
    int spatial = mf_meta_spatial_rank(call);
    mf_meta_shape shape;
    MF_TRY(mf_meta_expect_either_rank(call, "self", self, spatial + 1, spatial + 2));
    if (reflects(call) && spatial < 3)
        call->args[PADDING].count = (int)mf_min(call->args[PADDING].count, 2L * spatial);
    MF_TRY(padded_shape(call, reflects(call) && spatial == 1, &shape));
    MF_TRY(mf_meta_expect_min_rank(call, "grad_output", grad, self->rank));
    int compared = reflects(call) ? spatial : spatial + 1;
    for (int d = self->rank - compared; d < self->rank; d++)
        MF_TRY(mf_meta_expect_size(call, "grad_output", grad, d, shape.sizes[d]));
    if (!reflects(call) && spatial == 3)
        MF_TRY(mf_meta_check_images(call, "self", self, spatial));
    if ((reflects(call) && spatial == 2) ||
        !mf_meta_skips_if_empty(call, reflects(call) ? grad : self)) {
        MF_TRY(mf_meta_check_dtype(call, grad->dtype));
        MF_TRY(mf_meta_expect_dtype(call, "self", self, grad->dtype));
    }
    return mf_meta_return(call, mf_meta_new_image(call, self->dtype, mf_meta_shape_of(self), self));
}

const mf_meta_op mf_meta_padding_ops[] = {
    {"reflection_pad1d", "self padding", pad, MF_META_NUMBERS},
    {"reflection_pad1d_backward", "self padding grad_output", pad_backward, MF_META_INEXACT},
    {"reflection_pad2d", "self padding", pad, MF_META_NUMBERS},
    {"reflection_pad2d_backward", "self padding grad_output", pad_backward, MF_META_INEXACT},
    {"reflection_pad3d", "self padding", pad, MF_META_NUMBERS},
    {"reflection_pad3d_backward", "self padding grad_output", pad_backward, MF_META_INEXACT},
    {"replication_pad1d", "self padding", pad, MF_META_NUMBERS},
    {"replication_pad1d_backward", "self padding grad_output", pad_backward, MF_META_INEXACT},
    {"replication_pad2d", "self padding", pad, MF_META_NUMBERS},
    {"replication_pad2d_backward", "self padding grad_output", pad_backward, MF_META_INEXACT},
    {"replication_pad3d", "self padding", pad, MF_META_NUMBERS},
    {"replication_pad3d_backward", "self padding grad_output", pad_backward, MF_META_INEXACT},
    {0},
};
