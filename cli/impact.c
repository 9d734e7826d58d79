#include "cli/impact.h"

#include "cli/backends.h"
#include "cli/interrupts.h"
#include "core/base/printable.h"
#include "harness/backend/registry.h"
#include "harness/campaign/impacts.h"
#include "reports/progress.h"

typedef struct {
    mf_folder *folder;
    mf_progress progress;
} measuring;

mf_exit mf_check_impact_flag(mf_invocation *cli, const mf_origin *origin) {
    if (!cli->options.impact || mf_backend_type_of(origin->real)->compiler)
        return MF_EXIT_OK;
    return mf_give_up(cli, MF_EXIT_USAGE,
                      "--impact compiles cases with PyTorch, so it needs torch-eager as the real "
                      "side, and not %s",
                      origin->real);
}

static bool save_impact(void *context, const mf_finding *finding, mf_error *error) {
    const measuring *m = context;
    return !m->folder || mf_folder_save_impact(m->folder, finding, error);
}

static void show_progress(void *context, const mf_campaign *campaign) {
    mf_check_output_pipe();
    mf_progress_show_activity(&((measuring *)context)->progress, &campaign->activity);
}

static mf_exit open_compiler(mf_invocation *cli, const mf_origin *origin, mf_pair *pair) {
    MF_OR_EXIT(mf_open_backend(cli, origin->real, &pair->real));
    if (strcmp(pair->real->version, origin->real_version) != 0)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "the findings are of %s %s, and --impact would measure %s. Name the "
                          "same build with --python.",
                          origin->real, origin->real_version, pair->real->version);
    return mf_open_backend(cli, mf_backend_type_of(origin->real)->compiler, &pair->fake);
}

mf_exit mf_add_impact(mf_invocation *cli, const mf_origin *origin, const mf_finding_list *findings,
                      int per_cause, mf_folder *folder) {
    if (!cli->options.impact || findings->count == 0)
        return MF_EXIT_OK;
    measuring m = {folder, mf_progress_new()};
    mf_campaign_settings settings = {
        .judge.policy.run.timeout_ms = mf_timeout_ms(&cli->options, false),
        .catalogue = cli->catalogue,
        .jobs = mf_jobs(&cli->options),
        .interrupted = mf_catch_interrupts(),
        .context = &m,
        .on_finding = save_impact,
        .on_progress = show_progress,
    };
    if (!*settings.interrupted)
        MF_OR_EXIT(open_compiler(cli, origin, &settings.judge.pair));
    bool ok =
        *settings.interrupted || mf_measure_impacts(&settings, findings, per_cause, &cli->error);
    mf_progress_clear(&m.progress);
    if (*settings.interrupted && folder)
        mf_print_line(stderr, "Not every impact is measured. To go on: metafuzz report --impact %s",
                      folder->path);
    return ok ? MF_EXIT_OK : MF_EXIT_FAILED;
}
