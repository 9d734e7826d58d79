// An audit is a check that the real side makes of a custom op on its own, by running a call in
// other ways: on other layouts, in other memory, or against finite differences. docs/custom-ops.md
// lists them.
#pragma once

#include "harness/check/judge.h"

// Sets the options for the real side's run. Audits go with a fake side that has no values to give.
void mf_ask_for_audits(const mf_judge *judge, mf_arena *arena, mf_run_options *options);
// An audit may be what the real side died in. So this runs such a case again without audits, and
// takes that answer if it dies there too. False means that the backend broke down.
bool mf_place_death(const mf_judge *judge, mf_arena *arena, const mf_case *c,
                    mf_run_options options, mf_answer *real, mf_error *error);
// Turns what they found into mismatches, unless the sides differ at an earlier call.
void mf_add_audit_faults(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict);
