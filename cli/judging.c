#include "cli/judging.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/backends.h"
#include "core/base/printable.h"
#include "harness/check/conventions.h"
#include "harness/check/promote/promote.h"
#include "reports/progress.h"

static const char *describe_earlier_build(mf_invocation *cli, const mf_pair *earlier) {
    if (!earlier->fake)
        return NULL;
    const char *location =
        earlier->real->location ? earlier->real->location : earlier->fake->location;
    return mf_arena_printf(&cli->arena, "%s %s against %s %s%s%s", earlier->fake->name,
                           earlier->fake->version, earlier->real->name, earlier->real->version,
                           location ? ", from " : "", location ? location : "");
}

static mf_origin origin_of(mf_invocation *cli, const mf_judge *judge) {
    const mf_options *options = &cli->options;
    const char *python = options->python ? options->python : getenv("METAFUZZ_PYTHON");
    bool runs_python = judge->pair.fake->can.runs_python || judge->pair.real->can.runs_python;
    return (mf_origin){.fake = judge->pair.fake->name,
                       .real = judge->pair.real->name,
                       .fake_version = judge->pair.fake->version,
                       .real_version = judge->pair.real->version,
                       .python = runs_python && python && *python ? python : NULL,
                       .device = options->device,
                       .location = judge->pair.real->location ? judge->pair.real->location
                                                              : judge->pair.fake->location,
                       .earlier = describe_earlier_build(cli, &judge->earlier),
                       .fails_on_regression = judge->earlier.fake || options->since,
                       .imports = options->imports.items,
                       .import_count = options->imports.count,
                       .symbolic = options->symbolic,
                       .strict = options->strict,
                       .timeout_ms = judge->policy.run.timeout_ms};
}

mf_exit mf_apply_fail_on(mf_invocation *cli, mf_origin *origin) {
    const char *what = cli->options.fail_on;
    if (what && strcmp(what, "new") != 0 && strcmp(what, "regression") != 0)
        return mf_give_up(cli, MF_EXIT_USAGE, "--fail-on needs new or regression, not '%s'", what);
    if (what)
        origin->fails_on_regression = strcmp(what, "regression") == 0;
    return MF_EXIT_OK;
}

static const char *device_of(const mf_origin *origin) {
    return origin->device ? origin->device : "cpu";
}

mf_exit mf_load_baseline(mf_invocation *cli, const char *path, const mf_origin *run,
                         mf_baseline *baseline) {
    if (!mf_baseline_load(baseline, cli->catalogue, path, &cli->error))
        return MF_EXIT_USAGE;
    const mf_origin *own = &baseline->origin;
    baseline->is_foreign =
        own->fake && (!mf_same_backends(own, run) || strcmp(device_of(own), device_of(run)) != 0);
    if (baseline->is_foreign)
        mf_print_line(
            stderr,
            "%s is a baseline of other backends: %s against %s, on %s. Its entries hide the "
            "mismatches that they still show, and none is called fixed.",
            path, own->fake, own->real, device_of(own));
    // A value that now passes a wider tolerance has not been fixed.
    if (own->fake && !baseline->is_foreign && own->tolerance != run->tolerance) {
        baseline->is_foreign = true;
        mf_print_line(
            stderr, "%s was made with another --tolerance, so none of its entries is called fixed.",
            path);
    }
    return MF_EXIT_OK;
}

static mf_pair guarded(mf_invocation *cli, mf_pair pair) {
    return pair.fake ? (mf_pair){mf_guarded(cli, pair.fake), mf_guarded(cli, pair.real)} : pair;
}

static const char *kind_names(mf_arena *arena, uint32_t kinds) {
    const char *names = NULL;
    for (int kind = 0; kind < MF_KIND_COUNT; kind++) {
        if (kinds >> kind & 1U)
            names = mf_arena_printf(arena, "%s%s%s", names ? names : "", names ? "," : "",
                                    mf_kind_name((mf_kind)kind));
    }
    return names;
}

// A run that passes has not checked these kinds, and no flag of the user's says so.
static void tell_of_ignored_kinds(mf_invocation *cli, const mf_backend *side) {
    if (side->stated.ignored_kinds)
        mf_print_line(stderr, "%s asks to leave out these kinds of finding: %s", side->name,
                      kind_names(&cli->arena, side->stated.ignored_kinds));
}

mf_exit mf_start_judging(mf_invocation *cli, bool for_campaign, mf_judging *judging) {
    const mf_options *options = &cli->options;
    mf_backend *fake, *real;
    mf_pair earlier;
    MF_OR_EXIT(mf_apply_fail_on(cli, &(mf_origin){0}));
    mf_conventions conventions = {.tolerance = options->tolerance};
    MF_OR_EXIT(mf_read_kinds(cli, &options->ignore, &conventions.ignored_kinds));
    MF_OR_EXIT(mf_open_earlier_build(cli, &earlier));
    MF_OR_EXIT(mf_open_sides(cli, &fake, &real));
    mf_apply_conventions(&(mf_pair){fake, real}, conventions);
    tell_of_ignored_kinds(cli, fake);
    if (strcmp(fake->name, real->name) != 0)
        tell_of_ignored_kinds(cli, real);
    if (earlier.fake)
        mf_apply_conventions(&earlier, conventions);
    if (options->symbolic && !mf_takes_symbolic_sizes(fake))
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "--symbolic needs a fake backend on the fake side, and %s is a real one",
                          fake->name);
    mf_judge judge = {.pair = {fake, real}, .earlier = earlier};
    if (!for_campaign)
        judge = (mf_judge){.pair = guarded(cli, judge.pair), .earlier = guarded(cli, earlier)};
    judge.policy = (mf_judge_policy){
        .run = {.symbolic = options->symbolic,
                .small = for_campaign,
                .timeout_ms = mf_timeout_ms(options, for_campaign)},
        .strict = options->strict || mf_pair_refuses_exactly(&judge.pair),
        .is_strict_by_default = !options->strict && mf_pair_refuses_exactly(&judge.pair),
        .applies_contract = options->contract,
        .keeps_to_seeds = options->like_seeds,
        .is_generated = for_campaign,
        .promoter =
            real->can.promotes_by_casting ? mf_promoter_new(&cli->arena, cli->catalogue) : NULL,
    };
    judge.policy.samples_refusals = for_campaign && mf_is_costly(fake) && !judge.policy.strict;
    *judging =
        (mf_judging){judge, origin_of(cli, &judge), options->baseline ? &cli->baseline : NULL};
    judging->origin.ignore = kind_names(&cli->arena, conventions.ignored_kinds);
    judging->origin.tolerance = options->tolerance;
    MF_OR_EXIT(mf_apply_fail_on(cli, &judging->origin));
    judging->judge.policy.shrinks_only_new_bugs =
        for_campaign && judging->origin.fails_on_regression;
    return options->baseline
               ? mf_load_baseline(cli, options->baseline, &judging->origin, &cli->baseline)
               : MF_EXIT_OK;
}

mf_exit mf_conclude(mf_invocation *cli, mf_summary *summary) {
    summary->program = program_invocation_name;
    const char *no_colour = getenv("NO_COLOR");
    mf_text text = {0};
    if (cli->options.json)
        mf_summary_print_json(&text, summary);
    else
        mf_summary_print(&text, summary,
                         mf_is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour));
    fputs(mf_text_string(&text), stdout);
    mf_text_free(&text);
    if (mf_has_failed(summary))
        return MF_EXIT_FINDINGS;
    return summary->is_inconclusive ? mf_give_up(cli, MF_EXIT_FAILED, "no valid call was compared")
                                    : MF_EXIT_OK;
}
