// What a campaign or a replay shows on standard error while it runs: one live line on a terminal, a
// line a minute elsewhere.
#pragma once

#include "reports/summary.h"

typedef struct mf_progress {
    bool is_terminal, has_live_line;
    double last_line;     // on mf_now's clock
    const char *activity; // the title of the current one
    double activity_started;
    bool has_shown_activity;
    int announced;
    const mf_origin *origin; // of a campaign
} mf_progress;

mf_progress mf_progress_new(void);
// Also says what the campaign is about to do.
mf_progress mf_progress_start(const mf_origin *origin, const mf_campaign *campaign,
                              const char *engine, uint64_t seed, int earlier_runs);
// Call these two often. A activity that is over within a second or so shows nothing.
void mf_progress_show_activity(mf_progress *progress, const mf_activity *activity);
void mf_progress_update(mf_progress *progress, const mf_campaign *campaign);
// Call this often while a backend warms up.
void mf_progress_show_warm_up(mf_progress *progress, const char *backend);
// Names the first few findings that fail the run, as they are saved.
void mf_progress_announce(mf_progress *progress, const mf_finding *finding);
// Makes room for other output.
void mf_progress_clear(mf_progress *progress);
void mf_progress_end(mf_progress *progress);

// Whether `fd` is a terminal that takes escape sequences.
bool mf_is_terminal(int fd);
