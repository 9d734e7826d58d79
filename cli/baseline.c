// `metafuzz baseline`: saves a campaign's findings as known.
#include "cli/command.h"
#include "harness/store/folder.h"

static mf_exit write_baseline(mf_invocation *cli, const mf_finding_list *findings) {
    const char *path = cli->options.output;
    bool is_update = path && mf_is_regular_file(path);
    if (is_update && !mf_baseline_load(&cli->baseline, cli->catalogue, path, &cli->error))
        return MF_EXIT_USAGE;
    mf_text text = {0};
    int count = mf_baseline_print(&text, &cli->baseline, findings);
    mf_exit code = mf_write_output(cli, &text);
    mf_text_free(&text);
    if (code == MF_EXIT_OK && path)
        fprintf(stderr, "%s holds %d known finding%s.\n", path, count, count == 1 ? "" : "s");
    return code;
}

mf_exit mf_command_baseline(mf_invocation *cli) {
    mf_finding_list findings = {0};
    bool loaded = true;
    for (int i = 0; loaded && i < cli->options.paths.count; i++)
        loaded = mf_folder_load_findings(cli->options.paths.items[i], &findings, &cli->error);
    mf_exit code = loaded ? write_baseline(cli, &findings) : MF_EXIT_USAGE;
    mf_finding_list_free(&findings);
    return code;
}
