// Gradients and autocast in a case.
#pragma once

#include "core/case/case.h"

// The op behind `grad(outputs, inputs, grad_outputs=None)`, which is torch.autograd.grad.
#define MF_GRAD_OP "autograd.grad.default"

enum { MF_GRAD_OUTPUTS, MF_GRAD_INPUTS, MF_GRAD_TANGENTS }; // its arguments

// Testing one letter first saves a strcmp on nearly every call.
static inline bool mf_is_grad(const mf_call *call) {
    return call->op && call->op->name[1] == 'u' && strcmp(call->op->name, MF_GRAD_OP) == 0;
}

// Returns the call that a mismatch in call number `call` is attributed to. For `grad` that is the
// forward call which made its first output, and otherwise the call itself.
int mf_subject_of(const mf_case *c, int call);

// The subject of the last call. The case must have a call.
static inline mf_call *mf_last_subject(const mf_case *c) {
    return &c->calls[mf_subject_of(c, c->call_count - 1)];
}

// Whether an input requires grad, or the case runs under autocast.
bool mf_uses_autograd_or_autocast(const mf_case *c);
