#include "core/case/autograd.h"

int mf_subject_of(const mf_case *c, int call) {
    const mf_call *grad = &c->calls[call];
    if (!mf_is_grad(grad) || grad->misfit)
        return call;
    const mf_value *output = &grad->args[MF_GRAD_OUTPUTS];
    if (output->kind == MF_VALUE_LIST && output->count > 0)
        output = output->items;
    return output->kind == MF_VALUE_REF && !output->ref.is_input ? output->ref.index : call;
}

bool mf_uses_autograd_or_autocast(const mf_case *c) {
    for (int i = 0; i < c->input_count; i++) {
        if (c->inputs[i].requires_grad)
            return true;
    }
    return c->has_autocast;
}
