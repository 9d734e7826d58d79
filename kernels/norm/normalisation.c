// Batch, layer and group normalisation, and their gradients (Normalization.cpp, layer_norm.cpp and
// group_norm.cpp).
#include "kernels/kernel.h"

// Every row starts with these arguments, and its other ones start at FIRST_EXTRA. MEAN and VARIANCE
// are the running statistics for batch norm, and the saved mean and rstd for the others.
// "Parameters" here are the arguments from WEIGHT to VARIANCE.
enum { INPUT, WEIGHT, BIAS, MEAN, VARIANCE, GRAD_OUT, OUTPUT_MASK, FIRST_EXTRA };

static mf_status expect_parameter_dtype(mf_meta_call *call, mf_dtype dtype) {
    for (int i = WEIGHT; i <= VARIANCE; i++)
        if (mf_meta_given(call, i))
            MF_TRY(mf_meta_expect_dtype(call, "a parameter", mf_meta_tensor(call, i), dtype));
    return MF_OK;
}

// Sets `dtype` to that of the first parameter, or of the input if there is none. If the two differ,
// the input must be f16 or bf16 and all parameters f32 (is_mixed_type and check_mixed_data_type).
static mf_status mixed_dtype(mf_meta_call *call, mf_dtype *dtype) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT);
    *dtype = input->dtype;
    for (int i = VARIANCE; i >= WEIGHT; i--)
        if (mf_meta_given(call, i))
            *dtype = mf_meta_tensor(call, i)->dtype;
    if (*dtype == input->dtype)
        return MF_OK;
    MF_TRY(mf_meta_expect_dtype_in(call, "with parameters of another dtype, input", input,
                                   MF_SET_HALVES));
    return expect_parameter_dtype(call, MF_F32);
}

// As mixed_dtype, but all parameters must have that dtype, since the kernel goes on to read them.
static mf_status parameter_dtype(mf_meta_call *call, mf_dtype *dtype) {
    MF_TRY(mixed_dtype(call, dtype));
    return expect_parameter_dtype(call, *dtype);
}

static mf_status expect_affine_shape(mf_meta_call *call, mf_meta_shape shape) {
    for (int i = WEIGHT; i <= BIAS; i++)
        if (mf_meta_given(call, i))
            MF_TRY(mf_meta_expect_shape(call, i == WEIGHT ? "weight" : "bias",
                                        mf_meta_tensor(call, i), shape));
    return MF_OK;
}

static mf_status expect_numel(mf_meta_call *call, const char *name, int index, mf_size numel) {
    const mf_fake_tensor *tensor = mf_meta_tensor(call, index);
    return tensor ? mf_meta_expect_numel(call, name, tensor, numel) : MF_OK;
}

static mf_status return_with_statistics(mf_meta_call *call, mf_memory_format format, mf_dtype dtype,
                                        mf_meta_shape statistics) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT);
    call->results[1] = mf_value_fake(mf_meta_new(call, dtype, statistics));
    call->results[2] = mf_value_fake(mf_meta_new(call, dtype, statistics));
    return mf_meta_return_like(call, input->dtype, input, format);
}

static bool is_contiguous_in_any_format(const mf_fake_tensor *tensor) {
    return mf_meta_is_contiguous(tensor) || mf_meta_is_contiguous_as(tensor, MF_CHANNELS_LAST) ||
           mf_meta_is_contiguous_as(tensor, MF_CHANNELS_LAST_3D);
}

// Returns the format that the tensor is contiguous in, preferring the plain one if several fit
// (suggest_memory_format_contig).
static mf_memory_format contiguous_format_of(const mf_fake_tensor *tensor) {
    if (mf_meta_is_contiguous(tensor))
        return MF_CONTIGUOUS_FORMAT;
    return tensor->rank == 4 ? MF_CHANNELS_LAST : MF_CHANNELS_LAST_3D;
}

static bool operands_are_contiguous(mf_meta_call *call) {
    for (int i = WEIGHT; i <= VARIANCE; i++)
        if (mf_meta_given(call, i) && !mf_meta_is_contiguous(mf_meta_tensor(call, i)))
            return false;
    return is_contiguous_in_any_format(mf_meta_tensor(call, INPUT));
}

