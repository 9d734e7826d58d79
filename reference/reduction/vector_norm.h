// Vector norms, for linalg_vector_norm, `_foreach_norm` and the distances.
#pragma once

#include "reference/kernel.h"

// Models linalg_vector_norm with `keepdim`, and the checks of check_linalg_norm_dtype.
mf_status mf_real_linalg_vector_norm(mf_frame *frame, const mf_tensor *self, double order,
                                     mf_real_dims dims, mf_dtype dtype, mf_tensor **result);

// A vector norm of any order, taken one magnitude at a time.
typedef struct mf_real_vector_norm {
    double order, total;
} mf_real_vector_norm;

static inline mf_real_vector_norm mf_real_vector_norm_start(double order) {
    return (mf_real_vector_norm){order, order == -INFINITY ? INFINITY : 0};
}

static inline void mf_real_vector_norm_add(mf_real_vector_norm *norm, double magnitude) {
    if (norm->order == 2) // the usual order, for which `pow` is slow
        norm->total += magnitude * magnitude;
    else if (!isinf(norm->order))
        norm->total += norm->order == 0 ? magnitude != 0 : pow(magnitude, norm->order);
    else if (isnan(magnitude) ||
             (norm->order > 0 ? magnitude > norm->total : magnitude < norm->total))
        norm->total = magnitude;
}

static inline double mf_real_vector_norm_value(mf_real_vector_norm norm) {
    return norm.order == 0 || isinf(norm.order) ? norm.total : pow(norm.total, 1 / norm.order);
}
