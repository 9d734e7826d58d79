// Replays what earlier runs stored. Each case runs as it was found: with symbolic sizes or without.
// It is added to `counts`, unless that is NULL.
#pragma once

#include "harness/campaign/counts.h"
#include "harness/store/baseline.h"

// Appends a finding for each mismatch of a baseline's entry.
bool mf_replay_entry(const mf_pair *pair, const mf_baseline_entry *entry, mf_counts *counts,
                     mf_finding_list *findings, mf_error *error);
// Appends the finding anew, under its stored id, if its case still shows it.
bool mf_recheck(const mf_pair *pair, const mf_catalogue *catalogue, const mf_finding *stored,
                mf_counts *counts, mf_finding_list *findings, mf_error *error);
