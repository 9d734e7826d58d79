// `metafuzz fuzz`: runs a campaign.
#include "cli/campaign_settings.h"
#include "cli/commands.h"
#include "cli/impact.h"
#include "cli/interrupts.h"
#include "cli/output_folder.h"
#include "core/base/suggest.h"
#include "harness/campaign/checkpoint.h"
#include "harness/campaign/engines/engine.h"
#include "harness/campaign/impacts.h"
#include "reports/finding_files.h"
#include "reports/progress.h"
#include "reports/report_files.h"

typedef struct {
    mf_invocation *cli;
    mf_judging judging;
    mf_folder folder;
    mf_folder since; // zeroed unless --since names another folder than --out
    mf_campaign_settings settings;
    mf_checkpoint checkpoint;
    mf_campaign *campaign;
    uint64_t seed; // as the user knows it
    const char *engine_name;
    const mf_engine *engine; // NULL for the built-in one
    mf_progress progress;
    volatile sig_atomic_t *interrupted;
} fuzzing;

static bool save_finding(void *context, const mf_finding *finding, mf_error *error) {
    fuzzing *f = context;
    if (!mf_save_finding_files(&f->folder, f->cli->catalogue, finding, &f->judging.origin, error))
        return false;
    mf_progress_announce(&f->progress, finding);
    return true;
}

static void show_progress(void *context, const mf_campaign *campaign) {
    fuzzing *f = context;
    mf_check_output_pipe();
    mf_progress_update(&f->progress, campaign);
    mf_checkpoint_tick(&f->checkpoint, f->campaign);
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

static mf_exit make_settings(fuzzing *f, mf_campaign_settings *settings) {
    mf_invocation *cli = f->cli;
    if (f->engine && !mf_pair_is_in_process(&f->judging.judge.pair))
        return mf_give_up(
            cli, MF_EXIT_USAGE,
            "--engine %s needs kernels in its own process; PyTorch takes the builtin engine",
            f->engine_name);
    bool has_evidence = cli->options.since || f->judging.judge.earlier.fake;
    // An engine hands over only the first few cases of each fault, and keeps none that pass.
    if (f->engine && has_evidence)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "--since and the --before flags need the builtin engine");
    if (f->judging.origin.fails_on_regression && !has_evidence)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "--fail-on regression needs something to compare with: give --since, or "
                          "one of the --before flags");
    if (f->engine && cli->options.save_calls)
        return mf_give_up(cli, MF_EXIT_USAGE, "--save-calls needs the builtin engine");
    MF_OR_EXIT(mf_make_settings(cli, &f->judging, f->seed, settings));
    settings->interrupted = f->interrupted;
    settings->context = f;
    settings->on_finding = save_finding;
    settings->on_progress = show_progress;
    return MF_EXIT_OK;
}

static json_t *settings_to_json(const fuzzing *f, const mf_campaign_settings *settings) {
    const mf_options *options = &f->cli->options;
    json_t *patterns = json_array();
    for (int i = 0; i < options->ops.count; i++)
        json_array_append_new(patterns, mf_json_string(options->ops.items[i]));
    return json_pack("{so ss sI sI sf si s[ii] so so}", "ops", patterns, "engine", f->engine_name,
                     "seed", (json_int_t)f->seed, "cases", (json_int_t)settings->cases, "seconds",
                     settings->seconds, "jobs", settings->jobs, "shard", options->shard.index,
                     (int)mf_max(1, options->shard.count), "baseline",
                     mf_json_string(options->baseline), "since", mf_json_string(options->since));
}

static bool save_results(fuzzing *f, mf_error *error) {
    const mf_finding_list *findings = &f->campaign->findings;
    mf_campaign_settle(f->campaign);
    for (int i = 0; i < findings->count; i++) {
        if (findings->items[i]->is_revised &&
            !mf_folder_save_finding(&f->folder, findings->items[i], &f->judging.origin, error))
            return false;
    }
    return mf_checkpoint_save(&f->checkpoint, f->campaign, error) &&
           mf_folder_load(&f->folder, error) && mf_write_reports(&f->folder, error);
}

// The reports are written before this, so that a failure or a kill here loses nothing.
static mf_exit measure_impact(fuzzing *f) {
    mf_error *error = &f->cli->error;
    if (!f->cli->options.impact)
        return MF_EXIT_OK;
    MF_OR_EXIT(mf_add_impact(f->cli, &f->judging.origin, &f->campaign->findings,
                             MF_MEASURED_PER_CAUSE, &f->folder));
    return mf_folder_load(&f->folder, error) && mf_write_reports(&f->folder, error)
               ? MF_EXIT_OK
               : MF_EXIT_FAILED;
}

