// The reports of a campaign folder: report.json, .xml, .sarif, .md and .html. Each covers all of
// its runs.
#pragma once

#include "harness/store/folder.h"
#include "reports/summary.h"

bool mf_write_reports(mf_folder *folder, mf_error *error);
// The caller releases its `results`.
mf_summary mf_folder_summary(const mf_folder *folder);
