// Describes one call of a convolution or of its backward op. A 1D call is held as a 2D one on
// images of height 1.
#pragma once

#include "reference/conv/window.h"

typedef struct mf_real_convolution {
    mf_tensor input, weight;
    mf_real_window window;
    int64_t output_padding[MF_REAL_MAX_SPATIAL], groups;
    bool is_transposed, is_1d;
    mf_real_shape output;
} mf_real_convolution;

// The next three are in select_backend.c. The first two run the checks of the ATen backend that
// takes the call. `bias` may be NULL.
mf_status mf_real_check_conv_forward(mf_frame *frame, const mf_real_convolution *c,
                                     const mf_tensor *bias);
// `mask` points to the three items of `output_mask`.
mf_status mf_real_check_conv_backward(mf_frame *frame, const mf_real_convolution *c,
                                      const mf_tensor *grad, const mf_value *mask);
// Returns the memory format of the output or of a gradient. `is_weight` is true for the gradient of
// the weight.
mf_memory_format mf_real_conv_result_format(const mf_real_convolution *c, mf_real_shape shape,
                                            bool is_weight);

// The three tensors of a convolution: an image, a weight, and a feature map with one value per
// filter and window position. Each function below, in correlate.c, computes one from the other two,
// into a tensor that starts zeroed. A transposed convolution computes the image from the feature
// map.
typedef struct mf_real_correlation {
    const mf_real_window *window;
    int64_t groups;
    const mf_tensor *image, *weight, *feature_map;
} mf_real_correlation;

// `bias` may be NULL.
mf_status mf_real_compute_feature_map(mf_frame *frame, const mf_real_correlation *c,
                                      const mf_tensor *bias);
mf_status mf_real_compute_image(mf_frame *frame, const mf_real_correlation *c,
                                const mf_tensor *bias);
mf_status mf_real_compute_weight(mf_frame *frame, const mf_real_correlation *c);
