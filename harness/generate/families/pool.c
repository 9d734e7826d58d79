// Generators for pooling, padding and resampling images. The variant is the spatial rank.
#include "harness/generate/families/generators.h"
#include "harness/generate/families/window.h"

// A backward op takes a gradient of the output's shape, and returns one of the image's.
static void put_image(mf_builder *b, mf_shape image, mf_shape spatial_output) {
    mf_shape output = mf_resize_image(image, spatial_output);
    mf_put_tensor(b, mf_parameter_of(b, "self") ? "self" : "input", b->dtype, image);
    mf_put_tensor(b, "grad_output", b->dtype, output);
    bool backward = mf_parameter_of(b, "grad_output");
    if (backward)
        mf_put_indices(b, "indices", MF_I64, output,
                       mf_shape_product(image, image.rank - b->variant, image.rank));
    mf_state_result(b, 0, b->dtype, backward ? image : output);
    mf_state_result(b, 1, MF_I64, output);
}

static void pool(mf_builder *b) {
    mf_shape image = mf_pick_image(b, b->variant, false);
    mf_window_rules rules = {.dilates = mf_parameter_of(b, "dilation"), .pads_half = true};
    rules.rounds_up = mf_put_flag(b, "ceil_mode");
    mf_window window = mf_pick_window(b, image, b->variant, rules);
    put_image(b, image, window.output);
    mf_put_window(b, &window, true);
    if (mf_wants(b, "divisor_override"))
        mf_put_int(b, "divisor_override", mf_break_rule(b) ? 0 : mf_pick_between(b, 1, 4));
}

// For Inductor's form of max pooling, which records each maximum's offset within its window.
static void pool_with_offsets(mf_builder *b) {
    int rank = mf_chance(b, 75) ? 2 : 3;
    mf_shape image = mf_pick_image(b, rank, false);
    mf_window_rules rules = {.dilates = true, .pads_half = true};
    rules.rounds_up = mf_put_flag(b, "ceil_mode");
    mf_window window = mf_pick_window(b, image, rank, rules);
    if (mf_parameter_of(b, "input_size"))
        mf_put_indices(b, mf_nth(b, 0), b->dtype, mf_resize_image(image, window.output),
                       mf_shape_numel(window.kernel));
    else
        mf_put_first(b, image);
    mf_put_shape(b, "input_size", mf_shape_slice(image, image.rank - rank, image.rank));
    mf_put_window(b, &window, false);
}

static mf_shape pick_output_size(mf_builder *b) {
    mf_shape size = {b->variant};
    for (int i = 0; i < size.rank; i++)
        size.sizes[i] = mf_pick_nonzero(b, mf_min(mf_pick_size(b), 9 - 2 * size.rank));
    return size;
}

static void adaptive_pool(mf_builder *b) {
    mf_shape image = mf_pick_image(b, b->variant, false);
    mf_shape size = mf_chance(b, 15) ? (mf_shape){b->variant, {1, 1, 1}} : pick_output_size(b);
    put_image(b, image, size);
    mf_put_shape(b, "output_size", size);
}

static void pad(mf_builder *b, bool reflects) {
    mf_shape image = mf_pick_image(b, b->variant, false), size = {b->variant};
    int64_t padding[6];
    // The 2-D and 3-D backward ops write out of bounds if a reflection is too wide, and do not
    // refuse it.
    bool is_checked = !mf_parameter_of(b, "grad_output") || b->variant == 1;
    for (int i = 0; i < size.rank; i++) {
        int64_t before = image.sizes[image.rank - 1 - i], after = before;
        for (int side = 2 * i; side < 2 * i + 2; side++) {
            int64_t most =
                reflects && !(is_checked && mf_break_rule(b)) ? mf_min(before - 1, 2) : 2;
            padding[side] = after > 1 && mf_chance(b, 12) ? -1 : mf_pick_between(b, 0, most);
            after += padding[side];
        }
        size.sizes[size.rank - 1 - i] = after;
    }
    put_image(b, image, size);
    mf_put_ints(b, "padding", padding, 2 * size.rank);
}

static void reflect(mf_builder *b) {
    pad(b, true);
}

static void replicate(mf_builder *b) {
    pad(b, false);
}

