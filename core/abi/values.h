// Converts between our own values and those of the public headers, which must not change when ours
// do.
#pragma once

#include "core/tensor/shape_env.h"
#include "core/tensor/value.h"
#include "include/metafuzz/infer.h"

// In the public headers, a symbolic size is a placeholder: a large negative integer that stands for
// one expression. They lie far apart, so that arithmetic on one is unlikely to give another. The
// first, METAFUZZ_NO_SIZE, is the invalid size.
enum { MF_PLACEHOLDER_SPACING = 1 << 20 };

static inline bool mf_is_placeholder(int64_t abi) {
    uint64_t distance = (uint64_t)abi - (uint64_t)METAFUZZ_NO_SIZE;
    return distance / MF_PLACEHOLDER_SPACING <= INT32_MAX && distance % MF_PLACEHOLDER_SPACING == 0;
}

static inline int64_t mf_size_to_abi(mf_size size) {
    if (mf_size_is_int(size))
        return size.value;
    int64_t place = mf_size_is_invalid(size) ? 0 : mf_size_serial(size) + 1;
    return METAFUZZ_NO_SIZE + place * MF_PLACEHOLDER_SPACING;
}

// A placeholder that `env` did not make gives the invalid size. With no `env`, every
// number is a plain integer.
static inline mf_size mf_size_from_abi(const mf_shape_env *env, int64_t abi) {
    if (!mf_is_placeholder(abi) || !env)
        return mf_int(abi);
    return mf_size_with_serial(env, (abi - METAFUZZ_NO_SIZE) / MF_PLACEHOLDER_SPACING - 1);
}

// An atom is any value but a tensor or a list.
metafuzz_value mf_atom_to_abi(mf_arena *arena, const mf_value *value);
// Returns false for a value that a case cannot hold.
bool mf_atom_from_abi(mf_arena *arena, const mf_shape_env *env, const metafuzz_value *abi,
                      mf_value *value);
metafuzz_value mf_abi_new_list(mf_arena *arena, int32_t count);
bool mf_abi_is_list(const metafuzz_value *abi);

static inline bool mf_abi_is_dtype(int64_t dtype) {
    return dtype >= 0 && dtype < MF_DTYPE_COUNT;
}

static inline bool mf_abi_is_rank(int32_t rank) {
    return rank >= 0 && rank <= MF_MAX_RANK;
}
