// Fake kernels for sparse tensors in the COO, CSR and CSC layouts, which model sparse/*.cpp and
// TensorConversions.cpp. They see the shapes of the indices, never their contents, so the number of
// stored elements ("nnz") is often unbacked. core/tensor/sparse.h describes the layouts.
//
// Like the layout rules, the rules for `is_coalesced` assume that an unbacked nnz is at least 2.
#pragma once

#include "core/tensor/sparse.h"
#include "kernels/kernel.h"

// Sets of layouts.
enum {
    MF_META_STRIDED = 1 << MF_STRIDED,
    MF_META_COO = 1 << MF_SPARSE_COO,
    MF_META_CSR = 1 << MF_SPARSE_CSR,
    MF_META_CSC = 1 << MF_SPARSE_CSC,
    MF_META_COMPRESSED = MF_META_CSR | MF_META_CSC,
    MF_META_SPARSE = MF_META_COO | MF_META_COMPRESSED,
};

// The dtypes of MKL's sparse routines.
enum { MF_META_MKL_DTYPES = MF_META_F32_AND_F64 | MF_SET_COMPLEX };

// These three take dense tensors too. A number counts as a dense 0-dim tensor.
static inline mf_layout mf_meta_layout_of(const mf_value *tensor) {
    return tensor->is_sparse ? tensor->sparse->format.layout : MF_STRIDED;
}

static inline bool mf_meta_has_layout(const mf_value *tensor, unsigned layouts) {
    return layouts >> mf_meta_layout_of(tensor) & 1U;
}

mf_meta_shape mf_meta_full_shape(const mf_value *tensor);

static inline mf_size mf_meta_nnz(const mf_value *sparse) {
    const mf_fake_tensor *indices = sparse->sparse->indices.fake;
    return indices->sizes[indices->rank - 1];
}

static inline bool mf_meta_is_coalesced(const mf_value *sparse) {
    return sparse->sparse->format.is_coalesced;
}

mf_status mf_meta_expect_layout(mf_meta_call *call, const char *name, const mf_value *tensor,
                                unsigned layouts);
mf_status mf_meta_expect_same_shape(mf_meta_call *call, const mf_value *a, const mf_value *b);
// Refuses the block layouts as not modelled.
mf_status mf_meta_refuse_blocks(mf_meta_call *call, mf_layout layout);
// Checks that the number of elements, stored or not, fits in 64 bits.
mf_status mf_meta_check_sparse_shape(mf_meta_call *call, const mf_meta_shape *shape);

// These two make a sparse tensor that shares the storages of its components.
mf_value mf_meta_coo(mf_meta_call *call, const mf_meta_shape *shape, const mf_fake_tensor *indices,
                     const mf_fake_tensor *values, bool is_coalesced);
mf_value mf_meta_compressed(mf_meta_call *call, mf_layout layout, const mf_meta_shape *shape,
                            const mf_fake_tensor *compressed, const mf_fake_tensor *indices,
                            const mf_fake_tensor *values);
// Returns a tensor with the sizes and components of `sparse`, but other values.
mf_value mf_meta_with_values(mf_meta_call *call, const mf_value *sparse,
                             const mf_fake_tensor *values);
// Makes a sparse tensor with new contiguous components. The dense dims follow from the shape.
mf_value mf_meta_new_sparse(mf_meta_call *call, mf_dtype dtype, const mf_meta_shape *shape,
                            mf_sparse_format format, mf_size nnz);
// Makes a COO tensor whose components were allocated for `capacity` elements, and then narrowed
// (SparseTensorImpl::set_nnz_and_narrow).
mf_value mf_meta_new_narrowed_coo(mf_meta_call *call, mf_dtype dtype, const mf_meta_shape *shape,
                                  mf_sparse_format format, mf_size nnz, mf_size capacity);
// Copies each component as `empty_like` would, and casts the values.
mf_value mf_meta_copy_sparse(mf_meta_call *call, const mf_value *sparse, mf_dtype dtype);

static inline mf_sparse_format mf_meta_coo_format(int sparse_dims, bool is_coalesced) {
    return (mf_sparse_format){MF_SPARSE_COO, MF_I64, (uint8_t)sparse_dims,
                              .is_coalesced = is_coalesced};
}

// Eager marks a COO tensor that is given fewer than two elements as coalesced.
static inline bool mf_meta_stores_few(mf_size nnz) {
    return mf_decide_or(mf_lt(nnz, mf_int(2)), false);
}

// The next three model the ops of these names, for kernels that are composed of them.
mf_value mf_meta_coalesce(mf_meta_call *call, const mf_value *coo);
mf_status mf_meta_transpose_sparse(mf_meta_call *call, const mf_value *sparse, int dim0, int dim1,
                                   mf_value *result);
// `layout` is a sparse layout other than that of `sparse`, which has 2 sparse dims.
mf_status mf_meta_sparse_to_sparse(mf_meta_call *call, const mf_value *sparse, mf_layout layout,
                                   mf_value *result);

// Gives the elements of `dense` that the columns of a matrix of COO indices pick.
mf_status mf_meta_gather_values(mf_meta_call *call, const mf_fake_tensor *dense,
                                const mf_fake_tensor *indices, int sparse_dims, mf_value *values);
// Checks that a sparse tensor's elements can be added to a dense tensor of `dtype`.
mf_status mf_meta_check_scatter(mf_meta_call *call, const mf_value *sparse, mf_dtype dtype);
// Checks that `tensor.mul_(number)` can hold its result in a tensor of `dtype`.
mf_status mf_meta_check_scaling(mf_meta_call *call, const char *name, const mf_value *number,
                                mf_dtype dtype);
