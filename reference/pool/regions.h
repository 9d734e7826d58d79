// Pooling, padding and upsampling compute each output element from a rectangular region of the
// image. The region's interval along a dim depends only on the element's position along that dim.
#pragma once

#include "reference/conv/window.h"

typedef struct mf_real_interval {
    int64_t first, count, step; // all inside the image
    int64_t padded_count;       // the count with padding, for `count_include_pad`
} mf_real_interval;

typedef struct mf_real_regions {
    const mf_tensor *image;
    int rank; // how many of the last dims are spatial
    mf_real_shape output;
    // Gives the interval along spatial dim `i` for an output position.
    mf_real_interval (*interval)(const struct mf_real_regions *regions, int i, int64_t position);
    const void *context; // read by `interval`
} mf_real_regions;

// Reads the 1, 2 or 3 from the op's name.
static inline int mf_real_spatial_rank(const mf_frame *frame) {
    const char *name = frame->op->base;
    return name[strcspn(name, "123")] - '0';
}

static inline mf_real_regions mf_real_regions_of(const mf_tensor *image, int rank) {
    return (mf_real_regions){image, rank, mf_real_shape_of(image)};
}

static inline int64_t mf_real_image_size(const mf_real_regions *regions, int i) {
    return regions->image->sizes[regions->image->rank - regions->rank + i];
}

static inline int64_t mf_real_output_size(const mf_real_regions *regions, int i) {
    return regions->output.sizes[regions->output.rank - regions->rank + i];
}

static inline int64_t *mf_real_output_sizes(mf_real_regions *regions) {
    return &regions->output.sizes[regions->output.rank - regions->rank];
}

typedef struct mf_real_region {
    mf_tensor box; // the spatial dims alone
    mf_real_interval intervals[MF_REAL_MAX_SPATIAL];
} mf_real_region;

// The region for the output's element at `index`, within a tensor of the image's shape.
mf_real_region mf_real_region_at(const mf_real_regions *regions, const mf_tensor *image,
                                 const int64_t *index);

// Returns the suggested memory format for a batch of 2D images, and otherwise the contiguous one.
static inline mf_memory_format mf_real_pool2d_format(const mf_real_regions *regions) {
    return regions->rank == 2 && regions->image->rank == 4
               ? mf_real_suggested_format(regions->image)
               : MF_CONTIGUOUS_FORMAT;
}

// Sets up the regions of a sliding window, with the checks of pool2d_shape_check and
// pool3d_shape_check. `window` must outlive `regions`.
mf_status mf_real_window_regions(mf_frame *frame, const mf_real_window *window, bool ceil_mode,
                                 mf_real_regions *regions);
// As mf_real_read_window, but an empty stride means the kernel's size, and the padding may be at
// most half of that size.
mf_status mf_real_read_pool(mf_frame *frame, int rank, mf_real_window_lists lists,
                            mf_real_window *window);
// Checks the dtype and the shape of `grad_output` in a backward op.
mf_status mf_real_check_gradient(mf_frame *frame, const mf_real_regions *regions,
                                 const mf_tensor *grad);

// These set up the regions of adaptive pooling from the frame's arguments: (self, output_size), or
// (grad_output, self) for a gradient.
mf_status mf_real_adaptive_regions(mf_frame *frame, mf_real_regions *regions);
mf_status mf_real_adaptive_gradient_regions(mf_frame *frame, mf_real_regions *regions);
// Refuses an empty dim from `first` on.
mf_status mf_real_check_not_empty(mf_frame *frame, const mf_tensor *image, int first);
