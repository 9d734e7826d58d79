// Arithmetic on sizes, which must not overflow, and on elements, which wrap.
#pragma once

#include <complex.h>
#include <math.h>

#include "reference/common/arguments.h"

// These two work on sizes, strides and offsets. A negative operand or an overflow gives -1, so one
// test of the final result is enough.
static inline int64_t mf_real_size_add(int64_t a, int64_t b) {
    int64_t sum;
    return a < 0 || b < 0 || __builtin_add_overflow(a, b, &sum) ? -1 : sum;
}

static inline int64_t mf_real_size_mul(int64_t a, int64_t b) {
    int64_t product;
    return a < 0 || b < 0 || __builtin_mul_overflow(a, b, &product) ? -1 : product;
}

// `count` must be at least 0, and `divisor` positive.
static inline int64_t mf_real_ceil_div(int64_t count, int64_t divisor) {
    return count / divisor + (count % divisor != 0);
}

static inline int64_t mf_real_wrapping_add(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline int64_t mf_real_wrapping_mul(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static inline mf_category mf_real_category(mf_dtype dtype) {
    return mf_dtypes[dtype].category;
}

// Booleans count as integral here, as in c10::isIntegralType with includeBool.
static inline bool mf_real_is_integral(mf_dtype dtype) {
    return mf_real_category(dtype) <= MF_INTEGER;
}

static inline bool mf_real_is_complex(mf_dtype dtype) {
    return mf_real_category(dtype) == MF_COMPLEX;
}

static inline double complex mf_real_to_complex(mf_scalar x) {
    // `re + im * I` would turn an infinite `im` into a NaN real part.
    union {
        double parts[2];
        double complex whole;
    } z = {{mf_scalar_to_real(x), x.imaginary}};
    return z.whole;
}

static inline mf_scalar mf_real_from_complex(double complex z) {
    return mf_scalar_complex(creal(z), cimag(z));
}

static inline bool mf_real_is_nan(mf_scalar x) {
    return x.category >= MF_FLOATING && (isnan(x.real) || isnan(x.imaginary));
}

// Whether a number of any category is exactly `value`.
static inline bool mf_real_is(mf_scalar x, double value) {
    return mf_scalar_to_real(x) == value && x.imaginary == 0;
}

// The next four take operands of one category. A sum or a product has that category too.
static inline mf_scalar mf_real_plus(mf_scalar a, mf_scalar b) {
    if (a.category == MF_BOOLEAN)
        return mf_scalar_bool(a.integer || b.integer);
    if (a.category == MF_INTEGER)
        return mf_scalar_int(mf_real_wrapping_add(a.integer, b.integer));
    a.real += b.real;
    a.imaginary += b.imaginary;
    return a;
}

static inline mf_scalar mf_real_times(mf_scalar a, mf_scalar b) {
    if (a.category == MF_FLOATING)
        return mf_scalar_real(a.real * b.real);
    if (a.category == MF_COMPLEX)
        return mf_scalar_complex(a.real * b.real - a.imaginary * b.imaginary,
                                 a.real * b.imaginary + a.imaginary * b.real);
    a.integer = mf_real_wrapping_mul(a.integer, b.integer);
    return a;
}

static inline bool mf_real_equal(mf_scalar a, mf_scalar b) {
    return a.category <= MF_INTEGER ? a.integer == b.integer
                                    : a.real == b.real && a.imaginary == b.imaginary;
}

static inline bool mf_real_less(mf_scalar a, mf_scalar b) {
    return a.category <= MF_INTEGER ? a.integer < b.integer : a.real < b.real;
}

// A total order, for sorting: NaN comes last.
static inline bool mf_real_sorts_before(mf_scalar a, mf_scalar b) {
    return mf_real_less(a, b) || (mf_real_is_nan(b) && !mf_real_is_nan(a));
}

// These two propagate NaN, as torch.maximum and torch.minimum do.
static inline mf_scalar mf_real_larger(mf_scalar a, mf_scalar b) {
    return mf_real_is_nan(b) || mf_real_less(a, b) ? b : a;
}

static inline mf_scalar mf_real_smaller(mf_scalar a, mf_scalar b) {
    return mf_real_is_nan(b) || mf_real_less(b, a) ? b : a;
}

static inline mf_scalar mf_real_negated(mf_scalar x) {
    if (x.category <= MF_INTEGER)
        return mf_scalar_int(mf_real_wrapping_mul(x.integer, -1));
    return x.category == MF_COMPLEX ? mf_scalar_complex(-x.real, -x.imaginary)
                                    : mf_scalar_real(-x.real);
}

// A floating or complex number times a real one.
static inline mf_scalar mf_real_scaled(mf_scalar x, double factor) {
    return x.category == MF_COMPLEX ? mf_scalar_complex(x.real * factor, x.imaginary * factor)
                                    : mf_scalar_real(x.real * factor);
}

// A small integer as an element of `dtype`.
static inline mf_scalar mf_real_constant(mf_dtype dtype, int value) {
    mf_category category = mf_real_category(dtype);
    return category <= MF_INTEGER ? (mf_scalar){.category = category, .integer = value}
                                  : (mf_scalar){.category = category, .real = value};
}

// Converts a number argument to `dtype` and refuses one that does not fit, as c10::checked_convert
// does.
mf_status mf_real_checked_convert(mf_frame *frame, mf_scalar number, mf_dtype dtype,
                                  mf_scalar *converted);
