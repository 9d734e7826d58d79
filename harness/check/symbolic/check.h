// Checks a symbolic run on inputs other than the traced ones.
#pragma once

#include "harness/check/judge.h"

// Takes the verdict on a trace. If that is clean, redraws the inputs, counts guard hits and misses,
// and leaves in `verdict` the worst that they show. Its case is then the traced one with
// `rerun_inputs`, for `guard` and `specialized`, or else the redrawn one, which is wrong by itself.
// Earlier answers of both backends stay valid. False means that a backend broke down.
bool mf_check_other_inputs(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict,
                           mf_error *error);
