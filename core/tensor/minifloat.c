#include "core/tensor/minifloat.h"

#include <math.h>
#include <string.h>

typedef struct {
    int mantissa_bits, bias;
    uint32_t sign;     // the sign bit
    uint32_t largest;  // the largest finite magnitude
    uint32_t infinity; // 0 where the format has none
    uint32_t nan;
    bool saturates; // overflow gives the largest finite value
} format;

static const format formats[MF_DTYPE_COUNT] = {
    [MF_F16] = {10, 15, 0x8000, 0x7bff, 0x7c00, 0x7e00},
    [MF_BF16] = {7, 127, 0x8000, 0x7f7f, 0x7f80, 0x7fc0},
    [MF_F8E4M3FN] = {3, 7, 0x80, 0x7e, 0, 0x7f, true},
    [MF_F8E5M2] = {2, 15, 0x80, 0x7b, 0x7c, 0x7f},
    [MF_F8E4M3FNUZ] = {3, 8, 0x80, 0x7f, 0, 0x80},
    [MF_F8E5M2FNUZ] = {2, 16, 0x80, 0x7f, 0, 0x80},
    [MF_F8E8M0FNU] = {0, 127, 0, 0xfe, 0, 0xff},
};

enum { F32_MANTISSA_BITS = 23, F32_BIAS = 127 };

static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float mf_minifloat_decode(mf_dtype dtype, uint32_t bits) {
    const format *f = &formats[dtype];
    uint32_t magnitude = bits & ~f->sign;
    float sign = bits & f->sign ? -1.0F : 1.0F;
    if (bits == f->nan || magnitude > f->largest)
        return f->infinity && magnitude == f->infinity ? sign * INFINITY : copysignf(NAN, sign);
    uint32_t one = 1U << f->mantissa_bits, mantissa = magnitude & (one - 1);
    int exponent = (int)(magnitude >> f->mantissa_bits);
    if (exponent == 0 && f->mantissa_bits > 0)
        exponent = 1; // subnormal: no leading one
    else
        mantissa += one;
    return sign * (float)(mantissa * power_of_two(exponent - f->bias - f->mantissa_bits));
}

static uint32_t shift_to_nearest_even(uint32_t value, int shift) {
    if (shift > 30)
        return 0;
    return (value + (1U << (shift - 1)) - 1 + ((value >> shift) & 1U)) >> shift;
}

uint32_t mf_minifloat_encode(mf_dtype dtype, float value) {
    const format *f = &formats[dtype];
    uint32_t bits, sign = signbit(value) ? f->sign : 0, one = 1U << F32_MANTISSA_BITS;
    if (isnan(value))
        return f->nan | sign;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)((bits >> F32_MANTISSA_BITS) & 0xffU);
    uint32_t mantissa = (bits & (one - 1)) | (biased ? one : 0);
    int exponent = (biased ? biased : 1) - F32_BIAS + f->bias;
    int shift = F32_MANTISSA_BITS - f->mantissa_bits + (exponent < 1 ? 1 - exponent : 0);
    uint32_t magnitude = shift_to_nearest_even(mantissa, shift);
    if (exponent > 1)
        magnitude += (uint32_t)(exponent - 1) << f->mantissa_bits;
    if (magnitude > f->largest)
        return (f->saturates ? f->largest : f->infinity ? f->infinity : f->nan) | sign;
    bool has_negative_zero = f->nan != f->sign;
    return magnitude || has_negative_zero ? magnitude | sign : 0;
}
