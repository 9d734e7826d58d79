// `metafuzz repro`: replays cases on both sides.
#include "cli/commands.h"
#include "cli/replay.h"

mf_exit mf_command_repro(mf_invocation *cli) {
    return mf_replay_paths(cli, mf_conclude);
}
