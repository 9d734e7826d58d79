// Writes a batch of cases as the line of JSON that a worker reads. See
// docs/contributing/worker-protocol.md.
#pragma once

#include "harness/backend/backend.h"

// A case, of which only the first `call_count` calls are to run. None of those is a misfit.
typedef struct mf_remote_job {
    const mf_case *c;
    int call_count;
    const int64_t *storage_sizes;
    mf_answer *answer;
    const mf_case *given; // the caller's, of which `c` may be a copy for another device
    const struct mf_remote_job *traced; // has the inputs to compile for, if they differ; or NULL
} mf_remote_job;

// What one case may use.
typedef struct mf_remote_limits {
    int64_t max_elements, memory, cpu_ms;
    mf_device device; // that the worker sets up before any limit starts
    bool may_probe;   // the worker may try other contents, to learn why a call was refused
    bool may_join;    // it may compile the cases as one graph
} mf_remote_limits;

// With `contents`, the request also says what each storage holds.
void mf_remote_write_request(mf_text *text, const mf_remote_job *jobs, int count,
                             const mf_run_options *options, mf_remote_limits limits, bool contents);
