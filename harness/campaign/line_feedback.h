// Passes line coverage of kernels from a worker to the campaign. A backend's process reports each
// line only once. Since jobs are applied in order, the campaign still credits a line to the first
// case that ran it, at any number of workers.
#pragma once

#include "harness/campaign/worker.h"

// In a worker: mf_judge_cases, which also sends the lines that the cases reach. With `may_keep`, a
// case that reaches a new one is offered to the corpus.
bool mf_judge_watching_lines(mf_worker *worker, const mf_judge *judge, mf_arena *arena,
                             const mf_case *const *cases, int count, mf_verdict *verdicts,
                             bool may_keep);

// In the campaign: takes in the text of an MF_EVENT_LINES. If a line is new, it makes `novelty` the
// event for the call that reached it, and returns that call. Otherwise it returns NULL.
const char *mf_apply_lines(mf_campaign *campaign, const mf_event *event, const char *text,
                           mf_event *novelty);
// The lines that the campaign has heard of, as a backend's `list_statements` takes them.
json_t *mf_lines_that_ran(const mf_campaign *campaign);
