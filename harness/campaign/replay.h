// Replays what earlier runs stored. Each case runs as it was found: with symbolic sizes or without.
#pragma once

#include "harness/campaign/counts.h"
#include "harness/store/baseline.h"

// Start from {0}.
typedef struct mf_replay {
    mf_finding_list findings; // for the caller to take or free
    mf_counts counts;
    // The mismatch stayed away in several new processes, on runs that went far enough to show it.
    bool is_fixed;
    bool shows_other_errors; // of a baseline's entry: its case has errors, but not the listed one
    mf_error doubt;          // why a mismatch that did not show is not called fixed
} mf_replay;

// Gives the findings that a baseline's entry stands for, if its case still shows them.
bool mf_replay_entry(const mf_judge *judge, const mf_baseline_entry *entry, mf_replay *replay,
                     mf_error *error);
// Gives the finding anew, under its stored id, if its case still shows it.
bool mf_recheck(const mf_judge *judge, const mf_catalogue *catalogue, const mf_finding *stored,
                mf_replay *replay, mf_error *error);