static const double factors[] = {0.5, 1, 1, 1.5, 1.7, 2, 2, 2.5};

static double pick_factor(mf_builder *b, int64_t size) {
    double factor = MF_RNG_PICK(b->rng, factors);
    return factor < 1 && size < 2 ? 3 : factor;
}

// An overload without a list of factors ends with an optional one for each dim. `interpolate` gives
// the factor that the output's size came from.
static void put_scales(mf_builder *b, mf_shape image, mf_shape *size) {
    for (int i = 0; i < size->rank; i++) {
        const char *name = mf_nth(b, b->op->schema.argument_count - size->rank + i);
        if (!mf_starts_with(name, "scales") || !mf_wants(b, name))
            continue;
        double factor = pick_factor(b, image.sizes[2 + i]);
        mf_put_real(b, name, factor);
        if (!mf_break_rule(b))
            size->sizes[i] = (int64_t)((double)image.sizes[2 + i] * factor);
    }
}

static void upsample(mf_builder *b) {
    mf_shape image = mf_pick_image(b, b->variant, true), size = pick_output_size(b);
    put_scales(b, image, &size);
    put_image(b, image, size);
    mf_put_shape(b, "input_size", image);
    if (!mf_parameter_of(b, "scale_factors") || mf_chance(b, 50)) {
        mf_put_shape(b, "output_size", size);
        if (!mf_break_rule(b))
            return;
    }
    mf_value list = mf_value_list(b->maker->arena, size.rank);
    for (int i = 0; i < size.rank; i++)
        list.items[i] = mf_value_float(pick_factor(b, image.sizes[2 + i]));
    mf_put(b, "scale_factors", list);
}

static void shuffle_pixels(mf_builder *b) {
    mf_shape shape = mf_pick_shape(b, 3, 5);
    int64_t factor = mf_pick_between(b, 1, 3), *image = &shape.sizes[shape.rank - 3];
    bool widens = mf_parameter_of(b, "upscale_factor");
    for (int i = !widens; i < (widens ? 1 : 3); i++) {
        int64_t block = widens ? factor * factor : factor;
        if (image[i] % block != 0 && !mf_break_rule(b))
            image[i] = block * mf_min(image[i], 2);
    }
    mf_put_first(b, shape);
    mf_put_int(b, mf_nth(b, 1), factor);
}

static void grid_sample(mf_builder *b) {
    mf_shape image = mf_pick_image(b, b->variant, true), size = pick_output_size(b);
    put_image(b, image, size);
    mf_shape grid = mf_shape_append(mf_shape_insert(size, 0, image.sizes[0]), b->variant);
    mf_input *points = mf_put_input(b, "grid", b->dtype, grid);
    mf_draw_contents(b->maker, points);
    mf_state_result(b, 1, b->dtype, grid);
    mf_put_int(b, "interpolation_mode",
               mf_rng_below(b->rng, b->variant == 2 ? 3 : 2)); // bicubic is 2D
    mf_put_int(b, "padding_mode", mf_rng_below(b->rng, 3));
}

enum {
    AVERAGED = MF_SET_FLOATS | MF_DTYPE_BIT(MF_I64),
    RESAMPLED = MF_SET_FLOATS | MF_DTYPE_BIT(MF_U8)
};

