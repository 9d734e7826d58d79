// Cuts images into columns, one for each place of a window, and adds columns back up into images.
#pragma once

#include "reference/conv/window.h"

// An image is [batch, channels, spatial...], and its columns [batch, channels, taps..., places...].
// `columns` starts zeroed, which is what the padding holds.
void mf_real_unfold(const mf_real_window *window, const mf_tensor *image, const mf_tensor *columns);
// Adds to `image`, which has the dtype of `columns`.
void mf_real_fold(const mf_real_window *window, const mf_tensor *image, const mf_tensor *columns);

mf_real_shape mf_real_columns_shape(const mf_real_window *window, const mf_tensor *image,
                                    const int64_t *positions);
