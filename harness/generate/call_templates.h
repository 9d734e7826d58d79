// Simple calls that generators append to a program.
#pragma once

#include "core/case/case.h"

// A call on one tensor, followed by integers.
typedef struct mf_call_template {
    const char *op;
    int count;
    int64_t integers[4];
} mf_call_template;

// Appends the call of `op`, which the template names, and returns its result.
static inline mf_value mf_append_template(mf_arena *arena, mf_case *c, const mf_op *op,
                                          const mf_call_template *template, mf_value tensor) {
    mf_call *call = mf_case_add_call(arena, c, op);
    call->args[0] = tensor;
    for (int i = 0; i < template->count; i++)
        call->args[1 + i] = mf_value_int(template->integers[i]);
    return mf_value_result(c->call_count - 1, MF_WHOLE);
}
