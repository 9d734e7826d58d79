// `embedding`, `_embedding_bag` and their gradients (Embedding.cpp and EmbeddingBag.cpp).
#include "kernels/kernel.h"

static mf_status embedding(mf_meta_call *call) {
    const mf_fake_tensor *weight = mf_meta_tensor(call, 0), *indices = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_expect_rank(call, "weight", weight, 2));
    MF_TRY(mf_meta_expect_dtype_in(call, "indices", indices, MF_META_INDICES));
    if (!mf_meta_require_none_if_zero(weight->sizes[0], mf_meta_numel(indices)))
        return mf_meta_invalid(call, "weight has no rows to look up");
    MF_TRY(mf_meta_check_rank(call, indices->rank + 1));
    mf_meta_shape shape = mf_meta_shape_of(indices);
    mf_meta_append(&shape, weight->sizes[1]);
    return mf_meta_return(call, mf_meta_new(call, weight->dtype, shape));
}

// Eager allocates an i64 for each row of the weight, to count how often it is looked up.
static mf_status check_counts_fit(mf_meta_call *call, mf_size rows) {
    if (mf_size_is_invalid(mf_size_mul(rows, mf_int(sizeof(int64_t)))))
        return mf_meta_invalid(call, "the counts of %s rows overflow",
                               mf_meta_size_text(call, rows));
    return MF_OK;
}

static mf_status embedding_dense_backward(mf_meta_call *call) {
    const mf_fake_tensor *grad = mf_meta_tensor(call, 0), *indices = mf_meta_tensor(call, 1);
    mf_size rows = mf_meta_size(call, 2);
    MF_TRY(mf_meta_expect_dtype_in(call, "indices", indices, MF_META_INDICES));
    MF_TRY(mf_meta_expect_min_rank(call, "grad_output", grad, 1));
    MF_TRY(mf_meta_expect_at_least(call, "num_weights", rows, 0));
    if (mf_meta_flag(call, 4))
        MF_TRY(check_counts_fit(call, rows));
    mf_size width = grad->sizes[grad->rank - 1];
    if (!mf_require(mf_eq(mf_meta_numel(grad), mf_size_mul(mf_meta_numel(indices), width))))
        return mf_meta_invalid(
            call, "grad_output has shape %s, not one row for each element of indices %s",
            mf_meta_shape_text(call, grad), mf_meta_shape_text(call, indices));
    return mf_meta_return(call, mf_meta_new(call, grad->dtype, (mf_meta_shape){2, {rows, width}}));
}

enum { WEIGHT, INDICES, OFFSETS, MODE, SAMPLE_WEIGHTS, INCLUDE_LAST, PADDING_INDEX };
enum { SUM, MEAN, MAX };

static mf_status check_sample_weights(mf_meta_call *call) {
    const mf_fake_tensor *weights = mf_meta_tensor(call, SAMPLE_WEIGHTS);
    if (mf_meta_int(call, MODE) != SUM)
        return mf_meta_invalid(call, "per_sample_weights need mode 0, the sum");
    MF_TRY(mf_meta_expect_dtype(call, "per_sample_weights", weights,
                                mf_meta_tensor(call, WEIGHT)->dtype));
    mf_meta_shape shape = {1, {mf_meta_numel(mf_meta_tensor(call, INDICES))}};
    return mf_meta_expect_shape(call, "per_sample_weights", weights, shape);
}

// Whether the `offset2bag` result has an element for each index. make_offset2bag_out leaves it
// empty on the fast path, which is a plain sum of contiguous rows.
static bool maps_indices_to_bags(mf_meta_call *call) {
    const mf_fake_tensor *weight = mf_meta_tensor(call, WEIGHT);
    const mf_fake_tensor *scales = mf_meta_tensor(call, SAMPLE_WEIGHTS);
    return mf_meta_int(call, MODE) != SUM || weight->dtype == MF_F64 ||
           mf_meta_int(call, PADDING_INDEX) >= 0 ||
           mf_decide(mf_ne(weight->strides[1], mf_int(1))) ||
           (scales && mf_decide(mf_ne(scales->strides[0], mf_int(1))));
}

