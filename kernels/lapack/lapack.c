// Factorisations and solvers on batches of matrices (BatchLinearAlgebra.cpp). Matrix results are
// column-major, as LAPACK writes them.
#include "kernels/kernel.h"

// A batch of `rows` by `columns` matrices.
typedef struct matrices {
    mf_dtype dtype;
    mf_meta_shape batch;
    mf_size rows, columns;
} matrices;

static mf_status read_matrices(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                               matrices *m) {
    MF_TRY(mf_meta_expect_min_rank(call, name, tensor, 2));
    m->dtype = tensor->dtype;
    m->batch = mf_meta_shape_between(tensor, 0, tensor->rank - 2);
    m->rows = tensor->sizes[tensor->rank - 2];
    m->columns = tensor->sizes[tensor->rank - 1];
    return MF_OK;
}

// Reads the first argument. The row's dtypes are LAPACK's, which is not called for an empty tensor.
// Eager checks the dtype against `if_empty` in any case.
static mf_status read_a(mf_meta_call *call, mf_dtype_set if_empty, matrices *a) {
    const mf_fake_tensor *tensor = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_expect_dtype_in(call, "A", tensor, if_empty));
    MF_TRY(mf_meta_check_dtype_unless_empty(call, tensor->dtype, mf_meta_numel(tensor)));
    return read_matrices(call, "A", tensor, a);
}

static mf_status read_square_a(mf_meta_call *call, mf_dtype_set if_empty, matrices *a) {
    MF_TRY(read_a(call, if_empty, a));
    return mf_meta_expect_size(call, "A", mf_meta_tensor(call, 0), a->batch.rank + 1, a->rows);
}

enum { BLAS_DTYPES = MF_META_INEXACT & ~MF_SET_HALVES };

// Models at::native::batched_matrix_contiguous_strides with `f_contig`.
static mf_value new_column_major(mf_meta_call *call, mf_dtype dtype, mf_meta_shape batch,
                                 mf_size rows, mf_size columns) {
    mf_meta_append(&batch, columns);
    mf_meta_append(&batch, rows);
    mf_fake_tensor *tensor = mf_meta_new(call, dtype, batch);
    mf_meta_swap_dims(tensor, tensor->rank - 2, tensor->rank - 1);
    return mf_value_fake(tensor);
}

static mf_value new_matrices(mf_meta_call *call, const matrices *a, mf_size rows, mf_size columns) {
    return new_column_major(call, a->dtype, a->batch, rows, columns);
}

// Returns one vector of min(rows, columns) elements for each matrix, such as its pivots.
static mf_value new_diagonals(mf_meta_call *call, const matrices *a, mf_dtype dtype) {
    mf_meta_shape shape = a->batch;
    mf_meta_append(&shape, mf_size_min(a->rows, a->columns));
    return mf_value_fake(mf_meta_new(call, dtype, shape));
}

static mf_value new_infos(mf_meta_call *call, const matrices *a) {
    return mf_value_fake(mf_meta_new(call, MF_I32, a->batch));
}

// Eager returns a tensor of shape [0] for a result that was not asked for.
static mf_value new_empty_result(mf_meta_call *call, const matrices *a) {
    return mf_value_fake(mf_meta_new_vector(call, a->dtype, mf_int(0)));
}

// Sets two results: the LU factors and the pivots.
static void set_lu(mf_meta_call *call, const matrices *a, mf_value *results) {
    results[0] = new_matrices(call, a, a->rows, a->columns);
    results[1] = new_diagonals(call, a, MF_I32);
}

static mf_status det(mf_meta_call *call) {
    matrices a;
    MF_TRY(read_square_a(call, MF_META_INEXACT_AND_C32, &a));
    set_lu(call, &a, call->results + 1);
    return mf_meta_return(call, mf_meta_new(call, a.dtype, a.batch));
}

static mf_status lu_factor(mf_meta_call *call) {
    matrices a;
    MF_TRY(read_a(call, MF_META_ANY, &a));
    if (!mf_meta_flag(call, 1) && !mf_meta_require_empty(mf_meta_tensor(call, 0)))
        return mf_meta_invalid(call, "the CPU has no LU without pivoting");
    set_lu(call, &a, call->results);
    call->results[2] = new_infos(call, &a);
    return MF_OK;
}

static mf_status return_square_and_info(mf_meta_call *call, mf_dtype_set if_empty) {
    matrices a;
    MF_TRY(read_square_a(call, if_empty, &a));
    call->results[1] = new_infos(call, &a);
    return mf_meta_return_value(call, new_matrices(call, &a, a.rows, a.rows));
}

static mf_status cholesky(mf_meta_call *call) {
    return return_square_and_info(call, MF_META_INEXACT_AND_C32);
}

