// Products of vectors, matrices and batches of matrices, alone or added to a tensor. They model
// ATen's LinearAlgebra.cpp and Blas.cpp.
#include "reference/blas/blas.h"

#include "reference/common/product.h"
#include "reference/families.h"
#include "reference/pointwise/map.h"

// The terms of beta * base + alpha * product. If `base` is NULL, the result is the product alone.
typedef struct scaled_sum {
    const mf_tensor *base;
    mf_scalar beta, alpha;
} scaled_sum;

static const scaled_sum product_alone = {.alpha = {MF_INTEGER, .integer = 1}};

// Reads the arguments (self, a, b, beta, alpha).
static scaled_sum read_scaled_sum(const mf_frame *frame) {
    const mf_value *args = frame->args;
    return (scaled_sum){args[0].tensor, mf_value_to_scalar(&args[3]), mf_value_to_scalar(&args[4])};
}

// Most ops only need beta and alpha to fit the opmath dtype. addmv and addr also need them to fit
// the dtype of the result.
static mf_status check_beta_alpha_fit(mf_frame *frame, scaled_sum terms, mf_dtype dtype) {
    MF_TRY(mf_real_checked_convert(frame, terms.beta, dtype, &terms.beta));
    return mf_real_checked_convert(frame, terms.alpha, dtype, &terms.alpha);
}

// Writes the scaled sum to `result`. A beta of 0 leaves the base unread, so its NaNs do not spread.
static mf_status write_scaled_sum(mf_frame *frame, scaled_sum terms, const mf_tensor *product,
                                  const mf_tensor *result) {
    if (mf_real_is_empty(result))
        return MF_OK;
    bool has_base = terms.base && !mf_real_is(terms.beta, 0);
    MF_TRY(mf_real_checked_convert(frame, terms.beta, product->dtype, &terms.beta));
    MF_TRY(mf_real_checked_convert(frame, terms.alpha, product->dtype, &terms.alpha));
    // A linear layer only adds its bias.
    if (result == product && has_base && mf_real_is(terms.alpha, 1) && mf_real_is(terms.beta, 1)) {
        mf_real_add_to(result, terms.base);
        return MF_OK;
    }
    MF_REAL_EACH(at, result, product, has_base ? terms.base : NULL) {
        mf_scalar value = mf_real_get(at, 1);
        if (!mf_real_is(terms.alpha, 1))
            value = mf_real_times(terms.alpha, value);
        if (has_base)
            value = mf_real_plus(value, mf_real_times(terms.beta, mf_real_get(at, 2)));
        mf_real_put(at, 0, value);
    }
    return MF_OK;
}

static mf_status check_inner_sizes(mf_frame *frame, const mf_tensor *a, const mf_tensor *b) {
    int64_t inner = b->sizes[b->rank == 3];
    MF_REAL_CHECK(frame,
                  a->sizes[a->rank - 1] == inner && (a->rank < 3 || a->sizes[0] == b->sizes[0]),
                  "sizes %s and %s cannot be multiplied", mf_real_show_shape(frame, a),
                  mf_real_show_shape(frame, b));
    return MF_OK;
}

static mf_status check_factors(mf_frame *frame, const mf_tensor *a, int a_rank, const mf_tensor *b,
                               int b_rank) {
    MF_REAL_CHECK(frame, a->rank == a_rank && b->rank == b_rank,
                  "the factors must have ranks %d and %d, not %d and %d", a_rank, b_rank, a->rank,
                  b->rank);
    return check_inner_sizes(frame, a, b);
}

// With nothing to multiply, eager scales the base as `mul_` would, whatever the dtype.
static mf_status scale_base(mf_frame *frame, scaled_sum terms, mf_tensor *result) {
    if (mf_real_is(terms.beta, 0))
        return MF_OK;
    if (terms.base)
        mf_real_copy(result, terms.base);
    return mf_real_mul(frame, mf_value_tensor(result), mf_value_from_scalar(terms.beta), &result);
}

