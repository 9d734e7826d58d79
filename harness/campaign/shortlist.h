// A slow side is worth only the best of many candidates. The real side alone judges those, each
// task keeps a shortlist, and the cases that a job has kept are judged together at its end.
#pragma once

#include "harness/campaign/worker.h"

enum { MF_CANDIDATES_PER_CASE = 8, MF_LONGEST_SHORTLIST = 8 };

typedef struct mf_shortlist {
    struct {
        const mf_case *c;
        int score;
    } items[MF_LONGEST_SHORTLIST];
    int count;
    int capacity;       // the caller sets this and the next, and zeroes the rest
    bool prefers_first; // as when that is a finding's own case, made into a call of a related op
} mf_shortlist;

// Keeps a copy of the verdict's case, if it is among the best so far.
void mf_shortlist_offer(mf_worker *worker, mf_shortlist *list, mf_rng *rng,
                        const mf_verdict *verdict);
// Adds the cases to those that the job has kept.
void mf_shortlist_finish(mf_worker *worker, const mf_task *task, const mf_shortlist *list);
// Judges and records those. False means that a backend broke down.
bool mf_judge_shortlisted(mf_worker *worker);
