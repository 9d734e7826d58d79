// The file of `--save-calls`: each valid compared call of a run, as a case of its own.
#pragma once

#include <stdio.h>

#include "core/base/base.h"
#include "core/base/error.h"

typedef struct mf_call_log {
    const char *path; // NULL when no log is kept
    FILE *file;
    int64_t count;
} mf_call_log;

bool mf_call_log_open(mf_call_log *log, const char *path, mf_error *error);
bool mf_call_log_add(mf_call_log *log, const char *case_text, mf_error *error);
void mf_call_log_close(mf_call_log *log);
