// The derivatives of the logarithm of the gamma function.
#include "reference/families.h"
#include "reference/pointwise/map.h"

static double digamma(double x) {
    if (x == 0)
        return copysign(INFINITY, -x);
    if (x < 0)
        return x == trunc(x) ? NAN : digamma(1 - x) - M_PI / tan(M_PI * (x - trunc(x)));
    // The recurrence raises x to where the asymptotic series reaches double precision.
    double steps = 0;
    while (x < 12) {
        steps += 1 / x;
        x += 1;
    }
    static const double terms[] = {-691.0 / 32760, 1.0 / 132,  -1.0 / 240,
                                   1.0 / 252,      -1.0 / 120, 1.0 / 12};
    double series = 0;
    for (int i = 0; i < MF_COUNT(terms); i++)
        series = (series + terms[i]) / (x * x);
    return log(x) - 0.5 / x - series - steps;
}

// The sum of (q + k)^-s over all k from 0, by the Euler-Maclaurin formula.
static double hurwitz_zeta(double s, double q) {
    enum { MOST_TERMS = 1000 };
    if (q <= 0 && q == floor(q))
        return INFINITY;
    // The terms at whole steps below -MOST_TERMS are too small to matter.
    if (q < -MOST_TERMS)
        q = fmod(q, 1) - MOST_TERMS;
    double sum = 0;
    for (int k = 0; k < 12 || q < 12; k++)
        sum += pow(q++, -s);
    static const double weights[] = {1.0 / 12, -1.0 / 720, 1.0 / 30240, -1.0 / 1209600};
    double derivative = s * pow(q, -s - 1);
    sum += pow(q, 1 - s) / (s - 1) + pow(q, -s) / 2;
    for (int k = 0; k < MF_COUNT(weights); k++) {
        sum += weights[k] * derivative;
        derivative *= (s + 2 * k + 1) * (s + 2 * k + 2) / (q * q);
    }
    return sum;
}

// The first derivative follows the reflection formula, as eager's does, and so is finite wherever
// rounding keeps the sine from 0.
static double trigamma(double x, mf_dtype dtype) {
    if (!(x < 0.5))
        return hurwitz_zeta(2, x);
    mf_scalar pi = mf_convert(dtype, mf_scalar_real(M_PI));
    return pow(M_PI / sin(mf_convert(dtype, mf_real_scaled(pi, x)).real), 2) -
           hurwitz_zeta(2, 1 - x);
}

static mf_scalar polygamma(const mf_real_element *p) {
    double x = p->a.real, n = p->b.real;
    if (n <= 1)
        return mf_scalar_real(n == 0 ? digamma(x) : trigamma(x, mf_real_compute_dtype(p->dtype)));
    return mf_scalar_real((fmod(n, 2) == 0 ? -1 : 1) * tgamma(n + 1) * hurwitz_zeta(n + 1, x));
}

static mf_status run_digamma(mf_frame *frame) {
    static const mf_real_pointwise op = {"", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS,
                                         .of_real = digamma};
    return mf_real_run_pointwise(frame, &op);
}

static mf_status run_polygamma(mf_frame *frame) {
    static const mf_real_pointwise op = {
        "", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS, polygamma, mf_real_set_constant_parameters};
    MF_REAL_CHECK(frame, mf_real_int(&frame->args[0]) >= 0, "`n` must not be negative");
    mf_tensor *result = NULL;
    MF_TRY(mf_real_apply_pointwise(frame, &op, (mf_value[]){frame->args[1], frame->args[0]}, 2,
                                   &result));
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_polygamma_rows[] = {
    {"digamma", run_digamma},
    {"polygamma", run_polygamma},
    {NULL},
};
