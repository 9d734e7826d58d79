// Error hints are what the error message of a refused call mentions: topics, dtypes, ranks, numbers
// and names. They guide the repair of the call. The reader goes by English words, and knows no
// library's messages.
#pragma once

#include "harness/generate/draw.h"

// Further mentions of each kind are ignored.
enum { MF_MAX_ERROR_HINTS = 8 };

// What a message complains of.
typedef enum mf_error_topic {
    MF_ABOUT_DTYPE = 1 << 0,
    MF_ABOUT_RANK = 1 << 1,
    MF_ABOUT_SIZE = 1 << 2,
    MF_ABOUT_DIVISIBLE = 1 << 3,
    MF_ABOUT_LAYOUT = 1 << 4,
    MF_ABOUT_RANGE = 1 << 5, // of an index, a dim or a number
    MF_ABOUT_EMPTY = 1 << 6,
    MF_ABOUT_SQUARE = 1 << 7,
    MF_ABOUT_CONTENTS = 1 << 8,
    MF_ABOUT_SAME = 1 << 9,
} mf_error_topic;

typedef struct mf_error_hints {
    uint32_t topics; // a set of mf_error_topic
    mf_dtype_set dtypes;
    uint32_t ranks;     // a bit per rank, from words such as "4D" and "matrix"
    uint64_t arguments; // a bit per argument that the message names
    int64_t numbers[MF_MAX_ERROR_HINTS];
    mf_shape shapes[MF_MAX_ERROR_HINTS];    // "[2, 3]", "(2, 3)", "2x3"
    const char *quotes[MF_MAX_ERROR_HINTS]; // in the arena
    // The words next to "or" and commas, which may be a list of unquoted choices. They are in the
    // arena too.
    const char *listed[MF_MAX_ERROR_HINTS];
    int number_count, shape_count, quote_count, listed_count;
} mf_error_hints;

void mf_read_error_hints(mf_arena *arena, const char *message, const mf_parameter *parameters,
                         int parameter_count, mf_error_hints *hints);
