// Constructors of sparse tensors. ATen's constructors share the storages of the components, and
// read no index. `sparse.coo` and `sparse.csr`, which make the sparse inputs of a case, copy the
// components and check more.
#include "kernels/sparse/sparse.h"

// The arguments of every constructor, each of which has some of them.
static const char parameters[] =
    "crow_indices|compressed_indices indices|col_indices|plain_indices values size dtype layout "
    "is_coalesced sparse_dim dense_dim";
// A constructor of an empty tensor has no components, so it accepts `pin_memory`. Each "-" keeps
// the position of an argument above.
static const char empty_parameters[] = "- - - size dtype layout - sparse_dim dense_dim pin_memory";
enum { COMPRESSED, INDICES, VALUES, SIZE, DTYPE, LAYOUT, IS_COALESCED, SPARSE_DIM, DENSE_DIM };

static mf_status read_size(mf_meta_call *call, mf_meta_shape *shape) {
    for (int i = COMPRESSED; i <= VALUES; i++)
        MF_TRY(mf_meta_expect_layout(call, "a component", &call->args[i], MF_META_STRIDED));
    MF_TRY(mf_meta_read_shape(call, &call->args[SIZE], shape));
    return mf_meta_check_sparse_shape(call, shape);
}

static mf_status expect_layout_argument(mf_meta_call *call, mf_layout absent, unsigned layouts) {
    mf_layout layout = mf_meta_layout_or(call, LAYOUT, absent);
    if (layouts >> layout & 1U)
        return MF_OK;
    return mf_meta_invalid(call, "the constructor cannot make the %s layout",
                           mf_layout_names[layout]);
}

static mf_status expect_stated_dtype(mf_meta_call *call) {
    return mf_meta_expect_dtype(call, "values", mf_meta_tensor(call, VALUES),
                                mf_meta_dtype_or(call, DTYPE, MF_F32));
}

// Checks that the values hold `nnz` slices of the shape's last dims.
static mf_status check_values(mf_meta_call *call, const mf_fake_tensor *values,
                              const mf_meta_shape *shape, mf_size nnz) {
    MF_TRY(mf_meta_expect_min_rank(call, "values", values, 1));
    int sparse_dims = shape->rank - (values->rank - 1);
    if (sparse_dims < 0)
        return mf_meta_invalid(call, "values has more dense dims than the size has dims");
    MF_TRY(mf_meta_expect_size(call, "values", values, 0, nnz));
    for (int d = 1; d < values->rank; d++)
        MF_TRY(mf_meta_expect_size(call, "values", values, d, shape->sizes[sparse_dims + d - 1]));
    return MF_OK;
}

// Models SparseTensorImpl::set_indices_and_values_unsafe, and then applies `is_coalesced`.
static mf_status return_coo(mf_meta_call *call, const mf_fake_tensor *values) {
    const mf_fake_tensor *indices = mf_meta_tensor(call, INDICES);
    mf_meta_shape shape;
    MF_TRY(read_size(call, &shape));
    MF_TRY(mf_meta_expect_dtype(call, "indices", indices, MF_I64));
    MF_TRY(mf_meta_expect_rank(call, "indices", indices, 2));
    MF_TRY(check_values(call, values, &shape, indices->sizes[1]));
    MF_TRY(mf_meta_expect_size(call, "indices", indices, 0, mf_int(shape.rank - values->rank + 1)));
    bool is_coalesced = mf_meta_given(call, IS_COALESCED) ? mf_meta_flag(call, IS_COALESCED)
                                                          : mf_meta_stores_few(indices->sizes[1]);
    return mf_meta_return_value(call, mf_meta_coo(call, &shape, indices, values, is_coalesced));
}

static mf_status coo_unsafe(mf_meta_call *call) {
    const mf_fake_tensor *values = mf_meta_tensor(call, VALUES);
    if (values->rank == 0)
        values = mf_meta_expand(call, values, &(mf_meta_shape){1, {mf_int(1)}});
    return return_coo(call, values);
}

static mf_status return_empty_coo(mf_meta_call *call, int sparse_dims) {
    mf_meta_shape shape;
    MF_TRY(read_size(call, &shape));
    MF_TRY(mf_meta_check_rank(call, shape.rank - sparse_dims + 1));
    mf_dtype dtype = mf_meta_dtype_or(call, DTYPE, MF_F32);
    mf_sparse_format format = mf_meta_coo_format(sparse_dims, true);
    return mf_meta_return_value(call, mf_meta_new_sparse(call, dtype, &shape, format, mf_int(0)));
}

static mf_status empty_coo_tensor(mf_meta_call *call) {
    return return_empty_coo(call, call->args[SIZE].count);
}

static mf_status coo_tensor(mf_meta_call *call) {
    MF_TRY(expect_layout_argument(call, MF_SPARSE_COO, MF_META_COO));
    return coo_unsafe(call);
}

