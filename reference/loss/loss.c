// Loss functions that compute a loss for each element, and then apply the `reduction` argument,
// and their gradients.
#include "reference/families.h"
#include "reference/loss/reduction.h"
#include "reference/pointwise/map.h"

static mf_scalar squared_error(const mf_real_element *p) {
    return mf_scalar_real((p->a.real - p->b.real) * (p->a.real - p->b.real));
}

static mf_scalar smooth_error(const mf_real_element *p) {
    double difference = fabs(p->a.real - p->b.real), beta = p->c.real;
    return mf_scalar_real(difference < beta ? difference * difference / (2 * beta)
                                            : difference - beta / 2);
}

static mf_scalar huber_error(const mf_real_element *p) {
    double difference = fabs(p->a.real - p->b.real), delta = p->c.real;
    return mf_scalar_real(difference < delta ? difference * difference / 2
                                             : delta * (difference - delta / 2));
}

static mf_status prepare_parameter(mf_frame *frame, mf_real_pointwise_call *call) {
    return mf_real_set_constant(frame, call, 2, MF_F64);
}

// Applies `function` to `self`, `target` and the loss's parameter. `*losses` is the destination, or
// NULL for a new tensor.
static mf_status elementwise_loss(mf_frame *frame, mf_scalar (*function)(const mf_real_element *),
                                  double parameter, mf_tensor **losses) {
    mf_real_pointwise op = {"", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, function, prepare_parameter};
    mf_value arguments[] = {frame->args[0], frame->args[1], mf_value_float(parameter)};
    return mf_real_apply_pointwise(frame, &op, arguments, MF_COUNT(arguments), losses);
}

static mf_status reduced_loss(mf_frame *frame, mf_scalar (*function)(const mf_real_element *),
                              double parameter) {
    int64_t reduction = mf_real_int(&frame->args[2]);
    MF_REAL_CHECK(frame, reduction >= NONE && reduction <= SUM,
                  "`reduction` must be 0, 1 or 2, not %" PRId64, reduction);
    mf_tensor *losses = NULL;
    MF_TRY(elementwise_loss(frame, function, parameter, &losses));
    return mf_real_return_reduced_in_place(frame, losses, reduction);
}

static mf_status mse_loss(mf_frame *frame) {
    return reduced_loss(frame, squared_error, 0);
}

static mf_status smooth_l1_loss(mf_frame *frame) {
    double beta = frame->args[3].real;
    MF_REAL_CHECK(frame, beta >= 0, "`beta` must be at least 0, not %g", beta);
    return reduced_loss(frame, smooth_error, beta);
}

static mf_status huber_loss(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    double delta = frame->args[3].real;
    MF_REAL_CHECK(frame, delta > 0, "`delta` must be positive, not %g", delta);
    mf_tensor *losses;
    MF_TRY(mf_real_new_like(frame, self, self->dtype, MF_PRESERVE_FORMAT, &losses));
    MF_TRY(elementwise_loss(frame, huber_error, delta, &losses));
    return mf_real_return_reduced(frame, losses, mf_real_int(&frame->args[2]));
}

static mf_status l1_loss(mf_frame *frame) {
    mf_tensor *differences = NULL, *losses = NULL;
    MF_TRY(mf_real_sub(frame, frame->args[0], frame->args[1], &differences));
    MF_TRY(mf_real_abs(frame, mf_value_tensor(differences), &losses));
    return mf_real_return_reduced(frame, losses, mf_real_int(&frame->args[2]));
}

// Gives Stirling's approximation of log(a!), or 0 where `a` is at most 1.
static mf_scalar log_factorial(const mf_real_element *p) {
    double n = p->a.real;
    return mf_scalar_real(n <= 1 ? 0 : n * log(n) - n + log(2 * M_PI * n) / 2);
}

static mf_status add_log_factorials(mf_frame *frame, mf_value target, mf_tensor *losses) {
    static const mf_real_pointwise op = {"", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS, log_factorial};
    mf_tensor *terms = NULL;
    MF_TRY(mf_real_check_dtype(frame, target.tensor->dtype, MF_REAL_REALS));
    MF_TRY(mf_real_apply_pointwise(frame, &op, &target, 1, &terms));
    return mf_real_add(frame, mf_value_tensor(losses), mf_value_tensor(terms), &losses);
}

