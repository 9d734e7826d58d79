// The places of a tensor's nonzero elements.
#pragma once

#include "reference/kernel.h"

// i64[count, rank], with each column contiguous.
mf_status mf_real_nonzero(mf_frame *frame, const mf_tensor *self, mf_tensor **indices);
