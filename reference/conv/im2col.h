// Unfolds images into columns, one for each position of a window (im2col), and folds columns back
// into images by summing (col2im).
#pragma once

#include "reference/conv/window.h"

// An image is [batch, channels, spatial...], and its columns are [batch, channels, kernel...,
// positions...]. `columns` must start zeroed, since entries in the padding are not written.
void mf_real_unfold(const mf_real_window *window, const mf_tensor *image, const mf_tensor *columns);
// Adds to `image`, which has the dtype of `columns`.
void mf_real_fold(const mf_real_window *window, const mf_tensor *image, const mf_tensor *columns);

mf_real_shape mf_real_columns_shape(const mf_real_window *window, const mf_tensor *image,
                                    const int64_t *positions);
