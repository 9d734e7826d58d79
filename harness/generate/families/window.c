// Picks images, and windows that fit them.
#include "harness/generate/families/window.h"

mf_shape mf_pick_image(mf_builder *b, int spatial_rank, bool needs_batch) {
    int rank = spatial_rank + 1 + (needs_batch || mf_chance(b, 70));
    mf_shape image = mf_pick_nonempty(b, mf_pick_shape(b, rank, rank), rank - spatial_rank - 1);
    // Drawn shapes are too small for most windows, so they are enlarged. A shape that may be an
    // earlier tensor's stays, or that tensor would not fit.
    for (int i = rank - spatial_rank; i < rank && b->tensor_count == 0; i++) {
        if (mf_shape_numel(image) <= 32 && mf_chance(b, 60))
            image.sizes[i] += mf_rng_between(b->rng, 1, 3);
    }
    return image;
}

mf_shape mf_resize_image(mf_shape image, mf_shape spatial) {
    return mf_shape_join(mf_shape_slice(image, 0, image.rank - spatial.rank), spatial);
}

static int64_t output_size(int64_t size, const mf_window *window, int dim, bool rounds_up) {
    int64_t padding = window->padding.sizes[dim], stride = window->stride.sizes[dim];
    int64_t span = window->dilation.sizes[dim] * (window->kernel.sizes[dim] - 1) + 1;
    int64_t positions =
        mf_max(size + 2 * padding - span + (rounds_up ? stride - 1 : 0), 0) / stride + 1;
    // A window that starts in the padding beyond the end does not count.
    return positions - (rounds_up && (positions - 1) * stride >= size + padding);
}

static void draw_extent(mf_builder *b, mf_window *window, int dim, int64_t size,
                        mf_window_rules rules) {
    int64_t dilation = rules.dilates && mf_chance(b, 25) ? 2 : 1;
    int64_t padding = mf_chance(b, 55) ? 0 : mf_rng_between(b->rng, 1, rules.pads_half ? 1 : 2);
    int64_t kernel = mf_chance(b, 8) ? 4 : mf_rng_between(b->rng, 1, 3);
    if (!mf_break_rule(b))
        kernel = mf_min(kernel,
                        mf_max(size + (rules.pads_half ? 0 : 2 * padding) - 1, 0) / dilation + 1);
    window->kernel.sizes[dim] = kernel;
    window->dilation.sizes[dim] = dilation;
    window->padding.sizes[dim] = rules.pads_half ? mf_min(padding, kernel / 2) : padding;
    window->stride.sizes[dim] = mf_chance(b, 45) ? 1 : mf_rng_between(b->rng, 2, 3);
}

mf_window mf_pick_window(mf_builder *b, mf_shape image, int spatial_rank, mf_window_rules rules) {
    mf_shape spatial = mf_shape_slice(image, image.rank - spatial_rank, image.rank);
    mf_window window = {spatial, spatial, spatial, spatial, spatial};
    int64_t smallest = INT64_MAX;
    for (int i = 0; i < spatial_rank; i++)
        smallest = mf_min(smallest, spatial.sizes[i]);
    bool square = mf_chance(b, 35), tiles = rules.pads_half && mf_chance(b, 25);
    for (int i = 0; i < spatial_rank; i++) {
        if (square && i > 0) {
            window.kernel.sizes[i] = window.kernel.sizes[0];
            window.stride.sizes[i] = window.stride.sizes[0];
            window.padding.sizes[i] = window.padding.sizes[0];
            window.dilation.sizes[i] = window.dilation.sizes[0];
        } else {
            draw_extent(b, &window, i, square ? smallest : spatial.sizes[i], rules);
        }
        if (tiles)
            window.stride.sizes[i] = window.kernel.sizes[i];
        window.output.sizes[i] = output_size(spatial.sizes[i], &window, i, rules.rounds_up);
    }
    return window;
}

static void put_extents(mf_builder *b, const char *name, mf_shape extents, bool may_shorten) {
    for (int i = 1; i < extents.rank; i++)
        may_shorten &= extents.sizes[i] == extents.sizes[0];
    mf_put_ints(b, name, extents.sizes, may_shorten && mf_chance(b, 25) ? 1 : extents.rank);
}

void mf_put_window(mf_builder *b, const mf_window *window, bool may_shorten) {
    put_extents(b, "kernel_size", window->kernel, may_shorten);
    put_extents(b, "stride", window->stride, may_shorten);
    put_extents(b, "padding", window->padding, may_shorten);
    put_extents(b, "dilation", window->dilation, may_shorten);
    // A pool's stride defaults to its kernel size.
    size_t bytes = sizeof(int64_t) * (size_t)window->kernel.rank;
    bool tiles = memcmp(window->stride.sizes, window->kernel.sizes, bytes) == 0;
    const mf_parameter *stride = mf_parameter_of(b, "stride");
    if (tiles && stride && stride->default_value.kind == MF_VALUE_LIST &&
        stride->default_value.count == 0 && mf_chance(b, 70))
        mf_put_ints(b, "stride", NULL, 0);
}
