// Generators for softmax, normalisation, attention and gated activations.
#include "harness/generate/families/generators.h"

static void softmax(mf_builder *b) {
    mf_shape shape = mf_put_self(b, 0, MF_MAX_RANK);
    mf_put_dim(b, "dim", shape.rank);
    mf_put(b, "half_to_float", mf_value_bool(mf_break_rule(b))); // the CPU refuses true
    mf_put_tensor(b, "output", b->dtype, shape);
    mf_put_dtype(b, "dtype", b->dtypes, b->dtype);
    mf_put_dtype(b, "input_dtype", MF_DTYPE_BIT(b->dtype), b->dtype);
}

static void glu(mf_builder *b) {
    mf_shape self = mf_pick_shape(b, 1, MF_MAX_RANK);
    int dim = mf_put_dim(b, "dim", self.rank);
    if (!mf_break_rule(b))
        self.sizes[dim] += self.sizes[dim] % 2;
    mf_shape half = mf_shape_with(self, dim, self.sizes[dim] / 2);
    mf_put_tensor(b, "self", b->dtype, self);
    mf_put_tensor(b, "grad_output", b->dtype, half);
    mf_state_result(b, 0, b->dtype, mf_parameter_of(b, "grad_output") ? self : half);
}

static void prelu(mf_builder *b) {
    mf_shape self = mf_put_self(b, 0, MF_MAX_RANK), weight = {1, {mf_shape_at(self, 1)}};
    if (mf_chance(b, 35))
        weight = (mf_shape){mf_chance(b, 60), {1}};
    mf_put_tensor(b, "weight", b->dtype, weight);
}

// Half-precision inputs may have f32 parameters and statistics.
static mf_dtype pick_parameter_dtype(mf_builder *b) {
    return mf_dtype_in(b->dtype, MF_SET_HALVES) && mf_chance(b, 40) ? MF_F32 : b->dtype;
}

static void put_affine(mf_builder *b, mf_dtype dtype, mf_shape shape) {
    if (mf_wants(b, "weight"))
        mf_put_tensor(b, "weight", dtype, shape);
    if (mf_wants(b, "bias"))
        mf_put_tensor(b, "bias", dtype, shape);
    mf_put_real(b, "eps", mf_chance(b, 70) ? 1e-5 : 0.5);
}

// Puts the extra arguments of a backward op, and states the results. After the first, a forward op
// returns statistics, and a backward op the gradients of the parameters.
static void put_statistics(mf_builder *b, mf_shape input, mf_dtype dtype, mf_shape statistics,
                           mf_shape parameters) {
    mf_put_tensor(b, "grad_out", b->dtype, input);
    mf_put_tensor(b, "mean", dtype, statistics);
    mf_put_tensor(b, "rstd", dtype, statistics);
    mf_state_result(b, 0, b->dtype, input);
    for (int i = 1; i < 3; i++)
        mf_state_result(b, i, dtype, mf_parameter_of(b, "grad_out") ? parameters : statistics);
}

// Only a parameter that is given has a gradient.
static void put_output_mask(mf_builder *b) {
    static const char *const names[] = {"input", "weight", "bias"};
    if (!mf_parameter_of(b, "output_mask"))
        return;
    mf_value mask = mf_value_list(b->maker->arena, MF_COUNT(names));
    for (int i = 0; i < mask.count; i++)
        mask.items[i] = mf_value_bool(mf_chance(b, mf_is_left_out(b, names[i]) ? 5 : 75));
    mf_put(b, "output_mask", mask);
}

static void batch_norm(mf_builder *b) {
    mf_shape input = mf_pick_nonempty(b, mf_pick_shape(b, 2, 5), 0),
             channels = {1, {input.sizes[1]}};
    mf_put_tensor(b, "input", b->dtype, input);
    mf_dtype dtype = pick_parameter_dtype(b);
    put_affine(b, dtype, channels);
    bool training = true;
    if (mf_wants(b, "running_mean")) {
        mf_put_tensor(b, "running_mean", dtype, channels);
        mf_put_tensor(b, "running_var", dtype, channels);
        training = mf_chance(b, 50);
    }
    mf_put(b, "training", mf_value_bool(training && !mf_break_rule(b)));
    mf_put(b, "train", mf_value_bool(training));
    if (training || mf_wants(b, "save_mean")) {
        mf_put_tensor(b, "save_mean", dtype, channels);
        mf_put_tensor(b, "save_invstd", dtype, channels);
    }
    mf_put_real_between(b, "momentum", 0, 1);
    put_statistics(b, input, dtype, channels, channels);
}