// Multiplies matrices or batches whose sizes agree, as addmm_impl_cpu_ and bmm_out_or_baddbmm_ do.
// The result has the dtype of `b`.
static mf_status multiply(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, scaled_sum terms,
                          mf_tensor **result) {
    mf_dtype dtype = b->dtype;
    mf_tensor *product;
    MF_TRY(mf_real_product(frame, a, b, dtype, &product));
    *result = product;
    if (product->dtype != dtype)
        MF_TRY(mf_real_new(frame, dtype, mf_real_shape_of(product), result));
    bool has_base = terms.base != NULL;
    if (has_base)
        MF_TRY(mf_real_check_same_dtype(frame, terms.base, a));
    // A base that is also `out` has been resized by the time that eager reads it.
    if (frame->op->form == MF_FORM_OUT && terms.base == mf_real_destination(frame) &&
        !mf_real_same_shape(terms.base, product))
        terms.base = NULL;
    if (terms.base)
        MF_TRY(mf_real_check_broadcasts_to(frame, terms.base, product));
    if (mf_real_is_empty(product))
        return MF_OK;
    // An empty first matrix that is also `out` has been resized before eager tests it for
    // emptiness.
    if (mf_real_is_empty(a) && (a != mf_real_destination(frame) || a->rank == 3))
        return scale_base(frame, terms, *result);
    MF_REAL_CHECK_DEFINED(frame, !mf_real_is_empty(a) || b->sizes[1] > 1,
                          "an empty first factor that becomes a column as `out`");
    MF_TRY(mf_real_check_same_dtype(frame, a, b));
    MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_NUMBERS));
    return has_base || *result != product ? write_scaled_sum(frame, terms, product, *result)
                                          : MF_OK;
}

// Eager copies the base into `out` first, with the checks of `copy_`.
static mf_status return_result(mf_frame *frame, scaled_sum terms, mf_tensor *result) {
    mf_tensor *out = mf_real_destination(frame), base;
    MF_TRY(mf_real_check_out_dtype(frame, out, result->dtype));
    MF_TRY(mf_real_return_or_copy_out(frame, result));
    if (!out || !terms.base || terms.base == out || mf_real_is(terms.beta, 0))
        return MF_OK;
    MF_TRY(mf_real_expand(frame, terms.base, mf_real_shape_of(out), &base));
    return mf_real_check_copy(frame, out, &base);
}

// With `checks_overlap`, refuses an `out` whose matrices have internal overlap. BLAS cannot write
// to those, so eager computes into a temporary, and its `copy_` into `out` fails.
static mf_status return_matrix(mf_frame *frame, scaled_sum terms, bool checks_overlap,
                               mf_tensor *result) {
    MF_TRY(return_result(frame, terms, result));
    mf_tensor matrix = *frame->results[0].tensor;
    if (matrix.rank == 3)
        matrix.sizes[0] = 1;
    return checks_overlap ? mf_real_check_no_internal_overlap(frame, &matrix) : MF_OK;
}

static mf_status checked_multiply(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, int rank,
                                  scaled_sum terms, mf_tensor **result) {
    MF_TRY(check_factors(frame, a, rank, b, rank));
    if (rank == 2)
        MF_TRY(mf_real_check_same_dtype(frame, a, b));
    return multiply(frame, a, b, terms, result);
}

mf_status mf_real_mm(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, const mf_tensor *bias,
                     mf_tensor **result) {
    return checked_multiply(
        frame, a, b, 2, (scaled_sum){bias, mf_scalar_int(bias != NULL), mf_scalar_int(1)}, result);
}

mf_status mf_real_bmm(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, mf_tensor **result) {
    return checked_multiply(frame, a, b, 3, product_alone, result);
}

static mf_status matrix_by_vector(mf_frame *frame, const mf_tensor *a, const mf_tensor *b,
                                  scaled_sum terms, mf_tensor **result) {
    MF_TRY(check_factors(frame, a, 2, b, 1));
    MF_TRY(mf_real_check_same_dtype(frame, a, b));
    MF_REAL_CHECK(frame, a != mf_real_destination(frame) || a->sizes[0] == 0,
                  "the matrix is also `out`, and so becomes a vector before it is read");
    mf_tensor column = mf_real_unsqueezed(b, 1), base;
    if (terms.base) {
        MF_REAL_CHECK(frame, terms.base->rank <= 1, "`self` must have rank 1 at most, not %d",
                      terms.base->rank);
        base = mf_real_unsqueezed(terms.base, terms.base->rank);
        terms.base = &base;
    }
    MF_TRY(multiply(frame, a, &column, terms, result));
    (*result)->rank = 1;
    return MF_OK;
}

mf_status mf_real_mv(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, mf_tensor **result) {
    return matrix_by_vector(frame, a, b, product_alone, result);
}

