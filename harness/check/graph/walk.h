// Judges every call of a printed graph, one segment after another. Whatever ends a segment, be it a
// mismatch or a call that cannot run, the next starts at the following line. So the cost is linear
// in the graph's length, and only the tensors of one segment exist at a time.
#pragma once

#include "harness/check/graph/known.h"
#include "harness/check/judge.h"

typedef struct mf_graph_walk {
    mf_arena arena, segment_arena;
    mf_known_values known;
    int next;       // the first call that has no verdict yet
    int most_calls; // of the next segment
} mf_graph_walk;

// The walk must not be moved afterwards.
void mf_graph_walk_start(mf_graph_walk *walk, const mf_case *graph);
void mf_graph_walk_free(mf_graph_walk *walk);

static inline bool mf_graph_walk_is_over(const mf_graph_walk *walk) {
    return walk->next == walk->known.graph->call_count;
}

// Gives the verdict on the next calls. Its case has just those, and lasts until the next step.
// False means that a backend broke down.
bool mf_graph_walk_step(mf_graph_walk *walk, const mf_judge *judge, mf_verdict *verdict,
                        mf_error *error);
