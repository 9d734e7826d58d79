// From a mismatch to a finding: shrink the case, find its trigger, and confirm it in a fresh
// process.
#pragma once

#include "harness/triage/finding.h"

// A mismatch that has been seen once, and not yet shrunk or confirmed.
typedef struct mf_suspect {
    const mf_case *c;
    uint64_t key; // the mf_mismatch_key that it showed
    mf_kind kind;
    bool is_minimal; // it was shrunk before, so only its trigger is worked out again
} mf_suspect;

// Sets `*finding` to NULL if the mismatch does not show again. False means that a backend broke
// down.
bool mf_examine(const mf_judge *judge, const mf_suspect *suspect, mf_finding **finding,
                mf_error *error);

// The finding for a verdict's mismatch `key`, unshrunk; NULL if there is none. A NULL `trigger`
// stands for all its traits.
mf_finding *mf_finding_in(const mf_judge *judge, const mf_verdict *verdict, uint64_t key,
                          const mf_trigger *trigger);

// Appends a finding for each mismatch in the verdict on `c`, with that case as their source.
bool mf_examine_verdict(const mf_judge *judge, const mf_case *c, const mf_verdict *verdict,
                        bool is_minimal, mf_finding_list *findings, mf_error *error);
// Judges the case first.
bool mf_examine_case(const mf_judge *judge, const mf_case *c, bool is_minimal,
                     mf_finding_list *findings, mf_error *error);
