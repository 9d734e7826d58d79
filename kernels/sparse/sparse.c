// Making sparse tensors from their components, and the checks that their kernels share.
#include "kernels/sparse/sparse.h"

mf_meta_shape mf_meta_full_shape(const mf_value *tensor) {
    if (!tensor->is_sparse)
        return mf_meta_shape_of(mf_meta_operand(tensor));
    mf_meta_shape shape = {0};
    for (int d = 0; d < tensor->sparse->rank; d++)
        mf_meta_append(&shape, tensor->sparse->sizes[d]);
    return shape;
}

mf_status mf_meta_expect_layout(mf_meta_call *call, const char *name, const mf_value *tensor,
                                unsigned layouts) {
    if (mf_meta_has_layout(tensor, layouts))
        return MF_OK;
    return mf_meta_invalid(call, "%s cannot have the %s layout", name,
                           mf_layout_names[mf_meta_layout_of(tensor)]);
}

mf_status mf_meta_expect_same_shape(mf_meta_call *call, const mf_value *a, const mf_value *b) {
    mf_meta_shape first = mf_meta_full_shape(a), second = mf_meta_full_shape(b);
    bool same = first.rank == second.rank;
    for (int d = 0; same && d < first.rank; d++)
        same = mf_require(mf_eq(first.sizes[d], second.sizes[d]));
    if (same)
        return MF_OK;
    return mf_meta_invalid(call, "the sizes %s and %s differ, and a sparse tensor cannot broadcast",
                           mf_meta_sizes_text(call, first.sizes, first.rank),
                           mf_meta_sizes_text(call, second.sizes, second.rank));
}

mf_status mf_meta_refuse_blocks(mf_meta_call *call, mf_layout layout) {
    if (layout == MF_SPARSE_BSR || layout == MF_SPARSE_BSC)
        return mf_meta_unsupported(call, "layout %s is not modelled", mf_layout_names[layout]);
    return MF_OK;
}

mf_status mf_meta_check_sparse_shape(mf_meta_call *call, const mf_meta_shape *shape) {
    if (mf_size_is_invalid(mf_meta_product(shape->sizes, shape->rank)))
        return mf_meta_refuse_overflow(call, "the elements of a sparse tensor");
    return MF_OK;
}

// Eager adds the elements of a hybrid or uncoalesced COO tensor with axpy, which lacks c32.
mf_status mf_meta_check_scatter(mf_meta_call *call, const mf_value *sparse, mf_dtype dtype) {
    if (dtype != MF_C32 || !mf_meta_has_layout(sparse, MF_META_COO))
        return MF_OK;
    bool uses_axpy = sparse->fake->rank > 1 || (!mf_meta_is_coalesced(sparse) &&
                                                mf_decide(mf_ge(mf_meta_nnz(sparse), mf_int(2))));
    if (uses_axpy && !mf_meta_skips_if_empty(call, sparse->fake))
        return mf_meta_invalid(call, "a hybrid or uncoalesced tensor cannot be added in c32");
    return MF_OK;
}

mf_status mf_meta_check_scaling(mf_meta_call *call, const char *name, const mf_value *number,
                                mf_dtype dtype) {
    mf_dtype own = mf_meta_default_dtype(number);
    if (mf_meta_can_cast(own, dtype))
        return MF_OK;
    return mf_meta_invalid(call, "%s has dtype %s, which cannot scale %s in place", name,
                           mf_dtypes[own].name, mf_dtypes[dtype].name);
}

// A sparse tensor holds views of its components, so later changes to their metadata do not reach
// it.
static mf_value assemble(mf_meta_call *call, mf_sparse sparse, const mf_meta_shape *shape,
                         const mf_fake_tensor *indices, const mf_fake_tensor *values) {
    sparse.rank = shape->rank;
    for (int d = 0; d < shape->rank; d++)
        sparse.sizes[d] = shape->sizes[d];
    sparse.format.dense_dims = (uint8_t)(values->rank - 1);
    sparse.format.sparse_dims = (uint8_t)(shape->rank - sparse.format.dense_dims);
    sparse.indices = mf_value_fake(mf_meta_alias(call, indices));
    return mf_value_sparse(call->frame->arena, mf_value_fake(mf_meta_alias(call, values)), &sparse);
}

