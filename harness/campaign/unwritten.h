// Finds the arguments that an op's schema says are written, and that no call has written. One call
// proves nothing, so this looks at a whole campaign.
#pragma once

#include "harness/campaign/campaign.h"

// Appends a note for each. False means that a backend broke down.
bool mf_find_unwritten(const mf_campaign *campaign, mf_finding_list *findings, mf_error *error);
