// Convolution and its gradients (Convolution.cpp).
//
// Layouts and dtypes depend on the backend that eager picks (select_conv_backend): oneDNN, or one
// of ATen's own "slow" kernels. This follows an x86 build with oneDNN, on one thread, on a CPU that
// has half-precision arithmetic.
#include "kernels/kernel.h"
#include "kernels/shared/window.h"

enum { INPUT, WEIGHT, BIAS, STRIDE, PADDING, DILATION, TRANSPOSED, OUTPUT_PADDING, GROUPS };
enum { BIAS_SIZES = BIAS, GRAD_OUTPUT = GROUPS + 1, OUTPUT_MASK };

// The thresholds of ConvParams::use_mkldnn.
enum { LARGE_BATCH = 16, LARGE_INPUT = 20480, SMALL_KERNEL = 3 };

// The checked arguments of a call. Eager runs a 1-D convolution as a 2-D one of height 1 (view4d),
// so `input`, `weight` and `output` then have that extra dim.
typedef struct convolution {
    const mf_fake_tensor *input, *weight;
    bool is_1d, transposed;
    mf_size groups, output_padding[MF_META_MAX_SPATIAL];
    mf_meta_window window;
    mf_meta_shape output;
} convolution;

static mf_status read_window(mf_meta_call *call, convolution *c) {
    mf_meta_window *w = &c->window;
    int rank = w->rank = c->weight->rank - 2;
    for (int d = 0; d < rank; d++)
        w->kernel[d] = c->weight->sizes[2 + d];
    MF_TRY(mf_meta_read_per_dim(call, "stride", &call->args[STRIDE], rank, 1, w->stride));
    MF_TRY(mf_meta_read_per_dim(call, "padding", &call->args[PADDING], rank, 0, w->padding));
    MF_TRY(mf_meta_read_per_dim(call, "dilation", &call->args[DILATION], rank, 0, w->dilation));
    return mf_meta_read_per_dim(call, "output_padding", &call->args[OUTPUT_PADDING], rank, 0,
                                c->output_padding);
}

static mf_status output_channels(mf_meta_call *call, const convolution *c, mf_size *channels) {
    const mf_fake_tensor *weight = c->weight;
    MF_TRY(mf_meta_expect_at_least(call, "groups", c->groups, 1));
    if (!mf_require(mf_ge(weight->sizes[0], c->groups)) ||
        !mf_require(mf_eq(mf_size_mod(weight->sizes[0], c->groups), mf_int(0))))
        return mf_meta_invalid(call, "size %s at dim 0 of weight does not split into %s groups",
                               mf_meta_size_text(call, weight->sizes[0]),
                               mf_meta_size_text(call, c->groups));
    mf_size all_groups = mf_size_mul(weight->sizes[1], c->groups);
    *channels = c->transposed ? all_groups : weight->sizes[0];
    return mf_meta_expect_size(call, "input", c->input, 1,
                               c->transposed ? weight->sizes[0] : all_groups);
}

static mf_size output_size(const convolution *c, int dim) {
    const mf_meta_window *w = &c->window;
    mf_size size = c->input->sizes[2 + dim];
    if (!c->transposed)
        return mf_meta_window_positions(w, dim, size);
    mf_size reach = mf_size_mul(mf_size_sub(size, mf_int(1)), w->stride[dim]);
    mf_size padded = mf_size_add(reach, mf_meta_window_span(w, dim));
    return mf_size_add(mf_size_sub(padded, mf_size_mul(w->padding[dim], mf_int(2))),
                       c->output_padding[dim]);
}

static const mf_fake_tensor *unsqueeze_height(mf_meta_call *call, const mf_fake_tensor *tensor) {
    mf_fake_tensor *view = mf_meta_alias(call, tensor);
    mf_meta_unsqueeze(view, 2);
    return view;
}

static mf_fake_tensor *squeeze_height(const convolution *c, mf_fake_tensor *tensor) {
    if (c->is_1d)
        mf_meta_remove_dim(tensor, 2);
    return tensor;
}

