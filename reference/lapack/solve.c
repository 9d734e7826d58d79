// LU factorisation, determinants, inverses and linear solvers, which model ATen's
// BatchLinearAlgebra.cpp and LinearAlgebra.cpp.
#include <cblas.h>

#include "reference/families.h"
#include "reference/lapack/matrices.h"

typedef struct factors {
    mf_real_matrices lu;
    mf_tensor *pivots, *info;
} factors;

static lapack_int *pivots_of(const factors *f, int64_t i) {
    return (lapack_int *)f->pivots->storage->data + i * mf_min(f->lu.rows, f->lu.columns);
}

static mf_status factorise(mf_frame *frame, const mf_tensor *a, bool checks_errors, factors *f) {
    int64_t steps = mf_min(a->sizes[a->rank - 2], a->sizes[a->rank - 1]);
    MF_TRY(mf_real_load_matrices(frame, a, mf_real_shape_of(a), &f->lu));
    MF_TRY(mf_real_new(frame, MF_I32, mf_real_batch_of(a, 1, steps, 0), &f->pivots));
    MF_TRY(mf_real_new(frame, MF_I32, mf_real_batch_of(a, 0, 0, 0), &f->info));
    for (int64_t i = 0; i < f->lu.count; i++) {
        int info = LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, f->lu.rows, f->lu.columns,
                                       mf_real_matrix(&f->lu, i), f->lu.rows, pivots_of(f, i));
        MF_REAL_CHECK_CONTENTS(frame, info == 0 || !checks_errors, "matrix %" PRId64 " is singular",
                               i);
        mf_real_store(f->info, i, mf_scalar_int(info));
    }
    return MF_OK;
}

// Returns LU, the pivots and, if the op has that result, `info`, starting at result number `first`.
static mf_status return_factors(mf_frame *frame, int first, const factors *f) {
    frame->results[first + 1] = mf_value_tensor(f->pivots);
    if (first + 2 < frame->op->schema.return_count)
        frame->results[first + 2] = mf_value_tensor(f->info);
    return mf_real_return_matrices(frame, first, f->lu.tensor, frame->args[0].tensor->dtype);
}

static mf_status lu_factor(mf_frame *frame) {
    const mf_tensor *a = frame->args[0].tensor;
    MF_TRY(mf_real_check_matrices(frame, a, MF_SET_BUILTIN));
    MF_REAL_CHECK(frame, frame->args[1].boolean || mf_real_is_empty(a), "the CPU always pivots");
    factors f;
    MF_TRY(factorise(frame, a, frame->args[2].boolean, &f));
    return return_factors(frame, 0, &f);
}

// For a contiguous real matrix, _linalg_det factorises the transpose to save a copy, and returns
// the factors of that.
static mf_status det(mf_frame *frame) {
    const mf_tensor *a = frame->args[0].tensor;
    MF_TRY(mf_real_check_square(frame, a, MF_REAL_ALL_INEXACT));
    bool transposes = mf_real_is_contiguous(a) && !mf_real_is_complex(a->dtype);
    mf_tensor source = mf_real_transposed(a, a->rank - 1, a->rank - 1 - transposes), *result;
    factors f;
    MF_TRY(factorise(frame, &source, false, &f));
    MF_TRY(mf_real_return_new(frame, 0, a->dtype, mf_real_shape_of(f.info), &result));
    MF_REAL_EACH(at, result) {
        double complex product = 1;
        for (int k = 0; k < f.lu.rows; k++) {
            double complex pivot =
                mf_real_matrix(&f.lu, at->position)[(int64_t)k * (f.lu.rows + 1)];
            product *= pivots_of(&f, at->position)[k] == k + 1 ? pivot : -pivot;
        }
        mf_real_put(at, 0, mf_real_from_complex(product));
    }
    return return_factors(frame, 1, &f);
}

