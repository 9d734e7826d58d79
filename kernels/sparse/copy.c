// Ops that copy, detach, coalesce or transpose a sparse tensor.
#include "kernels/sparse/sparse.h"

static mf_status clone(mf_meta_call *call) {
    const mf_value *self = &call->args[0];
    if (mf_meta_given(call, 1))
        return mf_meta_invalid(call, "a sparse tensor has no memory format");
    return mf_meta_return_value(call, mf_meta_copy_sparse(call, self, self->fake->dtype));
}

static mf_status to_copy(mf_meta_call *call) {
    const mf_value *self = &call->args[0];
    mf_layout layout = mf_meta_layout_of(self);
    if (mf_meta_layout_or(call, 2, layout) != layout)
        return mf_meta_invalid(call, "a copy cannot change the layout");
    if (mf_meta_format_or(call, 3, MF_PRESERVE_FORMAT) != MF_PRESERVE_FORMAT)
        return mf_meta_invalid(call, "a sparse tensor takes only preserve_format");
    mf_dtype dtype = mf_meta_dtype_or(call, 1, self->fake->dtype);
    return mf_meta_return_value(call, mf_meta_copy_sparse(call, self, dtype));
}

static mf_status detach(mf_meta_call *call) {
    const mf_value *self = &call->args[0];
    return mf_meta_return_value(call, mf_meta_with_values(call, self, self->fake));
}

// Models _coalesce_sparse_cpu, which clones a tensor with fewer than two elements. The clone is
// like the general result, unless the values have other strides.
mf_value mf_meta_coalesce(mf_meta_call *call, const mf_value *coo) {
    const mf_fake_tensor *values = coo->fake;
    mf_size nnz = mf_meta_nnz(coo);
    if (mf_meta_is_coalesced(coo))
        return *coo;
    bool is_alike = values->rank == 1 || mf_meta_is_contiguous(values);
    if (is_alike ? mf_meta_stores_few(nnz) : mf_decide(mf_lt(nnz, mf_int(2)))) {
        mf_value copy = mf_meta_copy_sparse(call, coo, values->dtype);
        copy.sparse->format.is_coalesced = true;
        return copy;
    }
    mf_meta_shape shape = mf_meta_full_shape(coo);
    int sparse_dims = coo->sparse->format.sparse_dims;
    mf_size room = mf_size_max(mf_meta_product(shape.sizes, sparse_dims), mf_int(1));
    mf_size distinct = mf_new_unbacked(call->frame->shapes, NULL, mf_size_min(nnz, mf_int(1)),
                                       mf_size_min(nnz, room));
    return mf_meta_new_narrowed_coo(call, values->dtype, &shape,
                                    mf_meta_coo_format(sparse_dims, true), distinct, nnz);
}

static mf_status coalesce(mf_meta_call *call) {
    MF_TRY(mf_meta_expect_layout(call, "self", &call->args[0], MF_META_COO));
    return mf_meta_return_value(call, mf_meta_coalesce(call, &call->args[0]));
}

static mf_status coalesce_uncoalesced(mf_meta_call *call) {
    if (call->args[0].is_sparse && mf_meta_is_coalesced(&call->args[0]))
        return mf_meta_invalid(call, "self is already coalesced");
    return coalesce(call);
}

// A COO tensor is copied. A CSR tensor's components are those of its transpose in CSC.
mf_status mf_meta_transpose_sparse(mf_meta_call *call, const mf_value *sparse, int dim0, int dim1,
                                   mf_value *result) {
    mf_sparse_format format = sparse->sparse->format;
    bool is_coo = format.layout == MF_SPARSE_COO;
    *result = is_coo || dim0 == dim1 ? mf_meta_copy_sparse(call, sparse, sparse->fake->dtype)
                                     : mf_meta_with_values(call, sparse, sparse->fake);
    if (dim0 == dim1)
        return MF_OK;
    if (dim0 >= format.sparse_dims || dim1 >= format.sparse_dims)
        return mf_meta_invalid(call, "dims %d and %d must both be sparse", dim0, dim1);
    result->sparse->sizes[dim0] = sparse->sparse->sizes[dim1];
    result->sparse->sizes[dim1] = sparse->sparse->sizes[dim0];
    if (is_coo)
        result->sparse->format.is_coalesced &= mf_meta_is_zero(mf_meta_nnz(sparse));
    else
        result->sparse->format.layout =
            format.layout == MF_SPARSE_CSR ? MF_SPARSE_CSC : MF_SPARSE_CSR;
    return MF_OK;
}

static mf_status transpose(mf_meta_call *call) {
    const mf_value *self = &call->args[0];
    int dim0, dim1;
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 1), self->sparse->rank, &dim0));
    MF_TRY(mf_meta_wrap_dim(call, mf_meta_int(call, 2), self->sparse->rank, &dim1));
    if (mf_meta_has_layout(self, MF_META_COMPRESSED) && self->sparse->format.dense_dims > 0)
        return mf_meta_invalid(call, "a compressed tensor with dense dims cannot be transposed");
    return mf_meta_transpose_sparse(call, self, dim0, dim1, call->results);
}

static mf_status t(mf_meta_call *call) {
    const mf_sparse *self = call->args[0].sparse;
    if (self->rank > 2 || self->format.dense_dims > 0)
        return mf_meta_invalid(call, "self must have at most 2 sparse dims, and no dense ones");
    return mf_meta_transpose_sparse(call, &call->args[0], 0, self->rank == 2 ? 1 : 0,
                                    call->results);
}

const mf_meta_op mf_meta_sparse_copy_ops[] = {
    {"clone", "self memory_format", clone},
    {"_coalesce", "self", coalesce_uncoalesced},
    {"coalesce", "self", coalesce},
    {"detach", "self", detach},
    {"t", "self", t},
    {"_to_copy", "self dtype layout memory_format", to_copy},
    {"transpose", "self dim0 dim1", transpose},
    {0},
};
