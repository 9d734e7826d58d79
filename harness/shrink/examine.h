// From a mismatch to a finding: shrink the case, find its trigger, and confirm it in a fresh
// process.
#pragma once

#include "harness/store/finding.h"

static inline bool mf_pair_is_slow(const mf_pair *pair) {
    return pair->fake->is_slow || pair->real->is_slow;
}

typedef struct mf_suspect {
    const mf_case *c;
    uint64_t key; // the mf_mismatch_key that it showed
    mf_kind kind;
    bool is_minimal; // it was shrunk before, so only its trigger is worked out again
} mf_suspect;

// Sets `*finding` to NULL if the mismatch does not show again. False means that a backend broke
// down.
bool mf_examine(const mf_pair *pair, const mf_suspect *suspect, mf_finding **finding,
                mf_error *error);

// Runs a case as it is, and sets `*finding` if it shows the mismatch `key`. A NULL `trigger` stands
// for all its traits.
bool mf_finding_from_case(const mf_pair *pair, const mf_case *c, uint64_t key,
                          const mf_trigger *trigger, mf_finding **finding, mf_error *error);

// Judges a case and appends a finding for each of its mismatches, with the case as their source.
//
bool mf_examine_case(const mf_pair *pair, const mf_case *c, bool is_minimal,
                     mf_finding_list *findings, mf_error *error);
