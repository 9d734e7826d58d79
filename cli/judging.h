// What `fuzz`, `repro` and `shrink` share: a pair of backends, a baseline, and the final report.
#pragma once

#include "cli/invocation.h"
#include "reports/summary.h"

typedef struct mf_judging {
    mf_judge judge;
    mf_origin origin;
    mf_baseline *baseline; // NULL without --baseline
} mf_judging;

// For a campaign the backends stay as they are, since its workers protect it; otherwise they are
// guarded.
mf_exit mf_start_judging(mf_invocation *cli, bool for_campaign, mf_judging *judging);
// Sets what fails the run, if --fail-on is given.
mf_exit mf_apply_fail_on(mf_invocation *cli, mf_origin *origin);
// Says on standard error if it is a baseline of other backends than those of `run`.
mf_exit mf_load_baseline(mf_invocation *cli, const char *path, const mf_origin *run,
                         mf_baseline *baseline);
// Prints the summary and gives the exit code for it.
mf_exit mf_conclude(mf_invocation *cli, mf_summary *summary);
