// Ops that draw from a distribution. The numbers come from the frame's generator, not PyTorch's.
#include "reference/families.h"
#include "reference/pointwise/map.h"
#include "reference/random/draw.h"

// Draws one number, given the distribution's two parameters.
typedef double distribution(mf_rng *rng, double a, double b);

// Draws uniformly from the open interval (0, 1).
static double open_unit(mf_rng *rng) {
    return ((double)(mf_rng_next(rng) >> 12) + 0.5) * 0x1p-52;
}

static double normal_draw(mf_rng *rng, double mean, double deviation) {
    double radius = sqrt(-2 * log(open_unit(rng)));
    return mean + deviation * radius * cos(2 * M_PI * mf_rng_unit(rng));
}

static double log_normal_draw(mf_rng *rng, double mean, double deviation) {
    return exp(normal_draw(rng, mean, deviation));
}

static double cauchy_draw(mf_rng *rng, double median, double scale) {
    return median + scale * tan(M_PI * (open_unit(rng) - 0.5));
}

static double exponential_draw(mf_rng *rng, double rate, double unused) {
    (void)unused;
    return -log(open_unit(rng)) / rate;
}

static double geometric_draw(mf_rng *rng, double probability, double unused) {
    return ceil(exponential_draw(rng, -log1p(-probability), unused));
}

// Eager looks at the dtype only when there is something to draw.
static mf_status draw(mf_frame *frame, const mf_tensor *out, mf_dtype_set dtypes,
                      distribution *function, double a, double b) {
    if (!mf_real_is_empty(out))
        MF_TRY(mf_real_check_dtype(frame, out->dtype, dtypes));
    MF_TRY(mf_real_check_no_internal_overlap(frame, out));
    MF_REAL_EACH(at, out) {
        mf_scalar value = mf_scalar_real(function(frame->rng, a, b));
        if (mf_real_is_complex(out->dtype))
            value = mf_scalar_complex(value.real, function(frame->rng, a, b));
        mf_real_put(at, 0, value);
    }
    return MF_OK;
}

mf_status mf_real_draw_normal(mf_frame *frame, const mf_tensor *out, double mean,
                              double deviation) {
    MF_REAL_CHECK(frame, deviation >= 0, "`std` must be at least 0, not %g", deviation);
    // The two parts of a complex number share the variance.
    if (mf_real_is_complex(out->dtype))
        deviation *= M_SQRT1_2;
    return draw(frame, out, MF_REAL_INEXACT | MF_SET_C32, normal_draw, mean, deviation);
}

mf_status mf_real_draw_uniform(mf_frame *frame, const mf_tensor *out, double low, double high) {
    if (mf_real_is_complex(out->dtype) && mf_real_is_empty(out))
        return MF_OK;
    MF_TRY(mf_real_check_dtype(frame, out->dtype, MF_REAL_INEXACT | MF_SET_C32));
    mf_dtype component = mf_dtypes[out->dtype].component;
    double largest = mf_dtypes[component].largest;
    MF_REAL_CHECK(frame, -largest <= low && low <= high && high <= largest && high - low <= largest,
                  "[%g, %g) is reversed, or does not fit in %s", low, high,
                  mf_dtypes[component].name);
    MF_TRY(mf_real_check_no_internal_overlap(frame, out));
    double top = mf_convert(component, mf_scalar_real(high)).real;
    MF_REAL_EACH(at, out) {
        double parts[2] = {0};
        for (int i = 0; i <= mf_real_is_complex(out->dtype); i++) {
            mf_scalar x = mf_scalar_real(low + (high - low) * mf_rng_unit(frame->rng));
            parts[i] =
                mf_convert(component, x).real == top ? low : x.real; // rounding can reach `high`
        }
        mf_real_put(at, 0, mf_scalar_complex(parts[0], parts[1]));
    }
    return MF_OK;
}

mf_status mf_real_draw_integers(mf_frame *frame, const mf_tensor *out, int64_t low, int64_t high) {
    const mf_dtype_traits *traits = &mf_dtypes[out->dtype];
    MF_REAL_CHECK(frame, low < high, "[%" PRId64 ", %" PRId64 ") is empty", low, high);
    double least = !traits->is_signed ? 0 : -traits->largest - (traits->category == MF_INTEGER);
    MF_TRY(mf_real_check_dtype(frame, out->dtype, MF_REAL_ORDERED));
    MF_REAL_CHECK(frame, (double)low >= least && (double)(high - 1) <= traits->largest,
                  "[%" PRId64 ", %" PRId64 ") does not fit in %s", low, high, traits->name);
    MF_REAL_EACH(at, out) {
        mf_real_put(at, 0, mf_scalar_int(mf_rng_between(frame->rng, low, high - 1)));
    }
    return MF_OK;
}

