// Layer norm and group norm, whose statistics stay within one item of the batch.
#include "reference/families.h"
#include "reference/norm/normalise.h"

static mf_status check_parameters(mf_frame *frame, const mf_real_norm *norm,
                                  const mf_real_shape *shape) {
    if (norm->weight)
        MF_TRY(mf_real_check_shape(frame, "weight", norm->weight, shape));
    return norm->bias ? mf_real_check_shape(frame, "bias", norm->bias, shape) : MF_OK;
}

static mf_status normalise(mf_frame *frame, mf_real_norm *norm, double eps, mf_memory_format format,
                           mf_real_shape statistics, bool skips_computation) {
    const mf_tensor *parameters[] = {norm->weight, norm->bias};
    mf_dtype dtype;
    MF_TRY((skips_computation ? mf_real_parameter_dtype_if_mixed : mf_real_parameter_dtype)(
        frame, norm->input, parameters, MF_COUNT(parameters), &dtype));
    MF_TRY(mf_real_compute_statistics(frame, norm, eps));
    return mf_real_return_normalised(frame, norm, format, dtype, statistics);
}

// Runs the checks of _check_layer_norm_inputs. Sets `layer` to `normalized_shape`, the last dims,
// over which the statistics run.
static mf_status group_for_layer_norm(mf_frame *frame, const mf_value *list, mf_real_norm *norm,
                                      mf_real_shape *layer) {
    const mf_tensor *input = norm->input;
    int leading = input->rank - list->count;
    MF_REAL_CHECK(frame, list->count > 0 && leading >= 0,
                  "`normalized_shape` must have 1 to %d items, not %d", input->rank, list->count);
    MF_TRY(mf_real_read_shape(frame, list, layer));
    MF_REAL_CHECK(frame, mf_real_same_sizes(layer->rank, layer->sizes, &input->sizes[leading]),
                  "sizes %s do not end in %s", mf_real_show_shape(frame, input),
                  mf_real_show_sizes(frame, layer->rank, layer->sizes));
    int64_t size = mf_real_count(layer->rank, layer->sizes);
    norm->statistics = (mf_real_grouping){mf_real_count(leading, input->sizes), size};
    norm->parameters = (mf_real_grouping){size, 1};
    return check_parameters(frame, norm, layer);
}

static mf_status layer_norm(mf_frame *frame) {
    const mf_value *args = frame->args;
    mf_real_norm norm = {args[0].tensor, mf_real_tensor_or_null(&args[2]),
                         mf_real_tensor_or_null(&args[3])};
    mf_real_shape layer, statistics = mf_real_shape_of(norm.input);
    MF_TRY(mf_real_check_dtype(frame, norm.input->dtype, MF_SET_FLOATS));
    MF_TRY(group_for_layer_norm(frame, &args[1], &norm, &layer));
    for (int d = statistics.rank - layer.rank; d < statistics.rank; d++)
        statistics.sizes[d] = 1;
    return normalise(frame, &norm, args[4].real, MF_CONTIGUOUS_FORMAT, statistics, false);
}

// Eager allocates each gradient like its parameter, so a parameter whose gradient is asked for must
// not be None.
static mf_status new_layer_gradients(mf_frame *frame, const mf_real_norm *norm,
                                     const mf_value *mask, mf_real_shape layer) {
    const mf_tensor *models[] = {norm->input, norm->weight, norm->bias};
    MF_REAL_CHECK(frame, mask->count == 3, "`output_mask` must have 3 items, not %d", mask->count);
    for (int i = 0; i < mask->count; i++) {
        if (!mask->items[i].boolean)
            continue;
        MF_REAL_CHECK(frame, models[i], "`output_mask` asks for the gradient of a None");
        mf_tensor *result;
        MF_TRY(mf_real_new(frame, models[i]->dtype, i ? layer : mf_real_shape_of(norm->input),
                           &result));
        frame->results[i] = mf_value_tensor(result);
    }
    return MF_OK;
}

// Eager reads the statistics as if they were contiguous, whatever their strides. Where that would
// go outside the storage, this keeps the real strides.
static mf_tensor as_if_contiguous(const mf_tensor *statistics) {
    mf_tensor packed = *statistics;
    mf_real_lay_out_contiguous(&packed);
    return mf_real_extent(&packed) <= packed.storage->nbytes ? packed : *statistics;
}

static mf_status layer_norm_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *grad = args[0].tensor, *mean = args[3].tensor, *rstd = args[4].tensor;
    mf_real_norm norm = {args[1].tensor, mf_real_tensor_or_null(&args[5]),
                         mf_real_tensor_or_null(&args[6])};
    mf_real_shape layer;
    MF_TRY(group_for_layer_norm(frame, &args[2], &norm, &layer));
    MF_TRY(new_layer_gradients(frame, &norm, &args[7], layer));
    if (norm.statistics.count == 0)
        return MF_OK;
    // Without a weight, eager expects the statistics in the input's dtype.
    const mf_tensor *parameters[] = {norm.weight ? norm.weight : norm.input, mean, rstd,
                                     mf_real_tensor_or_null(&frame->results[2])};
    mf_dtype dtype;
    MF_TRY(mf_real_check_dtype(frame, norm.input->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_check_same_dtype(frame, grad, norm.input));
    MF_TRY(mf_real_parameter_dtype(frame, norm.input, parameters, MF_COUNT(parameters), &dtype));
    mf_tensor packed[] = {as_if_contiguous(mean), as_if_contiguous(rstd)};
    MF_TRY(mf_real_load_statistics(frame, &norm, &packed[0], &packed[1]));
    return mf_real_norm_backward(frame, &norm, grad, true);
}

