// The PyTorch that a run uses: its server, its version and its ops. The backends share one.
#pragma once

#include "harness/backend/worker/op_list.h"
#include "harness/backend/worker/server.h"

typedef struct mf_torch_installation {
    mf_torch_server server;
    mf_torch_op_list ops;
    mf_device device; // where cases for the CPU run
    const mf_catalogue *catalogue;
    int users;
} mf_torch_installation;

// Starts Python and declares its ops, unless that has been done for `catalogue`.
mf_torch_installation *mf_torch_acquire(const mf_backend_options *options, mf_catalogue *catalogue,
                                        mf_error *error);
void mf_torch_release(mf_torch_installation *installation);
