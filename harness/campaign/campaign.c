#include "harness/campaign/campaign.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/campaign/corpus_file.h"
#include "harness/campaign/passed.h"
#include "harness/campaign/phase.h"
#include "harness/campaign/refusals.h"
#include "harness/campaign/scheduler.h"
#include "harness/campaign/triage_queue.h"

double mf_campaign_seconds(const mf_campaign *campaign) {
    return mf_now() - campaign->started;
}

bool mf_campaign_must_stop(const mf_campaign *campaign) {
    return mf_is_interrupted(campaign) ||
           (campaign->deadline > 0 && mf_now() >= campaign->deadline);
}

mf_campaign *mf_campaign_new(const mf_campaign_settings *settings) {
    mf_campaign *campaign = mf_calloc(1, sizeof *campaign);
    campaign->settings = *settings;
    campaign->op_counts =
        mf_calloc((size_t)settings->catalogue->count, sizeof *campaign->op_counts);
    campaign->started = mf_now();
    campaign->lines = json_object();
    campaign->corpus_file = mf_calloc(1, sizeof *campaign->corpus_file);
    campaign->passed = MF_NEW(&campaign->arena, mf_passed);
    campaign->has_died_before = MF_NEW_ARRAY(&campaign->arena, bool, settings->catalogue->count);
    campaign->recorded_deaths =
        MF_NEW_ARRAY(&campaign->arena, mf_recorded_deaths, settings->catalogue->count);
    campaign->refusals = mf_refusals_new(settings->catalogue);
    campaign->triage = mf_triage_queue_new(campaign);
    campaign->scheduler = mf_scheduler_new(campaign);
    return campaign;
}

void mf_campaign_free(mf_campaign *campaign) {
    json_decref(campaign->lines);
    mf_call_log_close(&campaign->call_log);
    mf_scheduler_free(campaign->scheduler);
    mf_triage_queue_free(campaign->triage);
    mf_finding_list_free(&campaign->findings);
    mf_finding_list_free(&campaign->fixed);
    mf_refusals_free(campaign->refusals);
    mf_corpus_file_free(campaign->corpus_file);
    free(campaign->corpus_file);
    mf_passed_free(campaign->passed);
    mf_arena_free(&campaign->arena);
    free(campaign->op_counts);
    free(campaign);
}
