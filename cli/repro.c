// `metafuzz repro`: replays cases on both sides.
#include "cli/judging.h"

mf_exit mf_command_repro(mf_invocation *cli) {
    mf_judging judging;
    mf_summary summary;
    mf_finding_list findings = {0};
    MF_OR_EXIT(mf_start_judging(cli, false, &judging));
    mf_exit code = mf_replay_paths(cli, &judging, &summary, &findings);
    if (code == MF_EXIT_OK)
        code = mf_conclude(cli, &summary, &findings);
    mf_finding_list_free(&findings);
    return code;
}
