#include "cli/judging.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/check/promote/promote.h"
#include "reports/progress.h"

static mf_origin origin_of(const mf_options *options, const mf_judge *judge) {
    const char *python = options->python ? options->python : getenv("METAFUZZ_PYTHON");
    bool runs_python = judge->pair.fake->can.runs_python || judge->pair.real->can.runs_python;
    return (mf_origin){.fake = judge->pair.fake->name,
                       .real = judge->pair.real->name,
                       .fake_version = judge->pair.fake->version,
                       .real_version = judge->pair.real->version,
                       .python = runs_python && python && *python ? python : NULL,
                       .device = options->device,
                       .imports = options->imports.items,
                       .import_count = options->imports.count,
                       .symbolic = options->symbolic,
                       .strict = options->strict,
                       .timeout_ms = judge->policy.run.timeout_ms};
}

mf_exit mf_start_judging(mf_invocation *cli, bool for_campaign, mf_judging *judging) {
    const mf_options *options = &cli->options;
    mf_backend *fake, *real;
    MF_OR_EXIT(mf_open_sides(cli, &fake, &real));
    if (options->symbolic && fake->is_real)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "--symbolic needs a fake backend on the fake side, and %s is a real one",
                          fake->name);
    mf_judge judge = {.pair = {for_campaign ? fake : mf_guarded(cli, fake),
                               for_campaign ? real : mf_guarded(cli, real)}};
    judge.policy = (mf_judge_policy){
        .run = {.symbolic = options->symbolic,
                .small = for_campaign,
                .timeout_ms = mf_timeout_ms(options, for_campaign)},
        .strict = options->strict || mf_pair_refuses_exactly(&judge.pair),
        .promoter =
            real->can.promotes_by_casting ? mf_promoter_new(&cli->arena, cli->catalogue) : NULL,
    };
    judge.policy.samples_refusals = for_campaign && mf_is_costly(fake) && !judge.policy.strict;
    *judging =
        (mf_judging){judge, origin_of(options, &judge), options->baseline ? &cli->baseline : NULL};
    if (options->baseline &&
        !mf_baseline_load(&cli->baseline, cli->catalogue, options->baseline, &cli->error))
        return MF_EXIT_USAGE;
    return MF_EXIT_OK;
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
    if (mf_has_new_error(summary->findings))
        return MF_EXIT_FINDINGS;
    return summary->is_inconclusive ? mf_give_up(cli, MF_EXIT_FAILED, "no valid call was compared")
                                    : MF_EXIT_OK;
}
