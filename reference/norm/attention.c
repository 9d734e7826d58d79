// Scaled dot-product attention and its gradients, which model
// _scaled_dot_product_flash_attention_cpu and its backward function. Operands are [batch, heads,
// length, features].
#include "reference/common/product.h"
#include "reference/families.h"
#include "reference/norm/doubles.h"

enum { BATCH, HEADS, LENGTH, FEATURES };

typedef struct attention {
    const mf_tensor *query, *key, *value, *mask;
    bool is_causal;
    double scale;
    // These are f64 copies with one matrix per query head: [batch * heads, length, features].
    mf_tensor *queries, *keys, *values;
} attention;

static double *doubles_of(const mf_tensor *matrices) {
    return mf_real_address(matrices, 0);
}

// Selects the head that goes with a query head. In grouped-query attention, several query heads
// share one head of the keys and values.
static mf_tensor head_of(const attention *a, const mf_tensor *tensor, int64_t matrix) {
    int64_t heads = a->query->sizes[HEADS], group_size = heads / tensor->sizes[HEADS];
    mf_tensor item = mf_real_selected(tensor, BATCH, matrix / heads);
    return mf_real_selected(&item, 0, matrix % heads / group_size);
}

static mf_status stack_heads(mf_frame *frame, const attention *a, const mf_tensor *tensor,
                             mf_tensor **matrices) {
    int64_t count = a->query->sizes[BATCH] * a->query->sizes[HEADS];
    MF_TRY(mf_real_new(frame, MF_F64,
                       (mf_real_shape){3, {count, tensor->sizes[LENGTH], tensor->sizes[FEATURES]}},
                       matrices));
    for (int64_t i = 0; i < count; i++) {
        mf_tensor matrix = mf_real_selected(*matrices, 0, i), head = head_of(a, tensor, i);
        mf_real_copy(&matrix, &head);
    }
    return MF_OK;
}

// Reverses stack_heads by adding into `tensor`, so a shared head gets the sum of its matrices.
static void unstack_heads(const attention *a, const mf_tensor *matrices, const mf_tensor *tensor) {
    for (int64_t i = 0; i < matrices->sizes[0]; i++) {
        mf_tensor matrix = mf_real_selected(matrices, 0, i), head = head_of(a, tensor, i);
        mf_real_add_to(&head, &matrix);
    }
}

static mf_status check_operand(mf_frame *frame, const attention *a, const char *name,
                               const mf_tensor *tensor) {
    MF_TRY(mf_real_check_rank(frame, name, tensor, 4));
    MF_TRY(mf_real_check_same_dtype(frame, a->query, tensor));
    MF_REAL_CHECK(frame, tensor->sizes[FEATURES] == a->query->sizes[FEATURES],
                  "`%s` must have as many features as the query", name);
    return MF_OK;
}

static mf_real_shape scores_shape(const attention *a) {
    mf_real_shape shape = mf_real_shape_of(a->query);
    shape.sizes[FEATURES] = a->value->sizes[LENGTH];
    return shape;
}

// A mask with no elements counts as none.
static mf_status read_mask(mf_frame *frame, attention *a) {
    mf_real_shape shape = scores_shape(a);
    mf_tensor scores = mf_real_describe(MF_F64, &shape);
    MF_REAL_CHECK(frame, a->mask->rank == 2 || a->mask->rank == 4,
                  "the mask must have rank 2 or 4, not %d", a->mask->rank);
    if (a->mask->dtype != MF_F32)
        MF_TRY(mf_real_check_same_dtype(frame, a->query, a->mask));
    if (mf_real_is_empty(a->mask))
        a->mask = NULL;
    return a->mask ? mf_real_check_broadcasts_to(frame, a->mask, &scores) : MF_OK;
}

