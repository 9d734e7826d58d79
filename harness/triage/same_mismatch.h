// The shrinker's usual predicate: a case is interesting if it shows one given mismatch. If the
// judge has an earlier build, that must also pass the case.
#pragma once

#include "harness/check/judge.h"
#include "harness/triage/shrink/predicate.h"

typedef struct mf_same_mismatch {
    mf_predicate predicate;
    const mf_judge *judge;
    uint64_t key; // as from mf_mismatch_key
    // If set, every refusal must open as the first one that was found did: one op may be refused
    // for several reasons. It starts as 0.
    uint64_t *opening;
    // If set, it records that a case passed the fake kernel's own checks and read no uninitialised
    // memory. Later ones must then do so too.
    bool *is_within_contract;
} mf_same_mismatch;

// Make it again when the judge's policy changes.
mf_same_mismatch mf_same_mismatch_as(const mf_judge *judge, uint64_t key);
