// Between metafuzz's own types and those of the plugin ABI, which must not change when ours do.
#pragma once

#include "harness/generate/generate.h"
#include "include/metafuzz/plugin.h"

// One op of a plugin.
typedef struct mf_plugin_op {
    mf_custom_generator generator; // first, so that its function can find the rest
    const metafuzz_op *declared;
    mf_schema schema; // the one that its kernels were written for
    bool takes_numbers;
    bool is_real;
    metafuzz_kernel *kernel; // of that side; may be NULL
} mf_plugin_op;

// call.c
mf_status mf_plugin_call(const mf_plugin_op *op, mf_frame *frame);
// generate.c: an mf_custom_generator's function.
bool mf_plugin_generate(const mf_custom_generator *generator, const mf_maker *maker, mf_case *c,
                        const mf_op *op);

// values.c. Both are for values other than tensors and lists, whose integers are plain.
metafuzz_value mf_plugin_show_atom(mf_arena *arena, const mf_value *value);
// False if the value is none that a case could hold.
bool mf_plugin_take_atom(mf_arena *arena, const metafuzz_value *shown, mf_value *value);
metafuzz_value mf_plugin_new_list(mf_arena *arena, int32_t count);
bool mf_plugin_is_list(const metafuzz_value *shown);

static inline bool mf_plugin_is_dtype(int64_t dtype) {
    return dtype >= 0 && dtype < MF_DTYPE_COUNT;
}

static inline bool mf_plugin_is_rank(int32_t rank) {
    return rank >= 0 && rank <= MF_MAX_RANK;
}