// Makes the result `self` for an in-place call, and otherwise a new tensor like `self`.
static mf_status prepare_result(mf_frame *frame, mf_tensor **out) {
    const mf_tensor *self = frame->args[0].tensor;
    if (!(*out = mf_real_destination(frame)))
        MF_TRY(mf_real_new_like(frame, self, self->dtype, MF_PRESERVE_FORMAT, out));
    return mf_real_return(frame, *out);
}

static mf_status uniform(mf_frame *frame) {
    mf_tensor *out;
    MF_TRY(prepare_result(frame, &out));
    return mf_real_draw_uniform(frame, out, frame->args[1].real, frame->args[2].real);
}

static mf_status normal_like_self(mf_frame *frame) {
    mf_tensor *out;
    MF_TRY(prepare_result(frame, &out));
    return mf_real_draw_normal(frame, out, frame->args[1].real, frame->args[2].real);
}

static mf_status log_normal(mf_frame *frame) {
    double mean = frame->args[1].real, deviation = frame->args[2].real;
    MF_REAL_CHECK(frame, deviation > 0, "`std` must be positive, not %g", deviation);
    mf_tensor *out;
    MF_TRY(prepare_result(frame, &out));
    return draw(frame, out, MF_SET_FLOATS, log_normal_draw, mean, deviation);
}

static mf_status cauchy(mf_frame *frame) {
    double median = frame->args[1].real, scale = frame->args[2].real;
    MF_REAL_CHECK(frame, scale > 0, "`sigma` must be positive, not %g", scale);
    mf_tensor *out;
    MF_TRY(prepare_result(frame, &out));
    MF_TRY(mf_real_check_dtype(frame, out->dtype, MF_SET_FLOATS));
    return draw(frame, out, MF_SET_FLOATS, cauchy_draw, median, scale);
}

static mf_status exponential(mf_frame *frame) {
    double rate = frame->args[1].real;
    MF_REAL_CHECK(frame, rate > 0, "`lambd` must be positive, not %g", rate);
    mf_tensor *out;
    MF_TRY(prepare_result(frame, &out));
    return draw(frame, out, MF_SET_FLOATS, exponential_draw, rate, 0);
}

static mf_status geometric(mf_frame *frame) {
    double probability = frame->args[1].real;
    MF_REAL_CHECK(frame, probability > 0 && probability < 1, "`p` must lie in (0, 1), not %g",
                  probability);
    mf_tensor *out;
    MF_TRY(prepare_result(frame, &out));
    return draw(frame, out, MF_REAL_REALS, geometric_draw, probability, 0);
}

static mf_status check_deviations(mf_frame *frame, const mf_tensor *deviations) {
    MF_TRY(mf_real_check_dtype(frame, deviations->dtype, MF_REAL_ORDERED));
    MF_REAL_EACH(at, deviations) {
        double deviation = mf_scalar_to_real(mf_real_get(at, 0));
        MF_REAL_CHECK_CONTENTS(frame, deviation >= 0, "`std` holds %g", deviation);
    }
    return MF_OK;
}

// Either argument may be a number, and the result takes the dtype of the first tensor.
static mf_status normal(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *means = mf_real_tensor_or_null(&args[0]);
    const mf_tensor *deviations = mf_real_tensor_or_null(&args[1]);
    const mf_tensor *model = means ? means : args[1].tensor;
    mf_real_shape shape = mf_real_shape_of(model);
    mf_tensor *result;
    if (deviations)
        MF_TRY(mf_real_broadcast(frame, &shape, deviations));
    MF_TRY(mf_real_new(frame, model->dtype, shape, &result));
    MF_TRY(mf_real_draw_normal(frame, result, 0, deviations ? 1 : args[1].real));
    if (deviations) {
        MF_TRY(mf_real_mul(frame, mf_value_tensor(result), args[1], &result));
        MF_TRY(check_deviations(frame, deviations));
    }
    mf_value shift = means ? args[0] : mf_value_tensor(NULL);
    if (!means)
        MF_TRY(
            mf_real_new_scalar(frame, result->dtype, mf_value_to_scalar(&args[0]), &shift.tensor));
    MF_TRY(mf_real_add(frame, mf_value_tensor(result), shift, &result));
    return mf_real_return(frame, result);
}

