// Convolution in one to three dims, and its gradients. These model at::_convolution and
// convolution_backward, with the checks of check_shape_forward.
#include "reference/conv/convolution.h"

#include "reference/families.h"
#include "reference/pointwise/map.h"

// Whether select_conv_backend picks ConvBackend::Empty.
static bool has_empty_input(const mf_real_convolution *c) {
    return c->input.sizes[0] == 0 || c->input.sizes[1] == 0;
}

// `args` points to stride, padding, dilation, transposed, output_padding and groups.
static mf_status read_parameters(mf_frame *frame, const mf_value *args, const mf_tensor *weight,
                                 mf_real_convolution *c) {
    int64_t stride[MF_REAL_MAX_SPATIAL], padding[MF_REAL_MAX_SPATIAL];
    int64_t dilation[MF_REAL_MAX_SPATIAL];
    int given = weight->rank - 2, added = c->is_1d;
    MF_TRY(mf_real_read_repeated(frame, "stride", &args[0], given, stride));
    MF_TRY(mf_real_read_repeated(frame, "padding", &args[1], given, padding));
    MF_TRY(mf_real_read_repeated(frame, "dilation", &args[2], given, dilation));
    MF_TRY(
        mf_real_read_repeated(frame, "output_padding", &args[4], given, &c->output_padding[added]));
    c->window = (mf_real_window){added + given, {{.kernel = 1, .stride = 1, .dilation = 1}}};
    for (int i = 0; i < given; i++) {
        MF_REAL_CHECK(frame, stride[i] > 0, "`stride` must be at least 1");
        MF_REAL_CHECK(frame,
                      padding[i] >= 0 && dilation[i] >= 0 && c->output_padding[added + i] >= 0,
                      "padding and dilation must not be negative");
        c->window.dims[added + i] =
            (mf_real_window_dim){weight->sizes[2 + i], stride[i], padding[i], dilation[i]};
    }
    c->is_transposed = args[3].boolean;
    c->groups = mf_real_int(&args[5]);
    return MF_OK;
}

static mf_status size_channels(mf_frame *frame, mf_real_convolution *c) {
    const int64_t *weight = c->weight.sizes;
    MF_REAL_CHECK(frame, c->groups > 0 && weight[0] > 0 && weight[0] % c->groups == 0,
                  "the weight's first size, %" PRId64 ", does not make %" PRId64 " groups",
                  weight[0], c->groups);
    int64_t grouped = weight[1] * c->groups, in_channels = c->is_transposed ? weight[0] : grouped;
    MF_REAL_CHECK(frame, c->input.sizes[1] == in_channels,
                  "the weight takes %" PRId64 " channels, but the input has %" PRId64, in_channels,
                  c->input.sizes[1]);
    c->output.sizes[1] = c->is_transposed ? grouped : weight[0];
    return MF_OK;
}

// Models conv_output_size, or conv_input_size for a transposed convolution.
static mf_status size_output(mf_frame *frame, mf_real_convolution *c) {
    c->output = mf_real_shape_of(&c->input);
    for (int i = 0; i < c->window.rank; i++) {
        mf_real_window_dim dim = c->window.dims[i];
        int64_t *size = &c->output.sizes[2 + i];
        *size = c->is_transposed ? (*size - 1) * dim.stride + mf_real_effective_kernel_size(dim) -
                                       2 * dim.padding + c->output_padding[i]
                                 : mf_real_window_output_size(dim, *size);
        MF_REAL_CHECK(frame, c->is_transposed || *size > 0,
                      "the kernel reaches past the padded input");
    }
    return size_channels(frame, c);
}

// Gives an operand of a 1D convolution a height of 1, as ATen's view4d does. Eager makes the input
// and the gradient contiguous first, but not the weight.
static mf_status view_as_2d(mf_frame *frame, const mf_tensor *tensor, bool makes_contiguous,
                            mf_tensor *result) {
    if (tensor->rank == 3 && makes_contiguous)
        MF_TRY(mf_real_make_contiguous(frame, &tensor));
    *result = tensor->rank == 3 ? mf_real_unsqueezed(tensor, 2) : *tensor;
    return mf_real_check_extents(frame, tensor);
}

