// Reads Python's numbers and strings.
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/unicode.h"
#include "core/case/text/scanner.h"

bool mf_scan_at_number(mf_scanner *s) {
    const char *c = mf_scan_peek(s) == '-' ? s->at + 1 : s->at;
    return mf_is_digit(c[*c == '.']);
}

// Python allows `_` between digits.
static const char *skip_digits(const char *c) {
    while (mf_is_digit(*c))
        c += c[1] == '_' && mf_is_digit(c[2]) ? 2 : 1;
    return c;
}

static const char *skip_fraction_and_exponent(const char *c) {
    if (*c == '.')
        c = skip_digits(c + 1);
    if (*c != 'e' && *c != 'E')
        return c;
    const char *digits = c + 1 + (c[1] == '+' || c[1] == '-');
    return mf_is_digit(*digits) ? skip_digits(digits) : c;
}

static bool convert_integer(mf_span digits, int64_t *value) {
    bool negative = *digits.start == '-';
    *value = 0;
    for (int i = negative; i < digits.length; i++) {
        int digit = digits.start[i] - '0';
        if (digits.start[i] != '_' &&
            (__builtin_mul_overflow(*value, 10, value) ||
             __builtin_add_overflow(*value, negative ? -digit : digit, value)))
            return false;
    }
    return true;
}

// This is a fast path. With up to 15 digits and no exponent, both operands of the division are
// exact, so it rounds as strtod does.
static bool convert_short_decimal(mf_span number, double *value) {
    bool negative = *number.start == '-', is_fraction = false;
    if (number.length > DBL_DIG)
        return false;
    double digits = 0, scale = 1;
    for (int i = negative; i < number.length; i++) {
        char c = number.start[i];
        if (c != '.' && !mf_is_digit(c))
            return false;
        digits = c == '.' ? digits : 10 * digits + (c - '0');
        scale *= is_fraction ? 10 : 1;
        is_fraction |= c == '.';
    }
    *value = (negative ? -digits : digits) / scale;
    return true;
}

static double convert_real(mf_arena *arena, mf_span number) {
    double value;
    if (convert_short_decimal(number, &value))
        return value;
    char *plain = mf_arena_zalloc(arena, (size_t)number.length + 1), *out = plain;
    for (int i = 0; i < number.length; i++) {
        if (number.start[i] != '_')
            *out++ = number.start[i];
    }
    return strtod(plain, NULL);
}

bool mf_scan_number(mf_scanner *s, mf_value *value) {
    const char *digits_end = skip_digits(s->at + (*s->at == '-'));
    const char *end = skip_fraction_and_exponent(digits_end);
    mf_span number = {s->at, (int)(end - s->at)};
    bool is_imaginary = *end == 'j' || *end == 'J';
    s->at = end + is_imaginary;
    int64_t integer;
    if (is_imaginary)
        *value = mf_value_complex(0, convert_real(s->arena, number));
    else if (end != digits_end)
        *value = mf_value_float(convert_real(s->arena, number));
    else if (convert_integer(number, &integer))
        *value = mf_value_int(integer);
    else
        return mf_scan_fail(s, number.start, "this integer overflows 64 bits");
    return true;
}

static bool read_code_point(mf_scanner *s, int digit_count, uint32_t *code_point) {
    const char *escape = s->at - 2;
    char digits[9] = {0};
    if (strspn(s->at, "0123456789abcdefABCDEF") < (size_t)digit_count)
        return mf_scan_fail(s, escape, "this escape needs %d hexadecimal digits", digit_count);
    *code_point = (uint32_t)strtoul(memcpy(digits, s->at, (size_t)digit_count), NULL, 16);
    s->at += digit_count;
    return *code_point != 0 || mf_scan_fail(s, escape, "a string cannot hold a NUL character");
}

// Reads what follows a backslash.
static bool read_escape(mf_scanner *s, char **out) {
    static const char letters[] = "abfnrtv\\'\"", meanings[] = "\a\b\f\n\r\t\v\\'\"";
    const char *letter = strchr(letters, *s->at);
    int digit_count = *s->at == 'x' ? 2 : *s->at == 'u' ? 4 : *s->at == 'U' ? 8 : 0;
    uint32_t code_point = letter ? (uint32_t)meanings[letter - letters] : '\\';
    s->at += letter || digit_count;
    if (digit_count && !read_code_point(s, digit_count, &code_point))
        return false;
    *out = mf_utf8_encode(*out, code_point);
    return true;
}

bool mf_scan_string(mf_scanner *s, mf_value *value) {
    const char *opening = s->at++, *end = s->at;
    for (; *end != *opening; end++) {
        end += *end == '\\';
        if (*end == '\0' || *end == '\n')
            return mf_scan_fail(s, opening, "this string is never closed");
    }
    char *out = mf_arena_zalloc(s->arena, (size_t)(end - opening));
    *value = mf_value_string(out);
    while (s->at < end) {
        char c = *s->at++;
        if (c != '\\')
            *out++ = c;
        else if (!read_escape(s, &out))
            return false;
    }
    s->at++;
    return true;
}

bool mf_named_literal(mf_span name, mf_value *value) {
    if (mf_span_is(name, "None"))
        *value = mf_value_none();
    else if (mf_span_is(name, "True") || mf_span_is(name, "False"))
        *value = mf_value_bool(*name.start == 'T');
    else if (mf_span_is(name, "inf") || mf_span_is(name, "nan"))
        *value = mf_value_float(*name.start == 'i' ? INFINITY : NAN);
    else if (mf_span_is(name, "infj") || mf_span_is(name, "nanj"))
        *value = mf_value_complex(0, *name.start == 'i' ? INFINITY : NAN);
    else
        return false;
    return true;
}
