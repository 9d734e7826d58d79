// Writes a batch of cases as the line of JSON that the worker reads.
#pragma once

#include "harness/backend/backend.h"

// A case, of which only the first `call_count` calls are to run. Those are all bound.
typedef struct mf_torch_job {
    const mf_case *c;
    int call_count;
    const int64_t *storage_sizes;
    mf_answer *answer;
} mf_torch_job;

// What one case may use.
typedef struct mf_torch_limits {
    int64_t max_elements, memory, cpu_ms;
    bool may_probe; // runs on other contents, to learn why a call was refused
} mf_torch_limits;

// With `contents`, says what each storage holds.
void mf_torch_write_request(mf_text *text, const mf_torch_job *jobs, int count,
                            const mf_run_options *options, mf_torch_limits limits, bool contents);
