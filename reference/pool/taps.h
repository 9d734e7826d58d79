// Interpolation along one dim, as upsampling and grid sampling do it.
#pragma once

#include "reference/kernel.h"

// The pixels from which a point is interpolated, with their weights.
typedef struct mf_real_taps {
    int count;
    int64_t positions[4];
    double weights[4];
    double slopes[4]; // the weights' derivatives by the point's position, where they are needed
} mf_real_taps;

// The kernel of Keys' cubic convolution, for a distance of at most 2, and its derivative.
static const double mf_real_cubic_a = -0.75;

static inline double mf_real_cubic_weight(double x) {
    const double a = mf_real_cubic_a;
    return x <= 1 ? (x - 1) * ((a + 2) * x * x - x - 1) : a * (x - 1) * (x - 2) * (x - 2);
}

static inline double mf_real_cubic_slope(double x) {
    const double a = mf_real_cubic_a;
    return x <= 1 ? x * (3 * (a + 2) * x - 2 * (a + 3)) : a * (x - 2) * (3 * x - 4);
}
