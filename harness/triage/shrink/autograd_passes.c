// Passes that take away autocast, tangents and the need for gradients.
#include "harness/triage/shrink/shrinker.h"

static bool is_differentiated(const mf_case *c, int input) {
    for (const mf_call *call = c->calls; call < c->calls + c->call_count; call++) {
        const mf_value *inputs =
            mf_is_grad(call) && !call->misfit ? &call->args[MF_GRAD_INPUTS] : NULL;
        for (int i = 0; inputs && inputs->kind == MF_VALUE_LIST && i < inputs->count; i++) {
            const mf_value *item = &inputs->items[i];
            if (item->kind == MF_VALUE_REF && item->ref.is_input && item->ref.index == input)
                return true;
        }
    }
    return false;
}

void mf_shrink_autograd(mf_shrinker *s) {
    if (s->best->has_autocast) {
        mf_case *draft = mf_draft(s);
        draft->has_autocast = false;
        mf_try_draft(s, draft);
    }
    if (mf_has_trait(s->traits, MF_TRAIT_TANGENT))
        mf_try_draft(s, mf_draft_with_plain_arguments(s, s->best->call_count - 1, UINT64_MAX));
    for (int i = 0; i < s->best->input_count; i++) {
        if (!s->best->inputs[i].requires_grad || is_differentiated(s->best, i))
            continue;
        mf_case *draft = mf_draft(s);
        draft->inputs[i].requires_grad = false;
        mf_try_draft(s, draft);
    }
}
