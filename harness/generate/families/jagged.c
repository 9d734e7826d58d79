// Generators for calls on jagged tensors.
#include "harness/generate/families/generators.h"
#include "harness/generate/families/jagged_rows.h"

static void pointwise(mf_builder *b) {
    if (b->in_place && !mf_dtype_in(b->dtype, MF_SET_FLOATS) && b->dtypes & MF_SET_FLOATS &&
        mf_chance(b, 70))
        b->dtype = mf_draw_dtype(b->maker, MF_SET_FLOATS);
    mf_rows r = mf_pick_rows(b, 1, MF_MAX_RANK);
    bool is_binary = mf_takes_tensor(b, mf_nth(b, 0)) && mf_takes_tensor(b, mf_nth(b, 1));
    int main = !mf_takes_tensor(b, mf_nth(b, 0)) || (is_binary && !b->in_place && mf_chance(b, 25));
    mf_put_jagged(b, mf_nth(b, main), &r, b->dtype, r.shape);
    if (is_binary)
        mf_put_other_operand(b, mf_nth(b, !main), &r, true);
    for (int i = 0; i < b->op->schema.argument_count; i++) {
        if (b->op->schema.arguments[i].type.base == MF_TYPE_SCALAR)
            mf_put_number(b, mf_nth(b, i), b->dtype);
    }
    mf_put_choice(b, "rounding_mode", (const char *const[]){"floor", "trunc", NULL});
    mf_put_int(b, "decimals", 1);
    mf_put_int(b, "n", 2);
}

static void construct(mf_builder *b) {
    mf_rows r = mf_pick_new_rows(b, 1, MF_MAX_RANK);
    mf_fill_jagged_call(b->args, &r, mf_pick_tensor(b, b->dtype, r.shape, false));
    b->assigned = UINT64_MAX; // the builder must not fill in the omitted arguments
}

// For ops on the whole tensor: copies, casts, constructors, full reductions and accessors.
static void whole(mf_builder *b) {
    mf_rows r = mf_put_jagged_self(b, 1);
    mf_dtype dtype = mf_put_dtype(b, "dtype", b->dtypes, b->dtype);
    mf_put_memory_format(b, r.shape.rank, true);
    mf_put_number(b, "value", dtype);
    mf_put_number(b, "fill_value", dtype);
    mf_put_int(b, "low", 0);
    mf_put_int(b, "high", 2);
    mf_put_real_between(b, "p", 0, 1);
    mf_put_real_between(b, "scale", 0, 2);
    mf_put_jagged(b, "mask", &r, MF_B8, r.shape);
    mf_put_jagged(b, "src", &r, b->dtype, r.shape);
    if (mf_parameter_of(b, "other"))
        mf_put_jagged(b, "other", &r, b->dtype, mf_pick_broadcastable(b, &r));
}

static void along_dim(mf_builder *b) {
    mf_rows r = mf_put_jagged_self(b, b->variant & (TAKES_BATCH | TAKES_RAGGED) ? 1 : 2);
    int64_t size = mf_rows_size(&r, mf_put_jagged_dim(b, "dim", &r)),
            part = mf_pick_between(b, 0, size);
    mf_put_int(b, "index", mf_pick_between(b, -size, size - 1));
    mf_put_int(b, "start", part);
    mf_put_int(b, "length", mf_pick_between(b, 0, size - part));
    if (mf_wants(b, "end"))
        mf_put_int(b, "end", mf_pick_between(b, -1, size + 1));
    mf_put_int(b, "step", mf_pick_between(b, 1, 2));
    mf_put_int(b, "split_size", mf_max(part, 1));
    mf_put_ints(b, "split_sizes", (const int64_t[]){part, size - part}, 2);
    mf_put_int(b, "chunks", mf_pick_between(b, 1, 3));
    mf_put(b, "half_to_float", mf_value_bool(false));
}

static void unbind(mf_builder *b) {
    mf_rows r = mf_put_jagged_self(b, 1);
    mf_put_int(b, "dim", mf_chance(b, 92) ? 0 : mf_draw_dim(b->rng, r.shape.rank + 1));
}

