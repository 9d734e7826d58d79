// Converts between metafuzz's own types and those of the plugin ABI, which must not change when
// ours do.
#pragma once

#include "harness/generate/generate.h"
#include "include/metafuzz/plugin.h"

// One op of a plugin.
typedef struct mf_plugin_op {
    mf_custom_generator generator; // first, so that a pointer to it casts to this struct
    const metafuzz_op *declared;
    mf_schema schema; // the one that its kernels were written for
    bool takes_numbers;
    bool is_real;
    metafuzz_kernel *kernel; // the real or the fake one, by `is_real`; may be NULL
} mf_plugin_op;

// call.c
mf_status mf_plugin_call(const mf_plugin_op *op, mf_frame *frame);
// generate.c: an mf_custom_generator's function.
bool mf_plugin_generate(const mf_custom_generator *generator, const mf_maker *maker, mf_case *c,
                        const mf_op *op);

// values.c. An atom is any value but a tensor or a list. An integer must not be symbolic.
metafuzz_value mf_plugin_atom_to_abi(mf_arena *arena, const mf_value *value);
// Returns false for a value that a case cannot hold.
bool mf_plugin_atom_from_abi(mf_arena *arena, const metafuzz_value *abi, mf_value *value);
metafuzz_value mf_plugin_new_list(mf_arena *arena, int32_t count);
bool mf_plugin_is_list(const metafuzz_value *abi);

static inline bool mf_plugin_is_dtype(int64_t dtype) {
    return dtype >= 0 && dtype < MF_DTYPE_COUNT;
}

static inline bool mf_plugin_is_rank(int32_t rank) {
    return rank >= 0 && rank <= MF_MAX_RANK;
}
