// PyTorch as a backend. The cases run in Python processes: see python/metafuzz/worker.
#pragma once

#include "harness/backend/registry.h"

// These open the side that python/metafuzz/worker/session.py has under `name`, and declare
// PyTorch's ops in `catalogue`.
mf_backend *mf_torch_open_with_data(const char *name, const mf_backend_options *options,
                                    mf_catalogue *catalogue, mf_error *error);
mf_backend *mf_torch_open_without_data(const char *name, const mf_backend_options *options,
                                       mf_catalogue *catalogue, mf_error *error);
mf_backend *mf_torch_open_and_warm_up(const char *name, const mf_backend_options *options,
                                      mf_catalogue *catalogue, mf_error *error);
mf_backend *mf_torch_open_compiler(const char *name, const mf_backend_options *options,
                                   mf_catalogue *catalogue, mf_error *error);
// Here the name is the path of a Python file that defines `run`.
mf_backend *mf_torch_open_file(const char *name, const mf_backend_options *options,
                               mf_catalogue *catalogue, mf_error *error);
