// Turns the flags of `fuzz` into the settings of a campaign.
#pragma once

#include "cli/judging.h"

// The caller releases `left_out` of the settings, whatever the result.
mf_exit mf_make_settings(mf_invocation *cli, const mf_judging *judging, uint64_t seed,
                         mf_campaign_settings *settings);
// Picks what concerns the selected ops: of the baseline, of the folder's findings, of the
// regressions among the findings of --since, and of the cases that passed.
void mf_choose_replays(mf_invocation *cli, const mf_finding_list *stored,
                       const mf_finding_list *since, mf_campaign_settings *settings);
