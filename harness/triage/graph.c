#include "harness/triage/graph.h"

#include <stdlib.h>

#include "core/base/clock.h"
#include "core/base/memory.h"
#include "harness/check/graph/walk.h"
#include "harness/triage/examine.h"

// A mismatch that has been examined, and what came of it.
typedef struct {
    uint64_t key;
    mf_trigger traits;
    mf_finding *finding; // NULL if it did not show again
} examined;

typedef struct {
    const mf_judge *judge;
    struct {
        examined *items;
        int count, capacity;
    } seen;
    mf_finding_list *findings;
} examination;

static bool count_if_seen(examination *e, uint64_t key, mf_trigger traits) {
    for (examined *x = e->seen.items; x < e->seen.items + e->seen.count; x++) {
        bool is_same = x->key == key &&
                       mf_trigger_covers(traits, x->finding ? x->finding->trigger : x->traits);
        if (is_same && x->finding)
            x->finding->hits++;
        if (is_same)
            return true;
    }
    return false;
}

static bool examine_segment(examination *e, mf_verdict verdict, mf_error *error) {
    int first_seen = e->seen.count, first_found = e->findings->count, kept = 0;
    for (int i = 0; i < verdict.mismatch_count; i++) {
        const mf_mismatch *m = &verdict.mismatches[i];
        examined x = {mf_mismatch_key(verdict.c, m),
                      mf_traits_of(verdict.c, verdict.real, m->call)};
        if (count_if_seen(e, x.key, x.traits))
            continue;
        *MF_PUSH(&e->seen) = x;
        verdict.mismatches[kept++] = *m;
    }
    verdict.mismatch_count = kept;
    bool ok = mf_examine_verdict(e->judge, mf_as_judged(&verdict)->c, &verdict, false, e->findings,
                                 error);
    for (examined *x = e->seen.items + first_seen; kept > 0 && kept--; x++) {
        for (int i = first_found; i < e->findings->count; i++)
            x->finding = e->findings->items[i]->key == x->key ? e->findings->items[i] : x->finding;
    }
    return ok;
}

bool mf_examine_graph(const mf_judge *given, const mf_case *graph, mf_segment_watcher watcher,
                      mf_finding_list *findings, mf_error *error) {
    mf_judge judge = *given;
    judge.policy.samples_refusals = false;
    examination e = {&judge, .findings = findings};
    mf_graph_walk walk;
    mf_graph_walk_start(&walk, graph);
    bool ok = true;
    while (ok && !mf_graph_walk_is_over(&walk) &&
           (judge.policy.deadline <= 0 || mf_now() < judge.policy.deadline)) {
        mf_verdict verdict;
        ok = mf_graph_walk_step(&walk, &judge, &verdict, error);
        if (ok)
            watcher.see(watcher.context, &verdict);
        ok = ok && (verdict.mismatch_count == 0 || examine_segment(&e, verdict, error));
    }
    mf_graph_walk_free(&walk);
    free(e.seen.items);
    return ok;
}
