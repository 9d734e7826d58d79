// Reads a server's first message, which lists its ops. See docs/contributing/worker-protocol.md.
#pragma once

#include "harness/backend/worker/remote.h"

// Raise it, with the server's, for any change that the other end could misread.
enum { MF_REMOTE_PROTOCOL = 2 };

typedef struct mf_remote_op_list {
    const char *version, *location; // of the system under test; the location may be NULL
    bool *usable;                   // by op index: whether a campaign should call the op
    int usable_count;
} mf_remote_op_list;

// Declares the ops in `catalogue`. Errors name the server by `command`.
bool mf_remote_read_op_list(mf_arena *arena, const mf_text *line, const mf_remote_command *command,
                            mf_catalogue *catalogue, mf_remote_op_list *ops, mf_error *error);
