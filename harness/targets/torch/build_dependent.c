#include "harness/targets/torch/build_dependent.h"

// NULL if the argument is no tensor.
static const mf_observed *operand(const mf_difference *d, const char *name) {
    int argument = mf_schema_find(&d->call->op->schema, name);
    for (int k = 0; k < d->accepted->operand_count; k++) {
        if (d->accepted->operands[k].argument == argument)
            return d->accepted->operands[k].before;
    }
    return NULL;
}

static const mf_value *argument(const mf_difference *d, const char *name) {
    return &d->call->args[mf_schema_find(&d->call->op->schema, name)];
}

// A size that is a formula is taken at the value that it was traced with.
static bool has_size(const mf_observed *tensor, int64_t size) {
    for (int i = 0; i < tensor->rank; i++) {
        if (tensor->sizes[i].value == size)
            return true;
    }
    return false;
}

// The model gives MKL's strides. A build without MKL uses pocketfft, whose result is contiguous.
static bool pytorch_is_contiguous(const mf_difference *d) {
    mf_input result = mf_observed_to_input(&d->own->outputs[d->output]);
    return mf_input_has_default_strides(&result);
}

static bool may_use_onednn(const mf_observed *input) {
    return input && mf_dtype_in(input->dtype, MF_SET_HALVES | MF_DTYPE_BIT(MF_F32));
}

static bool has_channels_innermost(const mf_observed *tensor) {
    return tensor->rank > 2 && tensor->strides[1].value <= tensor->strides[tensor->rank - 1].value;
}

// oneDNN always keeps the channels-last format. The other backends of select_conv_backend keep it
// only in 2D, and may lose it with groups, with sizes of 1, and on batches large enough for NNPACK.
static bool may_lose_channels_last(const mf_difference *d) {
    enum { NNPACK_BATCH = 16 };
    const mf_observed *input = operand(d, "input"), *weight = operand(d, "weight");
    if (!may_use_onednn(input) || !weight ||
        !(has_channels_innermost(input) || has_channels_innermost(weight)))
        return false;
    const mf_value *groups = argument(d, "groups");
    return input->rank != 4 || groups->kind != MF_VALUE_INT || groups->integer.value > 1 ||
           input->sizes[0].value >= NNPACK_BATCH || has_size(input, 1) || has_size(weight, 1);
}

// Only oneDNN refuses a bias of another dtype, and only it accepts a transposed convolution whose
// output is empty.
static bool onednn_checks_differently(const mf_difference *d) {
    const mf_observed *input = operand(d, "input"), *bias = operand(d, "bias");
    const mf_value *transposed = argument(d, "transposed");
    // A flag that is an earlier result may be either.
    bool is_transposed = transposed->kind != MF_VALUE_BOOL || transposed->boolean;
    return may_use_onednn(input) &&
           ((bias && bias->dtype != input->dtype) ||
            (is_transposed && has_size(&d->accepted->outputs[0], 0) && !has_size(input, 0)));
}

// When asked for the gradient of the bias but not of the weight, oneDNN computes and returns both.
static bool adds_weight_gradient(const mf_difference *d) {
    return may_use_onednn(operand(d, "input")) && d->output == 1 &&
           d->own->outputs[1].kind == MF_OBSERVED_TENSOR &&
           d->accepted->outputs[1].kind == MF_OBSERVED_ABSENT;
}

// If neither the input's nor the weight's gradient is wanted, most other backends run no kernel,
// and so skip the checks that oneDNN makes.
static bool wants_only_bias_gradient(const mf_difference *d) {
    const mf_value *mask = argument(d, "output_mask");
    return may_use_onednn(operand(d, "input")) && mask->kind == MF_VALUE_LIST && mask->count == 3 &&
           !mask->items[0].boolean && !mask->items[1].boolean;
}

// oneDNN's kernel neither broadcasts nor promotes, and the TensorIterator of other builds does
// both.
static bool has_unlike_operands(const mf_difference *d) {
    const mf_observed *grad = operand(d, "grad_output"), *self = operand(d, "self");
    if (!grad || !may_use_onednn(self))
        return false;
    bool is_unlike = grad->dtype != self->dtype || grad->rank != self->rank;
    for (int i = 0; !is_unlike && i < self->rank; i++)
        is_unlike = grad->sizes[i].value != self->sizes[i].value;
    return is_unlike;
}

enum {
    STRIDES = 1U << MF_KIND_STRIDE | 1U << MF_KIND_STRIDE_EXACT,
    REFUSAL = 1U << MF_KIND_REJECTS_VALID | 1U << MF_KIND_ACCEPTS_INVALID,
    PRESENCE = 1U << MF_KIND_SHAPE,
};

static const struct {
    const char *base;
    unsigned kinds;
    bool (*applies)(const mf_difference *d);
} rules[] = {
    {"_fft_c2c", STRIDES, pytorch_is_contiguous},
    {"_fft_c2r", STRIDES, pytorch_is_contiguous},
    {"_fft_r2c", STRIDES, pytorch_is_contiguous},
    {"convolution", STRIDES, may_lose_channels_last},
    {"convolution", REFUSAL, onednn_checks_differently},
    {"convolution_backward", STRIDES, may_lose_channels_last},
    {"convolution_backward", PRESENCE, adds_weight_gradient},
    {"convolution_backward", REFUSAL, wants_only_bias_gradient},
    {"gelu_backward", REFUSAL, has_unlike_operands},
};

bool mf_torch_varies_by_build(const mf_difference *difference) {
    for (int i = 0; i < MF_COUNT(rules); i++) {
        if (strcmp(rules[i].base, difference->call->op->base) == 0 &&
            (rules[i].kinds >> difference->kind & 1U) && rules[i].applies(difference))
            return true;
    }
    return false;
}
