// Decides which ops get the next cases and how those are made.
#pragma once

#include "harness/campaign/messages.h"

typedef struct mf_scheduler mf_scheduler;

mf_scheduler *mf_scheduler_new(const mf_campaign *campaign);
void mf_scheduler_free(mf_scheduler *scheduler);

// Adds tasks to `job` for at most `most_cases` cases, and returns how many they ask for.
int64_t mf_scheduler_plan(mf_scheduler *scheduler, int64_t most_cases, mf_text *job);

// Feedback, in the order of the jobs.
void mf_scheduler_add_novelty(mf_scheduler *scheduler, const mf_event *event,
                              const char *case_text);
void mf_scheduler_add_finding(mf_scheduler *scheduler, const mf_op *op, const mf_finding *finding);
