// From a mismatch to a finding: shrink the case, find its trigger, confirm it in a fresh
// process, and diagnose it.
#pragma once

#include "harness/triage/finding.h"

// A mismatch that has been seen once, and not yet shrunk or confirmed.
typedef struct mf_suspect {
    const mf_case *c;
    uint64_t key; // the mf_mismatch_key that it showed
    mf_kind kind;
    mf_history history;
    bool is_nearly_minimal; // only calls and traits are taken from it, and it needs no new process
} mf_suspect;

// Sets `*finding` to NULL if the mismatch does not show again. False means that a backend broke
// down.
bool mf_examine(const mf_judge *judge, const mf_suspect *suspect, mf_finding **finding,
                mf_error *error);

// The trigger of a case that was shrunk before. Only the real side is asked, so a fake side that
// has broken since cannot widen it. This invalidates the verdict.
bool mf_trigger_of_minimal(const mf_judge *judge, const mf_verdict *verdict,
                           const mf_mismatch *mismatch, mf_trigger *trigger, mf_error *error);

// Appends a finding for each mismatch in the verdict on `c`, with that case as their source.
bool mf_examine_verdict(const mf_judge *judge, const mf_case *c, const mf_verdict *verdict,
                        bool is_nearly_minimal, mf_finding_list *findings, mf_error *error);
// Judges the case first.
bool mf_examine_case(const mf_judge *judge, const mf_case *c, bool is_nearly_minimal,
                     mf_finding_list *findings, mf_error *error);