static mf_dtype index_dtype_of(mf_meta_call *call) {
    return mf_meta_promote_types(mf_meta_tensor(call, INDICES)->dtype,
                                 mf_meta_tensor(call, OFFSETS)->dtype);
}

static mf_status check_index_dtype(mf_meta_call *call) {
    mf_dtype dtype = index_dtype_of(call);
    if (!mf_dtype_in(dtype, MF_META_INDICES))
        return mf_meta_invalid(call, "indices and offsets promote to %s, not i32 or i64",
                               mf_dtypes[dtype].name);
    return MF_OK;
}

static mf_status embedding_bag(mf_meta_call *call) {
    const mf_fake_tensor *weight = mf_meta_tensor(call, WEIGHT);
    const mf_fake_tensor *indices = mf_meta_tensor(call, INDICES);
    const mf_fake_tensor *offsets = mf_meta_tensor(call, OFFSETS);
    mf_dtype index_dtype = index_dtype_of(call);
    MF_TRY(mf_meta_check_dtype(call, weight->dtype));
    MF_TRY(check_index_dtype(call));
    int64_t mode = mf_meta_int(call, MODE);
    if (mode < SUM || mode > MAX)
        return mf_meta_invalid(call, "mode is %s, not 0, 1 or 2",
                               mf_meta_size_text(call, mf_int(mode)));
    MF_TRY(mf_meta_expect_rank(call, "weight", weight, 2));
    MF_TRY(mf_meta_expect_either_rank(call, "indices", indices, 1, 2));
    MF_TRY(mf_meta_expect_rank(call, "offsets", offsets, 1));
    if (mf_meta_given(call, SAMPLE_WEIGHTS))
        MF_TRY(check_sample_weights(call));
    mf_size bags = mf_size_sub(offsets->sizes[0], mf_int(mf_meta_flag(call, INCLUDE_LAST)));
    MF_TRY(mf_meta_expect_at_least(call, "the number of bags", bags, 0));

    mf_meta_shape shape = {2, {bags, weight->sizes[1]}};
    mf_size mapped = maps_indices_to_bags(call) ? indices->sizes[0] : mf_int(0);
    call->results[2] = mf_value_fake(mf_meta_new_vector(call, index_dtype, bags));
    call->results[3] = mf_value_fake(mode == MAX ? mf_meta_new(call, index_dtype, shape)
                                                 : mf_meta_new_vector(call, index_dtype, bags));
    return mf_meta_return_pair(call, mf_meta_new(call, weight->dtype, shape),
                               mf_meta_new_vector(call, index_dtype, mapped));
}

// The two gradients of `_embedding_bag` have `grad` in the place of WEIGHT.
static mf_status check_bag_gradient(mf_meta_call *call, const mf_fake_tensor *offset2bag) {
    const mf_fake_tensor *grad = mf_meta_tensor(call, WEIGHT);
    MF_TRY(mf_meta_check_dtype(call, grad->dtype));
    MF_TRY(mf_meta_expect_min_rank(call, "grad", grad, 2));
    MF_TRY(mf_meta_expect_contiguous(call, "offset2bag", offset2bag));
    MF_TRY(mf_meta_expect_dtype_in(call, "offset2bag", offset2bag, MF_META_INDICES));
    return check_index_dtype(call);
}

// For a sum or a mean, eager sorts the indices and reorders `offset2bag` to match with
// `index_select`, which takes at most a vector, and only one index into a scalar.
static mf_status check_sortable(mf_meta_call *call, const mf_fake_tensor *offset2bag) {
    const mf_fake_tensor *indices = mf_meta_tensor(call, INDICES);
    if (indices->rank > 0)
        MF_TRY(mf_meta_expect_rank(call, "indices", indices, 1));
    if (indices->rank > 0 && offset2bag->rank == 0)
        MF_TRY(mf_meta_expect_size(call, "indices", indices, 0, mf_int(1)));
    return MF_OK;
}

// For a maximum, each column of `grad` goes through `index_add_` with that column of `maxima`.
static mf_status check_maxima(mf_meta_call *call, const mf_fake_tensor *maxima) {
    mf_size columns = mf_meta_tensor(call, WEIGHT)->sizes[1];
    if (maxima->rank == 2 && mf_dtype_in(maxima->dtype, MF_META_INDICES)
            ? mf_require(mf_le(columns, maxima->sizes[1]))
            : mf_require(mf_eq(columns, mf_int(0))))
        return MF_OK;
    return mf_meta_invalid(call, "maximum_indices of shape %s lacks an index for a column of grad",
                           mf_meta_shape_text(call, maxima));
}

