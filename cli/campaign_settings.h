// Turns the flags of `metafuzz fuzz` into what a campaign should do.
#pragma once

#include "cli/judging.h"

// Selects the ops and reads the seeds. The callbacks are left unset.
mf_exit mf_make_settings(mf_invocation *cli, const mf_judging *judging, uint64_t seed,
                         mf_campaign_settings *settings);
// Picks the baseline's entries and the stored findings that belong to the selected ops.
void mf_choose_replays(mf_invocation *cli, const mf_finding_list *stored,
                       mf_campaign_settings *settings);
