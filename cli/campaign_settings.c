#include "cli/campaign_settings.h"

#include "harness/campaign/selection.h"
#include "harness/campaign/usage.h"
#include "harness/generate/generate.h"

enum { DEFAULT_SECONDS = 10 };

// A baseline or a folder may cover far more ops than this run, and replaying takes time. An op that
// has lost its kernels is in no shard's share, so the first shard takes it.
static const bool *ops_in_scope(mf_invocation *cli, const mf_campaign_settings *settings) {
    const mf_options *options = &cli->options;
    bool *is_in_scope = MF_NEW_ARRAY(&cli->arena, bool, cli->catalogue->count);
    for (int i = 0; i < cli->catalogue->count; i++) {
        const mf_op *op = cli->catalogue->items[i];
        bool is_unshared =
            options->shard.count <= 1 ||
            (options->shard.index == 0 && json_object_get(settings->left_out, op->name));
        is_in_scope[i] = is_unshared && mf_is_selected(&options->ops, op);
    }
    for (int i = 0; i < settings->ops.count; i++)
        is_in_scope[settings->ops.items[i]->index] = true;
    return is_in_scope;
}

void mf_choose_replays(mf_invocation *cli, const mf_finding_list *stored,
                       const mf_finding_list *since, mf_campaign_settings *settings) {
    const bool *is_in_scope = ops_in_scope(cli, settings);
    for (int i = 0; settings->baseline && i < settings->baseline->count; i++) {
        mf_baseline_entry *entry = &settings->baseline->items[i];
        const mf_op *op = entry->c->call_count > 0 ? mf_last_subject(entry->c)->op : NULL;
        entry->is_wanted = op && is_in_scope[op->index];
    }
    settings->stored.items = MF_NEW_ARRAY(&cli->arena, mf_finding *, stored->count + since->count);
    for (int i = 0; i < stored->count + since->count; i++) {
        mf_finding *finding =
            i < stored->count ? stored->items[i] : since->items[i - stored->count];
        const mf_op *op = mf_catalogue_find(cli->catalogue, finding->op);
        if (finding->status != MF_FINDING_FIXED && op && is_in_scope[op->index] &&
            (i < stored->count || mf_finding_is_regression(finding)))
            settings->stored.items[settings->stored.count++] = finding;
    }
    settings->replays_passed = cli->options.since ? is_in_scope : NULL;
    settings->replays_unknown_ops = cli->options.ops.count == 0 && cli->options.shard.index == 0;
}

static void keep_share(mf_campaign_settings *settings, mf_shard shard) {
    int kept = 0;
    for (int i = shard.index; i < settings->seeds.count; i += shard.count)
        settings->seeds.items[kept++] = settings->seeds.items[i];
    settings->seeds.count = kept;
    mf_shard_ops(&settings->ops, shard);
    settings->seed = mf_hash_mix(settings->seed, (uint64_t)shard.index);
}

static mf_exit refuse_selection(mf_invocation *cli, const mf_campaign_settings *settings) {
    const char *op = json_object_iter_key(json_object_iter(settings->left_out));
    const mf_pair *pair = &settings->judge.pair;
    return mf_give_up(cli, MF_EXIT_FAILED,
                      "none of the selected ops can be compared on %s and %s.%s 'metafuzz ops' "
                      "shows what each side supports.",
                      pair->fake->name, pair->real->name,
                      op ? mf_arena_printf(&cli->arena, " Untested: %s, since %s.", op,
                                           mf_json_text(settings->left_out, op, ""))
                         : "");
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
        .jobs = mf_jobs(options),
        .given_timeout_ms = mf_timeout_ms(options, false),
    };
    MF_OR_EXIT(mf_read_cases(cli, &options->seeds, &settings->seeds));
    mf_learn_from_seeds(&cli->arena, cli->catalogue, &settings->seeds);
    MF_OR_EXIT(mf_check_patterns(cli, &options->ops));
    mf_tell_if_moved(&settings->seeds);
    mf_select_seeds(&settings->seeds, options->ops.items, options->ops.count);
    settings->ops = mf_select_ops(&cli->arena, cli->catalogue, &settings->judge.pair,
                                  options->ops.items, options->ops.count, &settings->seeds);
    settings->left_out = mf_left_out_ops(&cli->arena, cli->catalogue, &settings->judge.pair,
                                         options->ops.items, options->ops.count, &settings->seeds);
    // Jagged and sparse calls are slow on a costly pair, so there they must be asked for.
    if (options->ops.count > 0 || !mf_pair_is_costly(&settings->judge.pair))
        settings->percents = mf_operand_percents_for(cli->catalogue, &settings->judge.pair,
                                                     options->ops.items, options->ops.count);
    if (settings->ops.count == 0 && settings->seeds.count == 0)
        return refuse_selection(cli, settings);
    settings->ignores_lines = options->no_line_feedback;
    settings->has_only_custom_ops = settings->ops.count > 0;
    for (int i = 0; i < settings->ops.count; i++)
        settings->has_only_custom_ops &= mf_op_is_custom(settings->ops.items[i]);
    if (options->shard.count > 1)
        keep_share(settings, options->shard);
    settings->judge.policy.shrinks_briefly =
        mf_is_slow(settings->judge.pair.fake) && settings->ops.count > MF_FEW_OPS;
    mf_learn_dictionaries(&cli->arena, cli->catalogue, &settings->judge, &settings->ops);
    settings->changed = mf_changed_ops(&cli->arena, &settings->judge, &settings->ops);
    return MF_EXIT_OK;
}
