// A worker process: it runs the tasks of one job after another, and keeps nothing that changes a
// result.
#pragma once

#include "harness/campaign/features.h"
#include "harness/campaign/messages.h"
#include "harness/campaign/watchdog.h"

enum { MF_MAX_BATCH = 16 };

typedef struct mf_worker {
    const mf_campaign_settings *settings;
    double deadline;        // as in mf_campaign
    mf_judge judge;         // for the running task
    int64_t large_elements; // likewise
    mf_watchdog watchdog;
    mf_text events, printed;
    mf_counts counts; // these and `op_counts` are for the running job
    int64_t skipped, seeds, passed_again;
    mf_op_counts *op_counts;
    mf_op_list counted; // the ops with counts to send
    // The features and the slots of passed.h that this worker has sent, and need not send again.
    mf_feature_set seen, passed_slots;
    bool *was_compared; // by op index
    struct {
        const mf_case **items;
        int count, capacity;
    } shortlisted[2]; // by `may_not_compile`: see shortlist.h
    mf_arena job_arena, task_arena, verdict_arena, slot_arenas[MF_MAX_BATCH];
    mf_error error;
} mf_worker;

// A campaign checks promotion on only some of its generated cases.
enum { MF_PROMOTES_ONE_IN = 16 };

static inline bool mf_is_out_of_time(const mf_worker *worker) {
    return worker->deadline > 0 && mf_now() >= worker->deadline;
}

// Serves jobs until the socket closes.
_Noreturn void mf_worker_main(const mf_campaign *campaign, int socket, mf_shared_page *page);

// explore.c: runs a GENERATE, MUTATE, RETARGET or TRANSPLANT task on `source`, which is NULL for
// the first. False means that a backend broke down.
bool mf_explore(mf_worker *worker, const mf_task *task, const mf_case *source);

// outcome.c: turning a verdict into events.
void mf_count_verdict(mf_worker *worker, const mf_verdict *verdict);
// `record` is that of a case that passed before, or NULL.
void mf_send_suspects(mf_worker *worker, const mf_verdict *verdict, struct mf_passed_case *record);
// Sends the case if every call was compared with no error, and its slot is one that the worker has
// not filled.
void mf_send_if_passed(mf_worker *worker, const mf_verdict *verdict, bool is_given);
// Sends the call if it has a feature that the worker has not seen. A seed's call is always sent.
void mf_send_novelty(mf_worker *worker, const mf_verdict *verdict, int call, bool is_seed);
// Sends the job's counts, and resets them.
void mf_send_counts(mf_worker *worker);
void mf_send_event(mf_worker *worker, const mf_event *event, const char *text);
