// What differs between the engines: the command that starts one, and where it leaves its corpus.
#pragma once

#include <sys/types.h>

#include "harness/campaign/engines/engine.h"

typedef struct mf_string_list {
    const char **items;
    int count, capacity;
} mf_string_list;

typedef struct mf_command {
    mf_arena *arena;
    mf_string_list arguments, environment; // NAME=VALUE items are added to our environment
} mf_command;

void mf_command_add(mf_command *command, const char *format, ...) MF_PRINTF(2);
void mf_command_set(mf_command *command, const char *name, const char *value);
// Starts the command in a process group of its own, with its output in the open file `log`. It gets
// SIGTERM if this process dies. Returns -1 and sets errno on failure.
pid_t mf_command_start(mf_command *command, int log);

// One process of an engine.
typedef struct mf_launch {
    const char *target; // the program metafuzz-ENGINE
    const char *corpus;
    const char *work; // a scratch folder that all jobs share
    int job, jobs, timeout_ms;
    uint32_t seed; // never 0
} mf_launch;

struct mf_engine {
    const char *name;     // as in --engine, and of its CMake preset
    const char *title;    // for messages, such as "AFL++"
    const char *packages; // the Debian packages that provide it
    const char *program;  // what must be on the PATH, or NULL
    void (*build_command)(const mf_launch *launch, mf_command *command);
    // Moves the inputs that the engine found from `work` to `corpus`. NULL if it puts them there.
    bool (*export_corpus)(mf_arena *arena, const char *work, const char *corpus, mf_error *error);
};

extern const mf_engine mf_libfuzzer_engine, mf_afl_engine;

// Finds the engine's fuzz target: beside this program, in the build folder of the engine's preset,
// or in libexec. Returns NULL if the target or the engine is missing.
const char *mf_engine_locate(mf_arena *arena, const mf_engine *engine, mf_error *error);
// The corpus file for an input. It is named by a hash of the text, so that a corpus holds each
// input only once.
const char *mf_corpus_path(mf_arena *arena, const char *corpus, const mf_text *text);
