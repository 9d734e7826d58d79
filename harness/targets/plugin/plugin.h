// The backend for a user's own kernels in a shared library. include/metafuzz/plugin.h is the ABI.
#pragma once

#include "harness/backend/backend.h"

// Whether a backend's name is the path of a plugin.
bool mf_is_plugin_path(const char *name);

// Declares the plugin's ops, and runs its real kernels if `prefer_real` or if it has no fake ones.
mf_backend *mf_plugin_backend(const char *path, bool prefer_real, mf_catalogue *catalogue,
                              mf_error *error);
