// Tensors as flat arrays of doubles, in row-major order, for kernels that only take floats.
#pragma once

#include "reference/kernel.h"

// Reads the first `count` elements. A NULL tensor gives `count` copies of `absent`.
mf_status mf_real_read_doubles(mf_frame *frame, const mf_tensor *tensor, int64_t count,
                               double absent, double **doubles);
// Fills the tensor, unless it is NULL.
void mf_real_write_doubles(const mf_tensor *tensor, const double *doubles);

// Turns scores into probabilities, in place, and returns the log of their summed exponentials. If
// every score is -inf, that is -inf, and the probabilities are NaN.
double mf_real_softmax(double *scores, int64_t count);