static void reduce(mf_builder *b) {
    if (!mf_parameter_of(b, "dim")) {
        whole(b);
        return;
    }
    mf_rows r = mf_put_jagged_self(b, 1);
    int first = mf_put_jagged_dim(b, "dim", &r);
    int64_t dims[3] = {first};
    int count = mf_chance(b, 70) ? 1 : mf_chance(b, 20) ? 0 : 2;
    if (count == 2 && first == r.dim) {
        dims[1] = 0;
        dims[2] = r.shape.rank;
        count += r.shape.rank > r.dim && mf_chance(b, 40);
    } else if (count == 2) {
        dims[1] = mf_rng_between(b->rng, r.dim + 1, r.shape.rank);
    }
    if (count != 1)
        mf_put_ints(b, "dim", dims, count);
    if (mf_chance(b, 25))
        mf_put_dtype(b, "dtype", b->dtypes, b->dtype);
}

static void transpose(mf_builder *b) {
    mf_rows r = mf_put_jagged_self(b, 1);
    mf_put_jagged_dim(b, "dim0", &r);
    mf_put_jagged_dim(b, "dim1", &r);
}

static void permute(mf_builder *b) {
    int rank = mf_put_jagged_self(b, 1).shape.rank + 1, first = !mf_break_rule(b);
    int64_t dims[MF_MAX_RANK + 1] = {0};
    for (int i = first; i < rank; i++) {
        int other = (int)mf_rng_between(b->rng, first, i);
        dims[i] = dims[other];
        dims[other] = i;
    }
    mf_put_ints(b, "dims", dims, rank);
}

// A case can only write -1 for the ragged size.
static void put_size(mf_builder *b, const mf_rows *r, mf_shape shape) {
    shape = mf_shape_with(shape, r->dim - 1, mf_break_rule(b) ? r->shape.sizes[r->dim - 1] : -1);
    mf_put_shape(b, "size", mf_shape_insert(shape, 0, mf_chance(b, 70) ? r->batch : -1));
}

static void view(mf_builder *b) {
    mf_rows r = mf_put_jagged_self(b, 1);
    int64_t inner = mf_shape_product(r.shape, 1, r.shape.rank), factor = mf_pick_divisor(b, inner);
    mf_shape shape =
        mf_chance(b, 50) ? (mf_shape){2, {0, inner}} : (mf_shape){3, {0, factor, inner / factor}};
    if (mf_chance(b, 20))
        shape.sizes[shape.rank - 1] = -1;
    put_size(b, &r, mf_chance(b, 20) ? r.shape : shape);
}

static void expand(mf_builder *b) {
    mf_rows r = mf_put_jagged_self(b, 1);
    mf_shape shape = r.shape;
    for (int i = r.dim; i < shape.rank; i++) {
        if (shape.sizes[i] == 1 || mf_chance(b, 20))
            shape.sizes[i] = shape.sizes[i] == 1 ? mf_pick_size(b) : -1;
    }
    put_size(b, &r, shape);
    mf_put(b, "implicit", mf_value_bool(mf_break_rule(b)));
}

static void join(mf_builder *b) {
    mf_rows r = mf_pick_rows(b, b->variant & ADDS_DIM ? 1 : 2, 5);
    int dim = mf_put_jagged_dim(b, "dim", &r);
    mf_value list = mf_value_list(b->maker->arena, (int)mf_rng_between(b->rng, 1, 3));
    for (int i = 0; i < list.count; i++) {
        bool varies = i > 0 && !(b->variant & ADDS_DIM) && dim != 0 && dim != r.dim;
        mf_shape shape =
            varies ? mf_shape_with(r.shape, dim - 1, mf_rng_below(b->rng, 3)) : r.shape;
        list.items[i] =
            i > 0 && mf_chance(b, 30) ? list.items[0] : mf_pick_jagged(b, &r, b->dtype, shape);
    }
    mf_put(b, "tensors", list);
}

static void where(mf_builder *b) {
    mf_rows r = mf_pick_new_rows(b, 1, MF_MAX_RANK);
    mf_put_jagged(b, "condition", &r, MF_B8, r.shape);
    mf_put_other_operand(b, "self", &r, false);
    mf_put_other_operand(b, "other", &r, false);
}

