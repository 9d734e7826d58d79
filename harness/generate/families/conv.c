// Generators for convolution, and for cutting an image into patches and back.
#include "harness/generate/families/generators.h"
#include "harness/generate/families/window.h"

// Puts the output padding, and returns the output's spatial sizes. For a transposed convolution it
// also limits the padding, so that the output is not empty.
static mf_shape put_output_padding(mf_builder *b, mf_shape input, mf_window *window,
                                   bool transposed) {
    mf_shape extra = {window->kernel.rank}, output = window->output;
    for (int i = 0; transposed && i < extra.rank; i++) {
        int64_t stride = window->stride.sizes[i], dilation = window->dilation.sizes[i];
        extra.sizes[i] = mf_rng_between(b->rng, 0, mf_max(stride, dilation) - 1);
        int64_t span = (input.sizes[2 + i] - 1) * stride +
                       dilation * (window->kernel.sizes[i] - 1) + extra.sizes[i];
        window->padding.sizes[i] = mf_min(window->padding.sizes[i], mf_max(span, 0) / 2);
        output.sizes[i] = mf_max(span + 1 - 2 * window->padding.sizes[i], 0);
    }
    mf_put_shape(b, "output_padding", extra);
    return output;
}

static void convolution(mf_builder *b) {
    static const int8_t spatial_ranks[] = {1, 1, 2, 2, 2, 2, 3};
    int spatial_rank = (int)MF_RNG_PICK(b->rng, spatial_ranks);
    mf_shape input = mf_pick_image(b, spatial_rank, true);
    mf_window window = mf_pick_window(b, input, spatial_rank, (mf_window_rules){.dilates = true});
    bool transposed = mf_chance(b, 30);
    int64_t groups = mf_chance(b, 55) ? 1 : mf_pick_divisor(b, input.sizes[1]);
    int64_t each = mf_rng_between(b->rng, 1, groups > 2 ? 2 : 3);
    mf_shape channels = {1, {each * groups}};
    mf_shape weight = transposed ? (mf_shape){2, {input.sizes[1], each}}
                                 : (mf_shape){2, {each * groups, input.sizes[1] / groups}};
    weight = mf_shape_join(weight, window.kernel);
    mf_shape output = mf_resize_image(mf_shape_with(input, 1, each * groups),
                                      put_output_padding(b, input, &window, transposed));
    mf_put_tensor(b, "input", b->dtype, input);
    mf_put_tensor(b, "weight", b->dtype, weight);
    mf_put_tensor(b, "grad_output", b->dtype, output);
    if (mf_wants(b, "bias"))
        mf_put_tensor(b, "bias", b->dtype, channels);
    if (mf_wants(b, "bias_sizes"))
        mf_put_shape(b, "bias_sizes", channels);
    mf_put_window(b, &window, true);
    mf_put(b, "transposed", mf_value_bool(transposed));
    mf_put_int(b, "groups", groups);
    mf_state_result(b, 0, b->dtype, mf_parameter_of(b, "grad_output") ? input : output);
    mf_state_result(b, 1, b->dtype, weight);
    mf_state_result(b, 2, b->dtype, channels);
}

static void patches(mf_builder *b) {
    mf_shape image = mf_pick_image(b, 2, false);
    mf_window window = mf_pick_window(b, image, 2, (mf_window_rules){.dilates = true});
    mf_shape columns = mf_shape_slice(image, 0, image.rank - 2);
    columns.sizes[columns.rank - 1] *= mf_shape_numel(window.kernel);
    columns = mf_shape_append(columns, mf_shape_numel(window.output));
    bool folds = mf_parameter_of(b, "output_size");
    mf_put_first(b, folds ? columns : image);
    mf_put_shape(b, "output_size", mf_shape_slice(image, image.rank - 2, image.rank));
    mf_put_window(b, &window, false);
    mf_state_result(b, 0, b->dtype, folds ? image : columns);
}

const mf_generator mf_conv_generators[] = {
    {"col2im", patches, MF_INEXACT | MF_SET_BOOL},
    {"convolution", convolution, MF_SET_FLOATS | MF_DTYPE_BIT(MF_I64)},
    {"convolution_backward", convolution, MF_SET_FLOATS},
    {"im2col", patches, MF_INEXACT | MF_SET_BOOL},
    {0},
};
