// Matrix products with a sparse operand. Only stored elements are multiplied, so an infinity in a
// dense factor meets none of the zeros that a sparse one leaves out.
#include "reference/sparse/sparse.h"

// The operands of beta*self + alpha*(a @ b).
typedef struct {
    mf_value self, a, b;
    mf_scalar beta, alpha;
} addmm_call;

static mf_status product_shape(mf_frame *frame, const mf_value *a, const mf_value *b,
                               mf_real_shape *shape) {
    mf_real_shape left = mf_real_whole_shape(a), right = mf_real_whole_shape(b);
    MF_REAL_CHECK(frame, left.rank == 2 && right.rank == 2 && left.sizes[1] == right.sizes[0],
                  "%s and %s are not the sizes of matrices that can be multiplied",
                  mf_real_show_sizes(frame, left.rank, left.sizes),
                  mf_real_show_sizes(frame, right.rank, right.sizes));
    *shape = (mf_real_shape){2, {left.sizes[0], right.sizes[1]}};
    return mf_real_check_sparse_sizes(frame, shape);
}

static mf_status read_sorted(mf_frame *frame, const mf_value *matrix, mf_real_entries *entries) {
    if (!matrix->is_sparse)
        return mf_real_dense_entries(frame, matrix->tensor, 2, true, entries);
    MF_TRY(mf_real_read_entries(frame, matrix, entries));
    return mf_real_sum_duplicates(frame, entries);
}

