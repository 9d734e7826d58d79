// `metafuzz merge`: joins campaigns.
#include "harness/campaign/merge.h"
#include "cli/commands.h"
#include "cli/judging.h"
#include "harness/store/foreign_files.h"
#include "reports/report_files.h"

static mf_exit check_backends(mf_invocation *cli, const mf_folder *a, const mf_folder *b) {
    return mf_check_same_backends(a, b, &cli->error) ? MF_EXIT_OK : MF_EXIT_USAGE;
}

static mf_exit merge(mf_invocation *cli, mf_folder *target, mf_folder *sources) {
    const mf_words *paths = &cli->options.paths;
    mf_error *error = &cli->error;
    for (int i = 0; i < paths->count; i++) {
        MF_OR_EXIT(mf_read_folder(cli, paths->items[i], &sources[i]));
        mf_runs_drop_totals(&sources[i].runs);
        MF_OR_EXIT(check_backends(cli, &sources[0], &sources[i]));
    }
    if (!mf_check_no_foreign_files(target->path, error))
        return MF_EXIT_USAGE;
    if (!mf_folder_lock(target, error))
        return MF_EXIT_FAILED;
    if (!mf_folder_load(target, error))
        return MF_EXIT_USAGE;
    MF_OR_EXIT(check_backends(cli, target, &sources[0]));
    // Errors that failed one of the sources must fail the result.
    mf_origin origin = target->origin.fake ? target->origin : sources[0].origin;
    origin.fails_on_regression = true;
    for (int i = 0; i < paths->count; i++)
        origin.fails_on_regression &= sources[i].origin.fails_on_regression;
    MF_OR_EXIT(mf_apply_fail_on(cli, &origin));
    if (!mf_folder_set_origin(target, &origin, error) ||
        !mf_merge(target, sources, paths->count, cli->catalogue, error) ||
        !mf_folder_load(target, error) || !mf_write_reports(target, error))
        return MF_EXIT_FAILED;
    mf_summary summary = mf_folder_summary(target);
    mf_exit code = mf_conclude(cli, &summary);
    json_decref(summary.results);
    return code;
}

mf_exit mf_command_merge(mf_invocation *cli) {
    if (!cli->options.out)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "merge needs a folder to write to: metafuzz merge DIR... --out DIR");
    mf_folder target = {.path = cli->options.out},
              *sources = MF_NEW_ARRAY(&cli->arena, mf_folder, cli->options.paths.count);
    mf_exit code = merge(cli, &target, sources);
    mf_folder_close(&target);
    for (int i = 0; i < cli->options.paths.count; i++)
        mf_folder_close(&sources[i]);
    return code;
}
