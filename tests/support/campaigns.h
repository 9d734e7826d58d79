// Short campaigns against the built-in real side.
#pragma once

#include "harness/campaign/campaign.h"

// A strict pair of in-process backends, which last until the program ends.
mf_judge test_judge(const mf_kernel_library *fake);
// The same, with crashes and hangs turned into answers.
mf_judge test_isolated_judge(const mf_kernel_library *fake);
// Settings for `cases` cases of the ops that the comma-separated patterns select, with one job and
// seed 1.
mf_campaign_settings test_settings(mf_judge judge, const char *patterns, int64_t cases);
// Runs it, or fails the test. The findings come sorted.
mf_campaign *test_campaign(const mf_campaign_settings *settings);
