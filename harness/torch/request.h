// Writes a batch of cases as the line of JSON that the worker reads.
#pragma once

#include "harness/backends/backend.h"

// A case, of which only the first `call_count` calls are to run. Those are all bound.
typedef struct mf_torch_job {
    const mf_case *c;
    int call_count;
    mf_answer *answer;
} mf_torch_job;

// What one case may use.
typedef struct mf_torch_limits {
    int64_t max_elements, memory, cpu_ms;
} mf_torch_limits;

// The bytes of the storage that input `owner` owns; -1 on overflow.
int64_t mf_torch_storage_size(const mf_case *c, int owner);
// With `contents`, says what each storage holds.
void mf_torch_write_request(mf_text *text, const mf_torch_job *jobs, int count,
                            const mf_run_options *options, mf_torch_limits limits, bool contents);
