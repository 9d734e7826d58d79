// `metafuzz generate`: prints generated cases, taking the selected ops in turn as the last call.
#include "harness/generate/generate.h"
#include "cli/backends.h"
#include "cli/commands.h"

enum { BATCH = 256, MAX_LEAD_INS = 3, CHAINED_PERCENT = 35 };

typedef struct {
    const mf_op **items;
    int count;
} op_list;

typedef struct {
    mf_invocation *cli;
    mf_backend *real;
    mf_dtype_set dtypes;
    mf_operand_percents percents;
    uint64_t seed;
    op_list targets, lead_ins;
} generator;

// Calls that come before the target give defined results, so that the target's values can be
// compared. Views weigh as much as the far more numerous pointwise ops.
static int lead_in_weight(const mf_op *op) {
    static const struct {
        const char *pattern;
        int weight;
    } weights[] = {{"view:*", 12},   {"pointwise:*", 1}, {"reduction:*", 1}, {"blas:*", 1},
                   {"sym_size", 60}, {"sym_numel", 20},  {"item", 20},       {"nonzero", 4}};
    for (int i = 0; i < MF_COUNT(weights); i++) {
        if (mf_op_matches(op, weights[i].pattern))
            return weights[i].weight;
    }
    return 0;
}

static void list_ops(generator *g, mf_backend *fake) {
    const mf_catalogue *catalogue = g->cli->catalogue;
    const mf_words *patterns = &g->cli->options.ops;
    mf_arena *arena = &g->cli->arena;
    int capacity = 0;
    g->targets.items = MF_NEW_ARRAY(arena, const mf_op *, catalogue->count);
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        if (!mf_can_generate(op) || !g->real->supports(g->real, op))
            continue;
        if (patterns->count > 0 ? mf_is_selected(patterns, op) : fake->supports(fake, op))
            g->targets.items[g->targets.count++] = op;
        op_list *list = &g->lead_ins;
        for (int n = *op->family ? lead_in_weight(op) : 0; n > 0; n--) {
            list->items =
                mf_arena_grow(arena, list->items, list->count, &capacity, sizeof(mf_op *));
            list->items[list->count++] = op;
        }
    }
}

typedef struct {
    mf_case *c;
    mf_rng rng;
    const mf_op *target;
    int lead_ins; // still to add; negative once the target has been added
} draft;

static void add_call(generator *g, mf_arena *arena, draft *d, const mf_answer *known) {
    mf_maker maker = {arena, &d->rng, g->dtypes, g->percents};
    if (known && !mf_answer_is_ok(known, d->c)) {
        d->c = mf_case_new(arena);
        known = NULL;
    }
    if (d->lead_ins-- > 0)
        mf_generate_family_call(&maker, d->c, known,
                                g->lead_ins.items[mf_rng_below(&d->rng, g->lead_ins.count)]);
    else
        mf_generate_call(&maker, d->c, known, d->target);
}

// Each round adds a call to every unfinished case, given the real side's answer to it so far.
static bool finish_drafts(generator *g, mf_arena *arena, draft *drafts, int count) {
    mf_run_options run = {.small = true, .timeout_ms = mf_timeout_ms(&g->cli->options, true)};
    for (int i = 0; i < count; i++)
        add_call(g, arena, &drafts[i], NULL);
    for (int round = 0; round < MAX_LEAD_INS; round++) {
        const mf_case *cases[BATCH];
        mf_answer answers[BATCH];
        int open = 0;
        for (int i = 0; i < count; i++) {
            if (drafts[i].lead_ins >= 0)
                cases[open++] = drafts[i].c;
        }
        if (open > 0 && !g->real->run(g->real, cases, open, &run, answers, &g->cli->error))
            return false;
        const mf_answer *known = answers;
        for (int i = 0; i < count; i++) {
            if (drafts[i].lead_ins >= 0)
                add_call(g, arena, &drafts[i], known++);
        }
    }
    return true;
}

static bool print_batch(generator *g, mf_arena *arena, int64_t first, int count, mf_text *text) {
    draft drafts[BATCH];
    for (int i = 0; i < count; i++) {
        draft *d = &drafts[i];
        const mf_op *target = g->targets.items[(first + i) % g->targets.count];
        uint64_t turn = (uint64_t)((first + i) / g->targets.count);
        // An op's cases do not depend on which other ops are selected.
        *d = (draft){mf_case_new(arena), mf_rng_seeded(g->seed, mf_hash_string(turn, target->name)),
                     target};
        if (g->lead_ins.count > 0 && mf_rng_percent(&d->rng, CHAINED_PERCENT))
            d->lead_ins = 1 + mf_rng_below(&d->rng, MAX_LEAD_INS);
    }
    if (!finish_drafts(g, arena, drafts, count))
        return false;
    for (int i = 0; i < count; i++) {
        drafts[i].c->name = mf_arena_printf(arena, "%s-%lld", drafts[i].target->name,
                                            (long long)((first + i) / g->targets.count));
        mf_case_print(text, drafts[i].c);
        mf_text_add_char(text, '\n');
    }
    return true;
}

mf_exit mf_command_generate(mf_invocation *cli) {
    generator g = {.cli = cli, .seed = mf_seed(&cli->options)};
    mf_backend *fake;
    MF_OR_EXIT(mf_open_sides(cli, &fake, &g.real));
    MF_OR_EXIT(mf_check_patterns(cli, &cli->options.ops));
    g.dtypes = fake->dtypes & g.real->dtypes;
    g.percents = mf_operand_percents_for(cli->catalogue, &(mf_pair){fake, g.real},
                                         cli->options.ops.items, cli->options.ops.count);
    list_ops(&g, fake);
    if (g.targets.count == 0)
        return mf_give_up(cli, MF_EXIT_USAGE, "%s runs none of the selected ops", g.real->name);
    g.real = mf_guarded(cli, g.real);
    int64_t total = cli->options.cases > 0 ? cli->options.cases : g.targets.count;
    mf_arena arena = {0};
    mf_text text = {0};
    bool ran = true;
    for (int64_t first = 0; ran && first < total && !ferror(stdout); first += BATCH) {
        ran = print_batch(&g, &arena, first, (int)mf_min(BATCH, total - first), &text);
        (void)mf_write_output(cli, &text); // main reports a failure of standard output
        mf_text_clear(&text);
        mf_arena_reset(&arena);
    }
    mf_text_free(&text);
    mf_arena_free(&arena);
    return ran ? MF_EXIT_OK : MF_EXIT_FAILED;
}
