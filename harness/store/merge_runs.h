// Joins the runs of campaign folders. A run is known by its id, so none is counted twice.
#pragma once

#include "harness/store/folder.h"

// Adds the sources' runs to `target`, which is locked and loaded, and folds the old ones. The
// counts of cases and calls are exact. Tables are lower bounds if folded records overlap in part.
bool mf_merge_runs(mf_folder *target, mf_folder *sources, int count, mf_error *error);
