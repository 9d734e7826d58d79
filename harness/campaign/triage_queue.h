// Decides which mismatches are worth shrinking, so that one bug is not shrunk twice.
#pragma once

#include "harness/campaign/messages.h"

typedef struct mf_ledger mf_ledger;

mf_ledger *mf_ledger_new(mf_campaign *campaign);
void mf_ledger_free(mf_ledger *ledger);

// Counts a SUSPECT event towards a finding whose trigger it has, or queues it.
void mf_ledger_add_suspect(mf_ledger *ledger, const mf_event *event, const char *case_text);
// Adds an EXAMINE task to `job` if a suspect is waiting. Errors go first.
bool mf_ledger_plan(mf_ledger *ledger, bool notes_too, mf_text *job);
// Takes the finding. Returns it if it is the first with its id; otherwise frees it and returns
// NULL.
mf_finding *mf_ledger_add_finding(mf_ledger *ledger, mf_finding *finding);
// An EXAMINE task is over, and its findings have been added.
void mf_ledger_finish(mf_ledger *ledger, const mf_task *task);
