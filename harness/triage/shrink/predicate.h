// What the shrinker is told about the cases that it tries. It knows nothing else of why a case is
// interesting.
#pragma once

#include "harness/backend/answer.h"

typedef struct mf_probe {
    bool is_interesting;
    const mf_case *c;      // the case that was tried, or one that the predicate derived from it
    const mf_answer *real; // a real backend's answer to `c`
    int extra_cost;        // how many further probes this one should count as
    // These two are set if it is interesting.
    int call;               // the call that matters; later ones are dropped
    bool needs_annotations; // the case's annotations matter, so its sizes cannot change
} mf_probe;

typedef struct mf_predicate {
    // Fills `probe`, which may live in `arena`. It need not look further at a case that `filter`
    // rules out. False means that a backend broke down.
    bool (*test)(const struct mf_predicate *predicate, mf_arena *arena, const mf_case *c,
                 mf_case_filter filter, mf_probe *probe, mf_error *error);
    bool may_derive_cases;
} mf_predicate;