static void masked_select(mf_builder *b) {
    mf_rows r = mf_pick_new_rows(b, 1, mf_break_rule(b) ? 2 : 1);
    mf_put_jagged(b, "self", &r, b->dtype, r.shape);
    mf_put_jagged(b, "mask", &r, MF_B8, r.shape);
}

static mf_shape with_last(mf_shape shape, int64_t size) {
    return mf_shape_with(shape, shape.rank - 1, size);
}

static void linear(mf_builder *b) {
    bool backward = mf_parameter_of(b, "grad_output");
    mf_rows r = backward ? mf_pick_new_rows(b, 2, 4) : mf_pick_rows(b, 2, 4);
    int64_t features = mf_pick_size(b);
    mf_put_jagged(b, mf_nth(b, 0), &r, b->dtype, r.shape);
    mf_put_jagged(b, "grad_output", &r, b->dtype, with_last(r.shape, features));
    mf_put_tensor(b, "weight", b->dtype, (mf_shape){2, {features, mf_rows_size(&r, r.shape.rank)}});
    if (mf_wants(b, "bias"))
        mf_put_tensor(b, "bias", b->dtype, (mf_shape){1, {features}});
}

// Puts one matrix for all rows, or with `by_row` one for each row.
static void put_dense_factor(mf_builder *b, const char *name, const mf_rows *r, mf_shape matrix,
                             bool by_row) {
    mf_shape batch = mf_shape_insert(mf_shape_slice(r->shape, 0, r->shape.rank - 2), 0, r->batch);
    batch = r->dim < batch.rank ? mf_shape_with(batch, r->dim, 1) : batch;
    mf_put_tensor(b, name, b->dtype, by_row ? mf_shape_join(batch, matrix) : matrix);
}

static void matmul(mf_builder *b) {
    bool is_batched = mf_parameter_of(b, "mat2");
    const char *right = is_batched ? "mat2" : "other";
    mf_rows r = mf_pick_new_rows(b, 2, is_batched ? 2 : 4);
    int rank = r.shape.rank;
    int64_t m = r.shape.sizes[rank - 2], k = r.shape.sizes[rank - 1], n = mf_pick_size(b);
    bool by_row = is_batched || mf_chance(b, 40);
    if (r.dim == rank && !is_batched && (rank > 2 || mf_chance(b, 50))) {
        put_dense_factor(b, "self", &r, (mf_shape){2, {n, m}}, by_row);
        mf_put_jagged(b, right, &r, b->dtype, r.shape);
        mf_put_jagged(b, "grad", &r, b->dtype, mf_shape_with(r.shape, rank - 2, n));
        return;
    }
    mf_put_jagged(b, "self", &r, b->dtype, r.shape);
    if (r.dim == rank) {
        // The ragged dim is the one that the product sums over.
        r.dim = 1;
        mf_put_jagged(b, right, &r, b->dtype, (mf_shape){2, {k, n}});
        mf_put_tensor(b, "grad", b->dtype, (mf_shape){3, {r.batch, m, n}});
        return;
    }
    if (r.dim < rank - 1 && mf_chance(b, 50))
        mf_put_jagged(b, right, &r, b->dtype, with_last(mf_shape_with(r.shape, rank - 2, k), n));
    else
        put_dense_factor(b, right, &r, (mf_shape){2, {k, n}}, by_row);
    mf_put_jagged(b, "grad", &r, b->dtype, with_last(r.shape, n));
}

static void softmax_backward(mf_builder *b) {
    mf_rows r = mf_put_jagged_self(b, 1);
    mf_put_jagged(b, "output", &r, b->dtype, r.shape);
    mf_put_dim(b, "dim", r.shape.rank);
    mf_put(b, "input_dtype", mf_value_dtype(b->dtype));
}

