// The warm Python process that has imported PyTorch, and forks the children that run cases.
#pragma once

#include <sys/types.h>

#include "harness/backend/registry.h"

typedef void mf_worker_exec(const char *program, const char *module, int descriptor,
                            const char *const *words, int word_count);

typedef struct mf_torch_server {
    mf_arena arena;
    mf_worker_exec *exec; // does not return
    const char *python;
    const char **imports;
    int import_count;
    pid_t pid;     // 0 when it is not running
    pid_t starter; // the process that started it; forked ones only use it
    // `metafuzz.check` lends a server that has the caller's ops, in $METAFUZZ_WORKER_FD.
    bool is_lent;
    int control; // the socket on which it takes requests
    int log;     // what it has printed
} mf_torch_server;

// Starts nothing.
void mf_torch_server_init(mf_torch_server *server, const mf_backend_options *options,
                          mf_worker_exec *exec);
// Asks for a child in `role` that talks on `channel` and writes its progress to `page`. A server
// that is not running, or has died, is started first.
bool mf_torch_server_fork(mf_torch_server *server, const char *role, int channel, int page,
                          mf_error *error);
// Says why the server has stopped serving. Returns false.
bool mf_torch_server_explain(const mf_torch_server *server, mf_error *error);
// Ends the server and its children, if this process started it.
void mf_torch_server_free(mf_torch_server *server);
