// Hashes that are the same on every machine and in every release, because the ids of findings are
// made from them.
#pragma once

#include "core/base/base.h"

// Folds `value` into `hash`, spreading every bit.
static inline uint64_t mf_hash_mix(uint64_t hash, uint64_t value) {
    uint64_t x = hash * 0x9e3779b97f4a7c15U + value + 0x632be59bd9b4e019U;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static inline uint64_t mf_hash_string(uint64_t hash, const char *string) {
    for (; *string; string++)
        hash = (hash ^ (unsigned char)*string) * 0x100000001b3U;
    return mf_hash_mix(hash, 0);
}