mf_status mf_real_dot(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, mf_tensor **result) {
    MF_TRY(check_factors(frame, a, 1, b, 1));
    MF_TRY(mf_real_check_dtype(frame, a->dtype, MF_REAL_NUMBERS));
    mf_tensor row = mf_real_unsqueezed(a, 0);
    MF_TRY(mf_real_mv(frame, &row, b, result));
    (*result)->rank = 0;
    return MF_OK;
}

static mf_status mm(mf_frame *frame) {
    mf_tensor *result;
    MF_TRY(mf_real_mm(frame, frame->args[0].tensor, frame->args[1].tensor, NULL, &result));
    return return_matrix(frame, product_alone, !mf_real_is_empty(frame->args[0].tensor), result);
}

static mf_status bmm(mf_frame *frame) {
    // Below this many multiplications per matrix, bmm_out_or_baddbmm_ uses a plain loop, not BLAS.
    enum { MIN_WORK_FOR_BLAS = 400 };
    const mf_tensor *a = frame->args[0].tensor;
    mf_tensor *result;
    MF_TRY(mf_real_bmm(frame, a, frame->args[1].tensor, &result));
    bool on_blas = !mf_real_is_empty(result) &&
                   a->sizes[1] * a->sizes[2] * result->sizes[2] >= MIN_WORK_FOR_BLAS;
    return return_matrix(frame, product_alone, on_blas, result);
}

static mf_status mv(mf_frame *frame) {
    mf_tensor *result;
    MF_TRY(mf_real_mv(frame, frame->args[0].tensor, frame->args[1].tensor, &result));
    return mf_real_return(frame, result);
}

static mf_status dot(mf_frame *frame) {
    mf_tensor *result;
    MF_TRY(mf_real_dot(frame, frame->args[0].tensor, frame->args[1].tensor, &result));
    return mf_real_return(frame, result);
}

static mf_status vdot(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_tensor *conjugate, *result;
    MF_TRY(mf_real_clone(frame, self, self->dtype, MF_CONTIGUOUS_FORMAT, &conjugate));
    MF_REAL_EACH(at, conjugate) {
        mf_scalar value = mf_real_get(at, 0);
        value.imaginary = -value.imaginary;
        mf_real_put(at, 0, value);
    }
    MF_TRY(mf_real_dot(frame, conjugate, frame->args[1].tensor, &result));
    return mf_real_return(frame, result);
}

static mf_status addmm(mf_frame *frame) {
    const mf_value *args = frame->args;
    scaled_sum terms = read_scaled_sum(frame);
    mf_tensor *result;
    MF_TRY(checked_multiply(frame, args[1].tensor, args[2].tensor, 2, terms, &result));
    bool only_zeroes = mf_real_is_empty(args[1].tensor) && mf_real_is(terms.beta, 0);
    return return_matrix(frame, terms, !only_zeroes, result);
}

static mf_status baddbmm(mf_frame *frame) {
    const mf_value *args = frame->args;
    mf_tensor *result;
    MF_TRY(checked_multiply(frame, args[1].tensor, args[2].tensor, 3, read_scaled_sum(frame),
                            &result));
    return mf_real_return(frame, result);
}

static mf_status addmv(mf_frame *frame) {
    const mf_value *args = frame->args;
    scaled_sum terms = read_scaled_sum(frame), first = terms;
    bool only_scales = mf_real_is_empty(args[1].tensor) && !mf_real_is(terms.beta, 0);
    if (only_scales)
        first.beta = mf_scalar_int(0);
    if (!mf_real_is_empty(args[1].tensor))
        MF_TRY(check_beta_alpha_fit(frame, terms, args[1].tensor->dtype));
    mf_tensor *result, *beta;
    MF_TRY(matrix_by_vector(frame, args[1].tensor, args[2].tensor, first, &result));
    MF_TRY(return_result(frame, first, result));
    if (!only_scales)
        return MF_OK;
    // With an empty matrix eager gives `self * beta`, in the shape of `self`.
    MF_TRY(mf_real_new_scalar(frame, result->dtype, terms.beta, &beta));
    return mf_real_mul(frame, args[0], mf_value_tensor(beta), &frame->results[0].tensor);
}

