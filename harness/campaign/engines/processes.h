// The processes of an engine: one for each job of a campaign.
#pragma once

#include "harness/campaign/engines/engine.h"

typedef struct mf_fleet mf_fleet;

// `target` is from mf_engine_locate. Returns NULL on failure.
mf_fleet *mf_fleet_start(mf_campaign *campaign, const mf_engine_settings *settings,
                         const char *target, mf_error *error);
// Restarts the processes that a case has ended. Does not wait.
bool mf_fleet_tend(mf_fleet *fleet, mf_error *error);
// Brings the campaign's counts up to date. Appends to `suspects` the cases
// that showed a mismatch or were running when their process ended.
bool mf_fleet_gather(mf_fleet *fleet, mf_arena *arena, mf_case_list *suspects, mf_error *error);
// Whether every job has reached the limit on cases or time.
bool mf_fleet_is_finished(const mf_fleet *fleet);
// Ends every process. What they leave is still to be gathered.
bool mf_fleet_stop(mf_fleet *fleet, mf_error *error);
// Moves what the engine found into the corpus, and removes its scratch files.
bool mf_fleet_tidy(mf_fleet *fleet, mf_error *error);
void mf_fleet_free(mf_fleet *fleet);
