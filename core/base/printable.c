#include "core/base/printable.h"

#include <stdarg.h>

#include "core/base/arena.h"
#include "core/base/unicode.h"

// In UTF-8, whose bytes sort as the code points do.
static const struct {
    const char *first, *last;
} controls[] = {
    {"\xc2\x80", "\xc2\x9f"},         // C1
    {"\xd8\x9c", "\xd8\x9c"},         // U+061C, the Arabic letter mark
    {"\xe2\x80\x8e", "\xe2\x80\x8f"}, // U+200E and U+200F, the direction marks
    {"\xe2\x80\xa8", "\xe2\x80\xae"}, // U+2028 to U+202E: separators, embeddings and overrides
    {"\xe2\x81\xa6", "\xe2\x81\xa9"}, // U+2066 to U+2069, the isolates
};

int mf_control_length(const char *at) {
    if ((unsigned char)*at < 0x80)
        return (*at && *at < ' ') || *at == '\x7f';
    for (int i = 0; i < MF_COUNT(controls); i++) {
        size_t length = strlen(controls[i].first);
        if (strncmp(at, controls[i].first, length) >= 0 &&
            strncmp(at, controls[i].last, length) <= 0)
            return (int)length;
    }
    return 0;
}

void mf_add_control_escape(mf_text *text, const char *at) {
    int length = mf_control_length(at);
    unsigned code_point = (unsigned char)*at & (length == 1 ? 0x7fU : 0x7fU >> length);
    for (int i = 1; i < length; i++)
        code_point = code_point << 6 | ((unsigned char)at[i] & 0x3fU);
    mf_text_printf(text, "\\u%04x", code_point);
}

static void add_printable(mf_text *text, const char *string, char newline) {
    mf_text valid = {0};
    mf_add_valid_utf8(&valid, string);
    for (const char *at = mf_text_string(&valid); *at;) {
        int length = mf_control_length(at);
        if (length == 0)
            mf_text_add_char(text, *at++);
        else
            mf_text_add_char(text, *at == '\n' ? newline : *at == '\t' ? ' ' : '?');
        at += length;
    }
    mf_text_free(&valid);
}

void mf_add_printable(mf_text *text, const char *string) {
    add_printable(text, string, ' ');
}

void mf_add_printable_lines(mf_text *text, const char *lines) {
    add_printable(text, lines, '\n');
}

bool mf_is_printable(const char *string) {
    mf_text printable = {0};
    mf_add_printable(&printable, string);
    bool is_same = strcmp(string, mf_text_string(&printable)) == 0;
    mf_text_free(&printable);
    return is_same;
}

void mf_print_line(FILE *out, const char *format, ...) {
    mf_arena arena = {0};
    mf_text line = {0};
    va_list arguments;
    va_start(arguments, format);
    mf_add_printable(&line, mf_arena_vprintf(&arena, format, arguments));
    va_end(arguments);
    fprintf(out, "%s\n", mf_text_string(&line));
    mf_text_free(&line);
    mf_arena_free(&arena);
}
