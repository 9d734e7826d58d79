#include "harness/campaign/impacts.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/campaign/phase.h"
#include "harness/triage/rank.h"

typedef struct {
    mf_finding *finding;
    int round; // how many of its group were chosen before it
} choice;

typedef struct {
    choice *items;
    int count, capacity;
} choice_list;

// Eager gives nothing to compare with if it dies or refuses.
static bool can_be_measured(const mf_finding *finding) {
    const mf_mismatch *m = &finding->mismatch;
    return finding->status != MF_FINDING_FIXED && m->kind != MF_KIND_ACCEPTS_INVALID &&
           !(mf_kind_is_death(m->kind) && m->side == MF_SIDE_REAL);
}

static int by_group(const void *left, const void *right) {
    const mf_finding *a = *(mf_finding *const *)left, *b = *(mf_finding *const *)right;
    int groups = strcmp(a->group, b->group),
        regressions = mf_finding_is_regression(b) - mf_finding_is_regression(a);
    return groups ? groups : regressions ? regressions : mf_compare_likely_harm(a, b);
}

// Every cause gets its first measurement before any gets a second.
static int by_round(const void *left, const void *right) {
    const choice *a = left, *b = right;
    int realism = mf_is_unrealistic(a->finding) - mf_is_unrealistic(b->finding);
    return realism                ? realism
           : a->round != b->round ? a->round - b->round
                                  : mf_compare_likely_harm(a->finding, b->finding);
}

static bool is_like_any(const mf_finding *finding, const choice *chosen, int count,
                        bool by_trigger) {
    for (int i = 0; i < count; i++) {
        const mf_finding *other = chosen[i].finding;
        if (other->mismatch.kind == finding->mismatch.kind &&
            (!by_trigger || strcmp(other->trigger_text, finding->trigger_text) == 0))
            return true;
    }
    return false;
}

// Takes findings of other kinds first, and then those with other triggers. An unrealistic one is
// taken only to stand for a group that has no other.
static void choose_in_group(mf_finding *const *members, int count, int most, choice_list *chosen) {
    int first = chosen->count;
    *MF_PUSH(chosen) = (choice){members[0]};
    for (int by_trigger = 0; by_trigger <= 1; by_trigger++) {
        for (int i = 1; i < count && chosen->count - first < most; i++) {
            int round = chosen->count - first;
            if (!mf_is_unrealistic(members[i]) &&
                !is_like_any(members[i], chosen->items + first, round, by_trigger))
                *MF_PUSH(chosen) = (choice){members[i], round};
        }
    }
}

static choice_list choose(const mf_finding_list *findings, int per_cause) {
    mf_finding_list candidates = {0};
    choice_list chosen = {0};
    for (int i = 0; i < findings->count; i++) {
        mf_finding *finding = findings->items[i];
        if (can_be_measured(finding) && per_cause == 0)
            *MF_PUSH(&chosen) = (choice){finding};
        else if (can_be_measured(finding) && finding->is_error && finding->status == MF_FINDING_NEW)
            *MF_PUSH(&candidates) = finding;
    }
    if (candidates.count > 0)
        qsort(candidates.items, (size_t)candidates.count, sizeof(mf_finding *), by_group);
    for (int first = 0, end = 0; first < candidates.count; first = end) {
        while (end < candidates.count &&
               strcmp(candidates.items[end]->group, candidates.items[first]->group) == 0)
            end++;
        choose_in_group(candidates.items + first, end - first, per_cause, &chosen);
    }
    free(candidates.items);
    return chosen;
}

static bool plan_measurements(mf_phase *p, mf_text *job) {
    const choice *chosen = p->items;
    while (p->next < p->count && chosen[p->next].finding->impact != MF_IMPACT_UNKNOWN)
        p->next++;
    if (p->next == p->count)
        return false;
    mf_task task = {.kind = MF_TASK_MEASURE, .measured = chosen[p->next++].finding};
    mf_record_add(job, &task, sizeof task, NULL);
    return true;
}

bool mf_measure_impacts(const mf_campaign_settings *settings, const mf_finding_list *findings,
                        int per_cause, mf_error *error) {
    choice_list chosen = choose(findings, per_cause);
    if (chosen.count == 0)
        return true;
    qsort(chosen.items, (size_t)chosen.count, sizeof(choice), by_round);
    mf_campaign *campaign = mf_campaign_new(settings);
    bool ok =
        mf_run_phase(&(mf_phase){campaign, plan_measurements, chosen.items, .count = chosen.count},
                     "Measuring impact", error);
    mf_campaign_free(campaign);
    free(chosen.items);
    return ok;
}
