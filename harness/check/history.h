// Tells regressions from old bugs. The only evidence is that this very case passed before.
#pragma once

#include "harness/check/judge.h"

// Sets the history of each mismatch, from the judge's earlier build and its policy's record. Adds a
// mismatch where the fake side gives up on a call that it used to answer. False means that a
// backend broke down.
bool mf_check_history(const mf_judge *judge, mf_arena *arena, mf_verdict *verdicts, int count,
                      mf_error *error);

// Whether `other`, on the same call, keeps the comparison from reaching a mismatch of this kind.
bool mf_could_hide(const mf_mismatch *other, mf_kind kind);