static mf_exit run(fuzzing *f) {
    mf_invocation *cli = f->cli;
    mf_campaign *campaign = f->campaign;
    f->progress = mf_progress_start(&f->judging.origin, campaign, f->engine_name, f->seed,
                                    mf_runs_count(&f->folder.runs));
    mf_engine_settings external = {f->engine, cli->options.ops.items, cli->options.ops.count,
                                   f->folder.path};
    bool ran = f->engine ? mf_campaign_run_engine(campaign, &external, &cli->error)
                         : mf_campaign_run(campaign, &cli->error);
    mf_progress_end(&f->progress);
    mf_error later; // a run that failed still saves what it has
    if (!save_results(f, ran ? &cli->error : &later) || !ran)
        return MF_EXIT_FAILED;
    MF_OR_EXIT(measure_impact(f));
    json_t *results = json_object_get(f->checkpoint.run, "results");
    json_object_set_new(results, "seed", json_integer((json_int_t)f->seed));
    mf_finding_list_sort(&campaign->findings);
    return mf_conclude(
        cli,
        &(mf_summary){.origin = &f->judging.origin,
                      .results = results,
                      .findings = &campaign->findings,
                      .folder = f->folder.path,
                      .is_inconclusive = campaign->counts.valid + campaign->replayed.valid == 0});
}

// On its first night a job names its own folder, which does not exist yet.
static mf_exit open_since(fuzzing *f) {
    mf_invocation *cli = f->cli;
    const char *path = cli->options.since,
               *out = cli->options.out ? cli->options.out : MF_DEFAULT_FOLDER;
    if (!path || mf_same_path(path, out))
        return MF_EXIT_OK;
    MF_OR_EXIT(mf_read_folder(cli, path, &f->since));
    mf_runs_drop_totals(&f->since.runs);
    if (!mf_same_backends(&f->since.origin, &f->judging.origin))
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "%s holds a campaign of %s against %s, so it says nothing of this one",
                          path, f->since.origin.fake, f->since.origin.real);
    if (!mf_same_conventions(&f->since.origin, &f->judging.origin))
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "%s holds a campaign with another --ignore or --tolerance, so it says "
                          "nothing of this one",
                          path);
    return MF_EXIT_OK;
}

static bool resume(fuzzing *f) {
    mf_error *error = &f->cli->error;
    mf_campaign_recall_deaths(f->campaign, &f->folder.findings);
    mf_campaign_recall_deaths(f->campaign, &f->since.findings);
    return mf_resume_corpus(&f->folder, f->campaign, error) &&
           (!f->since.path || mf_resume_corpus(&f->since, f->campaign, error));
}

static mf_exit start(fuzzing *f) {
    mf_campaign_settings *settings = &f->settings;
    MF_OR_EXIT(choose_engine(f));
    MF_OR_EXIT(mf_start_judging(f->cli, true, &f->judging));
    MF_OR_EXIT(mf_check_impact_flag(f->cli, &f->judging.origin));
    MF_OR_EXIT(make_settings(f, settings));
    MF_OR_EXIT(open_since(f));
    MF_OR_EXIT(mf_open_output_folder(f->cli, &f->judging.origin, &f->folder));
    mf_choose_replays(f->cli, &f->folder.findings, &f->since.findings, settings);
    int earlier_runs = mf_runs_count(&f->folder.runs) + mf_runs_count(&f->since.runs);
    if (earlier_runs > 0) // the same seed must not mean the same cases over again
        settings->seed = mf_hash_mix(settings->seed, (uint64_t)earlier_runs);
    f->campaign = mf_campaign_new(settings);
    f->checkpoint =
        mf_checkpoint_start(&f->folder, &f->judging.origin, settings_to_json(f, settings));
    mf_exit code = resume(f) ? run(f) : MF_EXIT_USAGE;
    mf_checkpoint_free(&f->checkpoint);
    mf_campaign_free(f->campaign);
    return code;
}

mf_exit mf_command_fuzz(mf_invocation *cli) {
    // metafuzz_main releases the interrupts, once the backends are closed and all is printed.
    fuzzing f = {.cli = cli,
                 .interrupted = mf_catch_interrupts(),
                 .seed = mf_seed(&cli->options),
                 .engine_name = cli->options.engine ? cli->options.engine : "builtin"};
    mf_exit code = start(&f);
    json_decref(f.settings.left_out);
    mf_folder_close(&f.since);
    mf_folder_close(&f.folder);
    return code;
}
