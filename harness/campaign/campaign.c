// Plans jobs, hands them to workers, and applies their results in order.
#include "harness/campaign/campaign.h"

#include <stdlib.h>
#include <time.h>

#include "core/base/memory.h"
#include "harness/campaign/corpus_file.h"
#include "harness/campaign/pool.h"
#include "harness/campaign/refusals.h"
#include "harness/campaign/scheduler.h"
#include "harness/campaign/triage_queue.h"
#include "harness/campaign/unwritten.h"

enum {
    PROGRESS_MS = 100,
    FIRST_LAG = 4,
    GIVEN_CASES_PER_JOB = 8,
    COSTLY_JOBS_PER_NOTE = 8, // on a costly backend, shrinking notes must not crowd out the search
};

// One stretch of work: its jobs are planned by `plan` until it, and the triage queue, have no more.
typedef struct phase {
    mf_campaign *campaign;
    bool (*plan)(struct phase *phase, mf_text *job);
    const mf_case_list *cases; // to judge
    int next;                  // among those, the seeds or the baseline's entries
    int64_t planned_cases;
    int64_t started, applied; // jobs
    mf_job jobs[MF_JOB_LAG];
} phase;

double mf_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double mf_campaign_seconds(const mf_campaign *campaign) {
    return mf_now() - campaign->started;
}

static bool is_interrupted(const mf_campaign *campaign) {
    return campaign->settings.interrupted && *campaign->settings.interrupted;
}

bool mf_campaign_must_stop(const mf_campaign *campaign) {
    double limit = campaign->settings.seconds;
    return is_interrupted(campaign) || (limit > 0 && mf_campaign_seconds(campaign) >= limit);
}

mf_campaign *mf_campaign_new(const mf_campaign_settings *settings) {
    mf_campaign *campaign = mf_calloc(1, sizeof *campaign);
    campaign->settings = *settings;
    campaign->op_counts =
        mf_calloc((size_t)settings->catalogue->count, sizeof *campaign->op_counts);
    campaign->started = mf_now();
    campaign->corpus_file = mf_calloc(1, sizeof *campaign->corpus_file);
    campaign->refusals = mf_refusals_new(settings->catalogue);
    campaign->triage = mf_triage_queue_new(campaign);
    campaign->scheduler = mf_scheduler_new(campaign);
    return campaign;
}

void mf_campaign_free(mf_campaign *campaign) {
    mf_call_log_close(&campaign->call_log);
    mf_scheduler_free(campaign->scheduler);
    mf_triage_queue_free(campaign->triage);
    mf_finding_list_free(&campaign->findings);
    mf_finding_list_free(&campaign->fixed);
    mf_refusals_free(campaign->refusals);
    mf_corpus_file_free(campaign->corpus_file);
    free(campaign->corpus_file);
    free(campaign->op_counts);
    free(campaign);
}

void mf_campaign_adopt(mf_campaign *campaign, const mf_corpus_file *corpus_file) {
    for (int i = 0; i < corpus_file->count; i++) {
        const mf_corpus_entry *call = &corpus_file->items[i];
        mf_event event = {
            .kind = MF_EVENT_NOVELTY,
            .op = call->op,
            .novelty = {.is_accepted = call->is_accepted, .feature_count = call->feature_count}};
        memcpy(event.novelty.features, call->features,
               sizeof *call->features * (size_t)call->feature_count);
        mf_corpus_file_keep(campaign->corpus_file, call);
        if (call->op)
            mf_scheduler_add_novelty(campaign->scheduler, &event, call->text);
    }
}

void mf_campaign_settle(mf_campaign *campaign) {
    mf_finding_list_absorb(&campaign->findings, &campaign->fixed);
}

static bool announce(const mf_campaign *campaign, const mf_finding *finding, mf_error *error) {
    const mf_campaign_settings *settings = &campaign->settings;
    return !settings->on_finding || settings->on_finding(settings->context, finding, error);
}

static bool apply_finding(mf_campaign *campaign, const mf_task *task, const char *json,
                          mf_error *error) {
    json_t *object = json_loads(json, 0, NULL);
    mf_finding *finding = mf_finding_from_json(object, error);
    json_decref(object);
    if (!finding)
        return false;
    mf_baseline *baseline = campaign->settings.baseline;
    if (task->kind == MF_TASK_SEED && finding->mismatch.kind == MF_KIND_UNWRITTEN) {
        // It takes the whole campaign to tell: see note_unwritten.
        mf_finding_free(finding);
        return true;
    }
    if (task->kind == MF_TASK_REPLAY && !mf_baseline_claim(baseline, task->entry, finding)) {
        // The case shows something else too, which the search may find in its turn.
        mf_finding_free(finding);
        return true;
    }
    if (baseline)
        mf_baseline_classify(baseline, finding);
    if (!mf_triage_queue_add_finding(campaign->triage, finding))
        return true;
    if (task->op)
        mf_scheduler_add_finding(campaign->scheduler, task->op, finding);
    return announce(campaign, finding, error);
}

