// Ops that gather or scatter along one dim by an index tensor (TensorAdvancedIndexing.cpp). A new
// result is contiguous.
#include "kernels/kernel.h"

enum { SELF, DIM, INDEX, SOURCE, ALPHA, REDUCE = ALPHA };

static mf_status read_dim(mf_meta_call *call, int *dim) {
    return mf_meta_wrap_dim(call, mf_meta_int(call, DIM), mf_meta_tensor(call, SELF)->rank, dim);
}

// In place, `self` may overlap neither itself nor another operand.
static mf_status return_like_self(mf_meta_call *call) {
    mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    if (!call->in_place)
        return mf_meta_return(call, mf_meta_new(call, self->dtype, mf_meta_shape_of(self)));
    MF_TRY(mf_meta_check_no_self_overlap(call, self));
    MF_TRY(mf_meta_check_no_overlap(call, self, mf_meta_tensor(call, INDEX)));
    if (mf_meta_tensor(call, SOURCE))
        MF_TRY(mf_meta_check_no_overlap(call, self, mf_meta_tensor(call, SOURCE)));
    return mf_meta_return(call, self);
}

static mf_status check_some_index_fits(mf_meta_call *call, int dim, mf_size index_count) {
    if (!mf_meta_require_none_if_zero(mf_meta_size_at(mf_meta_tensor(call, SELF), dim),
                                      index_count))
        return mf_meta_invalid(call, "no index is in range for dim %d, which is empty", dim);
    return MF_OK;
}

static mf_status check_index_vector(mf_meta_call *call, mf_dtype_set dtypes) {
    const mf_fake_tensor *index = mf_meta_tensor(call, INDEX);
    MF_TRY(mf_meta_expect_either_rank(call, "index", index, 0, 1));
    return mf_meta_expect_dtype_in(call, "index", index, dtypes);
}

static mf_status index_select(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *index = mf_meta_tensor(call, INDEX);
    int dim;
    MF_TRY(read_dim(call, &dim));
    MF_TRY(check_index_vector(call, MF_META_INDICES));
    if (self->rank == 0 && index->rank)
        MF_TRY(mf_meta_expect_size(call, "the index of a 0-dim tensor", index, 0, mf_int(1)));
    MF_TRY(check_some_index_fits(call, dim, mf_meta_numel(index)));
    mf_meta_shape shape = mf_meta_shape_of(self);
    shape.sizes[dim] = mf_meta_numel(index);
    return mf_meta_return(call, mf_meta_new(call, self->dtype, shape));
}

// Checks that the source holds one slice of `self` for each index.
static mf_status check_slices(mf_meta_call *call, int dim) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *source = mf_meta_tensor(call, SOURCE);
    mf_size count = mf_meta_numel(mf_meta_tensor(call, INDEX));
    MF_TRY(mf_meta_expect_dtype(call, "source", source, self->dtype));
    if (source->rank == 0 && !mf_require(mf_eq(count, mf_int(1))))
        return mf_meta_invalid(call, "a 0-dim source has %s indices, not 1",
                               mf_meta_size_text(call, count));
    if (source->rank == 0)
        return MF_OK;
    mf_meta_shape shape = mf_meta_shape_of(self);
    shape.rank = (int)mf_max(shape.rank, 1);
    shape.sizes[dim] = count;
    return mf_meta_expect_shape(call, "source", source, shape);
}

static mf_status index_add(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_size count = mf_meta_numel(mf_meta_tensor(call, INDEX));
    int dim;
    MF_TRY(read_dim(call, &dim));
    MF_TRY(check_index_vector(call, MF_META_INDICES));
    MF_TRY(mf_meta_expect_rank(call, "source", mf_meta_tensor(call, SOURCE), self->rank));
    MF_TRY(check_slices(call, dim));
    if (self->rank >= 2 && mf_meta_skips_if_empty(call, self))
        return return_like_self(call);
    MF_TRY(check_some_index_fits(call, dim, count));
    if (self->rank < 2 || !mf_meta_skips_if_empty(call, mf_meta_tensor(call, SOURCE)))
        MF_TRY(mf_meta_check_fits(call, "alpha", &call->args[ALPHA], self->dtype));
    return return_like_self(call);
}

static mf_status index_copy(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *source = mf_meta_tensor(call, SOURCE);
    int dim;
    MF_TRY(read_dim(call, &dim));
    MF_TRY(check_index_vector(call, MF_DTYPE_BIT(MF_I64)));
    if (self->rank > 1)
        MF_TRY(mf_meta_expect_rank(call, "source", source, self->rank));
    MF_TRY(check_slices(call, dim));
    MF_TRY(check_some_index_fits(call, dim, mf_meta_numel(source)));
    return return_like_self(call);
}

