#include "reports/groups.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/backend/registry.h"

// Erratic crashes of the real side say nothing about the side under test, and would bury what does.
static mf_section section_of(const mf_summary *summary, const mf_finding *finding) {
    if (finding->status != MF_FINDING_NEW)
        return finding->status == MF_FINDING_KNOWN ? MF_SECTION_KNOWN : MF_SECTION_FIXED;
    if (finding->is_error && mf_finding_is_regression(finding))
        return MF_SECTION_REGRESSIONS;
    if (finding->is_error && finding->mismatch.history == MF_HISTORY_FAILED &&
        summary->origin->fails_on_regression)
        return MF_SECTION_OLD_ERRORS;
    bool real_died =
        mf_kind_is_death(finding->mismatch.kind) && finding->mismatch.side == MF_SIDE_REAL;
    if (real_died && mf_backend_type_of(summary->origin->real)->can.has_erratic_deaths)
        return MF_SECTION_REAL_SIDE_DEATHS;
    return finding->is_error ? MF_SECTION_NEW_ERRORS : MF_SECTION_NEW_NOTES;
}

int mf_findings_in(const mf_group_list *groups) {
    int count = 0;
    for (int i = 0; i < groups->count; i++)
        count += groups->items[i].count;
    return count;
}

mf_kind mf_group_kind(const mf_group *g) {
    return g->items[0]->mismatch.kind;
}

static int worst_then_largest(const void *left, const void *right) {
    const mf_group *a = left, *b = right;
    if (mf_group_kind(a) != mf_group_kind(b))
        return (int)mf_group_kind(a) - (int)mf_group_kind(b);
    return a->count != b->count ? b->count - a->count : strcmp(a->items[0]->op, b->items[0]->op);
}

void mf_sort_into_sections(const mf_summary *summary, mf_group_list *sections) {
    const mf_finding_list *findings = summary->findings;
    for (int i = 0; i < findings->count; i++) {
        const mf_finding *finding = findings->items[i];
        mf_group_list *groups = &sections[section_of(summary, finding)];
        mf_group *last = groups->count > 0 ? &groups->items[groups->count - 1] : NULL;
        if (last && last->items + last->count == findings->items + i &&
            strcmp(last->items[0]->group, finding->group) == 0)
            last->count++;
        else
            *MF_PUSH(groups) = (mf_group){&findings->items[i], 1};
    }
    for (int s = 0; s < MF_SECTION_COUNT; s++) {
        if (sections[s].count > 0)
            qsort(sections[s].items, (size_t)sections[s].count, sizeof(mf_group),
                  worst_then_largest);
    }
}

const mf_finding *mf_group_example(const mf_group *g) {
    const mf_finding *best = g->items[0];
    for (int i = 1; i < g->count; i++) {
        if (strlen(g->items[i]->trigger_text) < strlen(best->trigger_text))
            best = g->items[i];
    }
    return best;
}

void mf_sections_free(mf_group_list *sections) {
    for (int s = 0; s < MF_SECTION_COUNT; s++)
        free(sections[s].items);
}