// `operands` points to query, key and value; `options` to dropout_p, is_causal, attn_mask and
// scale.
static mf_status read_attention(mf_frame *frame, const mf_value *operands, const mf_value *options,
                                attention *a) {
    *a = (attention){operands[0].tensor, operands[1].tensor, operands[2].tensor,
                     mf_real_tensor_or_null(&options[2]), options[1].boolean};
    MF_TRY(mf_real_check_dtype(frame, a->query->dtype, MF_SET_FLOATS));
    MF_TRY(check_operand(frame, a, "query", a->query));
    MF_TRY(check_operand(frame, a, "key", a->key));
    MF_TRY(check_operand(frame, a, "value", a->value));
    if (a->mask)
        MF_TRY(read_mask(frame, a));

    const int64_t *query = a->query->sizes, *key = a->key->sizes;
    MF_REAL_CHECK_DEFINED(frame, key[HEADS] > 0, "keys with 0 heads");
    MF_REAL_CHECK_DEFINED(frame,
                          mf_real_same_shape(a->key, a->value) && key[BATCH] == query[BATCH] &&
                              query[HEADS] % key[HEADS] == 0,
                          "queries, keys and values that do not go together");
    a->scale = mf_value_is_none(&options[3]) ? 1 / sqrt((double)a->query->sizes[FEATURES])
                                             : options[3].real;
    MF_TRY(mf_real_check_elements(frame, mf_real_count(3, a->query->sizes)));
    MF_TRY(stack_heads(frame, a, a->query, &a->queries));
    MF_TRY(stack_heads(frame, a, a->key, &a->keys));
    return stack_heads(frame, a, a->value, &a->values);
}

static mf_status matmul(mf_frame *frame, mf_tensor a, mf_tensor b, mf_tensor **product) {
    return mf_real_product(frame, &a, &b, MF_F64, product);
}

static mf_tensor transposed(const mf_tensor *matrices) {
    return mf_real_transposed(matrices, 1, 2);
}

// Computes the scaled and masked scores, with one row per query and one column per key.
static mf_status compute_scores(mf_frame *frame, const attention *a, mf_tensor **scores) {
    mf_tensor by_head;
    MF_TRY(matmul(frame, *a->queries, transposed(a->keys), scores));
    MF_TRY(mf_real_reshape(frame, *scores, scores_shape(a), &by_head));
    MF_REAL_EACH(at, &by_head, a->mask) {
        bool is_future = a->is_causal && at->index[FEATURES] > at->index[LENGTH];
        double x = is_future ? -INFINITY : mf_real_get(at, 0).real * a->scale;
        mf_real_put(at, 0, mf_scalar_real(a->mask ? x + mf_real_get(at, 1).real : x));
    }
    return MF_OK;
}

// Eager allocates logsumexp and the gradients as [batch, length, heads, ...], and returns them
// transposed.
static mf_status new_length_major(mf_frame *frame, const mf_tensor *model, int rank, mf_dtype dtype,
                                  mf_tensor **result) {
    mf_tensor layout = mf_real_transposed(model, HEADS, LENGTH);
    layout.rank = rank;
    MF_TRY(mf_real_new_like(frame, &layout, dtype, MF_CONTIGUOUS_FORMAT, result));
    **result = mf_real_transposed(*result, HEADS, LENGTH);
    return MF_OK;
}

static bool has_positions(const attention *a) {
    return a->query->sizes[LENGTH] > 0 && a->key->sizes[LENGTH] > 0;
}

// A query that is masked from every key gets zeros.
static mf_status flash_attention(mf_frame *frame) {
    attention a;
    mf_tensor *weights, *attended, *output, *logsumexp;
    MF_REAL_CHECK(frame, frame->args[3].real == 0, "`dropout_p` must be 0 on the CPU");
    MF_TRY(read_attention(frame, frame->args, &frame->args[3], &a));
    MF_REAL_CHECK_DEFINED(frame, has_positions(&a), "queries or keys of length 0");
    MF_TRY(mf_real_new_like(frame, a.query, a.query->dtype, MF_PRESERVE_FORMAT, &output));
    MF_TRY(new_length_major(frame, a.query, 3, mf_real_compute_dtype(a.query->dtype), &logsumexp));
    MF_TRY(compute_scores(frame, &a, &weights));
    int64_t keys = weights->sizes[2];
    MF_REAL_EACH(at, logsumexp) {
        double *row = doubles_of(weights) + at->position * keys;
        double log_sum = mf_real_softmax(row, keys);
        if (log_sum == -INFINITY)
            memset(row, 0, (size_t)keys * sizeof *row);
        else
            mf_real_put(at, 0, mf_scalar_real(log_sum));
    }
    MF_TRY(matmul(frame, *weights, *a.values, &attended));
    unstack_heads(&a, attended, output);
    return mf_real_return_pair(frame, output, logsumexp);
}

