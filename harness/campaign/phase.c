#include "harness/campaign/phase.h"

#include "harness/campaign/triage_queue.h"

enum {
    PROGRESS_MS = 100,
    FIRST_LAG = 4,
    COSTLY_JOBS_PER_NOTE = 8, // on a costly backend, shrinking notes must not crowd out the search
};

static bool plan_job(mf_phase *p, mf_job *job) {
    mf_campaign *campaign = p->campaign;
    bool is_costly = mf_pair_is_costly(&campaign->settings.judge.pair),
         is_late = is_costly && mf_campaign_must_stop(campaign);
    mf_text_clear(&job->tasks);
    job->is_search = false;
    if (mf_triage_queue_plan(campaign->triage,
                             !is_costly || (!is_late && p->started % COSTLY_JOBS_PER_NOTE == 0),
                             &job->tasks))
        return true;
    if (!(p->is_search && mf_campaign_must_stop(campaign)) && p->plan(p, &job->tasks)) {
        job->is_search = p->is_search;
        return true;
    }
    return !is_late && mf_triage_queue_plan(campaign->triage, true, &job->tasks);
}

// Whether to cancel the running searches. A kernel's first call may compile for minutes, so a run
// waits until it has compared something.
static bool is_overdue(const mf_campaign *campaign) {
    return campaign->deadline > 0 && mf_now() > campaign->deadline + MF_GRACE_SECONDS &&
           campaign->counts.valid > 0;
}

// How many jobs may be planned ahead of the applied results. It starts small and grows, so that
// even a short run has feedback. A slow side's job takes seconds, so its lag grows more slowly.
static int64_t lag_of(const mf_phase *p) {
    int jobs_per_step = mf_is_slow(p->campaign->settings.judge.pair.fake) ? 16 : 2;
    return mf_min(MF_JOB_LAG, FIRST_LAG + p->applied / jobs_per_step);
}

// Results are applied only when no further job can be planned without them, never because they
// happen to be ready: that is what makes a run repeatable.
static bool advance(mf_phase *p, mf_pool *pool, bool *is_over, mf_error *error) {
    mf_job *oldest = &p->jobs[p->applied % MF_JOB_LAG], *next = &p->jobs[p->started % MF_JOB_LAG];
    if (p->started - p->applied < lag_of(p)) {
        if (!mf_pool_has_room(pool))
            return mf_pool_wait(pool, PROGRESS_MS, error);
        if (plan_job(p, next)) {
            p->started++;
            return mf_pool_start(pool, next, error);
        }
    }
    *is_over = p->applied == p->started;
    if (*is_over)
        return true;
    if (!oldest->is_done)
        return mf_pool_wait(pool, PROGRESS_MS, error);
    p->applied++;
    return mf_apply_job(p, oldest, error);
}

bool mf_run_phase(mf_phase *p, const char *title, mf_error *error) {
    const mf_campaign_settings *settings = &p->campaign->settings;
    mf_pool *pool = mf_pool_new(p->campaign);
    p->campaign->activity = (mf_activity){title, 0, p->count};
    bool ok = true, is_over = false;
    for (double shown = p->count > 0 ? 0 : mf_now();
         ok && !is_over && !mf_is_interrupted(p->campaign);) {
        ok = advance(p, pool, &is_over, error);
        if (p->is_search && is_overdue(p->campaign))
            mf_pool_cancel_searches(pool);
        p->campaign->activity.done = p->next;
        if (settings->on_progress && mf_now() - shown >= PROGRESS_MS / 1000.0) {
            settings->on_progress(settings->context, p->campaign);
            shown = mf_now();
        }
    }
    mf_pool_free(pool);
    for (; ok && p->applied < p->started; p->applied++) { // after an interrupt, keep what is done
        const mf_job *job = &p->jobs[p->applied % MF_JOB_LAG];
        ok = mf_apply_job(p, job, error);
    }
    for (int i = 0; i < MF_JOB_LAG; i++) {
        mf_text_free(&p->jobs[i].tasks);
        mf_text_free(&p->jobs[i].events);
    }
    return ok;
}