// The arguments N, C, HxW and group. Eager takes the input's geometry from these, not from its
// sizes.
typedef struct group_sizes {
    int64_t batch, channels, pixels, groups;
} group_sizes;

static group_sizes read_group_sizes(const mf_value *args) {
    return (group_sizes){mf_real_int(&args[0]), mf_real_int(&args[1]), mf_real_int(&args[2]),
                         mf_real_int(&args[3])};
}

static mf_status check_numel(mf_frame *frame, int argument, int64_t numel) {
    const mf_tensor *tensor = mf_real_tensor_or_null(&frame->args[argument]);
    MF_REAL_CHECK(frame, !tensor || mf_real_numel(tensor) == numel,
                  "`%s` must have %" PRId64 " elements, but has sizes %s",
                  frame->op->schema.arguments[argument].name, numel,
                  mf_real_show_shape(frame, tensor));
    return MF_OK;
}

// `argument` is the position of the input among the op's arguments.
static mf_status group_for_group_norm(mf_frame *frame, group_sizes g, int argument,
                                      mf_real_norm *norm) {
    MF_TRY(check_numel(frame, argument,
                       mf_real_size_mul(mf_real_size_mul(g.batch, g.channels), g.pixels)));
    MF_REAL_CHECK_DEFINED(frame, g.groups > 0 && g.channels % g.groups == 0, "uneven groups");
    norm->statistics = (mf_real_grouping){mf_real_size_mul(g.batch, g.groups),
                                          mf_real_size_mul(g.channels / g.groups, g.pixels)};
    norm->parameters = (mf_real_grouping){g.channels, g.pixels};
    return g.batch == 0 ? MF_OK : mf_real_check_dtype(frame, norm->input->dtype, MF_SET_FLOATS);
}

static mf_status group_norm(mf_frame *frame) {
    const mf_value *args = frame->args;
    mf_real_norm norm = {args[0].tensor, mf_real_tensor_or_null(&args[1]),
                         mf_real_tensor_or_null(&args[2])};
    group_sizes g = read_group_sizes(&args[3]);
    MF_REAL_CHECK(frame, g.groups > 0 && g.channels > 0 && g.channels % g.groups == 0,
                  "%" PRId64 " channels do not make %" PRId64 " groups", g.channels, g.groups);
    MF_REAL_CHECK(frame, g.pixels > 0, "`HxW` must be at least 1");
    MF_TRY(check_parameters(frame, &norm, &(mf_real_shape){1, {g.channels}}));
    MF_REAL_CHECK_DEFINED(frame, g.batch != 0 || mf_real_is_empty(norm.input),
                          "elements in a batch of 0");
    MF_TRY(group_for_group_norm(frame, g, 0, &norm));
    norm.folds_mean = true;
    return normalise(frame, &norm, args[7].real, mf_real_suggested_format(norm.input),
                     (mf_real_shape){2, {g.batch, g.groups}}, g.batch == 0);
}

// The input's gradient keeps the strides of an input that is contiguous in its suggested format.
// Without a weight, the other two gradients have the input's dtype.
static mf_status group_norm_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *grad = args[0].tensor, *mean = args[2].tensor, *rstd = args[3].tensor;
    mf_real_norm norm = {args[1].tensor, mf_real_tensor_or_null(&args[4])};
    group_sizes g = read_group_sizes(&args[5]);
    mf_memory_format format = mf_real_suggested_format(norm.input);
    bool keeps_strides = g.batch != 0 && mf_real_is_in_format(norm.input, format);
    mf_dtype dtype;
    MF_TRY(mf_real_check_same_dtype(frame, grad, norm.input));
    MF_TRY(mf_real_parameter_dtype_if_mixed(frame, norm.input, (const mf_tensor *[]){mean, rstd}, 2,
                                            &dtype));
    MF_TRY(mf_real_new_gradients(
        frame, &args[9], norm.input, keeps_strides ? MF_PRESERVE_FORMAT : format,
        (norm.weight ? norm.weight : norm.input)->dtype, (mf_real_shape){1, {g.channels}}));
    if (g.batch == 0)
        return MF_OK;
    MF_TRY(check_numel(frame, 0, mf_real_numel(norm.input)));
    MF_TRY(check_numel(frame, 2, mf_real_size_mul(g.batch, g.groups)));
    MF_TRY(check_numel(frame, 3, mf_real_size_mul(g.batch, g.groups)));
    MF_TRY(check_numel(frame, 4, g.channels));
    MF_TRY(group_for_group_norm(frame, g, 1, &norm));
    const mf_tensor *parameters[] = {mean, rstd, norm.weight,
                                     mf_real_tensor_or_null(&frame->results[1]),
                                     mf_real_tensor_or_null(&frame->results[2])};
    MF_TRY(mf_real_parameter_dtype(frame, norm.input, parameters, MF_COUNT(parameters), &dtype));
    MF_TRY(mf_real_load_statistics(frame, &norm, mean, rstd));
    return mf_real_norm_backward(frame, &norm, grad, true);
}

const mf_real_row mf_real_layer_norm_rows[] = {
    {"native_group_norm", group_norm},
    {"native_group_norm_backward", group_norm_backward},
    {"native_layer_norm", layer_norm},
    {"native_layer_norm_backward", layer_norm_backward},
    {NULL},
};
