// Hands the suspects of an engine's processes to the campaign, which shrinks and reports them.
#include "harness/campaign/engines/engine.h"

#include <poll.h>

#include "harness/campaign/engines/command.h"
#include "harness/campaign/engines/processes.h"

enum { POLL_MS = 25, POLLS_PER_PROGRESS = 4 };

const mf_engine *mf_engine_named(const char *name) {
    static const mf_engine *const engines[] = {&mf_libfuzzer_engine, &mf_afl_engine};
    for (int i = 0; i < MF_COUNT(engines); i++) {
        if (strcmp(name, engines[i]->name) == 0)
            return engines[i];
    }
    return NULL;
}

static bool examine_suspects(mf_campaign *campaign, mf_processes *processes, mf_error *error) {
    mf_arena arena = {0};
    mf_case_list suspects = {0};
    bool ok = mf_processes_collect(processes, &arena, &suspects, error) &&
              (suspects.count == 0 || mf_campaign_examine(campaign, &suspects, error));
    mf_arena_free(&arena);
    return ok;
}

static bool supervise(mf_campaign *campaign, mf_processes *processes, mf_error *error) {
    const mf_campaign_settings *settings = &campaign->settings;
    for (int64_t polls = 1;
         !mf_processes_are_finished(processes) && !mf_campaign_must_stop(campaign); polls++) {
        poll(NULL, 0, POLL_MS);
        if (!mf_processes_poll(processes, error) || !examine_suspects(campaign, processes, error))
            return false;
        if (settings->on_progress && polls % POLLS_PER_PROGRESS == 0)
            settings->on_progress(settings->context, campaign);
    }
    return true;
}

static bool run_engine(mf_campaign *campaign, const mf_engine_settings *settings,
                       const char *target, mf_error *error) {
    const mf_campaign_settings *limits = &campaign->settings;
    if (limits->ops.count == 0 || (limits->cases > 0 && campaign->counts.cases >= limits->cases))
        return true;
    mf_processes *processes = mf_processes_start(campaign, settings, target, error);
    if (!processes)
        return false;
    bool ok = supervise(campaign, processes, error) && mf_processes_stop(processes, error) &&
              examine_suspects(campaign, processes, error) &&
              mf_processes_clean_up(processes, error);
    mf_processes_free(processes);
    return ok;
}

bool mf_campaign_run_engine(mf_campaign *campaign, const mf_engine_settings *settings,
                            mf_error *error) {
    mf_arena arena = {0};
    const char *target = mf_engine_locate(&arena, settings->engine, error);
    bool ok = target && mf_campaign_prepare(campaign, error) &&
              run_engine(campaign, settings, target, error);
    mf_arena_free(&arena);
    return ok;
}
