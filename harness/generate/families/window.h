// Sliding windows over the last dims of an image, as convolution and pooling use them.
#pragma once

#include "harness/generate/families/builder.h"

// Each has one entry per spatial dim.
typedef struct mf_window {
    mf_shape kernel, stride, padding, dilation;
    mf_shape output; // the output's size: the number of positions of the window
} mf_window;

typedef struct mf_window_rules {
    bool dilates;
    bool pads_half; // the padding is at most half the kernel
    bool rounds_up; // `ceil_mode`: a last, partial window counts
} mf_window_rules;

// Picks [batch, channels, spatial...], perhaps without the batch. Sizes other than the batch are
// seldom 0.
mf_shape mf_pick_image(mf_builder *b, int spatial_rank, bool needs_batch);
// `image` with other spatial sizes.
mf_shape mf_resize_image(mf_shape image, mf_shape spatial);
// A window that fits the last `spatial_rank` dims of `image`.
mf_window mf_pick_window(mf_builder *b, mf_shape image, int spatial_rank, mf_window_rules rules);
// Puts the kernel size, stride, padding and dilation. With `may_shorten`, a list of equal numbers
// is sometimes given as one.
void mf_put_window(mf_builder *b, const mf_window *window, bool may_shorten);
