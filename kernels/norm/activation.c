// Activations that look along a dim, and attention.
#include "kernels/kernel.h"

static mf_status softmax(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 1), self->rank, &dim));
    if (mf_meta_flag(call, 2))
        return mf_meta_invalid(call, "half_to_float is not for the CPU");
    MF_TRY(mf_meta_check_dtype_for(call, self->dtype, mf_meta_numel(self)));
    return mf_meta_return_like(call, self->dtype, self, MF_CONTIGUOUS_FORMAT);
}

// The gradient goes back from f32 to an f16 input, which the CPU can do only when it is empty.
static mf_status softmax_backward(mf_meta_call *call) {
    const mf_fake_tensor *grad = mf_meta_tensor(call, 0), *output = mf_meta_tensor(call, 1);
    int dim;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 2), grad->rank, &dim));
    bool narrows = grad->dtype == MF_F32 && call->args[3].dtype == MF_F16;
    MF_TRY(mf_meta_return_like(call, narrows ? MF_F16 : grad->dtype, grad, MF_CONTIGUOUS_FORMAT));
    if (mf_meta_is_empty(output))
        return MF_OK;
    MF_TRY(mf_meta_check_dtype(call, grad->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "output", output, grad->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "the result", call->results[0].fake, grad->dtype));
    return mf_meta_expect_shape(call, "output", output, mf_meta_shape_of(grad));
}

// An elementwise op on the two halves of a dim.
static mf_status glu(mf_meta_call *call) {
    mf_fake_tensor *half = mf_meta_alias(call, mf_meta_tensor(call, 0));
    int dim;
    MF_TRY(mf_meta_check_dtype(call, half->dtype));
    MF_TRY(mf_meta_existing_dim(call, mf_meta_int(call, 1), half->rank, &dim));
    if (!mf_require(mf_eq(mf_size_mod(half->sizes[dim], mf_int(2)), mf_int(0))))
        return mf_meta_invalid(call, "size %s at dim %d is odd",
                               mf_meta_size_text(call, half->sizes[dim]), dim);
    half->sizes[dim] = mf_size_div(half->sizes[dim], mf_int(2));
    return mf_meta_return(call, mf_meta_unary(call, half->dtype, half));
}

// An elementwise op, with one slope or one for each channel.
static mf_status prelu(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0), *weight = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "weight", weight, self->dtype));
    if (weight->rank > 1)
        return mf_meta_expect_rank(call, "weight", weight, 1);
    if (weight->rank)
        MF_TRY(mf_meta_expect_expandable(
            call, "weight", weight,
            (mf_meta_shape){1, {self->rank > 1 ? self->sizes[1] : mf_int(1)}}));
    mf_meta_shape shape = {self->rank};
    for (int d = 0; d < self->rank; d++)
        shape.sizes[d] = d == 1 ? mf_meta_numel(weight) : mf_int(1);
    mf_fake_tensor *slopes = mf_meta_draft(call, weight->dtype, shape.sizes, shape.rank), *result;
    mf_meta_view_strides(weight, &shape, slopes->strides);
    MF_TRY(mf_meta_binary(call, self->dtype, self, slopes, &result));
    return mf_meta_return(call, result);
}

enum { QUERY, KEY, VALUE, MASK, DROPOUT };
enum { BATCH, HEAD, POSITION, FEATURE };

static mf_status check_attention_mask(mf_meta_call *call) {
    const mf_fake_tensor *query = mf_meta_tensor(call, QUERY), *mask = mf_meta_tensor(call, MASK);
    if (mask->dtype != MF_F32)
        MF_TRY(mf_meta_expect_dtype(call, "attn_mask", mask, query->dtype));
    if (mask->rank != 2)
        MF_TRY(mf_meta_expect_rank(call, "attn_mask", mask, 4));
    mf_meta_shape scores = mf_meta_shape_between(query, BATCH, FEATURE);
    mf_meta_append(&scores, mf_meta_tensor(call, KEY)->sizes[POSITION]);
    return mf_meta_expect_expandable(call, "attn_mask", mask, scores);
}

// Several heads of the query may share one of the key and value.
static mf_status check_attention(mf_meta_call *call) {
    const mf_fake_tensor *query = mf_meta_tensor(call, QUERY), *key = mf_meta_tensor(call, KEY);
    const mf_fake_tensor *value = mf_meta_tensor(call, VALUE);
    MF_TRY(mf_meta_check_dtype(call, query->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "key", key, query->dtype));
    MF_TRY(mf_meta_expect_dtype(call, "value", value, query->dtype));
    MF_TRY(mf_meta_expect_rank(call, "query", query, 4));
    MF_TRY(mf_meta_expect_rank(call, "key", key, 4));
    MF_TRY(mf_meta_expect_size(call, "key", key, BATCH, query->sizes[BATCH]));
    MF_TRY(mf_meta_expect_size(call, "key", key, FEATURE, query->sizes[FEATURE]));
    MF_TRY(mf_meta_expect_shape(call, "value", value, mf_meta_shape_of(key)));
    if (!mf_require(mf_gt(key->sizes[HEAD], mf_int(0))) ||
        !mf_require(mf_eq(mf_size_mod(query->sizes[HEAD], key->sizes[HEAD]), mf_int(0))))
        return mf_meta_invalid(call, "%s query heads cannot share %s key heads",
                               mf_meta_size_text(call, query->sizes[HEAD]),
                               mf_meta_size_text(call, key->sizes[HEAD]));
    if (call->args[DROPOUT].real != 0)
        return mf_meta_invalid(call, "dropout_p is %g, and the CPU has no dropout here",
                               call->args[DROPOUT].real);
    return mf_meta_given(call, MASK) ? check_attention_mask(call) : MF_OK;
}

// The second result is stored with its heads innermost.
static mf_status flash_attention(mf_meta_call *call) {
    const mf_fake_tensor *query = mf_meta_tensor(call, QUERY);
    MF_TRY(check_attention(call));
    mf_meta_shape stored = {3, {query->sizes[BATCH], query->sizes[POSITION], query->sizes[HEAD]}};
    mf_fake_tensor *logsumexp = mf_meta_new(call, mf_meta_op_math(query->dtype), stored);
    mf_meta_swap_dims(logsumexp, HEAD, POSITION);
    return mf_meta_return_pair(call, mf_meta_new_like(call, query->dtype, query), logsumexp);
}

const mf_meta_op mf_meta_activation_ops[] = {
    {"_log_softmax", "self dim half_to_float", softmax, MF_META_FLOATS},
    {"_scaled_dot_product_flash_attention_for_cpu",
     "query key value attn_mask dropout_p is_causal scale", flash_attention, MF_META_FLOATS},
    {"_softmax", "self dim half_to_float", softmax, MF_META_FLOATS},
    {"_softmax_backward_data", "grad_output output dim input_dtype", softmax_backward,
     MF_META_FLOATS},
    {"glu", "self dim", glu, MF_META_FLOATS},
    {"prelu", "self weight", prelu, MF_META_FLOATS},
    {0},
};