// Unlike its neighbours, this fills a clone of `self`, and takes a `self` that overlaps itself.
static mf_status index_fill(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *index = mf_meta_tensor(call, INDEX);
    const mf_fake_tensor *value = mf_meta_operand(&call->args[SOURCE]);
    mf_fake_tensor *result = call->in_place ? call->out : mf_meta_new_like(call, self->dtype, self);
    int dim;
    MF_TRY(read_dim(call, &dim));
    MF_TRY(check_index_vector(call, MF_DTYPE_BIT(MF_I64)));
    MF_TRY(mf_meta_expect_rank(call, "value", value, 0));
    if (mf_meta_is_complex(value->dtype) && !mf_meta_is_complex(self->dtype))
        return mf_meta_expect_dtype(call, "value", value, self->dtype);
    MF_TRY(mf_meta_check_fits(call, "value", &call->args[SOURCE], self->dtype));
    MF_TRY(mf_meta_check_no_overlap(call, result, index));
    mf_meta_shape filled = mf_meta_shape_of(self);
    filled.sizes[dim] = mf_meta_numel(index);
    MF_TRY(check_some_index_fits(call, dim, mf_meta_product(filled.sizes, filled.rank)));
    return mf_meta_return(call, result);
}

// Checks that `index` has the rank of `tensor`, and is no larger at any dim but `except`
// (gather_shape_check and scatter_shape_check).
static mf_status check_index_within(mf_meta_call *call, const char *name,
                                    const mf_fake_tensor *tensor, int except) {
    const mf_fake_tensor *index = mf_meta_tensor(call, INDEX);
    int rank = (int)mf_max(tensor->rank, 1);
    if (mf_max(index->rank, 1) != rank)
        return mf_meta_expect_rank(call, "index", index, tensor->rank);
    for (int d = 0; d < rank; d++) {
        mf_size size = mf_meta_size_at(index, d), limit = mf_meta_size_at(tensor, d);
        if (d != except && !mf_require(mf_le(size, limit)))
            return mf_meta_invalid(call, "index has size %s at dim %d, and %s only %s",
                                   mf_meta_size_text(call, size), d, name,
                                   mf_meta_size_text(call, limit));
    }
    return MF_OK;
}

static mf_status check_nonempty_index(mf_meta_call *call, int dim) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *index = mf_meta_tensor(call, INDEX);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_expect_dtype_in(call, "index", index, MF_META_INDICES));
    MF_TRY(check_index_within(call, "self", self, dim));
    return check_some_index_fits(call, dim, mf_meta_numel(index));
}

// Eager skips its checks of shapes, and of the index's dtype, if the index is empty.
static bool index_is_empty(mf_meta_call *call) {
    return mf_meta_skips_if_empty(call, mf_meta_tensor(call, INDEX));
}

static mf_status gather(mf_meta_call *call) {
    int dim;
    MF_TRY(read_dim(call, &dim));
    if (!index_is_empty(call))
        MF_TRY(check_nonempty_index(call, dim));
    return mf_meta_return(call, mf_meta_new(call, mf_meta_tensor(call, SELF)->dtype,
                                            mf_meta_shape_of(mf_meta_tensor(call, INDEX))));
}

static mf_status scatter(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF), *source = mf_meta_tensor(call, SOURCE);
    int dim;
    MF_TRY(read_dim(call, &dim));
    if (source)
        MF_TRY(mf_meta_expect_dtype(call, "src", source, self->dtype));
    if (index_is_empty(call))
        return return_like_self(call);
    MF_TRY(check_nonempty_index(call, dim));
    if (source)
        MF_TRY(check_index_within(call, "src", source, -1));
    else
        MF_TRY(mf_meta_check_fits(call, "value", &call->args[SOURCE], self->dtype));
    return return_like_self(call);
}

static const struct {
    const char *name;
    mf_dtype_set dtypes;
    bool even_if_empty;
} reductions[] = {
    {"sum", MF_META_ANY},
    {"prod", MF_META_ANY},
    {"mean", MF_META_NUMBERS, true},
    {"amax", MF_META_REALS_AND_BOOL},
    {"amin", MF_META_REALS_AND_BOOL},
    {"max", MF_META_REALS_AND_BOOL},
    {"min", MF_META_REALS_AND_BOOL},
};

static mf_status scatter_reduce(mf_meta_call *call) {
    const char *name = call->args[REDUCE].string;
    for (int i = 0; i < MF_COUNT(reductions); i++) {
        if (strcmp(name, reductions[i].name) != 0)
            continue;
        if (reductions[i].even_if_empty || !index_is_empty(call))
            MF_TRY(mf_meta_expect_dtype_in(call, "self", mf_meta_tensor(call, SELF),
                                           reductions[i].dtypes));
        return scatter(call);
    }
    return mf_meta_invalid(call, "reduce is '%s', not sum, prod, mean, amax or amin", name);
}

const mf_meta_op mf_meta_along_dim_ops[] = {
    {"gather", "self dim index sparse_grad", gather, MF_META_NUMBERS_AND_BOOL},
    {"index_add", "self dim index source alpha", index_add},
    {"index_copy", "self dim index source", index_copy},
    {"index_fill", "self dim index value", index_fill},
    {"index_select", "self dim index", index_select},
    {"scatter", "self dim index src|value", scatter, MF_META_NUMBERS_AND_BOOL},
    {"scatter_add", "self dim index src", scatter, MF_META_NUMBERS_AND_BOOL},
    {"scatter_reduce", "self dim index src reduce include_self", scatter_reduce,
     MF_META_NUMBERS_AND_BOOL},
    {0},
};
