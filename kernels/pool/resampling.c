// Ops that resample images, and their gradients: upsampling, grid sampling and pixel shuffles.
#include "kernels/pool/results.h"
#include "kernels/shared/window.h"

// All upsampling ops share this list of parameters. The `scales` do not affect the metadata.
static const char upsampling[] = "input|self|grad_output output_size scale_factors|input_size "
                                 "align_corners scales|scales_d scales_h scales_w";
enum { INPUT, OUTPUT_SIZE, FACTORS, INPUT_SIZE = FACTORS };

// Replaces the spatial sizes in `shape` with those of the output. This models
// upsample::compute_output_size and upsample_2d_common_check.
static mf_status upsample_shape(mf_meta_call *call, mf_meta_shape *shape) {
    int spatial = mf_meta_spatial_rank(call);
    bool by_size = mf_meta_given(call, OUTPUT_SIZE);
    const mf_value *target = &call->args[by_size ? OUTPUT_SIZE : FACTORS];
    if (shape->rank != spatial + 2)
        return mf_meta_invalid(call, "the input has rank %d, not %d", shape->rank, spatial + 2);
    if (target->count != spatial)
        return mf_meta_invalid(call, "there are %d sizes or factors, not %d", target->count,
                               spatial);
    for (int d = 2; d < shape->rank; d++) {
        const mf_value *item = &target->items[d - 2];
        MF_TRY(mf_meta_expect_at_least(call, "a size of the input", shape->sizes[d], 1));
        shape->sizes[d] = by_size ? item->integer : mf_size_scale(shape->sizes[d], item->real);
        MF_TRY(mf_meta_expect_at_least(call, "a size of the output", shape->sizes[d], 1));
    }
    return MF_OK;
}

static mf_status upsample(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT);
    if (mf_meta_given(call, OUTPUT_SIZE) == mf_meta_given(call, FACTORS))
        return mf_meta_invalid(call, "give one of output_size and scale_factors");
    mf_meta_shape shape = mf_meta_shape_of(input);
    MF_TRY(mf_meta_check_dtype(call, input->dtype));
    MF_TRY(upsample_shape(call, &shape));
    MF_TRY(mf_meta_expect_nonempty_from(call, "input", input, 1));
    return mf_meta_return(call, mf_meta_new_image(call, input->dtype, shape, input));
}

static mf_status upsampling_gradient(mf_meta_call *call, mf_memory_format format) {
    const mf_fake_tensor *grad = mf_meta_tensor(call, INPUT);
    mf_meta_shape input, output;
    MF_TRY(mf_meta_check_dtype(call, grad->dtype));
    MF_TRY(mf_meta_read_shape(call, &call->args[INPUT_SIZE], &input));
    output = input;
    MF_TRY(upsample_shape(call, &output));
    MF_TRY(mf_meta_expect_shape(call, "grad_output", grad, output));
    return mf_meta_return(call, mf_meta_new_as(call, grad->dtype, input, format));
}

static mf_status upsample_backward(mf_meta_call *call) {
    return upsampling_gradient(call, mf_meta_suggest_format(mf_meta_tensor(call, INPUT)));
}

static mf_status contiguous_upsample_backward(mf_meta_call *call) {
    return upsampling_gradient(call, MF_CONTIGUOUS_FORMAT);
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

// Eager always computes the gradient of the grid.
static mf_status grid_sampler_2d_backward(mf_meta_call *call) {
    enum { GRID = 1, GRAD_OUTPUT, OUTPUT_MASK };
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT), *grid = mf_meta_tensor(call, GRID);
    const mf_fake_tensor *grad = mf_meta_tensor(call, GRAD_OUTPUT);
    MF_TRY(mf_meta_check_output_mask(call, OUTPUT_MASK));
    MF_TRY(grid_sampler_2d(call));
    const mf_fake_tensor *output = call->results[0].fake;
    MF_TRY(mf_meta_expect_shape(call, "grad_output", grad, mf_meta_shape_of(output)));
    if (!mf_meta_skips_if_empty(call, output))
        MF_TRY(mf_meta_expect_dtype(call, "grad_output", grad, input->dtype));
    call->results[1] = mf_value_fake(mf_meta_new(call, grid->dtype, mf_meta_shape_of(grid)));
    if (!call->args[OUTPUT_MASK].items[0].boolean)
        return mf_meta_return_value(call, mf_value_none());
    return mf_meta_return(call, mf_meta_new(call, input->dtype, mf_meta_shape_of(input)));
}

