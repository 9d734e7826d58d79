// The sum or the mean of a whole tensor, for the losses that end in one.
#pragma once

#include "reference/kernel.h"

// Computes `mean` if `averages` is true, and otherwise `sum`.
mf_status mf_real_reduce_all(mf_frame *frame, const mf_tensor *self, bool averages,
                             mf_tensor **result);
