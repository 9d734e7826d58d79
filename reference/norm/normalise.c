// The arithmetic that batch, group and layer norm share, forward and backward.
#include "reference/norm/normalise.h"

// Tracks the group of each element in row-major order, which is faster than dividing its position.
typedef struct group_cursor {
    int64_t group, used; // `used` counts the elements already taken from the current run
} group_cursor;

// Returns the group of the next element. A zeroed cursor is at the first.
static int64_t next_group(group_cursor *cursor, mf_real_grouping grouping) {
    int64_t group = cursor->group;
    if (++cursor->used == grouping.run_length)
        *cursor = (group_cursor){group + 1 == grouping.count ? 0 : group + 1};
    return group;
}

static mf_status zeros(mf_frame *frame, mf_real_grouping grouping, double **sums) {
    return mf_real_read_doubles(frame, NULL, grouping.count, 0, sums);
}

// How many elements share one mean.
static double group_size(const mf_real_norm *norm) {
    return (double)mf_real_numel(norm->input) / (double)norm->statistics.count;
}

mf_status mf_real_load_statistics(mf_frame *frame, mf_real_norm *norm, const mf_tensor *mean,
                                  const mf_tensor *rstd) {
    MF_TRY(mf_real_read_doubles(frame, norm->input, mf_real_numel(norm->input), 0, &norm->x));
    MF_TRY(mf_real_read_doubles(frame, mean, norm->statistics.count, 0, &norm->mean));
    return mf_real_read_doubles(frame, rstd, norm->statistics.count, 0, &norm->rstd);
}

mf_status mf_real_compute_statistics(mf_frame *frame, mf_real_norm *norm, double eps) {
    MF_TRY(mf_real_load_statistics(frame, norm, NULL, NULL));
    MF_TRY(zeros(frame, norm->statistics, &norm->variance));
    int64_t numel = mf_real_numel(norm->input);
    group_cursor for_mean = {0}, for_variance = {0};
    for (int64_t i = 0; i < numel; i++)
        norm->mean[next_group(&for_mean, norm->statistics)] += norm->x[i];
    for (int64_t s = 0; numel > 0 && s < norm->statistics.count; s++)
        norm->mean[s] /= group_size(norm);
    for (int64_t i = 0; i < numel; i++) {
        int64_t s = next_group(&for_variance, norm->statistics);
        norm->variance[s] += (norm->x[i] - norm->mean[s]) * (norm->x[i] - norm->mean[s]);
    }
    for (int64_t s = 0; s < norm->statistics.count; s++) {
        norm->variance[s] /= group_size(norm);
        norm->rstd[s] = 1 / sqrt(norm->variance[s] + eps);
    }
    return MF_OK;
}

static double standardised(const mf_real_norm *norm, int64_t i, int64_t s) {
    return (norm->x[i] - norm->mean[s]) * norm->rstd[s];
}

mf_status mf_real_normalise(mf_frame *frame, const mf_real_norm *norm, const mf_tensor *output) {
    if (mf_real_is_empty(output))
        return MF_OK;
    double *weight, *bias, *results;
    MF_TRY(mf_real_scratch(frame, mf_real_numel(output), sizeof *results, &results));
    MF_TRY(mf_real_read_doubles(frame, norm->weight, norm->parameters.count, 1, &weight));
    MF_TRY(mf_real_read_doubles(frame, norm->bias, norm->parameters.count, 0, &bias));
    group_cursor parameters = {0}, statistics = {0};
    for (int64_t i = 0, numel = mf_real_numel(output); i < numel; i++) {
        int64_t p = next_group(&parameters, norm->parameters);
        int64_t s = next_group(&statistics, norm->statistics);
        double x = norm->x[i], scale = norm->rstd[s] * weight[p];
        double scaled =
            norm->folds_mean ? x * scale - norm->mean[s] * scale : (x - norm->mean[s]) * scale;
        results[i] = scaled + bias[p];
    }
    mf_real_write_doubles(output, results);
    return MF_OK;
}

mf_status mf_real_return_normalised(mf_frame *frame, const mf_real_norm *norm,
                                    mf_memory_format format, mf_dtype dtype, mf_real_shape shape) {
    mf_tensor *output, *mean, *rstd;
    MF_TRY(mf_real_new_like(frame, norm->input, norm->input->dtype, format, &output));
    MF_TRY(mf_real_new(frame, dtype, shape, &mean));
    MF_TRY(mf_real_new(frame, dtype, shape, &rstd));
    MF_TRY(mf_real_normalise(frame, norm, output));
    mf_real_write_doubles(mean, norm->mean);
    mf_real_write_doubles(rstd, norm->rstd);
    frame->results[2] = mf_value_tensor(rstd);
    return mf_real_return_pair(frame, output, mean);
}