mf_value mf_meta_coo(mf_meta_call *call, const mf_meta_shape *shape, const mf_fake_tensor *indices,
                     const mf_fake_tensor *values, bool is_coalesced) {
    mf_sparse sparse = {{MF_SPARSE_COO, MF_I64, .is_coalesced = is_coalesced},
                        .compressed = mf_value_none()};
    return assemble(call, sparse, shape, indices, values);
}

mf_value mf_meta_compressed(mf_meta_call *call, mf_layout layout, const mf_meta_shape *shape,
                            const mf_fake_tensor *compressed, const mf_fake_tensor *indices,
                            const mf_fake_tensor *values) {
    mf_sparse sparse = {{(uint8_t)layout, (uint8_t)compressed->dtype},
                        .compressed = mf_value_fake(mf_meta_alias(call, compressed))};
    return assemble(call, sparse, shape, indices, values);
}

mf_value mf_meta_with_values(mf_meta_call *call, const mf_value *sparse,
                             const mf_fake_tensor *values) {
    return mf_value_sparse(call->frame->arena, mf_value_fake(mf_meta_alias(call, values)),
                           sparse->sparse);
}

mf_value mf_meta_new_sparse(mf_meta_call *call, mf_dtype dtype, const mf_meta_shape *shape,
                            mf_sparse_format format, mf_size nnz) {
    mf_meta_shape stored = {1, {nnz}};
    for (int d = format.sparse_dims; d < shape->rank; d++)
        mf_meta_append(&stored, shape->sizes[d]);
    const mf_fake_tensor *values = mf_meta_new(call, dtype, stored);
    if (format.layout == MF_SPARSE_COO) {
        mf_meta_shape matrix = {2, {mf_int(format.sparse_dims), nnz}};
        return mf_meta_coo(call, shape, mf_meta_new(call, MF_I64, matrix), values,
                           format.is_coalesced);
    }
    mf_size starts = mf_size_add(shape->sizes[format.layout == MF_SPARSE_CSC ? 1 : 0], mf_int(1));
    return mf_meta_compressed(call, format.layout, shape,
                              mf_meta_new_vector(call, format.index_dtype, starts),
                              mf_meta_new_vector(call, format.index_dtype, nnz), values);
}

mf_value mf_meta_new_narrowed_coo(mf_meta_call *call, mf_dtype dtype, const mf_meta_shape *shape,
                                  mf_sparse_format format, mf_size nnz, mf_size capacity) {
    mf_value result = mf_meta_new_sparse(call, dtype, shape, format, capacity);
    mf_meta_narrow(result.sparse->indices.fake, 1, mf_int(0), nnz);
    mf_meta_narrow(result.fake, 0, mf_int(0), nnz);
    return result;
}

static void copy_indices(mf_meta_call *call, mf_value *indices) {
    if (!mf_value_is_none(indices))
        indices->fake = mf_meta_new_like(call, indices->fake->dtype, indices->fake);
}

mf_value mf_meta_copy_sparse(mf_meta_call *call, const mf_value *sparse, mf_dtype dtype) {
    mf_value copy = mf_meta_with_values(call, sparse, mf_meta_new_like(call, dtype, sparse->fake));
    copy_indices(call, &copy.sparse->compressed);
    copy_indices(call, &copy.sparse->indices);
    return copy;
}

mf_status mf_meta_gather_values(mf_meta_call *call, const mf_fake_tensor *dense,
                                const mf_fake_tensor *indices, int sparse_dims, mf_value *values) {
    if (sparse_dims == 0) {
        mf_fake_tensor *repeated = mf_meta_alias(call, dense);
        mf_meta_insert_dim(repeated, 0, indices->sizes[1], mf_int(0));
        *values = mf_value_fake(mf_meta_new(call, dense->dtype, mf_meta_shape_of(repeated)));
        return MF_OK;
    }
    mf_value args[] = {mf_value_fake(mf_meta_alias(call, dense)),
                       mf_value_list(call->frame->arena, sparse_dims)};
    for (int d = 0; d < sparse_dims; d++) {
        args[1].items[d] = mf_value_fake(mf_meta_alias(call, indices));
        mf_meta_select(args[1].items[d].fake, 0, mf_int(d));
    }
    return mf_redispatch(call->frame, "aten.index.Tensor", args, MF_COUNT(args), values);
}
