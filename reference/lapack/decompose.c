// The Cholesky, QR, eigenvalue and singular value decompositions, which model ATen's
// BatchLinearAlgebra.cpp.
#include <strings.h>

#include "reference/families.h"
#include "reference/lapack/matrices.h"

// Eager returns a tensor of sizes [0] for a factor that was not asked for.
static mf_status return_empty(mf_frame *frame, int index) {
    mf_tensor *empty;
    return mf_real_return_new(frame, index, frame->args[0].tensor->dtype, (mf_real_shape){1, {0}},
                              &empty);
}

// LAPACK's work arrays, large enough for the unblocked form of every routine here.
typedef struct workspace {
    int length;
    double complex *complexes;
    double *reals;
} workspace;

static mf_status new_workspace(mf_frame *frame, const mf_real_matrices *m, workspace *w) {
    w->length = 5 * (m->rows + m->columns) + 1;
    MF_TRY(mf_real_scratch(frame, w->length, sizeof *w->complexes, &w->complexes));
    return mf_real_scratch(frame, w->length, sizeof *w->reals, &w->reals);
}

// LAPACK's iterative routines may loop forever or print a message when given NaN or infinity.
static mf_status check_finite(mf_frame *frame, const mf_tensor *matrices) {
    MF_REAL_EACH(at, matrices) {
        mf_scalar x = mf_real_get(at, 0);
        MF_REAL_CHECK_CONTENTS(frame, isfinite(x.real) && isfinite(x.imaginary),
                               "a matrix holds a number that is not finite");
    }
    return MF_OK;
}

static mf_status cholesky(mf_frame *frame) {
    const mf_tensor *a = frame->args[0].tensor;
    bool is_upper = frame->args[1].boolean;
    mf_real_matrices m;
    mf_tensor *infos;
    MF_TRY(mf_real_check_square(frame, a, MF_REAL_ALL_INEXACT));
    MF_TRY(mf_real_load_matrices(frame, a, mf_real_shape_of(a), &m));
    MF_TRY(mf_real_return_new(frame, 1, MF_I32, mf_real_batch_of(a, 0, 0, 0), &infos));
    mf_real_keep_triangle(m.tensor, is_upper);
    for (int64_t i = 0; i < m.count; i++) {
        int info = LAPACKE_zpotrf_work(LAPACK_COL_MAJOR, is_upper ? 'U' : 'L', m.rows,
                                       mf_real_matrix(&m, i), m.rows);
        MF_REAL_CHECK_CONTENTS(frame, info == 0 || !frame->args[2].boolean,
                               "matrix %" PRId64 " is not positive definite", i);
        mf_real_store(infos, i, mf_scalar_int(info));
    }
    return mf_real_return_matrices(frame, 0, m.tensor, a->dtype);
}

static mf_status qr(mf_frame *frame) {
    const mf_tensor *a = frame->args[0].tensor;
    const char *mode = frame->args[1].string;
    bool is_complete = strcmp(mode, "complete") == 0, has_q = strcmp(mode, "r") != 0;
    MF_TRY(mf_real_check_matrices(frame, a, MF_REAL_LAPACK_DTYPES));
    MF_REAL_CHECK(frame, is_complete || !has_q || strcmp(mode, "reduced") == 0,
                  "`mode` must be 'reduced', 'complete' or 'r', not '%s'", mode);
    int64_t rows = a->sizes[a->rank - 2], steps = mf_min(rows, a->sizes[a->rank - 1]);
    int64_t kept = is_complete ? rows : steps;
    mf_real_matrices m, q;
    workspace w;
    double complex *tau;
    MF_TRY(mf_real_load_matrices(frame, a, mf_real_shape_of(a), &m));
    MF_TRY(mf_real_new_matrices(frame, mf_real_batch_of(a, 2, rows, kept), &q));
    MF_TRY(new_workspace(frame, &m, &w));
    MF_TRY(mf_real_scratch(frame, m.rows, sizeof *tau, &tau));
    mf_real_fill_identities(q.tensor);
    for (int64_t i = 0; i < m.count; i++) {
        double complex *reflectors = mf_real_matrix(&m, i);
        LAPACKE_zgeqrf_work(LAPACK_COL_MAJOR, m.rows, m.columns, reflectors, m.rows, tau,
                            w.complexes, w.length);
        LAPACKE_zunmqr_work(LAPACK_COL_MAJOR, 'L', 'N', q.rows, q.columns, (int)steps, reflectors,
                            m.rows, tau, mf_real_matrix(&q, i), q.rows, w.complexes, w.length);
    }
    mf_tensor r = mf_real_narrowed(m.tensor, a->rank - 2, 0, kept);
    mf_real_keep_triangle(&r, true);
    MF_TRY(has_q ? mf_real_return_matrices(frame, 0, q.tensor, a->dtype) : return_empty(frame, 0));
    return mf_real_return_matrices(frame, 1, &r, a->dtype);
}

