// A campaign: cases are generated and judged in worker processes, and their mismatches become
// findings.
//
// Work is cut into numbered jobs. Job n is planned from the results of a fixed number of earlier
// jobs, applied in order, and a worker's result depends on the job alone. So a seed fixes a run at
// any number of workers.
#pragma once

#include <signal.h>

#include "core/base/clock.h"
#include "core/case/text.h"
#include "harness/campaign/call_log.h"
#include "harness/campaign/counts.h"
#include "harness/generate/generate.h"
#include "harness/store/baseline.h"

// The most jobs whose results are outstanding, and so the most workers that can be kept busy.
enum { MF_JOB_LAG = 64 };

// With more ops than this, a run is too short to explore each of them fully.
enum { MF_FEW_OPS = 100 };

// How long after its time is up a campaign waits for seeds and generated cases that are running.
enum { MF_GRACE_SECONDS = 5 };

typedef struct mf_campaign mf_campaign;

typedef struct mf_campaign_settings {
    mf_judge judge; // in-process backends are given as they are: workers protect the campaign
    const mf_catalogue *catalogue;
    mf_op_list ops;     // to generate calls of
    mf_op_list changed; // those whose code differs in the earlier build, which get more effort
    json_t *left_out;   // by name, why other selected ops are not among those; or NULL
    mf_operand_percents percents; // as in mf_maker
    mf_case_list seeds;
    mf_baseline *baseline;  // or NULL
    mf_finding_list stored; // findings of earlier runs, to check again
    // By op index: whether to replay the cases that passed in earlier runs and end in that op.
    const bool *replays_passed; // or NULL
    bool replays_unknown_ops;   // likewise, for the ops that the catalogue no longer has
    const char *call_log;       // where the built-in engine saves its valid calls; or NULL
    bool has_only_custom_ops;   // if so, line coverage leaves out the backend's own kernels
    bool ignores_lines;         // line coverage is recorded, but does not guide the search
    uint64_t seed;
    int64_t cases;  // 0: no limit
    double seconds; // 0: no limit
    int jobs;
    int given_timeout_ms; // for seeds and the baseline, which may be larger than generated cases
    // The run ends at once when this becomes non-zero. It may be NULL.
    const volatile sig_atomic_t *interrupted;

    // Each may be NULL. A false result ends the campaign with that error.
    void *context;
    bool (*on_finding)(void *context, const mf_finding *finding, mf_error *error);
    void (*on_progress)(void *context, const mf_campaign *campaign); // several times a second
} mf_campaign_settings;

// What a campaign is doing, for a display of progress.
typedef struct mf_activity {
    const char *title;   // "Replaying the baseline"; NULL during the search
    int64_t done, total; // cases
} mf_activity;

// Of one op's cases that passed in earlier runs: how many were replayed, and how many of those
// crashed or hung.
typedef struct mf_recorded_deaths {
    int cases, deaths;
    bool has_seed; // among those that crashed or hung
} mf_recorded_deaths;

struct mf_campaign {
    mf_campaign_settings settings;
    mf_activity activity;
    double deadline; // of the seeds and the search, on mf_now's clock; 0 for none
    mf_counts counts;
    mf_op_counts *op_counts; // by op index
    mf_finding_list findings;
    mf_counts replayed;   // the cases that passed in earlier runs
    int64_t passed_again; // of those
    int64_t seeds_run;
    const char *own_failure; // the first failure of metafuzz itself, or NULL
    bool *has_died_before;   // by op index: an earlier build or run crashed or hung in it
    int64_t unconfirmed;     // mismatches that did not show again in another process
    double started;          // on mf_now's clock
    mf_finding_list fixed;   // stored and baseline findings whose cases now pass
    mf_recorded_deaths *recorded_deaths; // by op index
    json_t *lines;                       // line coverage: see line_feedback.h
    mf_call_log call_log;
    struct mf_corpus_file *corpus_file;
    struct mf_passed *passed;
    struct mf_refusals *refusals;
    struct mf_triage_queue *triage;
    struct mf_scheduler *scheduler;
    mf_arena arena;
};

mf_campaign *mf_campaign_new(const mf_campaign_settings *settings);
void mf_campaign_free(mf_campaign *campaign);
// Notes the ops whose real kernels crashed or hung in these findings of earlier runs.
void mf_campaign_recall_deaths(mf_campaign *campaign, const mf_finding_list *findings);
// Call this after the run. It moves into `findings` the fixed ones that the search did not find
// again. A crash or hang that may depend on the state of the heap stops being a regression. Both
// sorts get `is_revised`.
void mf_campaign_settle(mf_campaign *campaign);
// The built-in engine: replays what is stored and the seeds, then explores until a limit is
// reached.
bool mf_campaign_run(mf_campaign *campaign, mf_error *error);

// For an engine that makes its own cases. It adds to `counts` itself.
// Replays the baseline, the stored findings, the cases that passed, and the seeds.
bool mf_campaign_prepare(mf_campaign *campaign, mf_error *error);
// Judges the cases in workers, and shrinks and records what they show. They are not counted.
bool mf_campaign_examine(mf_campaign *campaign, const mf_case_list *cases, mf_error *error);

double mf_campaign_seconds(const mf_campaign *campaign);
// Whether time is up, or the user interrupted.
bool mf_campaign_must_stop(const mf_campaign *campaign);
