// Batch norm, which has one mean, variance, weight and bias per channel. It models batch_norm_cpu
// and batch_norm_backward_cpu.
#include "reference/families.h"
#include "reference/norm/normalise.h"

typedef struct batch_norm_call {
    mf_real_norm norm;
    const mf_tensor *running_mean, *running_var;
    bool is_training;
    double momentum, eps;
} batch_norm_call;

static mf_status group_by_channel(mf_frame *frame, mf_real_norm *norm) {
    const mf_tensor *input = norm->input;
    MF_REAL_CHECK(frame, input->rank >= 2, "the input needs a batch dim and a channel dim");
    norm->statistics = norm->parameters =
        (mf_real_grouping){input->sizes[1], mf_real_count(input->rank - 2, &input->sizes[2])};
    return mf_real_check_dtype(frame, input->dtype, MF_SET_FLOATS);
}

// Returns the format in which a tensor is contiguous, or MF_PRESERVE_FORMAT if there is none. Like
// suggest_memory_format_contig, it prefers MF_CONTIGUOUS_FORMAT when both apply.
static mf_memory_format contiguous_format_of(const mf_tensor *tensor) {
    mf_memory_format last = tensor->rank == 4 ? MF_CHANNELS_LAST : MF_CHANNELS_LAST_3D;
    return mf_real_is_contiguous(tensor)        ? MF_CONTIGUOUS_FORMAT
           : mf_real_is_in_format(tensor, last) ? last
                                                : MF_PRESERVE_FORMAT;
}

// Eager takes its fast path when all operands are contiguous. The output's format then comes from
// contiguous_format_of, not from suggest_memory_format.
static bool is_fast_path(const mf_tensor *input, const mf_tensor *const *vectors, int count) {
    for (int i = 0; i < count; i++) {
        if (vectors[i] && !mf_real_is_contiguous(vectors[i]))
            return false;
    }
    return contiguous_format_of(input) != MF_PRESERVE_FORMAT;
}

// Eager's slow path broadcasts a parameter over the channels. Its fast path does not check sizes.
static mf_status expand_to_channels(mf_frame *frame, const mf_tensor **vector, int64_t channels) {
    if (!*vector)
        return MF_OK;
    MF_REAL_CHECK_DEFINED(frame, channels != 1 || (*vector)->sizes[0] == 1,
                          "an input of one channel with a parameter of another size");
    mf_tensor *expanded = mf_arena_alloc(frame->arena, sizeof *expanded);
    MF_TRY(mf_real_expand(frame, *vector, (mf_real_shape){1, {channels}}, expanded));
    *vector = expanded;
    return MF_OK;
}

static mf_status use_running_averages(mf_frame *frame, batch_norm_call *b) {
    MF_REAL_CHECK_DEFINED(frame, b->running_mean && b->running_var,
                          "inference without running statistics");
    MF_TRY(mf_real_load_statistics(frame, &b->norm, b->running_mean, b->running_var));
    for (int64_t c = 0; c < b->norm.statistics.count; c++)
        b->norm.rstd[c] = 1 / sqrt(b->norm.rstd[c] + b->eps);
    return MF_OK;
}

static void update_running_average(const mf_tensor *running, int64_t channel, double momentum,
                                   double value) {
    if (running) {
        double old = mf_real_item(running, channel).real;
        mf_real_set_item(running, channel, mf_scalar_real(momentum * value + (1 - momentum) * old));
    }
}

// The running variance is the unbiased one.
static mf_status train(mf_frame *frame, batch_norm_call *b) {
    mf_real_norm *norm = &b->norm;
    MF_REAL_CHECK(frame, !mf_real_is_empty(norm->input), "training needs an input with elements");
    MF_REAL_CHECK_DEFINED(frame,
                          !b->running_mean ||
                              mf_min(b->running_mean->sizes[0], b->running_var->sizes[0]) >=
                                  norm->statistics.count,
                          "too few running statistics");
    MF_TRY(mf_real_compute_statistics(frame, norm, b->eps));
    double count = (double)mf_real_numel(norm->input) / (double)norm->statistics.count;
    for (int64_t c = 0; c < norm->statistics.count; c++) {
        if (norm->variance[c] == 0 && b->eps == 0)
            norm->rstd[c] = 0;
        update_running_average(b->running_mean, c, b->momentum, norm->mean[c]);
        update_running_average(b->running_var, c, b->momentum,
                               norm->variance[c] * count / (count - 1));
    }
    // The input is read again, because the running statistics just written may share its storage.
    return mf_real_read_doubles(frame, norm->input, mf_real_numel(norm->input), 0, &norm->x);
}