// Sets result number `index` to the eigenvalues or singular values, in the real dtype that matches
// `A`.
static mf_status return_real_values(mf_frame *frame, int index, const mf_tensor *values) {
    mf_dtype dtype = mf_dtypes[frame->args[0].tensor->dtype].component;
    mf_tensor *result;
    MF_TRY(mf_real_return_new(frame, index, dtype, mf_real_shape_of(values), &result));
    mf_real_copy(result, values);
    return MF_OK;
}

static mf_status eigh(mf_frame *frame) {
    const mf_tensor *a = frame->args[0].tensor;
    const char *side = frame->args[1].string;
    bool is_upper = strcasecmp(side, "U") == 0, has_vectors = frame->args[2].boolean;
    MF_TRY(mf_real_check_square(frame, a, MF_SET_BUILTIN));
    MF_REAL_CHECK(frame, is_upper || strcasecmp(side, "L") == 0,
                  "`UPLO` must be 'U' or 'L', not '%s'", side);
    mf_real_matrices m;
    mf_tensor *values;
    workspace w;
    MF_TRY(mf_real_load_matrices(frame, a, mf_real_shape_of(a), &m));
    MF_TRY(mf_real_new(frame, MF_F64, mf_real_batch_of(a, 1, a->sizes[a->rank - 1], 0), &values));
    MF_TRY(new_workspace(frame, &m, &w));
    mf_real_keep_triangle(m.tensor, is_upper);
    MF_TRY(check_finite(frame, m.tensor));
    for (int64_t i = 0; i < m.count; i++) {
        int info =
            LAPACKE_zheev_work(LAPACK_COL_MAJOR, has_vectors ? 'V' : 'N', is_upper ? 'U' : 'L',
                               m.rows, mf_real_matrix(&m, i), m.rows,
                               mf_real_address(values, i * m.rows), w.complexes, w.length, w.reals);
        MF_REAL_CHECK_CONTENTS(frame, info == 0, "matrix %" PRId64 " does not converge", i);
    }
    MF_TRY(return_real_values(frame, 0, values));
    return has_vectors ? mf_real_return_matrices(frame, 1, m.tensor, a->dtype)
                       : return_empty(frame, 1);
}

static mf_status svd(mf_frame *frame) {
    const mf_tensor *a = frame->args[0].tensor;
    bool has_vectors = frame->args[2].boolean, is_full = has_vectors && frame->args[1].boolean;
    MF_TRY(mf_real_check_matrices(frame, a, MF_REAL_ALL_INEXACT));
    MF_REAL_CHECK(frame, mf_value_is_none(&frame->args[3]) || mf_real_is_empty(a),
                  "the CPU has no choice of `driver`");
    int64_t rows = a->sizes[a->rank - 2], columns = a->sizes[a->rank - 1],
            count = mf_min(rows, columns);
    mf_real_matrices m, u, vh;
    mf_tensor *values;
    workspace w;
    MF_TRY(mf_real_load_matrices(frame, a, mf_real_shape_of(a), &m));
    MF_TRY(mf_real_new_matrices(frame, mf_real_batch_of(a, 2, rows, is_full ? rows : count), &u));
    MF_TRY(mf_real_new_matrices(frame, mf_real_batch_of(a, 2, is_full ? columns : count, columns),
                                &vh));
    MF_TRY(mf_real_new(frame, MF_F64, mf_real_batch_of(a, 1, count, 0), &values));
    MF_TRY(new_workspace(frame, &m, &w));
    MF_TRY(check_finite(frame, m.tensor));
    char job = is_full ? 'A' : 'S';
    for (int64_t i = 0; i < m.count; i++) {
        int info = LAPACKE_zgesvd_work(
            LAPACK_COL_MAJOR, job, job, m.rows, m.columns, mf_real_matrix(&m, i), m.rows,
            mf_real_address(values, i * count), mf_real_matrix(&u, i), u.rows,
            mf_real_matrix(&vh, i), vh.rows, w.complexes, w.length, w.reals);
        MF_REAL_CHECK_CONTENTS(frame, info == 0, "matrix %" PRId64 " does not converge", i);
    }
    if (m.count == 0) {
        mf_real_fill_identities(u.tensor);
        mf_real_fill_identities(vh.tensor);
    }
    MF_TRY(has_vectors ? mf_real_return_matrices(frame, 0, u.tensor, a->dtype)
                       : return_empty(frame, 0));
    MF_TRY(return_real_values(frame, 1, values));
    return has_vectors ? mf_real_return_matrices(frame, 2, vh.tensor, a->dtype)
                       : return_empty(frame, 2);
}

const mf_real_row mf_real_decompose_rows[] = {
    {"_linalg_eigh", eigh},
    {"_linalg_svd", svd},
    {"linalg_cholesky_ex", cholesky},
    {"linalg_qr", qr},
    {NULL},
};
