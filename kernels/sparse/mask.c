// `sparse_mask`, which gives the elements of `self` at the indices that a sparse mask stores.
#include "kernels/sparse/sparse.h"

// Two COO tensors are intersected in their promoted dtype.
static mf_status intersect(mf_meta_call *call, const mf_value *self, const mf_value *mask,
                           mf_value *values) {
    if (self->sparse->format.sparse_dims != mask->sparse->format.sparse_dims)
        return mf_meta_invalid(call, "self and mask must have as many sparse dims");
    if (!mf_meta_can_cast(mask->fake->dtype, self->fake->dtype) &&
        !mf_meta_skips_if_zero(call, mf_meta_nnz(self)))
        return mf_meta_invalid(call, "a mask of %s cannot be applied to %s",
                               mf_dtypes[mask->fake->dtype].name,
                               mf_dtypes[self->fake->dtype].name);
    *values = mf_value_fake(mf_meta_new(call, self->fake->dtype, mf_meta_shape_of(mask->fake)));
    return MF_OK;
}

static mf_status apply_coo(mf_meta_call *call, const mf_value *self, const mf_value *mask,
                           mf_value *result) {
    mf_value values, copy = mf_meta_copy_sparse(call, mask, self->fake->dtype);
    if (self->is_sparse)
        MF_TRY(intersect(call, self, mask, &values));
    else
        MF_TRY(mf_meta_gather_values(call, self->fake, mask->sparse->indices.fake,
                                     mask->sparse->format.sparse_dims, &values));
    *result = mf_meta_with_values(call, &copy, values.fake);
    return MF_OK;
}

// An empty mask is copied. That shows only in the index dtype, which is otherwise always i64.
static bool is_empty_mask(mf_meta_call *call, const mf_value *mask) {
    mf_size stored = mf_meta_numel(mask->fake);
    return mask->sparse->format.index_dtype == MF_I64 ? mf_meta_skips_if_zero(call, stored)
                                                      : mf_decide(mf_eq(stored, mf_int(0)));
}

static mf_status sparse_mask(mf_meta_call *call) {
    const mf_value *self = &call->args[0], *mask = &call->args[1];
    bool is_compressed = mf_meta_has_layout(self, MF_META_COMPRESSED);
    MF_TRY(mf_meta_expect_layout(call, "mask", mask,
                                 is_compressed ? MF_META_COMPRESSED : MF_META_SPARSE));
    MF_TRY(mf_meta_expect_same_shape(call, self, mask));
    if (self->is_sparse && self->sparse == mask->sparse)
        return mf_meta_return_value(call, *self);
    if (is_empty_mask(call, mask))
        return mf_meta_return_value(call, mf_meta_copy_sparse(call, mask, self->fake->dtype));
    if (is_compressed) {
        MF_TRY(mf_meta_expect_layout(call, "mask", mask, 1U << mf_meta_layout_of(self)));
        return mf_meta_unsupported(call, "masking a compressed tensor is not modelled");
    }
    if (mf_meta_has_layout(mask, MF_META_COO))
        return apply_coo(call, self, mask, call->results);
    mf_value coo_mask, masked;
    MF_TRY(mf_meta_sparse_to_sparse(call, mask, MF_SPARSE_COO, &coo_mask));
    MF_TRY(apply_coo(call, self, &coo_mask, &masked));
    return mf_meta_sparse_to_sparse(call, &masked, mf_meta_layout_of(mask), call->results);
}

const mf_meta_op mf_meta_sparse_mask_ops[] = {
    {"sparse_mask", "self mask", sparse_mask},
    {0},
};
