// Fused attention and its gradients (transformers/attention.cpp), and the fused encoder layer
// (transformers/transformer.cpp).
#include "kernels/kernel.h"

enum { QUERY, KEY, VALUE, MASK, DROPOUT, GRAD_OUT, OUT, LOGSUMEXP };
enum { BATCH, HEAD, POSITION, FEATURE };

static mf_status check_mask(mf_meta_call *call) {
    const mf_fake_tensor *query = mf_meta_tensor(call, QUERY), *mask = mf_meta_tensor(call, MASK);
    if (mask->dtype != MF_F32)
        MF_TRY(mf_meta_expect_dtype(call, "attn_mask", mask, query->dtype));
    MF_TRY(mf_meta_expect_either_rank(call, "attn_mask", mask, 2, 4));
    if (mf_meta_skips_if_empty(call, mask)) // eager ignores an empty mask
        return MF_OK;
    mf_meta_shape scores = mf_meta_shape_between(query, BATCH, FEATURE);
    mf_meta_append(&scores, mf_meta_tensor(call, VALUE)->sizes[POSITION]);
    return mf_meta_expect_expandable(call, "attn_mask", mask, scores);
}

// Eager compares only the last dims of query, key and value. It does not check that their batch
// sizes, heads or lengths agree.
static mf_status check_attention(mf_meta_call *call) {
    static const char *const names[] = {"query", "key", "value"};
    const mf_fake_tensor *query = mf_meta_tensor(call, QUERY);
    MF_TRY(mf_meta_check_dtype(call, query->dtype));
    for (int i = QUERY; i <= VALUE; i++) {
        const mf_fake_tensor *tensor = mf_meta_tensor(call, i);
        MF_TRY(mf_meta_expect_dtype(call, names[i], tensor, query->dtype));
        MF_TRY(mf_meta_expect_rank(call, names[i], tensor, 4));
        MF_TRY(mf_meta_expect_size(call, names[i], tensor, FEATURE, query->sizes[FEATURE]));
    }
    MF_TRY(mf_meta_expect_at_least(call, "the number of key heads",
                                   mf_meta_tensor(call, KEY)->sizes[HEAD], 1));
    return mf_meta_given(call, MASK) ? check_mask(call) : MF_OK;
}

// Returns a tensor with the first `rank` sizes of `like`, [batch, head, position, ...], whose
// memory is in the order [batch, position, head, ...].
static mf_value new_position_major(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *like,
                                   int rank) {
    mf_meta_shape stored = mf_meta_shape_between(like, 0, rank);
    stored.sizes[HEAD] = like->sizes[POSITION];
    stored.sizes[POSITION] = like->sizes[HEAD];
    mf_fake_tensor *tensor = mf_meta_new(call, dtype, stored);
    mf_meta_swap_dims(tensor, HEAD, POSITION);
    return mf_value_fake(tensor);
}

// Refuses the sizes on which cpu_flash_attention divides by 0, which kills the process.
static mf_status check_divisors(mf_meta_call *call) {
    const mf_fake_tensor *query = mf_meta_tensor(call, QUERY), *key = mf_meta_tensor(call, KEY);
    MF_TRY(mf_meta_expect_at_least(call, "the length of query", query->sizes[POSITION], 1));
    MF_TRY(mf_meta_expect_at_least(call, "the length of key", key->sizes[POSITION], 1));
    if (mf_decide(mf_lt(query->sizes[HEAD], key->sizes[HEAD])) &&
        !mf_require(mf_eq(mf_meta_product(query->sizes, 2), mf_int(0))))
        return mf_meta_expect_size(call, "key", key, HEAD, query->sizes[HEAD]);
    return MF_OK;
}

static mf_status flash_attention(mf_meta_call *call) {
    const mf_fake_tensor *query = mf_meta_tensor(call, QUERY);
    MF_TRY(check_attention(call));
    MF_TRY(check_divisors(call));
    if (call->args[DROPOUT].real != 0)
        return mf_meta_invalid(call, "dropout_p is %g, but the CPU kernel takes only 0",
                               call->args[DROPOUT].real);
    call->results[1] = new_position_major(call, mf_meta_op_math(query->dtype), query, FEATURE);
    return mf_meta_return(call, mf_meta_new_like(call, query->dtype, query));
}

