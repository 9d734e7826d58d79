// Joins the runs of campaign folders. A run is known by its id, so none is counted twice.
#pragma once

#include "harness/store/folder.h"

// Adds the sources' runs to `target`, which is locked and loaded, and folds the old ones. The
// counts of cases and calls are exact. The counts by op and the hits may be too low if two folded
// records share only some of their runs.
bool mf_merge_runs(mf_folder *target, mf_folder *sources, int count, mf_error *error);