// Reads the arguments, with the checks of at::native::check_shape_forward.
static mf_status read_convolution(mf_meta_call *call, convolution *c) {
    c->input = mf_meta_tensor(call, INPUT);
    c->weight = mf_meta_tensor(call, WEIGHT);
    c->transposed = mf_meta_flag(call, TRANSPOSED);
    c->groups = mf_meta_size(call, GROUPS);
    c->is_1d = c->weight->rank == 3;
    if (c->weight->rank < 3 || c->weight->rank > 2 + MF_META_MAX_SPATIAL)
        return mf_meta_invalid(call, "weight has rank %d, not 3, 4 or 5", c->weight->rank);
    MF_TRY(mf_meta_expect_rank(call, "input", c->input, c->weight->rank));
    MF_TRY(read_window(call, c));
    c->output = (mf_meta_shape){2, {c->input->sizes[0]}};
    MF_TRY(output_channels(call, c, &c->output.sizes[1]));
    if (c->is_1d)
        mf_meta_append(&c->output, mf_int(1));
    for (int d = 0; d < c->window.rank; d++) {
        mf_size size = output_size(c, d);
        if (!c->transposed)
            MF_TRY(mf_meta_expect_at_least(call, "a size of the output", size, 1));
        mf_meta_append(&c->output, size);
    }
    if (c->is_1d) {
        c->input = unsqueeze_height(call, mf_meta_contiguous(call, c->input, MF_CONTIGUOUS_FORMAT));
        c->weight = unsqueeze_height(call, c->weight);
    }
    return MF_OK;
}

static bool input_is_empty_at(const convolution *c, int dim) {
    return mf_decide(mf_eq(c->input->sizes[dim], mf_int(0)));
}

static bool above(mf_size size, int64_t limit) {
    return mf_decide(mf_gt(size, mf_int(limit)));
}

static bool all_are_one(const mf_size *values, int count) {
    for (int d = 0; d < count; d++)
        if (mf_decide(mf_ne(values[d], mf_int(1))))
            return false;
    return true;
}

static bool is_dilated(const convolution *c) {
    return !all_are_one(c->window.dilation, c->window.rank);
}

// Models ConvParams::use_mkldnn.
static bool uses_onednn(const convolution *c) {
    const mf_fake_tensor *input = c->input;
    if (input->dtype != MF_F32 && !mf_dtype_in(input->dtype, MF_SET_HALVES))
        return false;
    for (int d = 0; c->transposed && d < c->window.rank; d++)
        if (mf_decide(mf_ge(c->output_padding[d], c->window.stride[d])))
            return false;
    if (input->dtype != MF_F32)
        return true;
    const mf_size *plane = c->weight->sizes + c->weight->rank - 2;
    bool is_matrix_product = all_are_one(plane, 2) && !is_dilated(c) &&
                             all_are_one(c->window.stride, c->window.rank) &&
                             !above(input->sizes[0], LARGE_BATCH - 1);
    return !is_matrix_product &&
           (above(c->groups, 1) || above(input->sizes[0], 1) ||
            (above(plane[0], SMALL_KERNEL) && above(plane[1], SMALL_KERNEL)) ||
            above(mf_meta_product(input->sizes, 4), LARGE_INPUT));
}

// Returns channels-last if either tensor suggests it.
static mf_memory_format either_format(const mf_fake_tensor *a, const mf_fake_tensor *b) {
    mf_memory_format format = mf_meta_suggest_format(a);
    return format == MF_CONTIGUOUS_FORMAT ? mf_meta_suggest_format(b) : format;
}

// The operands as the backend receives them. oneDNN handles groups itself, and a slow kernel is
// called once per group, on slices.
typedef struct operands {
    const mf_fake_tensor *input, *weight;
    mf_memory_format format; // of the backend's results
    bool by_group;
} operands;

