#include "core/base/unicode.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/memory.h"

enum { REPLACEMENT = 0xfffd, LAST_CODE_POINT = 0x10ffff };

typedef struct {
    const char *name; // as iconv knows it
    int unit_size;    // the bytes to skip after an invalid sequence
    bool reads_invalid_as_latin1;
} encoding;

static const encoding utf8 = {"UTF-8", 1}, utf8_or_latin1 = {"UTF-8", 1, true};
static const encoding utf16_little = {"UTF-16LE", 2}, utf16_big = {"UTF-16BE", 2};

char *mf_utf8_encode(char *out, uint32_t code_point) {
    bool is_surrogate = code_point >= 0xd800 && code_point < 0xe000;
    if (is_surrogate || code_point > LAST_CODE_POINT)
        code_point = REPLACEMENT;
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    *out++ = (char)(leads[more] | code_point >> (6 * more));
    while (more-- > 0)
        *out++ = (char)(0x80 | ((code_point >> (6 * more)) & 0x3f));
    return out;
}

static void add_code_point(mf_text *out, uint32_t code_point) {
    char *end = mf_utf8_encode(mf_text_reserve(out, 4), code_point);
    mf_text_set_length(out, (size_t)(end - out->data));
}

// The target is code points, since glibc's UTF-8 output lets through numbers above U+10FFFF, which
// JSON and XML refuse.
static iconv_t open_decoder(const char *name) {
    iconv_t decoder = iconv_open("WCHAR_T", name);
    if ((intptr_t)decoder != -1)
        return decoder;
    if (errno == ENOMEM)
        mf_out_of_memory();
    // glibc loads most decoders from files, and gives EINVAL whatever the reason that one failed.
    fprintf(stderr,
            "metafuzz: cannot load iconv's %s decoder: it is not installed, or the process is out "
            "of memory\n",
            name);
    _Exit(3);
}

static bool is_ascii(const char *bytes, size_t length) {
    uint64_t seen = 0, word;
    size_t i = 0;
    for (; i + sizeof word <= length; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        seen |= word;
    }
    for (; i < length; i++)
        seen |= (unsigned char)bytes[i];
    return (seen & 0x8080808080808080U) == 0;
}

static void decode(mf_text *out, const encoding *from, const char *bytes, size_t length) {
    // Campaigns parse ASCII cases by the million, and opening a decoder for each would be slow.
    if (is_ascii(bytes, length)) {
        mf_text_add_bytes(out, bytes, length);
        return;
    }
    iconv_t decoder = open_decoder(from->name);
    for (char *next = (char *)bytes; length > 0;) {
        wchar_t code_points[256];
        char *end = (char *)code_points;
        size_t room = sizeof code_points;
        bool is_invalid =
            iconv(decoder, &next, &length, &end, &room) == (size_t)-1 && errno != E2BIG;
        for (const wchar_t *c = code_points; (const char *)c < end; c++)
            add_code_point(out, (uint32_t)*c);
        if (is_invalid) {
            add_code_point(out, from->reads_invalid_as_latin1 ? (unsigned char)*next : REPLACEMENT);
            size_t skipped = (size_t)mf_min(from->unit_size, (int64_t)length);
            next += skipped;
            length -= skipped;
        }
    }
    iconv_close(decoder);
}

void mf_add_decoded(mf_text *out, const char *bytes, size_t length) {
    const encoding *from = &utf8_or_latin1;
    if (length >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0)
        from = &utf16_little;
    else if (length >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0)
        from = &utf16_big;
    decode(out, from, bytes, length);
}

void mf_add_valid_utf8(mf_text *out, const char *text) {
    decode(out, &utf8, text, strlen(text));
}
