// Asks the backends for a finding's cause, and whether its case is realistic.
#pragma once

#include "harness/triage/finding.h"

// Fills in what they can tell. Earlier verdicts stay valid.
void mf_diagnose(const mf_judge *judge, const mf_catalogue *catalogue, mf_finding *finding);

// The realism of the case up to that call. `dies` says that the real side crashes or hangs on it.
mf_realism mf_realism_of(mf_backend *real, const mf_run_options *options, const mf_case *c,
                         int call, bool dies);