// Operands that do not seem contiguous may be so for some values of their unbacked sizes.
static void guard_layouts(mf_meta_call *call) {
    for (int i = INPUT; i <= GRAD_OUT; i++)
        if (mf_meta_given(call, i))
            mf_meta_guard_layout(mf_meta_tensor(call, i));
}

// Models the slow path of batch_norm_cpu_transform_input_template, for operands that are not all
// contiguous. It is a TensorIterator with the parameters along dim 1, which can even resize the
// output. The fast path does not check the parameters' shapes.
static mf_status broadcast_parameters(mf_meta_call *call, int last, mf_fake_tensor *output) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT), *operands[VARIANCE + 1] = {input};
    mf_meta_elementwise config = {operands, 1, .result = input->dtype, .unconverted = true};
    for (int i = WEIGHT; i <= last; i++) {
        if (!mf_meta_given(call, i))
            continue;
        mf_fake_tensor *along_channels = mf_meta_alias(call, mf_meta_tensor(call, i));
        MF_TRY(mf_meta_expect_rank(call, "a parameter", along_channels, 1));
        for (int d = 0; d < input->rank; d++)
            if (d != 1)
                mf_meta_insert_dim(along_channels, d, mf_int(1), mf_int(0));
        operands[config.count++] = along_channels;
    }
    return mf_meta_elementwise_into(call, &config, output, &output);
}

static mf_status check_batch(mf_meta_call *call, mf_dtype *dtype) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT);
    MF_TRY(mf_meta_check_dtype(call, input->dtype));
    MF_TRY(parameter_dtype(call, dtype));
    return mf_meta_expect_min_rank(call, "input", input, 2);
}

static mf_status check_batch_and_statistics(mf_meta_call *call, mf_dtype *dtype) {
    MF_TRY(check_batch(call, dtype));
    for (int i = MEAN; i <= VARIANCE; i++)
        if (mf_meta_given(call, i))
            MF_TRY(mf_meta_expect_rank(call, "a statistic", mf_meta_tensor(call, i), 1));
    return MF_OK;
}

// Models batch_norm_cpu. In inference on an empty contiguous input, it reads no parameter, and so
// checks less.
static mf_status normalise_batch(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT);
    bool training = mf_meta_flag(call, FIRST_EXTRA), running = mf_meta_given(call, MEAN);
    // This comes first, since its assertions can settle a size that the layout depends on.
    if (training)
        MF_TRY(mf_meta_expect_nonempty_from(call, "input", input, 0));
    bool contiguous = operands_are_contiguous(call),
         reads_data = training || !contiguous || !mf_meta_skips_if_empty(call, input);
    if (!contiguous)
        guard_layouts(call);
    mf_dtype dtype;
    MF_TRY(mf_meta_check_dtype(call, input->dtype));
    MF_TRY(reads_data ? check_batch_and_statistics(call, &dtype) : mixed_dtype(call, &dtype));
    if (running != mf_meta_given(call, VARIANCE) || (reads_data && !running && !training))
        return mf_meta_invalid(call, "running_mean and running_var are both needed");
    mf_meta_shape saved = {1, {training ? input->sizes[1] : mf_int(0)}};
    MF_TRY(return_with_statistics(
        call, contiguous ? contiguous_format_of(input) : mf_meta_suggest_format(input), dtype,
        saved));
    return contiguous
               ? MF_OK
               : broadcast_parameters(call, training ? BIAS : VARIANCE, call->results[0].fake);
}

// Training writes the running statistics, whatever the schema says.
static mf_status batch_norm(mf_meta_call *call) {
    for (int i = MEAN; i <= VARIANCE && mf_meta_flag(call, FIRST_EXTRA); i++)
        if (mf_meta_given(call, i))
            mf_meta_mark_written(mf_meta_tensor(call, i));
    return normalise_batch(call);
}

// The functional op works on copies of the running statistics, and returns those too.
static mf_status functional_batch_norm(mf_meta_call *call) {
    for (int i = MEAN; i <= VARIANCE; i++) {
        const mf_fake_tensor *statistic = mf_meta_tensor(call, i);
        call->results[i] = call->args[i] =
            mf_value_fake(mf_meta_new_like(call, statistic->dtype, statistic));
    }
    return normalise_batch(call);
}

