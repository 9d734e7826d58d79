// The phases of a run, in order: the baseline, the stored findings, the cases that passed, the
// seeds and the search. Each has a function that plans its next job.
#include <stdlib.h>

#include "harness/campaign/corpus_file.h"
#include "harness/campaign/passed.h"
#include "harness/campaign/phase.h"
#include "harness/campaign/scheduler.h"
#include "harness/campaign/triage_queue.h"
#include "harness/campaign/unwritten.h"

enum { GIVEN_CASES_PER_JOB = 8, PASSED_CASES_PER_JOB = 128 };

static bool plan_replays(mf_phase *p, mf_text *job) {
    const mf_baseline *baseline = p->campaign->settings.baseline;
    const int *wanted = p->items;
    for (int tasks = 0; p->next < p->count && tasks < GIVEN_CASES_PER_JOB; tasks++) {
        mf_task task = {.kind = MF_TASK_REPLAY, .entry = wanted[p->next++]};
        task.mismatch_kind = baseline->items[task.entry].kind;
        mf_record_add(job, &task, sizeof task, NULL);
    }
    return job->length > 0;
}

static bool replay_baseline(mf_campaign *campaign, mf_error *error) {
    const mf_baseline *baseline = campaign->settings.baseline;
    if (!baseline)
        return true;
    int *wanted = MF_NEW_ARRAY(&campaign->arena, int, baseline->count);
    mf_phase phase = {campaign, plan_replays, wanted};
    for (int i = 0; i < baseline->count; i++) {
        if (baseline->items[i].is_wanted)
            wanted[phase.count++] = i;
    }
    return mf_run_phase(&phase, "Replaying the baseline", error) &&
           mf_campaign_examine(campaign, &phase.cases_to_judge, error);
}

static bool plan_rechecks(mf_phase *p, mf_text *job) {
    mf_finding *const *stored = p->items;
    for (int tasks = 0; p->next < p->count && tasks < GIVEN_CASES_PER_JOB; tasks++) {
        mf_task task = {.kind = MF_TASK_RECHECK, .stored = stored[p->next++]};
        task.mismatch_kind = task.stored->mismatch.kind;
        mf_record_add(job, &task, sizeof task, NULL);
    }
    return job->length > 0;
}

static bool recheck_findings(mf_campaign *campaign, mf_error *error) {
    const mf_finding_list *stored = &campaign->settings.stored;
    return mf_run_phase(&(mf_phase){campaign, plan_rechecks, stored->items, .count = stored->count},
                        "Replaying the stored findings", error);
}

static bool plan_passed(mf_phase *p, mf_text *job) {
    mf_passed_case *const *cases = (mf_passed_case *const *)p->items + p->next;
    if (p->next == p->count)
        return false;
    mf_task task = {.kind = MF_TASK_PASSED,
                    .passed = cases,
                    .conditions = cases[0]->flags & MF_PASSED_CONDITIONS};
    int most = task.conditions & (MF_PASSED_GIVEN | MF_PASSED_SYMBOLIC) ? GIVEN_CASES_PER_JOB
                                                                        : PASSED_CASES_PER_JOB;
    while (task.cases < mf_min(most, p->count - p->next) &&
           (cases[task.cases]->flags & MF_PASSED_CONDITIONS) == task.conditions)
        cases[task.cases++]->flags &= ~MF_PASSED_REGRESSED;
    p->next += task.cases;
    mf_record_add(job, &task, sizeof task, NULL);
    return true;
}

// A regression is not shrunk, since only its exact case is known to have passed. So an op's
// shortest cases go first, and become its findings.
static int in_replay_order(const void *left, const void *right) {
    const mf_passed_case *a = *(mf_passed_case *const *)left, *b = *(mf_passed_case *const *)right;
    int conditions = (a->flags & MF_PASSED_CONDITIONS) - (b->flags & MF_PASSED_CONDITIONS),
        ops = strcmp(a->op, b->op);
    if (conditions || ops)
        return conditions ? conditions : ops;
    size_t a_length = strlen(a->text), b_length = strlen(b->text);
    return a_length != b_length ? (a_length < b_length ? -1 : 1) : strcmp(a->text, b->text);
}

