// Runs code that was compiled with dynamic shapes on other inputs that pass its guard.
#pragma once

#include "harness/check/judge.h"

// Each verdict is that of a symbolic run. One that has no mismatch may get a `guard` mismatch, or
// become the verdict on other inputs that are wrong even when compiled for.
bool mf_check_compiled_reruns(const mf_judge *judge, mf_arena *arena, mf_verdict *verdicts,
                              int count, mf_error *error);
