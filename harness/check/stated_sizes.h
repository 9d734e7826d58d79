// Gives values to the names that annotations use for data-dependent sizes, such as `u0`.
#pragma once

#include "harness/backend/answer.h"

// Binds each size that is annotated with a bare name to the first value found for that name. That
// is the size of `tensor`, or if there is no such tensor a small one. `*names` starts as NULL.
void mf_bind_size_names(mf_arena *arena, mf_shape_env **names, const mf_expectation *expected,
                        const mf_observed *tensor);
// Evaluates an annotated number. Returns false for a formula with an unbound name.
bool mf_stated_value(mf_shape_env *names, mf_stated stated, int64_t *value);
// Whether a size of one of the call's annotations is a formula.
bool mf_states_a_formula(const mf_call *call);
