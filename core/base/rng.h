// Seeded random numbers. C does not fix the order in which a call's arguments are evaluated, so
// draw at most once per expression: a seed must give the same run under every compiler.
#pragma once

#include "core/base/hash.h"

typedef struct mf_rng {
    uint64_t state;
} mf_rng;

static inline mf_rng mf_rng_seeded(uint64_t seed, uint64_t stream) {
    return (mf_rng){mf_hash_mix(mf_hash_mix(0, seed), stream)};
}

static inline uint64_t mf_rng_next(mf_rng *rng) {
    return mf_hash_mix(rng->state++, 0);
}

// Uniform in [0, count), for a positive count.
static inline int mf_rng_below(mf_rng *rng, int count) {
    return (int)(((mf_rng_next(rng) >> 32) * (uint64_t)count) >> 32);
}

// Uniform in [low, high]; `low` when the range is empty.
static inline int64_t mf_rng_between(mf_rng *rng, int64_t low, int64_t high) {
    if (high <= low)
        return low;
    uint64_t span = (uint64_t)high - (uint64_t)low + 1, drawn = mf_rng_next(rng);
    return (int64_t)((uint64_t)low + (span ? drawn % span : drawn));
}

static inline bool mf_rng_percent(mf_rng *rng, int percent) {
    return mf_rng_below(rng, 100) < percent;
}

// Uniform in [0, 1).
static inline double mf_rng_unit(mf_rng *rng) {
    return (double)(mf_rng_next(rng) >> 11) * 0x1p-53;
}

#define MF_RNG_PICK(rng, array) ((array)[mf_rng_below(rng, MF_COUNT(array))])
