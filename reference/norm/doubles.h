// Tensors as flat arrays of doubles, in row-major order, for kernels that only take floats.
#pragma once

#include "reference/kernel.h"

// An array of `count` items that starts with the tensor's elements. The rest, which is all of it if
// `tensor` is NULL, holds `absent`: eager would read past the end of a tensor that is too short.
mf_status mf_real_read_doubles(mf_frame *frame, const mf_tensor *tensor, int64_t count,
                               double absent, double **doubles);
// As many of the `count` items as the tensor holds. Passes over a NULL tensor.
void mf_real_write_doubles(const mf_tensor *tensor, int64_t count, const double *doubles);

// Turns scores into probabilities, in place, and returns the log of their summed exponentials. If
// every score is -inf, that is -inf, and the probabilities are NaN.
double mf_real_softmax(double *scores, int64_t count);
