// A difference between a model of one build and a backend that has many builds. That backend may
// say that its other builds agree with the model: see `varies_by_build` in mf_capabilities.
#pragma once

#include "harness/check/mismatch.h"

typedef struct mf_difference {
    const mf_call *call;
    mf_kind kind;
    int output;              // as in mf_mismatch
    const mf_step *own;      // of the backend that is asked
    const mf_step *accepted; // the model's step if it accepted the call, and otherwise `own`
} mf_difference;