static mf_value view_as_1d(const mf_real_convolution *c, mf_tensor *result) {
    if (c->is_1d)
        *result = mf_real_without_dims(result, 1U << 2);
    return mf_value_tensor(result);
}

// `args` points to the input, which the weight, a bias and the parameters follow.
static mf_status read_convolution(mf_frame *frame, const mf_value *args, mf_real_convolution *c) {
    const mf_tensor *input = args[0].tensor, *weight = args[1].tensor;
    MF_REAL_CHECK(frame, weight->rank >= 3 && weight->rank <= 2 + MF_REAL_MAX_SPATIAL,
                  "the weight must have rank 3 to 5, not %d", weight->rank);
    MF_TRY(mf_real_check_rank(frame, "input", input, weight->rank));
    *c = (mf_real_convolution){.is_1d = weight->rank == 3};
    MF_TRY(view_as_2d(frame, input, true, &c->input));
    MF_TRY(view_as_2d(frame, weight, false, &c->weight));
    MF_TRY(read_parameters(frame, &args[3], weight, c));
    MF_REAL_CHECK(frame, has_empty_input(c) || !mf_real_is_empty(input),
                  "only the batch or the channels may be empty, but the sizes are %s",
                  mf_real_show_shape(frame, input));
    return size_output(frame, c);
}

static mf_real_correlation correlation(const mf_real_convolution *c, const mf_tensor *input,
                                       const mf_tensor *weight, const mf_tensor *output) {
    return (mf_real_correlation){&c->window, c->groups, c->is_transposed ? output : input, weight,
                                 c->is_transposed ? input : output};
}

// Models ConvBackend::Empty. Eager multiplies the input by the weight's first element, or by the
// whole flattened weight if the input has no channels, and views the product under the sizes of the
// output. So dtypes promote, and an input with no channels gives an output with none.
static mf_status convolve_empty(mf_frame *frame, mf_real_convolution *c, const mf_tensor *bias) {
    mf_tensor factor = c->weight, *product = NULL;
    if (c->input.sizes[1] == 0) {
        c->output.sizes[1] = 0;
        MF_TRY(mf_real_reshape(frame, &c->input, (mf_real_shape){1}, &c->input));
        MF_TRY(mf_real_reshape(frame, &c->weight, (mf_real_shape){1}, &factor));
    } else {
        MF_REAL_CHECK(frame, !mf_real_is_empty(&c->weight), "the weight must not be empty");
        factor.rank = 0;
    }
    MF_TRY(mf_real_mul(frame, mf_value_tensor(&c->input), mf_value_tensor(&factor), &product));
    if (bias)
        MF_TRY(mf_real_check_castable(frame, bias->dtype, product));
    MF_TRY(mf_real_resize(frame, product, c->output));
    frame->results[0] = view_as_1d(c, product);
    return MF_OK;
}

static mf_status convolution(mf_frame *frame) {
    const mf_tensor *bias = mf_real_tensor_or_null(&frame->args[2]);
    mf_real_convolution c;
    MF_TRY(read_convolution(frame, frame->args, &c));
    if (bias)
        MF_TRY(mf_real_check_shape(frame, "bias", bias, &(mf_real_shape){1, {c.output.sizes[1]}}));
    if (has_empty_input(&c))
        return convolve_empty(frame, &c, bias);
    MF_TRY(mf_real_check_conv_forward(frame, &c, bias));
    mf_tensor *output;
    MF_TRY(mf_real_new_in_format(frame, c.input.dtype, c.output,
                                 mf_real_conv_result_format(&c, c.output, false), &output));
    mf_real_correlation sums = correlation(&c, &c.input, &c.weight, output);
    MF_TRY((c.is_transposed ? mf_real_compute_image : mf_real_compute_feature_map)(frame, &sums,
                                                                                   bias));
    frame->results[0] = view_as_1d(&c, output);
    return MF_OK;
}