static mf_status flash_attention_backward(mf_meta_call *call) {
    mf_dtype dtype = mf_meta_tensor(call, QUERY)->dtype;
    MF_TRY(check_attention(call));
    for (int i = GRAD_OUT; i <= LOGSUMEXP; i++) {
        const mf_fake_tensor *tensor = mf_meta_tensor(call, i);
        bool is_sum = i == LOGSUMEXP;
        MF_TRY(mf_meta_expect_dtype(call, "a saved tensor", tensor,
                                    is_sum ? mf_meta_op_math(dtype) : dtype));
        MF_TRY(mf_meta_expect_rank(call, "a saved tensor", tensor, is_sum ? 3 : 4));
    }
    for (int i = QUERY; i <= VALUE; i++)
        call->results[i] = new_position_major(call, dtype, mf_meta_tensor(call, i), 4);
    return MF_OK;
}

enum { SRC, EMBED_DIM, HEADS, LAYER_MASK, MASK_TYPE, FIRST_PARAMETER };

// The sizes that the layer's parameters have: embed_dim, 3*embed_dim, or the feed-forward width.
// The table lists the parameters in the order of the op's row.
enum { NO_DIM, EMBEDDED, TRIPLED, HIDDEN };
enum { NORM_WEIGHT_1 = 8, NORM_WEIGHT_2 = 10 };
static const struct {
    const char *name;
    int rows, columns;
    bool broadcasts, any_dtype;
    int norm_weight; // of a layer norm's parameter, the row of that norm's weight; else 0
} layer_parameters[] = {
    {"ffn_weight_1", HIDDEN, EMBEDDED},
    {"ffn_bias_1", HIDDEN, .broadcasts = true},
    {"ffn_weight_2", EMBEDDED, HIDDEN},
    {"ffn_bias_2", EMBEDDED, .broadcasts = true},
    {"qkv_weight", TRIPLED, EMBEDDED},
    {"qkv_bias", TRIPLED, .any_dtype = true},
    {"proj_weight", EMBEDDED, EMBEDDED},
    {"proj_bias", EMBEDDED, .broadcasts = true},
    [NORM_WEIGHT_1] = {"norm_weight_1", EMBEDDED, .norm_weight = NORM_WEIGHT_1},
    {"norm_bias_1", EMBEDDED, .norm_weight = NORM_WEIGHT_1},
    [NORM_WEIGHT_2] = {"norm_weight_2", EMBEDDED, .norm_weight = NORM_WEIGHT_2},
    {"norm_bias_2", EMBEDDED, .norm_weight = NORM_WEIGHT_2},
};

// A layer norm of an f16 or bf16 input may have both of its parameters in f32.
static mf_dtype parameter_dtype(mf_meta_call *call, int row) {
    mf_dtype dtype = mf_meta_tensor(call, SRC)->dtype;
    int weight = layer_parameters[row].norm_weight;
    bool is_mixed = weight && mf_meta_tensor(call, FIRST_PARAMETER + weight)->dtype == MF_F32;
    return is_mixed && mf_dtype_in(dtype, MF_SET_HALVES) ? MF_F32 : dtype;
}

