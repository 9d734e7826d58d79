// A growing byte string. A zeroed mf_text is empty and ready for use.
#pragma once

#include "core/base/arena.h"

typedef struct mf_text {
    char *data; // NUL-terminated once anything is added
    size_t length, capacity;
    mf_arena *arena; // if set, the text grows there, and need not be freed
} mf_text;

void mf_text_add_int(mf_text *text, int64_t value);
void mf_text_printf(mf_text *text, const char *format, ...) MF_PRINTF(2);
// Makes room for `length` more bytes and returns where they go; mf_text_set_length keeps them.
char *mf_text_reserve(mf_text *text, size_t length);
void mf_text_set_length(mf_text *text, size_t length);
void mf_text_clear(mf_text *text);
void mf_text_free(mf_text *text);

static inline void mf_text_add_bytes(mf_text *text, const void *bytes, size_t length) {
    char *end = text->length + length < text->capacity ? text->data + text->length
                                                       : mf_text_reserve(text, length);
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
    text->length += length;
}

static inline void mf_text_add(mf_text *text, const char *string) {
    mf_text_add_bytes(text, string, strlen(string));
}

static inline void mf_text_add_char(mf_text *text, char c) {
    mf_text_add_bytes(text, &c, 1);
}

static inline const char *mf_text_string(const mf_text *text) {
    return text->data ? text->data : "";
}

bool mf_starts_with(const char *string, const char *prefix);
bool mf_ends_with(const char *string, const char *suffix);