// These are dispatched on `layout`, so they fail without it.
static mf_status coo_with_dims(mf_meta_call *call) {
    int64_t sparse_dims = mf_meta_int(call, SPARSE_DIM), dense_dims = mf_meta_int(call, DENSE_DIM);
    int rank = call->args[SIZE].count;
    MF_TRY(expect_layout_argument(call, MF_STRIDED, MF_META_COO));
    if (sparse_dims < 0 || sparse_dims > rank || dense_dims != rank - sparse_dims)
        return mf_meta_invalid(call, "sparse_dim and dense_dim must add up to %d", rank);
    const mf_fake_tensor *values = mf_meta_tensor(call, VALUES);
    if (!values)
        return return_empty_coo(call, (int)sparse_dims);
    MF_TRY(expect_stated_dtype(call));
    MF_TRY(mf_meta_expect_rank(call, "values", values, (int)dense_dims + 1));
    return return_coo(call, values);
}

static mf_status return_compressed(mf_meta_call *call, const mf_meta_shape *shape) {
    const mf_fake_tensor *compressed = mf_meta_tensor(call, COMPRESSED),
                         *indices = mf_meta_tensor(call, INDICES),
                         *values = mf_meta_tensor(call, VALUES);
    if (compressed->rank == 0 || indices->rank == 0 || values->rank < compressed->rank)
        return mf_meta_unsupported(call, "the components have too few dims to be described");
    mf_layout layout = mf_meta_layout_or(call, LAYOUT, MF_SPARSE_CSR);
    mf_value result = mf_meta_compressed(call, layout, shape, compressed, indices, values);
    result.sparse->is_irregular =
        compressed->rank > 1 || indices->rank > 1 || shape->rank != values->rank + 1;
    result.sparse->format.sparse_dims = 2;
    result.sparse->format.dense_dims = (uint8_t)(values->rank - compressed->rank);
    return mf_meta_return_value(call, result);
}

static mf_status construct_compressed(mf_meta_call *call, mf_layout absent, unsigned layouts) {
    mf_meta_shape shape;
    MF_TRY(expect_layout_argument(call, absent, layouts));
    MF_TRY(read_size(call, &shape));
    MF_TRY(expect_stated_dtype(call));
    return return_compressed(call, &shape);
}

static mf_status csr_tensor(mf_meta_call *call) {
    return construct_compressed(call, MF_SPARSE_CSR, MF_META_CSR);
}

static mf_status compressed_tensor(mf_meta_call *call) {
    MF_TRY(mf_meta_refuse_blocks(call, mf_meta_layout_or(call, LAYOUT, MF_STRIDED)));
    return construct_compressed(call, MF_STRIDED, MF_META_COMPRESSED);
}

// Replaces the call's result with one that has contiguous components of its own.
static mf_status detach_from_components(mf_meta_call *call) {
    const mf_value *shared = &call->results[0];
    mf_meta_shape shape = mf_meta_full_shape(shared);
    return mf_meta_return_value(call,
                                mf_meta_new_sparse(call, shared->fake->dtype, &shape,
                                                   shared->sparse->format, mf_meta_nnz(shared)));
}

static mf_status declare_coo(mf_meta_call *call) {
    if (!mf_meta_flag(call, IS_COALESCED))
        call->args[IS_COALESCED] = mf_value_none();
    MF_TRY(return_coo(call, mf_meta_tensor(call, VALUES)));
    return detach_from_components(call);
}

static mf_status declare_csr(mf_meta_call *call) {
    const mf_fake_tensor *starts = mf_meta_tensor(call, COMPRESSED),
                         *columns = mf_meta_tensor(call, INDICES),
                         *values = mf_meta_tensor(call, VALUES);
    mf_meta_shape shape;
    MF_TRY(read_size(call, &shape));
    MF_TRY(mf_meta_expect_dtype_in(call, "crow_indices", starts, MF_META_INDICES));
    MF_TRY(mf_meta_expect_dtype(call, "col_indices", columns, starts->dtype));
    MF_TRY(mf_meta_expect_min_rank(call, "crow_indices", starts, 1));
    MF_TRY(mf_meta_expect_rank(call, "col_indices", columns, starts->rank));
    MF_TRY(mf_meta_expect_at_least(call, "the rank", mf_int(shape.rank), starts->rank + 1));
    MF_TRY(mf_meta_expect_rank(call, "values", values, shape.rank - 1));
    if (starts->rank > 1)
        return mf_meta_unsupported(call, "batch dims of compressed tensors are not modelled");
    MF_TRY(return_compressed(call, &shape));
    MF_TRY(mf_meta_expect_size(call, "crow_indices", starts, 0,
                               mf_size_add(shape.sizes[0], mf_int(1))));
    MF_TRY(check_values(call, values, &shape, columns->sizes[0]));
    return detach_from_components(call);
}

const mf_meta_op mf_meta_sparse_construct_ops[] = {
    {"sparse.coo", parameters, declare_coo},
    {"sparse.csr", parameters, declare_csr},
    {"sparse_compressed_tensor", parameters, compressed_tensor},
    {"sparse_coo_tensor", empty_parameters, empty_coo_tensor},
    {"sparse_coo_tensor", parameters, coo_tensor},
    {"_sparse_coo_tensor_unsafe", parameters, coo_unsafe},
    {"_sparse_coo_tensor_with_dims", empty_parameters, coo_with_dims},
    {"_sparse_coo_tensor_with_dims_and_tensors", parameters, coo_with_dims},
    {"sparse_csr_tensor", parameters, csr_tensor},
    {"_sparse_csr_tensor_unsafe", parameters, csr_tensor},
    {0},
};
