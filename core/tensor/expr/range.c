// Interval arithmetic: a range that holds every value of an expression.
#include "core/tensor/expr/expr.h"

static const mf_range everything = {INT64_MIN, INT64_MAX};

static bool is_open(int64_t end) {
    return end == INT64_MIN || end == INT64_MAX;
}

static int64_t add_ends(int64_t a, int64_t b, int64_t open) {
    int64_t sum;
    if (a == open || b == open)
        return open;
    if (__builtin_add_overflow(a, b, &sum))
        return a < 0 ? INT64_MIN : INT64_MAX;
    return sum;
}

static int64_t multiply_ends(int64_t a, int64_t b) {
    int64_t product;
    if (a == 0 || b == 0)
        return 0;
    if (is_open(a) || is_open(b) || __builtin_mul_overflow(a, b, &product))
        return (a < 0) != (b < 0) ? INT64_MIN : INT64_MAX;
    return product;
}

static mf_range multiply(mf_range a, mf_range b) {
    int64_t corners[] = {multiply_ends(a.low, b.low), multiply_ends(a.low, b.high),
                         multiply_ends(a.high, b.low), multiply_ends(a.high, b.high)};
    // A product that saturated must not come back as an exact value.
    mf_range product = {INT64_MAX - 1, INT64_MIN + 1};
    for (int i = 0; i < MF_COUNT(corners); i++)
        product = (mf_range){mf_min(product.low, corners[i]), mf_max(product.high, corners[i])};
    return product;
}

// The divisor must be positive. An unbounded one is treated as INT64_MAX.
static int64_t divide_end(int64_t end, int64_t divisor, int64_t open) {
    return end == open ? open : end / divisor - (end % divisor < 0);
}

static mf_range divide(mf_range a, mf_range b) {
    if (b.low < 0)
        return everything;
    int64_t least = mf_max(b.low, 1), most = mf_max(b.high, 1);
    return (mf_range){divide_end(a.low, a.low < 0 ? least : most, INT64_MIN),
                      divide_end(a.high, a.high < 0 ? most : least, INT64_MAX)};
}

static mf_range modulo(mf_range a, mf_range b) {
    mf_range result = {b.low >= 0 ? 0 : add_ends(b.low, 1, INT64_MIN),
                       b.high <= 0 ? 0 : add_ends(b.high, -1, INT64_MAX)};
    if (a.low >= 0)
        result.high = mf_min(result.high, a.high);
    return result;
}

mf_range mf_operation_range(mf_operator operation, mf_range a, mf_range b) {
    if (operation == MF_MIN)
        return (mf_range){mf_min(a.low, b.low), mf_min(a.high, b.high)};
    if (operation == MF_MAX)
        return (mf_range){mf_max(a.low, b.low), mf_max(a.high, b.high)};
    return operation == MF_MOD ? modulo(a, b) : divide(a, b);
}

mf_range mf_terms_range(const mf_shape_env *env, const mf_term *terms, int count) {
    mf_range sum = {0, 0};
    for (const mf_term *term = terms; term < terms + count; term++) {
        mf_range product = {term->coefficient, term->coefficient};
        for (int i = 0; i < term->degree; i++)
            product = multiply(product, env->state->atoms[term->atoms[i]].range);
        sum.low = add_ends(sum.low, product.low, INT64_MIN);
        sum.high = add_ends(sum.high, product.high, INT64_MAX);
    }
    return sum;
}

mf_range mf_size_range(mf_size size) {
    if (!size.expr)
        return (mf_range){size.value, size.value};
    if (mf_size_is_invalid(size))
        return everything;
    return mf_terms_range(size.expr->env, size.expr->terms, size.expr->count);
}
