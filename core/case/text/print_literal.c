// Prints numbers and strings as Python does.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/case/text.h"

// Most numbers in cases have a few decimals, and need no call to printf.
static bool print_short_decimal(mf_text *text, double magnitude) {
    enum { SCALE = 10000 };
    if (magnitude >= 1e10)
        return false;
    int64_t scaled =
        (int64_t)(magnitude * SCALE + 0.5); // NOLINT(bugprone-incorrect-roundings): checked below
    if ((double)scaled / SCALE != magnitude)
        return false;
    mf_text_add_int(text, scaled / SCALE);
    if (scaled % SCALE)
        mf_text_add_char(text, '.');
    for (int64_t rest = scaled % SCALE; rest; rest = 10 * rest % SCALE)
        mf_text_add_char(text, (char)('0' + 10 * rest / SCALE));
    return true;
}

static void print_magnitude(mf_text *text, double magnitude) {
    if (!isfinite(magnitude)) {
        mf_text_add(text, isnan(magnitude) ? "nan" : "inf");
    } else if (!print_short_decimal(text, magnitude)) {
        char digits[32];
        int precision = magnitude < DBL_MIN ? 1 : DBL_DIG;
        do
            snprintf(digits, sizeof digits, "%.*g", precision++, magnitude);
        while (strtod(digits, NULL) != magnitude);
        mf_text_add(text, digits);
    }
}

static bool is_negative(double value) {
    return signbit(value) && !isnan(value);
}

// `bare` leaves the ".0" off a whole number.
static void print_real(mf_text *text, double value, bool bare) {
    if (is_negative(value))
        mf_text_add_char(text, '-');
    size_t start = text->length;
    print_magnitude(text, fabs(value));
    if (!bare && !strpbrk(text->data + start, ".en"))
        mf_text_add(text, ".0");
}

static void print_complex(mf_text *text, double real, double imaginary) {
    mf_text_add_char(text, '(');
    print_real(text, real, real != 0 || !signbit(real));
    mf_text_add_char(text, is_negative(imaginary) ? '-' : '+');
    print_magnitude(text, fabs(imaginary));
    mf_text_add(text, "j)");
}

void mf_scalar_print(mf_text *text, mf_scalar scalar) {
    if (scalar.category == MF_BOOLEAN)
        mf_text_add(text, scalar.integer ? "True" : "False");
    else if (scalar.category == MF_INTEGER)
        mf_text_add_int(text, scalar.integer);
    else if (scalar.category == MF_FLOATING)
        print_real(text, scalar.real, false);
    else
        print_complex(text, scalar.real, scalar.imaginary);
}

void mf_string_print(mf_text *text, const char *string) {
    mf_text_add_char(text, '\'');
    for (const char *c = string; *c; c++) {
        if (mf_starts_with(c, "\ufeff")) { // the parser would drop it as a byte order mark
            mf_text_add(text, "\\ufeff");
            c += 2;
        } else if ((unsigned char)*c < ' ' || *c == '\x7f') {
            mf_text_printf(text, "\\x%02x", (unsigned)*c);
        } else {
            if (*c == '\'' || *c == '\\')
                mf_text_add_char(text, '\\');
            mf_text_add_char(text, *c);
        }
    }
    mf_text_add_char(text, '\'');
}
