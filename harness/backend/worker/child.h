// One worker process that runs cases. It is sent a line, and replies with a line.
#pragma once

#include "harness/backend/worker/server.h"

enum { MF_REMOTE_UNSET = -1 };

// The progress page, which is shared with the child and the server. See
// docs/contributing/worker-protocol.md.
typedef struct mf_remote_progress {
    int32_t case_index, call, wait_status, heartbeat;
} mf_remote_progress;

// A zeroed child is not running.
typedef struct mf_remote_child {
    pid_t client; // the process that it serves
    int channel;
    volatile mf_remote_progress *progress;
    // If set after the start, it is called with the next two while a reply is awaited.
    void (*on_wait)(void *context, const char *role);
    void *context;
    const char *role;
} mf_remote_child;

typedef enum mf_remote_outcome {
    MF_REMOTE_REPLIED,
    MF_REMOTE_CRASHED,
    MF_REMOTE_TIMED_OUT,
    MF_REMOTE_KILLED,   // it died of a signal that only another process sends
    MF_REMOTE_VANISHED, // it ended outside any case, or along with the server
    MF_REMOTE_STALLED,  // it timed out before it began a case
    MF_REMOTE_FAILED,   // its reply was unreadable, or the worker's own code failed
} mf_remote_outcome;

typedef struct mf_remote_exchange {
    mf_remote_outcome outcome;
    mf_remote_progress last; // the page as the child left it; not set if it replied
} mf_remote_exchange;

// Makes sure that `child` is running for this process.
bool mf_remote_child_start(mf_remote_child *child, mf_remote_server *server, const char *role,
                           mf_error *error);
// Sends `request` and reads one line into `reply`. Gives up on a case that makes no progress for
// `timeout_ms`, unless that is 0, and on a child that does not start. A child that does not reply
// is stopped.
mf_remote_exchange mf_remote_child_ask(mf_remote_child *child, const mf_text *request,
                                       mf_text *reply, int64_t timeout_ms);
void mf_remote_child_stop(mf_remote_child *child);
// Says why an exchange that no case is to blame for gave no answer. Returns false.
bool mf_remote_child_explain(const mf_remote_server *server, mf_remote_outcome outcome,
                             mf_error *error);
