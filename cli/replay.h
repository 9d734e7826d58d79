// Replays the paths that `repro` and `shrink` are given: cases, findings, campaigns and baselines.
#pragma once

#include "cli/judging.h"

// Gets the findings, sorted, in `summary`.
typedef mf_exit mf_replay_reporter(mf_invocation *cli, mf_summary *summary);

mf_exit mf_replay_paths(mf_invocation *cli, mf_replay_reporter *report);
