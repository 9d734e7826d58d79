#include "tests/support/campaigns.h"

#include "core/base/memory.h"
#include "harness/campaign/selection.h"
#include "reference/library.h"
#include "tests/support/test.h"

enum { TIMEOUT_MS = 200, MOST_PATTERNS = 16 };

// Keeps the backend reachable, so that LeakSanitizer does not report it.
static mf_backend *kept(mf_backend *backend) {
    static struct {
        mf_backend **items;
        int count, capacity;
    } open;
    *MF_PUSH(&open) = backend;
    return backend;
}

mf_judge test_judge(const mf_kernel_library *fake) {
    return (mf_judge){
        .pair = {kept(mf_library_backend(fake)), kept(mf_library_backend(&mf_reference_library))},
        .policy = {.run = {.small = true, .timeout_ms = TIMEOUT_MS}, .strict = true}};
}

mf_judge test_isolated_judge(const mf_kernel_library *fake) {
    mf_judge judge = test_judge(fake);
    judge.pair.fake = kept(mf_isolate(judge.pair.fake));
    judge.pair.real = kept(mf_isolate(judge.pair.real));
    return judge;
}

mf_campaign_settings test_settings(mf_judge judge, const char *patterns, int64_t cases) {
    const char *split[MOST_PATTERNS];
    int count = 0;
    char *rest = mf_arena_strdup(test_arena(), patterns);
    while (rest && count < MOST_PATTERNS)
        split[count++] = strsep(&rest, ",");
    return (mf_campaign_settings){
        .judge = judge,
        .catalogue = test_catalogue(),
        .seed = 1,
        .cases = cases,
        .jobs = 1,
        .ops = mf_select_ops(test_arena(), test_catalogue(), &judge.pair, split, count, NULL)};
}

mf_campaign *test_campaign(const mf_campaign_settings *settings) {
    mf_error error;
    mf_campaign *campaign = mf_campaign_new(settings);
    if (!mf_campaign_run(campaign, &error))
        fail_msg("%s", error.message);
    mf_finding_list_sort(&campaign->findings);
    return campaign;
}
