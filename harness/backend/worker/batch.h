// Sends jobs to a child in batches. If the child dies, finds the call that is to blame.
#pragma once

#include "harness/backend/worker/child.h"
#include "harness/backend/worker/installation.h"
#include "harness/backend/worker/request.h"

// A crash or a hang that an op has caused again in a case of its own.
typedef struct mf_remote_death {
    const mf_op *op;
    mf_remote_outcome outcome;
} mf_remote_death;

typedef struct mf_remote_client {
    mf_backend base;
    mf_remote_installation *installation;
    const char *role;
    // Findings are confirmed in a child of their own, so that the search keeps its warm caches.
    mf_remote_child searching, confirming, diagnosing;
    bool is_confirming;
    bool may_join; // the jobs of the current run may be compiled as one graph
    struct {
        mf_remote_death *items;
        int count, capacity;
    } known_deaths;
    mf_arena arena; // the answers of the last run
    mf_text request, reply;
    const mf_run_options *options; // of the current run
    mf_error *error;
} mf_remote_client;

// Fills each job's answer. False if the worker broke down, with no call to blame.
bool mf_remote_run_jobs(mf_remote_client *self, const mf_remote_job *jobs, int count);
// Puts an inquiry about the job's last call to a child of its own. NULL if there is no reply.
json_t *mf_remote_inquire(mf_remote_client *self, mf_remote_job job, const mf_inquiry *inquiry,
                          const mf_run_options *options);
// Whether the job's inputs are within the memory that a case may have.
bool mf_remote_inputs_fit(const mf_remote_client *self, mf_remote_job job);
bool mf_remote_inputs_fit_in(mf_remote_job job, int64_t bytes);
// Answers a job with a failure of its first call.
void mf_remote_fail_job(mf_remote_client *self, mf_remote_job job, mf_status status,
                        const char *message);
// Ends an answer whose calls were all accepted with a failure of the next call.
void mf_remote_append_failure(mf_remote_job job, mf_status status, const char *message);