static bool needs_grad(mf_meta_call *call, int result) {
    return call->args[OUTPUT_MASK].items[result].boolean;
}

static mf_status return_gradients(mf_meta_call *call, mf_fake_tensor *grad_input, mf_dtype dtype,
                                  mf_size channels) {
    for (int i = WEIGHT; i <= BIAS; i++)
        if (needs_grad(call, i))
            call->results[i] = mf_value_fake(mf_meta_new_vector(call, dtype, channels));
    return needs_grad(call, INPUT) ? mf_meta_return(call, grad_input) : MF_OK;
}

// Only the f32 and f64 kernel for channels-last operands does not check the parameters' ranks. It
// also gets contiguous inputs with one pixel per channel.
static bool takes_parameters_of_any_rank(const mf_fake_tensor *input, bool contiguous) {
    if (!contiguous || mf_dtype_in(input->dtype, MF_SET_HALVES))
        return false;
    if (mf_meta_is_contiguous(input))
        return mf_decide(mf_eq(mf_meta_product(input->sizes + 2, input->rank - 2), mf_int(1)));
    // With a single channel, a channels-last input is contiguous too.
    mf_meta_guard_zero_one_sizes(input);
    return true;
}

// Models batch_norm_backward_cpu_template, which reads the saved statistics in training, and else
// the running ones.
static mf_status batch_norm_backward(mf_meta_call *call) {
    enum { TRAIN = FIRST_EXTRA, SAVED_MEAN, SAVED_INVSTD };
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT),
                         *grad = mf_meta_tensor(call, GRAD_OUT);
    mf_dtype dtype;
    MF_TRY(mf_meta_check_output_mask(call, OUTPUT_MASK));
    mf_memory_format format = mf_meta_suggest_format(input);
    bool contiguous = is_contiguous_in_any_format(input) && is_contiguous_in_any_format(grad) &&
                      format == mf_meta_suggest_format(grad);
    if (!contiguous)
        guard_layouts(call);
    MF_TRY(check_batch(call, &dtype));
    static const int vectors[] = {WEIGHT, MEAN, VARIANCE, SAVED_MEAN, SAVED_INVSTD};
    for (int i = 0; i < MF_COUNT(vectors); i++) {
        const mf_fake_tensor *vector = mf_meta_tensor(call, vectors[i]);
        if (vector && vector->rank != 1 && !takes_parameters_of_any_rank(input, contiguous))
            return mf_meta_expect_rank(call, "a parameter", vector, 1);
    }
    int statistics_index = mf_meta_flag(call, TRAIN) ? SAVED_MEAN : MEAN;
    bool has_statistics =
        mf_meta_given(call, statistics_index) && mf_meta_given(call, statistics_index + 1);
    bool wants_any = needs_grad(call, INPUT) || needs_grad(call, WEIGHT) || needs_grad(call, BIAS);
    if (!has_statistics && (wants_any || statistics_index == MEAN))
        return mf_meta_invalid(call, "the gradient needs both statistics");
    // The saved statistics must have the same dtype as the weight and the running statistics.
    if (!mf_meta_given(call, WEIGHT))
        call->args[WEIGHT] = call->args[mf_meta_given(call, MEAN) ? MEAN : VARIANCE];
    call->args[MEAN] = call->args[SAVED_MEAN];
    call->args[VARIANCE] = call->args[SAVED_INVSTD];
    MF_TRY(check_batch(call, &dtype));
    MF_TRY(mf_meta_expect_at_least(call, "N*C", mf_meta_product(input->sizes, 2), 1));
    MF_TRY(mf_meta_expect_dtype(call, "grad_out", grad, input->dtype));
    if (contiguous)
        format = contiguous_format_of(input);
    return return_gradients(call,
                            mf_meta_new_as(call, input->dtype, mf_meta_shape_of(input), format),
                            dtype, input->sizes[1]);
}

// Reads the sizes of the last dims, which are normalised together (_check_layer_norm_inputs).
static mf_status read_normalized_shape(mf_meta_call *call, mf_meta_shape *shape) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT);
    const mf_value *list = &call->args[FIRST_EXTRA];
    MF_TRY(mf_meta_expect_at_least(call, "the length of normalized_shape", mf_int(list->count), 1));
    MF_TRY(mf_meta_expect_min_rank(call, "input", input, list->count));
    int first = input->rank - list->count;
    for (int i = 0; i < list->count; i++)
        MF_TRY(mf_meta_expect_size(call, "input", input, first + i, list->items[i].integer));
    *shape = mf_meta_shape_between(input, first, input->rank);
    return expect_affine_shape(call, *shape);
}

