// Keeps a campaign from being written over somebody else's files.
#pragma once

#include "core/base/error.h"

// Fails, naming the file, if the folder is not a campaign and has a file that a campaign would
// overwrite or take for its own. Writes nothing.
bool mf_check_no_foreign_files(const char *path, mf_error *error);