// Returns one group's slice of `tensor` (at::native::subtensor).
static const mf_fake_tensor *one_group(mf_meta_call *call, const convolution *c,
                                       const mf_fake_tensor *tensor, int dim) {
    mf_fake_tensor *part = mf_meta_alias(call, tensor);
    part->sizes[dim] = mf_size_div(part->sizes[dim], c->groups);
    return mf_meta_contiguous(call, part, mf_meta_suggest_format(tensor));
}

// Models determine_backend_memory_format: the backend works in channels-last if either operand
// suggests it. In 3-D, only oneDNN does so.
static operands prepare_operands(mf_meta_call *call, const convolution *c) {
    operands o = {c->input, c->weight, either_format(c->input, c->weight)};
    // With groups, a slice can suggest channels-last though the whole tensor does not.
    if (o.format == MF_CONTIGUOUS_FORMAT && !above(c->groups, 1))
        return o;
    bool onednn = uses_onednn(c);
    if (!onednn && c->input->rank == 5) {
        o.format = MF_CONTIGUOUS_FORMAT;
        return o;
    }
    o.input = mf_meta_contiguous(call, o.input, o.format);
    o.weight = mf_meta_contiguous(call, o.weight, o.format);
    o.by_group = !onednn && above(c->groups, 1);
    if (o.by_group) {
        o.input = one_group(call, c, o.input, 1);
        o.weight = one_group(call, c, o.weight, 0);
    }
    o.format = either_format(o.input, o.weight);
    return o;
}

// Eager joins the groups' results with `cat` along `dim`, so the result has the format that one
// group's result suggests.
static mf_fake_tensor *new_result(mf_meta_call *call, const convolution *c, const operands *o,
                                  mf_meta_shape shape, int dim) {
    mf_memory_format format = o->format;
    if (o->by_group) {
        mf_meta_shape part = shape;
        part.sizes[dim] = mf_size_div(part.sizes[dim], c->groups);
        format = mf_meta_suggest_format(mf_meta_new_as(call, c->input->dtype, part, format));
    }
    return squeeze_height(c, mf_meta_new_as(call, c->input->dtype, shape, format));
}

// Makes the checks that eager skips for an empty input.
static mf_status check_nonempty(mf_meta_call *call, const convolution *c) {
    MF_TRY(mf_meta_expect_nonempty_from(call, "input", c->input, 2));
    MF_TRY(mf_meta_expect_nonempty_from(call, "weight", c->weight, 0));
    if (mf_meta_is_integral(c->input->dtype) && (c->transposed || is_dilated(c)))
        MF_TRY(mf_meta_expect_dtype(call, "an integer input", c->input, MF_I64));
    for (int d = 0; d < c->window.rank; d++)
        MF_TRY(mf_meta_expect_at_least(call, "dilation", c->window.dilation[d], 1));
    for (int d = 0; c->transposed && d < c->window.rank; d++) {
        mf_size limit = mf_size_max(c->window.stride[d], c->window.dilation[d]);
        if (!mf_require(mf_lt(c->output_padding[d], limit)))
            return mf_meta_invalid(call,
                                   "output_padding is %s at dim %d, not below stride or dilation",
                                   mf_meta_size_text(call, c->output_padding[d]), d);
        mf_size size = c->output.sizes[c->output.rank - c->window.rank + d];
        if (!mf_decide_or(mf_gt(size, mf_int(0)), false) && !uses_onednn(c))
            MF_TRY(mf_meta_expect_at_least(call, "a size of the output", size, 1));
    }
    return MF_OK;
}

