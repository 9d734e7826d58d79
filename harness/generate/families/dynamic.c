// Generators for ops whose results have sizes or values that only the data can tell.
#include "harness/generate/families/generators.h"

// Puts a tensor that often has zeros and repeated values. The default contents have no zero, so
// they would make every data-dependent size the largest possible.
static mf_shape put_varied(mf_builder *b, int min_rank) {
    mf_shape shape = mf_pick_shape(b, min_rank, MF_MAX_RANK);
    if (b->tensor_count == 0 && mf_chance(b, 50))
        mf_put_indices(b, "self", b->dtype, shape, mf_rng_between(b->rng, 1, 3));
    else
        mf_put_first(b, shape);
    return shape;
}

static void nonzero(mf_builder *b) {
    int rank = put_varied(b, 0).rank;
    mf_state_result(b, 0, MF_I64, (mf_shape){2, {mf_draw_size(b->rng), rank}});
}

static void unique(mf_builder *b) {
    bool has_dim = mf_wants(b, "dim");
    int rank = put_varied(b, has_dim).rank;
    if (has_dim)
        mf_put_dim(b, "dim", rank);
    mf_state_result(b, 0, b->dtype, (mf_shape){1, {0}});
    mf_state_result(b, 1, MF_I64, (mf_shape){1, {0}});
    mf_state_result(b, 2, MF_I64, (mf_shape){1, {0}});
}

static void masked_select(mf_builder *b) {
    mf_shape full = mf_pick_shape(b, 0, MF_MAX_RANK);
    mf_put_first(b, mf_chance(b, 65) ? full : mf_draw_broadcastable(b->rng, &full));
    mf_put_broadcastable(b, "mask", mf_pick_dtype(b, MF_SET_BOOL), full);
}

static void item(mf_builder *b) {
    mf_shape shape = mf_pick_shape(b, 0, 2);
    if (!mf_break_rule(b))
        shape.sizes[0] = shape.sizes[1] = 1;
    // Small integers are favoured, since later calls can use them as sizes and indices.
    if (b->tensor_count == 0 && mf_chance(b, 50))
        mf_put_indices(b, "self", mf_pick_dtype(b, MF_INDICES), shape, 5);
    else
        mf_put_first(b, shape);
}

static void bincount(mf_builder *b) {
    mf_shape shape = mf_pick_shape(b, 1, 1);
    mf_put_indices(b, "self", b->dtype, shape, mf_rng_between(b->rng, 1, 6));
    mf_dtype sums = MF_I64;
    if (mf_wants(b, "weights")) {
        mf_dtype weights = mf_pick_dtype(b, MF_ORDERED);
        mf_put_tensor(b, "weights", weights, shape);
        sums = weights == MF_F32 ? MF_F32 : MF_F64;
    }
    mf_put_int(b, "minlength", mf_chance(b, 50) ? 0 : mf_pick_size(b));
    mf_state_result(b, 0, sums, (mf_shape){1, {0}});
}

static void repeat_interleave(mf_builder *b) {
    int64_t count = mf_pick_size(b), total = 0;
    if (mf_parameter_of(b, "self")) {
        mf_shape self = mf_put_self(b, 1, 4);
        count =
            mf_wants(b, "dim") ? self.sizes[mf_put_dim(b, "dim", self.rank)] : mf_shape_numel(self);
    }
    if (mf_takes_tensor(b, "repeats")) {
        mf_dtype dtype = mf_pick_dtype(b, MF_INDICES);
        mf_scalar *contents =
            mf_state_contents(b, mf_put_input(b, "repeats", dtype, (mf_shape){1, {count}}));
        for (int64_t i = 0; i < count; i++) {
            contents[i] = mf_convert(dtype, mf_scalar_int(mf_rng_below(b->rng, 4)));
            total += mf_scalar_to_int(contents[i]);
        }
        mf_state_result(b, 0, mf_parameter_of(b, "self") ? b->dtype : dtype,
                        (mf_shape){1, {total}});
    } else {
        int64_t each = mf_pick_between(b, 0, 3);
        mf_put_int(b, "repeats", each);
        total = each * count;
    }
    if (mf_wants(b, "output_size"))
        mf_put_int(b, "output_size", total + mf_break_rule(b));
}

static void pack_padded_sequence(mf_builder *b) {
    mf_shape input = mf_pick_nonempty(b, mf_pick_shape(b, 2, 4), 0);
    mf_put_first(b, input);
    bool batch_first = mf_put_flag(b, "batch_first");
    int64_t batch = input.sizes[!batch_first], length = input.sizes[batch_first];
    mf_scalar *lengths =
        mf_state_contents(b, mf_put_input(b, "lengths", MF_I64, (mf_shape){1, {batch}}));
    for (int64_t i = 0; i < batch; i++) {
        if (mf_chance(b, 50))
            length = mf_rng_between(b->rng, 1, length);
        lengths[i] = mf_scalar_int(length);
    }
    mf_state_result(b, 1, MF_I64, (mf_shape){1, {0}});
}

static void put_offsets(mf_builder *b, mf_value offsets) {
    mf_value list = mf_value_list(b->maker->arena, 1);
    list.items[0] = offsets;
    mf_put(b, "offsets", list);
}

static void jagged_to_padded(mf_builder *b) {
    int64_t total = mf_put_self(b, 1, 4).sizes[0], rows = mf_pick_between(b, 1, 4);
    put_offsets(b, mf_pick_offsets(b, MF_I64, rows + 1, total, true));
    mf_put_int(b, "max_lengths", mf_pick_size(b));
    mf_put_real_between(b, "padding_value", -1, 2);
}

static void padded_to_jagged(mf_builder *b) {
    mf_shape dense = mf_put_self(b, 2, 4);
    mf_value ref;
    mf_scalar *offsets =
        mf_state_contents(b, mf_pick_input(b, MF_I64, (mf_shape){1, {dense.sizes[0] + 1}}, &ref));
    offsets[0] = mf_scalar_int(0);
    for (int64_t i = 0; i < dense.sizes[0]; i++)
        offsets[i + 1] =
            mf_scalar_int(offsets[i].integer + mf_rng_between(b->rng, 0, dense.sizes[1]));
    put_offsets(b, ref);
    if (mf_wants(b, "total_L"))
        mf_put_int(b, "total_L", offsets[dense.sizes[0]].integer + mf_break_rule(b));
}

const mf_generator mf_dynamic_generators[] = {
    {"bincount", bincount, MF_SET_INTS},
    {"item", item, MF_ANY},
    {"_jagged_to_padded_dense_forward", jagged_to_padded, MF_ORDERED},
    {"_local_scalar_dense", item, MF_ANY},
    {"masked_select", masked_select, MF_COMMON},
    {"nonzero", nonzero, MF_SET_BUILTIN},
    {"nonzero_numpy", nonzero, MF_SET_BUILTIN},
    {"_pack_padded_sequence", pack_padded_sequence, MF_COMMON},
    {"_padded_dense_to_jagged_forward", padded_to_jagged, MF_COMMON},
    {"repeat_interleave", repeat_interleave, MF_COMMON},
    {"_unique2", unique, MF_ORDERED},
    {"unique_consecutive", unique, MF_ORDERED},
    {"unique_dim", unique, MF_ORDERED},
    {0},
};
