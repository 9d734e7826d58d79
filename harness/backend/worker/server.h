// The fork server: a process that loads the system under test once, and forks the children that
// run cases. See docs/contributing/worker-protocol.md.
#pragma once

#include <sys/types.h>

#include "harness/backend/worker/remote.h"

typedef struct mf_remote_server {
    mf_arena arena;
    mf_remote_command command;
    pid_t pid;     // 0 when it is not running
    pid_t starter; // the process that started it; that one's forks use it, but do not stop it
    int control;   // the socket on which it takes requests for children
    int log;       // a file in memory that holds what it has printed
} mf_remote_server;

// Does not start the process: the first request for a child does.
void mf_remote_server_init(mf_remote_server *server, const mf_remote_command *command);
// Asks for a child in `role` that talks on `channel` and writes its progress to `page`. A server
// that is not running, or has died, is started first.
bool mf_remote_server_fork(mf_remote_server *server, const char *role, int channel, int page,
                           mf_error *error);
// Says why the server has stopped serving. Returns false.
bool mf_remote_server_explain(const mf_remote_server *server, mf_error *error);
// Ends the server and its children, if this process started it.
void mf_remote_server_free(mf_remote_server *server);
