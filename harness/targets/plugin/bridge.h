// Calls a plugin's kernels and generators through its ABI.
#pragma once

#include "core/abi/values.h"
#include "harness/generate/generate.h"

// One op of a plugin.
typedef struct mf_plugin_op {
    mf_custom_generator generator; // first, so that a pointer to it casts to this struct
    const metafuzz_op *declared;
    mf_schema schema; // the one that its kernels were written for
    bool takes_numbers, aborts_refuse;
    bool is_real;
    metafuzz_kernel *kernel; // the real or the fake one, by `is_real`; may be NULL
} mf_plugin_op;

// call.c
mf_status mf_plugin_call(const mf_plugin_op *op, mf_frame *frame);
// generate.c: an mf_custom_generator's function.
bool mf_plugin_generate(const mf_custom_generator *generator, const mf_maker *maker, mf_case *c,
                        const mf_op *op);
