// Filling tensors from the standard distributions, for the random ops and the random factories.
#pragma once

#include "reference/kernel.h"

// These run the checks of `uniform_`, `normal_` and `random_` (uniform_impl_, normal_impl_ and
// random_from_to_impl in ATen).
mf_status mf_real_draw_uniform(mf_frame *frame, const mf_tensor *out, double low, double high);
mf_status mf_real_draw_normal(mf_frame *frame, const mf_tensor *out, double mean, double deviation);
// Draws from [low, high).
mf_status mf_real_draw_integers(mf_frame *frame, const mf_tensor *out, int64_t low, int64_t high);
