// Multiplies batches of matrices, with OpenBLAS for floating and complex dtypes and with a plain
// loop for integers.
#include "reference/common/product.h"

#include <cblas.h>
#include <limits.h>

#include "reference/common/copy.h"
#include "reference/common/promote.h"
#include "reference/common/views.h"

// Exported by threaded builds of OpenBLAS only.
int blas_thread_shutdown_(void) __attribute__((weak));

// OpenBLAS starts a pool of threads as it loads. Workers are forked processes, one per core, so
// those threads would only compete with them.
__attribute__((constructor)) static void use_one_thread(void) {
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
}

// A matrix as BLAS takes it: row-major with `leading` elements between rows, or its transpose.
typedef struct matrix {
    const void *data;
    int rows, columns, leading;
    bool is_transposed;
} matrix;

static const float one_f[2] = {1, 0}, zero_f[2];
static const double one_d[2] = {1, 0}, zero_d[2];

static enum CBLAS_TRANSPOSE orientation(matrix m) {
    return m.is_transposed ? CblasTrans : CblasNoTrans;
}

static matrix transposed(matrix m) {
    return (matrix){m.data, m.columns, m.rows, m.leading, !m.is_transposed};
}

// Returns the BLAS increment of a matrix of one column: the step between its elements.
static int increment(matrix column) {
    return column.is_transposed ? 1 : column.leading;
}

static void dot(mf_dtype dtype, matrix x, matrix y, void *c) {
    int n = x.rows, dx = increment(x), dy = increment(y);
    if (dtype == MF_F32)
        *(float *)c = cblas_sdot(n, x.data, dx, y.data, dy);
    else if (dtype == MF_F64)
        *(double *)c = cblas_ddot(n, x.data, dx, y.data, dy);
    else if (dtype == MF_C64)
        cblas_cdotu_sub(n, x.data, dx, y.data, dy, c);
    else
        cblas_zdotu_sub(n, x.data, dx, y.data, dy, c);
}

static void gemv(mf_dtype dtype, matrix a, matrix x, void *c) {
    enum CBLAS_TRANSPOSE form = orientation(a);
    int m = a.is_transposed ? a.columns : a.rows, n = a.is_transposed ? a.rows : a.columns;
    int dx = increment(x);
    if (dtype == MF_F32)
        cblas_sgemv(CblasRowMajor, form, m, n, 1, a.data, a.leading, x.data, dx, 0, c, 1);
    else if (dtype == MF_F64)
        cblas_dgemv(CblasRowMajor, form, m, n, 1, a.data, a.leading, x.data, dx, 0, c, 1);
    else if (dtype == MF_C64)
        cblas_cgemv(CblasRowMajor, form, m, n, one_f, a.data, a.leading, x.data, dx, zero_f, c, 1);
    else
        cblas_zgemv(CblasRowMajor, form, m, n, one_d, a.data, a.leading, x.data, dx, zero_d, c, 1);
}

// Adds to `c`, which starts zeroed.
static void ger(mf_dtype dtype, matrix x, matrix y, void *c) {
    int m = x.rows, n = y.rows, dx = increment(x), dy = increment(y);
    if (dtype == MF_F32)
        cblas_sger(CblasRowMajor, m, n, 1, x.data, dx, y.data, dy, c, n);
    else if (dtype == MF_F64)
        cblas_dger(CblasRowMajor, m, n, 1, x.data, dx, y.data, dy, c, n);
    else if (dtype == MF_C64)
        cblas_cgeru(CblasRowMajor, m, n, one_f, x.data, dx, y.data, dy, c, n);
    else
        cblas_zgeru(CblasRowMajor, m, n, one_d, x.data, dx, y.data, dy, c, n);
}

// Adds to `c` too, which saves BLAS from zeroing it again.
static void gemm(mf_dtype dtype, matrix a, matrix b, void *c) {
    enum CBLAS_TRANSPOSE fa = orientation(a), fb = orientation(b);
    int m = a.rows, n = b.columns, k = a.columns, la = a.leading, lb = b.leading;
    if (dtype == MF_F32)
        cblas_sgemm(CblasRowMajor, fa, fb, m, n, k, 1, a.data, la, b.data, lb, 1, c, n);
    else if (dtype == MF_F64)
        cblas_dgemm(CblasRowMajor, fa, fb, m, n, k, 1, a.data, la, b.data, lb, 1, c, n);
    else if (dtype == MF_C64)
        cblas_cgemm(CblasRowMajor, fa, fb, m, n, k, one_f, a.data, la, b.data, lb, one_f, c, n);
    else
        cblas_zgemm(CblasRowMajor, fa, fb, m, n, k, one_d, a.data, la, b.data, lb, one_d, c, n);
}

