// Decides whether to run the interpreter, imports and plugins that a replayed file names.
#pragma once

#include "cli/invocation.h"

// Sets the backends, interpreter and imports that the user left open to those that `file` records.
// It names any code among them on standard error, and on a terminal asks about what the user has
// never given. Call it before a backend is opened.
mf_exit mf_adopt_recorded_code(mf_invocation *cli, const mf_origin *recorded, const char *file);