// The number of sorted entries that lie in rows before `row`.
static int64_t row_start(const mf_real_entries *matrix, int64_t row) {
    int64_t low = 0, high = matrix->count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (matrix->places[middle] < row * matrix->shape.sizes[1])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Gives the sorted entries of a @ b, in the dtype of the arithmetic.
static mf_status multiply(mf_frame *frame, const mf_value *a, const mf_value *b,
                          mf_real_entries *product) {
    mf_real_entries left, right;
    MF_TRY(read_sorted(frame, a, &left));
    MF_TRY(read_sorted(frame, b, &right));
    int64_t inner = left.shape.sizes[1], width = right.shape.sizes[1], count = 0;
    for (int64_t i = 0; i < left.count; i++) {
        int64_t k = left.places[i] % inner;
        count += row_start(&right, k + 1) - row_start(&right, k);
    }
    *product = (mf_real_entries){{2, {left.shape.sizes[0], width}}, 2};
    MF_TRY(
        mf_real_allocate_entries(frame, product, mf_real_compute_dtype(a->tensor->dtype), count));
    for (int64_t i = 0, next = 0; i < left.count; i++) {
        int64_t row = left.places[i] / inner, k = left.places[i] % inner;
        for (int64_t j = row_start(&right, k), end = row_start(&right, k + 1); j < end; j++) {
            mf_real_set_item(
                product->values, next,
                mf_real_times(mf_real_item(left.values, i), mf_real_item(right.values, j)));
            product->places[next++] = row * width + right.places[j] % width;
        }
    }
    return mf_real_sum_duplicates(frame, product);
}

static bool stores_nothing(const mf_value *matrix) {
    return matrix->is_sparse && mf_real_nnz(matrix) == 0;
}

static mf_status check_all_sparse_dims(mf_frame *frame, const mf_value *coo) {
    MF_TRY(mf_real_check_layout(frame, coo, MF_SPARSE_COO));
    return mf_real_check_rank(frame, "the values of a sparse factor", coo->tensor, 1);
}

// Multiplying `self` in place by a number of a higher category is refused. A factor of 0 zeroes it
// instead.
static mf_status check_scales_self(mf_frame *frame, const addmm_call *call, mf_scalar factor) {
    if (mf_real_is(factor, 0))
        return MF_OK;
    return mf_real_check_castable(frame, mf_real_default_dtype(factor.category), call->self.tensor);
}

// Checks the operands of a kernel that takes these dtypes, and converts its scalars. With two
// sparse factors, eager leaves the scalars to `mul_` and `add_`.
static mf_status check_kernel_operands(mf_frame *frame, addmm_call *call, mf_dtype_set dtypes) {
    mf_dtype dtype = call->self.tensor->dtype;
    MF_TRY(mf_real_check_dtype(frame, dtype, dtypes));
    MF_TRY(mf_real_check_same_dtype(frame, call->self.tensor, call->a.tensor));
    MF_TRY(mf_real_check_same_dtype(frame, call->self.tensor, call->b.tensor));
    if (call->a.is_sparse && call->b.is_sparse) {
        mf_category alpha = call->alpha.category;
        MF_REAL_CHECK(frame,
                      (alpha != MF_BOOLEAN || call->self.is_sparse) &&
                          alpha <= mf_real_category(dtype),
                      "this kind of `alpha` does not suit a result of %s", mf_dtypes[dtype].name);
        MF_TRY(check_scales_self(frame, call, call->beta));
    } else {
        MF_TRY(mf_real_checked_convert(frame, call->beta, dtype, &call->beta));
    }
    return mf_real_checked_convert(frame, call->alpha, dtype, &call->alpha);
}

// Follows s_addmm_out_sparse_dense_cpu, for a COO matrix times a dense one.
static mf_status prepare_coo(mf_frame *frame, addmm_call *call, bool *has_product) {
    MF_TRY(mf_real_check_layout(frame, &call->self, MF_STRIDED));
    MF_TRY(check_all_sparse_dims(frame, &call->a));
    MF_TRY(mf_real_check_layout(frame, &call->b, MF_STRIDED));
    mf_scalar beta = call->beta;
    *has_product = !stores_nothing(&call->a);
    if (!*has_product) {
        mf_tensor *converted;
        return mf_real_new_scalar(frame, call->self.tensor->dtype, beta, &converted);
    }
    MF_TRY(check_kernel_operands(frame, call, MF_REAL_NUMBERS));
    bool scales = !mf_real_is(call->beta, 0) && !mf_real_is(call->beta, 1);
    return scales ? check_scales_self(frame, call, beta) : MF_OK;
}

static bool has_mkl_routine(const addmm_call *call) {
    if (mf_real_is_coo(&call->a) || mf_real_is_coo(&call->b))
        return false;
    mf_layout self = mf_real_layout(&call->self), a = mf_real_layout(&call->a),
              b = mf_real_layout(&call->b);
    if (self == MF_STRIDED)
        return a != MF_SPARSE_CSC || b != MF_SPARSE_CSR;
    if (self == MF_SPARSE_CSC)
        return a == MF_SPARSE_CSC && b == MF_SPARSE_CSC;
    return self == MF_SPARSE_CSR && call->a.is_sparse && call->b.is_sparse;
}

// Follows addmm_out_sparse_compressed_cpu, which reaches MKL only if there is work for it.
static mf_status prepare_compressed(mf_frame *frame, addmm_call *call, const mf_real_shape *shape,
                                    bool *has_product) {
    bool is_empty = mf_real_count(2, shape->sizes) == 0;
    *has_product = !is_empty && !stores_nothing(&call->a) && !stores_nothing(&call->b);
    if (!*has_product)
        return is_empty ? MF_OK : check_scales_self(frame, call, call->beta);
    MF_REAL_CHECK(frame, has_mkl_routine(call), "MKL has no product for these layouts");
    return check_kernel_operands(frame, call, MF_REAL_MKL_SPARSE);
}

// Gives new contiguous beta*source. A `beta` of 0 drops NaN and infinities too.
static mf_status scaled_copy(mf_frame *frame, const mf_tensor *source, mf_real_shape shape,
                             mf_scalar beta, mf_tensor **copy) {
    MF_TRY(mf_real_new(frame, source->dtype, shape, copy));
    if (mf_real_is(beta, 0))
        return MF_OK;
    beta = mf_convert(mf_real_compute_dtype(source->dtype), beta);
    MF_REAL_EACH(at, *copy, source) {
        mf_scalar element = mf_real_get(at, 1);
        mf_real_put(at, 0, mf_real_is(beta, 1) ? element : mf_real_times(beta, element));
    }
    return MF_OK;
}

static mf_status sum_to_dense(mf_frame *frame, const addmm_call *call, const mf_real_shape *shape,
                              bool has_product) {
    mf_tensor *sum;
    mf_real_entries product;
    MF_TRY(scaled_copy(frame, call->self.tensor, *shape, call->beta, &sum));
    if (has_product) {
        MF_TRY(multiply(frame, &call->a, &call->b, &product));
        mf_real_scatter_entries(sum, &product, call->alpha);
    }
    return mf_real_return(frame, sum);
}

// The entries must be in the order that the layout needs.
static mf_status entries_to_layout(mf_frame *frame, mf_real_entries *entries,
                                   mf_sparse_format format, mf_value *result) {
    if (format.layout == MF_SPARSE_COO)
        return mf_real_entries_to_coo(frame, entries, entries->count, format.is_coalesced, result);
    if (format.layout == MF_SPARSE_CSR)
        return mf_real_entries_to_csr(frame, entries, MF_I64, result);
    mf_value transposed;
    mf_real_transpose_entries(entries);
    MF_TRY(mf_real_entries_to_csr(frame, entries, MF_I64, &transposed));
    return mf_real_sparse_transpose(frame, &transposed, 0, 1, result);
}

// The entries of `self` stay, even as zeros, unless there is no product to add them to.
static mf_status sum_to_sparse(mf_frame *frame, const addmm_call *call, bool has_product) {
    mf_real_entries kept, product, sum;
    mf_tensor *scaled;
    MF_TRY(mf_real_read_entries(frame, &call->self, &kept));
    MF_TRY(scaled_copy(frame, kept.values, mf_real_shape_of(kept.values), call->beta, &scaled));
    kept.values = scaled;
    sum = kept;
    if (!has_product && mf_real_is(call->beta, 0))
        MF_TRY(mf_real_truncate_entries(frame, &sum, 0));
    // Eager's CSC result lacks the product, and holds only beta*self.
    if (has_product && mf_real_layout(&call->self) == MF_SPARSE_CSR) {
        MF_TRY(multiply(frame, &call->a, &call->b, &product));
        MF_TRY(mf_real_merge(frame, &kept, &product, scaled->dtype, call->alpha, &sum));
    }
    return entries_to_layout(frame, &sum, call->self.sparse->format, frame->results);
}

static mf_status run_addmm(mf_frame *frame, addmm_call *call) {
    mf_real_shape shape;
    bool has_product;
    MF_TRY(product_shape(frame, &call->a, &call->b, &shape));
    mf_tensor result = mf_real_describe(call->self.tensor->dtype, &shape);
    MF_TRY(call->self.is_sparse ? mf_real_check_whole_shape(frame, &call->self, &shape)
                                : mf_real_check_broadcasts_to(frame, call->self.tensor, &result));
    if (mf_real_is_compressed(&call->self) || mf_real_is_compressed(&call->a) ||
        mf_real_is_compressed(&call->b))
        MF_TRY(prepare_compressed(frame, call, &shape, &has_product));
    else
        MF_TRY(prepare_coo(frame, call, &has_product));
    return call->self.is_sparse ? sum_to_sparse(frame, call, has_product)
                                : sum_to_dense(frame, call, &shape, has_product);
}

static mf_status addmm(mf_frame *frame) {
    const mf_value *args = frame->args;
    if (args[0].is_sparse || args[1].is_sparse || args[2].is_sparse)
        return run_addmm(frame,
                         &(addmm_call){args[0], args[1], args[2], mf_value_to_scalar(&args[3]),
                                       mf_value_to_scalar(&args[4])});
    return mf_redispatch(frame, "aten.addmm.default", args, frame->op->schema.argument_count,
                         frame->results);
}

// The other products call `addmm` on zeros, whose layout and dtype their result takes.
static mf_status add_to_zeros(mf_frame *frame, const mf_value *a, const mf_value *b,
                              mf_layout layout, mf_dtype dtype) {
    addmm_call call = {mf_value_tensor(NULL), *a, *b, mf_scalar_int(0), mf_scalar_int(1)};
    mf_real_entries none = {.sparse_dims = 2};
    MF_TRY(product_shape(frame, a, b, &none.shape));
    if (layout == MF_STRIDED) {
        MF_TRY(mf_real_new(frame, dtype, (mf_real_shape){0}, &call.self.tensor));
    } else {
        MF_TRY(mf_real_allocate_entries(frame, &none, dtype, 0));
        MF_TRY(entries_to_layout(
            frame, &none, (mf_sparse_format){(uint8_t)layout, .is_coalesced = true}, &call.self));
    }
    return run_addmm(frame, &call);
}

static mf_status sparse_sparse_matmul(mf_frame *frame) {
    const mf_value *a = &frame->args[0], *b = &frame->args[1];
    mf_real_entries product;
    MF_TRY(check_all_sparse_dims(frame, a));
    MF_TRY(check_all_sparse_dims(frame, b));
    MF_TRY(product_shape(frame, a, b, &product.shape));
    MF_TRY(mf_real_check_same_dtype(frame, a->tensor, b->tensor));
    MF_TRY(mf_real_check_dtype(frame, a->tensor->dtype, MF_REAL_MKL_SPARSE));
    MF_TRY(multiply(frame, a, b, &product));
    return mf_real_entries_to_coo(frame, &product, product.count, true, frame->results);
}

// Eager computes dense @ b as (b.T @ dense.T).T, so the result is column-major.
static mf_status dense_times(mf_frame *frame, const mf_value *dense, const mf_value *b) {
    mf_real_shape shape;
    mf_value swapped[2];
    MF_TRY(product_shape(frame, dense, b, &shape));
    MF_TRY(mf_redispatch(frame, "aten.t.default", b, 1, &swapped[0]));
    MF_TRY(mf_redispatch(frame, "aten.t.default", dense, 1, &swapped[1]));
    MF_TRY(b->is_sparse
               ? add_to_zeros(frame, &swapped[0], &swapped[1], MF_STRIDED, dense->tensor->dtype)
               : mf_redispatch(frame, "aten.mm.default", swapped, 2, frame->results));
    mf_tensor product = mf_real_transposed(frame->results[0].tensor, 0, 1);
    return mf_real_return_view(frame, &product);
}

static mf_status sparse_mm(mf_frame *frame) {
    const mf_value *a = &frame->args[0], *b = &frame->args[1];
    if (mf_real_is_coo(a) && mf_real_is_coo(b))
        return sparse_sparse_matmul(frame);
    return a->is_sparse ? add_to_zeros(frame, a, b, mf_real_layout(b), b->tensor->dtype)
                        : dense_times(frame, a, b);
}

static mf_status mm(mf_frame *frame) {
    const mf_value *a = &frame->args[0], *b = &frame->args[1];
    int compressed = mf_real_is_compressed(a) + mf_real_is_compressed(b);
    if (compressed == 0)
        return sparse_mm(frame);
    if (compressed == 2)
        return add_to_zeros(frame, a, b, MF_SPARSE_CSR, b->tensor->dtype);
    return add_to_zeros(frame, a, b, b->is_sparse ? mf_real_layout(a) : MF_STRIDED,
                        a->tensor->dtype);
}

static mf_status mv(mf_frame *frame) {
    const mf_value *matrix = &frame->args[0];
    const mf_tensor *vector = frame->args[1].tensor;
    if (frame->args[1].is_sparse)
        return mf_refuse(frame, MF_UNSUPPORTED, "a sparse `vec` is not modelled");
    MF_TRY(mf_real_check_rank(frame, "vec", vector, 1));
    if (!mf_real_is_coo(matrix))
        MF_TRY(mf_real_check_same_dtype(frame, matrix->tensor, vector));
    mf_tensor column = mf_real_unsqueezed(vector, 1);
    mf_value b = mf_value_tensor(&column);
    MF_TRY(add_to_zeros(frame, matrix, &b, MF_STRIDED, vector->dtype));
    mf_tensor product = mf_real_selected(frame->results[0].tensor, 1, 0);
    return mf_real_return_view(frame, &product);
}

const mf_real_row mf_real_sparse_multiplication_ops[] = {
    {"addmm", addmm},
    {"_sparse_addmm", addmm},
    {"mm", mm},
    {"_sparse_mm", sparse_mm},
    {"_sparse_sparse_matmul", sparse_sparse_matmul},
    {"mv", mv},
    {0},
};
