// Batch, group and layer norm are one computation. They differ in which elements share a mean and a
// variance, and in which share a weight and a bias.
#pragma once

#include "reference/norm/doubles.h"

// Deals the elements, in row-major order, to `count` owners in turn: `run` of them at a time.
typedef struct mf_real_grouping {
    int64_t count, run_length;
} mf_real_grouping;

typedef struct mf_real_norm {
    const mf_tensor *input, *weight, *bias; // the last two may be NULL
    mf_real_grouping statistics, parameters;
    // Eager folds the mean into the bias, which shows when the scale is infinite.
    bool folds_mean;
    // Filled in by the functions below.
    double *x, *mean, *variance, *rstd;
} mf_real_norm;

// These two start a computation: with the input's own statistics, or with given ones.
mf_status mf_real_compute_statistics(mf_frame *frame, mf_real_norm *norm, double eps);
mf_status mf_real_load_statistics(mf_frame *frame, mf_real_norm *norm, const mf_tensor *mean,
                                  const mf_tensor *rstd);

mf_status mf_real_normalise(mf_frame *frame, const mf_real_norm *norm, const mf_tensor *output);
// Fills in the tensors among the call's three results: the gradients of the input, the weight and
// the bias. `was_measured` says whether the statistics depend on the input.
mf_status mf_real_norm_backward(mf_frame *frame, const mf_real_norm *norm, const mf_tensor *grad,
                                bool statistics_from_input);
// Makes those results where `mask` asks for them: the first in `format`, the others in `shape`.
mf_status mf_real_new_gradients(mf_frame *frame, const mf_value *mask, const mf_tensor *input,
                                mf_memory_format format, mf_dtype dtype, mf_real_shape shape);
// Sets the three results of a forward op. The statistics have `shape`, and are left out if empty.
mf_status mf_real_return_normalised(mf_frame *frame, const mf_real_norm *norm,
                                    mf_memory_format format, mf_dtype dtype, mf_real_shape shape);

// The dtype of the parameters and the statistics, some of which may be NULL. It is the input's, or
// else f32 for an input of 16 bits.
mf_status mf_real_parameter_dtype(mf_frame *frame, const mf_tensor *input,
                                  const mf_tensor *const *parameters, int count, mf_dtype *dtype);
// The same for a call that computes nothing. If the first parameter has the input's dtype, eager
// looks no further.
mf_status mf_real_parameter_dtype_if_mixed(mf_frame *frame, const mf_tensor *input,
                                           const mf_tensor *const *parameters, int count,
                                           mf_dtype *dtype);
