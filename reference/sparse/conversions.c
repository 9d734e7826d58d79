// Conversions between the strided layout and the sparse ones. Their results often share a component
// with the operand, or with a temporary matrix of coordinates.
#include "reference/sparse/sparse.h"

// What the arguments of a conversion ask for. The counts of dims may be None.
typedef struct {
    mf_layout layout;
    mf_value sparse_dim, dense_dim;
} target;

mf_status mf_real_read_addends(mf_frame *frame, const mf_value *sparse, mf_dtype dtype,
                               mf_real_entries *entries) {
    const mf_sparse_format *format = &sparse->sparse->format;
    bool may_repeat = !format->is_coalesced && mf_real_nnz(sparse) > 1;
    if (mf_real_is_coo(sparse) && (format->dense_dims > 0 || may_repeat))
        MF_REAL_CHECK(frame, mf_real_has_axpy(sparse->tensor, dtype),
                      "only coalesced scalar elements can be added to a dense tensor of c32");
    return mf_real_read_entries(frame, sparse, entries);
}

static mf_status densify(mf_frame *frame, const mf_value *sparse, mf_value *result) {
    mf_dtype dtype = sparse->tensor->dtype;
    mf_real_entries entries;
    MF_TRY(mf_real_read_addends(frame, sparse, dtype, &entries));
    *result = mf_value_tensor(NULL);
    MF_TRY(mf_real_new(frame, dtype, entries.shape, &result->tensor));
    mf_real_scatter_entries(result->tensor, &entries, mf_scalar_int(1));
    return MF_OK;
}

static mf_status sparse_to_dense(mf_frame *frame) {
    MF_REAL_CHECK(frame, frame->args[0].is_sparse, "`self` must be sparse");
    MF_REAL_CHECK(frame, mf_value_is_none(&frame->args[1]), "`dtype` is only for strided tensors");
    return densify(frame, &frame->args[0], frame->results);
}

static mf_status to_dense(mf_frame *frame) {
    mf_tensor *self = frame->args[0].tensor;
    if (frame->args[0].is_sparse)
        return sparse_to_dense(frame);
    mf_dtype dtype = mf_real_dtype_argument(frame, self->dtype);
    if (dtype != self->dtype)
        MF_TRY(mf_real_clone(frame, self, dtype, MF_PRESERVE_FORMAT, &self));
    return mf_real_return(frame, self);
}

mf_status mf_real_index_by_rows(mf_frame *frame, const mf_tensor *dense, const mf_tensor *indices,
                                const mf_tensor **values) {
    mf_tensor source = *dense, *repeated;
    mf_value picked,
        args[] = {mf_value_tensor(&source), mf_value_list(frame->arena, (int)indices->sizes[0])};
    if (args[1].count == 0) {
        source = mf_real_unsqueezed(dense, 0);
        source.sizes[0] = indices->sizes[1];
        source.strides[0] = 0;
        MF_TRY(mf_real_clone(frame, &source, dense->dtype, MF_CONTIGUOUS_FORMAT, &repeated));
        *values = repeated;
        return MF_OK;
    }
    mf_tensor rows[MF_MAX_RANK];
    for (int d = 0; d < args[1].count; d++) {
        rows[d] = mf_real_selected(indices, 0, d);
        args[1].items[d] = mf_value_tensor(&rows[d]);
    }
    MF_TRY(mf_redispatch(frame, "aten.index.Tensor", args, MF_COUNT(args), &picked));
    *values = picked.tensor;
    return MF_OK;
}

// With dense dims, eager indexes `self`, so the slices keep the order of its strides. The indices
// then have one row per entry in memory, unless that is not contiguous.
static mf_status dense_to_coo(mf_frame *frame, const mf_tensor *self, int sparse_dims) {
    mf_real_entries entries;
    MF_TRY(mf_real_dense_entries(frame, self, sparse_dims, false, &entries));
    MF_TRY(mf_real_entries_to_coo(frame, &entries, entries.count, true, frame->results));
    if (sparse_dims == self->rank || entries.count == 0)
        return MF_OK;
    mf_tensor *indices = frame->results[0].sparse->indices.tensor;
    if (sparse_dims == 1 || entries.count == 1) {
        indices->strides[0] = 1;
        indices->strides[1] = sparse_dims;
    }
    const mf_tensor *values;
    MF_TRY(mf_real_index_by_rows(frame, self, indices, &values));
    return mf_real_replace_values(frame, frame->results, values, frame->results);
}

