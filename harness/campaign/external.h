// A campaign whose cases come from libFuzzer or AFL++.
#pragma once

#include "harness/campaign/campaign.h"
#include "harness/engines/engine.h"

// As mf_campaign_run. `patterns` are those of --ops, and the engine keeps its corpus in `folder`.
bool mf_campaign_run_engine(mf_campaign *campaign, const mf_engine *engine,
                            const char *const *patterns, int pattern_count, const char *folder,
                            mf_error *error);
