// The indices of a tensor's nonzero elements.
#pragma once

#include "reference/kernel.h"

// The result is i64[count, rank] and column-major, as nonzero_out_cpu makes it.
mf_status mf_real_nonzero(mf_frame *frame, const mf_tensor *self, mf_tensor **indices);
