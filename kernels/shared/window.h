// Windows that slide over the last dims of a tensor, as in convolution and pooling.
#pragma once

#include "kernels/shared/shape.h"

enum { MF_META_MAX_SPATIAL = 3 };

typedef struct mf_meta_window {
    int rank;
    mf_size kernel[MF_META_MAX_SPATIAL], stride[MF_META_MAX_SPATIAL];
    mf_size padding[MF_META_MAX_SPATIAL], dilation[MF_META_MAX_SPATIAL];
} mf_meta_window;

// Reads `count` values of at least `least`, from a list of that many, or of one for all.
mf_status mf_meta_read_per_dim(mf_meta_call *call, const char *name, const mf_value *list,
                               int count, int64_t least, mf_size *values);
// The distance that the dilated kernel covers.
mf_size mf_meta_window_span(const mf_meta_window *window, int dim);
// The places where the window fits wholly in `size`, once that is padded. Below 1 if there is none.
mf_size mf_meta_window_positions(const mf_meta_window *window, int dim, mf_size size);

// That the tensor has `spatial` dims, channels and perhaps a batch, which alone may be empty.
mf_status mf_meta_check_images(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                               int spatial);
