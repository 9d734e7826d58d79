// An audit is a check that the real side makes of a custom op on its own, by running a call in
// other ways: on other layouts, in other memory, or against finite differences.
// docs/reference/audits.md lists them.
#pragma once

#include "harness/check/judge.h"

// Runs the cases on the real side, with audits if the fake side has no values to give. False means
// that a backend broke down.
bool mf_run_with_audits(const mf_judge *judge, mf_arena *arena, const mf_case *const *cases,
                        int count, mf_run_options options, mf_answer *real, mf_error *error);
// Whether this is a crash or a hang that only an audit meets.
bool mf_is_death_in_audit(const mf_mismatch *mismatch);
// Turns what the audits found into mismatches, unless the sides differ at an earlier call.
void mf_add_audit_faults(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict);
