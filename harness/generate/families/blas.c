// Generators for matrix products.
#include "harness/generate/families/generators.h"

// Flags for the form of a product. A side that is not a matrix is a vector.
enum { LEFT_MATRIX = 1, RIGHT_MATRIX = 2, MATRICES = 3, BATCHED = 4, SUMS_BATCH = 8 };

// Puts [batch, m, k] and [batch, k, n], without the dims that the form lacks. Returns the shape of
// the product.
static mf_shape put_factors(mf_builder *b, int position, int form) {
    int batch_rank = form & BATCHED ? 1 : 0;
    // An earlier tensor may stand on either side.
    bool pick_left = mf_chance(b, 65);
    int rank = batch_rank + (form & (pick_left ? LEFT_MATRIX : RIGHT_MATRIX) ? 2 : 1);
    mf_shape picked = mf_pick_shape(b, rank, rank), batch = mf_shape_slice(picked, 0, batch_rank);
    int64_t first = picked.sizes[batch_rank], last = picked.sizes[rank - 1],
            other = mf_pick_size(b);
    // From 400 multiplications for each matrix of a batch, eager switches to BLAS.
    if (form & BATCHED && mf_chance(b, 8)) {
        first = 5;
        last = 8;
        other = mf_rng_between(b->rng, 9, 11);
    }
    int64_t k = pick_left ? last : first;
    mf_shape rows = {form & LEFT_MATRIX ? 1 : 0, {pick_left ? first : other}};
    mf_shape columns = {form & RIGHT_MATRIX ? 1 : 0, {pick_left ? other : last}};
    mf_put_tensor(b, mf_nth(b, position), b->dtype, mf_shape_append(mf_shape_join(batch, rows), k));
    mf_put_tensor(b, mf_nth(b, position + 1), b->dtype,
                  mf_shape_join(mf_shape_append(batch, k), columns));
    return mf_shape_join(form & SUMS_BATCH ? rows : mf_shape_join(batch, rows), columns);
}

static void product(mf_builder *b) {
    mf_state_result(b, 0, b->dtype, put_factors(b, 0, b->variant));
}

static void put_addend(mf_builder *b, mf_shape shape) {
    mf_put_first(b, b->in_place ? shape : mf_draw_broadcastable(b->rng, &shape));
    mf_put_number(b, "beta", b->dtype);
    mf_put_number(b, "alpha", b->dtype);
    mf_state_result(b, 0, b->dtype, shape);
}

static void add_product(mf_builder *b) {
    put_addend(b, put_factors(b, 1, b->variant));
}

// Unlike the other products, an outer product promotes, so its vectors may differ in dtype.
static mf_shape put_vectors(mf_builder *b, int position) {
    mf_shape shape = {2};
    for (int i = 0; i < 2; i++) {
        mf_shape vector = mf_pick_shape(b, 1, 1);
        mf_dtype_set lower = b->dtypes & mf_categories(MF_BOOLEAN, mf_category_of(b->dtype));
        mf_dtype dtype = mf_chance(b, 75) ? b->dtype : mf_pick_dtype(b, lower);
        mf_put_tensor(b, mf_nth(b, position + i), dtype, vector);
        shape.sizes[i] = vector.sizes[0];
    }
    return shape;
}

static void outer(mf_builder *b) {
    mf_state_result(b, 0, b->dtype, put_vectors(b, 0));
}

static void add_outer(mf_builder *b) {
    put_addend(b, put_vectors(b, 1));
}

static void matmul(mf_builder *b) {
    mf_shape left = mf_put_self(b, 1, 5), result = mf_shape_slice(left, 0, left.rank - 1);
    mf_shape right = {1, {left.sizes[left.rank - 1]}};
    if (mf_chance(b, 80)) {
        mf_shape left_batch = mf_shape_slice(left, 0, left.rank - 2), batch = left_batch;
        for (int i = 0; i < batch.rank; i++) {
            if (batch.sizes[i] == 1 && mf_chance(b, 40))
                batch.sizes[i] = 2;
        }
        if (mf_chance(b, 25))
            batch = mf_shape_insert(batch, 0, mf_pick_size(b));
        batch = mf_chance(b, 25) ? (mf_shape){0} : mf_draw_broadcastable(b->rng, &batch);
        int64_t columns = mf_pick_size(b);
        right = mf_shape_append(mf_shape_join(batch, right), columns);
        mf_shape rows = mf_shape_slice(result, left_batch.rank, result.rank);
        result =
            mf_shape_append(mf_shape_join(mf_shape_broadcast(left_batch, batch), rows), columns);
    }
    mf_put_tensor(b, "other", b->dtype, right);
    mf_state_result(b, 0, b->dtype, result);
}

