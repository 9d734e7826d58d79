// Kernels in a worker's own process are fast, but can kill it. So the worker counts each run of a
// backend in memory that it shares with the campaign. If it dies, a new worker repeats the task,
// and isolates the fatal run in a child process.
#pragma once

#include "harness/backend/backend.h"

typedef struct mf_position {
    int task;
    int64_t run; // of an in-process backend, within the task
} mf_position;

typedef struct mf_shared_page {
    // From the campaign. A worker stops after the task that it had to isolate, so that the result
    // is kept.
    int first_task;
    mf_position isolate_from; // `task` is negative if none
    // From the worker.
    volatile mf_position now;
    volatile bool holds_mismatch; // a seed has shown one, so the job must not be cancelled
} mf_shared_page;

typedef struct mf_watchdog {
    mf_shared_page *page;
    int64_t isolate_from; // the first run of this task to isolate
    bool times_each_run;  // rather than the whole task, which is cheaper
    bool uses_wall_clock;
} mf_watchdog;

// `inner` under the watchdog; `inner` itself if its kernels run elsewhere. It lasts until the
// worker ends.
mf_backend *mf_watched(mf_watchdog *watchdog, mf_backend *inner);
