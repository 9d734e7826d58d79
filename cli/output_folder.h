// Chooses the folder that `metafuzz fuzz` writes to.
#pragma once

#include "cli/invocation.h"

// Locks and loads the folder of --out, or a default one that holds no other backends, records
// `own` in it, and folds its old runs. The caller closes it whatever the result.
mf_exit mf_open_output_folder(mf_invocation *cli, const mf_origin *own, mf_folder *folder);
