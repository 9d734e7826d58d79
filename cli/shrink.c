// `metafuzz shrink`: prints the smallest case that shows each finding of a file.
#include "cli/commands.h"
#include "cli/replay.h"
#include "core/base/printable.h"

// The output is itself a case file.
static void add_minimal_case(mf_text *text, const mf_finding *finding, bool needs_name) {
    mf_text_printf(text, "%s# %s: ", text->length > 0 ? "\n" : "",
                   mf_kind_name(finding->mismatch.kind));
    mf_add_printable(text, finding->mismatch.detail);
    mf_text_add_char(text, '\n');
    if (finding->name || needs_name) {
        mf_text_add(text, "case ");
        mf_add_printable(text, finding->name ? finding->name : finding->id);
        mf_text_add_char(text, '\n');
    }
    mf_text_add(text, finding->case_text);
}

static mf_exit print_minimal_cases(mf_invocation *cli, mf_summary *summary) {
    const mf_finding_list *findings = summary->findings;
    if (summary->is_inconclusive)
        return mf_give_up(cli, MF_EXIT_FAILED, "no valid call was compared");
    if (findings->count == 0) {
        fputs("Nothing to shrink: the two sides agree.\n", stderr);
        return MF_EXIT_OK;
    }
    mf_text text = {0};
    for (int i = 0; i < findings->count; i++)
        add_minimal_case(&text, findings->items[i], findings->count > 1);
    mf_exit code = mf_write_output(cli, &text);
    mf_text_free(&text);
    return code == MF_EXIT_OK && mf_has_failed(summary) ? MF_EXIT_FINDINGS : code;
}

mf_exit mf_command_shrink(mf_invocation *cli) {
    if (cli->options.json && cli->options.output)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "-o writes cases and --json prints findings: give only one of them");
    return mf_replay_paths(cli, cli->options.json ? mf_conclude : print_minimal_cases);
}