static mf_status layer_norm(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT);
    mf_meta_shape normalized, statistics = mf_meta_shape_of(input);
    mf_dtype dtype;
    MF_TRY(mf_meta_check_dtype(call, input->dtype));
    MF_TRY(parameter_dtype(call, &dtype));
    MF_TRY(read_normalized_shape(call, &normalized));
    for (int d = input->rank - normalized.rank; d < input->rank; d++)
        statistics.sizes[d] = mf_int(1);
    return return_with_statistics(call, MF_CONTIGUOUS_FORMAT, dtype, statistics);
}

static mf_status check_gradient(mf_meta_call *call, mf_dtype *dtype) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT);
    MF_TRY(mf_meta_check_dtype(call, input->dtype));
    MF_TRY(parameter_dtype(call, dtype));
    return mf_meta_expect_dtype(call, "grad_out", mf_meta_tensor(call, GRAD_OUT), input->dtype);
}

// Each gradient is a contiguous tensor like the argument that it belongs to.
static mf_status layer_norm_backward(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT);
    mf_meta_shape normalized;
    MF_TRY(mf_meta_check_output_mask(call, OUTPUT_MASK));
    MF_TRY(read_normalized_shape(call, &normalized));
    for (int i = INPUT; i <= BIAS; i++) {
        const mf_fake_tensor *tensor = mf_meta_tensor(call, i);
        if (needs_grad(call, i) && !tensor)
            return mf_meta_invalid(call, "output_mask asks for the gradient of None, at %d", i);
        if (needs_grad(call, i))
            call->results[i] =
                mf_value_fake(mf_meta_new(call, tensor->dtype, mf_meta_shape_of(tensor)));
    }
    mf_size rows = mf_meta_product(input->sizes, input->rank - normalized.rank);
    if (mf_meta_skips_if_zero(call, rows))
        return MF_OK;
    if (!needs_grad(call, BIAS))
        call->args[BIAS] = mf_value_none();
    mf_dtype dtype;
    MF_TRY(check_gradient(call, &dtype));
    return mf_meta_given(call, WEIGHT)
               ? MF_OK
               : mf_meta_expect_dtype(call, "with no weight, input", input, dtype);
}

enum { BATCH = FIRST_EXTRA, CHANNELS, HXW, GROUPS };

static mf_status check_groups(mf_meta_call *call) {
    mf_size channels = mf_meta_size(call, CHANNELS), groups = mf_meta_size(call, GROUPS);
    for (int i = BATCH; i <= GROUPS; i++)
        MF_TRY(mf_meta_expect_at_least(call, "one of N, C, HxW and group", mf_meta_size(call, i),
                                       i == GROUPS ? 1 : 0));
    if (!mf_require(mf_eq(mf_size_mod(channels, groups), mf_int(0))))
        return mf_meta_invalid(call, "%s channels do not split into %s groups",
                               mf_meta_size_text(call, channels), mf_meta_size_text(call, groups));
    return MF_OK;
}

static mf_status check_elements(mf_meta_call *call, const char *name, int index) {
    // N*C must not overflow even if HxW is 0.
    mf_size planes = mf_size_mul(mf_meta_size(call, BATCH), mf_meta_size(call, CHANNELS));
    return expect_numel(call, name, index, mf_size_mul(planes, mf_meta_size(call, HXW)));
}

// Models at::native::native_group_norm. If N is 0, it skips its kernel, and with it the checks of
// the input's dtype and number of elements.
static mf_status group_norm(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT);
    mf_size batch = mf_meta_size(call, BATCH), channels = mf_meta_size(call, CHANNELS);
    mf_dtype dtype;
    MF_TRY(mixed_dtype(call, &dtype));
    MF_TRY(mf_meta_expect_at_least(call, "C", channels, 1));
    MF_TRY(mf_meta_expect_at_least(call, "HxW", mf_meta_size(call, HXW), 1));
    MF_TRY(check_groups(call));
    MF_TRY(expect_affine_shape(call, (mf_meta_shape){1, {channels}}));
    if (!mf_meta_skips_if_zero(call, batch)) {
        MF_TRY(mf_meta_check_dtype(call, input->dtype));
        MF_TRY(expect_parameter_dtype(call, dtype));
        MF_TRY(check_elements(call, "input", INPUT));
    }
    mf_meta_shape statistics = {2, {batch, mf_meta_size(call, GROUPS)}};
    return return_with_statistics(call, mf_meta_suggest_format(input), dtype, statistics);
}

