// Turns a valid call into a test of its gradient, or of autocast.
#pragma once

#include "harness/generate/generate.h"

// Whether autograd could differentiate a call of `op`, to judge by its schema.
bool mf_may_be_differentiable(const mf_op *op);

// Makes some floating inputs of the case's only call require grad. An in-place call then works on a
// clone, since autograd refuses to write to a leaf.
void mf_require_grad(const mf_maker *maker, mf_case *c);
// Appends `grad` of some outputs of the last call that require it, mostly with tangents of drawn
// layouts. `known` is a real backend's answer to the case. Nothing changes if no output requires
// grad.
void mf_append_grad(const mf_maker *maker, mf_case *c, const mf_answer *known);

// Makes the case run under autocast, in the dtype of the op's seeds if they have one.
void mf_draw_autocast(const mf_maker *maker, mf_case *c);
