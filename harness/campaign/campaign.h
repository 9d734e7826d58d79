// A campaign: cases are generated and judged in worker processes, and their mismatches become
// findings.
//
// Work is cut into numbered jobs. Job n is planned from the results of a fixed number of earlier
// jobs, applied in order, and a worker's result depends on the job alone. So a seed fixes a run at
// any number of workers.
#pragma once

#include <signal.h>

#include "core/case/text.h"
#include "harness/campaign/call_log.h"
#include "harness/campaign/counts.h"
#include "harness/store/baseline.h"

// The most jobs whose results are outstanding, and so the most workers that can be kept busy.
enum { MF_JOB_LAG = 64 };

typedef struct mf_campaign mf_campaign;

typedef struct mf_campaign_settings {
    mf_judge judge; // in-process backends are given as they are: workers protect the campaign
    const mf_catalogue *catalogue;
    mf_op_list ops;     // to generate calls of
    int jagged_percent; // as in mf_maker
    mf_case_list seeds;
    mf_baseline *baseline;  // or NULL
    mf_finding_list stored; // findings of earlier runs, to check again
    const char *call_log;   // where the built-in engine saves its valid calls; or NULL
    uint64_t seed;
    int64_t cases;  // 0: no limit
    double seconds; // 0: no limit
    int jobs;
    int given_timeout_ms; // for seeds and the baseline, which may be larger than generated cases
    const volatile sig_atomic_t
        *interrupted; // ends the run at once when it becomes non-zero; or NULL

    // Each may be NULL. A false result ends the campaign with that error.
    void *context;
    bool (*on_finding)(void *context, const mf_finding *finding, mf_error *error);
    void (*on_progress)(void *context, const mf_campaign *campaign); // several times a second
} mf_campaign_settings;

struct mf_campaign {
    mf_campaign_settings settings;
    mf_counts counts;
    mf_op_counts *op_counts; // by op index
    mf_finding_list findings;
    int64_t unconfirmed;   // mismatches that did not show again in another process
    double started;        // on mf_now's clock
    mf_finding_list fixed; // stored and baseline findings whose cases now pass
    mf_call_log call_log;
    struct mf_corpus_file *corpus_file;
    struct mf_refusals *refusals;
    struct mf_triage_queue *triage;
    struct mf_scheduler *scheduler;
};

mf_campaign *mf_campaign_new(const mf_campaign_settings *settings);
void mf_campaign_free(mf_campaign *campaign);
// Starts from the corpus of earlier runs.
void mf_campaign_adopt(mf_campaign *campaign, const struct mf_corpus_file *corpus_file);
// After the run: moves into `findings` the fixed ones that were not found again by another way.
void mf_campaign_settle(mf_campaign *campaign);
// The built-in engine: replays the baseline and the seeds, then explores until a limit is reached.
bool mf_campaign_run(mf_campaign *campaign, mf_error *error);

// For an engine that makes its own cases. It adds to `counts` itself.
// Replays the baseline and the seeds.
bool mf_campaign_prepare(mf_campaign *campaign, mf_error *error);
// Judges the cases in workers, and shrinks and records what they show. They are not counted.
bool mf_campaign_examine(mf_campaign *campaign, const mf_case_list *cases, mf_error *error);

double mf_now(void); // seconds on a steady clock
double mf_campaign_seconds(const mf_campaign *campaign);
// Whether time is up, or the user interrupted.
bool mf_campaign_must_stop(const mf_campaign *campaign);
