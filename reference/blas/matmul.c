// `matmul` and `linear`, which ATen's _matmul_impl reduces to dot, mv, mm or bmm.
#include "reference/blas/blas.h"
#include "reference/families.h"
#include "reference/pointwise/map.h"

// Reshapes a tensor into a matrix whose rows come from all its dims but the last.
static mf_status fold_rows(mf_frame *frame, const mf_tensor *tensor, mf_tensor *matrix) {
    int last = tensor->rank - 1;
    mf_real_shape shape = {2, {mf_real_count(last, tensor->sizes), tensor->sizes[last]}};
    return mf_real_reshape(frame, tensor, shape, matrix);
}

// Undoes fold_rows on a contiguous product: it gets the leading dims of `a`, and the last dim of
// `b` unless `b` is a vector.
static mf_status unfold_rows(mf_frame *frame, const mf_tensor *a, const mf_tensor *b,
                             mf_tensor *product) {
    mf_real_shape shape = mf_real_shape_of(a);
    shape.sizes[a->rank - 1] = b->sizes[b->rank - 1];
    shape.rank -= b->rank == 1;
    return mf_real_resize(frame, product, shape);
}

// `b` is a matrix or a vector.
static mf_status multiply_rows(mf_frame *frame, const mf_tensor *a, const mf_tensor *b,
                               const mf_tensor *bias, mf_tensor **result) {
    mf_tensor rows;
    MF_TRY(fold_rows(frame, a, &rows));
    MF_TRY(b->rank == 1 && !bias ? mf_real_mv(frame, &rows, b, result)
                                 : mf_real_mm(frame, &rows, b, bias, result));
    return unfold_rows(frame, a, b, *result);
}

static mf_status flatten_batch(mf_frame *frame, const mf_tensor *matrices, mf_real_shape batch,
                               mf_tensor *flat) {
    int64_t count = mf_real_count(batch.rank, batch.sizes);
    int64_t rows = matrices->sizes[matrices->rank - 2],
            columns = matrices->sizes[matrices->rank - 1];
    MF_REAL_CHECK(frame, count >= 0, "the batch size overflows");
    batch.sizes[batch.rank++] = rows;
    batch.sizes[batch.rank++] = columns;
    mf_tensor expanded;
    MF_TRY(mf_real_expand(frame, matrices, batch, &expanded));
    return mf_real_reshape(frame, &expanded, (mf_real_shape){3, {count, rows, columns}}, flat);
}

static mf_status multiply_batches(mf_frame *frame, const mf_tensor *a, const mf_tensor *b,
                                  mf_tensor **result) {
    mf_tensor matrices[] = {a->rank == 1 ? mf_real_unsqueezed(a, 0) : *a, *b}, flat[2];
    mf_real_shape shape = {0};
    for (int i = 0; i < 2; i++) {
        mf_tensor batch = matrices[i];
        batch.rank -= 2;
        MF_TRY(mf_real_broadcast(frame, &shape, &batch));
    }
    for (int i = 0; i < 2; i++)
        MF_TRY(flatten_batch(frame, &matrices[i], shape, &flat[i]));
    MF_TRY(mf_real_bmm(frame, &flat[0], &flat[1], result));
    if (a->rank > 1)
        shape.sizes[shape.rank++] = flat[0].sizes[1];
    shape.sizes[shape.rank++] = flat[1].sizes[2];
    return mf_real_resize(frame, *result, shape);
}

// Models ATen's function of this name: whether eager folds the batch into one mm rather than
// calling bmm. The choice is visible only because an empty bmm accepts mismatched dtypes.
static bool should_fold(const mf_tensor *tensor) {
    for (int d = 0; d < tensor->rank - 2; d++) {
        if (tensor->strides[d] != mf_real_size_mul(tensor->strides[d + 1], tensor->sizes[d + 1]))
            return mf_real_is_empty(tensor);
    }
    return true;
}

static mf_status multiply(mf_frame *frame, const mf_tensor *a, const mf_tensor *b,
                          mf_tensor **result) {
    MF_REAL_CHECK(frame, a->rank > 0 && b->rank > 0,
                  "the factors must have rank 1 at least, not %d and %d", a->rank, b->rank);
    if (a->rank == 1 && b->rank == 1)
        return mf_real_dot(frame, a, b, result);
    if (b->rank == 1 || (b->rank == 2 && should_fold(a)))
        return multiply_rows(frame, a, b, NULL, result);
    mf_tensor columns = mf_real_transposed(b, b->rank - 2, b->rank - 1);
    if (a->rank == 1 && should_fold(&columns))
        return multiply_rows(frame, &columns, a, NULL, result);
    return multiply_batches(frame, a, b, result);
}

static mf_status matmul(mf_frame *frame) {
    mf_tensor *result;
    MF_TRY(multiply(frame, frame->args[0].tensor, frame->args[1].tensor, &result));
    return mf_real_return(frame, result);
}

// Whether at::native::linear passes the bias to `addmm`, which is stricter on dtypes than a
// separate addition.
static bool fuses_bias(const mf_tensor *input, const mf_tensor *bias) {
    int non_unit_dims = 0;
    for (int d = 0; d < bias->rank; d++)
        non_unit_dims += bias->sizes[d] != 1;
    return input->rank == 2 || (mf_real_is_contiguous(input) && mf_real_is_contiguous(bias) &&
                                (bias->rank == 1 || non_unit_dims == 1));
}

static mf_status linear(mf_frame *frame) {
    const mf_tensor *input = frame->args[0].tensor, *weight = frame->args[1].tensor;
    const mf_tensor *bias = mf_real_tensor_or_null(&frame->args[2]);
    MF_REAL_CHECK(frame, input->rank > 0 && weight->rank > 0 && weight->rank <= 2,
                  "`input` of rank %d and `weight` of rank %d do not make a linear map",
                  input->rank, weight->rank);
    mf_tensor columns = mf_real_transposed(weight, 0, weight->rank - 1), *result;
    if (bias && fuses_bias(input, bias)) {
        MF_TRY(multiply_rows(frame, input, &columns, bias, &result));
    } else {
        MF_TRY(multiply(frame, input, &columns, &result));
        if (bias)
            MF_TRY(mf_real_add(frame, mf_value_tensor(result), frame->args[2], &result));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_matmul_rows[] = {
    {"linear", linear},
    {"matmul", matmul},
    {NULL},
};
