// What the commands share: their options, their exit codes, and the reading of their arguments.
#pragma once

#include "cli/options.h"
#include "core/case/text.h"
#include "harness/store/baseline.h"
#include "harness/store/folder.h"

#define MF_DEFAULT_FOLDER "metafuzz-out"

typedef enum mf_exit {
    MF_EXIT_OK = 0,
    MF_EXIT_FINDINGS = 1,
    MF_EXIT_USAGE = 2,  // bad usage or input
    MF_EXIT_FAILED = 3, // the run could not do its job
} mf_exit;

// One run of a command. Whatever it holds is released when the command returns.
typedef struct mf_invocation {
    mf_options options;
    mf_arena arena;
    mf_catalogue *catalogue;
    mf_baseline baseline;
    mf_error error; // printed when a command returns MF_EXIT_USAGE or MF_EXIT_FAILED
    struct {
        mf_backend **items;
        int count, capacity;
    } backends;
} mf_invocation;

// Returns from the calling function unless the expression gives MF_EXIT_OK.
#define MF_OR_EXIT(expression)                                                                     \
    do {                                                                                           \
        mf_exit exit_ = (expression);                                                              \
        if (exit_ != MF_EXIT_OK)                                                                   \
            return exit_;                                                                          \
    } while (0)

// Sets the error and returns `code`.
mf_exit mf_give_up(mf_invocation *cli, mf_exit code, const char *format, ...) MF_PRINTF(3);

mf_exit mf_read_cases(mf_invocation *cli, const mf_words *paths, mf_case_list *cases);
// Says once, on standard error, if a real backend will not run the cases on the device they name.
// Returns whether it had anything to tell.
bool mf_tell_if_moved(const mf_case_list *cases);
// Loads an existing campaign folder, to be closed by the caller whatever the result.
mf_exit mf_read_folder(mf_invocation *cli, const char *path, mf_folder *folder);
// Checks that each pattern selects an op; a mistyped one gets a suggestion.
mf_exit mf_check_patterns(mf_invocation *cli, const mf_words *patterns);
// Gives a bit for each kind of finding that is named; a mistyped one gets a suggestion.
mf_exit mf_read_kinds(mf_invocation *cli, const mf_words *names, uint32_t *kinds);
// With no patterns, every op is selected.
bool mf_is_selected(const mf_words *patterns, const mf_op *op);
// --timeout, or its default: short for generated cases, long for a user's own.
int mf_timeout_ms(const mf_options *options, bool generated);
// --jobs, or one per core.
int mf_jobs(const mf_options *options);
// --seed, or a fresh one.
uint64_t mf_seed(const mf_options *options);
// Writes cases, made printable, to the file of -o or to standard output.
mf_exit mf_write_output(mf_invocation *cli, const mf_text *text);
