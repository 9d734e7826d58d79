// A campaign whose cases come from libFuzzer or AFL++, running the targets of fuzz/.
#pragma once

#include "harness/campaign/campaign.h"

typedef struct mf_engine mf_engine;

// "libfuzzer" or "afl"; NULL for any other name.
const mf_engine *mf_engine_named(const char *name);

typedef struct mf_engine_settings {
    const mf_engine *engine;
    const char *const *patterns; // of --ops
    int pattern_count;
    const char *folder; // the campaign's, where the engine keeps its corpus
} mf_engine_settings;

// As mf_campaign_run, for in-process backends. If the engine is missing, the error says how to
// install it.
bool mf_campaign_run_engine(mf_campaign *campaign, const mf_engine_settings *settings,
                            mf_error *error);