// Eager transposes dims 1 and 2 of the gradient and of the forward op's results, and checks their
// ranks no further.
static mf_status check_saved(mf_frame *frame, const attention *a) {
    const mf_tensor *grad = frame->args[0].tensor, *output = frame->args[4].tensor;
    const mf_tensor *logsumexp = frame->args[5].tensor;
    MF_TRY(mf_real_check_same_dtype(frame, a->query, grad));
    MF_TRY(mf_real_check_same_dtype(frame, a->query, output));
    MF_REAL_CHECK(frame, logsumexp->dtype == mf_real_compute_dtype(a->query->dtype),
                  "`logsumexp` must have the dtype that the forward op gives it");
    MF_REAL_CHECK(frame, grad->rank >= 3 && output->rank >= 3 && logsumexp->rank >= 3,
                  "`grad_out`, `out` and `logsumexp` need rank 3 at least");
    MF_REAL_CHECK_DEFINED(frame, grad->rank == 4 && output->rank == 4 && logsumexp->rank == 3,
                          "a gradient or saved results of other ranks");
    return MF_OK;
}

static mf_status read_like_query(mf_frame *frame, const attention *a, int argument,
                                 mf_tensor **matrices) {
    const mf_tensor *tensor = frame->args[argument].tensor;
    MF_REAL_CHECK_DEFINED(frame, mf_real_same_shape(a->query, tensor),
                          "an output or a gradient of other sizes");
    return stack_heads(frame, a, tensor, matrices);
}

// Rebuilds the weights from the scores and the forward op's `logsumexp`.
static mf_status recompute_weights(mf_frame *frame, const attention *a, mf_tensor **weights) {
    const mf_tensor *logsumexp = frame->args[5].tensor;
    MF_REAL_CHECK_DEFINED(frame, mf_real_same_sizes(3, logsumexp->sizes, a->query->sizes),
                          "a `logsumexp` of other sizes");
    MF_TRY(compute_scores(frame, a, weights));
    int64_t keys = (*weights)->sizes[2];
    MF_REAL_EACH(at, logsumexp) {
        double *row = doubles_of(*weights) + at->position * keys;
        for (int64_t i = 0; i < keys; i++)
            row[i] = exp(row[i] - mf_real_get(at, 0).real);
    }
    return MF_OK;
}

// Turns the gradient of the weights into that of the unscaled scores.
static void softmax_backward(const attention *a, const mf_tensor *weights, const mf_tensor *grad,
                             const mf_tensor *output, const mf_tensor *grad_scores) {
    int64_t keys = weights->sizes[2], features = grad->sizes[2];
    for (int64_t row = 0; row < mf_real_numel(weights) / keys; row++) {
        double dot = 0;
        for (int64_t i = row * features; i < (row + 1) * features; i++)
            dot += doubles_of(grad)[i] * doubles_of(output)[i];
        for (int64_t i = row * keys; i < (row + 1) * keys; i++)
            doubles_of(grad_scores)[i] =
                a->scale * doubles_of(weights)[i] * (doubles_of(grad_scores)[i] - dot);
    }
}

// Without queries or without keys, the gradients are zeros.
static mf_status flash_attention_backward(mf_frame *frame) {
    attention a;
    mf_tensor *grad, *output, *weights, *grad_scores, *results[3];
    MF_TRY(read_attention(frame, &frame->args[1], &frame->args[6], &a));
    MF_TRY(check_saved(frame, &a));
    for (int i = 0; i < MF_COUNT(results); i++) {
        MF_TRY(new_length_major(frame, frame->args[1 + i].tensor, 4, a.query->dtype, &results[i]));
        frame->results[i] = mf_value_tensor(results[i]);
    }
    if (!has_positions(&a))
        return MF_OK;
    MF_TRY(read_like_query(frame, &a, 0, &grad));
    MF_TRY(read_like_query(frame, &a, 4, &output));
    MF_TRY(recompute_weights(frame, &a, &weights));
    MF_TRY(matmul(frame, *grad, transposed(a.values), &grad_scores));
    softmax_backward(&a, weights, grad, output, grad_scores);
    const mf_tensor factors[][2] = {{*grad_scores, *a.keys},
                                    {transposed(grad_scores), *a.queries},
                                    {transposed(weights), *grad}};
    for (int i = 0; i < MF_COUNT(factors); i++) {
        mf_tensor *product;
        MF_TRY(matmul(frame, factors[i][0], factors[i][1], &product));
        unstack_heads(&a, product, results[i]);
    }
    return MF_OK;
}

const mf_real_row mf_real_attention_rows[] = {
    {"_scaled_dot_product_flash_attention_for_cpu", flash_attention},
    {"_scaled_dot_product_flash_attention_for_cpu_backward", flash_attention_backward},
    {NULL},
};
