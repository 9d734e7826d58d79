// Classes of ASCII characters, whatever the locale.
#pragma once

#include "core/base/base.h"

static inline bool mf_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool mf_is_name_start(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static inline bool mf_is_name_part(char c) {
    return mf_is_name_start(c) || mf_is_digit(c);
}
