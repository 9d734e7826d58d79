#include "harness/campaign/external.h"

#include <poll.h>

enum { POLL_MS = 100 };

static bool take_news(mf_campaign *campaign, const mf_engine_news *news, mf_error *error) {
    mf_counts_add(&campaign->counts,
                  &(mf_counts){.cases = news->cases, .calls = news->calls, .valid = news->valid});
    if (campaign->settings.on_progress)
        campaign->settings.on_progress(campaign->settings.context, campaign);
    return news->suspects.count == 0 || mf_campaign_examine(campaign, &news->suspects, error);
}

bool mf_campaign_run_engine(mf_campaign *campaign, const mf_engine *engine,
                            const char *const *patterns, int pattern_count, const char *folder,
                            mf_error *error) {
    const mf_campaign_settings *own = &campaign->settings;
    mf_engine_settings settings = {.catalogue = own->catalogue,
                                   .pair = &own->pair,
                                   .fake = own->pair.fake->name,
                                   .real = own->pair.real->name,
                                   .patterns = patterns,
                                   .pattern_count = pattern_count,
                                   .seeds = own->seeds,
                                   .out = folder,
                                   .seed = own->seed,
                                   .cases = own->cases,
                                   .jobs = own->jobs};
    mf_engine_run *run =
        mf_campaign_prepare(campaign, error) ? mf_engine_start(engine, &settings, error) : NULL;
    if (!run)
        return false;
    mf_arena arena = {0};
    mf_engine_news news = {0};
    bool ok = true;
    while (ok && !news.finished && !mf_campaign_must_stop(campaign)) {
        poll(NULL, 0, POLL_MS);
        mf_arena_reset(&arena);
        news = (mf_engine_news){0};
        ok = mf_engine_poll(run, &arena, &news, error) && take_news(campaign, &news, error);
    }
    mf_error later;
    news = (mf_engine_news){0};
    ok = mf_engine_stop(run, &arena, &news, ok ? error : &later) && ok &&
         take_news(campaign, &news, error);
    mf_arena_free(&arena);
    return ok;
}
