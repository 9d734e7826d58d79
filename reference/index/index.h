// What the indexing ops share.
#pragma once

#include "reference/kernel.h"

// Refuses an index outside [0, size).
static inline mf_status mf_real_check_index(mf_frame *frame, int64_t index, int dim, int64_t size) {
    MF_REAL_CHECK_CONTENTS(frame, index >= 0 && index < size,
                           "index %" PRId64 " is outside dim %d of size %" PRId64, index, dim,
                           size);
    return MF_OK;
}

static inline mf_status mf_real_check_index_dtype(mf_frame *frame, const mf_tensor *index) {
    MF_REAL_CHECK(frame, mf_dtype_in(index->dtype, MF_REAL_INDICES),
                  "indices must be i32 or i64, not %s", mf_dtypes[index->dtype].name);
    return MF_OK;
}

static inline mf_status mf_real_check_mask_dtype(mf_frame *frame, const mf_tensor *mask) {
    MF_REAL_CHECK(frame, mask->dtype == MF_B8, "the mask must be b8, not %s",
                  mf_dtypes[mask->dtype].name);
    return MF_OK;
}

// Converts a number, or the element of a tensor of rank 0, to the dtype that it is to fill.
mf_status mf_real_read_fill_value(mf_frame *frame, const mf_value *given, mf_dtype dtype,
                                  mf_scalar *value);

// These two run index_select and masked_fill_ for kernels that are built on them.
mf_status mf_real_index_select(mf_frame *frame, const mf_tensor *self, int dim,
                               const mf_tensor *index, mf_tensor **result);
mf_status mf_real_masked_fill(mf_frame *frame, const mf_tensor *out, const mf_tensor *mask,
                              mf_scalar value);
