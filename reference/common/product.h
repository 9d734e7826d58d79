// Matrix products, on OpenBLAS wherever it has the dtype.
#pragma once

#include "reference/common/tensor.h"

// Multiplies a[m, k] by b[k, n], or a[batch, m, k] by b[batch, k, n], into a new contiguous tensor.
// The sizes must agree. The operands may have any layout, and are converted to `dtype`. A product
// of 16-bit floats is left in 32 bits, so that the caller rounds only once.
mf_status mf_real_product(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, mf_dtype dtype,
                          mf_tensor **product);
