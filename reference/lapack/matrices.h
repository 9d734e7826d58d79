// Batches of matrices in the form that LAPACK takes. Every dtype is converted to c128, so each op
// calls one routine rather than four. Each of those routines gives real results for a real matrix.
#pragma once

#include <lapacke.h>

#include "reference/kernel.h"

// A batch of column-major c128 matrices, one after another.
typedef struct mf_real_matrices {
    mf_tensor *tensor;
    int64_t count; // 0 when there are no elements
    int rows, columns;
} mf_real_matrices;

static inline double complex *mf_real_matrix(const mf_real_matrices *m, int64_t i) {
    return (double complex *)m->tensor->storage->data + i * m->rows * m->columns;
}

// A tensor with elements must have one of MF_REAL_LAPACK_DTYPES. Some ops take more dtypes for an
// empty tensor, since they never reach LAPACK.
enum {
    MF_REAL_LAPACK_DTYPES = MF_REAL_INEXACT & ~MF_SET_HALVES,
    MF_REAL_ALL_INEXACT = MF_REAL_INEXACT | MF_SET_C32,
};

// These model checkIsMatrix and squareCheckInputs. `when_empty` is the dtypes that the op takes for
// an empty tensor.
mf_status mf_real_check_matrices(mf_frame *frame, const mf_tensor *tensor, mf_dtype_set when_empty);
mf_status mf_real_check_square(mf_frame *frame, const mf_tensor *tensor, mf_dtype_set when_empty);

// Returns the batch sizes of a tensor of matrices, followed by the first `count` of `first` and
// `second`.
mf_real_shape mf_real_batch_of(const mf_tensor *tensor, int count, int64_t first, int64_t second);

// Makes zeroed matrices.
mf_status mf_real_new_matrices(mf_frame *frame, mf_real_shape shape, mf_real_matrices *m);
// Makes a copy of `tensor`, broadcast to `shape`.
mf_status mf_real_load_matrices(mf_frame *frame, const mf_tensor *tensor, mf_real_shape shape,
                                mf_real_matrices *m);
// Sets result number `index` to a column-major copy in `dtype`.
mf_status mf_real_return_matrices(mf_frame *frame, int index, const mf_tensor *matrices,
                                  mf_dtype dtype);
// Sets result number `index` to a new contiguous tensor, and `*result` to the same.
mf_status mf_real_return_new(mf_frame *frame, int index, mf_dtype dtype, mf_real_shape shape,
                             mf_tensor **result);
// Zeroes what lies strictly on one side of the diagonal.
void mf_real_keep_triangle(const mf_tensor *matrices, bool keeps_upper);
void mf_real_fill_identities(const mf_tensor *matrices);
