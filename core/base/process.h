// Child processes that run kernels. They have a time limit, and never outlive their parent.
#pragma once

#include <sys/types.h>

#include "core/base/arena.h"

// As fork(). The child leaves no core file, leaves SIGINT, SIGTERM, SIGHUP and SIGPIPE to its
// parent, and dies with the parent. What it prints goes to standard error. It must end with _exit.
pid_t mf_fork_child(void);

// Kills this process once it has used `timeout_ms` of CPU time; 0 cancels the limit. With
// `wall_clock` it is also killed after ten times that much elapsed time, which catches a deadlock
// but allows for a busy machine.
void mf_set_deadline(int timeout_ms, bool wall_clock);

// Waits for the child and returns its wait status.
int mf_reap(pid_t child);
bool mf_died_of_deadline(int wait_status);
// Describes a wait status, as in "killed by signal 11 (Segmentation fault)".
const char *mf_describe_death(mf_arena *arena, int wait_status);