// Divides the size of one of the last three dims, and multiplies those of the others.
static mf_status shuffled_shape(mf_meta_call *call, bool to_pixels, mf_meta_shape *shape) {
    const mf_fake_tensor *self = mf_meta_tensor(call, INPUT);
    mf_size factor = mf_meta_size(call, 1);
    MF_TRY(mf_meta_expect_min_rank(call, "self", self, 3));
    MF_TRY(mf_meta_expect_at_least(call, "the factor", factor, 1));
    *shape = mf_meta_shape_of(self);
    for (int d = self->rank - 3; d < self->rank; d++) {
        bool is_channels = d == self->rank - 3;
        mf_size by = is_channels ? mf_size_mul(factor, factor) : factor, size = self->sizes[d];
        if (is_channels == to_pixels && !mf_require(mf_eq(mf_size_mod(size, by), mf_int(0))))
            return mf_meta_invalid(call, "size %s at dim %d is not a multiple of %s",
                                   mf_meta_size_text(call, size), d, mf_meta_size_text(call, by));
        shape->sizes[d] = is_channels == to_pixels ? mf_size_div(size, by) : mf_size_mul(size, by);
    }
    return MF_OK;
}

static mf_status return_shuffled(mf_meta_call *call, mf_meta_shape shape) {
    const mf_fake_tensor *self = mf_meta_tensor(call, INPUT);
    mf_memory_format format = mf_meta_suggest_format(self);
    MF_TRY(mf_meta_check_dtype_unless_empty(call, self->dtype, mf_meta_numel(self)));
    if (format == MF_CHANNELS_LAST_3D) {
        mf_meta_guard_layout(self);
        return mf_meta_invalid(call, "pixels cannot be shuffled in channels-last 3-D format");
    }
    return mf_meta_return(call, mf_meta_new_as(call, self->dtype, shape, format));
}

static mf_status pixel_shuffle(mf_meta_call *call) {
    mf_meta_shape shape;
    MF_TRY(shuffled_shape(call, true, &shape));
    return return_shuffled(call, shape);
}

// Eager clones an empty input, and so leaves its shape as it is.
static mf_status pixel_unshuffle(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, INPUT);
    mf_meta_shape shape;
    MF_TRY(shuffled_shape(call, false, &shape));
    if (mf_meta_decide_empty(self))
        return mf_meta_return(call, mf_meta_new_like(call, self->dtype, self));
    return return_shuffled(call, shape);
}

enum { FLOATS_AND_U8 = MF_META_FLOATS | MF_DTYPE_BIT(MF_U8) };

const mf_meta_op mf_meta_resampling_ops[] = {
    {"grid_sampler_2d", "input grid interpolation_mode padding_mode align_corners", grid_sampler_2d,
     MF_META_FLOATS},
    {"grid_sampler_2d_backward",
     "input grid grad_output output_mask interpolation_mode padding_mode align_corners",
     grid_sampler_2d_backward, MF_META_FLOATS},
    {"pixel_shuffle", "self upscale_factor", pixel_shuffle, MF_META_NUMBERS_AND_BOOL},
    {"pixel_unshuffle", "self downscale_factor", pixel_unshuffle, MF_META_NUMBERS_AND_BOOL},
    {"_upsample_nearest_exact1d", upsampling, upsample, FLOATS_AND_U8},
    {"_upsample_nearest_exact1d_backward", upsampling, upsample_backward, MF_META_FLOATS},
    {"_upsample_nearest_exact2d", upsampling, upsample, FLOATS_AND_U8},
    {"_upsample_nearest_exact2d_backward", upsampling, upsample_backward, MF_META_FLOATS},
    {"_upsample_nearest_exact3d", upsampling, upsample, FLOATS_AND_U8},
    {"_upsample_nearest_exact3d_backward", upsampling, contiguous_upsample_backward,
     MF_META_FLOATS},
    {"upsample_bicubic2d", upsampling, upsample, FLOATS_AND_U8},
    {"upsample_bicubic2d_backward", upsampling, contiguous_upsample_backward, MF_META_FLOATS},
    {"upsample_bilinear2d", upsampling, upsample, FLOATS_AND_U8},
    {"upsample_bilinear2d_backward", upsampling, upsample_backward, MF_META_FLOATS},
    {"upsample_linear1d", upsampling, upsample, MF_META_FLOATS},
    {"upsample_linear1d_backward", upsampling, upsample_backward, MF_META_FLOATS},
    {"upsample_nearest1d", upsampling, upsample, FLOATS_AND_U8},
    {"upsample_nearest1d_backward", upsampling, upsample_backward, MF_META_FLOATS},
    {"upsample_nearest2d", upsampling, upsample, FLOATS_AND_U8},
    {"upsample_nearest2d_backward", upsampling, upsample_backward, MF_META_FLOATS},
    {"upsample_nearest3d", upsampling, upsample, FLOATS_AND_U8},
    {"upsample_nearest3d_backward", upsampling, contiguous_upsample_backward, MF_META_FLOATS},
    {"upsample_trilinear3d", upsampling, upsample, MF_META_FLOATS},
    {"upsample_trilinear3d_backward", upsampling, upsample_backward, MF_META_FLOATS},
    {0},
};
