#include "harness/generate/families/jagged_rows.h"

#include "core/tensor/jagged.h"

static void pick_lengths(mf_builder *b, mf_rows *r, bool has_holes) {
    mf_dtype dtype = mf_chance(b, 92) ? MF_I64 : MF_I32;
    mf_scalar *offsets =
        mf_state_contents(b, mf_pick_input(b, dtype, (mf_shape){1, {r->batch + 1}}, &r->offsets));
    int64_t end = has_holes && mf_chance(b, 30);
    for (int64_t i = 0; i <= r->batch; i++) {
        end += i > 0 ? mf_rng_below(b->rng, 4) : 0;
        offsets[i] = mf_scalar_int(end);
    }
    r->shape.sizes[r->dim - 1] = end + (has_holes && mf_chance(b, 30));
    if (!has_holes)
        return;
    mf_scalar *lengths =
        mf_state_contents(b, mf_pick_input(b, dtype, (mf_shape){1, {r->batch}}, &r->lengths));
    for (int64_t i = 0; i < r->batch; i++)
        lengths[i] =
            mf_scalar_int(mf_rng_between(b->rng, 0, offsets[i + 1].integer - offsets[i].integer));
}

mf_rows mf_pick_rows_like(mf_builder *b, mf_shape shape, int dim) {
    mf_rows r = {
        .batch = mf_chance(b, 6) ? 0 : mf_rng_between(b->rng, 1, 3), .dim = dim, .shape = shape};
    pick_lengths(b, &r, mf_chance(b, b->variant & (DEFAULT_ROWS | NO_HOLES) ? 4 : 20));
    return r;
}

mf_rows mf_pick_new_rows(mf_builder *b, int min_rank, int max_rank) {
    int rank = mf_chance(b, 60) ? 2 : (int)mf_rng_between(b->rng, 1, 4);
    mf_shape shape = {(int)mf_max(min_rank, mf_min(rank, max_rank))};
    for (int i = 0; i < shape.rank; i++)
        shape.sizes[i] = mf_min(mf_draw_size(b->rng), shape.rank > 3 ? 2 : 4);
    bool is_moved = mf_chance(b, b->variant & DEFAULT_ROWS ? 4 : 25);
    return mf_pick_rows_like(b, shape, is_moved ? 1 + mf_rng_below(b->rng, shape.rank) : 1);
}

mf_rows mf_pick_rows(mf_builder *b, int min_rank, int max_rank) {
    const mf_observed *seen = b->jagged.seen;
    if (!seen || seen->rank < min_rank || seen->rank > max_rank ||
        !mf_dtype_in(seen->dtype, b->dtypes))
        return mf_pick_new_rows(b, min_rank, max_rank);
    mf_rows r = {.batch = seen->batch.value,
                 .dim = seen->ragged_dim,
                 .shape = mf_observed_shape(seen),
                 .is_earlier = true};
    b->dtype = seen->dtype;
    return r;
}

void mf_fill_jagged_call(mf_value *args, const mf_rows *r, mf_value values) {
    args[0] = values;
    args[1] = r->offsets;
    args[2] = r->lengths; // omitted, unless there are holes
    if (r->dim != 1)
        args[3] = mf_value_int(r->dim);
}

mf_value mf_wrap_in_rows(mf_builder *b, const mf_rows *r, mf_value values) {
    mf_value result;
    mf_fill_jagged_call(mf_add_earlier_call(b, MF_JAGGED_OP, &result), r, values);
    return result;
}

mf_value mf_pick_jagged(mf_builder *b, const mf_rows *r, mf_dtype dtype, mf_shape shape) {
    if (r->is_earlier)
        return (mf_value){.kind = MF_VALUE_REF, .ref = b->jagged.ref};
    return mf_wrap_in_rows(b, r, mf_pick_tensor(b, dtype, shape, b->in_place));
}

void mf_put_jagged(mf_builder *b, const char *name, const mf_rows *r, mf_dtype dtype,
                   mf_shape shape) {
    if (mf_parameter_of(b, name))
        mf_put(b, name, mf_pick_jagged(b, r, dtype, shape));
}

mf_rows mf_put_jagged_self(mf_builder *b, int min_rank) {
    mf_rows r = mf_pick_rows(b, min_rank, MF_MAX_RANK);
    mf_put_jagged(b, mf_nth(b, 0), &r, b->dtype, r.shape);
    return r;
}

int64_t mf_rows_size(const mf_rows *r, int dim) {
    return dim == 0 ? r->batch : mf_shape_at(r->shape, dim - 1);
}

int mf_put_jagged_dim(mf_builder *b, const char *name, const mf_rows *r) {
    int rank = r->shape.rank + 1 + (b->variant & ADDS_DIM ? 1 : 0), dim = 0;
    for (int tries = 0; tries < 8; tries++) {
        dim = mf_rng_below(b->rng, rank);
        int needed = dim == 0 ? TAKES_BATCH : dim == r->dim ? TAKES_RAGGED : 0;
        if ((b->variant & needed) == needed || mf_chance(b, 8))
            break;
    }
    mf_put_dim_as(b, name, dim, rank);
    return dim;
}

mf_shape mf_pick_broadcastable(mf_builder *b, const mf_rows *r) {
    mf_shape shape = r->shape;
    for (int i = r->dim; i < shape.rank; i++)
        shape.sizes[i] = mf_chance(b, 20) ? 1 : shape.sizes[i];
    return shape;
}

void mf_put_other_operand(mf_builder *b, const char *name, const mf_rows *r, bool may_vary_by_row) {
    mf_dtype_set lower = b->dtypes & mf_categories(MF_BOOLEAN, mf_category_of(b->dtype));
    mf_dtype dtype = mf_chance(b, 75) ? b->dtype : mf_draw_dtype(b->maker, lower);
    mf_shape shape = mf_pick_broadcastable(b, r);
    int choice = mf_rng_below(b->rng, 100);
    if (choice < 3) {
        mf_rows other = mf_pick_rows_like(b, shape, r->dim);
        mf_put_jagged(b, name, &other, dtype, other.shape);
    } else if (choice < 45) {
        mf_put_jagged(b, name, r, dtype, shape);
    } else if (choice < 70 && may_vary_by_row) {
        mf_put_tensor(b, name, dtype,
                      mf_shape_insert(mf_shape_with(shape, r->dim - 1, 1), 0, r->batch));
    } else {
        shape = mf_shape_slice(shape, (int)mf_rng_between(b->rng, r->dim, shape.rank), shape.rank);
        mf_put_tensor(b, name, dtype, mf_chance(b, 20) ? mf_shape_insert(shape, 0, 1) : shape);
    }
}
