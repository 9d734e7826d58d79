// The gradients of `_embedding_bag`, for its table and for its `per_sample_weights`.
#include "reference/families.h"
#include "reference/index/embedding.h"

typedef struct members {
    const mf_tensor *grad, *indices, *bags; // `bags` gives the bag of each index
    int64_t count, padding;
} members;

static bool holds_positions(const mf_tensor *tensor, int64_t limit) {
    if (!mf_dtype_in(tensor->dtype, MF_SET_INTS))
        return false;
    MF_REAL_EACH(at, tensor) {
        if (mf_real_get(at, 0).integer < 0 || mf_real_get(at, 0).integer >= limit)
            return false;
    }
    return true;
}

// The forward op leaves `offset2bag` empty on its fast path. An index then belongs to the last bag
// that starts at or before it.
static mf_status find_bags(mf_frame *frame, const mf_tensor *offsets, members *m) {
    mf_tensor *bags;
    MF_REAL_CHECK_DEFINED(frame, offsets->rank == 1 && holds_positions(offsets, m->count + 1),
                          "`offsets` that are not a vector of positions in `indices`");
    MF_TRY(mf_real_new(frame, MF_I64, (mf_real_shape){1, {m->count}}, &bags));
    for (int64_t i = 0, bag = -1; i < m->count; i++) {
        while (bag + 1 < offsets->sizes[0] && mf_real_item(offsets, bag + 1).integer <= i)
            bag++;
        mf_real_set_item(bags, i, mf_scalar_int(bag));
    }
    m->bags = bags;
    return MF_OK;
}

// `args` points to indices, offsets and offset2bag.
static mf_status read_members(mf_frame *frame, const mf_value *args, int64_t rows, members *m) {
    *m = (members){frame->args[0].tensor, args[0].tensor, args[2].tensor,
                   mf_real_numel(args[0].tensor),
                   mf_real_int(&frame->args[frame->op->schema.argument_count - 1])};
    MF_TRY(mf_real_check_dtype(frame, m->grad->dtype, MF_SET_FLOATS));
    MF_REAL_CHECK_DEFINED(frame, m->grad->rank <= 2, "a `grad` of rank 3 or more");
    MF_TRY(mf_real_check_rank(frame, "grad", m->grad, 2));
    MF_TRY(mf_real_check_dtype(frame, mf_real_promote(m->indices->dtype, args[1].tensor->dtype),
                               MF_REAL_INDICES));
    MF_TRY(mf_real_check_index_dtype(frame, m->bags));
    if (mf_real_is_empty(m->bags) && m->count > 0)
        MF_TRY(find_bags(frame, args[1].tensor, m));
    MF_REAL_CHECK(frame, mf_real_is_contiguous(m->bags), "`offset2bag` must be contiguous");
    // With no indices, nothing is read from an empty `offset2bag`, so its shape is free.
    if (m->count == 0 && mf_real_is_empty(m->bags))
        m->bags = m->indices;
    MF_REAL_CHECK_DEFINED(frame,
                          m->indices->rank == 1 && mf_real_same_shape(m->bags, m->indices) &&
                              holds_positions(m->indices, rows) &&
                              holds_positions(m->bags, m->grad->sizes[0]),
                          "`indices` or `offset2bag` that are out of range or differ in shape");
    return mf_real_check_elements(frame, mf_real_size_mul(m->count, m->grad->sizes[1]));
}

// Each element of a bag that is not empty goes to the row that its maximum came from. Bags
// past the end of `sizes` count as empty.
static mf_status add_to_maxima(mf_frame *frame, const mf_tensor *sizes, const mf_tensor *result) {
    const mf_tensor *grad = frame->args[0].tensor, *rows = frame->args[5].tensor;
    if (grad->sizes[1] > 0) {
        MF_TRY(mf_real_check_rank(frame, "maximum_indices", rows, 2));
        MF_TRY(mf_real_check_index_dtype(frame, rows));
        MF_REAL_CHECK(frame, rows->sizes[1] >= grad->sizes[1],
                      "`maximum_indices` is narrower than `grad`");
    }
    MF_REAL_CHECK_DEFINED(frame,
                          mf_real_same_shape(rows, grad) && holds_positions(rows, result->sizes[0]),
                          "`maximum_indices` that do not name a row for each element of `grad`");
    MF_REAL_EACH(at, grad, rows) {
        int64_t offset = mf_real_get(at, 1).integer * result->sizes[1] + at->index[1];
        if (at->index[0] < sizes->sizes[0] && mf_real_item(sizes, at->index[0]).integer != 0)
            mf_real_add_at(result, offset, mf_real_get(at, 0));
    }
    return MF_OK;
}