const mf_generator mf_pool_generators[] = {
    {"adaptive_avg_pool1d", adaptive_pool, MF_SET_FLOATS, 1},
    {"_adaptive_avg_pool2d", adaptive_pool, MF_SET_FLOATS, 2},
    {"_adaptive_avg_pool2d_backward", adaptive_pool, MF_SET_FLOATS, 2},
    {"_adaptive_avg_pool3d", adaptive_pool, MF_SET_FLOATS, 3},
    {"_adaptive_avg_pool3d_backward", adaptive_pool, MF_SET_FLOATS, 3},
    {"adaptive_max_pool2d", adaptive_pool, MF_SET_FLOATS, 2},
    {"adaptive_max_pool2d_backward", adaptive_pool, MF_SET_FLOATS, 2},
    {"adaptive_max_pool3d", adaptive_pool, MF_SET_FLOATS, 3},
    {"adaptive_max_pool3d_backward", adaptive_pool, MF_SET_FLOATS, 3},
    {"avg_pool1d", pool, AVERAGED, 1},
    {"avg_pool2d", pool, AVERAGED, 2},
    {"avg_pool2d_backward", pool, AVERAGED, 2},
    {"avg_pool3d", pool, AVERAGED & ~MF_SET_HALVES, 3},
    {"avg_pool3d_backward", pool, AVERAGED & ~MF_SET_HALVES, 3},
    {"grid_sampler_2d", grid_sample, MF_SET_FLOATS, 2},
    {"grid_sampler_2d_backward", grid_sample, MF_SET_FLOATS, 2},
    {"grid_sampler_3d", grid_sample, MF_SET_FLOATS, 3},
    {"grid_sampler_3d_backward", grid_sample, MF_SET_FLOATS, 3},
    {"_low_memory_max_pool_offsets_to_indices", pool_with_offsets, MF_DTYPE_BIT(MF_I8)},
    {"_low_memory_max_pool_with_offsets", pool_with_offsets, MF_REALS},
    {"max_pool2d_with_indices", pool, MF_REALS, 2},
    {"max_pool2d_with_indices_backward", pool, MF_SET_FLOATS, 2},
    {"max_pool3d_with_indices", pool, MF_REALS, 3},
    {"max_pool3d_with_indices_backward", pool, MF_SET_FLOATS, 3},
    {"pixel_shuffle", shuffle_pixels, MF_COMMON},
    {"pixel_unshuffle", shuffle_pixels, MF_COMMON},
    {"reflection_pad1d", reflect, MF_NUMBERS, 1},
    {"reflection_pad1d_backward", reflect, MF_INEXACT, 1},
    {"reflection_pad2d", reflect, MF_NUMBERS, 2},
    {"reflection_pad2d_backward", reflect, MF_INEXACT, 2},
    {"reflection_pad3d", reflect, MF_NUMBERS, 3},
    {"reflection_pad3d_backward", reflect, MF_INEXACT, 3},
    {"replication_pad1d", replicate, MF_NUMBERS, 1},
    {"replication_pad1d_backward", replicate, MF_INEXACT, 1},
    {"replication_pad2d", replicate, MF_NUMBERS, 2},
    {"replication_pad2d_backward", replicate, MF_INEXACT, 2},
    {"replication_pad3d", replicate, MF_NUMBERS, 3},
    {"replication_pad3d_backward", replicate, MF_INEXACT, 3},
    {"upsample_bicubic2d", upsample, RESAMPLED, 2},
    {"upsample_bicubic2d_backward", upsample, MF_SET_FLOATS, 2},
    {"upsample_bilinear2d", upsample, RESAMPLED, 2},
    {"upsample_bilinear2d_backward", upsample, MF_SET_FLOATS, 2},
    {"upsample_linear1d", upsample, MF_SET_FLOATS, 1},
    {"upsample_linear1d_backward", upsample, MF_SET_FLOATS, 1},
    {"upsample_nearest1d", upsample, RESAMPLED, 1},
    {"upsample_nearest1d_backward", upsample, MF_SET_FLOATS, 1},
    {"upsample_nearest2d", upsample, RESAMPLED, 2},
    {"upsample_nearest2d_backward", upsample, MF_SET_FLOATS, 2},
    {"upsample_nearest3d", upsample, RESAMPLED, 3},
    {"upsample_nearest3d_backward", upsample, MF_SET_FLOATS, 3},
    {"_upsample_nearest_exact1d", upsample, RESAMPLED, 1},
    {"_upsample_nearest_exact1d_backward", upsample, MF_SET_FLOATS, 1},
    {"_upsample_nearest_exact2d", upsample, RESAMPLED, 2},
    {"_upsample_nearest_exact2d_backward", upsample, MF_SET_FLOATS, 2},
    {"_upsample_nearest_exact3d", upsample, RESAMPLED, 3},
    {"_upsample_nearest_exact3d_backward", upsample, MF_SET_FLOATS, 3},
    {"upsample_trilinear3d", upsample, MF_SET_FLOATS, 3},
    {"upsample_trilinear3d_backward", upsample, MF_SET_FLOATS, 3},
    {0},
};
