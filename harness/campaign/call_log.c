#include "harness/campaign/call_log.h"

#include <errno.h>
#include <string.h>

static bool cannot_write(const mf_call_log *log, mf_error *error) {
    return mf_fail(error, "cannot write %s: %s", log->path, strerror(errno));
}

bool mf_call_log_open(mf_call_log *log, const char *path, mf_error *error) {
    *log = (mf_call_log){.path = path, .file = path ? fopen(path, "we") : NULL};
    return !path || log->file || cannot_write(log, error);
}

// Flushes each case, so that the file is current if the run is killed.
bool mf_call_log_add(mf_call_log *log, const char *case_text, mf_error *error) {
    return (fprintf(log->file, "case call-%lld\n%s\n", (long long)++log->count, case_text) >= 0 &&
            fflush(log->file) == 0) ||
           cannot_write(log, error);
}

void mf_call_log_close(mf_call_log *log) {
    if (log->file)
        fclose(log->file);
    *log = (mf_call_log){0};
}
