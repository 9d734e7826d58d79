// The paths that `repro` and `shrink` are given, sorted by what they hold.
#pragma once

#include "cli/invocation.h"

// Start from {cli}.
typedef struct mf_sources {
    mf_invocation *cli;
    mf_words case_paths, baseline_paths;
    struct {
        mf_folder *items;
        int count, capacity;
    } campaigns;
    mf_finding_list stored;
    mf_origin recorded; // by the first path that records its backends
    const char *recorded_by;
} mf_sources;

// Sorts the command's paths, and sets the options that the user left to what the paths record.
// Recorded code is subject to cli/trust.h.
mf_exit mf_read_sources(mf_sources *sources);
// Adds the campaigns' findings to `stored`. Call it once the backends are open.
mf_exit mf_read_campaigns(mf_sources *sources);
void mf_sources_free(mf_sources *sources);
