// What `fuzz`, `repro` and `shrink` share: a pair of backends, a baseline, and the final report.
#pragma once

#include "cli/command.h"
#include "reports/summary.h"

typedef struct mf_judging {
    mf_judge judge;
    mf_origin origin;
    mf_baseline *baseline; // NULL without --baseline
} mf_judging;

// For a campaign the backends stay as they are, since its workers protect it; otherwise they are
// guarded.
mf_exit mf_start_judging(mf_invocation *cli, bool for_campaign, mf_judging *judging);
// Prints the summary and gives the exit code for it.
mf_exit mf_conclude(mf_invocation *cli, mf_summary *summary);
