// Runs a kernel that refuses calls by aborting, and comes back from the abort.
#pragma once

#include "harness/targets/plugin/tensors.h"

// Returns true with the kernel's status, or false if it aborted. `*message` is then what it
// wrote to stderr, until the next call. An abort in another thread still ends the process, and so
// does one with which the C library reports a damaged heap.
bool mf_run_catching_aborts(mf_plugin_frame *self, metafuzz_status *status, const char **message);