// Eager's slow path raises unless each operand that it reads is a vector. In inference, it reads
// the running statistics even if there are none.
static mf_status check_slow_path(mf_frame *frame, const batch_norm_call *b) {
    const mf_tensor *read[] = {b->norm.weight, b->norm.bias, b->running_mean, b->running_var};
    for (int i = 0; i < MF_COUNT(read); i++) {
        if (read[i])
            MF_TRY(mf_real_check_rank(frame, "a parameter", read[i], 1));
    }
    MF_REAL_CHECK(frame, b->is_training || (b->running_mean && b->running_var),
                  "inference needs running statistics");
    return MF_OK;
}

static mf_status run_batch_norm(mf_frame *frame, batch_norm_call b) {
    mf_real_norm *norm = &b.norm;
    *norm = (mf_real_norm){frame->args[0].tensor, mf_real_tensor_or_null(&frame->args[1]),
                           mf_real_tensor_or_null(&frame->args[2])};
    const mf_tensor *vectors[] = {norm->weight, norm->bias, b.running_mean, b.running_var};
    mf_dtype dtype;
    bool runs_fast = is_fast_path(norm->input, vectors, MF_COUNT(vectors));
    bool skips_computation = runs_fast && mf_real_is_empty(norm->input);
    if (!runs_fast)
        MF_TRY(check_slow_path(frame, &b));
    // Only training and the fast kernel check that there is a channel dim.
    MF_REAL_CHECK_DEFINED(
        frame, norm->input->rank != 1 || b.is_training || (runs_fast && !skips_computation),
        "an input without channels");
    MF_TRY(group_by_channel(frame, norm));
    norm->folds_mean = runs_fast;
    if (!runs_fast && !b.is_training && b.running_var && mf_real_is_integral(b.running_var->dtype))
        return mf_refuse(frame, MF_UNSUPPORTED, "an integer `running_var` is not modelled");
    MF_TRY((skips_computation ? mf_real_parameter_dtype_if_mixed : mf_real_parameter_dtype)(
        frame, norm->input, vectors, MF_COUNT(vectors), &dtype));
    MF_REAL_CHECK(frame, !b.running_mean == !b.running_var,
                  "give both running statistics or neither");
    if (b.running_mean && !skips_computation) {
        MF_TRY(mf_real_check_rank(frame, "running_mean", b.running_mean, 1));
        MF_TRY(mf_real_check_rank(frame, "running_var", b.running_var, 1));
    }
    int64_t channels = norm->statistics.count;
    mf_memory_format format = contiguous_format_of(norm->input);
    if (!runs_fast) {
        const mf_tensor **read[] = {&norm->weight, &norm->bias, &b.running_mean, &b.running_var};
        for (int i = 0; i < (b.is_training ? 2 : 4); i++)
            MF_TRY(expand_to_channels(frame, read[i], channels));
        format = mf_real_suggested_format(norm->input);
    }
    if (b.is_training)
        MF_TRY(train(frame, &b));
    else if (!skips_computation)
        MF_TRY(use_running_averages(frame, &b));
    return mf_real_return_normalised(frame, norm, format, dtype,
                                     (mf_real_shape){1, {b.is_training ? channels : 0}});
}

static batch_norm_call with_statistics(const mf_value *args) {
    return (batch_norm_call){.running_mean = mf_real_tensor_or_null(&args[3]),
                             .running_var = mf_real_tensor_or_null(&args[4]),
                             .is_training = args[5].boolean,
                             .momentum = args[6].real,
                             .eps = args[7].real};
}

static mf_status batch_norm(mf_frame *frame) {
    return run_batch_norm(frame, with_statistics(frame->args));
}

