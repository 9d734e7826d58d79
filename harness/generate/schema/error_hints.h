// What the message of a refusal mentions. It reads any English message, not those of one library.
#pragma once

#include "harness/generate/draw.h"

// Further mentions of each kind are ignored.
enum { MF_MAX_ERROR_HINTS = 8 };

// What a message complains of.
typedef enum mf_topic {
    MF_TOPIC_DTYPE = 1 << 0,
    MF_TOPIC_RANK = 1 << 1,
    MF_TOPIC_SIZE = 1 << 2,
    MF_TOPIC_DIVISIBLE = 1 << 3,
    MF_TOPIC_LAYOUT = 1 << 4,
    MF_TOPIC_RANGE = 1 << 5, // of an index, a dim or a number
    MF_TOPIC_EMPTY = 1 << 6,
    MF_TOPIC_SQUARE = 1 << 7,
    MF_TOPIC_CONTENTS = 1 << 8,
    MF_TOPIC_SAME = 1 << 9,
} mf_topic;

typedef struct mf_error_hints {
    uint32_t topics;
    mf_dtype_set dtypes;
    uint32_t ranks;     // a bit for each: "4D", "a matrix"
    uint64_t arguments; // a bit for each one that is named
    int64_t numbers[MF_MAX_ERROR_HINTS];
    mf_shape shapes[MF_MAX_ERROR_HINTS];    // "[2, 3]", "(2, 3)", "2x3"
    const char *quotes[MF_MAX_ERROR_HINTS]; // in the arena
    // The words around "or" and commas, which may be choices that have no quotes. In the arena.
    const char *listed[MF_MAX_ERROR_HINTS];
    int number_count, shape_count, quote_count, listed_count;
} mf_error_hints;

void mf_read_error_hints(mf_arena *arena, const char *message, const mf_parameter *parameters,
                         int parameter_count, mf_error_hints *clues);
