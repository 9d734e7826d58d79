// Runs a mismatch's case again in processes that took no part in the search.
#pragma once

#include "harness/triage/examine.h"

// Sets `*finding` to NULL if `c` does not show the suspect's mismatch there. A regression stays one
// only if it shows several times in a row, and the earlier build passes the case each time.
// `trigger` is as in mf_finding_in. False means that a backend broke down.
bool mf_confirm(const mf_judge *judge, const mf_suspect *suspect, const mf_case *c,
                const mf_trigger *trigger, mf_finding **finding, mf_error *error);

// Makes the judge's next verdict come from processes that have run nothing yet.
void mf_use_new_processes(const mf_judge *judge);
