// Checks batches of matrices, and converts them to and from LAPACK's column-major layout.
#include "reference/lapack/matrices.h"

mf_status mf_real_check_matrices(mf_frame *frame, const mf_tensor *tensor,
                                 mf_dtype_set when_empty) {
    MF_REAL_CHECK(frame, tensor->rank >= 2, "matrices need rank 2 at least, not %d", tensor->rank);
    return mf_real_check_dtype(frame, tensor->dtype,
                               mf_real_is_empty(tensor) ? when_empty : MF_REAL_LAPACK_DTYPES);
}

mf_status mf_real_check_square(mf_frame *frame, const mf_tensor *tensor, mf_dtype_set when_empty) {
    MF_TRY(mf_real_check_matrices(frame, tensor, when_empty));
    MF_REAL_CHECK(frame, tensor->sizes[tensor->rank - 2] == tensor->sizes[tensor->rank - 1],
                  "the matrices must be square, but the sizes are %s",
                  mf_real_show_shape(frame, tensor));
    return MF_OK;
}

mf_real_shape mf_real_batch_of(const mf_tensor *tensor, int count, int64_t first, int64_t second) {
    mf_real_shape shape = mf_real_shape_of(tensor);
    shape.sizes[tensor->rank - 2] = first;
    shape.sizes[tensor->rank - 1] = second;
    shape.rank += count - 2;
    return shape;
}

// The strides are those of ATen's batched_matrix_contiguous_strides with f_contig set.
static mf_status new_column_major(mf_frame *frame, mf_dtype dtype, mf_real_shape shape,
                                  mf_tensor **result) {
    mf_tensor layout = mf_real_describe(dtype, &shape);
    mf_real_lay_out_contiguous(&layout);
    layout.strides[shape.rank - 2] = 1;
    layout.strides[shape.rank - 1] = mf_max(shape.sizes[shape.rank - 2], 1);
    return mf_real_allocate(frame, &layout, result);
}

// LAPACK does about this many multiplications in the time that another kernel takes for an element.
// The element limit is scaled by it.
enum { LAPACK_SPEEDUP = 16 };

mf_status mf_real_new_matrices(mf_frame *frame, mf_real_shape shape, mf_real_matrices *m) {
    *m = (mf_real_matrices){0};
    MF_TRY(new_column_major(frame, MF_C128, shape, &m->tensor));
    if (mf_real_is_empty(m->tensor))
        return MF_OK;
    m->count = mf_real_count(shape.rank - 2, shape.sizes);
    m->rows = (int)shape.sizes[shape.rank - 2];
    m->columns = (int)shape.sizes[shape.rank - 1];
    return mf_real_check_elements(frame, mf_real_numel(m->tensor) * mf_min(m->rows, m->columns) /
                                             LAPACK_SPEEDUP);
}

mf_status mf_real_load_matrices(mf_frame *frame, const mf_tensor *tensor, mf_real_shape shape,
                                mf_real_matrices *m) {
    MF_TRY(mf_real_new_matrices(frame, shape, m));
    mf_real_copy(m->tensor, tensor);
    return MF_OK;
}

mf_status mf_real_return_matrices(mf_frame *frame, int index, const mf_tensor *matrices,
                                  mf_dtype dtype) {
    mf_tensor *result;
    MF_TRY(new_column_major(frame, dtype, mf_real_shape_of(matrices), &result));
    mf_real_copy(result, matrices);
    frame->results[index] = mf_value_tensor(result);
    return MF_OK;
}

mf_status mf_real_return_new(mf_frame *frame, int index, mf_dtype dtype, mf_real_shape shape,
                             mf_tensor **result) {
    MF_TRY(mf_real_new(frame, dtype, shape, result));
    frame->results[index] = mf_value_tensor(*result);
    return MF_OK;
}

void mf_real_keep_triangle(const mf_tensor *matrices, bool keeps_upper) {
    MF_REAL_EACH(at, matrices) {
        int64_t row = at->index[matrices->rank - 2], column = at->index[matrices->rank - 1];
        if (keeps_upper ? row > column : row < column)
            mf_real_put(at, 0, mf_scalar_int(0));
    }
}

void mf_real_fill_identities(const mf_tensor *matrices) {
    MF_REAL_EACH(at, matrices) {
        mf_real_put(at, 0,
                    mf_scalar_bool(at->index[matrices->rank - 2] == at->index[matrices->rank - 1]));
    }
}