// Models ConvBackend::Empty, which multiplies the input by one element of the weight and views the
// product as the output. Eager returns zero output channels when the input has none, whatever the
// weight's shape.
static mf_status return_empty(mf_meta_call *call, convolution *c) {
    const mf_fake_tensor *bias = mf_meta_tensor(call, BIAS);
    mf_fake_tensor *factor = mf_meta_new_scalar(call, c->weight->dtype), *product;
    if (input_is_empty_at(c, 1)) {
        c->output.sizes[1] = mf_int(0);
        c->input = mf_meta_new_vector(call, c->input->dtype, mf_int(0));
        factor = mf_meta_new_vector(call, c->weight->dtype, mf_int(0));
    } else {
        MF_TRY(mf_meta_expect_nonempty_from(call, "weight", c->weight, 0));
    }
    mf_dtype dtype;
    MF_TRY(mf_meta_common_dtype(call, (const mf_fake_tensor *[]){c->input, factor}, 2, &dtype));
    if (bias)
        MF_TRY(mf_meta_expect_castable(call, "bias", bias, dtype));
    MF_TRY(mf_meta_binary(call, dtype, c->input, factor, &product));
    mf_fake_tensor *result = mf_meta_new(call, dtype, c->output);
    mf_meta_view_strides(product, &c->output, result->strides);
    return mf_meta_return(call, squeeze_height(c, result));
}

// oneDNN needs a bias of the input's dtype. The slow kernels copy the bias into the output, which
// casts it. The transposed ones add it in place in 2-D, and pass it to a matrix product in 3-D.
static bool accepts_bias_dtype(const convolution *c, mf_dtype bias) {
    if (bias == c->input->dtype)
        return true;
    if (uses_onednn(c))
        return false;
    return !c->transposed || (c->input->rank == 4 && mf_meta_can_cast(bias, c->input->dtype));
}

static mf_status forward(mf_meta_call *call) {
    const mf_fake_tensor *bias = mf_meta_tensor(call, BIAS);
    convolution c;
    MF_TRY(read_convolution(call, &c));
    for (int d = 2; d < c.output.rank; d++)
        MF_TRY(mf_meta_expect_at_least(call, "a size of the output", c.output.sizes[d], 0));
    if (bias)
        MF_TRY(mf_meta_expect_shape(call, "bias", bias, (mf_meta_shape){1, {c.output.sizes[1]}}));
    if (input_is_empty_at(&c, 1) || mf_meta_skips_if_zero(call, c.input->sizes[0]))
        return return_empty(call, &c);
    MF_TRY(check_nonempty(call, &c));
    MF_TRY(mf_meta_expect_dtype(call, "weight", c.weight, c.input->dtype));
    MF_TRY(mf_meta_check_dtype(call, c.input->dtype));
    if (bias && !accepts_bias_dtype(&c, bias->dtype))
        return mf_meta_expect_dtype(call, "bias", bias, c.input->dtype);
    // The path for an empty batch is stricter about the bias.
    if (bias && !mf_meta_can_cast(bias->dtype, c.input->dtype))
        MF_TRY(mf_meta_expect_at_least(call, "the batch size", c.input->sizes[0], 1));
    operands o = prepare_operands(call, &c);
    return mf_meta_return(call, new_result(call, &c, &o, c.output, 1));
}

static bool needs_grad(mf_meta_call *call, int result) {
    return call->args[OUTPUT_MASK].items[result].boolean;
}

// For an empty input, eager returns zeros shaped like the input, the weight and `bias_sizes`.
static mf_status return_zero_gradients(mf_meta_call *call, const convolution *c) {
    const mf_fake_tensor *operand[] = {c->input, c->weight};
    for (int i = INPUT; i <= WEIGHT; i++)
        if (needs_grad(call, i))
            call->results[i] = mf_value_fake(
                squeeze_height(c, mf_meta_new_like(call, operand[i]->dtype, operand[i])));
    if (!needs_grad(call, BIAS))
        return MF_OK;
    if (!mf_meta_given(call, BIAS_SIZES))
        return mf_meta_invalid(call, "an empty input needs bias_sizes");
    mf_meta_shape shape;
    MF_TRY(mf_meta_read_shape(call, &call->args[BIAS_SIZES], &shape));
    call->results[BIAS] = mf_value_fake(mf_meta_new(call, c->weight->dtype, shape));
    return MF_OK;
}

