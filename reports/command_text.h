// The shell command that replays a finding.
#pragma once

#include "reports/summary.h"

void mf_finding_command_print(mf_text *text, const mf_summary *summary, const mf_finding *finding);
