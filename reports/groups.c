#include "reports/groups.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/backend/registry.h"
#include "harness/triage/rank.h"

const mf_section_words mf_sections[MF_SECTION_COUNT] = {
    [MF_SECTION_REGRESSIONS] = {"regressions", "Regressions"},
    [MF_SECTION_NEW_ERRORS] = {"errors", "New errors"},
    [MF_SECTION_REAL_SIDE_DEATHS] = {"eager-deaths", "Crashes and hangs of PyTorch eager itself"},
    [MF_SECTION_OLD_ERRORS] = {"old-errors", "Errors that the earlier build has too"},
    [MF_SECTION_NEW_NOTES] = {"notes", "New notes"},
    [MF_SECTION_KNOWN] = {"known", "Known"},
    [MF_SECTION_FIXED] = {"fixed", "Fixed"},
};

// Crashes and hangs in the real side's own kernels say nothing about the side under test, so they
// get a section of their own. Those in a custom op's kernel are the user's bugs, and stay among the
// errors.
static bool is_real_sides_own_death(const mf_summary *summary, const mf_finding *finding) {
    const mf_capabilities *can = &mf_backend_type_of(summary->origin->real)->can;
    return mf_kind_is_death(finding->mismatch.kind) && finding->mismatch.side == MF_SIDE_REAL &&
           can->has_erratic_deaths && can->default_namespace && !finding->cause.function &&
           mf_starts_with(finding->op, can->default_namespace) &&
           finding->op[strlen(can->default_namespace)] == '.';
}

static mf_section section_of(const mf_summary *summary, const mf_finding *finding) {
    if (finding->status != MF_FINDING_NEW)
        return finding->status == MF_FINDING_KNOWN ? MF_SECTION_KNOWN : MF_SECTION_FIXED;
    if (finding->is_error && mf_finding_is_regression(finding))
        return MF_SECTION_REGRESSIONS;
    if (finding->is_error && finding->mismatch.history == MF_HISTORY_FAILED &&
        summary->origin->fails_on_regression)
        return MF_SECTION_OLD_ERRORS;
    if (is_real_sides_own_death(summary, finding))
        return MF_SECTION_REAL_SIDE_DEATHS;
    return finding->is_error ? MF_SECTION_NEW_ERRORS : MF_SECTION_NEW_NOTES;
}

typedef struct {
    mf_finding *finding;
    mf_section section;
    int place; // in the summary, which settles the order of findings with one id
} member;

static int by_group_then_worst(const void *left, const void *right) {
    const member *a = left, *b = right;
    int order = (int)a->section - (int)b->section;
    order = order ? order : strcmp(a->finding->group, b->finding->group);
    order = order ? order : mf_compare_as_examples(a->finding, b->finding);
    return order ? order : a->place - b->place;
}

static int worst_then_largest(const void *left, const void *right) {
    const mf_group *a = left, *b = right;
    int order = mf_compare_harm(a->items[0], b->items[0]);
    order = order ? order : b->count - a->count;
    order = order ? order : strcmp(a->items[0]->op, b->items[0]->op);
    return order ? order : strcmp(a->items[0]->group, b->items[0]->group);
}

// Makes the groups in `sorted`, which must have room for every finding.
static void make_groups(const mf_summary *summary, mf_finding **sorted, mf_group_list *sections) {
    int count = summary->findings->count;
    member *members = mf_calloc((size_t)count, sizeof *members);
    for (int i = 0; i < count; i++) {
        mf_finding *finding = summary->findings->items[i];
        members[i] = (member){finding, section_of(summary, finding), i};
    }
    qsort(members, (size_t)count, sizeof *members, by_group_then_worst);
    for (int i = 0; i < count; i++) {
        mf_group_list *groups = &sections[members[i].section];
        sorted[i] = members[i].finding;
        if (groups->count > 0 && strcmp(sorted[i - 1]->group, sorted[i]->group) == 0)
            groups->items[groups->count - 1].count++;
        else
            *MF_PUSH(groups) = (mf_group){&sorted[i], 1};
    }
    free(members);
}

mf_ranking mf_rank(const mf_summary *summary) {
    size_t count = (size_t)summary->findings->count;
    mf_ranking ranking = {.findings.items = mf_calloc(count, sizeof(mf_finding *))};
    mf_finding **sorted = mf_calloc(count, sizeof(mf_finding *));
    make_groups(summary, sorted, ranking.sections);
    for (int s = 0; s < MF_SECTION_COUNT; s++) {
        mf_group_list *groups = &ranking.sections[s];
        if (groups->count > 0)
            qsort(groups->items, (size_t)groups->count, sizeof(mf_group), worst_then_largest);
        for (int i = 0; i < groups->count; i++) {
            mf_group *g = &groups->items[i];
            g->items = memcpy(ranking.findings.items + ranking.findings.count, g->items,
                              sizeof(mf_finding *) * (size_t)g->count);
            ranking.findings.count += g->count;
        }
    }
    free(sorted);
    return ranking;
}

void mf_ranking_free(mf_ranking *ranking) {
    for (int s = 0; s < MF_SECTION_COUNT; s++)
        free(ranking->sections[s].items);
    free(ranking->findings.items);
}

int mf_findings_in(const mf_group_list *groups) {
    int count = 0;
    for (int i = 0; i < groups->count; i++)
        count += groups->items[i].count;
    return count;
}

int mf_harmful_causes_in(const mf_group_list *groups) {
    int count = 0;
    for (int i = 0; i < groups->count; i++) {
        const mf_finding *example = groups->items[i].items[0];
        count += example->cause.function && example->realism == MF_REALISTIC &&
                 mf_is_harmful(example->impact);
    }
    return count;
}

json_t *mf_group_ops(const mf_group *g) {
    json_t *seen = json_object(), *ops = json_array();
    for (int i = 0; i < g->count; i++) {
        if (!json_object_get(seen, g->items[i]->op))
            json_array_append_new(ops, mf_json_string(g->items[i]->op));
        json_object_set_new_nocheck(seen, g->items[i]->op, json_true());
    }
    json_decref(seen);
    return ops;
}

json_t *mf_group_to_json(const mf_group *g, mf_section section) {
    const mf_finding *example = g->items[0];
    json_t *ids = json_array();
    for (int i = 0; i < g->count; i++)
        json_array_append_new(ids, json_string(g->items[i]->id));
    return json_pack(
        "{ss ss so so ss? so so}", "group", example->group, "section", mf_sections[section].name,
        "cause", mf_cause_to_json(&example->cause), "realistic",
        example->realism ? json_boolean(!mf_is_unrealistic(example)) : json_null(), "impact",
        mf_impact_name(example->impact), "ops", mf_group_ops(g), "findings", ids);
}
