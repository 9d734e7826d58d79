// One finding for a terminal: its minimal case, the two answers side by side, and how to replay it.
#pragma once

#include "reports/summary.h"

void mf_finding_print(mf_text *text, const mf_summary *summary, const mf_finding *finding,
                      bool colour);
// "fixed: stride in aten.add.Tensor  [id]".
void mf_finding_print_line(mf_text *text, const mf_finding *finding);
// The two answers as a table, with the fields that differ marked. Each line starts with `indent`.
void mf_answers_print(mf_text *text, const char *indent, const mf_origin *origin,
                      const mf_finding *finding, bool colour);
// The shell command that replays `path` as the run of `origin` would.
void mf_replay_command_print(mf_text *text, const char *program, const mf_origin *origin,
                             const char *path);
