// Filling tensors from the standard distributions, for the random ops and the random factories.
#pragma once

#include "reference/kernel.h"

// Each refuses what the in-place op of that distribution refuses.
mf_status mf_real_draw_uniform(mf_frame *frame, const mf_tensor *out, double low, double high);
mf_status mf_real_draw_normal(mf_frame *frame, const mf_tensor *out, double mean, double deviation);
// From `low` up to, but without, `high`.
mf_status mf_real_draw_integers(mf_frame *frame, const mf_tensor *out, int64_t low, int64_t high);