// Subtracts the terms of the input's gradient that come through the mean and the variance.
static mf_status subtract_statistics_gradient(mf_frame *frame, const mf_real_norm *norm,
                                              double *grad) {
    double *sums, *dots;
    MF_TRY(zeros(frame, norm->statistics, &sums));
    MF_TRY(zeros(frame, norm->statistics, &dots));
    int64_t numel = mf_real_numel(norm->input);
    group_cursor for_sums = {0}, for_terms = {0};
    for (int64_t i = 0; i < numel; i++) {
        int64_t s = next_group(&for_sums, norm->statistics);
        sums[s] += grad[i];
        dots[s] += grad[i] * standardised(norm, i, s);
    }
    double size = group_size(norm);
    for (int64_t i = 0; i < numel; i++) {
        int64_t s = next_group(&for_terms, norm->statistics);
        grad[i] -= (sums[s] + dots[s] * standardised(norm, i, s)) / size;
    }
    return MF_OK;
}

mf_status mf_real_norm_backward(mf_frame *frame, const mf_real_norm *norm, const mf_tensor *grad,
                                bool statistics_from_input) {
    int64_t numel = mf_real_numel(norm->input), count = norm->parameters.count;
    double *grad_input, *weight, *grad_weight, *grad_bias;
    MF_TRY(mf_real_read_doubles(frame, grad, numel, 0, &grad_input));
    MF_TRY(mf_real_read_doubles(frame, norm->weight, count, 1, &weight));
    MF_TRY(zeros(frame, norm->parameters, &grad_weight));
    MF_TRY(zeros(frame, norm->parameters, &grad_bias));
    group_cursor parameters = {0}, statistics = {0};
    for (int64_t i = 0; i < numel; i++) {
        int64_t p = next_group(&parameters, norm->parameters);
        int64_t s = next_group(&statistics, norm->statistics);
        grad_bias[p] += grad_input[i];
        grad_weight[p] += grad_input[i] * standardised(norm, i, s);
        grad_input[i] *= weight[p] * norm->rstd[s];
    }
    if (statistics_from_input)
        MF_TRY(subtract_statistics_gradient(frame, norm, grad_input));
    mf_real_write_doubles(mf_real_tensor_or_null(&frame->results[0]), grad_input);
    mf_real_write_doubles(mf_real_tensor_or_null(&frame->results[1]), grad_weight);
    mf_real_write_doubles(mf_real_tensor_or_null(&frame->results[2]), grad_bias);
    return MF_OK;
}

mf_status mf_real_new_gradients(mf_frame *frame, const mf_value *mask, const mf_tensor *input,
                                mf_memory_format format, mf_dtype dtype, mf_real_shape shape) {
    MF_REAL_CHECK(frame, mask->count == 3, "`output_mask` must have 3 items, not %d", mask->count);
    for (int i = 0; i < mask->count; i++) {
        if (!mask->items[i].boolean)
            continue;
        mf_tensor *result;
        MF_TRY(i == 0 ? mf_real_new_like(frame, input, input->dtype, format, &result)
                      : mf_real_new(frame, dtype, shape, &result));
        frame->results[i] = mf_value_tensor(result);
    }
    return MF_OK;
}

mf_status mf_real_parameter_dtype(mf_frame *frame, const mf_tensor *input,
                                  const mf_tensor *const *parameters, int count, mf_dtype *dtype) {
    const mf_tensor *first = NULL;
    for (int i = 0; i < count; i++) {
        first = first ? first : parameters[i];
        if (parameters[i])
            MF_TRY(mf_real_check_same_dtype(frame, first, parameters[i]));
    }
    *dtype = first ? first->dtype : input->dtype;
    MF_REAL_CHECK(frame,
                  *dtype == input->dtype ||
                      (*dtype == MF_F32 && mf_dtype_in(input->dtype, MF_SET_HALVES)),
                  "an input of %s cannot have parameters of %s", mf_dtypes[input->dtype].name,
                  mf_dtypes[*dtype].name);
    return MF_OK;
}

mf_status mf_real_parameter_dtype_if_mixed(mf_frame *frame, const mf_tensor *input,
                                           const mf_tensor *const *parameters, int count,
                                           mf_dtype *dtype) {
    int first = 0;
    while (first < count && !parameters[first])
        first++;
    bool is_mixed = first < count && parameters[first]->dtype != input->dtype;
    return mf_real_parameter_dtype(frame, input, parameters, is_mixed ? count : 0, dtype);
}
