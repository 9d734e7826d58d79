// The processes of an engine: one for each job of a campaign.
#pragma once

#include "harness/campaign/engines/engine.h"

typedef struct mf_processes mf_processes;

// `target` is from mf_engine_locate. Returns NULL on failure.
mf_processes *mf_processes_start(mf_campaign *campaign, const mf_engine_settings *settings,
                                 const char *target, mf_error *error);
// Restarts the processes that a case has killed, and truncates long logs. It does not block.
bool mf_processes_poll(mf_processes *processes, mf_error *error);
// Brings the campaign's counts up to date. Appends to `suspects` the cases that showed a mismatch
// or were running when their process ended.
bool mf_processes_collect(mf_processes *processes, mf_arena *arena, mf_case_list *suspects,
                          mf_error *error);
// Whether every job has reached the limit on cases or time.
bool mf_processes_are_finished(const mf_processes *processes);
// Ends every process. Call mf_processes_collect afterwards for their last counts and suspects.
bool mf_processes_stop(mf_processes *processes, mf_error *error);
// Moves what the engine found into the corpus, and removes its scratch files.
bool mf_processes_clean_up(mf_processes *processes, mf_error *error);
void mf_processes_free(mf_processes *processes);
