#include "cli/judging.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/promote/promote.h"
#include "harness/shrink/examine.h"
#include "reports/progress.h"

static mf_origin origin_of(const mf_options *options, const mf_pair *pair) {
    const char *python = options->python ? options->python : getenv("METAFUZZ_PYTHON");
    return (mf_origin){.fake = pair->fake->name,
                       .real = pair->real->name,
                       .fake_version = pair->fake->version,
                       .real_version = pair->real->version,
                       .python = mf_pair_is_slow(pair) && python && *python ? python : NULL,
                       .imports = options->imports.items,
                       .import_count = options->imports.count,
                       .symbolic = options->symbolic,
                       .strict = options->strict,
                       .timeout_ms = pair->run.timeout_ms};
}

mf_exit mf_start_judging(mf_invocation *cli, bool for_campaign, mf_judging *judging) {
    const mf_options *options = &cli->options;
    mf_backend *fake, *real;
    MF_OR_EXIT(mf_open_sides(cli, &fake, &real));
    if (options->symbolic && fake->is_real)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "--symbolic needs a fake backend on the fake side, and %s is a real one",
                          fake->name);
    mf_pair pair = {
        .fake = for_campaign ? fake : mf_guarded(cli, fake),
        .real = for_campaign ? real : mf_guarded(cli, real),
        .run = {.symbolic = options->symbolic,
                .small = for_campaign,
                .timeout_ms = mf_timeout_ms(options, for_campaign)},
        .strict = options->strict || (fake->is_builtin && real->is_builtin),
    };
    if (real->is_builtin)
        pair.promoter = mf_promoter_new(&cli->arena, cli->catalogue);
    pair.samples_refusals = for_campaign && fake->is_slow && !pair.strict;
    *judging =
        (mf_judging){pair, origin_of(options, &pair), options->baseline ? &cli->baseline : NULL};
    if (options->baseline &&
        !mf_baseline_load(&cli->baseline, cli->catalogue, options->baseline, &cli->error))
        return MF_EXIT_USAGE;
    return MF_EXIT_OK;
}

static bool concerns(const mf_baseline_entry *entry, const mf_finding_list *findings) {
    for (int i = 0; i < findings->count; i++) {
        if (!entry->op || strcmp(entry->op, findings->items[i]->op) == 0)
            return true;
    }
    return false;
}

// Replays only the entries that could cover one of the findings.
static bool apply_baseline(const mf_judging *judging, mf_finding_list *findings, mf_error *error) {
    mf_baseline *baseline = judging->baseline;
    bool ok = true;
    for (int entry = 0; ok && entry < baseline->count; entry++) {
        mf_finding_list replayed = {0};
        if (concerns(&baseline->items[entry], findings))
            ok = mf_examine_case(&judging->pair, baseline->items[entry].c, true, &replayed, error);
        for (int i = 0; i < replayed.count; i++)
            mf_baseline_claim(baseline, entry, replayed.items[i]);
        mf_finding_list_free(&replayed);
    }
    for (int i = 0; i < findings->count; i++)
        mf_baseline_classify(baseline, findings->items[i]);
    return ok;
}

// A case that passes only because it stopped early should not look as if it had all been checked.
static void tell_if_cut_short(const mf_verdict *verdict) {
    const mf_case *c = verdict->c;
    if (verdict->mismatch_count > 0 || verdict->compared >= c->call_count)
        return;
    int call = (int)mf_max(0, mf_min(verdict->calls, c->call_count) - 1);
    const mf_step *real = &verdict->real->steps[mf_min(call, verdict->real->step_count - 1)];
    const mf_step *stopped =
        real->status != MF_OK || !verdict->fake ? real : &verdict->fake->steps[call];
    fprintf(stderr, "%s:%d: compared no further: %s\n", c->file, c->calls[call].line,
            stopped->message
                ? stopped->message
                : "later calls depend on contents that neither side is bound to reproduce");
}

enum { BATCH = 128 };

// Judges a batch at once, and examines one by one only the cases that need it.
static bool replay_batch(const mf_pair *pair, const mf_case *const *cases, int count,
                         mf_summary *summary, int64_t *compared, mf_finding_list *findings,
                         mf_error *error) {
    mf_arena arena = {0};
    mf_verdict verdicts[BATCH];
    bool ok = mf_judge(pair, &arena, cases, count, verdicts, error);
    for (int i = 0; ok && i < count; i++) {
        mf_counts_add_verdict(&summary->counts, &verdicts[i]);
        *compared += verdicts[i].compared;
        tell_if_cut_short(&verdicts[i]);
    }
    for (int i = 0; ok && i < count; i++) {
        int before = findings->count;
        if (verdicts[i].mismatch_count == 0)
            continue;
        ok = mf_examine_case(pair, cases[i], false, findings, error);
        if (ok && findings->count == before)
            fprintf(stderr, "%s:%d: a mismatch did not show again in a fresh process\n",
                    cases[i]->file, cases[i]->line);
    }
    mf_arena_free(&arena);
    return ok;
}

mf_exit mf_replay_paths(mf_invocation *cli, const mf_judging *judging, mf_summary *summary,
                        mf_finding_list *findings) {
    mf_case_list cases = {0};
    MF_OR_EXIT(mf_read_cases(cli, &cli->options.paths, &cases));
    double started = mf_now();
    int64_t compared = 0;
    *summary = (mf_summary){.origin = &judging->origin};
    for (int first = 0; first < cases.count; first += BATCH) {
        if (!replay_batch(&judging->pair, (const mf_case *const *)cases.items + first,
                          (int)mf_min(BATCH, cases.count - first), summary, &compared, findings,
                          &cli->error))
            return MF_EXIT_FAILED;
    }
    if (judging->baseline && !apply_baseline(judging, findings, &cli->error))
        return MF_EXIT_FAILED;
    summary->seconds = mf_now() - started;
    summary->is_inconclusive = compared == 0 && findings->count == 0;
    return MF_EXIT_OK;
}

mf_exit mf_conclude(mf_invocation *cli, mf_summary *summary, mf_finding_list *findings) {
    mf_finding_list_sort(findings);
    summary->findings = findings;
    summary->program = program_invocation_name;
    if (cli->options.json) {
        mf_json_print(mf_summary_to_json(summary));
    } else {
        const char *no_colour = getenv("NO_COLOR");
        mf_text text = {0};
        mf_summary_print(&text, summary,
                         mf_is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour));
        fputs(mf_text_string(&text), stdout);
        mf_text_free(&text);
    }
    if (mf_has_new_error(findings))
        return MF_EXIT_FINDINGS;
    return summary->is_inconclusive ? mf_give_up(cli, MF_EXIT_FAILED, "no valid call was compared")
                                    : MF_EXIT_OK;
}
