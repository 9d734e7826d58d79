// Colours and widths of text for a terminal.
#pragma once

#include "core/base/text.h"

#define MF_BOLD "\033[1m"
#define MF_RED "\033[31m"
#define MF_PLAIN "\033[0m"

// Cuts what follows `start` to `longest` bytes, ending in "...", without splitting a UTF-8
// character.
static inline void mf_shorten(mf_text *text, size_t start, size_t longest) {
    if (text->length - start <= longest)
        return;
    size_t end = start + longest - 3;
    while (end > start && ((unsigned char)text->data[end] & 0xc0U) == 0x80)
        end--;
    mf_text_set_length(text, end);
    mf_text_add(text, "...");
}
