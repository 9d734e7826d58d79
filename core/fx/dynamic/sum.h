// A condition as a comparison of a sum with 0. An mf_size holds a few dozen terms at most, whereas
// a mixture of experts asserts what hundreds of items add up to.
#pragma once

#include "core/case/text/parser.h"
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
