#include "harness/triage/unsupported.h"

#include "core/base/memory.h"
#include "harness/triage/examine.h"

typedef struct single_call {
    mf_arena *arena;
    mf_case *c;
} single_call;

// The call's arguments were never computed, so their metadata is unknown. Any value of the right
// type is enough to show that the op has no kernel.
static void replace_with_placeholder(mf_value *ref, int argument, void *context) {
    single_call *single = context;
    const mf_call *call = &single->c->calls[0];
    const mf_type *type = call->misfit ? NULL : &call->op->schema.arguments[argument].type;
    if (type && type->is_list && ref == &call->args[argument]) {
        *ref = mf_value_list(single->arena, 1);
        ref = ref->items;
    }
    mf_input tensor = mf_input_contiguous(MF_F32, 1, (int64_t[]){1});
    *ref = type && type->base != MF_TYPE_TENSOR
               ? mf_value_int(1)
               : mf_value_input(mf_case_add_input(single->arena, single->c, &tensor));
}

static const mf_case *call_alone(mf_arena *arena, const mf_call *call) {
    mf_call bare = *call;
    bare.expectation_count = 0;
    single_call single = {arena, mf_case_clone(arena, &(mf_case){.calls = &bare, .call_count = 1})};
    mf_call_visit_refs(&single.c->calls[0], replace_with_placeholder, &single);
    return single.c;
}

static bool is_first_use(const mf_case *c, int call) {
    for (int i = 0; i < call; i++) {
        if (strcmp(mf_call_op_name(&c->calls[i]), mf_call_op_name(&c->calls[call])) == 0)
            return false;
    }
    return true;
}

bool mf_examine_unsupported(const mf_judge *judge, const mf_case *c, int first,
                            mf_finding_list *findings, mf_error *error) {
    mf_arena arena = {0};
    bool ok = true;
    for (int i = first; ok && i < c->call_count; i++) {
        const mf_call *call = &c->calls[i];
        if ((call->op && judge->pair.fake->supports(judge->pair.fake, call->op)) ||
            !is_first_use(c, i))
            continue;
        mf_mismatch missing_kernel = {MF_KIND_UNSUPPORTED, .operand = MF_NONE, .slot = MF_NONE};
        mf_suspect suspect = {call_alone(&arena, call), .kind = missing_kernel.kind};
        suspect.key = mf_mismatch_key(suspect.c, &missing_kernel);
        mf_finding *finding;
        ok = mf_examine(judge, &suspect, &finding, error);
        if (finding) {
            mf_finding_set_source(finding, c->name, c->file, call->line);
            *MF_PUSH(findings) = finding;
        }
    }
    mf_arena_free(&arena);
    return ok;
}
