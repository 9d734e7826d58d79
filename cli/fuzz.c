// `metafuzz fuzz`: runs a campaign.
#include <sched.h>
#include <unistd.h>

#include "cli/judging.h"
#include "core/suggest.h"
#include "harness/campaign/selection.h"
#include "harness/engines/engine.h"
#include "harness/shrink/examine.h"
#include "reports/finding_files.h"
#include "reports/progress.h"

enum { DEFAULT_SECONDS = 10 };

typedef struct {
    mf_invocation *cli;
    mf_judging judging;
    const char *folder, *engine_name;
    const mf_engine *engine; // NULL for the built-in one
    mf_progress progress;
} fuzzing;

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = 1;
}

// The first signal ends the run with a report; a second one kills it.
static void catch_interrupts(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static int usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static bool save_finding(void *context, const mf_finding *finding, mf_error *error) {
    fuzzing *f = context;
    if (!mf_save_finding_files(f->folder, f->cli->catalogue, finding, &f->judging.origin, error))
        return false;
    mf_progress_announce(&f->progress, finding);
    return true;
}

static void show_progress(void *context, const mf_campaign *campaign) {
    mf_progress_update(&((fuzzing *)context)->progress, campaign);
}

static mf_exit choose_engine(fuzzing *f) {
    static const char *const names[] = {"builtin", "libfuzzer", "afl"};
    f->engine = mf_engine_named(f->engine_name);
    if (f->engine || strcmp(f->engine_name, names[0]) == 0)
        return MF_EXIT_OK;
    mf_suggestion suggestion = {.typed = f->engine_name};
    for (int i = 0; i < MF_COUNT(names); i++)
        mf_suggestion_offer(&suggestion, names[i]);
    if (suggestion.best)
        return mf_give_up(f->cli, MF_EXIT_USAGE, "there is no engine '%s'. Did you mean '%s'?",
                          f->engine_name, suggestion.best);
    return mf_give_up(f->cli, MF_EXIT_USAGE,
                      "there is no engine '%s'. Choose builtin, libfuzzer or afl.", f->engine_name);
}

// A baseline may cover far more ops than this run, and replaying it takes time.
static void narrow_baseline(mf_baseline *baseline, const mf_words *patterns) {
    for (int i = 0; baseline && i < baseline->count; i++) {
        const mf_case *c = baseline->items[i].c;
        const mf_op *op = c->call_count > 0 ? c->calls[c->call_count - 1].op : NULL;
        baseline->items[i].is_wanted = op && mf_is_selected(patterns, op);
    }
}

static mf_exit make_settings(fuzzing *f, mf_campaign_settings *settings) {
    mf_invocation *cli = f->cli;
    const mf_options *options = &cli->options;
    *settings = (mf_campaign_settings){
        .pair = f->judging.pair,
        .catalogue = cli->catalogue,
        .baseline = f->judging.baseline,
        .seed = mf_seed(options),
        .cases = options->cases,
        .seconds = options->seconds > 0 || options->cases > 0 ? options->seconds : DEFAULT_SECONDS,
        .jobs = (int)mf_min(options->jobs > 0 ? options->jobs : usable_cores(), MF_JOB_LAG),
        .given_timeout_ms = mf_timeout_ms(options, false),
        .interrupted = &interrupted,
        .context = f,
        .on_finding = save_finding,
        .on_progress = show_progress,
    };
    if (f->engine && mf_pair_is_slow(&settings->pair))
        return mf_give_up(
            cli, MF_EXIT_USAGE,
            "--engine %s needs kernels in its own process; PyTorch takes the builtin engine",
            f->engine_name);
    MF_OR_EXIT(mf_check_patterns(cli, &options->ops));
    MF_OR_EXIT(mf_read_cases(cli, &options->seeds, &settings->seeds));
    mf_select_seeds(&settings->seeds, options->ops.items, options->ops.count);
    narrow_baseline(settings->baseline, &options->ops);
    settings->ops = mf_select_ops(&cli->arena, cli->catalogue, &settings->pair, options->ops.items,
                                  options->ops.count, &settings->seeds);
    if (settings->ops.count == 0 && settings->seeds.count == 0)
        return mf_give_up(cli, MF_EXIT_FAILED,
                          "none of the selected ops can be compared on %s and %s. 'metafuzz ops' "
                          "shows what each side supports.",
                          settings->pair.fake->name, settings->pair.real->name);
    return MF_EXIT_OK;
}

static bool save_fixed(fuzzing *f, const mf_finding_list *findings) {
    for (int i = 0; i < findings->count; i++) {
        if (findings->items[i]->status == MF_FINDING_FIXED &&
            !mf_folder_save_finding(f->folder, findings->items[i], &f->judging.origin,
                                    &f->cli->error))
            return false;
    }
    return true;
}

static mf_exit run(fuzzing *f, mf_campaign *campaign) {
    mf_invocation *cli = f->cli;
    const mf_words *patterns = &cli->options.ops;
    catch_interrupts();
    f->progress = mf_progress_start(&f->judging.origin, campaign, f->engine_name);
    mf_engine_settings external = {f->engine, patterns->items, patterns->count, f->folder};
    bool ran = f->engine ? mf_campaign_run_engine(campaign, &external, &cli->error)
                         : mf_campaign_run(campaign, &cli->error);
    mf_progress_end(&f->progress);
    if (!ran || !save_fixed(f, &campaign->findings))
        return MF_EXIT_FAILED;
    mf_summary summary = {.origin = &f->judging.origin,
                          .counts = campaign->counts,
                          .seconds = mf_campaign_seconds(campaign),
                          .is_inconclusive = campaign->counts.valid == 0,
                          .campaign = campaign,
                          .folder = f->folder};
    return mf_conclude(cli, &summary, &campaign->findings);
}

mf_exit mf_command_fuzz(mf_invocation *cli) {
    const mf_options *options = &cli->options;
    fuzzing f = {.cli = cli,
                 .folder = options->out ? options->out : "metafuzz-out",
                 .engine_name = options->engine ? options->engine : "builtin"};
    mf_campaign_settings settings;
    MF_OR_EXIT(choose_engine(&f));
    MF_OR_EXIT(mf_start_judging(cli, true, &f.judging));
    MF_OR_EXIT(make_settings(&f, &settings));
    if (!mf_folder_create(f.folder, &f.judging.origin, &cli->error))
        return MF_EXIT_FAILED;
    mf_campaign *campaign = mf_campaign_new(&settings);
    mf_exit code = run(&f, campaign);
    mf_campaign_free(campaign);
    return code;
}
