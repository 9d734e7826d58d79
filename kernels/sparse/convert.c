// Conversions between layouts (TensorConversions.cpp). Each public op returns a tensor that already
// has the wanted layout as it is, where the op with an underscore refuses it.
#include "kernels/dynamic/memo.h"
#include "kernels/sparse/sparse.h"

static const char parameters[] = "self layout blocksize dense_dim sparse_dim";
enum { SELF, LAYOUT, BLOCKSIZE, DENSE_DIM, SPARSE_DIM };

static bool is_public(const mf_meta_call *call) {
    return call->op->name[0] != '_';
}

static mf_status sparse_to_dense(mf_meta_call *call) {
    const mf_value *self = &call->args[SELF];
    MF_TRY(mf_meta_check_scatter(call, self, self->fake->dtype));
    return mf_meta_return(call, mf_meta_new(call, self->fake->dtype, mf_meta_full_shape(self)));
}

static mf_status to_dense(mf_meta_call *call) {
    const mf_value *self = &call->args[0];
    if (!self->is_sparse && is_public(call)) {
        mf_dtype dtype = mf_meta_dtype_or(call, 1, self->fake->dtype);
        return mf_meta_return(call, dtype == self->fake->dtype
                                        ? self->fake
                                        : mf_meta_new_like(call, dtype, self->fake));
    }
    MF_TRY(mf_meta_expect_layout(call, "self", self, MF_META_SPARSE));
    if (mf_meta_given(call, 1))
        return mf_meta_invalid(call, "dtype cannot be given for a sparse tensor");
    return sparse_to_dense(call);
}

// The number of slices along the first `sparse_dims` dims that hold a nonzero element.
static mf_size count_stored(mf_meta_call *call, const mf_fake_tensor *self, int sparse_dims) {
    if (sparse_dims == self->rank)
        return mf_meta_count_nonzero(call, self);
    mf_size most = mf_size_min(mf_meta_product(self->sizes, sparse_dims), mf_meta_numel(self));
    return mf_new_unbacked(call->frame->shapes, NULL, mf_int(0), most);
}

static mf_status dense_to_coo(mf_meta_call *call, int sparse_dims) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape = mf_meta_shape_of(self);
    mf_size nnz = count_stored(call, self, sparse_dims);
    mf_value result =
        mf_meta_new_sparse(call, self->dtype, &shape, mf_meta_coo_format(sparse_dims, true), nnz);
    if (sparse_dims == self->rank || mf_meta_is_zero(nnz))
        return mf_meta_return_value(call, result);
    // Here the indices come from unique_dim, whose single row would have stride 1.
    mf_fake_tensor *indices = result.sparse->indices.fake;
    if (sparse_dims == 1)
        indices->strides[0] = mf_int(1);
    mf_value values;
    MF_TRY(mf_meta_gather_values(call, self, indices, sparse_dims, &values));
    return mf_meta_return_value(call, mf_meta_with_values(call, &result, values.fake));
}

// The plain indices of a converted tensor are the second row of a matrix of COO indices.
static void place_in_second_row(mf_meta_call *call, const mf_value *compressed, mf_size stride) {
    mf_fake_tensor *indices = compressed->sparse->indices.fake;
    mf_meta_shape matrix = {2, {mf_int(2), indices->sizes[0]}};
    indices->storage = mf_meta_new(call, indices->dtype, matrix)->storage;
    indices->offset = stride;
}

static mf_status dense_to_compressed(mf_meta_call *call, mf_layout layout, int sparse_dims) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    if (sparse_dims > 2)
        return mf_meta_unsupported(call, "batch dims of compressed tensors are not modelled");
    mf_meta_shape shape = mf_meta_shape_of(self);
    mf_size nnz = count_stored(call, self, 2);
    mf_value result = mf_meta_new_sparse(call, self->dtype, &shape,
                                         (mf_sparse_format){(uint8_t)layout, MF_I64, 2}, nnz);
    place_in_second_row(call, &result, nnz);
    return mf_meta_return_value(call, result);
}

// The result keeps the values of the coalesced tensor, and its column indices if they are
// contiguous.
static mf_value coo_to_csr(mf_meta_call *call, const mf_value *coo) {
    mf_value sorted = mf_meta_coalesce(call, coo);
    mf_meta_shape shape = mf_meta_full_shape(coo);
    mf_fake_tensor *columns = mf_meta_alias(call, sorted.sparse->indices.fake);
    mf_meta_select(columns, 0, mf_int(1));
    mf_size starts = mf_size_add(shape.sizes[0], mf_int(1));
    return mf_meta_compressed(call, MF_SPARSE_CSR, &shape, mf_meta_new_vector(call, MF_I64, starts),
                              mf_meta_contiguous(call, columns, MF_CONTIGUOUS_FORMAT), sorted.fake);
}

static mf_status coo_to_compressed(mf_meta_call *call, const mf_value *coo, mf_layout layout,
                                   mf_value *result) {
    if (layout == MF_SPARSE_CSR) {
        *result = coo_to_csr(call, coo);
        return MF_OK;
    }
    mf_value transposed;
    MF_TRY(mf_meta_transpose_sparse(call, coo, 0, 1, &transposed));
    mf_value csr = coo_to_csr(call, &transposed);
    return mf_meta_transpose_sparse(call, &csr, 0, 1, result);
}