static mf_status embedding_bag_backward(mf_meta_call *call) {
    enum { NUM_WEIGHTS = SAMPLE_WEIGHTS + 1, SPARSE, OFFSET2BAG, BAG_SIZE, MAXIMA };
    const mf_fake_tensor *grad = mf_meta_tensor(call, WEIGHT);
    if (mf_meta_flag(call, SPARSE))
        return mf_meta_unsupported(call, "sparse gradients are not modelled");
    MF_TRY(check_bag_gradient(call, mf_meta_tensor(call, OFFSET2BAG)));
    MF_TRY(mf_meta_expect_contiguous(call, "indices", mf_meta_tensor(call, INDICES)));
    MF_TRY(mf_meta_expect_contiguous(call, "offsets", mf_meta_tensor(call, OFFSETS)));
    if (mf_meta_given(call, SAMPLE_WEIGHTS) && mf_meta_int(call, MODE) != MAX &&
        mf_meta_tensor(call, INDICES)->rank == 1)
        MF_TRY(check_sample_weights(call));
    MF_TRY(mf_meta_expect_at_least(call, "num_weights", mf_meta_size(call, NUM_WEIGHTS), 0));
    if (mf_meta_int(call, MODE) == MAX) {
        MF_TRY(check_maxima(call, mf_meta_tensor(call, MAXIMA)));
    } else {
        MF_TRY(check_sortable(call, mf_meta_tensor(call, OFFSET2BAG)));
        MF_TRY(check_counts_fit(call, mf_meta_size(call, NUM_WEIGHTS)));
    }
    mf_meta_shape shape = {2, {mf_meta_size(call, NUM_WEIGHTS), grad->sizes[1]}};
    return mf_meta_return(call, mf_meta_new(call, grad->dtype, shape));
}

static mf_status sample_weights_backward(mf_meta_call *call) {
    enum { TABLE = MODE + 1, OFFSET2BAG };
    const mf_fake_tensor *grad = mf_meta_tensor(call, WEIGHT), *table = mf_meta_tensor(call, TABLE);
    const mf_fake_tensor *indices = mf_meta_tensor(call, INDICES);
    MF_TRY(check_bag_gradient(call, mf_meta_tensor(call, OFFSET2BAG)));
    MF_TRY(mf_meta_expect_rank(call, "grad", grad, 2));
    if (mf_meta_int(call, MODE) != SUM)
        return mf_meta_invalid(call, "per_sample_weights need mode 0, the sum");
    MF_TRY(mf_meta_expect_rank(call, "indices", indices, 1));
    MF_TRY(mf_meta_expect_rank(call, "weight", table, 2));
    MF_TRY(mf_meta_expect_size(call, "weight", table, 1, grad->sizes[1]));
    MF_TRY(mf_meta_expect_dtype(call, "weight", table, grad->dtype));
    return mf_meta_return(call, mf_meta_new_vector(call, grad->dtype, indices->sizes[0]));
}

const mf_meta_op mf_meta_embedding_ops[] = {
    {"_embedding_bag",
     "weight indices offsets mode per_sample_weights include_last_offset padding_idx "
     "scale_grad_by_freq sparse",
     embedding_bag, MF_META_FLOATS},
    {"_embedding_bag_backward",
     "grad indices offsets mode per_sample_weights num_weights sparse offset2bag bag_size "
     "maximum_indices scale_grad_by_freq padding_idx",
     embedding_bag_backward, MF_META_FLOATS},
    {"_embedding_bag_per_sample_weights_backward",
     "grad indices offsets mode weight offset2bag padding_idx", sample_weights_backward,
     MF_META_FLOATS},
    {"embedding", "weight indices padding_idx scale_grad_by_freq sparse", embedding},
    {"embedding_dense_backward", "grad_output indices num_weights padding_idx scale_grad_by_freq",
     embedding_dense_backward},
    {0},
};
