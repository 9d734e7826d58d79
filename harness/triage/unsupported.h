// A replay ends at the first op without a kernel. This finds the later ones, so that one run lists
// them all.
#pragma once

#include "harness/triage/finding.h"

// Appends a finding for each op, from call number `first` on, that the fake side lacks and that no
// earlier call has.
bool mf_examine_unsupported(const mf_judge *judge, const mf_case *c, int first,
                            mf_finding_list *findings, mf_error *error);
