// Replays what earlier runs stored. Each case runs as it was found: with symbolic sizes or without.
#pragma once

#include "harness/campaign/counts.h"
#include "harness/store/baseline.h"

// Start from {0}.
typedef struct mf_replay {
    mf_finding_list findings; // for the caller to take or free
    mf_counts counts;
    // The case ran far enough to show the stored mismatch. Only then does its absence mean that it
    // is fixed.
    bool is_conclusive;
} mf_replay;

// Gives a finding for each mismatch of a baseline's entry.
bool mf_replay_entry(const mf_judge *judge, const mf_baseline_entry *entry, mf_replay *replay,
                     mf_error *error);
// Gives the finding anew, under its stored id, if its case still shows it.
bool mf_recheck(const mf_judge *judge, const mf_catalogue *catalogue, const mf_finding *stored,
                mf_replay *replay, mf_error *error);
