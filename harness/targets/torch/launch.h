// Starts Python on a module of python/metafuzz, which the binary carries inside it.
#pragma once

#include "core/base/arena.h"

// Returns `given`, else $METAFUZZ_PYTHON, else the Python of the active environment.
const char *mf_choose_python(mf_arena *arena, const char *given);
// Replaces this process with one that calls `metafuzz.MODULE.main.main(descriptor, words)`. If that
// cannot start, says why on standard error and exits.
_Noreturn void mf_exec_python(const char *python, const char *module, int descriptor,
                              const char *const *words, int word_count);
