// Ops that pad or resample images: reflection and replication padding, upsampling and grid
// sampling.
#include "kernels/kernel.h"
#include "kernels/shared/window.h"

// `padding` holds a pair for each dim, starting from the last (padding::check_valid_input).
// Reflection padding must be smaller than the dim that it reflects.
static mf_status pad(mf_meta_call *call, int spatial, bool reflects) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    const mf_value *padding = &call->args[1];
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_check_images(call, "self", self, spatial));
    if (padding->count != 2 * spatial)
        return mf_meta_invalid(call, "padding has %d values, not %d", padding->count, 2 * spatial);
    mf_meta_shape shape = mf_meta_shape_of(self);
    for (int i = 0; i < padding->count; i++) {
        int dim = self->rank - 1 - i / 2;
        mf_size amount = padding->items[i].integer;
        if (reflects && !mf_require(mf_lt(amount, self->sizes[dim])))
            return mf_meta_invalid(call, "padding %s is not below size %s at dim %d",
                                   mf_meta_size_text(call, amount),
                                   mf_meta_size_text(call, self->sizes[dim]), dim);
        shape.sizes[dim] = mf_size_add(shape.sizes[dim], amount);
    }
    mf_size largest = mf_int(0);
    for (int d = self->rank - spatial; d < self->rank; d++) {
        MF_TRY(mf_meta_expect_at_least(call, "a size of the output", shape.sizes[d], !reflects));
        largest = mf_size_max(largest, shape.sizes[d]);
    }
    MF_TRY(mf_meta_expect_at_least(call, "the largest size of the output", largest, 1));
    return mf_meta_return(call,
                          mf_meta_new_as(call, self->dtype, shape, mf_meta_suggest_format(self)));
}

static mf_status reflection_pad1d(mf_meta_call *call) {
    return pad(call, 1, true);
}

static mf_status reflection_pad2d(mf_meta_call *call) {
    return pad(call, 2, true);
}

static mf_status reflection_pad3d(mf_meta_call *call) {
    return pad(call, 3, true);
}

static mf_status replication_pad2d(mf_meta_call *call) {
    return pad(call, 2, false);
}

static mf_status replication_pad3d(mf_meta_call *call) {
    return pad(call, 3, false);
}

// Models upsample::compute_output_size and upsample_2d_common_check.
static mf_status upsample2d(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, 0);
    bool by_size = mf_meta_given(call, 1);
    if (by_size == mf_meta_given(call, 2))
        return mf_meta_invalid(call, "give one of output_size and scale_factors");
    const mf_value *target = &call->args[by_size ? 1 : 2];
    if (target->count != 2)
        return mf_meta_invalid(call, "there are %d sizes or factors, not 2", target->count);
    MF_TRY(mf_meta_check_dtype(call, input->dtype));
    MF_TRY(mf_meta_expect_rank(call, "input", input, 4));
    MF_TRY(mf_meta_expect_nonempty_from(call, "input", input, 1));
    mf_meta_shape shape = mf_meta_shape_of(input);
    for (int d = 2; d < 4; d++) {
        const mf_value *item = &target->items[d - 2];
        shape.sizes[d] = by_size ? item->integer : mf_size_scale(input->sizes[d], item->real);
        MF_TRY(mf_meta_expect_at_least(call, "a size of the output", shape.sizes[d], 1));
    }
    return mf_meta_return(call,
                          mf_meta_new_as(call, input->dtype, shape, mf_meta_suggest_format(input)));
}

// The checks model check_grid_sampler_common and check_grid_sampler_2d.
static mf_status grid_sampler_2d(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, 0), *grid = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_expect_rank(call, "input", input, 4));
    MF_TRY(mf_meta_expect_nonempty_from(call, "input", input, 2));
    MF_TRY(mf_meta_expect_rank(call, "grid", grid, 4));
    MF_TRY(mf_meta_expect_size(call, "grid", grid, 0, input->sizes[0]));
    MF_TRY(mf_meta_expect_size(call, "grid", grid, 3, mf_int(2)));
    mf_meta_shape shape = {4, {input->sizes[0], input->sizes[1], grid->sizes[1], grid->sizes[2]}};
    mf_size numel = mf_meta_product(shape.sizes, shape.rank);
    MF_TRY(mf_meta_check_dtype_unless_empty(call, input->dtype, numel));
    if (grid->dtype != input->dtype && mf_decide(mf_ne(numel, mf_int(0))))
        return mf_meta_expect_dtype(call, "grid", grid, input->dtype);
    return mf_meta_return(call, mf_meta_new(call, input->dtype, shape));
}

enum { FLOATS_AND_U8 = MF_META_FLOATS | MF_DTYPE_BIT(MF_U8) };

const mf_meta_op mf_meta_resampling_ops[] = {
    {"grid_sampler_2d", "input grid interpolation_mode padding_mode align_corners", grid_sampler_2d,
     MF_META_FLOATS},
    {"reflection_pad1d", "self padding", reflection_pad1d, MF_META_NUMBERS},
    {"reflection_pad2d", "self padding", reflection_pad2d, MF_META_NUMBERS},
    {"reflection_pad3d", "self padding", reflection_pad3d, MF_META_NUMBERS},
    {"replication_pad2d", "self padding", replication_pad2d, MF_META_NUMBERS},
    {"replication_pad3d", "self padding", replication_pad3d, MF_META_NUMBERS},
    {"upsample_bilinear2d", "input output_size scale_factors align_corners", upsample2d,
     FLOATS_AND_U8},
    {"upsample_nearest2d", "input output_size scale_factors", upsample2d, FLOATS_AND_U8},
    {0},
};
