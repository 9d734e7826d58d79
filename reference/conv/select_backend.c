// Models ATen's select_conv_backend, and the checks and memory formats that follow from its choice.
// The model is a build with oneDNN, on one thread of a CPU on which oneDNN has both 16-bit floats.
#include "reference/conv/convolution.h"

// These stand for ATen's ConvBackend values Mkldnn, Slow2d, SlowDilated2d and SlowTranspose2d, and
// their 3D counterparts. They differ in their dtypes and their layouts.
typedef enum { CONV_ONEDNN, CONV_SLOW, CONV_SLOW_DILATED, CONV_SLOW_TRANSPOSE } conv_backend;

static bool is_dilated(const mf_real_window *window) {
    for (int i = 0; i < window->rank; i++) {
        if (window->dims[i].dilation != 1)
            return true;
    }
    return false;
}

// Models the size heuristic in ConvParams::use_mkldnn.
static bool prefers_onednn_in_f32(const mf_real_convolution *c) {
    enum { LARGE_BATCH = 16, LARGE_KERNEL = 4, LARGE_INPUT = 20481 };
    const int64_t *last = &c->weight.sizes[c->weight.rank - 2], batch = c->input.sizes[0];
    bool is_small_1x1 = last[0] * last[1] == 1 && batch < LARGE_BATCH && !is_dilated(&c->window);
    for (int i = 0; i < c->window.rank; i++)
        is_small_1x1 &= c->window.dims[i].stride == 1;
    return !is_small_1x1 &&
           (c->groups > 1 || batch > 1 || mf_min(last[0], last[1]) >= LARGE_KERNEL ||
            mf_real_count(4, c->input.sizes) >= LARGE_INPUT);
}

static bool uses_onednn(const mf_real_convolution *c) {
    for (int i = 0; c->is_transposed && i < c->window.rank; i++) {
        if (c->output_padding[i] >= c->window.dims[i].stride)
            return false;
    }
    return mf_dtype_in(c->input.dtype, MF_SET_HALVES) ||
           (c->input.dtype == MF_F32 && prefers_onednn_in_f32(c));
}

static conv_backend select_backend(const mf_real_convolution *c) {
    if (uses_onednn(c))
        return CONV_ONEDNN;
    if (c->is_transposed)
        return CONV_SLOW_TRANSPOSE;
    return is_dilated(&c->window) ? CONV_SLOW_DILATED : CONV_SLOW;
}

enum { FLOATS_AND_I64 = MF_SET_FLOATS | MF_DTYPE_BIT(MF_I64) };

static const struct {
    mf_dtype_set forward, backward;
} backend_dtypes[] = {
    [CONV_ONEDNN] = {MF_SET_FLOATS, MF_SET_FLOATS},
    [CONV_SLOW] = {MF_REAL_REALS, MF_SET_FLOATS},
    [CONV_SLOW_DILATED] = {FLOATS_AND_I64, FLOATS_AND_I64},
    [CONV_SLOW_TRANSPOSE] = {FLOATS_AND_I64, MF_SET_FLOATS},
};

static mf_status check_operands(mf_frame *frame, const mf_real_convolution *c,
                                conv_backend backend) {
    MF_REAL_CHECK(frame, !mf_real_is_empty(&c->weight), "the weight must not be empty");
    for (int i = 0; i < c->window.rank; i++) {
        mf_real_window_dim dim = c->window.dims[i];
        MF_REAL_CHECK(frame, dim.dilation > 0, "`dilation` must be at least 1");
        if (backend != CONV_SLOW_TRANSPOSE)
            continue;
        MF_REAL_CHECK(frame, c->output_padding[i] < mf_max(dim.stride, dim.dilation),
                      "`output_padding` must be below the stride or the dilation");
        MF_REAL_CHECK(frame, c->output.sizes[2 + i] > 0, "the padding leaves no output");
    }
    return MF_OK;
}

mf_status mf_real_check_conv_forward(mf_frame *frame, const mf_real_convolution *c,
                                     const mf_tensor *bias) {
    conv_backend backend = select_backend(c);
    MF_TRY(mf_real_check_dtype(frame, c->input.dtype, backend_dtypes[backend].forward));
    MF_TRY(mf_real_check_same_dtype(frame, &c->input, &c->weight));
    MF_TRY(check_operands(frame, c, backend));
    bool is_transposed = backend == CONV_SLOW_TRANSPOSE;
    if (bias && (backend == CONV_ONEDNN || (is_transposed && c->window.rank == 3)))
        return mf_real_check_same_dtype(frame, &c->input, bias);
    return bias && is_transposed ? mf_real_check_castable(frame, bias->dtype, &c->input) : MF_OK;
}