static void group_norm(mf_builder *b) {
    mf_shape input = mf_pick_nonempty(b, mf_pick_shape(b, 2, 5), 1),
             channels = {1, {input.sizes[1]}};
    int64_t groups = mf_pick_divisor(b, input.sizes[1]);
    mf_put_tensor(b, "input", b->dtype, input);
    mf_dtype dtype = pick_parameter_dtype(b);
    put_affine(b, dtype, channels);
    mf_put_int(b, "N", input.sizes[0]);
    mf_put_int(b, "C", input.sizes[1]);
    mf_put_int(b, "HxW", mf_shape_product(input, 2, input.rank));
    mf_put_int(b, "group", groups);
    put_statistics(b, input, dtype, (mf_shape){2, {input.sizes[0], groups}}, channels);
    put_output_mask(b);
}

static void layer_norm(mf_builder *b) {
    mf_shape input = mf_pick_shape(b, 1, 5), statistics = input;
    int first = mf_chance(b, 50) ? input.rank - 1 : mf_rng_below(b->rng, input.rank);
    mf_shape normalized = mf_shape_slice(input, first, input.rank);
    for (int i = first; i < input.rank; i++)
        statistics.sizes[i] = 1;
    mf_put_tensor(b, "input", b->dtype, input);
    mf_put_shape(b, "normalized_shape", normalized);
    mf_dtype dtype = pick_parameter_dtype(b);
    put_affine(b, dtype, normalized);
    put_statistics(b, input, dtype, statistics, normalized);
    put_output_mask(b);
}

// The kernels read memory in order, so an operand that overlaps itself would be read out of bounds.
static void weight_norm(mf_builder *b) {
    mf_shape v = mf_pick_nonempty(b, mf_pick_shape(b, 1, 4), 0), g = v;
    int dim = mf_break_rule(b) ? 1 : mf_chance(b, 50) ? 0 : v.rank - 1;
    for (int i = 0; i < g.rank; i++)
        g.sizes[i] = i == dim ? v.sizes[i] : 1;
    mf_put_int(b, "dim", dim);
    if (!mf_parameter_of(b, "grad_w")) {
        mf_put_input(b, "v", b->dtype, v);
        mf_put_input(b, "g", b->dtype, g);
        return;
    }
    mf_put_input(b, "grad_w", b->dtype, v);
    mf_put_contiguous(b, "saved_v", b->dtype, v);
    mf_put_contiguous(b, "saved_g", b->dtype, g);
    mf_put_contiguous(b, "saved_norms", b->dtype == MF_F64 ? MF_F64 : MF_F32, g);
}

static void attention(mf_builder *b) {
    enum { HEADS = 1, LENGTH = 2, FEATURES = 3 };
    mf_shape query = mf_pick_nonempty(b, mf_pick_shape(b, 4, 4), 1), key = query;
    if (mf_chance(b, 60))
        key.sizes[LENGTH] = mf_pick_nonzero(b, mf_min(mf_pick_size(b), 4));
    if (mf_chance(b, 20))
        key.sizes[HEADS] = mf_pick_divisor(b, query.sizes[HEADS]);
    mf_put_tensor(b, "query", b->dtype, query);
    mf_put_tensor(b, "key", b->dtype, key);
    mf_put_tensor(b, "value", b->dtype, key);
    mf_put_tensor(b, "grad_out", b->dtype, query);
    mf_put_tensor(b, "out", b->dtype, query);
    mf_put_tensor(b, "logsumexp", b->dtype == MF_F64 ? MF_F64 : MF_F32,
                  mf_shape_without(query, FEATURES));
    mf_put_real(b, "dropout_p", mf_break_rule(b) ? 0.5 : 0);
    if (mf_wants(b, "attn_mask")) {
        mf_shape mask = mf_shape_with(query, FEATURES, key.sizes[LENGTH]);
        for (int i = 0; i < mask.rank; i++)
            mask.sizes[i] = mf_chance(b, 25) ? 1 : mask.sizes[i];
        mask = mf_shape_slice(mask, mf_chance(b, 35) ? LENGTH : 0, mask.rank);
        mf_put_tensor(b, "attn_mask", pick_parameter_dtype(b), mask);
    }
    mf_put_real_between(b, "scale", 0.25, 1);
}

