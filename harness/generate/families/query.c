// Generators for ops that ask about a tensor's metadata.
#include "harness/generate/families/generators.h"

static void whole(mf_builder *b) {
    mf_put_memory_format(b, mf_put_self(b, 0, MF_MAX_RANK).rank, true);
}

static void one_dim(mf_builder *b) {
    bool needs_dim = mf_parameter_of(b, "dim");
    mf_put_dim(b, "dim", mf_put_self(b, needs_dim, MF_MAX_RANK).rank);
}

static void same_size(mf_builder *b) {
    mf_shape self = mf_put_self(b, 0, MF_MAX_RANK);
    mf_put_broadcastable(b, "other", mf_pick_dtype(b, MF_ANY), self);
}

static void assert_metadata(mf_builder *b) {
    mf_shape shape = mf_put_self(b, 0, MF_MAX_RANK);
    if (mf_wants(b, "size"))
        mf_put_shape(b, "size", shape);
    if (mf_wants(b, "stride")) {
        mf_input tensor = mf_describe_argument(b, "a");
        mf_put_ints(b, "stride", tensor.strides, tensor.rank);
    }
    mf_put_dtype(b, "dtype", MF_DTYPE_BIT(b->dtype), b->dtype);
}

static void assert_element(mf_builder *b) {
    int rank = mf_rng_below(b->rng, 3);
    mf_shape shape = {rank, {1, 1 + mf_break_rule(b)}};
    mf_put(b, "self", mf_pick_indices(b, b->dtype, shape, 1, 1));
    mf_put_choice(b, "assert_msg", (const char *const[]){"", "a check fails", NULL});
}

const mf_generator mf_query_generators[] = {
    {"_assert_async", assert_element, MF_SET_BUILTIN},
    {"_assert_tensor_metadata", assert_metadata, MF_ANY},
    {"dim", whole, MF_ANY},
    {"is_contiguous", whole, MF_ANY},
    {"is_non_overlapping_and_dense", whole, MF_ANY},
    {"is_pinned", whole, MF_ANY},
    {"is_same_size", same_size, MF_ANY},
    {"is_strides_like_format", whole, MF_ANY},
    {"numel", whole, MF_ANY},
    {"prim.layout", whole, MF_ANY},
    {"size", one_dim, MF_ANY},
    {"storage_offset", whole, MF_ANY},
    {"stride", one_dim, MF_ANY},
    {"sym_is_contiguous", whole, MF_ANY},
    {"sym_numel", whole, MF_ANY},
    {"sym_size", one_dim, MF_ANY},
    {"sym_storage_offset", whole, MF_ANY},
    {"sym_stride", one_dim, MF_ANY},
    {0},
};
