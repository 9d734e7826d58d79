// The failures that do not return. The program exits on them, in fatal.c. libmetafuzz-infer has
// definitions of its own, which return a status to its caller.
#pragma once

#include "core/base/base.h"

_Noreturn void mf_out_of_memory(void);
// Data that is compiled in is malformed.
_Noreturn void mf_broken_build(const char *message);

// Makes mf_out_of_memory also set `*flag`. With the flag in shared memory, a parent can tell a
// child that ran out of memory from one that crashed.
void mf_flag_out_of_memory(volatile bool *flag);
