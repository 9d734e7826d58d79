// Windows that slide over the last dims of a tensor, as in convolution and pooling.
#pragma once

#include "kernels/shared/shape.h"

enum { MF_META_MAX_SPATIAL = 3 };

typedef struct mf_meta_window {
    int rank;
    mf_size kernel[MF_META_MAX_SPATIAL], stride[MF_META_MAX_SPATIAL];
    mf_size padding[MF_META_MAX_SPATIAL], dilation[MF_META_MAX_SPATIAL];
} mf_meta_window;

// The N in the name of an op such as `avg_poolNd`.
static inline int mf_meta_spatial_rank(const mf_meta_call *call) {
    return *strpbrk(call->op->name, "123") - '0';
}

// Reads `count` values, each at least `least`. A list of one value stands for `count` copies of it
// (at::native::expand_param_if_needed).
mf_status mf_meta_read_per_dim(mf_meta_call *call, const char *name, const mf_value *list,
                               int count, int64_t least, mf_size *values);
// The distance that the dilated kernel covers.
mf_size mf_meta_window_span(const mf_meta_window *window, int dim);
// The number of positions of the window along a dim of `size`, once that is padded: the usual
// output size of a convolution. It is below 1 if the window does not fit.
mf_size mf_meta_window_positions(const mf_meta_window *window, int dim, mf_size size);

// Checks that the tensor has an optional batch dim, a channel dim and `spatial` more dims, and that
// only the batch dim is empty, if any is.
mf_status mf_meta_check_images(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                               int spatial);
