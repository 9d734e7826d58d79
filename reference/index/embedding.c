// Looking up rows of a table, and the gradient of that.
#include "reference/index/embedding.h"

#include "reference/families.h"

static mf_status embedding(mf_frame *frame) {
    const mf_tensor *weight = frame->args[0].tensor, *indices = frame->args[1].tensor;
    MF_TRY(mf_real_check_rank(frame, "weight", weight, 2));
    MF_TRY(mf_real_check_rank_limit(frame, indices->rank + 1));
    mf_tensor rows, *result;
    MF_TRY(mf_real_flatten(frame, indices, &rows));
    MF_TRY(mf_real_index_select(frame, weight, 0, &rows, &result));
    mf_real_shape shape = mf_real_shape_of(indices);
    shape.sizes[shape.rank++] = weight->sizes[1];
    MF_TRY(mf_real_resize(frame, result, shape));
    return mf_real_return(frame, result);
}

void mf_real_add_row(const mf_tensor *sums, int64_t to, const mf_tensor *table, int64_t from,
                     mf_scalar factor) {
    mf_tensor sum = mf_real_selected(sums, 0, to), row = mf_real_selected(table, 0, from);
    factor = mf_convert(sums->dtype, factor);
    MF_REAL_EACH(at, &sum, &row) {
        mf_real_put(at, 0,
                    mf_real_plus(mf_real_get(at, 0), mf_real_times(factor, mf_real_get(at, 1))));
    }
}

mf_status mf_real_count_uses(mf_frame *frame, const mf_tensor *indices, int64_t rows,
                             mf_tensor **counts) {
    MF_TRY(mf_real_new(frame, MF_I64, (mf_real_shape){1, {rows}}, counts));
    MF_REAL_EACH(at, indices) {
        int64_t row = mf_real_get(at, 0).integer;
        if (row >= 0 && row < rows)
            mf_real_add_at(*counts, row, mf_scalar_int(1));
    }
    return MF_OK;
}

// Like embedding_dense_backward_cpu, this skips an index that is outside the table.
static mf_status embedding_dense_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *grad = args[0].tensor, *indices = args[1].tensor;
    int64_t rows = mf_real_int(&args[2]), padding = mf_real_int(&args[3]);
    int last;
    MF_TRY(mf_real_check_index_dtype(frame, indices));
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, -1, grad, &last));
    mf_tensor table, *result, *counts = NULL;
    int64_t width = grad->sizes[last];
    MF_TRY(
        mf_real_reshape(frame, grad, (mf_real_shape){2, {mf_real_numel(indices), width}}, &table));
    MF_TRY(mf_real_new(frame, grad->dtype, (mf_real_shape){2, {rows, width}}, &result));
    if (args[4].boolean)
        MF_TRY(mf_real_count_uses(frame, indices, rows, &counts));
    MF_REAL_EACH(at, indices) {
        int64_t row = mf_real_get(at, 0).integer;
        if (row < 0 || row >= rows || row == padding)
            continue;
        double uses = counts ? (double)mf_real_load(counts, row).integer : 1;
        mf_real_add_row(result, row, &table, at->position, mf_scalar_real(1 / uses));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_embedding_rows[] = {
    {"embedding", embedding},
    {"embedding_dense_backward", embedding_dense_backward},
    {NULL},
};
