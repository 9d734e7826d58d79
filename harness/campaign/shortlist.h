// A slow fake side, such as a compiler, gets only the best of many candidate cases. Quick backends
// judge the candidates, each task keeps a shortlist of them, and at the end of a job all its
// shortlists go to the slow side together.
#pragma once

#include "harness/campaign/worker.h"

enum { MF_CANDIDATES_PER_CASE = 16, MF_LONGEST_SHORTLIST = 4 };

typedef struct mf_shortlist {
    struct {
        const mf_case *c;
        int score;
        bool may_not_compile; // so it needs a graph of its own
    } items[MF_LONGEST_SHORTLIST];
    int count;
    const mf_task *task; // the caller sets this, and zeroes the rest
} mf_shortlist;

// The judge for candidates: the real side, against the slow side's screen if it has one.
mf_judge mf_screening_judge(const mf_judge *judge);
// Keeps a copy of the case in such a verdict, if it is among the best so far.
void mf_shortlist_offer(mf_worker *worker, mf_shortlist *list, mf_rng *rng,
                        const mf_verdict *verdict);
// Adds the cases to those that the job has kept.
void mf_shortlist_finish(mf_worker *worker, const mf_shortlist *list);
// Judges and records those. False means that a backend broke down.
bool mf_judge_shortlisted(mf_worker *worker);
