// A segment is a run of a graph's calls, as a case of its own. The values that they take from
// earlier calls are its inputs.
#pragma once

#include "harness/check/graph/known.h"
#include "harness/check/judge.h"

typedef struct mf_segment {
    mf_case c;
    int first;               // the graph's index of its first call
    mf_known_value **values; // that its inputs stand for
} mf_segment;

// Takes up to `most_calls` calls, and fewer where their tensors are large or one has no kernel. It
// has none if an operand of the first is not known.
mf_segment mf_cut_segment(mf_arena *arena, const mf_known_values *known, const mf_pair *pair,
                          int first, int most_calls);

// Records what the verdict shows of the first `count` calls.
void mf_learn_from_segment(mf_known_values *known, mf_arena *arena, const mf_segment *segment,
                           const mf_verdict *verdict, int count);
