// A size times a floating-point factor, as a formula on integers.
#include <math.h>

#include "core/tensor/expr/expr.h"

enum { LARGEST_DENOMINATOR = 1 << 12, LARGEST_FACTOR = 1 << 10, WIDEST_GUARD = 256 };

// `(numerator*size - bias)//denominator`.
typedef struct ratio {
    int64_t numerator, denominator, bias;
} ratio;

static mf_size scale_integer(int64_t size, double factor) {
    double product = floor((double)size * factor);
    return fabs(product) < 0x1p63 ? mf_int((int64_t)product) : mf_invalid_size();
}

static mf_size apply_ratio(mf_size size, ratio r) {
    mf_size product = mf_size_mul(size, mf_int(r.numerator));
    return mf_size_div(mf_size_sub(product, mf_int(r.bias)), mf_int(r.denominator));
}

static bool fits(ratio r, double factor, int64_t size) {
    return mf_size_same(apply_ratio(mf_int(size), r), scale_integer(size, factor));
}

// Returns the fraction that is closest to `factor`; of several, the one with the smallest
// denominator.
static ratio nearest_ratio(double factor) {
    ratio best = {0, 1, 0};
    double least_error = INFINITY;
    for (int q = 1; q <= LARGEST_DENOMINATOR && least_error > 0; q++) {
        double p = round(factor * q), error = fabs(p / q - factor);
        if (error < least_error) {
            least_error = error;
            best = (ratio){(int64_t)p, q, 0};
        }
    }
    return best;
}

static bool is_exact(ratio r, double factor) {
    return (r.denominator & (r.denominator - 1)) == 0 &&
           (double)r.numerator == factor * (double)r.denominator;
}

// Floating-point rounding can leave a product just under a whole number, at sizes that follow no
// simple rule. So this finds the range of sizes around the hint for which the formula is right, and
// guards on it.
static bool guard_on_ratio(mf_size size, double factor, ratio *r) {
    int64_t traced = mf_size_hint(size), low = traced, high = traced;
    if (mf_size_has_unbacked(size) || traced < 0 || traced > INT32_MAX)
        return false;
    r->bias = !fits(*r, factor, traced);
    if (!fits(*r, factor, traced))
        return false;
    while (low > mf_max(0, traced - WIDEST_GUARD) && fits(*r, factor, low - 1))
        low--;
    while (high < traced + WIDEST_GUARD && fits(*r, factor, high + 1))
        high++;
    return mf_decide(mf_ge(size, mf_int(low))) && mf_decide(mf_le(size, mf_int(high)));
}

mf_size mf_size_scale(mf_size size, double factor) {
    if (size.expr && factor == floor(factor) && fabs(factor) < 0x1p40)
        return mf_size_mul(size, mf_int((int64_t)factor));
    if (size.expr && fabs(factor) < LARGEST_FACTOR) {
        ratio r = nearest_ratio(factor);
        if (is_exact(r, factor) || guard_on_ratio(size, factor, &r))
            return apply_ratio(size, r);
    }
    int64_t pinned;
    return mf_size_pin(size, &pinned) ? scale_integer(pinned, factor) : mf_invalid_size();
}
