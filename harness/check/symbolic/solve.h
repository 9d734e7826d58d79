// Searches for values of the backed symbols that meet some conditions.
#pragma once

#include "core/base/rng.h"
#include "core/tensor/shape_env.h"

// Changes as few of `bindings` as it easily can, within the symbols' ranges, until every condition
// holds. False if it gave up, which does not show that there is no solution.
bool mf_solve(const mf_shape_env *shapes, const mf_condition *conditions, int count, mf_rng *rng,
              mf_binding *bindings);
