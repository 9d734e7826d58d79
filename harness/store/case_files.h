// Reading cases from the paths that users give.
#pragma once

#include "core/case/text.h"

// Appends the cases of a file, of standard input ("-"), or of every `.case` and `.fx.py` file under
// a folder. A path with no case is an error. Printed graphs that are skipped are named on standard
// error.
bool mf_load_cases(mf_arena *arena, const mf_catalogue *catalogue, const char *path,
                   mf_case_list *cases, mf_error *error);
