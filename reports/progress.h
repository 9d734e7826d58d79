// What a campaign shows on standard error while it runs: one live line on a terminal, a line a
// minute elsewhere.
#pragma once

#include "reports/summary.h"

typedef struct mf_progress {
    bool is_terminal, has_live_line;
    double last_line; // campaign seconds
    int announced;
} mf_progress;

mf_progress mf_progress_start(const mf_origin *origin, const mf_campaign *campaign,
                              const char *engine, uint64_t seed, int earlier_runs);
void mf_progress_update(mf_progress *progress, const mf_campaign *campaign);
// Names the first few new errors as they are saved.
void mf_progress_announce(mf_progress *progress, const mf_finding *finding);
void mf_progress_end(mf_progress *progress);

// Whether `fd` is a terminal that takes escape sequences.
bool mf_is_terminal(int fd);