static void layer_norm(mf_builder *b) {
    mf_rows r = mf_put_jagged_self(b, 2);
    int first = (int)mf_rng_between(b->rng, mf_min(r.dim, r.shape.rank - 1), r.shape.rank - 1);
    mf_shape normalized = mf_shape_slice(r.shape, first, r.shape.rank), statistics = r.shape;
    for (int i = first; i < r.shape.rank; i++)
        statistics.sizes[i] = 1;
    mf_put_shape(b, "normalized_shape", normalized);
    mf_put_real(b, "eps", 1e-5);
    if (mf_parameter_of(b, "grad_out"))
        mf_put_jagged(b, "input", &r, b->dtype, r.shape);
    mf_put_tensor(b, "mean", b->dtype, statistics);
    mf_put_tensor(b, "rstd", b->dtype, statistics);
    if (mf_parameter_of(b, "grad_out") || mf_chance(b, 60)) {
        mf_put_tensor(b, "weight", b->dtype, normalized);
        mf_put_tensor(b, "bias", b->dtype, normalized);
    }
}

static void embedding(mf_builder *b) {
    mf_rows r = mf_pick_new_rows(b, 1, 2);
    mf_shape table = {2, {mf_rng_between(b->rng, 1, 4)}};
    table.sizes[1] = mf_pick_size(b);
    mf_put(b, "indices",
           mf_wrap_in_rows(b, &r, mf_pick_indices(b, MF_I64, r.shape, 0, table.sizes[0] - 1)));
    mf_put_tensor(b, "weight", b->dtype, table);
    mf_put_jagged(b, "grad_output", &r, b->dtype, mf_shape_append(r.shape, table.sizes[1]));
    mf_put_int(b, "num_weights", table.sizes[0]);
    mf_put_int(b, "padding_idx", mf_pick_between(b, -1, 0));
}

// The convolution treats the ragged dim of the values as its batch.
static void convolution(mf_builder *b) {
    mf_shape shape = mf_pick_nonempty(b, mf_draw_shape(b->rng, 3, 4), 1), weight = shape;
    mf_rows r = mf_pick_rows_like(b, shape, 1);
    for (int i = 0; i < weight.rank; i++)
        weight.sizes[i] =
            i == 1 ? shape.sizes[1] : mf_rng_between(b->rng, 1, i ? shape.sizes[i] : 3);
    mf_put_jagged(b, "input", &r, b->dtype, r.shape);
    mf_put_tensor(b, "weight", b->dtype, weight);
    if (mf_wants(b, "bias"))
        mf_put_tensor(b, "bias", b->dtype, mf_shape_slice(weight, 0, 1));
    mf_put_int(b, "stride", mf_pick_between(b, 1, 2));
    mf_put_int(b, "padding", mf_pick_between(b, 0, 1));
    mf_put_int(b, "dilation", 1);
    mf_put(b, "transposed", mf_value_bool(false));
    mf_put_int(b, "output_padding", 0);
    mf_put_int(b, "groups", 1);
}

static void to_padded(mf_builder *b) {
    mf_rows r = mf_put_jagged_self(b, 1);
    mf_put_real_between(b, "padding", -1, 2);
    if (mf_wants(b, "output_size"))
        mf_put_shape(
            b, "output_size",
            mf_shape_insert(mf_shape_with(r.shape, r.dim - 1, mf_pick_size(b)), 0, r.batch));
}

static void from_padded(mf_builder *b) {
    enum { LONGEST_ROW = 3 };
    mf_rows r = mf_pick_new_rows(b, 1, 3), dummy = mf_pick_rows_like(b, (mf_shape){1}, 1);
    mf_shape padded = mf_shape_with(r.shape, r.dim - 1, LONGEST_ROW + mf_chance(b, 30));
    mf_put_tensor(b, "padded", b->dtype, mf_shape_insert(padded, 0, r.batch));
    mf_put(b, "offsets", r.offsets);
    mf_put_jagged(b, "dummy", &dummy, MF_F32, dummy.shape);
    mf_put_int(b, "ragged_idx", r.dim);
    if (mf_wants(b, "sum_S"))
        mf_put_int(b, "sum_S", mf_rows_size(&r, r.dim));
}

static void view_from_jagged(mf_builder *b) {
    mf_rows r = mf_pick_new_rows(b, 1, MF_MAX_RANK), dummy = mf_pick_rows_like(b, (mf_shape){1}, 1);
    mf_put_first(b, r.shape);
    mf_put(b, "offsets", r.offsets);
    mf_put_jagged(b, "dummy", &dummy, MF_F32, dummy.shape);
    mf_put(b, "lengths", r.lengths);
    mf_put_int(b, "ragged_idx", r.dim);
}

