// Reads a command line into the options that it sets.
#pragma once

#include "cli/flags.h"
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