// Replaces each right-hand side in `x` with its solution. The batch of factors broadcasts to `x`.
static void lu_solve(const factors *f, const mf_real_matrices *x, bool transposes) {
    mf_tensor batch = *x->tensor;
    batch.rank -= 2;
    if (x->count == 0)
        return;
    MF_REAL_EACH(at, &batch, f->info) {
        LAPACKE_zgetrs_work(LAPACK_COL_MAJOR, transposes ? 'T' : 'N', x->rows, x->columns,
                            mf_real_matrix(&f->lu, at->offsets[1]), x->rows,
                            pivots_of(f, at->offsets[1]), mf_real_matrix(x, at->position), x->rows);
    }
}

static mf_status inv(mf_frame *frame) {
    const mf_tensor *a = frame->args[0].tensor;
    factors f;
    mf_real_matrices x;
    MF_TRY(mf_real_check_square(frame, a, MF_REAL_LAPACK_DTYPES));
    MF_TRY(factorise(frame, a, frame->args[1].boolean, &f));
    MF_TRY(mf_real_new_matrices(frame, mf_real_shape_of(a), &x));
    mf_real_fill_identities(x.tensor);
    lu_solve(&f, &x, false);
    frame->results[1] = mf_value_tensor(f.info);
    return mf_real_return_matrices(frame, 0, x.tensor, a->dtype);
}

static mf_tensor transposed(const mf_tensor *matrices) {
    return mf_real_transposed(matrices, matrices->rank - 2, matrices->rank - 1);
}

// The shape of X in A X = B, or in X A = B.
static mf_status solution_shape(mf_frame *frame, const mf_tensor *a, const mf_tensor *b,
                                bool is_left, mf_real_shape *shape) {
    MF_REAL_CHECK(frame, b->rank >= 2, "`B` must have rank 2 at least, not %d", b->rank);
    MF_REAL_CHECK(frame, a->sizes[a->rank - 1] == b->sizes[b->rank - 1 - is_left],
                  "`A` of sizes %s does not match `B` of sizes %s", mf_real_show_shape(frame, a),
                  mf_real_show_shape(frame, b));
    mf_tensor batch = *a;
    batch.sizes[a->rank - 2] = batch.sizes[a->rank - 1] = 1;
    *shape = mf_real_shape_of(b);
    return mf_real_broadcast(frame, shape, &batch);
}

// Models linalg_solve_is_vector_rhs.
static bool is_vector_rhs(const mf_tensor *a, const mf_tensor *b) {
    return b->rank == 1 ||
           (b->rank == a->rank - 1 && mf_real_same_sizes(b->rank, a->sizes, b->sizes));
}

// X A = B is solved as its transpose, so its solution comes out row-major.
static mf_status solve(mf_frame *frame) {
    const mf_tensor *a = frame->args[0].tensor, *given = frame->args[1].tensor;
    bool is_left = frame->args[2].boolean, is_vector = is_vector_rhs(a, given);
    MF_TRY(mf_real_check_square(frame, a, MF_REAL_ALL_INEXACT));
    MF_TRY(mf_real_check_same_dtype(frame, a, given));
    MF_REAL_CHECK(frame, is_left || !is_vector, "`left=False` takes matrices in `B`, not vectors");
    mf_tensor b = is_vector ? mf_real_unsqueezed(given, given->rank) : *given, *result;
    mf_real_shape shape;
    MF_TRY(solution_shape(frame, a, &b, is_left, &shape));
    mf_tensor rhs;
    MF_TRY(mf_real_expand(frame, &b, shape, &rhs));
    if (!is_left)
        rhs = transposed(&rhs);
    factors f;
    mf_real_matrices x;
    MF_TRY(factorise(frame, a, frame->args[3].boolean, &f));
    MF_TRY(mf_real_load_matrices(frame, &rhs, mf_real_shape_of(&rhs), &x));
    lu_solve(&f, &x, !is_left);
    MF_TRY(return_factors(frame, 1, &f));
    mf_tensor solution = is_vector ? mf_real_selected(x.tensor, shape.rank - 1, 0)
                         : is_left ? *x.tensor
                                   : transposed(x.tensor);
    if (is_left && solution.rank >= 2)
        return mf_real_return_matrices(frame, 0, &solution, a->dtype);
    MF_TRY(mf_real_clone(frame, &solution, a->dtype, MF_CONTIGUOUS_FORMAT, &result));
    return mf_real_return(frame, result);
}