// Whether the backend is slow_conv_dilated2d or slow_conv_dilated3d.
static bool uses_slow_dilated(const convolution *c) {
    return !c->transposed && is_dilated(c) && !uses_onednn(c);
}

// Whether eager skips the backend's kernel, because no gradient that it computes is wanted. Eager
// then checks almost nothing, and at most sums `grad_output` for the bias.
static bool skips_backward_kernel(mf_meta_call *call, const convolution *c) {
    if (needs_grad(call, INPUT) || needs_grad(call, WEIGHT))
        return false;
    bool computes_bias = uses_onednn(c) || (c->transposed && c->input->rank == 5);
    return computes_bias ? !needs_grad(call, BIAS) : !uses_slow_dilated(c);
}

static mf_status return_bias_gradient(mf_meta_call *call) {
    const mf_fake_tensor *grad = mf_meta_tensor(call, GRAD_OUTPUT);
    if (!needs_grad(call, BIAS))
        return MF_OK;
    call->results[BIAS] = mf_value_fake(mf_meta_new_vector(call, grad->dtype, grad->sizes[1]));
    return mf_meta_expect_dtype_in(call, "grad_output", grad, MF_META_NUMBERS_AND_BOOL);
}

static mf_status check_gradient(mf_meta_call *call, const convolution *c) {
    const mf_fake_tensor *grad = mf_meta_tensor(call, GRAD_OUTPUT);
    MF_TRY(check_nonempty(call, c));
    if (c->input->dtype != MF_I64 || !uses_slow_dilated(c))
        MF_TRY(mf_meta_check_dtype(call, c->input->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "grad_output", grad, c->input->dtype));
    return mf_meta_expect_shape(call, "grad_output", c->is_1d ? unsqueeze_height(call, grad) : grad,
                                c->output);
}

static mf_status backward(mf_meta_call *call) {
    MF_TRY(mf_meta_check_output_mask(call, OUTPUT_MASK));
    convolution c;
    MF_TRY(read_convolution(call, &c));
    MF_TRY(mf_meta_expect_rank(call, "grad_output", mf_meta_tensor(call, GRAD_OUTPUT),
                               c.window.rank + 2));
    for (int d = 0; !c.transposed && d < c.window.rank; d++)
        if (!mf_require(mf_eq(c.output_padding[d], mf_int(0))))
            return mf_meta_invalid(call, "output_padding is only for a transposed convolution");
    if (input_is_empty_at(&c, 0) || input_is_empty_at(&c, 1))
        return return_zero_gradients(call, &c);
    MF_TRY(mf_meta_expect_nonempty_from(call, "input", c.input, 0));
    if (needs_grad(call, INPUT))
        MF_TRY(mf_meta_expect_dtype(call, "weight", c.weight, c.input->dtype));
    if (skips_backward_kernel(call, &c))
        return return_bias_gradient(call);
    MF_TRY(check_gradient(call, &c));

    operands o = prepare_operands(call, &c);
    if (needs_grad(call, INPUT))
        call->results[INPUT] =
            mf_value_fake(new_result(call, &c, &o, mf_meta_shape_of(c.input), 1));
    if (o.format == MF_CHANNELS_LAST && !uses_onednn(&c) && !uses_slow_dilated(&c))
        o.format = mf_meta_suggest_format(o.weight);
    if (needs_grad(call, WEIGHT))
        call->results[WEIGHT] =
            mf_value_fake(new_result(call, &c, &o, mf_meta_shape_of(c.weight), 0));
    return return_bias_gradient(call);
}

const mf_meta_op mf_meta_convolution_ops[] = {
    {"convolution", "input weight bias stride padding dilation transposed output_padding groups",
     forward, MF_META_REALS},
    {"convolution_backward",
     "input weight bias_sizes stride padding dilation transposed output_padding groups grad_output "
     "output_mask",
     backward, MF_META_FLOATS},
    {0},
};
