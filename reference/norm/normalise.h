// Batch, group and layer norm are one computation. They differ in which elements share a mean and a
// variance, and in which share a weight and a bias.
#pragma once

#include "reference/norm/doubles.h"

// Assigns elements to `count` groups: the one at row-major position `i` belongs to group
// `i / run_length % count`.
typedef struct mf_real_grouping {
    int64_t count, run_length;
} mf_real_grouping;

typedef struct mf_real_norm {
    const mf_tensor *input, *weight, *bias; // the last two may be NULL
    mf_real_grouping statistics, parameters;
    // Whether eager computes x * scale - mean * scale rather than (x - mean) * scale. The two
    // differ when the scale is infinite.
    bool folds_mean;
    // Filled in by the functions below.
    double *x, *mean, *variance, *rstd;
} mf_real_norm;

// One of these two comes first. They read the input, and either compute its statistics or take the
// given ones.
mf_status mf_real_compute_statistics(mf_frame *frame, mf_real_norm *norm, double eps);
mf_status mf_real_load_statistics(mf_frame *frame, mf_real_norm *norm, const mf_tensor *mean,
                                  const mf_tensor *rstd);

mf_status mf_real_normalise(mf_frame *frame, const mf_real_norm *norm, const mf_tensor *output);
// Fills in those of the call's three results that are tensors: the gradients of the input, the
// weight and the bias. `statistics_from_input` is false for batch norm in inference.
mf_status mf_real_norm_backward(mf_frame *frame, const mf_real_norm *norm, const mf_tensor *grad,
                                bool statistics_from_input);
// Allocates the gradients that `mask` asks for. That of the input has `format`, and the other two
// have `dtype` and `shape`.
mf_status mf_real_new_gradients(mf_frame *frame, const mf_value *mask, const mf_tensor *input,
                                mf_memory_format format, mf_dtype dtype, mf_real_shape shape);
// Sets the three results of a forward op: the output in `format`, then the mean and rstd with
// `dtype` and `shape`.
mf_status mf_real_return_normalised(mf_frame *frame, const mf_real_norm *norm,
                                    mf_memory_format format, mf_dtype dtype, mf_real_shape shape);

// Finds the one dtype of the parameters and statistics, skipping NULLs. As in
// check_mixed_data_type, it must be the input's, or f32 for an input of 16-bit floats.
mf_status mf_real_parameter_dtype(mf_frame *frame, const mf_tensor *input,
                                  const mf_tensor *const *parameters, int count, mf_dtype *dtype);
// Like mf_real_parameter_dtype, for a call in which no kernel reads the parameters. Eager then
// checks them only if the first differs from the input in dtype (is_mixed_type).
mf_status mf_real_parameter_dtype_if_mixed(mf_frame *frame, const mf_tensor *input,
                                           const mf_tensor *const *parameters, int count,
                                           mf_dtype *dtype);
