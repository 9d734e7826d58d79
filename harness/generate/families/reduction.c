// Generators for reductions, scans, sorts and searches.
#include <math.h>

#include "harness/generate/families/generators.h"

enum {
    NO_IDENTITY = 1 << 0, // cannot reduce an empty dim
    WIDENS = 1 << 1,      // integers give i64
    TO_BOOL = 1 << 2,
    TO_INDEX = 1 << 3,
    TO_REAL = 1 << 4,
    TO_FLOAT = 1 << 5,
};

static mf_dtype put_result_dtype(mf_builder *b) {
    mf_dtype dtype = b->dtype;
    if (b->variant & TO_INDEX || (b->variant & WIDENS && mf_category_of(dtype) <= MF_INTEGER))
        dtype = MF_I64;
    else if (b->variant & TO_BOOL && dtype != MF_U8)
        dtype = MF_B8;
    else if (b->variant & TO_FLOAT && mf_category_of(dtype) <= MF_INTEGER)
        dtype = MF_F32;
    else if (b->variant & TO_REAL)
        dtype = mf_dtypes[dtype].component;
    if (b->in_place)
        return b->dtype;
    return mf_put_dtype(b, "dtype", b->dtypes, dtype);
}

static void reduce(mf_builder *b) {
    mf_shape self = mf_pick_shape(b, 0, MF_MAX_RANK), result = {0};
    uint32_t dims = mf_put_dims(b, "dim", self.rank);
    bool keeps = mf_put_flag(b, "keepdim");
    for (int i = 0; i < self.rank; i++) {
        bool reduced = dims == 0 || dims >> i & 1;
        if (reduced && b->variant & NO_IDENTITY)
            self.sizes[i] = mf_pick_nonzero(b, self.sizes[i]);
        if (!reduced || keeps)
            result = mf_shape_append(result, reduced ? 1 : self.sizes[i]);
    }
    mf_put_first(b, self);
    mf_state_result(b, 0, put_result_dtype(b), result);
    mf_state_result(b, 1, b->variant & NO_IDENTITY ? MF_I64 : b->dtype, result);
}

// With `dtype=`, `mean` takes an input of any dtype.
static void mean(mf_builder *b) {
    if (mf_chance(b, 15))
        b->dtype = mf_pick_dtype(b, MF_COMMON);
    reduce(b);
}

static void variance(mf_builder *b) {
    reduce(b);
    if (mf_chance(b, 75))
        mf_put_int(b, "correction", mf_pick_between(b, 0, 2));
    if (mf_chance(b, 40))
        mf_put_real_between(b, "correction", -1, 2);
}

static void vector_norm(mf_builder *b) {
    static const double orders[] = {0, 1, 2, 2, 2, 3, 0.5, -1, -2, INFINITY, -INFINITY};
    double order = MF_RNG_PICK(b->rng, orders);
    if (order < 0 || isinf(order))
        b->variant |= NO_IDENTITY;
    // `dtype=` may only widen the input.
    b->dtypes = MF_DTYPE_BIT(b->dtype) |
                MF_DTYPE_BIT(mf_category_of(b->dtype) == MF_COMPLEX ? MF_C128 : MF_F64);
    reduce(b);
    if (order == 2 || (fabs(order) == 1 && mf_chance(b, 50)))
        mf_put_int(b, "ord", (int64_t)order);
    else
        mf_put_real(b, "ord", order);
}

static void scan(mf_builder *b) {
    mf_shape self = mf_put_self(b, 0, MF_MAX_RANK);
    mf_put_dim(b, "dim", self.rank);
    mf_state_result(b, 0, put_result_dtype(b), self);
    mf_state_result(b, 1, MF_I64, self);
}

static void sort(mf_builder *b) {
    mf_shape shape = mf_put_self(b, 0, MF_MAX_RANK);
    int dim = mf_put_dim(b, "dim", shape.rank);
    if (mf_parameter_of(b, "k")) {
        int64_t most = mf_shape_at(shape, dim) + mf_break_rule(b), k = mf_pick_between(b, 0, most);
        mf_put_int(b, "k", k);
        shape = mf_shape_with(shape, dim, k);
    }
    mf_state_result(b, 0, b->dtype, shape);
    mf_state_result(b, 1, MF_I64, shape);
}

static void histogram(mf_builder *b) {
    mf_put_self(b, 0, MF_MAX_RANK);
    if (mf_wants(b, "bins"))
        mf_put_int(b, "bins", mf_pick_between(b, !mf_break_rule(b), 8));
    mf_put_real_between(b, "min", -2, mf_break_rule(b) ? 4 : 0);
    mf_put_real_between(b, "max", 0, 4);
}

// A binary search has an answer even where the sequence is not sorted.
static void search(mf_builder *b) {
    bool takes_rows = mf_parameter_of(b, "sorter") && mf_takes_tensor(b, "self");
    mf_shape values = mf_pick_shape(b, 0, MF_MAX_RANK), sequences = {1, {mf_pick_size(b)}};
    if (takes_rows && values.rank > 1 && mf_chance(b, 50))
        sequences = mf_shape_with(values, values.rank - 1, sequences.sizes[0]);
    mf_put_tensor(b, "self", mf_chance(b, 70) ? b->dtype : mf_pick_dtype(b, MF_ORDERED), values);
    mf_put_tensor(b, "sorted_sequence", b->dtype, sequences);
    mf_put_tensor(b, "boundaries", b->dtype, sequences);
    bool is_right = mf_put_flag(b, "right") && !mf_break_rule(b);
    mf_put_choice(b, "side", (const char *const[]){"right", is_right ? NULL : "left", NULL});
    if (mf_wants(b, "sorter"))
        mf_put_indices(b, "sorter", MF_I64, sequences, sequences.sizes[sequences.rank - 1]);
}

const mf_generator mf_reduction_generators[] = {
    {"all", reduce, MF_COMMON, TO_BOOL},
    {"amax", reduce, MF_ORDERED, NO_IDENTITY},
    {"amin", reduce, MF_ORDERED, NO_IDENTITY},
    {"any", reduce, MF_COMMON, TO_BOOL},
    {"argmax", reduce, MF_REALS, NO_IDENTITY | TO_INDEX},
    {"argmin", reduce, MF_REALS, NO_IDENTITY | TO_INDEX},
    {"bucketize", search, MF_REALS},
    {"cummax", scan, MF_ORDERED},
    {"cummin", scan, MF_ORDERED},
    {"cumprod", scan, MF_NUMBERS, WIDENS},
    {"cumsum", scan, MF_NUMBERS, WIDENS},
    {"histc", histogram, MF_SET_FLOATS},
    {"linalg_vector_norm", vector_norm, MF_INEXACT, TO_REAL},
    {"logsumexp", reduce, MF_COMMON, TO_FLOAT},
    {"max", reduce, MF_ORDERED, NO_IDENTITY},
    {"mean", mean, MF_INEXACT},
    {"min", reduce, MF_ORDERED, NO_IDENTITY},
    {"prod", reduce, MF_COMMON, WIDENS},
    {"searchsorted", search, MF_REALS},
    {"sort", sort, MF_ORDERED},
    {"std", variance, MF_INEXACT, TO_REAL},
    {"std_mean", variance, MF_INEXACT, TO_REAL},
    {"sum", reduce, MF_COMMON, WIDENS},
    {"topk", sort, MF_REALS},
    {"var", variance, MF_INEXACT, TO_REAL},
    {"var_mean", variance, MF_INEXACT, TO_REAL},
    {0},
};
