#include "cli/campaign_settings.h"

#include <sched.h>

#include "harness/campaign/selection.h"
#include "harness/generate/generate.h"

enum { DEFAULT_SECONDS = 10 };

static int usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// A baseline or a folder may cover far more ops than this run, and replaying takes time.
static bool is_in_scope(const mf_options *options, const mf_op_list *ops, const mf_op *op) {
    for (int i = 0; i < ops->count; i++) {
        if (ops->items[i] == op)
            return true;
    }
    return op && options->shard.count <= 1 && mf_is_selected(&options->ops, op);
}

void mf_choose_replays(mf_invocation *cli, const mf_finding_list *stored,
                       mf_campaign_settings *settings) {
    for (int i = 0; settings->baseline && i < settings->baseline->count; i++) {
        mf_baseline_entry *entry = &settings->baseline->items[i];
        const mf_op *op =
            entry->c->call_count > 0 ? entry->c->calls[entry->c->call_count - 1].op : NULL;
        entry->is_wanted = is_in_scope(&cli->options, &settings->ops, op);
    }
    settings->stored.items = MF_NEW_ARRAY(&cli->arena, mf_finding *, stored->count);
    for (int i = 0; i < stored->count; i++) {
        mf_finding *finding = stored->items[i];
        if (finding->status != MF_FINDING_FIXED &&
            is_in_scope(&cli->options, &settings->ops,
                        mf_catalogue_find(cli->catalogue, finding->op)))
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

mf_exit mf_make_settings(mf_invocation *cli, const mf_judging *judging, uint64_t seed,
                         mf_campaign_settings *settings) {
    const mf_options *options = &cli->options;
    *settings = (mf_campaign_settings){
        .judge = judging->judge,
        .catalogue = cli->catalogue,
        .baseline = judging->baseline,
        .call_log = options->save_calls,
        .seed = seed,
        .cases = options->cases,
        .seconds = options->seconds > 0 || options->cases > 0 ? options->seconds : DEFAULT_SECONDS,
        .jobs = (int)mf_min(options->jobs > 0 ? options->jobs : usable_cores(), MF_JOB_LAG),
        .given_timeout_ms = mf_timeout_ms(options, false),
    };
    MF_OR_EXIT(mf_check_patterns(cli, &options->ops));
    name_ops_without_kernel(cli, settings->judge.pair.real);
    MF_OR_EXIT(mf_read_cases(cli, &options->seeds, &settings->seeds));
    mf_tell_if_moved(&settings->seeds);
    mf_select_seeds(&settings->seeds, options->ops.items, options->ops.count);
    settings->ops = mf_select_ops(&cli->arena, cli->catalogue, &settings->judge.pair,
                                  options->ops.items, options->ops.count, &settings->seeds);
    // Jagged calls are slow on a costly pair, so there they must be asked for.
    if (options->ops.count > 0 || !mf_pair_is_costly(&settings->judge.pair))
        settings->jagged_percent = mf_jagged_percent(options->ops.items, options->ops.count);
    if (settings->ops.count == 0 && settings->seeds.count == 0)
        return mf_give_up(cli, MF_EXIT_FAILED,
                          "none of the selected ops can be compared on %s and %s. 'metafuzz ops' "
                          "shows what each side supports.",
                          settings->judge.pair.fake->name, settings->judge.pair.real->name);
    if (options->shard.count > 1)
        keep_share(settings, options->shard);
    return MF_EXIT_OK;
}