static void linear(mf_builder *b) {
    mf_shape input = mf_put_self(b, 1, 5);
    mf_shape features = {mf_chance(b, 90)};
    features.sizes[0] = mf_pick_size(b);
    mf_put_tensor(b, "weight", b->dtype, mf_shape_append(features, input.sizes[input.rank - 1]));
    mf_shape result = mf_shape_join(mf_shape_slice(input, 0, input.rank - 1), features);
    if (features.rank > 0 && mf_wants(b, "bias"))
        mf_put_tensor(b, "bias", b->dtype,
                      mf_draw_broadcastable(b->rng, mf_chance(b, 85) ? &features : &result));
    mf_state_result(b, 0, b->dtype, result);
}

// Puts row-major or column-major matrices whose leading stride is a multiple of 16 bytes.
static void put_aligned(mf_builder *b, const char *name, mf_shape shape) {
    mf_input *input = mf_put_input(b, name, b->dtype, shape);
    int inner = shape.rank - 1 - mf_chance(b, 50), outer = 2 * shape.rank - 3 - inner;
    int64_t unit = mf_break_rule(b) ? 1 : 16 / mf_dtypes[b->dtype].size;
    int64_t leading = (shape.sizes[inner] / unit + 1) * unit;
    input->strides[0] = leading * shape.sizes[outer];
    input->strides[outer] = leading;
    input->strides[inner] = 1;
}

static void grouped_product(mf_builder *b) {
    mf_shape sizes = mf_pick_shape(b, 3, 3), groups = {1, {mf_pick_between(b, 0, 3)}};
    mf_shape left = mf_shape_slice(sizes, 0, 2), right = mf_shape_slice(sizes, 1, 3);
    bool cuts_left = mf_chance(b, 60), cuts_right = mf_chance(b, 40);
    put_aligned(b, "self", cuts_left ? left : mf_shape_join(groups, left));
    put_aligned(b, "mat2", cuts_right ? right : mf_shape_join(groups, right));
    if (cuts_left || cuts_right) {
        int64_t end = sizes.sizes[cuts_left && cuts_right ? 1 : cuts_left ? 0 : 2];
        mf_value ends = mf_pick_offsets(b, MF_I32, groups.sizes[0], end, true);
        b->c->inputs[ends.ref.index].strides[0] = 1 + mf_break_rule(b);
        mf_put(b, "offs", ends);
    }
    if (mf_break_rule(b))
        mf_put_tensor(b, "bias", b->dtype, mf_shape_slice(sizes, 2, 3));
    mf_put_dtype(b, "out_dtype", MF_DTYPE_BIT(b->dtype), b->dtype);
}

const mf_generator mf_blas_generators[] = {
    {"addbmm", add_product, MF_NUMBERS, MATRICES | BATCHED | SUMS_BATCH},
    {"addmm", add_product, MF_NUMBERS, MATRICES},
    {"addmv", add_product, MF_NUMBERS, LEFT_MATRIX},
    {"addr", add_outer, MF_COMMON},
    {"baddbmm", add_product, MF_NUMBERS, MATRICES | BATCHED},
    {"bmm", product, MF_NUMBERS, MATRICES | BATCHED},
    {"dot", product, MF_NUMBERS},
    {"_grouped_mm", grouped_product, MF_SET_HALVES | MF_DTYPE_BIT(MF_F32)},
    {"linear", linear, MF_NUMBERS},
    {"matmul", matmul, MF_NUMBERS},
    {"mm", product, MF_NUMBERS, MATRICES},
    {"mv", product, MF_NUMBERS, LEFT_MATRIX},
    {"outer", outer, MF_COMMON},
    {"vdot", product, MF_NUMBERS},
    {0},
};