// An entry with no dtypes takes those of the op's dense generator.
const mf_generator mf_jagged_generators[] = {
    {"all", reduce, 0, TAKES_RAGGED},
    {"any", reduce, 0, TAKES_RAGGED},
    {"bmm", matmul, 0, NO_HOLES},
    {"cat", join},
    {"chunk", along_dim, 0, DEFAULT_ROWS | TAKES_BATCH},
    {"clone", whole},
    {"convolution", convolution, MF_SET_FLOATS, DEFAULT_ROWS},
    {"copy", whole},
    {"detach", whole},
    {"dim", whole},
    {"embedding", embedding, 0, DEFAULT_ROWS},
    {"embedding_dense_backward", embedding, 0, DEFAULT_ROWS},
    {"empty_like", whole},
    {"expand", expand},
    {"fill", whole},
    {"full_like", whole},
    {"is_contiguous", whole},
    {"is_non_overlapping_and_dense", whole},
    {"is_same_size", whole},
    {"linear", linear, 0, DEFAULT_ROWS},
    {"linear_backward", linear, MF_INEXACT, DEFAULT_ROWS},
    {"_log_softmax", along_dim},
    {"masked_select", masked_select, 0, DEFAULT_ROWS},
    {"matmul", matmul},
    {"matmul_backward", matmul, MF_SET_FLOATS, NO_HOLES},
    {"mean", reduce, 0, TAKES_RAGGED},
    {"narrow", along_dim, 0, DEFAULT_ROWS},
    {"native_dropout", whole, 0, DEFAULT_ROWS},
    {"native_dropout_backward", whole, 0, DEFAULT_ROWS},
    {"native_layer_norm", layer_norm},
    {"native_layer_norm_backward", layer_norm, 0, DEFAULT_ROWS},
    {"nested.jagged", construct},
    {"_nested_from_padded_tensor", from_padded, MF_ORDERED, NO_HOLES},
    {"_nested_get_lengths", whole},
    {"_nested_get_max_seqlen", whole},
    {"_nested_get_min_seqlen", whole},
    {"_nested_get_offsets", whole},
    {"_nested_get_ragged_idx", whole},
    {"_nested_get_values", whole},
    {"numel", whole},
    {"_nested_view_from_jagged", view_from_jagged},
    {"ones_like", whole},
    {"permute", permute, 0, NO_HOLES},
    {"prim.layout", whole},
    {"prod", reduce, 0, TAKES_RAGGED},
    {"rand_like", whole},
    {"randint_like", whole},
    {"select", along_dim, 0, TAKES_BATCH},
    {"slice", along_dim, 0, DEFAULT_ROWS},
    {"_softmax", along_dim, 0, TAKES_RAGGED},
    {"_softmax_backward_data", softmax_backward, 0, DEFAULT_ROWS},
    {"split", along_dim, 0, DEFAULT_ROWS},
    {"split_with_sizes", along_dim, 0, DEFAULT_ROWS},
    {"squeeze", along_dim, 0, DEFAULT_ROWS},
    {"stack", join, 0, ADDS_DIM},
    {"storage_offset", whole},
    {"sum", reduce, 0, TAKES_RAGGED},
    {"sym_is_contiguous", whole},
    {"sym_numel", whole},
    {"sym_size", along_dim, 0, TAKES_BATCH | TAKES_RAGGED},
    {"sym_storage_offset", whole},
    {"sym_stride", along_dim, 0, TAKES_BATCH | TAKES_RAGGED},
    {"to", whole},
    {"_to_copy", whole},
    {"to_padded_tensor", to_padded, MF_ORDERED, NO_HOLES},
    {"transpose", transpose, 0, TAKES_RAGGED},
    {"unbind", unbind},
    {"_unsafe_view", view, 0, DEFAULT_ROWS},
    {"unsqueeze", along_dim, 0, TAKES_RAGGED | ADDS_DIM},
    {"values", whole},
    {"view", view, 0, DEFAULT_ROWS},
    {"where", where},
    {"zero", whole},
    {"zeros_like", whole},
    {NULL, pointwise},
};
