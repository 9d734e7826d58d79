#include "core/case/text/source.h"

enum { ESCAPE = 0x1b, BYTE_ORDER_MARK = 0xfeff, REPLACEMENT = 0xfffd, LAST_CODE_POINT = 0x10ffff };

typedef enum { UTF8, UTF16_LITTLE, UTF16_BIG } encoding;

typedef struct {
    const unsigned char *at, *end;
    encoding encoding;
} decoder;

static bool is_surrogate(uint32_t unit) {
    return unit >= 0xd800 && unit < 0xe000;
}

char *mf_utf8_encode(char *out, uint32_t code_point) {
    if (is_surrogate(code_point) || code_point > LAST_CODE_POINT)
        code_point = REPLACEMENT;
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    *out++ = (char)(leads[more] | code_point >> (6 * more));
    while (more-- > 0)
        *out++ = (char)(0x80 | ((code_point >> (6 * more)) & 0x3f));
    return out;
}

static uint32_t next_utf8(decoder *d) {
    uint32_t lead = *d->at++;
    int more = (lead >= 0xc2) + (lead >= 0xe0) + (lead >= 0xf0);
    if (more == 0 || more > d->end - d->at)
        return lead;
    uint32_t code_point = lead & (0x3fU >> more);
    for (int i = 0; i < more; i++) {
        if ((d->at[i] & 0xc0) != 0x80)
            return lead;
        code_point = code_point << 6 | (d->at[i] & 0x3fU);
    }
    d->at += more;
    return code_point < 0x80 ? REPLACEMENT : code_point;
}

static uint32_t next_utf16_unit(decoder *d) {
    if (d->end - d->at < 2) {
        d->at = d->end;
        return REPLACEMENT;
    }
    uint32_t first = *d->at++, second = *d->at++;
    return d->encoding == UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static uint32_t next(decoder *d) {
    if (d->at == d->end)
        return 0;
    if (d->encoding == UTF8)
        return next_utf8(d);
    uint32_t unit = next_utf16_unit(d);
    if (!is_surrogate(unit))
        return unit;
    decoder ahead = *d;
    uint32_t low = next_utf16_unit(&ahead);
    if (unit >= 0xdc00 || low < 0xdc00 || !is_surrogate(low))
        return REPLACEMENT;
    *d = ahead;
    return 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
}

static bool accept(decoder *d, uint32_t wanted) {
    decoder ahead = *d;
    if (next(&ahead) != wanted)
        return false;
    *d = ahead;
    return true;
}

// What follows the escape character in "\033[1;31m".
static bool accept_colour_code(decoder *d) {
    decoder ahead = *d;
    if (!accept(&ahead, '['))
        return false;
    uint32_t c = next(&ahead);
    while (c == ';' || (c >= '0' && c <= '9'))
        c = next(&ahead);
    if (c == 'm')
        *d = ahead;
    return c == 'm';
}

static encoding detect_encoding(const unsigned char *bytes, size_t length) {
    if (length >= 2 && bytes[0] == 0xff && bytes[1] == 0xfe)
        return UTF16_LITTLE;
    return length >= 2 && bytes[0] == 0xfe && bytes[1] == 0xff ? UTF16_BIG : UTF8;
}

static size_t plain_prefix(const unsigned char *bytes, size_t length) {
    size_t i = 0;
    while (i < length && bytes[i] < 0x80 && bytes[i] != '\r' && bytes[i] != ESCAPE)
        i++;
    return i;
}

void mf_source_normalize(mf_text *text, const char *bytes, size_t length) {
    const unsigned char *start = (const unsigned char *)(length ? bytes : "");
    size_t plain = plain_prefix(start, length);
    mf_text_add_bytes(text, start, plain);
    decoder d = {start + plain, start + length, detect_encoding(start, length)};
    char *out = mf_text_reserve(text, 2 * (length - plain) + 1);
    while (d.at < d.end) {
        uint32_t c = next(&d);
        if (c == '\r') {
            accept(&d, '\n');
            c = '\n';
        }
        if (c != BYTE_ORDER_MARK && !(c == ESCAPE && accept_colour_code(&d)))
            out = mf_utf8_encode(out, c);
    }
    mf_text_set_length(text, (size_t)(out - text->data));
}
