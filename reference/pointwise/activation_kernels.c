// Activations and gradients that do not fit a row of a pointwise table, as they have two results or
// too many arguments, or choose their own layout.
#include "reference/families.h"
#include "reference/pointwise/map.h"

static mf_status elu_backward(mf_frame *frame) {
    enum { ALPHA, SCALE, INPUT_SCALE, PARAMETER_COUNT };
    const mf_value *args = frame->args, operands[] = {args[0], args[5]};
    const mf_tensor *inputs[] = {args[0].tensor, args[5].tensor};
    mf_dtype dtype = mf_real_result_dtype(operands, 2);
    MF_TRY(mf_real_check_dtype(frame, dtype, MF_SET_FLOATS));
    mf_scalar given[PARAMETER_COUNT];
    for (int i = 0; i < PARAMETER_COUNT; i++)
        MF_TRY(mf_real_checked_convert(frame, mf_value_to_scalar(&args[1 + i]),
                                       mf_real_compute_dtype(dtype), &given[i]));
    bool is_result = args[4].boolean;
    MF_REAL_CHECK(frame, !is_result || given[ALPHA].real >= 0,
                  "`is_result` needs an `alpha` of at least 0");
    mf_tensor *result;
    MF_TRY(mf_real_cast(frame, &inputs[0], dtype));
    MF_TRY(mf_real_cast(frame, &inputs[1], dtype));
    MF_TRY(mf_real_new_elementwise(frame, inputs, 2, dtype, &result));
    double scale = given[SCALE].real, rate = given[INPUT_SCALE].real;
    double depth = given[ALPHA].real * scale;
    MF_REAL_EACH(at, result, inputs[0], inputs[1]) {
        double x = mf_real_get(at, 2).real;
        double slope = x <= 0 ? rate * (is_result ? x + depth : depth * exp(x * rate)) : scale;
        mf_real_put(at, 0, mf_real_scaled(mf_real_get(at, 1), slope));
    }
    return mf_real_return(frame, result);
}

// The second result holds exp(-|x|), for the gradient.
static mf_status log_sigmoid_forward(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_tensor *output, *buffer;
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_new(frame, self->dtype, mf_real_shape_of(self), &output));
    MF_TRY(mf_real_new(frame, self->dtype, mf_real_shape_of(self), &buffer));
    MF_REAL_EACH(at, output, buffer, self) {
        double x = mf_real_get(at, 2).real, small = exp(-fabs(x));
        mf_real_put(at, 0, mf_scalar_real(fmin(x, 0) - log1p(small)));
        mf_real_put(at, 1, mf_scalar_real(small));
    }
    return mf_real_return_pair(frame, output, buffer);
}

// Applies `function` to floats of one dtype. The result is laid out like `model`, if that is given
// and has the broadcast shape.
static mf_status apply(mf_frame *frame, mf_scalar (*function)(const mf_real_element *),
                       const mf_value *operands, int count, const mf_tensor *model,
                       mf_value *result) {
    mf_real_pointwise op = {"", count, MF_REAL_SAME, MF_SET_FLOATS, function};
    for (int i = 1; i < count; i++)
        MF_TRY(mf_real_check_same_dtype(frame, operands[0].tensor, operands[i].tensor));
    *result = mf_value_tensor(NULL);
    if (model)
        MF_TRY(mf_real_new_like(frame, model, model->dtype, MF_PRESERVE_FORMAT, &result->tensor));
    return mf_real_apply_pointwise(frame, &op, operands, count, &result->tensor);
}

// The operands are the input, the buffer and the incoming gradient.
static mf_scalar log_sigmoid_gradient(const mf_real_element *p) {
    double share = p->b.real / (1 + p->b.real);
    return mf_real_scaled(p->c, p->a.real < 0 ? 1 - share : share);
}

static mf_status log_sigmoid_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    return apply(frame, log_sigmoid_gradient, (mf_value[]){args[1], args[2], args[0]}, 3,
                 args[0].tensor, frame->results);
}

// In these three, the operands are the input, the weight and the incoming gradient.
static mf_scalar prelu_of(const mf_real_element *p) {
    return p->a.real > 0 ? p->a : mf_real_times(p->a, p->b);
}

static mf_scalar prelu_input_gradient(const mf_real_element *p) {
    return p->a.real > 0 ? p->c : mf_real_times(p->b, p->c);
}

static mf_scalar prelu_weight_gradient(const mf_real_element *p) {
    return p->a.real > 0 ? mf_scalar_real(0) : mf_real_times(p->a, p->c);
}

static mf_status prelu_kernel(mf_frame *frame) {
    return apply(frame, prelu_of, frame->args, 2, frame->args[0].tensor, frame->results);
}

// The weight is the slope below 0: one for each channel, or one for all.
static mf_status prelu(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_tensor slopes = *frame->args[1].tensor;
    if (slopes.rank <= 1 && mf_real_numel(&slopes) == 1)
        slopes.rank = 0;
    else
        MF_TRY(mf_real_check_shape(frame, "weight", &slopes,
                                   &(mf_real_shape){1, {self->rank > 1 ? self->sizes[1] : 1}}));
    while (slopes.rank < self->rank - 1)
        slopes = mf_real_unsqueezed(&slopes, slopes.rank);
    return apply(frame, prelu_of, (mf_value[]){frame->args[0], mf_value_tensor(&slopes)}, 2, self,
                 frame->results);
}

static mf_status prelu_kernel_backward(mf_frame *frame) {
    const mf_value operands[] = {frame->args[1], frame->args[2], frame->args[0]};
    MF_TRY(apply(frame, prelu_input_gradient, operands, 3, NULL, &frame->results[0]));
    return apply(frame, prelu_weight_gradient, operands, 3, NULL, &frame->results[1]);
}

const mf_real_row mf_real_activation_kernels_rows[] = {
    {"_prelu_kernel", prelu_kernel},
    {"_prelu_kernel_backward", prelu_kernel_backward},
    {"elu_backward", elu_backward},
    {"log_sigmoid_backward", log_sigmoid_backward},
    {"log_sigmoid_forward", log_sigmoid_forward},
    {"prelu", prelu},
    {NULL},
};
