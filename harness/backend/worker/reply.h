// Reads a worker's line of JSON into answers. See docs/contributing/worker-protocol.md.
#pragma once

#include "harness/backend/worker/request.h"

// Fills the answer of each job, with room for one more step. False if the line is malformed.
// A real backend's sizes must be integers. `sink` may be NULL.
bool mf_remote_read_reply(mf_arena *arena, const mf_text *line, const mf_remote_job *jobs,
                          int count, bool is_real, mf_line_sink *sink);
