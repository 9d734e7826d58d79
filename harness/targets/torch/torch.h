// PyTorch as a backend. The cases run in Python processes: see python/metafuzz.
#pragma once

#include "harness/backend/registry.h"

// Opens "torch-eager", "torch-fake" or "torch-meta", and declares PyTorch's ops in `catalogue`.
// Backends that are open at the same time share one warm Python process.
mf_backend *mf_torch_backend(const char *name, const mf_backend_options *options,
                             mf_catalogue *catalogue, mf_error *error);
