// Revises a campaign's findings after its run. A real kernel that goes out of bounds crashes in
// some runs and not in others, so a new crash or hang of it need not be a regression.
#include "harness/campaign/campaign.h"

static void recall_death(mf_campaign *campaign, const char *op_name, mf_kind kind) {
    const mf_op *op = mf_catalogue_find(campaign->settings.catalogue, op_name);
    if (op && mf_kind_is_death(kind))
        campaign->has_died_before[op->index] = true;
}

void mf_campaign_recall_deaths(mf_campaign *campaign, const mf_finding_list *findings) {
    for (int i = 0; i < findings->count; i++) {
        const mf_finding *finding = findings->items[i];
        if (finding->status != MF_FINDING_FIXED && !mf_finding_is_regression(finding))
            recall_death(campaign, finding->op, finding->mismatch.kind);
    }
}

// A kernel that goes out of bounds may pass a case once and die on it the next time. But if it dies
// on many of its recorded cases, it would have died in the earlier run too. One seed is enough,
// since the user relies on that call.
static bool are_too_many_for_chance(mf_recorded_deaths replayed) {
    enum { FEWEST = 3, ONE_IN = 4 };
    return replayed.has_seed ||
           (replayed.deaths >= FEWEST && replayed.deaths * ONE_IN >= replayed.cases);
}

static bool may_be_erratic_death(const mf_campaign *campaign, const mf_finding *finding) {
    const mf_op *op = mf_catalogue_find(campaign->settings.catalogue, finding->op);
    if (!mf_kind_is_death(finding->mismatch.kind) || finding->mismatch.side != MF_SIDE_REAL ||
        !mf_may_die_unseen(campaign->settings.judge.pair.real, op))
        return false;
    return campaign->has_died_before[op->index] ||
           (finding->mismatch.history == MF_HISTORY_RECORDED &&
            !are_too_many_for_chance(campaign->recorded_deaths[op->index]));
}

void mf_campaign_settle(mf_campaign *campaign) {
    const mf_campaign_settings *settings = &campaign->settings;
    for (int i = 0; settings->baseline && i < settings->baseline->count; i++) {
        const mf_baseline_entry *entry = &settings->baseline->items[i];
        if (entry->id)
            recall_death(campaign, entry->op, entry->kind);
    }
    for (int i = 0; i < campaign->findings.count; i++) {
        mf_finding *finding = campaign->findings.items[i];
        if (!mf_finding_is_regression(finding) || finding->is_standing ||
            !may_be_erratic_death(campaign, finding))
            continue;
        finding->mismatch.history = MF_HISTORY_UNKNOWN;
        finding->is_revised = true;
        if (settings->baseline)
            mf_baseline_classify(settings->baseline, finding);
    }
    for (int i = 0; i < campaign->fixed.count; i++)
        campaign->fixed.items[i]->is_revised = true;
    mf_finding_list_absorb(&campaign->findings, &campaign->fixed);
}
