// One stretch of a campaign's work. Its jobs are planned until neither it nor the triage queue has
// any more, and their results are applied in order.
#pragma once

#include "harness/campaign/pool.h"

// A mismatch in a case that had passed.
typedef struct mf_failed_record {
    struct mf_passed_case *record;
    uint64_t key;
} mf_failed_record;

typedef struct mf_phase {
    mf_campaign *campaign;
    // Adds the tasks of the next job, and returns whether there are any.
    bool (*plan)(struct mf_phase *phase, mf_text *job);
    const void *items; // what `plan` goes through
    int next, count;
    bool is_search;    // it stops when time is up
    mf_counts *counts; // where its cases are counted; NULL for the campaign's own counts
    int64_t planned_cases;

    // What it leaves for the next phase, in the campaign's arena.
    mf_case_list cases_to_judge;
    struct {
        mf_failed_record *items;
        int count, capacity;
    } failed_records;

    // Private.
    bool found_new; // the task whose events are being applied gave a finding with a new id
    int64_t started, applied; // jobs
    mf_job jobs[MF_JOB_LAG];
} mf_phase;

// `title` is as in mf_activity.
bool mf_run_phase(mf_phase *phase, const char *title, mf_error *error);

// results.c
bool mf_apply_job(mf_phase *phase, const mf_job *job, mf_error *error);
// Takes the finding, and announces it if its id is new or its case replaces another.
// `*is_new` may be NULL.
bool mf_add_finding(mf_campaign *campaign, mf_finding *finding, bool *is_new, mf_error *error);

static inline bool mf_is_interrupted(const mf_campaign *campaign) {
    return campaign->settings.interrupted && *campaign->settings.interrupted;
}