static mf_status new_gradient(mf_frame *frame, const mf_real_convolution *c, const mf_tensor *of,
                              mf_tensor **result) {
    mf_memory_format format =
        has_empty_input(c) ? MF_PRESERVE_FORMAT
                           : mf_real_conv_result_format(c, mf_real_shape_of(of), of == &c->weight);
    mf_dtype dtype = has_empty_input(c) ? of->dtype : c->input.dtype;
    return mf_real_new_like(frame, of, dtype, format, result);
}

static mf_status input_gradient(mf_frame *frame, const mf_real_convolution *c,
                                const mf_tensor *grad) {
    mf_tensor *result;
    MF_TRY(new_gradient(frame, c, &c->input, &result));
    mf_real_correlation sums = correlation(c, result, &c->weight, grad);
    if (!has_empty_input(c))
        MF_TRY((c->is_transposed ? mf_real_compute_feature_map
                                 : mf_real_compute_image)(frame, &sums, NULL));
    frame->results[0] = view_as_1d(c, result);
    return MF_OK;
}

static mf_status weight_gradient(mf_frame *frame, const mf_real_convolution *c,
                                 const mf_tensor *grad) {
    mf_tensor *result;
    MF_TRY(new_gradient(frame, c, &c->weight, &result));
    mf_real_correlation sums = correlation(c, &c->input, result, grad);
    if (!has_empty_input(c))
        MF_TRY(mf_real_compute_weight(frame, &sums));
    frame->results[1] = view_as_1d(c, result);
    return MF_OK;
}

// Eager reads `bias_sizes` only when the input is empty.
static mf_status bias_gradient(mf_frame *frame, const mf_real_convolution *c,
                               const mf_tensor *grad) {
    mf_real_shape shape = {1, {grad->sizes[1]}};
    mf_tensor *result;
    if (has_empty_input(c)) {
        MF_REAL_CHECK(frame, !mf_value_is_none(&frame->args[3]),
                      "an empty input needs `bias_sizes`");
        MF_TRY(mf_real_read_shape(frame, &frame->args[3], &shape));
    }
    MF_TRY(mf_real_new(frame, has_empty_input(c) ? c->weight.dtype : grad->dtype, shape, &result));
    for (int64_t i = 0; !has_empty_input(c) && i < shape.sizes[0]; i++) {
        mf_tensor channel = mf_real_selected(grad, 1, i);
        mf_scalar sum = mf_real_constant(grad->dtype, 0);
        MF_REAL_EACH(at, &channel) {
            sum = mf_real_plus(sum, mf_real_get(at, 0));
        }
        mf_real_set_item(result, i, sum);
    }
    frame->results[2] = mf_value_tensor(result);
    return MF_OK;
}

static mf_status convolution_backward(mf_frame *frame) {
    const mf_value *mask = &frame->args[10];
    mf_real_convolution c;
    mf_tensor grad;
    MF_REAL_CHECK(frame, mask->count == 3, "`output_mask` must have 3 items, not %d", mask->count);
    MF_TRY(read_convolution(frame, &frame->args[1], &c));
    MF_TRY(mf_real_check_rank(frame, "grad_output", frame->args[0].tensor,
                              frame->args[1].tensor->rank));
    MF_TRY(view_as_2d(frame, frame->args[0].tensor, true, &grad));
    for (int i = 0; i < c.window.rank; i++)
        MF_REAL_CHECK(frame, c.is_transposed || c.output_padding[i] == 0,
                      "only a transposed convolution takes `output_padding`");
    if (!has_empty_input(&c))
        MF_TRY(mf_real_check_conv_backward(frame, &c, &grad, mask->items));
    if (mask->items[0].boolean)
        MF_TRY(input_gradient(frame, &c, &grad));
    if (mask->items[1].boolean)
        MF_TRY(weight_gradient(frame, &c, &grad));
    return mask->items[2].boolean ? bias_gradient(frame, &c, &grad) : MF_OK;
}

const mf_real_row mf_real_convolution_rows[] = {
    {"convolution", convolution},
    {"convolution_backward", convolution_backward},
    {NULL},
};