static void apply_finished(mf_campaign *campaign, const mf_event *event) {
    const mf_task *task = &event->source.task;
    int finding_count = event->source.finding_count;
    if (task->kind == MF_TASK_EXAMINE) {
        mf_triage_queue_finish(campaign->triage, task);
        campaign->unconfirmed += finding_count == 0;
    } else if (task->kind == MF_TASK_REPLAY && event->source.is_conclusive) {
        mf_baseline_replayed(campaign->settings.baseline, task->entry, &campaign->fixed);
    } else if (task->kind == MF_TASK_RECHECK && event->source.is_conclusive && finding_count == 0) {
        *MF_PUSH(&campaign->fixed) = mf_finding_as_fixed(task->stored);
    }
}

static bool apply_event(phase *p, const mf_event *event, const char *text, mf_error *error) {
    mf_campaign *campaign = p->campaign;
    mf_op_counts *op_counts = event->op ? &campaign->op_counts[event->op->index] : NULL;
    switch (event->kind) {
    case MF_EVENT_TOTALS:
        mf_counts_add(&campaign->counts, &event->totals.counts);
        p->planned_cases -= event->totals.skipped;
        break;
    case MF_EVENT_OP:
        mf_op_counts_add(op_counts, &event->op_counts);
        break;
    case MF_EVENT_NOVELTY:
        if (*text)
            mf_corpus_file_offer(campaign->corpus_file,
                                 &(mf_corpus_entry){event->op, text, event->novelty.is_accepted,
                                                    event->novelty.feature_count,
                                                    event->novelty.features});
        mf_scheduler_add_novelty(campaign->scheduler, event, text);
        break;
    case MF_EVENT_CALL:
        return mf_call_log_add(&campaign->call_log, text, error);
    case MF_EVENT_REFUSAL:
        mf_refusals_add(campaign->refusals, event->op, text, event->is_fake_refusal);
        break;
    case MF_EVENT_SUSPECT:
        mf_triage_queue_add_suspect(campaign->triage, event, text);
        break;
    case MF_EVENT_FINDING:
        return apply_finding(campaign, &event->source.task, text, error);
    case MF_EVENT_FINISHED:
        apply_finished(campaign, event);
        break;
    case MF_EVENT_FAILURE:
        return mf_fail(error, "%s", text);
    }
    return true;
}

static bool apply_job(phase *p, const mf_job *job, mf_error *error) {
    mf_event event;
    const char *text;
    for (size_t position = 0;
         mf_record_next(&job->events, &position, &event, sizeof event, &text);) {
        if (!apply_event(p, &event, text, error))
            return false;
    }
    return true;
}

static bool plan_job(phase *p, mf_text *job) {
    mf_campaign *campaign = p->campaign;
    bool is_costly = mf_pair_is_costly(&campaign->settings.judge.pair),
         is_late = is_costly && mf_campaign_must_stop(campaign);
    mf_text_clear(job);
    return mf_triage_queue_plan(campaign->triage,
                                !is_costly || (!is_late && p->started % COSTLY_JOBS_PER_NOTE == 0),
                                job) ||
           p->plan(p, job) || (!is_late && mf_triage_queue_plan(campaign->triage, true, job));
}

// The lag starts small and grows, so that even a short run has feedback.
static int64_t lag_of(const phase *p) {
    return mf_min(MF_JOB_LAG, FIRST_LAG + p->applied / 2);
}