// The sum of a batch's products is one product, with the batch folded into the inner dim.
static mf_status addbmm(mf_frame *frame) {
    const mf_tensor *a = frame->args[1].tensor, *b = frame->args[2].tensor;
    MF_TRY(check_factors(frame, a, 3, b, 3));
    if (a->sizes[0] > 0)
        MF_TRY(mf_real_check_same_dtype(frame, a, b));
    int64_t inner = mf_real_size_mul(a->sizes[0], a->sizes[2]);
    mf_tensor rows = mf_real_transposed(a, 0, 1), left, right, *result;
    MF_TRY(mf_real_reshape(frame, &rows, (mf_real_shape){2, {a->sizes[1], inner}}, &left));
    MF_TRY(mf_real_reshape(frame, b, (mf_real_shape){2, {inner, b->sizes[2]}}, &right));
    if (a->sizes[0] == 0)
        left.dtype = right.dtype = frame->args[0].tensor->dtype;
    MF_TRY(multiply(frame, &left, &right, read_scaled_sum(frame), &result));
    if (a->sizes[0] == 0 && mf_real_is_empty(result))
        MF_TRY(scale_base(frame, read_scaled_sum(frame), result));
    return mf_real_return(frame, result);
}

// Checks the two vectors of an outer product, and reshapes the first into a column.
static mf_status read_column(mf_frame *frame, const mf_value *vectors, mf_tensor *column) {
    const mf_tensor *a = vectors[0].tensor;
    MF_REAL_CHECK(frame, a->rank == 1 && vectors[1].tensor->rank == 1,
                  "the factors must have rank 1, not %d and %d", a->rank, vectors[1].tensor->rank);
    return mf_real_reshape(frame, a, (mf_real_shape){2, {a->sizes[0], 1}}, column);
}

static mf_status outer(mf_frame *frame) {
    mf_tensor column, *result = NULL;
    MF_TRY(read_column(frame, frame->args, &column));
    MF_TRY(mf_real_mul(frame, mf_value_tensor(&column), frame->args[1], &result));
    return mf_real_return(frame, result);
}

// Models ATen's function of this name.
static mf_status check_addr_scalar(mf_frame *frame, mf_scalar factor, mf_dtype dtype) {
    MF_REAL_CHECK(frame,
                  factor.category == MF_BOOLEAN
                      ? dtype == MF_B8
                      : factor.category == MF_INTEGER || !mf_real_is_integral(dtype),
                  "this kind of `beta` or `alpha` does not suit a result of %s",
                  mf_dtypes[dtype].name);
    return MF_OK;
}

// Unlike the other products, addr runs through TensorIterator (build_addr_iter), so it promotes and
// lays out its result as a pointwise op does.
static mf_status addr(mf_frame *frame) {
    scaled_sum terms = read_scaled_sum(frame);
    mf_tensor column, base, *product, *result;
    MF_TRY(read_column(frame, &frame->args[1], &column));
    mf_tensor row = mf_real_unsqueezed(frame->args[2].tensor, 0);
    mf_real_shape shape = {2, {column.sizes[0], row.sizes[1]}};
    MF_TRY(mf_real_expand(frame, terms.base, shape, &base));
    mf_dtype dtype = mf_real_promote(base.dtype, mf_real_promote(column.dtype, row.dtype));
    MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_STANDARD));
    MF_TRY(check_addr_scalar(frame, terms.beta, dtype));
    MF_TRY(check_addr_scalar(frame, terms.alpha, dtype));
    MF_TRY(check_beta_alpha_fit(frame, terms, dtype));

    const mf_tensor *inputs[] = {&base, &column, frame->args[2].tensor};
    for (int i = 0; i < MF_COUNT(inputs); i++)
        MF_TRY(mf_real_cast(frame, &inputs[i], dtype));
    MF_TRY(mf_real_new_elementwise(frame, inputs, MF_COUNT(inputs), dtype, &result));
    row = mf_real_unsqueezed(inputs[2], 0);
    MF_TRY(mf_real_product(frame, inputs[1], &row, dtype, &product));
    terms.base = inputs[0];
    MF_TRY(write_scaled_sum(frame, terms, product, result));
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_blas_rows[] = {
    {"addbmm", addbmm},   {"addmm", addmm}, {"addmv", addmv}, {"addr", addr},
    {"baddbmm", baddbmm}, {"bmm", bmm},     {"dot", dot},     {"mm", mm},
    {"mv", mv},           {"outer", outer}, {"vdot", vdot},   {NULL},
};
