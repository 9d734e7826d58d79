// One finding for a terminal: its minimal case, the two answers side by side, and how to replay it.
#pragma once

#include "reports/groups.h"

void mf_finding_print(mf_text *text, const mf_summary *summary, const mf_finding *finding,
                      bool colour);
// The group's first finding, with the ops of the others.
void mf_group_print(mf_text *text, const mf_summary *summary, const mf_group *g, bool colour);
// "fixed: stride in aten.add.Tensor  [id]".
void mf_finding_print_line(mf_text *text, const mf_finding *finding);