static mf_status solve_triangular(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *a = args[0].tensor;
    MF_TRY(mf_real_check_square(frame, a, MF_REAL_LAPACK_DTYPES));
    mf_real_shape shape;
    mf_real_matrices triangles, x;
    const mf_tensor *b = args[1].tensor;
    MF_TRY(solution_shape(frame, a, b, args[3].boolean, &shape));
    MF_TRY(mf_real_cast(frame, &b, a->dtype));
    MF_TRY(mf_real_load_matrices(frame, b, shape, &x));
    if (x.count == 0)
        return mf_real_return_matrices(frame, 0, x.tensor, a->dtype);

    int64_t order = a->sizes[a->rank - 1];
    MF_TRY(
        mf_real_load_matrices(frame, a, mf_real_batch_of(x.tensor, 2, order, order), &triangles));
    const double complex one = 1;
    for (int64_t i = 0; i < x.count; i++)
        cblas_ztrsm(CblasColMajor, args[3].boolean ? CblasLeft : CblasRight,
                    args[2].boolean ? CblasUpper : CblasLower, CblasNoTrans,
                    args[4].boolean ? CblasUnit : CblasNonUnit, x.rows, x.columns, &one,
                    mf_real_matrix(&triangles, i), triangles.rows, mf_real_matrix(&x, i), x.rows);
    return mf_real_return_matrices(frame, 0, x.tensor, a->dtype);
}

// Checks that the pivots name rows of `lu`, counting from 1, and copies them.
static mf_status read_pivots(mf_frame *frame, const mf_tensor *lu, const mf_tensor *given,
                             mf_tensor **pivots) {
    int64_t rows = lu->sizes[lu->rank - 2];
    mf_real_shape shape = mf_real_batch_of(lu, 1, mf_min(rows, lu->sizes[lu->rank - 1]), 0);
    MF_TRY(mf_real_check_dtype(frame, given->dtype, MF_DTYPE_BIT(MF_I32)));
    MF_TRY(mf_real_check_shape(frame, "pivots", given, &shape));
    MF_REAL_EACH(at, given) {
        int64_t pivot = mf_real_get(at, 0).integer;
        MF_REAL_CHECK_CONTENTS(frame, pivot >= 1 && pivot <= rows,
                               "pivot %" PRId64 " is outside [1, %" PRId64 "]", pivot, rows);
    }
    return mf_real_clone(frame, given, MF_I32, MF_CONTIGUOUS_FORMAT, pivots);
}

// X A = B is solved as its transpose. The factors of the adjoint's transpose are the conjugates.
static mf_status solve_from_factors(mf_frame *frame) {
    const mf_tensor *lu = frame->args[0].tensor, *b = frame->args[2].tensor;
    bool is_left = frame->args[3].boolean, is_adjoint = frame->args[4].boolean;
    factors f;
    mf_real_shape shape;
    mf_real_matrices x;
    mf_tensor rhs, *result;
    MF_TRY(mf_real_check_dtype(frame, lu->dtype, MF_REAL_ALL_INEXACT));
    MF_REAL_CHECK(frame, lu->rank >= 2 && lu->sizes[lu->rank - 2] == lu->sizes[lu->rank - 1],
                  "`LU` must hold square matrices");
    MF_TRY(mf_real_check_same_dtype(frame, lu, b));
    MF_TRY(solution_shape(frame, lu, b, is_left, &shape));
    MF_TRY(mf_real_expand(frame, b, shape, &rhs));
    if (!mf_real_is_empty(&rhs))
        MF_TRY(mf_real_check_dtype(frame, lu->dtype, MF_REAL_LAPACK_DTYPES));
    MF_TRY(read_pivots(frame, lu, frame->args[1].tensor, &f.pivots));
    MF_TRY(mf_real_load_matrices(frame, lu, mf_real_shape_of(lu), &f.lu));
    MF_TRY(mf_real_new(frame, MF_I32, mf_real_batch_of(lu, 0, 0, 0), &f.info));
    MF_REAL_EACH(at, f.lu.tensor) {
        if (is_adjoint)
            mf_real_put(at, 0, mf_real_from_complex(conj(mf_real_to_complex(mf_real_get(at, 0)))));
    }
    if (!is_left)
        rhs = transposed(&rhs);
    MF_TRY(mf_real_load_matrices(frame, &rhs, mf_real_shape_of(&rhs), &x));
    lu_solve(&f, &x, is_left == is_adjoint);
    if (is_left)
        return mf_real_return_matrices(frame, 0, x.tensor, lu->dtype);
    rhs = transposed(x.tensor);
    MF_TRY(mf_real_clone(frame, &rhs, lu->dtype, MF_CONTIGUOUS_FORMAT, &result));
    return mf_real_return(frame, result);
}

