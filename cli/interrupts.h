// The signals that end `metafuzz fuzz` with its reports saved, where they would kill another
// command.
#pragma once

#include <signal.h>

// Returns the flag that SIGINT, SIGTERM and SIGHUP set. Only a second SIGINT kills the process. A
// write to a closed pipe fails instead of killing it.
volatile sig_atomic_t *mf_catch_interrupts(void);
// Sets the flag if standard output is a pipe that has lost its reader.
void mf_check_output_pipe(void);
// Puts the earlier handlers back, if they were replaced.
void mf_release_interrupts(void);
