// Opens the backends that a command line names.
#pragma once

#include "cli/invocation.h"

// Open backends before reading cases: they may declare ops. A plugin gives its real side with
// --values.
mf_exit mf_open_backend(mf_invocation *cli, const char *name, mf_backend **backend);
// The backends of --fake, --real and --torch.
mf_exit mf_open_sides(mf_invocation *cli, mf_backend **fake, mf_backend **real);
// The backends of the --before flags, or a zeroed pair if none is given. Open it first, so that the
// current build's schemas replace its own.
mf_exit mf_open_earlier_build(mf_invocation *cli, mf_pair *earlier);
// `backend`, made safe against its kernels' crashes and hangs. Call it once every backend is open,
// and before reading much.
mf_backend *mf_guarded(mf_invocation *cli, mf_backend *backend);
void mf_close_backends(mf_invocation *cli);
