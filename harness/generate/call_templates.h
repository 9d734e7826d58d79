// Helpers with which generators add simple calls to a program.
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

// Inserts a call of the op `name` before the last call. Returns its arguments, all omitted, and
// sets `result` to its result.
static inline mf_value *mf_insert_before_last(mf_arena *arena, mf_case *c, const char *name,
                                              mf_value *result) {
    int place = c->call_count - 1;
    mf_call last = c->calls[place];
    c->call_count = place;
    mf_value *args = mf_case_add_call(arena, c, mf_catalogue_find(last.op->catalogue, name))->args;
    *mf_case_add_call(arena, c, NULL) = last;
    *result = mf_value_result(place, MF_WHOLE);
    return args;
}