static void put_linear(mf_builder *b, const char *weight, const char *bias, int64_t inputs,
                       int64_t outputs) {
    mf_put_tensor(b, weight, b->dtype, (mf_shape){2, {outputs, inputs}});
    mf_put_tensor(b, bias, b->dtype, (mf_shape){1, {outputs}});
}

static void encoder_layer(mf_builder *b) {
    static const char *const norms[] = {"norm_weight_1", "norm_bias_1", "norm_weight_2",
                                        "norm_bias_2"};
    mf_shape source = mf_pick_nonempty(b, mf_pick_shape(b, 3, 3), 0);
    int64_t length = source.sizes[1], width = source.sizes[2], hidden = mf_pick_between(b, 1, 3);
    mf_put_first(b, source);
    mf_put_int(b, "embed_dim", width);
    int64_t heads = mf_pick_divisor(b, width);
    mf_put_int(b, "num_heads", heads);
    put_linear(b, "qkv_weight", "qkv_bias", width, 3 * width);
    put_linear(b, "proj_weight", "proj_bias", width, width);
    put_linear(b, "ffn_weight_1", "ffn_bias_1", width, hidden);
    put_linear(b, "ffn_weight_2", "ffn_bias_2", hidden, width);
    for (int i = 0; i < MF_COUNT(norms); i++)
        mf_put_tensor(b, norms[i], b->dtype, (mf_shape){1, {width}});
    mf_put_real(b, "eps", 1e-5);
    if (mf_wants(b, "mask")) {
        const mf_shape by_type[] = {{2, {length, length}},
                                    {2, {source.sizes[0], length}},
                                    {4, {source.sizes[0], heads, length, length}}};
        int type = mf_rng_below(b->rng, MF_COUNT(by_type));
        mf_put_tensor(b, "mask", MF_B8, by_type[type]);
        if (type < 2 || mf_wants(b, "mask_type"))
            mf_put_int(b, "mask_type", type);
    }
}

const mf_generator mf_norm_generators[] = {
    {"batch_norm", batch_norm, MF_SET_FLOATS},
    {"glu", glu, MF_SET_FLOATS},
    {"glu_backward", glu, MF_WIDE_FLOATS},
    {"_log_softmax", softmax, MF_SET_FLOATS},
    {"_log_softmax_backward_data", softmax, MF_SET_FLOATS},
    {"native_batch_norm", batch_norm, MF_SET_FLOATS},
    {"native_batch_norm_backward", batch_norm, MF_SET_FLOATS},
    {"_native_batch_norm_legit", batch_norm, MF_SET_FLOATS},
    {"_native_batch_norm_legit_functional", batch_norm, MF_SET_FLOATS},
    {"_native_batch_norm_legit_no_training", batch_norm, MF_SET_FLOATS},
    {"native_group_norm", group_norm, MF_SET_FLOATS},
    {"native_group_norm_backward", group_norm, MF_SET_FLOATS},
    {"native_layer_norm", layer_norm, MF_SET_FLOATS},
    {"native_layer_norm_backward", layer_norm, MF_SET_FLOATS},
    {"prelu", prelu, MF_SET_FLOATS},
    {"_safe_softmax", softmax, MF_SET_FLOATS},
    {"_scaled_dot_product_flash_attention_for_cpu", attention, MF_SET_FLOATS},
    {"_scaled_dot_product_flash_attention_for_cpu_backward", attention, MF_SET_FLOATS},
    {"_softmax", softmax, MF_SET_FLOATS},
    {"_softmax_backward_data", softmax, MF_SET_FLOATS},
    {"_transformer_encoder_layer_fwd", encoder_layer, MF_SET_FLOATS},
    {"_weight_norm_interface", weight_norm, MF_SET_FLOATS},
    {"_weight_norm_interface_backward", weight_norm, MF_SET_FLOATS},
    {0},
};
