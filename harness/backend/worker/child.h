// One Python process that runs cases, and the exchange of a line each way with it.
#pragma once

#include "harness/backend/worker/server.h"

enum { MF_TORCH_UNSET = -1 };

// Memory shared with the child. python/metafuzz/worker/progress.py declares the same fields.
typedef struct mf_torch_progress {
    // Where the child is in its batch. It unsets `call` if it leaves for a fault of its own.
    int32_t case_index, call;
    int32_t wait_status; // written by the server when the child ends
} mf_torch_progress;

// A zeroed child is not running.
typedef struct mf_torch_child {
    pid_t client; // the process that it serves
    int channel;
    volatile mf_torch_progress *progress;
} mf_torch_child;

typedef enum mf_torch_outcome {
    MF_TORCH_REPLIED,
    MF_TORCH_CRASHED,
    MF_TORCH_TIMED_OUT,
    MF_TORCH_KILLED,   // by a signal that only another process sends
    MF_TORCH_VANISHED, // outside any case, or along with the server
    MF_TORCH_STALLED,  // outside any case
    MF_TORCH_FAILED,   // its reply was unreadable, or the worker's own code raised
} mf_torch_outcome;

typedef struct mf_torch_exchange {
    mf_torch_outcome outcome;
    mf_torch_progress last; // unless it replied
} mf_torch_exchange;

// Makes sure that `child` is running for this process.
bool mf_torch_child_start(mf_torch_child *child, mf_torch_server *server, const char *role,
                          mf_error *error);
// Sends `request` and reads one line into `reply`. Gives up on a case that makes no progress for
// `patience_ms`, unless that is 0, and on a child that does not start. A child that does not reply
// is stopped.
mf_torch_exchange mf_torch_child_ask(mf_torch_child *child, const mf_text *request, mf_text *reply,
                                     int64_t patience_ms);
void mf_torch_child_stop(mf_torch_child *child);
// Says why an exchange that no case is to blame for gave no answer. Returns false.
bool mf_torch_child_explain(const mf_torch_server *server, mf_torch_outcome outcome,
                            mf_error *error);
