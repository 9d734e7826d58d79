// Checks type promotion on the real side: a case must give the same results as its promoted form,
// in which the implicit casts are written out.
#pragma once

#include "harness/check/judge.h"
#include "harness/check/promote/promote.h"

// Adds to `verdict` the first difference in dtypes, sizes or values, if the policy asks for this
// check and the sides agree. False means that the backend broke down.
bool mf_check_promotion(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict,
                        mf_error *error);