// Whether the backend's checks apply to a backward call. The dilated backend always runs them. The
// others do for the gradient of the input or of the weight, and only oneDNN and 3D transposed calls
// do for that of the bias alone.
static bool backend_checks_backward(const mf_real_convolution *c, conv_backend backend,
                                    const mf_value *mask) {
    bool sums_bias = backend == CONV_ONEDNN || (c->is_transposed && c->window.rank == 3);
    return backend == CONV_SLOW_DILATED || mask[0].boolean || mask[1].boolean ||
           (mask[2].boolean && sums_bias);
}

mf_status mf_real_check_conv_backward(mf_frame *frame, const mf_real_convolution *c,
                                      const mf_tensor *grad, const mf_value *mask) {
    conv_backend backend = select_backend(c);
    if (!backend_checks_backward(c, backend, mask))
        return mask[2].boolean ? mf_real_check_dtype(frame, grad->dtype, MF_REAL_STANDARD) : MF_OK;
    MF_TRY(mf_real_check_dtype(frame, c->input.dtype, backend_dtypes[backend].backward));
    if (mask[0].boolean) // no other gradient reads the weight
        MF_TRY(mf_real_check_same_dtype(frame, &c->input, &c->weight));
    MF_TRY(check_operands(frame, c, backend));
    MF_TRY(mf_real_check_same_dtype(frame, &c->input, grad));
    MF_REAL_CHECK_DEFINED(frame, grad->sizes[0] == c->input.sizes[0],
                          "a gradient of another batch size");
    return mf_real_check_shape(frame, "grad_output", grad, &c->output);
}

static mf_memory_format format_of_either(const mf_tensor *a, const mf_tensor *b) {
    mf_memory_format format = mf_real_suggested_format(a);
    return format == MF_CONTIGUOUS_FORMAT ? mf_real_suggested_format(b) : format;
}

// Returns the layout that `contiguous(format)` would give, without copying. The rank is 4 or 5.
static mf_tensor contiguous_in(mf_tensor tensor, mf_memory_format format) {
    if (!mf_real_is_in_format(&tensor, format))
        mf_real_lay_out_in_format(&tensor, format);
    return tensor;
}

// Models ATen's subtensor: the part of an operand that belongs to one group.
static mf_tensor one_group(const mf_real_convolution *c, mf_tensor tensor, int dim) {
    mf_memory_format format = mf_real_suggested_format(&tensor);
    tensor.sizes[dim] /= c->groups;
    return c->groups > 1 ? contiguous_in(tensor, format) : tensor;
}

// Eager makes the operands contiguous in the format from determine_backend_memory_format, and the
// backend then infers a format from them again. Where sizes of 1 make the strides ambiguous, each
// step can turn channels-last into contiguous.
mf_memory_format mf_real_conv_result_format(const mf_real_convolution *c, mf_real_shape shape,
                                            bool is_weight) {
    mf_memory_format format = format_of_either(&c->input, &c->weight);
    conv_backend backend = select_backend(c);
    bool by_onednn = backend == CONV_ONEDNN;
    if (!by_onednn && c->window.rank == 3)
        return MF_CONTIGUOUS_FORMAT;
    mf_tensor input = contiguous_in(c->input, format), weight = contiguous_in(c->weight, format);
    if (by_onednn)
        return format_of_either(&input, &weight);
    // The slow backends compute one group at a time, and eager concatenates the parts.
    input = one_group(c, input, 1);
    weight = one_group(c, weight, 0);
    bool follows_weight = is_weight && backend != CONV_SLOW_DILATED;
    format = follows_weight ? mf_real_suggested_format(&weight) : format_of_either(&input, &weight);
    if (c->groups == 1)
        return format;
    shape.sizes[is_weight ? 0 : 1] /= c->groups;
    mf_tensor part = contiguous_in(mf_real_describe(input.dtype, &shape), format);
    return mf_real_suggested_format(&part);
}
