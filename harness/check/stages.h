// Finds the first stage of a compiler that is wrong on a case, by running the case on the earlier
// ones.
#pragma once

#include "harness/check/judge.h"

// Sets the `stage` of every mismatch of the fake side.
bool mf_name_stages(const mf_judge *judge, mf_arena *arena, mf_verdict *verdicts, int count,
                    mf_error *error);

// Fills `traced` with the first stage's verdict on each verdict's case.
bool mf_judge_first_stage(const mf_judge *judge, mf_arena *arena, mf_verdict *const *verdicts,
                          int count, mf_verdict *traced, mf_error *error);

// The mismatch in an earlier stage's verdict that could lead to one of this kind in that call of a
// later stage, or NULL.
const mf_mismatch *mf_find_origin(const mf_verdict *earlier, mf_kind kind, int call);

static inline mf_backend *mf_first_stage(mf_backend *backend) {
    return backend->previous_stage ? mf_first_stage(backend->previous_stage) : backend;
}
