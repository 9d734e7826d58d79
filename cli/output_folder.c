#include "cli/output_folder.h"

#include "core/base/printable.h"
#include "harness/store/foreign_files.h"

static bool holds_other_backends(const mf_folder *folder, const mf_origin *own) {
    return folder->origin.fake && !mf_same_backends(&folder->origin, own);
}

static mf_exit enter_folder(mf_invocation *cli, mf_folder *folder, const char *path) {
    mf_folder_close(folder);
    folder->path = path;
    if (!mf_check_no_foreign_files(path, &cli->error))
        return MF_EXIT_USAGE;
    if (!mf_folder_lock(folder, &cli->error))
        return MF_EXIT_FAILED;
    return mf_folder_load(folder, &cli->error) ? MF_EXIT_OK : MF_EXIT_USAGE;
}

static const char *file_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

mf_exit mf_open_output_folder(mf_invocation *cli, const mf_origin *own, mf_folder *folder) {
    MF_OR_EXIT(enter_folder(cli, folder, cli->options.out ? cli->options.out : MF_DEFAULT_FOLDER));
    if (holds_other_backends(folder, own) && !cli->options.out) {
        MF_OR_EXIT(enter_folder(cli, folder,
                                mf_arena_printf(&cli->arena, MF_DEFAULT_FOLDER "-%s-%s",
                                                file_name(own->fake), file_name(own->real))));
        mf_print_line(
            stderr, MF_DEFAULT_FOLDER " holds a campaign of other backends, so this one is in %s.",
            folder->path);
    }
    if (holds_other_backends(folder, own))
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "%s holds a campaign of %s against %s. Choose another folder with --out.",
                          folder->path, folder->origin.fake, folder->origin.real);
    // What passed under looser rules would come back as a regression.
    if (folder->origin.fake && !mf_same_conventions(&folder->origin, own))
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "%s holds a campaign with another --ignore or --tolerance. Choose "
                          "another folder with --out.",
                          folder->path);
    // Folding before the run, and not after it, leaves shards that start from one merged campaign
    // with one and the same folded record, so that they merge exactly.
    return mf_folder_set_origin(folder, own, &cli->error) && mf_runs_fold(folder, &cli->error)
               ? MF_EXIT_OK
               : MF_EXIT_FAILED;
}