static mf_status inverse(mf_meta_call *call) {
    return return_square_and_info(call, BLAS_DTYPES);
}

static mf_status eigh(mf_meta_call *call) {
    const char *uplo = call->args[1].string;
    if (strlen(uplo) != 1 || !strchr("LUlu", uplo[0]))
        return mf_meta_invalid(call, "UPLO is '%s', not 'L' or 'U'", uplo);
    matrices a;
    MF_TRY(read_square_a(call, MF_META_ANY, &a));
    call->results[1] =
        mf_meta_flag(call, 2) ? new_matrices(call, &a, a.rows, a.rows) : new_empty_result(call, &a);
    return mf_meta_return_value(call, new_diagonals(call, &a, mf_dtypes[a.dtype].component));
}

static mf_status svd(mf_meta_call *call) {
    bool full = mf_meta_flag(call, 1), vectors = mf_meta_flag(call, 2);
    matrices a;
    MF_TRY(read_a(call, MF_META_INEXACT_AND_C32, &a));
    if (mf_meta_given(call, 3) && !mf_meta_require_empty(mf_meta_tensor(call, 0)))
        return mf_meta_invalid(call, "the CPU has no choice of driver");
    mf_size least = mf_size_min(a.rows, a.columns);
    call->results[0] = vectors ? new_matrices(call, &a, a.rows, full ? a.rows : least)
                               : new_empty_result(call, &a);
    call->results[1] = new_diagonals(call, &a, mf_dtypes[a.dtype].component);
    call->results[2] = vectors ? new_matrices(call, &a, full ? a.columns : least, a.columns)
                               : new_empty_result(call, &a);
    return MF_OK;
}

static mf_status qr(mf_meta_call *call) {
    const char *mode = call->args[1].string;
    bool complete = strcmp(mode, "complete") == 0, r_only = strcmp(mode, "r") == 0;
    if (!complete && !r_only && strcmp(mode, "reduced") != 0)
        return mf_meta_invalid(call, "mode is '%s', not 'reduced', 'complete' or 'r'", mode);
    matrices a;
    MF_TRY(read_a(call, BLAS_DTYPES, &a));
    mf_size inner = complete ? a.rows : mf_size_min(a.rows, a.columns);
    call->results[0] = r_only ? new_empty_result(call, &a) : new_matrices(call, &a, a.rows, inner);
    call->results[1] = new_matrices(call, &a, inner, a.columns);
    return MF_OK;
}

// Sets the shape of X in AX = B, or in XA = B unless `left`. It is that of B, with the batch dims
// of A and B broadcast.
static mf_status read_solution(mf_meta_call *call, const matrices *a, const mf_fake_tensor *b,
                               bool left, matrices *x) {
    MF_TRY(read_matrices(call, "B", b, x));
    MF_TRY(mf_meta_expect_size(call, "B", b, b->rank - (left ? 2 : 1), a->rows));
    return mf_meta_broadcast(call, &x->batch, a->batch.sizes, a->batch.rank);
}

// Models structured__linalg_solve_ex. B counts as a vector, or a batch of them, if it is 1-D or has
// the shape A.shape[:-1] (linalg_solve_is_vector_rhs). The result is column-major only if `left`.
static mf_status solve(mf_meta_call *call) {
    const mf_fake_tensor *a_tensor = mf_meta_tensor(call, 0);
    mf_fake_tensor *b = mf_meta_alias(call, mf_meta_tensor(call, 1));
    bool left = mf_meta_flag(call, 2);
    matrices a, x;
    MF_TRY(read_square_a(call, MF_META_INEXACT_AND_C32, &a));
    MF_TRY(mf_meta_expect_dtype(call, "B", b, a.dtype));
    bool is_vector = b->rank == 1 || mf_meta_has_shape(b, a_tensor->sizes, a_tensor->rank - 1);
    if (is_vector && !left)
        return mf_meta_invalid(call, "B of shape %s is a vector, which needs left",
                               mf_meta_shape_text(call, b));
    if (is_vector)
        mf_meta_unsqueeze(b, b->rank);
    MF_TRY(read_solution(call, &a, b, left, &x));
    set_lu(call, &a, call->results + 1);
    call->results[3] = new_infos(call, &a);
    mf_meta_shape shape = x.batch;
    mf_meta_append(&shape, x.rows);
    if (!is_vector)
        mf_meta_append(&shape, x.columns);
    if (!left || shape.rank < 2)
        return mf_meta_return(call, mf_meta_new(call, x.dtype, shape));
    shape.rank -= 2;
    return mf_meta_return_value(call,
                                new_column_major(call, x.dtype, shape, shape.sizes[shape.rank],
                                                 shape.sizes[shape.rank + 1]));
}

