// A fork server: a child, forked while this process is still small, that calls a function on
// request. A fork takes time in proportion to the memory of the process that forks, so a process
// that holds many cases and forks for each of them would take quadratic time.
#pragma once

#include <sys/types.h>

#include "core/base/base.h"

// A zeroed launcher is not running.
typedef struct mf_launcher {
    pid_t pid, client;
    int socket;
} mf_launcher;

// `launch` sees private memory as it is at this call. If the child cannot be started, the launcher
// is left not running.
void mf_launcher_start(mf_launcher *launcher, int (*launch)(void *context), void *context);
// Whether it was started by this process, rather than inherited.
bool mf_launcher_is_running(const mf_launcher *launcher);
// Waits for the result of one call. False if the launcher has died.
bool mf_launcher_call(const mf_launcher *launcher, int *result);
void mf_launcher_stop(mf_launcher *launcher);
