// Reads the worker's line of JSON into answers.
#pragma once

#include "harness/backend/worker/request.h"

// Fills the answer of each job, with room for one more step. False if the line is malformed.
// A real backend's sizes must be plain.
bool mf_torch_read_reply(mf_arena *arena, const mf_text *line, const mf_torch_job *jobs, int count,
                         bool is_real);
