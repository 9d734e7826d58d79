// The text of --help, and the sentences that the manual page shares with it.
#pragma once

#include <stdio.h>

#include "cli/commands.h"

extern const char mf_description[];
// By exit code.
extern const char *const mf_exit_meanings[MF_EXIT_FAILED + 1];

void mf_print_overview(FILE *out);
void mf_print_help(const mf_command *command);
