// Max pooling. An index is a pixel's row-major number within its image.
#pragma once

#include "reference/pool/regions.h"

typedef struct mf_real_max_pooling {
    mf_real_regions regions;
    mf_real_window window;
} mf_real_max_pooling;

// Pools the frame's arguments over `rank` dims, and returns the values and their indices.
mf_status mf_real_max_pool(mf_frame *frame, int rank, mf_real_max_pooling *m);

// Writes each region's maximum, and its pixel's number. The first of equal maxima wins, except that
// the last NaN wins over everything.
void mf_real_max_pool_into(const mf_real_regions *regions, const mf_tensor *values,
                           const mf_tensor *indices);

// The 3D max pools refuse an unbatched volume whose strides suggest the 2D channels-last format.
mf_status mf_real_check_volume_format(mf_frame *frame, const mf_tensor *volume);
