// Runs a case that crashes an in-process backend once more, to learn which library it crashes in
// and what it prints.
#pragma once

#include "harness/backend/backend.h"

// The reply to an inquiry about the crash, or NULL if the case does not crash again.
json_t *mf_find_crash_site(mf_backend *backend, const mf_case *c, const mf_run_options *options);