// Complex gemv reads one step past its vector. A step of 1 stays within the storage's canary.
static bool suits_gemv(mf_dtype dtype, matrix column) {
    return column.columns == 1 && (!mf_real_is_complex(dtype) || increment(column) == 1);
}

static void multiply_with_blas(mf_dtype dtype, matrix a, matrix b, void *c) {
    if (a.rows == 1 && b.columns == 1)
        dot(dtype, transposed(a), b, c);
    else if (a.columns == 1)
        ger(dtype, a, transposed(b), c);
    else if (suits_gemv(dtype, b))
        gemv(dtype, a, b, c);
    else if (suits_gemv(dtype, transposed(a)))
        gemv(dtype, transposed(b), transposed(a), c);
    else
        gemm(dtype, a, b, c);
}

// Returns the BLAS leading dimension of a batch's matrices, with `inner` as their contiguous dim.
// Returns 0 if BLAS cannot read them that way, because that dim has gaps or the lines overlap.
static int leading_dimension(const mf_tensor *batch, int outer, int inner) {
    int64_t length = batch->sizes[inner];
    int64_t step = batch->sizes[outer] == 1 ? length : batch->strides[outer];
    bool is_usable = (length == 1 || batch->strides[inner] == 1) && step >= length;
    return is_usable && step <= INT_MAX ? (int)step : 0;
}

static matrix matrix_of(const mf_tensor *batch, int64_t i) {
    int by_rows = leading_dimension(batch, 1, 2);
    return (matrix){mf_real_address(batch, batch->offset + i * batch->strides[0]),
                    (int)batch->sizes[1], (int)batch->sizes[2],
                    by_rows ? by_rows : leading_dimension(batch, 2, 1), !by_rows};
}

static void multiply_integers(const mf_tensor *a, const mf_tensor *b, const mf_tensor *c) {
    mf_tensor row = mf_real_selected(a, 0, 0), column = mf_real_selected(b, 1, 0);
    for (int64_t i = 0, next = c->offset; i < a->sizes[0]; i++) {
        row.offset = a->offset + i * a->strides[0];
        for (int64_t j = 0; j < b->sizes[1]; j++) {
            column.offset = b->offset + j * b->strides[1];
            mf_scalar sum = mf_real_constant(c->dtype, 0);
            for (int64_t k = 0; k < a->sizes[1]; k++)
                sum = mf_real_plus(sum,
                                   mf_real_times(mf_real_item(&row, k), mf_real_item(&column, k)));
            mf_real_store(c, next++, sum);
        }
    }
}

// Gives an operand a batch dim, and packs it unless BLAS can take it as it is.
static mf_status prepare(mf_frame *frame, const mf_tensor *operand, mf_dtype dtype,
                         mf_tensor *batch) {
    *batch = operand->rank == 2 ? mf_real_unsqueezed(operand, 0) : *operand;
    if (batch->dtype == dtype && (leading_dimension(batch, 1, 2) || leading_dimension(batch, 2, 1)))
        return MF_OK;
    mf_tensor *packed;
    MF_TRY(mf_real_clone(frame, batch, dtype, MF_CONTIGUOUS_FORMAT, &packed));
    *batch = *packed;
    return MF_OK;
}

// BLAS does about this many multiplications in the time that another kernel takes for an element.
// The element limit is scaled by it.
enum { BLAS_SPEEDUP = 512 };

mf_status mf_real_product(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, mf_dtype dtype,
                          mf_tensor **product) {
    dtype = mf_real_compute_dtype(dtype);
    mf_real_shape shape = mf_real_shape_of(a);
    shape.sizes[a->rank - 1] = b->sizes[b->rank - 1];
    MF_TRY(mf_real_new(frame, dtype, shape, product));
    if (mf_real_is_empty(a) || mf_real_is_empty(b))
        return MF_OK;
    int64_t work = mf_real_size_mul(mf_real_numel(*product), a->sizes[a->rank - 1]);
    bool on_blas = !mf_real_is_integral(dtype);
    MF_TRY(mf_real_check_elements(frame, on_blas && work > 0 ? work / BLAS_SPEEDUP : work));

    mf_tensor left, right, results = a->rank == 2 ? mf_real_unsqueezed(*product, 0) : **product;
    MF_TRY(prepare(frame, a, dtype, &left));
    MF_TRY(prepare(frame, b, dtype, &right));
    for (int64_t i = 0; i < results.sizes[0]; i++) {
        if (on_blas) {
            multiply_with_blas(dtype, matrix_of(&left, i), matrix_of(&right, i),
                               mf_real_address(&results, i * results.strides[0]));
        } else {
            mf_tensor x = mf_real_selected(&left, 0, i), y = mf_real_selected(&right, 0, i);
            mf_tensor z = mf_real_selected(&results, 0, i);
            multiply_integers(&x, &y, &z);
        }
    }
    return MF_OK;
}
