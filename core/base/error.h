// A failure to tell the user about. Functions that take an mf_error fill it when they fail.
#pragma once

#include "core/base/base.h"

typedef struct mf_error {
    char message[2048]; // whole sentences, with the file, line and column where there are any
} mf_error;

// Returns false, so that a function can `return mf_fail(...)`.
bool mf_fail(mf_error *error, const char *format, ...) MF_PRINTF(2);