// Results are applied only when no further job can be planned without them, never because they
// happen to be ready: that is what makes a run repeatable.
static bool advance(phase *p, mf_pool *pool, bool *is_over, mf_error *error) {
    mf_job *oldest = &p->jobs[p->applied % MF_JOB_LAG], *next = &p->jobs[p->started % MF_JOB_LAG];
    if (p->started - p->applied < lag_of(p)) {
        if (!mf_pool_has_room(pool))
            return mf_pool_wait(pool, PROGRESS_MS, error);
        if (plan_job(p, &next->tasks)) {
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
    return apply_job(p, oldest, error);
}

static bool run_phase(phase *p, mf_error *error) {
    const mf_campaign_settings *settings = &p->campaign->settings;
    mf_pool *pool = mf_pool_new(settings);
    bool ok = true, is_over = false;
    for (double shown = mf_now(); ok && !is_over && !is_interrupted(p->campaign);) {
        ok = advance(p, pool, &is_over, error);
        if (settings->on_progress && mf_now() - shown >= PROGRESS_MS / 1000.0) {
            settings->on_progress(settings->context, p->campaign);
            shown = mf_now();
        }
    }
    mf_pool_free(pool);
    for (; ok && p->applied < p->started; p->applied++) { // after an interrupt, keep what is done
        const mf_job *job = &p->jobs[p->applied % MF_JOB_LAG];
        ok = apply_job(p, job, error);
    }
    for (int i = 0; i < MF_JOB_LAG; i++) {
        mf_text_free(&p->jobs[i].tasks);
        mf_text_free(&p->jobs[i].events);
    }
    return ok;
}

static bool plan_replays(phase *p, mf_text *job) {
    const mf_baseline *baseline = p->campaign->settings.baseline;
    for (int tasks = 0; baseline && p->next < baseline->count && tasks < GIVEN_CASES_PER_JOB;
         p->next++) {
        mf_task task = {.kind = MF_TASK_REPLAY, .entry = p->next};
        if (!baseline->items[p->next].is_wanted)
            continue;
        mf_record_add(job, &task, sizeof task, NULL);
        tasks++;
    }
    return job->length > 0;
}

static bool plan_rechecks(phase *p, mf_text *job) {
    const mf_finding_list *stored = &p->campaign->settings.stored;
    for (int tasks = 0; p->next < stored->count && tasks < GIVEN_CASES_PER_JOB; tasks++) {
        mf_task task = {.kind = MF_TASK_RECHECK, .stored = stored->items[p->next++]};
        mf_record_add(job, &task, sizeof task, NULL);
    }
    return job->length > 0;
}

static bool plan_seeds(phase *p, mf_text *job) {
    const mf_case_list *seeds = &p->campaign->settings.seeds;
    for (int tasks = 0; p->next < seeds->count && tasks < GIVEN_CASES_PER_JOB &&
                        !mf_campaign_must_stop(p->campaign);
         tasks++) {
        mf_task task = {.kind = MF_TASK_SEED, .given = seeds->items[p->next++]};
        mf_record_add(job, &task, sizeof task, NULL);
    }
    return job->length > 0;
}

static bool plan_judging(phase *p, mf_text *job) {
    mf_text printed = {0};
    for (int tasks = 0; p->next < p->cases->count && tasks < GIVEN_CASES_PER_JOB; tasks++) {
        mf_task task = {.kind = MF_TASK_JUDGE};
        mf_text_clear(&printed);
        mf_case_print(&printed, p->cases->items[p->next++]);
        mf_record_add(job, &task, sizeof task, mf_text_string(&printed));
    }
    mf_text_free(&printed);
    return job->length > 0;
}

static bool plan_search(phase *p, mf_text *job) {
    const mf_campaign_settings *settings = &p->campaign->settings;
    int64_t left = (settings->cases > 0 ? settings->cases : INT64_MAX) - p->planned_cases;
    if (left <= 0 || settings->ops.count == 0 || mf_campaign_must_stop(p->campaign))
        return false;
    p->planned_cases += mf_scheduler_plan(p->campaign->scheduler, left, job);
    return true;
}

bool mf_campaign_prepare(mf_campaign *campaign, mf_error *error) {
    if (!run_phase(&(phase){.campaign = campaign, .plan = plan_replays}, error) ||
        !run_phase(&(phase){.campaign = campaign, .plan = plan_rechecks}, error))
        return false;
    campaign->started = mf_now(); // long replays must not use up the time for searching
    return run_phase(&(phase){.campaign = campaign, .plan = plan_seeds}, error);
}

bool mf_campaign_examine(mf_campaign *campaign, const mf_case_list *cases, mf_error *error) {
    return run_phase(&(phase){.campaign = campaign, .plan = plan_judging, .cases = cases}, error);
}

static bool note_unwritten(mf_campaign *campaign, mf_error *error) {
    mf_finding_list notes = {0};
    bool ok = is_interrupted(campaign) || mf_find_unwritten(campaign, &notes, error);
    for (int i = 0; i < notes.count; i++) {
        if (campaign->settings.baseline)
            mf_baseline_classify(campaign->settings.baseline, notes.items[i]);
        if (mf_triage_queue_add_finding(campaign->triage, notes.items[i]))
            ok = ok && announce(campaign, notes.items[i], error);
    }
    free(notes.items);
    return ok;
}

bool mf_campaign_run(mf_campaign *campaign, mf_error *error) {
    return mf_call_log_open(&campaign->call_log, campaign->settings.call_log, error) &&
           mf_campaign_prepare(campaign, error) &&
           run_phase(&(phase){.campaign = campaign,
                              .plan = plan_search,
                              .planned_cases = campaign->counts.cases},
                     error) &&
           note_unwritten(campaign, error);
}
