// The interpreters, imports and plugins that this user has given on command lines. They are kept in
// $XDG_STATE_HOME/metafuzz/trusted, and a failure to read or write that file is never an error.
#pragma once

#include "cli/options.h"

typedef enum mf_code_kind { MF_CODE_PYTHON, MF_CODE_IMPORT, MF_CODE_PLUGIN } mf_code_kind;

// A line that says what `name` stands for in the working folder, as in "plugin\t/src/demo.so". NULL
// if there is no such file, or if its path does not fit on a line.
const char *mf_code_key(mf_arena *arena, mf_code_kind kind, const char *name);
// The keys of the code that the options name, and of $METAFUZZ_PYTHON if they would run it.
mf_words mf_given_code(mf_arena *arena, const mf_options *options);
// The keys of earlier command lines, oldest first.
mf_words mf_remembered_code(mf_arena *arena);
void mf_remember_code(mf_arena *arena, const mf_words *keys);