static mf_status table_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *sizes = args[4].tensor, *weights = mf_real_tensor_or_null(&args[10]);
    int64_t rows = mf_real_int(&args[6]), mode = mf_real_int(&args[8]);
    members m;
    mf_tensor *result, *uses;
    if (args[9].boolean)
        return mf_refuse(frame, MF_UNSUPPORTED, "sparse gradients are not modelled");
    for (int i = 1; i <= 2; i++)
        MF_REAL_CHECK(frame, mf_real_is_contiguous(args[i].tensor), "`%s` must be contiguous",
                      frame->op->schema.arguments[i].name);
    if (mode != MAX) {
        MF_REAL_CHECK(frame, args[1].tensor->rank <= 1, "`indices` must be a vector");
        MF_REAL_CHECK(frame, args[3].tensor->rank > 0 || mf_real_numel(args[1].tensor) == 1,
                      "`offset2bag` of rank 0 gives the bag of exactly one index");
    }
    MF_TRY(read_members(frame, &args[1], rows, &m));
    MF_REAL_CHECK_DEFINED(frame,
                          mode >= SUM && mode <= MAX && sizes->rank == 1 &&
                              (mode == MAX || sizes->sizes[0] >= m.grad->sizes[0]) &&
                              holds_positions(sizes, INT64_MAX),
                          "an unknown mode, or a `bag_size` that does not match `grad`");
    MF_TRY(
        mf_real_new(frame, m.grad->dtype, (mf_real_shape){2, {rows, m.grad->sizes[1]}}, &result));
    MF_TRY(mf_real_return(frame, result));
    if (mode == MAX)
        return add_to_maxima(frame, sizes, result);
    if (weights) {
        MF_REAL_CHECK(frame, mode == SUM, "only a sum takes `per_sample_weights`");
        MF_TRY(mf_real_check_same_dtype(frame, m.grad, weights));
        MF_TRY(mf_real_check_shape(frame, "per_sample_weights", weights,
                                   &(mf_real_shape){1, {m.count}}));
    }
    MF_TRY(mf_real_count_uses(frame, m.indices, rows, &uses));
    for (int64_t i = 0; i < m.count; i++) {
        int64_t row = mf_real_item(m.indices, i).integer, bag = mf_real_item(m.bags, i).integer;
        double share = weights ? mf_real_item(weights, i).real : 1;
        if (args[7].boolean)
            share /= (double)mf_real_item(uses, row).integer;
        if (mode == MEAN && mf_real_item(sizes, bag).integer != 0)
            share /= (double)mf_real_item(sizes, bag).integer;
        if (row != m.padding)
            mf_real_add_row(result, row, m.grad, bag, mf_scalar_real(share));
    }
    return MF_OK;
}

static mf_status sample_weights_backward(mf_frame *frame) {
    const mf_tensor *table = frame->args[1].tensor;
    members m;
    mf_tensor *result;
    MF_REAL_CHECK(frame, mf_real_int(&frame->args[5]) == SUM,
                  "only a sum has `per_sample_weights`");
    MF_TRY(mf_real_check_rank(frame, "weight", table, 2));
    MF_TRY(mf_real_check_rank(frame, "indices", frame->args[2].tensor, 1));
    MF_TRY(read_members(frame, &frame->args[2], table->sizes[0], &m));
    MF_TRY(mf_real_check_same_dtype(frame, m.grad, table));
    MF_REAL_CHECK(frame, table->sizes[1] == m.grad->sizes[1],
                  "`weight` and `grad` differ in width");
    MF_TRY(mf_real_new(frame, table->dtype, (mf_real_shape){1, {m.count}}, &result));
    MF_REAL_EACH(at, result, m.indices, m.bags) {
        if (mf_real_get(at, 1).integer == m.padding)
            continue;
        mf_tensor row = mf_real_selected(table, 0, mf_real_get(at, 1).integer);
        mf_tensor grads = mf_real_selected(m.grad, 0, mf_real_get(at, 2).integer);
        double sum = 0;
        for (int64_t k = 0; k < row.sizes[0]; k++)
            sum += mf_real_item(&row, k).real * mf_real_item(&grads, k).real;
        mf_real_put(at, 0, mf_scalar_real(sum));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_bag_gradients_rows[] = {
    {"_embedding_bag_backward", table_backward},
    {"_embedding_bag_per_sample_weights_backward", sample_weights_backward},
    {NULL},
};
