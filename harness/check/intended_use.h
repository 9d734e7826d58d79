// A search makes calls of a custom op that its author never meant it to take. What goes wrong on
// those is a note.
#pragma once

#include "harness/check/judge.h"

// Marks the mismatches on a call that the fake kernel's own checks refuse. If the policy takes
// those checks as the op's contract, the call is not compared, and its mismatches become one note.
// So do those of a call that departs from the seeds, if the policy asks for that, and those of a
// generated case under autocast, unless a seed calls the op so.
void mf_demote_unintended_use(const mf_judge_policy *policy, mf_arena *arena, mf_verdict *verdict);

// The real side's answer as it would be if its kernel enforced the contract. A search goes by this,
// so that it repairs such calls instead of building on them.
const mf_answer *mf_answer_within_contract(mf_arena *arena, const mf_verdict *verdict);
