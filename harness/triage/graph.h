// From a printed graph to its findings.
#pragma once

#include "harness/triage/finding.h"

// Sees the verdict on each segment of the graph, before its mismatches are examined.
typedef struct mf_segment_watcher {
    void (*see)(void *context, const mf_verdict *verdict);
    void *context;
    // Hears of a mismatch that did not show again; or NULL.
    void (*see_unconfirmed)(void *context, const char *file, int line);
} mf_segment_watcher;

// Judges every call, until the policy's deadline. A mismatch that each layer of a model repeats, or
// that `findings` has from the same file, is one finding with several hits.
bool mf_examine_graph(const mf_judge *judge, const mf_case *graph, mf_segment_watcher watcher,
                      mf_finding_list *findings, mf_error *error);
