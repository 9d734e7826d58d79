// Checks that a Scalar argument fits in a dtype, by the rules of c10::overflows.
#include "reference/common/number.h"

static bool integer_fits(int64_t value, const mf_dtype_traits *traits) {
    if (traits->largest >= 0x1p63)
        return true;
    // An unsigned dtype takes negative integers too, and wraps them.
    int64_t largest = (int64_t)traits->largest;
    bool has_one_more_negative = traits->category == MF_INTEGER && traits->is_signed;
    return value <= largest && value >= -largest - has_one_more_negative;
}

static bool real_fits(double value, const mf_dtype_traits *traits) {
    if (traits->category >= MF_FLOATING)
        return !isfinite(value) || fabs(value) <= traits->largest;
    return value <= traits->largest && value >= (traits->is_signed ? -traits->largest - 1 : 0);
}

static bool fits(mf_scalar number, const mf_dtype_traits *traits) {
    if (traits->category == MF_BOOLEAN)
        return true;
    if (number.category <= MF_INTEGER)
        return integer_fits(number.integer, traits);
    if (traits->category != MF_COMPLEX && number.imaginary != 0)
        return false;
    return real_fits(number.real, traits) && real_fits(number.imaginary, traits);
}

mf_status mf_real_checked_convert(mf_frame *frame, mf_scalar number, mf_dtype dtype,
                                  mf_scalar *converted) {
    MF_REAL_CHECK(frame, fits(number, &mf_dtypes[dtype]), "the %snumber %g does not fit in %s",
                  number.imaginary != 0 ? "complex " : "", mf_scalar_to_real(number),
                  mf_dtypes[dtype].name);
    *converted = mf_convert(dtype, number);
    return MF_OK;
}