static mf_status solve_triangular(mf_meta_call *call) {
    matrices a, x;
    MF_TRY(read_square_a(call, BLAS_DTYPES, &a));
    MF_TRY(read_solution(call, &a, mf_meta_tensor(call, 1), mf_meta_flag(call, 2), &x));
    x.dtype = a.dtype;
    return mf_meta_return_value(call, new_matrices(call, &x, x.rows, x.columns));
}

static mf_status check_pivots(mf_meta_call *call, const mf_fake_tensor *pivots,
                              const matrices *lu) {
    MF_TRY(mf_meta_expect_dtype(call, "pivots", pivots, MF_I32));
    return mf_meta_expect_shape(call, "pivots", pivots,
                                mf_meta_shape_of(new_diagonals(call, lu, MF_I32).fake));
}

// As in `solve`, the result is column-major only if `left`.
static mf_status lu_solve(mf_meta_call *call) {
    enum { B = 1, LEFT, PIVOTS };
    const mf_fake_tensor *b = mf_meta_tensor(call, B);
    matrices lu, x;
    MF_TRY(mf_meta_expect_dtype_in(call, "LU", mf_meta_tensor(call, 0), MF_META_INEXACT_AND_C32));
    MF_TRY(read_matrices(call, "LU", mf_meta_tensor(call, 0), &lu));
    MF_TRY(mf_meta_expect_size(call, "LU", mf_meta_tensor(call, 0), lu.batch.rank + 1, lu.rows));
    MF_TRY(mf_meta_expect_dtype(call, "B", b, lu.dtype));
    MF_TRY(check_pivots(call, mf_meta_tensor(call, PIVOTS), &lu));
    MF_TRY(read_solution(call, &lu, b, mf_meta_flag(call, LEFT), &x));
    mf_value result = new_matrices(call, &x, x.rows, x.columns);
    MF_TRY(mf_meta_check_dtype_unless_empty(call, lu.dtype, mf_meta_numel(result.fake)));
    if (mf_meta_flag(call, LEFT))
        return mf_meta_return_value(call, result);
    return mf_meta_return(call, mf_meta_new(call, x.dtype, mf_meta_shape_of(result.fake)));
}

// P, L and U are row-major.
static mf_status lu_unpack(mf_meta_call *call) {
    enum { PIVOTS = 1, UNPACK_DATA, UNPACK_PIVOTS };
    matrices lu;
    MF_TRY(read_matrices(call, "LU_data", mf_meta_tensor(call, 0), &lu));
    if (mf_meta_flag(call, UNPACK_PIVOTS)) {
        mf_size permuted = mf_size_mul(mf_meta_product(lu.batch.sizes, lu.batch.rank), lu.rows);
        MF_TRY(mf_meta_check_dtype_unless_empty(call, lu.dtype, permuted));
        MF_TRY(check_pivots(call, mf_meta_tensor(call, PIVOTS), &lu));
    }
    mf_size least = mf_size_min(lu.rows, lu.columns);
    const mf_size sides[] = {lu.rows, lu.rows, least, lu.columns};
    for (int i = 0; i < 3; i++) {
        mf_meta_shape shape = lu.batch;
        mf_meta_append(&shape, sides[i]);
        mf_meta_append(&shape, sides[i + 1]);
        call->results[i] = mf_meta_flag(call, i ? UNPACK_DATA : UNPACK_PIVOTS)
                               ? mf_value_fake(mf_meta_new(call, lu.dtype, shape))
                               : new_empty_result(call, &lu);
    }
    return MF_OK;
}

const mf_meta_op mf_meta_lapack_ops[] = {
    {"_linalg_det", "A", det, BLAS_DTYPES},
    {"_linalg_eigh", "A UPLO compute_v", eigh, BLAS_DTYPES},
    {"_linalg_solve_ex", "A B left check_errors", solve, BLAS_DTYPES},
    {"_linalg_svd", "A full_matrices compute_uv driver", svd, BLAS_DTYPES},
    {"linalg_cholesky_ex", "self upper check_errors", cholesky, BLAS_DTYPES},
    {"linalg_inv_ex", "A check_errors", inverse, BLAS_DTYPES},
    {"linalg_lu_factor_ex", "A pivot check_errors", lu_factor, BLAS_DTYPES},
    {"linalg_lu_solve", "LU B left pivots adjoint", lu_solve, BLAS_DTYPES},
    {"linalg_qr", "A mode", qr, BLAS_DTYPES},
    {"linalg_solve_triangular", "self B left upper unitriangular", solve_triangular, BLAS_DTYPES},
    {"lu_unpack", "LU_data LU_pivots unpack_data unpack_pivots", lu_unpack,
     MF_META_NUMBERS_AND_BOOL},
    {0},
};
