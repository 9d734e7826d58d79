// `metafuzz fuzz`: runs a campaign.
#include <sched.h>
#include <unistd.h>

#include "cli/judging.h"
#include "core/suggest.h"
#include "harness/campaign/journal.h"
#include "harness/campaign/selection.h"
#include "harness/engines/engine.h"
#include "harness/generate/generate.h"
#include "harness/shrink/examine.h"
#include "reports/finding_files.h"
#include "reports/progress.h"
#include "reports/report_files.h"

enum { DEFAULT_SECONDS = 10 };

typedef struct {
    mf_invocation *cli;
    mf_judging judging;
    mf_folder folder;
    mf_journal journal;
    mf_campaign *campaign;
    uint64_t seed; // as the user knows it
    const char *engine_name;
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
    if (!mf_save_finding_files(&f->folder, f->cli->catalogue, finding, &f->judging.origin, error))
        return false;
    mf_progress_announce(&f->progress, finding);
    return true;
}

static void show_progress(void *context, const mf_campaign *campaign) {
    fuzzing *f = context;
    mf_progress_update(&f->progress, campaign);
    mf_journal_tick(&f->journal, f->campaign);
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

// A baseline or a folder may cover far more ops than this run, and replaying takes time.
static bool is_in_scope(const fuzzing *f, const mf_op_list *ops, const mf_op *op) {
    const mf_options *options = &f->cli->options;
    for (int i = 0; i < ops->count; i++) {
        if (ops->items[i] == op)
            return true;
    }
    return op && options->shard.count <= 1 && mf_is_selected(&options->ops, op);
}

static void choose_replays(fuzzing *f, mf_campaign_settings *settings) {
    for (int i = 0; settings->baseline && i < settings->baseline->count; i++) {
        mf_baseline_entry *entry = &settings->baseline->items[i];
        const mf_op *op =
            entry->c->call_count > 0 ? entry->c->calls[entry->c->call_count - 1].op : NULL;
        entry->is_wanted = is_in_scope(f, &settings->ops, op);
    }
    const mf_finding_list *stored = &f->folder.findings;
    settings->stored.items = MF_NEW_ARRAY(&f->cli->arena, mf_finding *, stored->count);
    for (int i = 0; i < stored->count; i++) {
        mf_finding *finding = stored->items[i];
        if (finding->status != MF_FINDING_FIXED &&
            is_in_scope(f, &settings->ops, mf_catalogue_find(f->cli->catalogue, finding->op)))
            settings->stored.items[settings->stored.count++] = finding;
    }
}

static void keep_share(mf_campaign_settings *settings, mf_shard shard) {
    int kept = 0;
    for (int i = shard.index; i < settings->seeds.count; i += shard.count)
        settings->seeds.items[kept++] = settings->seeds.items[i];
    settings->seeds.count = kept;
    mf_shard_ops(&settings->ops, shard);
    settings->seed = mf_hash_mix(settings->seed, (uint64_t)shard.index);
}

static void name_ops_without_kernel(const mf_invocation *cli, mf_backend *real) {
    const mf_words *patterns = &cli->options.ops;
    for (int i = 0; patterns->count > 0 && i < cli->catalogue->count; i++) {
        const mf_op *op = cli->catalogue->items[i];
        if (!*op->family && strcmp(op->schema.space, "aten") != 0 && mf_is_selected(patterns, op) &&
            !real->supports(real, op))
            fprintf(stderr, "Untested: %s has no kernel for %s on %s, or is unsafe to call.\n",
                    op->name, cli->options.device ? cli->options.device : "cpu", real->name);
    }
}

static mf_exit make_settings(fuzzing *f, mf_campaign_settings *settings) {
    mf_invocation *cli = f->cli;
    const mf_options *options = &cli->options;
    *settings = (mf_campaign_settings){
        .pair = f->judging.pair,
        .catalogue = cli->catalogue,
        .baseline = f->judging.baseline,
        .call_log = options->save_calls,
        .seed = f->seed,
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
    if (f->engine && options->save_calls)
        return mf_give_up(cli, MF_EXIT_USAGE, "--save-calls needs the builtin engine");
    MF_OR_EXIT(mf_check_patterns(cli, &options->ops));
    name_ops_without_kernel(cli, settings->pair.real);
    MF_OR_EXIT(mf_read_cases(cli, &options->seeds, &settings->seeds));
    mf_tell_if_moved(&settings->seeds);
    mf_select_seeds(&settings->seeds, options->ops.items, options->ops.count);
    settings->ops = mf_select_ops(&cli->arena, cli->catalogue, &settings->pair, options->ops.items,
                                  options->ops.count, &settings->seeds);
    // Jagged calls run slowly in PyTorch, so there they must be asked for.
    if (options->ops.count > 0 || !mf_pair_is_slow(&settings->pair))
        settings->jagged_percent = mf_jagged_percent(options->ops.items, options->ops.count);
    if (settings->ops.count == 0 && settings->seeds.count == 0)
        return mf_give_up(cli, MF_EXIT_FAILED,
                          "none of the selected ops can be compared on %s and %s. 'metafuzz ops' "
                          "shows what each side supports.",
                          settings->pair.fake->name, settings->pair.real->name);
    if (options->shard.count > 1)
        keep_share(settings, options->shard);
    return MF_EXIT_OK;
}

static bool holds_other_backends(const fuzzing *f) {
    return f->folder.origin.fake && !mf_same_backends(&f->folder.origin, &f->judging.origin);
}

static mf_exit enter_folder(fuzzing *f, const char *path) {
    mf_folder_close(&f->folder);
    f->folder.path = path;
    if (!mf_folder_lock(&f->folder, &f->cli->error))
        return MF_EXIT_FAILED;
    return mf_folder_load(&f->folder, &f->cli->error) ? MF_EXIT_OK : MF_EXIT_USAGE;
}

static const char *file_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static mf_exit open_folder(fuzzing *f) {
    mf_invocation *cli = f->cli;
    const mf_origin *own = &f->judging.origin;
    MF_OR_EXIT(enter_folder(f, cli->options.out ? cli->options.out : MF_DEFAULT_FOLDER));
    if (holds_other_backends(f) && !cli->options.out) {
        MF_OR_EXIT(enter_folder(f, mf_arena_printf(&cli->arena, MF_DEFAULT_FOLDER "-%s-%s",
                                                   file_name(own->fake), file_name(own->real))));
        fprintf(stderr,
                MF_DEFAULT_FOLDER " holds a campaign of other backends, so this one is in %s.\n",
                f->folder.path);
    }
    if (holds_other_backends(f))
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "%s holds a campaign of %s against %s. Choose another folder with --out.",
                          f->folder.path, f->folder.origin.fake, f->folder.origin.real);
    return mf_folder_set_origin(&f->folder, own, &cli->error) ? MF_EXIT_OK : MF_EXIT_FAILED;
}

static json_t *settings_to_json(const fuzzing *f, const mf_campaign_settings *settings) {
    const mf_options *options = &f->cli->options;
    json_t *patterns = json_array();
    for (int i = 0; i < options->ops.count; i++)
        json_array_append_new(patterns, mf_json_string(options->ops.items[i]));
    return json_pack("{so ss sI sI sf si s[ii] so}", "ops", patterns, "engine", f->engine_name,
                     "seed", (json_int_t)f->seed, "cases", (json_int_t)settings->cases, "seconds",
                     settings->seconds, "jobs", settings->jobs, "shard", options->shard.index,
                     (int)mf_max(1, options->shard.count), "baseline",
                     mf_json_string(options->baseline));
}

static bool save_results(fuzzing *f, mf_error *error) {
    const mf_finding_list *findings = &f->campaign->findings;
    mf_campaign_settle(f->campaign);
    for (int i = 0; i < findings->count; i++) {
        if (findings->items[i]->status == MF_FINDING_FIXED &&
            !mf_folder_save_finding(&f->folder, findings->items[i], &f->judging.origin, error))
            return false;
    }
    return mf_journal_save(&f->journal, f->campaign, error) && mf_folder_load(&f->folder, error) &&
           mf_write_reports(&f->folder, error);
}

static mf_exit run(fuzzing *f) {
    mf_invocation *cli = f->cli;
    mf_campaign *campaign = f->campaign;
    f->progress = mf_progress_start(&f->judging.origin, campaign, f->engine_name, f->seed,
                                    (int)json_object_size(f->folder.runs));
    mf_engine_settings external = {f->engine, cli->options.ops.items, cli->options.ops.count,
                                   f->folder.path};
    bool ran = f->engine ? mf_campaign_run_engine(campaign, &external, &cli->error)
                         : mf_campaign_run(campaign, &cli->error);
    mf_progress_end(&f->progress);
    mf_error later; // a run that failed still saves what it has
    if (!save_results(f, ran ? &cli->error : &later) || !ran)
        return MF_EXIT_FAILED;
    json_t *results = json_object_get(f->journal.run, "results");
    json_object_set_new(results, "seed", json_integer((json_int_t)f->seed));
    mf_finding_list_sort(&campaign->findings);
    return mf_conclude(cli, &(mf_summary){.origin = &f->judging.origin,
                                          .results = results,
                                          .findings = &campaign->findings,
                                          .folder = f->folder.path,
                                          .is_inconclusive = campaign->counts.valid == 0});
}

static mf_exit start(fuzzing *f) {
    mf_campaign_settings settings;
    MF_OR_EXIT(choose_engine(f));
    MF_OR_EXIT(mf_start_judging(f->cli, true, &f->judging));
    MF_OR_EXIT(make_settings(f, &settings));
    catch_interrupts();
    MF_OR_EXIT(open_folder(f));
    choose_replays(f, &settings);
    size_t earlier_runs = json_object_size(f->folder.runs);
    if (earlier_runs > 0) // the same seed must not mean the same cases over again
        settings.seed = mf_hash_mix(settings.seed, earlier_runs);
    f->campaign = mf_campaign_new(&settings);
    f->journal = mf_journal_start(&f->folder, &f->judging.origin, settings_to_json(f, &settings),
                                  f->campaign);
    mf_exit code = run(f);
    mf_journal_free(&f->journal);
    mf_campaign_free(f->campaign);
    return code;
}

mf_exit mf_command_fuzz(mf_invocation *cli) {
    fuzzing f = {.cli = cli,
                 .seed = mf_seed(&cli->options),
                 .engine_name = cli->options.engine ? cli->options.engine : "builtin"};
    mf_exit code = start(&f);
    mf_folder_close(&f.folder);
    return code;
}