// Models `out.bernoulli_(p)`, for a number or a tensor.
static mf_status draw_bernoulli(mf_frame *frame, const mf_tensor *out, const mf_value *p) {
    mf_tensor *probabilities;
    MF_REAL_CHECK(frame, p->kind == MF_VALUE_TENSOR || (p->real >= 0 && p->real <= 1),
                  "the probability %g is outside [0, 1]", p->real);
    if (mf_real_is_empty(out))
        return MF_OK;
    MF_TRY(mf_real_as_tensor(frame, p, &probabilities));
    MF_TRY(mf_real_check_dtype(frame, out->dtype, MF_REAL_ORDERED));
    MF_TRY(mf_real_check_dtype(frame, probabilities->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_check_no_internal_overlap(frame, out));
    MF_TRY(mf_real_check_broadcasts_to(frame, probabilities, out));
    MF_REAL_EACH(at, out, probabilities) {
        double probability = mf_real_get(at, 1).real;
        MF_REAL_CHECK_CONTENTS(frame, probability >= 0 && probability <= 1,
                               "the probability %g is outside [0, 1]", probability);
        mf_real_put(at, 0, mf_scalar_bool(mf_rng_unit(frame->rng) < probability));
    }
    return MF_OK;
}

// A new result has the layout of `self` only if `p` is a tensor.
static mf_status bernoulli(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    const mf_value *p = &frame->args[mf_schema_find(&frame->op->schema, "p") > 0];
    bool keeps_layout = p != frame->args && p->kind == MF_VALUE_TENSOR;
    mf_tensor *result = mf_real_destination(frame);
    MF_TRY(result ? mf_real_resize(frame, result, mf_real_shape_of(self))
                  : mf_real_new_like(frame, self, self->dtype,
                                     keeps_layout ? MF_PRESERVE_FORMAT : MF_CONTIGUOUS_FORMAT,
                                     &result));
    MF_TRY(draw_bernoulli(frame, result, p));
    return mf_real_return(frame, result);
}

// Models native_dropout_cpu. For an empty input, it returns the input itself and a mask of the
// input's dtype.
static mf_status native_dropout(mf_frame *frame) {
    const mf_tensor *input = frame->args[0].tensor;
    mf_tensor *output = NULL, *mask;
    double keep_probability = 1 - frame->args[1].real;
    if (mf_real_is_empty(input)) {
        MF_TRY(mf_real_new_like(frame, input, input->dtype, MF_PRESERVE_FORMAT, &mask));
        return mf_real_return_pair(frame, frame->args[0].tensor, mask);
    }
    MF_TRY(mf_real_new_like(frame, input, MF_B8, MF_PRESERVE_FORMAT, &mask));
    if (!mf_real_bool_or(&frame->args[2], true)) {
        mf_real_fill(mask, mf_scalar_bool(true));
        MF_TRY(mf_real_clone(frame, input, input->dtype, MF_PRESERVE_FORMAT, &output));
        return mf_real_return_pair(frame, output, mask);
    }
    mf_value p = mf_value_float(keep_probability);
    MF_TRY(draw_bernoulli(frame, mask, &p));
    MF_TRY(mf_real_mul(frame, frame->args[0], mf_value_tensor(mask), &output));
    mf_value scale = mf_value_float(keep_probability == 0 ? 0 : 1 / keep_probability);
    MF_TRY(mf_real_mul(frame, mf_value_tensor(output), scale, &output));
    return mf_real_return_pair(frame, output, mask);
}

static mf_status native_dropout_backward(mf_frame *frame) {
    mf_tensor *masked = NULL, *result = NULL;
    MF_TRY(mf_real_mul(frame, frame->args[0], frame->args[1], &masked));
    MF_TRY(mf_real_mul(frame, mf_value_tensor(masked), frame->args[2], &result));
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_random_rows[] = {
    {"bernoulli", bernoulli},
    {"cauchy", cauchy},
    {"exponential", exponential},
    {"geometric", geometric},
    {"log_normal", log_normal},
    {"native_dropout", native_dropout},
    {"native_dropout_backward", native_dropout_backward},
    {"normal", normal},
    {"normal_.default", normal_like_self},
    {"normal_functional", normal_like_self},
    {"uniform", uniform},
    {NULL},
};
