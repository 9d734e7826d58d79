#include "core/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"

char *mf_text_reserve(mf_text *text, size_t length) {
    if (text->length + length >= text->capacity) {
        size_t capacity = 2 * (text->length + length) + 64;
        text->data = text->arena ? memcpy(mf_arena_alloc(text->arena, capacity),
                                          mf_text_string(text), text->length)
                                 : mf_realloc(text->data, capacity);
        text->capacity = capacity;
        text->data[text->length] = '\0';
    }
    return text->data + text->length;
}

void mf_text_set_length(mf_text *text, size_t length) {
    text->length = length;
    if (text->data)
        text->data[length] = '\0';
}

void mf_text_add_int(mf_text *text, int64_t value) {
    if (value >= 0 && value < 10) {
        mf_text_add_char(text, (char)('0' + value));
        return;
    }
    char digits[24];
    size_t start = sizeof digits;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        digits[--start] = '-';
    mf_text_add_bytes(text, digits + start, sizeof digits - start);
}

void mf_text_printf(mf_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)mf_max(0, vsnprintf(NULL, 0, format, arguments));
    va_end(arguments);
    char *end = mf_text_reserve(text, length);
    va_start(arguments, format);
    vsnprintf(end, length + 1, format, arguments);
    va_end(arguments);
    mf_text_set_length(text, text->length + length);
}

void mf_text_clear(mf_text *text) {
    mf_text_set_length(text, 0);
}

void mf_text_free(mf_text *text) {
    if (!text->arena)
        free(text->data);
    *text = (mf_text){0};
}

bool mf_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool mf_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}
