// --impact, for the commands that take it.
#pragma once

#include "cli/invocation.h"

// Checks that the real side has a compiler, if the flag is given.
mf_exit mf_check_impact_flag(mf_invocation *cli, const mf_origin *origin);
// Measures the findings, if the flag is given. `per_cause` is as in mf_measure_impacts. Each result
// is saved at once in `folder`, unless that is NULL. An interrupt keeps what has been measured.
mf_exit mf_add_impact(mf_invocation *cli, const mf_origin *origin, const mf_finding_list *findings,
                      int per_cause, mf_folder *folder);
