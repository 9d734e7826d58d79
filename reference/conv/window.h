// A window that slides over the last dims of an image: the geometry of convolutions and pools.
#pragma once

#include "reference/kernel.h"

enum { MF_REAL_MAX_SPATIAL = 3 };

// The window along one spatial dim. Every number fits in 32 bits, so that products of two cannot
// overflow.
typedef struct mf_real_window_dim {
    int64_t kernel, stride, padding, dilation;
} mf_real_window_dim;

typedef struct mf_real_window {
    int rank;
    mf_real_window_dim dims[MF_REAL_MAX_SPATIAL];
} mf_real_window;

// The lists that describe a window. One item serves all dims, and a NULL dilation is 1.
typedef struct mf_real_window_lists {
    const mf_value *kernel, *stride, *padding, *dilation;
} mf_real_window_lists;

// Reads a list of exactly `count` integers, each of which must fit in 32 bits.
mf_status mf_real_read_extents(mf_frame *frame, const char *name, const mf_value *list, int count,
                               int64_t *extents);
// Like mf_real_read_extents, but a list of one item is repeated, as in expand_param_if_needed.
mf_status mf_real_read_repeated(mf_frame *frame, const char *name, const mf_value *list, int count,
                                int64_t *extents);
// Checks that the padding is not negative, and that all else is positive.
mf_status mf_real_read_window(mf_frame *frame, int rank, mf_real_window_lists lists,
                              mf_real_window *window);

// An image has channels and `spatial_rank` more dims, after a batch dim or none.
mf_status mf_real_check_image_rank(mf_frame *frame, const mf_tensor *image, int spatial_rank);
// Returns MF_TOO_LARGE for a size that does not fit in 32 bits.
mf_status mf_real_check_extents(mf_frame *frame, const mf_tensor *tensor);
// Runs both of those checks, and refuses an empty dim other than the batch.
mf_status mf_real_check_image(mf_frame *frame, const mf_tensor *image, int spatial_rank);

// Returns the distance that the dilated kernel covers, from its first element to its last.
static inline int64_t mf_real_effective_kernel_size(mf_real_window_dim dim) {
    return dim.dilation * (dim.kernel - 1) + 1;
}

static inline int64_t mf_real_floor_div(int64_t dividend, int64_t positive) {
    return dividend / positive - (dividend % positive < 0);
}

// Counts the positions of the window in a dim of that size. The count is 0 or less if it does not
// fit.
static inline int64_t mf_real_window_output_size(mf_real_window_dim dim, int64_t size) {
    return mf_real_floor_div(size + 2 * dim.padding - mf_real_effective_kernel_size(dim),
                             dim.stride) +
           1;
}

typedef struct mf_real_index_range {
    int64_t first, count;
} mf_real_index_range;

// Returns the range of those `i` in [0, count) for which `start + i * step` lies in [0, size).
static inline mf_real_index_range mf_real_clip(int64_t start, int64_t step, int64_t count,
                                               int64_t size) {
    int64_t first = mf_max(-mf_real_floor_div(start, step), 0);
    int64_t end = mf_min(mf_real_floor_div(size - 1 - start, step) + 1, count);
    return (mf_real_index_range){first, mf_max(end - first, 0)};
}
