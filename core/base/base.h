// The standard headers, macros and limits that every file needs.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MF_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MF_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { MF_MAX_RANK = 12 };

static inline int64_t mf_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t mf_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}