// The loss is rate - target * log(rate), where the input is the rate or its logarithm.
static mf_status poisson_nll_loss(mf_frame *frame) {
    const mf_value *args = frame->args;
    mf_tensor *rate = NULL, *log_rate = NULL, *shifted = NULL, *product = NULL, *losses = NULL;
    if (args[2].boolean) {
        log_rate = args[0].tensor;
        MF_TRY(mf_real_exp(frame, args[0], &rate));
    } else {
        rate = args[0].tensor;
        MF_TRY(mf_real_add(frame, args[0], args[4], &shifted));
        MF_TRY(mf_real_log(frame, mf_value_tensor(shifted), &log_rate));
    }
    MF_TRY(mf_real_mul(frame, args[1], mf_value_tensor(log_rate), &product));
    MF_TRY(mf_real_sub(frame, mf_value_tensor(rate), mf_value_tensor(product), &losses));
    if (args[3].boolean)
        MF_TRY(add_log_factorials(frame, args[1], losses));
    return mf_real_return_reduced(frame, losses, mf_real_int(&args[5]));
}

// In these three, `c` is the incoming gradient, and `d` the loss's parameter.
static mf_scalar squared_error_gradient(const mf_real_element *p) {
    return mf_real_times(mf_real_plus(p->a, mf_real_negated(p->b)), p->c);
}

static mf_scalar huber_gradient(const mf_real_element *p) {
    double difference = p->a.real - p->b.real, delta = p->d.real;
    return mf_real_scaled(p->c, difference <= -delta  ? -delta
                                : difference >= delta ? delta
                                                      : difference);
}

static mf_scalar smooth_gradient(const mf_real_element *p) {
    mf_scalar difference = mf_real_plus(p->a, mf_real_negated(p->b));
    double x = mf_scalar_to_real(difference), beta = p->d.real;
    double slope = x <= -beta ? -1 : x >= beta ? 1 : x / beta;
    return mf_scalar_real(slope * mf_scalar_to_real(p->c));
}

static mf_status prepare_gradient(mf_frame *frame, mf_real_pointwise_call *call) {
    return mf_real_set_constant(frame, call, 3, MF_F64);
}

// Runs `op` into a contiguous tensor like `self`, and multiplies that by `factor`. For a mean, it
// also divides by the number of elements.
static mf_status loss_gradient(mf_frame *frame, const mf_real_pointwise *op, double factor) {
    const mf_value *args = frame->args;
    const mf_tensor *self = args[1].tensor;
    bool has_parameter = frame->op->schema.argument_count > 4;
    mf_value operands[] = {args[1], args[2], args[0], has_parameter ? args[4] : mf_value_int(0)};
    mf_tensor *result;
    for (int i = 1; i < 3 && op->typing == MF_REAL_SAME; i++)
        MF_TRY(mf_real_check_same_dtype(frame, self, operands[i].tensor));
    MF_TRY(mf_real_new(frame, self->dtype, mf_real_shape_of(self), &result));
    MF_TRY(mf_real_apply_pointwise(frame, op, operands, MF_COUNT(operands), &result));
    mf_scalar share = mf_scalar_real(
        mf_real_int(&args[3]) == MEAN ? factor / (double)mf_real_numel(self) : factor);
    MF_TRY(mf_real_checked_convert(frame, share, mf_real_compute_dtype(self->dtype), &share));
    MF_TRY(mf_real_mul(frame, mf_value_tensor(result), mf_value_from_scalar(share), &result));
    return mf_real_return(frame, result);
}

static mf_status mse_loss_backward(mf_frame *frame) {
    static const mf_real_pointwise op = {"", 3, MF_REAL_PROMOTE, MF_REAL_REALS,
                                         squared_error_gradient};
    return loss_gradient(frame, &op, 2);
}

static mf_status huber_loss_backward(mf_frame *frame) {
    static const mf_real_pointwise op = {
        "", 3, MF_REAL_SAME, MF_SET_FLOATS, huber_gradient, prepare_gradient};
    return loss_gradient(frame, &op, 1);
}

static mf_status smooth_l1_loss_backward(mf_frame *frame) {
    static const mf_real_pointwise op = {
        "", 3, MF_REAL_PROMOTE, MF_REAL_REALS, smooth_gradient, prepare_gradient};
    return loss_gradient(frame, &op, 1);
}

const mf_real_row mf_real_loss_rows[] = {
    {"huber_loss", huber_loss},
    {"huber_loss_backward", huber_loss_backward},
    {"l1_loss", l1_loss},
    {"mse_loss", mse_loss},
    {"mse_loss_backward", mse_loss_backward},
    {"poisson_nll_loss", poisson_nll_loss},
    {"smooth_l1_loss", smooth_l1_loss},
    {"smooth_l1_loss_backward", smooth_l1_loss_backward},
    {NULL},
};
