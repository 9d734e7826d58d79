#include "harness/triage/graph.h"

#include <stdlib.h>

#include "core/base/clock.h"
#include "core/base/memory.h"
#include "harness/check/graph/walk.h"
#include "harness/triage/examine.h"

typedef struct {
    const mf_judge *judge;
    const char *file;
    mf_segment_watcher watcher;
    mf_finding_list *findings;
    struct {
        uint64_t *items;
        int count, capacity;
    } unconfirmed; // the keys of mismatches that did not show again
} examination;

static bool count_if_known(examination *e, uint64_t key, mf_trigger traits) {
    for (int i = 0; i < e->findings->count; i++) {
        mf_finding *finding = e->findings->items[i];
        bool is_in_file = finding->file && e->file && strcmp(finding->file, e->file) == 0;
        if (finding->key == key && is_in_file && mf_trigger_covers(traits, finding->trigger)) {
            finding->hits++;
            return true;
        }
    }
    for (int i = 0; i < e->unconfirmed.count; i++) {
        if (e->unconfirmed.items[i] == key)
            return true;
    }
    return false;
}

static bool examine_segment(examination *e, mf_verdict verdict, mf_error *error) {
    int kept = 0, found = e->findings->count;
    for (int i = 0; i < verdict.mismatch_count; i++) {
        const mf_mismatch *m = &verdict.mismatches[i];
        if (!count_if_known(e, mf_mismatch_key(verdict.c, m),
                            mf_traits_of(verdict.c, verdict.real, m->call)))
            verdict.mismatches[kept++] = *m;
    }
    verdict.mismatch_count = kept;
    if (kept == 0)
        return true;
    uint64_t key = mf_mismatch_key(verdict.c, verdict.mismatches);
    int line = verdict.c->calls[verdict.mismatches->call].line;
    if (!mf_examine_verdict(e->judge, mf_as_judged(&verdict)->c, &verdict, false, e->findings,
                            error))
        return false;
    if (e->findings->count == found) {
        *MF_PUSH(&e->unconfirmed) = key;
        if (e->watcher.see_unconfirmed)
            e->watcher.see_unconfirmed(e->watcher.context, e->file, line);
    }
    return true;
}

bool mf_examine_graph(const mf_judge *given, const mf_case *graph, mf_segment_watcher watcher,
                      mf_finding_list *findings, mf_error *error) {
    mf_judge judge = *given;
    judge.policy.samples_refusals = false;
    examination e = {&judge, graph->file, watcher, findings};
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
    free(e.unconfirmed.items);
    return ok;
}
