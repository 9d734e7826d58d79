// The command line: one table of flags, of which each command takes some groups.
#pragma once

#include <stdio.h>

#include "harness/campaign/selection.h"

typedef struct mf_words {
    const char **items;
    int count, capacity;
} mf_words;

void mf_words_add(mf_arena *arena, mf_words *words, const char *word);
bool mf_words_contain(const mf_words *words, const char *word);

typedef struct mf_options {
    mf_words paths; // the arguments that are not flags
    mf_words ops, kinds, files, ignore, seeds, imports;
    const char *fake, *real, *backend, *python, *device, *engine, *out, *output, *baseline;
    const char *save_calls, *lcov, *since, *fail_on;
    struct {
        const char *fake, *real, *python;
        mf_words imports;
    } before;
    double seconds, timeout; // 0 when not given
    int64_t cases, jobs;     // 0 when not given
    uint64_t seed;
    mf_shard shard; // its count is 0 when not given
    double min_percent, min_lines;
    double tolerance; // 0 when not given
    bool torch, compile, symbolic, strict, contract, like_seeds, impact, json, values, all, help,
        trust, no_trust, lines, no_line_feedback;
    uint64_t given; // a bit per flag of the table
} mf_options;

typedef enum mf_flag_group {
    MF_FLAGS_SELECT = 1 << 0,   // --ops
    MF_FLAGS_COUNT = 1 << 1,    // --cases, --seed
    MF_FLAGS_CAMPAIGN = 1 << 2, // --time, --jobs and the like
    MF_FLAGS_OUT = 1 << 3,
    MF_FLAGS_PAIR = 1 << 4,  // --fake, --real, --torch
    MF_FLAGS_JUDGE = 1 << 5, // --strict, --baseline
    MF_FLAGS_RUN = 1 << 6,   // --symbolic, --timeout
    MF_FLAGS_BACKEND = 1 << 7,
    MF_FLAGS_PYTHON = 1 << 8,
    MF_FLAGS_OUTPUT = 1 << 9, // -o
    MF_FLAGS_ALL = 1 << 10,
    MF_FLAGS_JSON = 1 << 11,
    MF_FLAGS_MIN = 1 << 12,
    MF_FLAGS_VALUES = 1 << 13,
    MF_FLAGS_INTERPRETER = 1 << 14, // --python alone
    MF_FLAGS_BEFORE = 1 << 15,
    MF_FLAGS_GATE = 1 << 16, // --fail-on
    MF_FLAGS_KIND = 1 << 17,
    MF_FLAGS_TRUST = 1 << 18,  // --trust, --no-trust
    MF_FLAGS_IMPACT = 1 << 19, // --impact, --jobs
} mf_flag_group;

// Whether a flag stands for a pair of PyTorch's backends.
static inline bool mf_names_torch_pair(const mf_options *options) {
    return options->torch || options->compile;
}

// Reads the words after the command's name.
bool mf_options_parse(mf_arena *arena, const char *command, unsigned groups, int argc, char **argv,
                      mf_options *options, mf_error *error);
// Adds the words of a list that commas or spaces separate. False if it has none.
bool mf_words_add_list(mf_arena *arena, mf_words *words, const char *list);
// Whether the user gave this flag, as in "--seed".
bool mf_option_given(const mf_options *options, const char *name);
void mf_options_print_help(FILE *out, unsigned groups);