// Sorts the entries by row or by column. The plain indices view a matrix of coordinates.
static mf_status compress(mf_frame *frame, mf_real_entries *entries, mf_layout layout,
                          mf_dtype index_dtype, mf_value *result) {
    mf_tensor coordinates;
    mf_value csr;
    if (layout == MF_SPARSE_CSC)
        mf_real_transpose_entries(entries);
    MF_TRY(mf_real_sum_duplicates(frame, entries));
    MF_TRY(mf_real_entries_to_csr(frame, entries, index_dtype, &csr));
    MF_TRY(mf_real_coordinates(frame, entries, index_dtype, entries->count, &coordinates));
    *csr.sparse->indices.tensor = mf_real_selected(&coordinates, 0, 1);
    *result = csr;
    return layout == MF_SPARSE_CSC ? mf_real_sparse_transpose(frame, &csr, 0, 1, result) : MF_OK;
}

static mf_status dense_to_compressed(mf_frame *frame, const mf_tensor *self, mf_layout layout) {
    mf_real_entries entries;
    MF_TRY(mf_real_dense_entries(frame, self, 2, false, &entries));
    MF_TRY(compress(frame, &entries, layout, MF_I64, frame->results));
    // Here the coordinates come from `nonzero`, whose rows are not padded to a length of 1.
    frame->results[0].sparse->indices.tensor->offset = entries.count;
    return MF_OK;
}

static mf_status from_dense(mf_frame *frame, const mf_tensor *self, const target *to) {
    int64_t dense_dims = mf_real_int_or(&to->dense_dim, 0);
    MF_REAL_CHECK(frame, dense_dims >= 0, "`dense_dim` must not be negative");
    int64_t sparse_dims = mf_real_int_or(&to->sparse_dim, self->rank - dense_dims);
    int least = to->layout == MF_SPARSE_COO ? self->rank > 0 : 2;
    MF_REAL_CHECK(frame, sparse_dims >= least && sparse_dims <= self->rank,
                  "there must be from %d to %d sparse dims", least, self->rank);
    if (to->layout == MF_SPARSE_COO)
        return dense_to_coo(frame, self, (int)sparse_dims);
    if (sparse_dims > 2)
        return mf_refuse(frame, MF_UNSUPPORTED, "a batch of compressed matrices is not modelled");
    return dense_to_compressed(frame, self, to->layout);
}

// Only the row indices are new, once the tensor is coalesced.
static mf_status coo_to_csr(mf_frame *frame, const mf_value *coo, mf_value *result) {
    mf_value coalesced;
    mf_real_entries entries;
    MF_TRY(mf_real_coalesce(frame, coo, &coalesced));
    MF_TRY(mf_real_read_entries(frame, &coalesced, &entries));
    MF_TRY(mf_real_entries_to_csr(frame, &entries, MF_I64, result));
    mf_tensor columns = mf_real_selected(coalesced.sparse->indices.tensor, 0, 1);
    if (mf_real_is_contiguous(&columns))
        *result->sparse->indices.tensor = columns;
    return MF_OK;
}

static mf_status coo_to_csc(mf_frame *frame, const mf_value *coo, mf_value *result) {
    mf_value transposed, csr;
    MF_TRY(mf_real_sparse_transpose(frame, coo, 0, 1, &transposed));
    MF_TRY(coo_to_csr(frame, &transposed, &csr));
    return mf_real_sparse_transpose(frame, &csr, 0, 1, result);
}

