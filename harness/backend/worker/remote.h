// A backend whose cases run in worker processes. A target says how to start their server, and gets
// batching, limits, and the blaming of crashes and hangs. See docs/contributing/worker-protocol.md.
#pragma once

#include "harness/backend/backend.h"

typedef struct mf_remote_variable {
    const char *name, *value;
} mf_remote_variable;

// How to start a server. The program and its arguments are copied; the rest must be static.
typedef struct mf_remote_command {
    // For messages, as in "The TITLE in PROGRAM hangs" and "Cannot start RUNTIME".
    const char *title, *runtime;
    const char *program;
    const char *const *arguments;
    int argument_count;
    const mf_remote_variable *environment; // set for the server; ends with a NULL name, or is NULL
    // Turns a new process into the server. `control` is its control socket, which closes on exec.
    void (*exec)(const struct mf_remote_command *command, int control);
    // A lent server is already running, so it is neither started nor stopped.
    bool is_lent;
    int lent_control;
} mf_remote_command;

typedef struct mf_remote_description {
    mf_remote_command server;
    const char *role; // which of the server's ways to run a case
    mf_device device; // where the cases that are written for the CPU run
    bool has_data;
    bool has_fingerprints;
    bool watches_lines; // its answers may have `lines`, and it has the role `statements`
    bool diagnoses;
    // It also supports the ops that need jagged or sparse tensors, which its op list leaves out.
    bool takes_jagged_and_sparse;
    bool needs_warm_up; // the server has slow work to do before it forks a child for this role
    void (*on_warm_up)(void *context, const char *role); // as in mf_backend_options
    void *context;
} mf_remote_description;

// Declares the server's ops in `catalogue`. Backends that are open at the same time share a server
// if they have the same catalogue, command and device.
mf_backend *mf_remote_open(const char *name, const mf_remote_description *description,
                           mf_catalogue *catalogue, mf_error *error);
