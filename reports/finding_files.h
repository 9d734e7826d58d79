// Saves a finding in a campaign folder, with the files that people take away from it.
#pragma once

#include "harness/store/folder.h"

bool mf_save_finding_files(mf_folder *folder, const mf_catalogue *catalogue,
                           const mf_finding *finding, const mf_origin *origin, mf_error *error);
