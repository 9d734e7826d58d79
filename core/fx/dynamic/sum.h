// A condition, stored as a list of terms whose sum is compared with 0. An mf_condition cannot
// serve: an mf_size holds MF_MAX_TERMS terms at most, and a mixture-of-experts graph asserts the
// sum of hundreds of `item()` results.
#pragma once

#include "core/tensor/shape_env.h"

typedef struct mf_signed_term {
    mf_size size;
    int sign;
} mf_signed_term;

typedef struct mf_sum_condition {
    MF_ARENA_LIST(mf_signed_term) terms;
    mf_relation relation; // of the sum to 0
} mf_sum_condition;

// Reads what mf_condition_parse does.
bool mf_sum_condition_parse(mf_shape_env *env, const char *text, mf_sum_condition *condition);
// Returns the sum, or NAN if it has no value.
double mf_sum_value(const mf_sum_condition *condition, const mf_binding *bindings);
// Whether the condition holds for that value of its sum.
bool mf_sum_holds(const mf_sum_condition *condition, double value);