// Swapping columns of the identity as the pivots swapped rows gives P, with A = P L U.
static mf_status unpack_pivots(mf_frame *frame, const mf_tensor *lu) {
    mf_tensor *pivots, *p;
    int64_t rows = lu->sizes[lu->rank - 2];
    MF_TRY(read_pivots(frame, lu, frame->args[1].tensor, &pivots));
    MF_TRY(mf_real_return_new(frame, 0, lu->dtype, mf_real_batch_of(lu, 2, rows, rows), &p));
    if (!mf_real_is_empty(p))
        MF_TRY(mf_real_check_dtype(frame, p->dtype, MF_REAL_STANDARD));
    mf_real_fill_identities(p);
    MF_REAL_EACH(at, pivots) {
        int64_t step = at->index[pivots->rank - 1], other = mf_real_get(at, 0).integer - 1;
        int64_t first_row = at->position / pivots->sizes[pivots->rank - 1] * rows;
        for (int64_t row = first_row; row < first_row + rows; row++) {
            mf_scalar kept = mf_real_load(p, row * rows + step);
            mf_real_store(p, row * rows + step, mf_real_load(p, row * rows + other));
            mf_real_store(p, row * rows + other, kept);
        }
    }
    return MF_OK;
}

// L has ones on its diagonal.
static mf_status unpack_triangle(mf_frame *frame, const mf_tensor *lu, bool is_upper) {
    int rows = lu->rank - 2, columns = rows + 1;
    mf_tensor part = mf_real_narrowed(lu, is_upper ? rows : columns, 0,
                                      mf_min(lu->sizes[rows], lu->sizes[columns]));
    mf_tensor *result;
    MF_TRY(mf_real_return_new(frame, 1 + is_upper, lu->dtype, mf_real_shape_of(&part), &result));
    MF_REAL_EACH(at, result, &part) {
        if (is_upper == (at->index[rows] <= at->index[columns]))
            mf_real_put(at, 0, mf_real_get(at, 1));
        else if (at->index[rows] == at->index[columns])
            mf_real_put(at, 0, mf_scalar_int(1));
    }
    return MF_OK;
}

// A result that is not asked for has shape [0].
static mf_status lu_unpack(mf_frame *frame) {
    const mf_tensor *lu = frame->args[0].tensor;
    mf_tensor *unwanted;
    MF_REAL_CHECK(frame, lu->rank >= 2, "`LU_data` must have rank 2 at least, not %d", lu->rank);
    for (int i = 0; i < 3; i++)
        MF_TRY(mf_real_return_new(frame, i, lu->dtype, (mf_real_shape){1}, &unwanted));
    for (int is_upper = 0; is_upper <= 1 && frame->args[2].boolean; is_upper++)
        MF_TRY(unpack_triangle(frame, lu, is_upper));
    return frame->args[3].boolean ? unpack_pivots(frame, lu) : MF_OK;
}

const mf_real_row mf_real_solve_rows[] = {
    {"_linalg_det", det},
    {"_linalg_solve_ex", solve},
    {"linalg_inv_ex", inv},
    {"linalg_lu_factor_ex", lu_factor},
    {"linalg_lu_solve", solve_from_factors},
    {"linalg_solve_triangular", solve_triangular},
    {"lu_unpack", lu_unpack},
    {NULL},
};
