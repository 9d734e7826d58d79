// A whole transformer encoder layer, which is one op in inference graphs. It models ATen's
// transformer_encoder_layer_forward.
#include "reference/common/product.h"
#include "reference/families.h"
#include "reference/norm/normalise.h"
#include "reference/pointwise/map.h"

// The positions of the op's arguments.
enum {
    SOURCE,
    EMBED_DIM,
    HEAD_COUNT,
    QKV,
    PROJECTION = QKV + 2, // each weight is followed by its bias
    USE_GELU = PROJECTION + 2,
    NORM_FIRST,
    EPS,
    FIRST_NORM,
    SECOND_NORM = FIRST_NORM + 2,
    LINEAR1 = SECOND_NORM + 2,
    LINEAR2 = LINEAR1 + 2,
    MASK = LINEAR2 + 2,
    MASK_TYPE
};

// Activations are matrices with one row per token. Each step replaces `*x`.
typedef mf_status step(mf_frame *frame, mf_tensor **x);

// An `outputs` of -1 takes any number.
static mf_status linear(mf_frame *frame, int argument, int64_t outputs, mf_tensor **x) {
    const mf_tensor *weight = frame->args[argument].tensor,
                    *bias = frame->args[argument + 1].tensor;
    const mf_parameter *names = &frame->op->schema.arguments[argument];
    outputs = outputs < 0 ? mf_real_size(weight, 0) : outputs;
    MF_TRY(mf_real_check_shape(frame, names[0].name, weight,
                               &(mf_real_shape){2, {outputs, (*x)->sizes[1]}}));
    MF_TRY(mf_real_check_same_dtype(frame, *x, weight));
    // Eager converts the dtype of the QKV bias but needs its exact shape. The other biases must
    // have the input's dtype, and may broadcast.
    mf_tensor *converted;
    MF_TRY(argument == QKV
               ? mf_real_check_shape(frame, names[1].name, bias, &(mf_real_shape){1, {outputs}})
               : mf_real_check_same_dtype(frame, *x, bias));
    MF_TRY(mf_real_clone(frame, bias, weight->dtype, MF_CONTIGUOUS_FORMAT, &converted));
    mf_tensor transposed = mf_real_transposed(weight, 0, 1), *product;
    MF_TRY(mf_real_product(frame, *x, &transposed, weight->dtype, &product));
    MF_TRY(mf_real_add(frame, mf_value_tensor(product), mf_value_tensor(converted), &product));
    return mf_real_clone(frame, product, weight->dtype, MF_CONTIGUOUS_FORMAT, x);
}

static mf_status normalise(mf_frame *frame, int argument, mf_tensor **x) {
    const mf_tensor *parameters[] = {frame->args[argument].tensor,
                                     frame->args[argument + 1].tensor};
    int64_t tokens = (*x)->sizes[0], width = (*x)->sizes[1];
    mf_real_norm norm = {*x, parameters[0], parameters[1], {tokens, width}, {width, 1}};
    mf_dtype dtype;
    for (int i = 0; i < MF_COUNT(parameters); i++)
        MF_TRY(mf_real_check_shape(frame, frame->op->schema.arguments[argument + i].name,
                                   parameters[i], &(mf_real_shape){1, {width}}));
    MF_TRY(mf_real_parameter_dtype(frame, *x, parameters, MF_COUNT(parameters), &dtype));
    MF_TRY(mf_real_compute_statistics(frame, &norm, frame->args[EPS].real));
    MF_TRY(mf_real_new_like(frame, *x, (*x)->dtype, MF_CONTIGUOUS_FORMAT, x));
    return mf_real_normalise(frame, &norm, *x);
}

// Makes the mask broadcast to [batch, heads, queries, keys], by the `mask_type` rules of
// masked_softmax_cpu.
static mf_status read_mask(mf_frame *frame, const mf_real_shape *scores, mf_tensor *mask) {
    enum { SRC_MASK, KEY_PADDING_MASK, FULL_MASK };
    const int64_t *sizes = scores->sizes, type = mf_real_int_or(&frame->args[MASK_TYPE], FULL_MASK);
    *mask = *frame->args[MASK].tensor;
    if (type == FULL_MASK || mask->rank != 2)
        return mf_real_check_shape(frame, "mask", mask, scores);
    MF_REAL_CHECK(frame, type == SRC_MASK || type == KEY_PADDING_MASK,
                  "`mask_type` must be 0, 1 or 2, not %" PRId64, type);
    MF_TRY(mf_real_check_shape(
        frame, "mask", mask,
        &(mf_real_shape){2, {sizes[type == KEY_PADDING_MASK ? 0 : 2], sizes[3]}}));
    for (int added = 0; type == KEY_PADDING_MASK && added < 2; added++)
        *mask = mf_real_unsqueezed(mask, 1);
    return MF_OK;
}