static mf_status batch_norm_without_statistics(mf_frame *frame) {
    const mf_value *args = frame->args;
    return run_batch_norm(frame,
                          (batch_norm_call){.is_training = args[3].boolean, .eps = args[5].real});
}

static mf_status batch_norm_without_training(mf_frame *frame) {
    const mf_value *args = frame->args;
    return run_batch_norm(frame, (batch_norm_call){.running_mean = args[3].tensor,
                                                   .running_var = args[4].tensor,
                                                   .eps = args[6].real});
}

// Updates copies of the running statistics, and returns those too.
static mf_status batch_norm_functional(mf_frame *frame) {
    batch_norm_call b = with_statistics(frame->args);
    const mf_tensor **running[] = {&b.running_mean, &b.running_var};
    for (int i = 0; i < MF_COUNT(running); i++) {
        mf_tensor *copy;
        MF_TRY(mf_real_clone(frame, *running[i], (*running[i])->dtype, MF_PRESERVE_FORMAT, &copy));
        *running[i] = copy;
        frame->results[3 + i] = mf_value_tensor(copy);
    }
    return run_batch_norm(frame, b);
}

static mf_status batch_norm_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *grad = args[0].tensor, *input = args[1].tensor;
    const mf_tensor *vectors[5]; // the weight, the two running statistics and the two saved ones
    MF_REAL_CHECK(frame, input->rank >= 2, "the input needs a batch dim and a channel dim");
    MF_REAL_CHECK_DEFINED(frame, !mf_real_is_empty(input), "an input without elements");
    MF_REAL_CHECK_DEFINED(frame, mf_real_same_shape(grad, input), "a gradient of other sizes");
    mf_memory_format format = mf_real_suggested_format(input);
    bool runs_fast = is_fast_path(input, NULL, 0) && is_fast_path(grad, NULL, 0) &&
                     format == mf_real_suggested_format(grad);
    // The channels-last kernel, which also gets images of one pixel, checks no ranks in f32 or f64.
    bool is_channels_last =
        !mf_real_is_contiguous(input) || mf_real_numel(input) == mf_real_count(2, input->sizes);
    bool checks_ranks = !runs_fast || !is_channels_last || mf_dtype_in(input->dtype, MF_SET_HALVES);
    for (int i = 0; i < MF_COUNT(vectors); i++) {
        vectors[i] = mf_real_tensor_or_null(&args[2 + i]);
        if (vectors[i] && checks_ranks)
            MF_TRY(
                mf_real_check_rank(frame, frame->op->schema.arguments[2 + i].name, vectors[i], 1));
    }
    batch_norm_call b = {
        {input, vectors[0]}, vectors[1], vectors[2], args[7].boolean, .eps = args[8].real};
    mf_dtype dtype;
    MF_TRY(group_by_channel(frame, &b.norm));
    MF_TRY(mf_real_parameter_dtype(frame, input, vectors, MF_COUNT(vectors), &dtype));
    MF_TRY(mf_real_check_same_dtype(frame, grad, input));
    MF_REAL_CHECK_DEFINED(frame, !b.is_training || (vectors[3] && vectors[4]),
                          "training without saved statistics");
    MF_TRY(b.is_training ? mf_real_load_statistics(frame, &b.norm, vectors[3], vectors[4])
                         : use_running_averages(frame, &b));
    MF_TRY(mf_real_new_gradients(frame, &args[9], input,
                                 runs_fast ? contiguous_format_of(input) : format, dtype,
                                 (mf_real_shape){1, {input->sizes[1]}}));
    return mf_real_norm_backward(frame, &b.norm, grad, b.is_training);
}

const mf_real_row mf_real_batch_norm_rows[] = {
    {"_native_batch_norm_legit", batch_norm},
    {"_native_batch_norm_legit.no_stats", batch_norm_without_statistics},
    {"_native_batch_norm_legit_functional", batch_norm_functional},
    {"_native_batch_norm_legit_no_training", batch_norm_without_training},
    {"native_batch_norm", batch_norm},
    {"native_batch_norm_backward", batch_norm_backward},
    {NULL},
};
