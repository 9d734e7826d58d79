// The worker processes of a campaign. A job whose worker dies runs again, so no result is lost.
#pragma once

#include "harness/campaign/messages.h"

typedef struct mf_job {
    mf_text tasks, events;
    bool is_done;
    bool is_search; // its tasks look for new mismatches
} mf_job;

typedef struct mf_pool mf_pool;

// Workers start when they are first needed.
mf_pool *mf_pool_new(const mf_campaign *campaign);
// Kills the workers.
void mf_pool_free(mf_pool *pool);
bool mf_pool_has_room(const mf_pool *pool);
// Hands a job to an idle worker. It must stay where it is until it is done.
bool mf_pool_start(mf_pool *pool, mf_job *job, mf_error *error);
// Ends the running search jobs, except those in which a seed has shown a mismatch. Their cases are
// not counted.
void mf_pool_cancel_searches(mf_pool *pool);
// Waits until a job is done, a signal arrives or the time is up.
bool mf_pool_wait(mf_pool *pool, int timeout_ms, mf_error *error);
