// Runs a case on the real kernels.
#pragma once

#include "tests/support/test.h"

#include "harness/backend/backend.h"
#include "reference/library.h"

// The last call that ran. It lasts until the next run.
static inline const mf_step *run(const char *text) {
    static mf_backend *backend;
    if (!backend)
        backend = mf_library_backend(&mf_reference_library);
    const mf_case *c = test_case(text);
    mf_answer answer;
    mf_error error;
    if (!backend->run(backend, &c, 1, &(mf_run_options){.values = true}, &answer, &error))
        fail_msg("%s", error.message);
    return &answer.steps[answer.step_count - 1];
}

// The first output of a case that must be accepted.
static inline const mf_observed *result_of(const char *text) {
    const mf_step *step = run(text);
    if (step->status != MF_OK)
        fail_msg("%s\nis refused: %s", text, step->message);
    return &step->outputs[0];
}

static inline mf_scalar element(const mf_observed *tensor, int64_t i) {
    return mf_load(tensor->dtype,
                   (const char *)tensor->elements + i * mf_dtypes[tensor->dtype].size);
}
