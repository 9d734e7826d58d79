// `metafuzz report`: writes a campaign's reports.
#include "cli/commands.h"
#include "cli/impact.h"
#include "cli/judging.h"
#include "cli/trust.h"
#include "core/base/printable.h"
#include "harness/campaign/impacts.h"
#include "harness/store/foreign_files.h"
#include "reports/report_files.h"

static mf_exit measure_impact(mf_invocation *cli, mf_folder *folder) {
    mf_options *options = &cli->options;
    MF_OR_EXIT(mf_check_impact_flag(cli, &folder->origin));
    if (!mf_folder_lock(folder, &cli->error))
        return MF_EXIT_FAILED;
    options->compile = true; // so the campaign's own fake side, which may be a file, is not run
    options->device = options->device ? options->device : folder->origin.device;
    MF_OR_EXIT(mf_adopt_recorded_code(cli, &folder->origin, folder->path));
    return mf_add_impact(cli, &folder->origin, &folder->findings, MF_MEASURED_PER_CAUSE, folder);
}

static mf_exit write_reports(mf_invocation *cli, mf_folder *folder) {
    if (!mf_check_no_foreign_files(folder->path, &cli->error))
        return MF_EXIT_USAGE;
    if (cli->options.impact)
        MF_OR_EXIT(measure_impact(cli, folder));
    if (!mf_write_reports(folder, &cli->error))
        return MF_EXIT_FAILED;
    mf_summary summary = mf_folder_summary(folder);
    // Its job is done whatever the campaign found, and `fuzz` has already given the verdict.
    (void)mf_conclude(cli, &summary);
    json_decref(summary.results);
    fflush(stdout); // both may go to one log
    mf_print_line(stderr, "Wrote report.html, .json, .md, .sarif and .xml in %s.", folder->path);
    return MF_EXIT_OK;
}

mf_exit mf_command_report(mf_invocation *cli) {
    mf_folder folder;
    mf_exit code = mf_read_folder(cli, cli->options.paths.items[0], &folder);
    if (code == MF_EXIT_OK)
        code = write_reports(cli, &folder);
    mf_folder_close(&folder);
    return code;
}
