// Views of a sparse tensor's components, and its counts and sizes.
#include "reference/sparse/sparse.h"

static mf_status return_count(mf_frame *frame, int64_t count) {
    frame->results[0] = mf_value_int(count);
    return MF_OK;
}

static mf_status indices(mf_frame *frame) {
    static const struct {
        const char *base;
        mf_layout layout;
        bool are_compressed;
    } parts[] = {{"crow_indices", MF_SPARSE_CSR, true},
                 {"col_indices", MF_SPARSE_CSR},
                 {"ccol_indices", MF_SPARSE_CSC, true},
                 {"row_indices", MF_SPARSE_CSC},
                 {NULL, MF_SPARSE_COO}};
    const mf_value *self = &frame->args[0];
    int i = 0;
    while (parts[i].base && strcmp(parts[i].base, frame->op->base) != 0)
        i++;
    MF_TRY(mf_real_check_layout(frame, self, parts[i].layout));
    const mf_sparse *sparse = self->sparse;
    return mf_real_return_view(frame, parts[i].are_compressed ? sparse->compressed.tensor
                                                              : sparse->indices.tensor);
}

static mf_status coo_values(mf_frame *frame) {
    MF_TRY(mf_real_check_layout(frame, &frame->args[0], MF_SPARSE_COO));
    return mf_real_return_view(frame, frame->args[0].tensor);
}

static mf_status check_coalesced(mf_frame *frame) {
    MF_TRY(mf_real_check_layout(frame, &frame->args[0], MF_SPARSE_COO));
    MF_REAL_CHECK(frame, frame->args[0].sparse->format.is_coalesced,
                  "`self` must be coalesced first");
    return MF_OK;
}

static mf_status coalesced_indices(mf_frame *frame) {
    MF_TRY(check_coalesced(frame));
    return indices(frame);
}

static mf_status values(mf_frame *frame) {
    if (!mf_real_is_compressed(&frame->args[0]))
        MF_TRY(check_coalesced(frame));
    return mf_real_return_view(frame, frame->args[0].tensor);
}

static mf_status nnz(mf_frame *frame) {
    MF_REAL_CHECK(frame, frame->args[0].is_sparse, "`self` must be sparse");
    return return_count(frame, mf_real_nnz(&frame->args[0]));
}

// Every dim of a strided tensor counts as dense.
static int dense_dims(const mf_value *tensor) {
    return tensor->tensor->rank - tensor->is_sparse;
}

static mf_status dense_dim(mf_frame *frame) {
    return return_count(frame, dense_dims(&frame->args[0]));
}

static mf_status sparse_dim(mf_frame *frame) {
    const mf_value *self = &frame->args[0];
    return return_count(frame, mf_real_whole_shape(self).rank - dense_dims(self));
}

// These are the old names of `sparse_dim` and `dense_dim`, which only COO tensors have.
static mf_status dim_i(mf_frame *frame) {
    MF_TRY(mf_real_check_layout(frame, &frame->args[0], MF_SPARSE_COO));
    return sparse_dim(frame);
}

static mf_status dim_v(mf_frame *frame) {
    MF_TRY(mf_real_check_layout(frame, &frame->args[0], MF_SPARSE_COO));
    return dense_dim(frame);
}

static mf_status is_coalesced(mf_frame *frame) {
    MF_TRY(mf_real_check_layout(frame, &frame->args[0], MF_SPARSE_COO));
    frame->results[0] = mf_value_bool(frame->args[0].sparse->format.is_coalesced);
    return MF_OK;
}

static mf_status mark_coalesced(mf_frame *frame) {
    MF_TRY(mf_real_check_layout(frame, &frame->args[0], MF_SPARSE_COO));
    frame->args[0].sparse->format.is_coalesced = frame->args[1].boolean;
    frame->results[0] = frame->args[0];
    return MF_OK;
}

static mf_status size(mf_frame *frame) {
    mf_real_shape shape = mf_real_whole_shape(&frame->args[0]);
    int dim;
    MF_REAL_CHECK(frame, shape.rank > 0, "a tensor of rank 0 has no sizes");
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1]), shape.rank, &dim));
    return return_count(frame, shape.sizes[dim]);
}

static mf_status numel(mf_frame *frame) {
    mf_real_shape shape = mf_real_whole_shape(&frame->args[0]);
    return return_count(frame, mf_real_count(shape.rank, shape.sizes));
}

static mf_status is_same_size(mf_frame *frame) {
    mf_real_shape a = mf_real_whole_shape(&frame->args[0]),
                  b = mf_real_whole_shape(&frame->args[1]);
    frame->results[0] =
        mf_value_bool(a.rank == b.rank && mf_real_same_sizes(a.rank, a.sizes, b.sizes));
    return MF_OK;
}

const mf_real_row mf_real_sparse_accessor_ops[] = {
    {"_indices", indices},
    {"indices", coalesced_indices},
    {"crow_indices", indices},
    {"col_indices", indices},
    {"ccol_indices", indices},
    {"row_indices", indices},
    {"_values", coo_values},
    {"values", values},
    {"_nnz", nnz},
    {"sparse_dim", sparse_dim},
    {"dense_dim", dense_dim},
    {"_dimI", dim_i},
    {"_dimV", dim_v},
    {"is_coalesced", is_coalesced},
    {"_coalesced", mark_coalesced},
    {"sym_size", size},
    {"sym_numel", numel},
    {"is_same_size", is_same_size},
    {0},
};
