// The campaign folder: `campaign.json`, and a folder per finding under `findings/`.
#pragma once

#include "harness/store/files.h"
#include "harness/store/finding.h"

enum { MF_FOLDER_FORMAT = 1 };

// Makes the folder if need be, and records the run's origin in it.
bool mf_folder_create(const char *folder, const mf_origin *origin, mf_error *error);
// Writes `finding.json` and `minimal.case`.
bool mf_folder_save_finding(const char *folder, const mf_finding *finding, const mf_origin *origin,
                            mf_error *error);
bool mf_folder_load_findings(const char *folder, mf_finding_list *findings, mf_error *error);
const char *mf_finding_folder(mf_arena *arena, const char *folder, const mf_finding *finding);