static bool replay_passed(mf_campaign *campaign, mf_error *error) {
    const mf_campaign_settings *settings = &campaign->settings;
    const mf_passed *passed = campaign->passed;
    if (!settings->replays_passed)
        return true;
    mf_passed_case **cases = MF_NEW_ARRAY(&campaign->arena, mf_passed_case *, passed->count);
    mf_phase phase = {campaign, plan_passed, cases, .counts = &campaign->replayed};
    for (int i = 0; i < passed->count; i++) {
        const mf_op *op = mf_catalogue_find(settings->catalogue, passed->items[i].op);
        bool is_in_scope = op ? settings->replays_passed[op->index] : settings->replays_unknown_ops;
        if (!is_in_scope || (passed->items[i].flags & MF_PASSED_ACCEPTED))
            continue;
        cases[phase.count++] = &passed->items[i];
        if (op)
            campaign->recorded_deaths[op->index].cases++;
    }
    qsort(cases, (size_t)phase.count, sizeof(mf_passed_case *), in_replay_order);
    bool ok = mf_run_phase(&phase, "Replaying the cases that passed", error);
    for (int i = 0; i < phase.failed_records.count; i++) {
        mf_failed_record failed = phase.failed_records.items[i];
        const mf_finding *finding = mf_triage_queue_covering(campaign->triage, failed.key,
                                                             MF_HISTORY_RECORDED, (mf_trigger){0});
        if (finding)
            failed.record->flags |=
                mf_finding_is_regression(finding) ? MF_PASSED_REGRESSED : MF_PASSED_ACCEPTED;
    }
    return ok;
}

// On a costly pair one seed may take long, and time is checked between jobs.
static bool plan_seeds(mf_phase *p, mf_text *job) {
    mf_case *const *seeds = p->items;
    int most = mf_pair_is_costly(&p->campaign->settings.judge.pair) ? 1 : GIVEN_CASES_PER_JOB;
    for (int tasks = 0; p->next < p->count && tasks < most; tasks++) {
        mf_task task = {.kind = MF_TASK_SEED, .given = seeds[p->next++]};
        mf_record_add(job, &task, sizeof task, NULL);
    }
    return job->length > 0;
}

static bool plan_judging(mf_phase *p, mf_text *job) {
    mf_case *const *cases = p->items;
    mf_text printed = {0};
    for (int tasks = 0; p->next < p->count && tasks < GIVEN_CASES_PER_JOB; tasks++) {
        mf_task task = {.kind = MF_TASK_JUDGE};
        mf_text_clear(&printed);
        mf_case_print(&printed, cases[p->next++]);
        mf_record_add(job, &task, sizeof task, mf_text_string(&printed));
    }
    mf_text_free(&printed);
    return job->length > 0;
}

static bool plan_search(mf_phase *p, mf_text *job) {
    const mf_campaign_settings *settings = &p->campaign->settings;
    int64_t left = (settings->cases > 0 ? settings->cases : INT64_MAX) - p->planned_cases;
    if (left <= 0 || settings->ops.count == 0)
        return false;
    p->planned_cases += mf_scheduler_plan(p->campaign->scheduler, left, job);
    return true;
}

bool mf_campaign_prepare(mf_campaign *campaign, mf_error *error) {
    const mf_campaign_settings *settings = &campaign->settings;
    if (!replay_baseline(campaign, error) || !recheck_findings(campaign, error) ||
        !replay_passed(campaign, error))
        return false;
    campaign->started = mf_now(); // long replays must not use up the time for searching
    campaign->deadline = settings->seconds > 0 ? campaign->started + settings->seconds : 0;
    mf_phase seeds = {campaign, plan_seeds, settings->seeds.items, .count = settings->seeds.count,
                      .is_search = true};
    bool ok = mf_run_phase(&seeds, "Running the seeds", error);
    campaign->activity = (mf_activity){0};
    return ok;
}

bool mf_campaign_examine(mf_campaign *campaign, const mf_case_list *cases, mf_error *error) {
    return mf_run_phase(&(mf_phase){campaign, plan_judging, cases->items, .count = cases->count},
                        NULL, error);
}

static bool note_unwritten(mf_campaign *campaign, mf_error *error) {
    mf_finding_list notes = {0};
    // Checkpoints minimise it too, so without this the calls tried would depend on the clock.
    mf_corpus_file_minimise(campaign->corpus_file);
    bool ok = mf_is_interrupted(campaign) || mf_find_unwritten(campaign, &notes, error);
    for (int i = 0; i < notes.count; i++) {
        if (campaign->settings.baseline)
            mf_baseline_classify(campaign->settings.baseline, notes.items[i]);
        ok = mf_add_finding(campaign, notes.items[i], NULL, error) && ok;
    }
    free(notes.items);
    return ok;
}

bool mf_campaign_run(mf_campaign *campaign, mf_error *error) {
    if (!mf_call_log_open(&campaign->call_log, campaign->settings.call_log, error) ||
        !mf_campaign_prepare(campaign, error))
        return false;
    mf_phase search = {campaign, plan_search, .is_search = true,
                       .planned_cases = campaign->counts.cases};
    return mf_run_phase(&search, NULL, error) && note_unwritten(campaign, error);
}
