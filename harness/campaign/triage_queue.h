// Decides which mismatches are worth shrinking, so that one bug is not shrunk twice.
#pragma once

#include "harness/campaign/messages.h"

typedef struct mf_triage_queue mf_triage_queue;

mf_triage_queue *mf_triage_queue_new(mf_campaign *campaign);
void mf_triage_queue_free(mf_triage_queue *triage);

// Counts a SUSPECT event towards a finding whose trigger it has, or queues it.
void mf_triage_queue_add_suspect(mf_triage_queue *triage, const mf_event *event,
                                 const char *case_text);
// Adds an EXAMINE task to `job` if a suspect is waiting. Regressions go first, then errors.
bool mf_triage_queue_plan(mf_triage_queue *triage, bool notes_too, mf_text *job);
// Takes the finding. Returns it if it is the first with its id; or the earlier finding whose
// unrealistic case it has replaced. Otherwise frees it and returns NULL.
mf_finding *mf_triage_queue_add_finding(mf_triage_queue *triage, mf_finding *finding);
// The finding that a suspect would count towards, or NULL.
mf_finding *mf_triage_queue_covering(mf_triage_queue *triage, uint64_t key, mf_history history,
                                     mf_trigger traits);
// An EXAMINE task is over. `is_new` if it gave a finding with a new id.
void mf_triage_queue_finish(mf_triage_queue *triage, const mf_task *task, bool is_new);
