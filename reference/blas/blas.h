// The products of fixed rank, from which `matmul` and `linear` are made.
#pragma once

#include "reference/kernel.h"

// Each gives a new contiguous tensor, and refuses what the op of that name refuses.
mf_status mf_real_dot(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, mf_tensor **result);
mf_status mf_real_mv(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, mf_tensor **result);
// `bias` may be NULL.
mf_status mf_real_mm(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, const mf_tensor *bias,
                     mf_tensor **result);
mf_status mf_real_bmm(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, mf_tensor **result);