static mf_status check_group_gradient(mf_meta_call *call) {
    mf_size rows = mf_size_mul(mf_meta_size(call, BATCH), mf_meta_size(call, GROUPS));
    mf_dtype dtype;
    MF_TRY(check_groups(call));
    MF_TRY(check_gradient(call, &dtype));
    MF_TRY(check_elements(call, "input", INPUT));
    MF_TRY(check_elements(call, "grad_out", GRAD_OUT));
    MF_TRY(expect_numel(call, "weight", WEIGHT, mf_meta_size(call, CHANNELS)));
    MF_TRY(expect_numel(call, "mean", MEAN, rows));
    MF_TRY(expect_numel(call, "rstd", VARIANCE, rows));
    if (!mf_meta_given(call, WEIGHT) && (needs_grad(call, WEIGHT) || needs_grad(call, BIAS)))
        return mf_meta_expect_dtype(call, "with no weight, input", mf_meta_tensor(call, INPUT),
                                    dtype);
    return MF_OK;
}

static mf_status group_norm_backward(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, INPUT),
                         *weight = mf_meta_tensor(call, WEIGHT);
    mf_memory_format format = mf_meta_suggest_format(input);
    mf_size channels = mf_meta_size(call, CHANNELS);
    mf_dtype dtype;
    MF_TRY(mf_meta_check_output_mask(call, OUTPUT_MASK));
    MF_TRY(mf_meta_expect_dtype(call, "grad_out", mf_meta_tensor(call, GRAD_OUT), input->dtype));
    if (needs_grad(call, WEIGHT) || needs_grad(call, BIAS))
        MF_TRY(mf_meta_expect_at_least(call, "C", channels, 0));
    mf_fake_tensor *grad_input =
        mf_meta_new_as(call, input->dtype, mf_meta_shape_of(input), format);
    if (mf_decide(mf_eq(mf_meta_size(call, BATCH), mf_int(0)))) {
        call->args[WEIGHT] = mf_value_none(); // its dtype goes unchecked
        MF_TRY(mixed_dtype(call, &dtype));
    } else {
        MF_TRY(check_group_gradient(call));
        grad_input = mf_meta_new_like(call, input->dtype, mf_meta_contiguous(call, input, format));
    }
    return return_gradients(call, grad_input, (weight ? weight : input)->dtype, channels);
}

static const char batch_parameters[] =
    "input weight bias running_mean running_var grad_out output_mask training momentum eps";
static const char layer_parameters[] =
    "input weight bias mean rstd grad_out output_mask normalized_shape eps";
static const char group_parameters[] =
    "input weight bias mean rstd grad_out output_mask N C HxW group eps";

const mf_meta_op mf_meta_normalisation_ops[] = {
    {"_native_batch_norm_legit", batch_parameters, batch_norm, MF_META_FLOATS},
    {"_native_batch_norm_legit_functional", batch_parameters, functional_batch_norm,
     MF_META_FLOATS},
    {"_native_batch_norm_legit_no_training", batch_parameters, batch_norm, MF_META_FLOATS},
    {"native_batch_norm", batch_parameters, batch_norm, MF_META_FLOATS},
    {"native_batch_norm_backward",
     "input weight bias running_mean running_var grad_out output_mask train save_mean save_invstd "
     "eps",
     batch_norm_backward, MF_META_FLOATS},
    {"native_group_norm", group_parameters, group_norm, MF_META_FLOATS},
    {"native_group_norm_backward", group_parameters, group_norm_backward, MF_META_FLOATS},
    {"native_layer_norm", layer_parameters, layer_norm, MF_META_FLOATS},
    {"native_layer_norm_backward", layer_parameters, layer_norm_backward, MF_META_FLOATS},
    {0},
};
