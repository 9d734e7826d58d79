// One build of the system under test: its server and its ops. Several backends may share it.
#pragma once

#include "harness/backend/worker/op_list.h"
#include "harness/backend/worker/server.h"

typedef struct mf_remote_installation {
    mf_remote_server server;
    mf_remote_op_list ops;
    mf_device device;
    const mf_catalogue *catalogue;
    int users;
    struct mf_remote_installation *next; // in the list of those that are in use
} mf_remote_installation;

// Starts the server and declares its ops, unless an equal installation is in use.
mf_remote_installation *mf_remote_acquire(const mf_remote_command *command, mf_device device,
                                          mf_catalogue *catalogue, mf_error *error);
void mf_remote_release(mf_remote_installation *installation);
// As in mf_backend.
const uint64_t *mf_remote_fingerprints(mf_remote_installation *installation, mf_arena *arena);
// Waits until the server is ready to fork children for `role`. `on_wait` may be NULL.
bool mf_remote_warm_up(mf_remote_installation *installation, const char *role,
                       void (*on_wait)(void *context, const char *role), void *context,
                       mf_error *error);
// The one reply of a new child in `role`, or NULL if there is none. `question` may be NULL.
json_t *mf_remote_ask_once(mf_remote_installation *installation, const char *role,
                           const json_t *question);
