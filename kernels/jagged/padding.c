// Conversions between jagged tensors and padded dense ones.
#include "kernels/jagged/jagged.h"

mf_status mf_meta_to_padded(mf_meta_jagged_call *call, const mf_value *jagged, mf_size length,
                            mf_value *padded) {
    const mf_ragged *rows = jagged->ragged;
    if (mf_meta_has_holes(rows))
        return mf_meta_invalid(&call->base, "dim %d has lengths, so it cannot be padded or reduced",
                               rows->dim);
    MF_TRY(mf_meta_expect_dtype_in(&call->base, "values to pad", jagged->fake,
                                   MF_META_REALS_AND_BOOL));
    MF_TRY(mf_meta_expect_at_least(&call->base, "the padded length", length, 0));
    MF_TRY(mf_meta_check_rank(&call->base, mf_meta_jagged_rank(jagged)));
    mf_meta_shape shape = {2, {mf_meta_batch_size(rows), length}};
    for (int d = 1; d < jagged->fake->rank; d++)
        mf_meta_append(&shape, jagged->fake->sizes[d == rows->dim - 1 ? 0 : d]);
    *padded = mf_value_fake(mf_meta_new(&call->base, jagged->fake->dtype, shape));
    mf_meta_swap_dims(padded->fake, 1, rows->dim);
    return MF_OK;
}

mf_status mf_meta_from_padded(mf_meta_jagged_call *call, const mf_fake_tensor *padded,
                              mf_size total, mf_value *values) {
    int dim = call->rows.dim;
    MF_TRY(mf_meta_expect_min_rank(&call->base, "the padded tensor", padded, dim + 1));
    if (!mf_require(mf_le(mf_meta_batch_size(&call->rows), padded->sizes[0])))
        return mf_meta_expect_size(&call->base, "the padded tensor", padded, 0,
                                   mf_meta_batch_size(&call->rows));
    mf_meta_shape shape = {1, {total}};
    for (int d = 2; d < padded->rank; d++)
        mf_meta_append(&shape, padded->sizes[d == dim ? 1 : d]);
    *values = mf_value_fake(mf_meta_new(&call->base, padded->dtype, shape));
    mf_meta_swap_dims(values->fake, 0, dim - 1);
    return MF_OK;
}

mf_size mf_meta_padded_length(const mf_ragged *rows, mf_size otherwise) {
    return rows->longest.kind == MF_VALUE_FAKE ? rows->longest.fake->sizes[0] : otherwise;
}

static mf_status to_padded_tensor(mf_meta_jagged_call *call) {
    const mf_value *sizes = &call->args[2];
    mf_size length = mf_meta_padded_length(&call->rows, call->values->sizes[0]);
    if (!mf_value_is_none(sizes) && sizes->count <= call->rows.dim)
        return mf_meta_invalid(&call->base, "output_size has no size for the ragged dim %d",
                               call->rows.dim);
    if (!mf_value_is_none(sizes))
        length = sizes->items[call->rows.dim].integer;
    return mf_meta_to_padded(call, call->self, length, call->base.results);
}

static mf_status from_padded_tensor(mf_meta_jagged_call *call) {
    const mf_value *args = call->args;
    int64_t dim = args[3].integer.value;
    MF_TRY(mf_meta_expect_min_rank(&call->base, "padded", args[0].fake, 1));
    if (!mf_value_is_none(&args[4]) || !mf_value_is_none(&args[5]) || dim < 1 ||
        args[0].fake->rank < 2)
        return mf_meta_unsupported(
            &call->base,
            "min_seqlen, max_seqlen, a ragged_idx below 1 and a 1-D padded are not modelled");
    if (dim >= args[0].fake->rank)
        return mf_meta_invalid(&call->base, "padded has no dim %lld", (long long)dim);
    MF_TRY(mf_meta_expect_rank(&call->base, "offsets", args[1].fake, 1));
    MF_TRY(mf_meta_expect_nonempty_from(&call->base, "offsets", args[1].fake, 0));
    call->rows = mf_ragged_new((int)dim, args[1], mf_value_none());
    mf_size most = mf_size_mul(mf_meta_batch_size(&call->rows), args[0].fake->sizes[dim]);
    mf_size total = mf_value_is_none(&args[6])
                        ? mf_new_unbacked(call->base.frame->shapes, NULL, mf_int(0), most)
                        : args[6].integer;
    MF_TRY(mf_meta_expect_at_least(&call->base, "sum_S", total, 0));
    MF_TRY(mf_meta_from_padded(call, args[0].fake, total, call->base.results));
    return mf_meta_make_jagged(call, call->base.results);
}

const mf_meta_jagged_rule mf_meta_jagged_padding[] = {
    {"to_padded_tensor", to_padded_tensor, MF_META_1ST},
    {"_nested_from_padded_tensor", from_padded_tensor, MF_META_3RD, 0, MF_META_NO_LENGTHS_DIM_1},
    {0},
};
