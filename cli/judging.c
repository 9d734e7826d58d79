#include "cli/judging.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/check/promote/promote.h"
#include "harness/triage/examine.h"
#include "reports/progress.h"

static mf_origin origin_of(const mf_options *options, const mf_pair *pair) {
    const char *python = options->python ? options->python : getenv("METAFUZZ_PYTHON");
    return (mf_origin){.fake = pair->fake->name,
                       .real = pair->real->name,
                       .fake_version = pair->fake->version,
                       .real_version = pair->real->version,
                       .python = mf_pair_is_slow(pair) && python && *python ? python : NULL,
                       .device = options->device,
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
