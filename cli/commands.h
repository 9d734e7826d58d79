// The table of commands. The dispatcher, the help, the manual page and shell completion all read
// it.
#pragma once

#include "cli/invocation.h"

enum { MF_MOST_EXAMPLES = 4 };

typedef struct mf_example {
    const char *purpose, *arguments; // the arguments follow the command's name
} mf_example;

typedef struct mf_command {
    const char *name, *arguments, *summary;
    unsigned flags; // the groups of cli/flags.h
    int fewest_paths, most_paths;
    mf_exit (*run)(mf_invocation *cli);
    mf_example examples[MF_MOST_EXAMPLES + 1]; // they end with one that has no purpose
} mf_command;

// The list ends with a command that has no name.
extern const mf_command mf_commands[];

mf_exit mf_command_baseline(mf_invocation *cli);
mf_exit mf_command_completion(mf_invocation *cli);
mf_exit mf_command_coverage(mf_invocation *cli);
mf_exit mf_command_eval(mf_invocation *cli);
mf_exit mf_command_fuzz(mf_invocation *cli);
mf_exit mf_command_generate(mf_invocation *cli);
mf_exit mf_command_manual(mf_invocation *cli);
mf_exit mf_command_merge(mf_invocation *cli);
mf_exit mf_command_ops(mf_invocation *cli);
mf_exit mf_command_promote(mf_invocation *cli);
mf_exit mf_command_record(mf_invocation *cli);
mf_exit mf_command_report(mf_invocation *cli);
mf_exit mf_command_repro(mf_invocation *cli);
mf_exit mf_command_shrink(mf_invocation *cli);