static mf_status check_layer_parameters(mf_meta_call *call) {
    const mf_fake_tensor *first = mf_meta_tensor(call, FIRST_PARAMETER);
    mf_size width = mf_meta_size(call, EMBED_DIM);
    mf_size tokens = mf_meta_product(mf_meta_tensor(call, SRC)->sizes, 2);
    mf_size sizes[] = {[EMBEDDED] = width,
                       [TRIPLED] = mf_size_mul(width, mf_int(3)),
                       [HIDDEN] = mf_meta_size_at(first, 0)};
    for (int i = 0; i < MF_COUNT(layer_parameters); i++) {
        const mf_fake_tensor *tensor = mf_meta_tensor(call, FIRST_PARAMETER + i);
        int rows = layer_parameters[i].rows, columns = layer_parameters[i].columns;
        mf_meta_shape shape = {columns == NO_DIM ? 1 : 2, {sizes[rows], sizes[columns]}};
        if (layer_parameters[i].broadcasts)
            MF_TRY(mf_meta_expect_expandable(call, layer_parameters[i].name, tensor,
                                             (mf_meta_shape){2, {tokens, sizes[rows]}}));
        else
            MF_TRY(mf_meta_expect_shape(call, layer_parameters[i].name, tensor, shape));
        if (!layer_parameters[i].any_dtype)
            MF_TRY(mf_meta_expect_dtype(call, layer_parameters[i].name, tensor,
                                        parameter_dtype(call, i)));
    }
    return MF_OK;
}

// `mask_type` 0 is an attention mask, 1 a key padding mask, and 2 a full mask (masked_softmax_cpu).
static mf_status check_layer_mask(mf_meta_call *call) {
    const mf_fake_tensor *src = mf_meta_tensor(call, SRC);
    mf_size batch = src->sizes[0], length = src->sizes[1];
    const mf_meta_shape by_type[] = {{2, {length, length}},
                                     {2, {batch, length}},
                                     {4, {batch, mf_meta_size(call, HEADS), length, length}}};
    const mf_fake_tensor *mask = mf_meta_tensor(call, LAYER_MASK);
    if (mask->rank == 4) // eager treats a 4-D mask as type 2, whatever mask_type says
        return mf_meta_expect_shape(call, "mask", mask, by_type[2]);
    int64_t type = mf_meta_given(call, MASK_TYPE) ? mf_meta_int(call, MASK_TYPE) : 2;
    if (type < 0 || type >= MF_COUNT(by_type))
        return mf_meta_invalid(call, "mask_type must be 0, 1 or 2");
    return mf_meta_expect_shape(call, "mask", mask, by_type[type]);
}

// Models transformer_encoder_layer_forward, which clones an empty input with no checks.
static mf_status encoder_layer(mf_meta_call *call) {
    const mf_fake_tensor *src = mf_meta_tensor(call, SRC);
    if (mf_meta_skips_if_empty(call, src))
        return mf_meta_return_like(call, src->dtype, src, MF_PRESERVE_FORMAT);
    int64_t heads = mf_meta_int(call, HEADS);
    MF_TRY(mf_meta_check_dtype(call, src->dtype));
    MF_TRY(mf_meta_expect_rank(call, "src", src, 3));
    MF_TRY(mf_meta_expect_size(call, "src", src, 2, mf_meta_size(call, EMBED_DIM)));
    if (heads < 1 || mf_meta_int(call, EMBED_DIM) % heads)
        return mf_meta_invalid(call, "embed_dim does not split into %s heads",
                               mf_meta_size_text(call, mf_int(heads)));
    MF_TRY(check_layer_parameters(call));
    if (mf_meta_given(call, LAYER_MASK))
        MF_TRY(check_layer_mask(call));
    return mf_meta_return_like(call, src->dtype, src, MF_CONTIGUOUS_FORMAT);
}

static const char attention_parameters[] =
    "query key value attn_mask dropout_p grad_out out logsumexp is_causal scale";

const mf_meta_op mf_meta_attention_ops[] = {
    {"_scaled_dot_product_flash_attention_for_cpu", attention_parameters, flash_attention,
     MF_META_FLOATS},
    {"_scaled_dot_product_flash_attention_for_cpu_backward", attention_parameters,
     flash_attention_backward, MF_META_FLOATS},
    {"_transformer_encoder_layer_fwd",
     "src embed_dim num_heads mask mask_type ffn_weight_1 ffn_bias_1 ffn_weight_2 ffn_bias_2 "
     "qkv_weight qkv_bias proj_weight proj_bias norm_weight_1 norm_bias_1 norm_weight_2 "
     "norm_bias_2 use_gelu norm_first eps",
     encoder_layer, MF_META_FLOATS},
    {0},
};