mf_status mf_real_convert_sparse(mf_frame *frame, const mf_value *sparse, mf_layout layout,
                                 mf_value *result) {
    const mf_sparse_format *from = &sparse->sparse->format;
    if (layout == MF_STRIDED)
        return densify(frame, sparse, result);
    if (from->layout == MF_SPARSE_COO)
        return (layout == MF_SPARSE_CSR ? coo_to_csr : coo_to_csc)(frame, sparse, result);
    mf_real_entries entries;
    MF_TRY(mf_real_read_entries(frame, sparse, &entries));
    if (layout != MF_SPARSE_COO)
        return compress(frame, &entries, layout, from->index_dtype, result);
    bool is_in_order = from->layout == MF_SPARSE_CSR || entries.count == 1 ||
                       mf_real_count(entries.shape.rank, entries.shape.sizes) == 0;
    return mf_real_entries_to_coo(frame, &entries, entries.count, is_in_order, result);
}

// If `self` has the layout already, the ops whose names start with an underscore refuse it, and the
// others return it.
static mf_status convert(mf_frame *frame, const target *to) {
    const mf_value *self = &frame->args[0];
    if (self->is_sparse) {
        int sparse_dims = self->sparse->format.sparse_dims;
        MF_REAL_CHECK(frame,
                      mf_value_is_none(&to->dense_dim) &&
                          mf_real_int_or(&to->sparse_dim, sparse_dims) == sparse_dims,
                      "the sparse and dense dims of a sparse tensor are fixed");
        MF_REAL_CHECK(frame, to->layout == MF_SPARSE_COO || sparse_dims == 2,
                      "this conversion needs 2 sparse dims, not %d", sparse_dims);
    } else if (to->layout == MF_STRIDED && !mf_value_is_none(&to->dense_dim)) {
        int64_t dense_dims = mf_real_int(&to->dense_dim);
        MF_REAL_CHECK(frame, dense_dims >= 0 && dense_dims <= self->tensor->rank - 2,
                      "`dense_dim` must leave at least 2 dims");
    }
    if (mf_real_layout(self) != to->layout)
        return self->is_sparse ? mf_real_convert_sparse(frame, self, to->layout, frame->results)
                               : from_dense(frame, self->tensor, to);
    MF_REAL_CHECK(frame, frame->op->base[0] != '_', "`self` has the %s layout already",
                  mf_layout_names[to->layout]);
    frame->results[0] = *self;
    return MF_OK;
}

static mf_status to_sparse(mf_frame *frame) {
    const mf_value *args = frame->args;
    if (strcmp(frame->op->schema.overload, "sparse_dim") == 0)
        return convert(frame, &(target){MF_SPARSE_COO, args[1], mf_value_none()});
    mf_layout layout = mf_real_layout_argument(frame, MF_SPARSE_COO);
    MF_TRY(mf_real_check_not_blocked(frame, layout));
    MF_REAL_CHECK(frame, layout != MF_MKLDNN && layout != MF_JAGGED, "%s is not a sparse layout",
                  mf_layout_names[layout]);
    MF_REAL_CHECK(frame, mf_value_is_none(&args[2]), "`blocksize` is only for block layouts");
    return convert(frame, &(target){layout, mf_value_none(), args[3]});
}

static mf_status to_sparse_csr(mf_frame *frame) {
    return convert(frame, &(target){MF_SPARSE_CSR, mf_value_none(), frame->args[1]});
}

static mf_status to_sparse_csc(mf_frame *frame) {
    return convert(frame, &(target){MF_SPARSE_CSC, mf_value_none(), frame->args[1]});
}

const mf_real_row mf_real_sparse_conversion_ops[] = {
    {"to_dense", to_dense},
    {"_to_dense", sparse_to_dense},
    {"to_sparse", to_sparse, MF_REAL_TAKES_LAYOUTS},
    {"_to_sparse", to_sparse, MF_REAL_TAKES_LAYOUTS},
    {"to_sparse_csr", to_sparse_csr},
    {"_to_sparse_csr", to_sparse_csr},
    {"to_sparse_csc", to_sparse_csc},
    {"_to_sparse_csc", to_sparse_csc},
    {0},
};
