// Special functions, and the functions of two floating operands.
#include "reference/pointwise/map.h"

#include <float.h>

static double erfinv(double y) {
    double size = fabs(y);
    if (!(size < 1))
        return size == 1 ? y * INFINITY : NAN;
    // This is Halley's method, from a first guess whose error is below a quarter everywhere.
    double x = sqrt(-log1p(-size * size) * M_PI / 4);
    for (int i = 0; i < 12; i++) {
        double residual = size < 0.5 ? erf(x) - size : (1 - size) - erfc(x);
        x -= residual / (M_2_SQRTPI * exp(-x * x) + x * residual);
    }
    return copysign(x, y);
}

// The power series of the modified Bessel function of the first kind, for an order of 0 or 1.
static double bessel_i(int order, double x) {
    if (isinf(x))
        return NAN;
    double sum = 1, term = 1;
    for (int k = 1; term > sum * DBL_EPSILON; k++) {
        term *= x * x / (4.0 * k * (k + order));
        sum += term;
    }
    return order ? sum * x / 2 : sum;
}

static double bessel_i0(double x) {
    return bessel_i(0, x);
}

static double bessel_i1(double x) {
    return bessel_i(1, x);
}

// The regularised incomplete gamma functions. The smaller of the two is computed directly.
typedef struct gamma_parts {
    double lower, upper;
} gamma_parts;

// The first two terms of Temme's uniform expansion.
static gamma_parts gamma_for_large_a(double a, double x) {
    double excess = (x - a) / a, eta = copysign(sqrt(2 * (excess - log1p(excess))), excess);
    double first = fabs(excess) < 1e-4 ? eta / 12 - 1.0 / 3 : 1 / excess - 1 / eta;
    double rest = first * exp(-a * eta * eta / 2) / sqrt(2 * M_PI * a), z = eta * sqrt(a / 2);
    return (gamma_parts){erfc(-z) / 2 - rest, erfc(z) / 2 + rest};
}

static double gamma_series(double a, double x) {
    double sum = 1 / a, term = sum;
    for (int k = 1; term > sum * DBL_EPSILON; k++) {
        term *= x / (a + k);
        sum += term;
    }
    return sum;
}

// Legendre's continued fraction, evaluated from a depth at which it has converged.
static double gamma_fraction(double a, double x) {
    double tail = 0;
    for (int k = 120 + 4 * (int)sqrt(a); k > 0; k--)
        tail = k * (a - k) / (x - a + 2 * k + 1 + tail);
    return 1 / (x - a + 1 + tail);
}

static gamma_parts incomplete_gamma(double a, double x) {
    if (a < 0 || x < 0 || (a == 0 && isnan(x)) || (a == x && (a == 0 || isinf(a))))
        return (gamma_parts){NAN, NAN};
    if (x == 0 || isinf(a))
        return (gamma_parts){0, 1};
    if (a == 0 || isinf(x))
        return (gamma_parts){1, 0};
    if (isnan(a) || isnan(x)) // eager returns the limits above even if the other operand is NaN
        return (gamma_parts){NAN, NAN};
    if (a > 1e5)
        return gamma_for_large_a(a, x);
    double weight = exp(a * log(x) - x - lgamma(a));
    double part = weight * (x < a + 1 ? gamma_series(a, x) : gamma_fraction(a, x));
    return x < a + 1 ? (gamma_parts){part, 1 - part} : (gamma_parts){1 - part, part};
}

static mf_scalar igamma(const mf_real_element *p) {
    return mf_scalar_real(incomplete_gamma(p->a.real, p->b.real).lower);
}

static mf_scalar igammac(const mf_real_element *p) {
    return mf_scalar_real(incomplete_gamma(p->a.real, p->b.real).upper);
}

static mf_scalar logit(const mf_real_element *p) {
    double x = p->a.real, eps = p->b.real;
    double top = mf_convert(p->dtype, mf_scalar_real(1 - eps)).real;
    if (eps >= 0)
        x = x < eps ? eps : x > top ? top : x;
    return mf_scalar_real(log(x / (1 - x)));
}

static mf_status prepare_logit(mf_frame *frame, mf_real_pointwise_call *call) {
    if (mf_value_is_none(&call->arguments[1]))
        call->arguments[1] = mf_value_float(-1);
    return mf_real_set_constant(frame, call, 1, call->element.dtype);
}

static mf_scalar xlogy(const mf_real_element *p) {
    return mf_scalar_real(p->a.real == 0 && !isnan(p->b.real) ? 0 : p->a.real * log(p->b.real));
}

static mf_scalar log_of_sum(mf_scalar a, mf_scalar b) {
    mf_scalar high = a.real < b.real ? b : a, low = a.real < b.real ? a : b;
    if (isinf(high.real) && high.real == low.real)
        return high;
    if (a.category == MF_FLOATING)
        return mf_scalar_real(high.real + log1p(exp(low.real - high.real)));
    double complex z = mf_real_to_complex(high);
    return mf_real_from_complex(z + clog(1 + cexp(mf_real_to_complex(low) - z)));
}

static mf_scalar logaddexp(const mf_real_element *p) {
    return log_of_sum(p->a, p->b);
}

static mf_scalar logaddexp2(const mf_real_element *p) {
    return mf_real_scaled(log_of_sum(mf_real_scaled(p->a, M_LN2), mf_real_scaled(p->b, M_LN2)),
                          M_LOG2E);
}

static mf_scalar arctangent2(const mf_real_element *p) {
    return mf_scalar_real(atan2(p->a.real, p->b.real));
}

static mf_scalar length(const mf_real_element *p) {
    return mf_scalar_real(hypot(p->a.real, p->b.real));
}

static mf_scalar copy_sign(const mf_real_element *p) {
    return mf_scalar_real(copysign(p->a.real, p->b.real));
}

static mf_scalar next_after(const mf_real_element *p) {
    double from = p->a.real, to = p->b.real;
    if (p->dtype == MF_F32)
        return mf_scalar_real(nextafterf((float)from, (float)to));
    if (p->dtype == MF_F64 || from == to || isnan(from) || isnan(to))
        return mf_scalar_real(nextafter(from, to));
    // Adding 1 to the bits of a 16-bit float gives the next value away from zero.
    uint16_t bits;
    mf_store(p->dtype, &bits, mf_scalar_real(from == 0 ? copysign(0, to) : from));
    bits += from == 0 || (from < to) == (from > 0) ? 1 : -1;
    return mf_load(p->dtype, &bits);
}

const mf_real_pointwise mf_real_special_ops[] = {
    {"erf", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS, .of_real = erf},
    {"erfc", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS, .of_real = erfc},
    {"erfinv", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS, .of_real = erfinv},
    {"lgamma", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS, .of_real = lgamma},
    {"i0", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS, .of_real = bessel_i0},
    {"special_i1", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS, .of_real = bessel_i1},
    {"logit", 1, MF_REAL_TO_FLOAT, MF_SET_FLOATS, logit, prepare_logit},
    {"igamma", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, igamma},
    {"igammac", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, igammac},
    {"xlogy", 2, MF_REAL_TO_FLOAT, MF_SET_FLOATS, xlogy},
    {"logaddexp", 2, MF_REAL_PROMOTE, MF_REAL_INEXACT, logaddexp},
    {"logaddexp2", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, logaddexp2},
    {"atan2", 2, MF_REAL_TO_FLOAT, MF_SET_FLOATS, arctangent2},
    {"hypot", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, length},
    {"copysign", 2, MF_REAL_TO_FLOAT, MF_SET_FLOATS, copy_sign},
    {"nextafter", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, next_after},
    {NULL},
};
