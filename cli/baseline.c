// `metafuzz baseline`: saves a campaign's findings as known.
#include "cli/commands.h"
#include "core/base/printable.h"

static mf_exit write_baseline(mf_invocation *cli, const mf_folder *folder) {
    const char *path = cli->options.output;
    bool is_update = path && mf_is_regular_file(path);
    if (is_update && !mf_baseline_load(&cli->baseline, cli->catalogue, path, &cli->error))
        return MF_EXIT_USAGE;
    const mf_origin *earlier = &cli->baseline.origin;
    if (earlier->fake && !mf_same_backends(earlier, &folder->origin))
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "%s is a baseline of %s against %s, and %s ran other backends", path,
                          earlier->fake, earlier->real, folder->path);
    mf_text text = {0};
    int count = mf_baseline_print(&text, cli->catalogue, &folder->origin, &cli->baseline,
                                  &folder->findings, &cli->error);
    mf_exit code = count < 0 ? MF_EXIT_USAGE : mf_write_output(cli, &text);
    mf_text_free(&text);
    if (code == MF_EXIT_OK && path)
        mf_print_line(stderr, "%s holds %d known finding%s.", path, count, count == 1 ? "" : "s");
    return code;
}

mf_exit mf_command_baseline(mf_invocation *cli) {
    mf_folder folder;
    mf_exit code = mf_read_folder(cli, cli->options.paths.items[0], &folder);
    if (code == MF_EXIT_OK)
        code = write_baseline(cli, &folder);
    mf_folder_close(&folder);
    return code;
}