// Turns f64 scores of [batch * heads, queries, keys] into attention weights, in place.
static mf_status masked_softmax(mf_frame *frame, const mf_tensor *scores, int64_t heads,
                                double scale) {
    int64_t length = scores->sizes[1];
    mf_real_shape shape = {4, {scores->sizes[0] / heads, heads, length, length}};
    mf_tensor by_head, mask;
    bool has_mask = !mf_value_is_none(&frame->args[MASK]);
    MF_TRY(mf_real_reshape(frame, scores, shape, &by_head));
    if (has_mask)
        MF_TRY(read_mask(frame, &shape, &mask));
    MF_REAL_EACH(at, &by_head, has_mask ? &mask : NULL) {
        bool is_masked = has_mask && mf_scalar_to_bool(mf_real_get(at, 1));
        mf_real_put(at, 0, mf_scalar_real(is_masked ? -INFINITY : mf_real_get(at, 0).real * scale));
    }
    for (int64_t row = 0; row < mf_real_numel(scores); row += length)
        mf_real_softmax(mf_real_address(scores, row), length);
    return MF_OK;
}

static mf_status self_attention(mf_frame *frame, mf_tensor **x) {
    const int64_t *sizes = frame->args[SOURCE].tensor->sizes, batch = sizes[0], length = sizes[1];
    int64_t width = sizes[2], heads = mf_real_int(&frame->args[HEAD_COUNT]);
    MF_REAL_CHECK(frame, heads > 0 && width % heads == 0,
                  "%" PRId64 " features do not make %" PRId64 " heads", width, heads);
    MF_TRY(linear(frame, QKV, 3 * width, x));
    MF_TRY(mf_real_resize(frame, *x, (mf_real_shape){5, {batch, length, 3, heads, width / heads}}));
    mf_tensor parts[3], *scores, *attended;
    for (int i = 0; i < MF_COUNT(parts); i++) {
        mf_tensor part = mf_real_selected(*x, 2, i), by_head = mf_real_transposed(&part, 1, 2);
        MF_TRY(mf_real_reshape(frame, &by_head, (mf_real_shape){3, {batch * heads, length, -1}},
                               &parts[i]));
    }
    parts[1] = mf_real_transposed(&parts[1], 1, 2);
    MF_TRY(mf_real_product(frame, &parts[0], &parts[1], MF_F64, &scores));
    MF_TRY(masked_softmax(frame, scores, heads, sqrt((double)heads / (double)width)));
    MF_TRY(mf_real_product(frame, scores, &parts[2], MF_F64, &attended));
    MF_TRY(
        mf_real_resize(frame, attended, (mf_real_shape){4, {batch, heads, length, width / heads}}));
    mf_tensor by_token = mf_real_transposed(attended, 1, 2);
    MF_TRY(mf_real_clone(frame, &by_token, (*x)->dtype, MF_CONTIGUOUS_FORMAT, x));
    MF_TRY(mf_real_resize(frame, *x, (mf_real_shape){2, {batch * length, width}}));
    return linear(frame, PROJECTION, width, x);
}

static mf_status feed_forward(mf_frame *frame, mf_tensor **x) {
    int64_t width = (*x)->sizes[1];
    MF_TRY(linear(frame, LINEAR1, -1, x));
    MF_REAL_EACH(at, *x) {
        double y = mf_real_get(at, 0).real;
        double factor = frame->args[USE_GELU].boolean ? erfc(-y * M_SQRT1_2) / 2 : y > 0;
        mf_real_put(at, 0, mf_scalar_real(y * factor));
    }
    return linear(frame, LINEAR2, width, x);
}

static mf_status residual_block(mf_frame *frame, step *body, int norm, mf_tensor **x) {
    bool norm_first = frame->args[NORM_FIRST].boolean;
    mf_value residual = mf_value_tensor(*x);
    if (norm_first)
        MF_TRY(normalise(frame, norm, x));
    MF_TRY(body(frame, x));
    MF_TRY(mf_real_add(frame, mf_value_tensor(*x), residual, x));
    return norm_first ? MF_OK : normalise(frame, norm, x);
}

static mf_status encoder_layer(mf_frame *frame) {
    const mf_tensor *source = frame->args[SOURCE].tensor;
    mf_tensor tokens, *x = &tokens;
    if (mf_real_is_empty(source)) {
        MF_TRY(mf_real_clone(frame, source, source->dtype, MF_PRESERVE_FORMAT, &x));
        return mf_real_return(frame, x);
    }
    MF_TRY(mf_real_check_rank(frame, "src", source, 3));
    MF_TRY(mf_real_check_dtype(frame, source->dtype, MF_SET_FLOATS));
    MF_REAL_CHECK(frame, source->sizes[2] == mf_real_int(&frame->args[EMBED_DIM]),
                  "the last of the sizes %s must be `embed_dim`",
                  mf_real_show_shape(frame, source));
    MF_TRY(mf_real_reshape(frame, source, (mf_real_shape){2, {-1, source->sizes[2]}}, &tokens));
    MF_TRY(residual_block(frame, self_attention, FIRST_NORM, &x));
    MF_TRY(residual_block(frame, feed_forward, SECOND_NORM, &x));
    MF_TRY(mf_real_resize(frame, x, mf_real_shape_of(source)));
    return mf_real_return(frame, x);
}

const mf_real_row mf_real_encoder_rows[] = {
    {"_transformer_encoder_layer_fwd", encoder_layer},
    {NULL},
};