mf_status mf_meta_sparse_to_sparse(mf_meta_call *call, const mf_value *sparse, mf_layout layout,
                                   mf_value *result) {
    if (mf_meta_has_layout(sparse, MF_META_COO))
        return coo_to_compressed(call, sparse, layout, result);
    mf_meta_shape shape = mf_meta_full_shape(sparse);
    mf_size nnz = mf_meta_nnz(sparse);
    if (layout == MF_SPARSE_COO) {
        bool is_sorted = mf_meta_has_layout(sparse, MF_META_CSR) || mf_meta_is_one(nnz) ||
                         mf_meta_is_zero(mf_meta_product(shape.sizes, shape.rank));
        const mf_fake_tensor *indices =
            mf_meta_new(call, MF_I64, (mf_meta_shape){2, {mf_int(2), nnz}});
        *result = mf_meta_coo(call, &shape, indices, sparse->fake, is_sorted);
        return MF_OK;
    }
    mf_sparse_format flipped = sparse->sparse->format;
    flipped.layout = (uint8_t)layout;
    *result = mf_meta_new_sparse(call, sparse->fake->dtype, &shape, flipped, nnz);
    place_in_second_row(call, result, mf_size_max(nnz, mf_int(1)));
    return MF_OK;
}

// The next two model _to_sparse_check_arguments, which treats the strided layout as a compressed
// one. A sparse tensor must keep its numbers of sparse and dense dims.
static mf_status keep_sparse_dims(mf_meta_call *call, mf_layout layout, int *sparse_dims) {
    *sparse_dims = call->args[SELF].sparse->format.sparse_dims;
    if (mf_meta_given(call, DENSE_DIM))
        return mf_meta_invalid(call, "dense_dim cannot be given for a sparse tensor");
    if (mf_meta_given(call, SPARSE_DIM) && mf_meta_int(call, SPARSE_DIM) != *sparse_dims)
        return mf_meta_invalid(call, "sparse_dim must stay %d", *sparse_dims);
    if (layout != MF_SPARSE_COO && *sparse_dims != 2)
        return mf_meta_invalid(call, "the conversion needs 2 sparse dims, not %d", *sparse_dims);
    return MF_OK;
}

static mf_status divide_dims(mf_meta_call *call, mf_layout layout, int *sparse_dims) {
    int rank = mf_meta_tensor(call, SELF)->rank;
    bool counts_sparse = mf_meta_given(call, SPARSE_DIM);
    int64_t count = mf_meta_size_or(call, counts_sparse ? SPARSE_DIM : DENSE_DIM, mf_int(0)).value;
    if (count < 0 || count > rank)
        return mf_meta_invalid(call, "self has %d dims to divide into sparse and dense", rank);
    *sparse_dims = counts_sparse ? (int)count : rank - (int)count;
    if (layout == MF_STRIDED && !mf_meta_given(call, DENSE_DIM))
        return MF_OK;
    return mf_meta_expect_at_least(call, "the number of sparse dims", mf_int(*sparse_dims),
                                   layout == MF_SPARSE_COO ? rank > 0 : 2);
}

static mf_status convert_to(mf_meta_call *call, mf_layout layout) {
    const mf_value *self = &call->args[SELF];
    int sparse_dims = 0;
    MF_TRY(mf_meta_refuse_blocks(call, layout));
    if (layout == MF_MKLDNN || layout == MF_JAGGED || mf_meta_given(call, BLOCKSIZE))
        return mf_meta_invalid(call, "there is no conversion to %s with these arguments",
                               mf_layout_names[layout]);
    MF_TRY((self->is_sparse ? keep_sparse_dims : divide_dims)(call, layout, &sparse_dims));
    if (mf_meta_layout_of(self) == layout)
        return is_public(call) ? mf_meta_return_value(call, *self)
                               : mf_meta_invalid(call, "self already has that layout");
    if (!self->is_sparse)
        return layout == MF_SPARSE_COO ? dense_to_coo(call, sparse_dims)
                                       : dense_to_compressed(call, layout, sparse_dims);
    return layout == MF_STRIDED ? sparse_to_dense(call)
                                : mf_meta_sparse_to_sparse(call, self, layout, call->results);
}

static mf_status to_sparse(mf_meta_call *call) {
    return convert_to(call, mf_meta_layout_or(call, LAYOUT, MF_SPARSE_COO));
}

static mf_status to_csr(mf_meta_call *call) {
    return convert_to(call, MF_SPARSE_CSR);
}

static mf_status to_csc(mf_meta_call *call) {
    return convert_to(call, MF_SPARSE_CSC);
}

const mf_meta_op mf_meta_sparse_convert_ops[] = {
    {"_to_dense", "self dtype masked_grad", to_dense},
    {"to_dense", "self dtype masked_grad", to_dense},
    {"_to_sparse", parameters, to_sparse},
    {"to_sparse", parameters, to_sparse},
    {"_to_sparse_csc", parameters, to_csc},
    {"to_sparse_csc", parameters, to_csc},
    {"_to_sparse_csr", parameters, to_csr},
    {"to_sparse_csr", parameters, to_csr},
    {0},
};
