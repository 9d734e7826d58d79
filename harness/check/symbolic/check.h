// Checks a symbolic run on inputs other than the traced ones.
#pragma once

#include "harness/check/judge.h"

// Takes the verdict on a trace. If it has no mismatch, this draws other inputs, counts how many
// pass and fail the guard, and stores the worst mismatch on them in `verdict`. For `guard` and
// `specialized`, the verdict's case is then the traced one with `rerun_inputs` set. For other kinds
// it is the redrawn case, which shows the mismatch alone. Earlier answers of both backends stay
// valid. False means that a backend broke down.
bool mf_check_other_inputs(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict,
                           mf_error *error);
