// Ops that read a sparse tensor's components and sizes.
#include "kernels/sparse/sparse.h"

static mf_status expect_self(mf_meta_call *call, unsigned layouts) {
    return mf_meta_expect_layout(call, "self", &call->args[0], layouts);
}

// `indices` and `values`, unlike `_indices` and `_values`, promise that no index repeats.
static mf_status expect_coalesced(mf_meta_call *call) {
    if (mf_meta_has_layout(&call->args[0], MF_META_COO) && !mf_meta_is_coalesced(&call->args[0]))
        return mf_meta_invalid(call, "self must be coalesced");
    return MF_OK;
}

static mf_status return_compressed_indices(mf_meta_call *call, unsigned layouts) {
    MF_TRY(expect_self(call, layouts));
    return mf_meta_return(call, mf_meta_alias(call, call->args[0].sparse->compressed.fake));
}

static mf_status return_indices(mf_meta_call *call, unsigned layouts) {
    MF_TRY(expect_self(call, layouts));
    return mf_meta_return(call, mf_meta_alias(call, call->args[0].sparse->indices.fake));
}

static mf_status return_values(mf_meta_call *call, unsigned layouts) {
    MF_TRY(expect_self(call, layouts));
    return mf_meta_return(call, mf_meta_alias(call, mf_meta_tensor(call, 0)));
}

static mf_status crow_indices(mf_meta_call *call) {
    return return_compressed_indices(call, MF_META_CSR);
}

static mf_status ccol_indices(mf_meta_call *call) {
    return return_compressed_indices(call, MF_META_CSC);
}

static mf_status col_indices(mf_meta_call *call) {
    return return_indices(call, MF_META_CSR);
}

static mf_status row_indices(mf_meta_call *call) {
    return return_indices(call, MF_META_CSC);
}

static mf_status raw_indices(mf_meta_call *call) {
    return return_indices(call, MF_META_COO);
}

static mf_status indices(mf_meta_call *call) {
    MF_TRY(expect_coalesced(call));
    return raw_indices(call);
}

static mf_status raw_values(mf_meta_call *call) {
    return return_values(call, MF_META_COO);
}

static mf_status values(mf_meta_call *call) {
    MF_TRY(expect_coalesced(call));
    return return_values(call, MF_META_SPARSE);
}

static mf_status nnz(mf_meta_call *call) {
    MF_TRY(expect_self(call, MF_META_SPARSE));
    return mf_meta_return_value(call, mf_value_size(mf_meta_nnz(&call->args[0])));
}

static mf_status sparse_dim(mf_meta_call *call) {
    const mf_value *self = &call->args[0];
    int count = self->is_sparse ? self->sparse->format.sparse_dims : 0;
    return mf_meta_return_value(call, mf_value_int(count));
}

static mf_status dense_dim(mf_meta_call *call) {
    const mf_value *self = &call->args[0];
    int count = self->is_sparse ? self->sparse->format.dense_dims : self->fake->rank;
    return mf_meta_return_value(call, mf_value_int(count));
}

static mf_status coo_sparse_dim(mf_meta_call *call) {
    MF_TRY(expect_self(call, MF_META_COO));
    return sparse_dim(call);
}

static mf_status coo_dense_dim(mf_meta_call *call) {
    MF_TRY(expect_self(call, MF_META_COO));
    return dense_dim(call);
}

static mf_status is_coalesced(mf_meta_call *call) {
    MF_TRY(expect_self(call, MF_META_COO));
    return mf_meta_return_value(call, mf_value_bool(mf_meta_is_coalesced(&call->args[0])));
}

static mf_status set_coalesced(mf_meta_call *call) {
    MF_TRY(expect_self(call, MF_META_COO));
    call->args[0].sparse->format.is_coalesced = mf_meta_flag(call, 1);
    return mf_meta_return_value(call, call->args[0]);
}

// A query of sizes has the same answer as for the dense form.
static mf_status query_sizes(mf_meta_call *call) {
    for (mf_value *arg = call->args; arg < call->args + call->arg_count; arg++)
        if (arg->is_sparse)
            *arg = mf_value_fake(mf_meta_new(call, arg->fake->dtype, mf_meta_full_shape(arg)));
    return mf_redispatch(call->frame, NULL, call->args, call->arg_count, call->results);
}

const mf_meta_op mf_meta_sparse_access_ops[] = {
    {"ccol_indices", "self", ccol_indices},
    {"_coalesced", "self coalesced", set_coalesced},
    {"col_indices", "self", col_indices},
    {"crow_indices", "self", crow_indices},
    {"dense_dim", "self", dense_dim},
    {"_dimI", "self", coo_sparse_dim},
    {"_dimV", "self", coo_dense_dim},
    {"_indices", "self", raw_indices},
    {"indices", "self", indices},
    {"is_coalesced", "self", is_coalesced},
    {"is_same_size", "self other", query_sizes, .flags = MF_META_DEVICE_OF_SELF},
    {"_nnz", "self", nnz},
    {"row_indices", "self", row_indices},
    {"sparse_dim", "self", sparse_dim},
    {"sym_numel", "self", query_sizes},
    {"sym_size", "self dim", query_sizes},
    {"_values", "self", raw_values},
    {"values", "self", values},
    {0},
};
