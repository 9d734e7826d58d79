// The folder `causes/GROUP` of each cause in a campaign: a bug report, and a regression test.
#pragma once

#include "harness/store/folder.h"
#include "reports/groups.h"

// Also removes the files of causes that are fixed.
bool mf_write_cause_files(mf_folder *folder, const mf_ranking *ranking, mf_error *error);
