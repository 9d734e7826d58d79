#include "harness/shrink/replay.h"

#include "core/memory.h"
#include "harness/shrink/examine.h"

static bool count_case(const mf_pair *pair, const mf_case *c, mf_counts *counts, mf_error *error) {
    if (!counts)
        return true;
    mf_arena arena = {0};
    mf_verdict verdict;
    bool judged = mf_judge(pair, &arena, &c, 1, &verdict, error);
    if (judged)
        mf_counts_add_verdict(counts, &verdict);
    mf_arena_free(&arena);
    return judged;
}

bool mf_replay_entry(const mf_pair *given, const mf_baseline_entry *entry, mf_counts *counts,
                     mf_finding_list *findings, mf_error *error) {
    mf_pair pair = *given;
    if (entry->id) {
        pair.run.symbolic = entry->is_symbolic && !pair.fake->is_real;
        pair.redraws = mf_redraws_for(entry->kind);
    }
    return count_case(&pair, entry->c, counts, error) &&
           mf_examine_case(&pair, entry->c, true, findings, error);
}

bool mf_recheck(const mf_pair *given, const mf_catalogue *catalogue, const mf_finding *stored,
                mf_counts *counts, mf_finding_list *findings, mf_error *error) {
    mf_pair pair = *given;
    pair.samples_refusals = false;
    pair.run.symbolic = stored->is_symbolic && !pair.fake->is_real;
    pair.redraws = mf_redraws_for(stored->mismatch.kind);
    mf_arena arena = {0};
    mf_finding *finding = NULL;
    const mf_case *c =
        mf_case_parse(&arena, catalogue, stored->case_text, strlen(stored->case_text));
    bool ok =
        !c || (count_case(&pair, c, counts, error) &&
               mf_finding_from_case(&pair, c, stored->key, &stored->trigger, &finding, error));
    if (finding) {
        finding->id = mf_arena_strdup(&finding->arena, stored->id);
        mf_finding_set_source(finding, stored->name, stored->file, stored->line);
        *MF_PUSH(findings) = finding;
    }
    mf_arena_free(&arena);
    return ok;
}
