// Copying, coalescing and transposing sparse tensors.
#include "reference/sparse/sparse.h"

static mf_status clone_as_is(mf_frame *frame, const mf_value *sparse, mf_value *result) {
    return mf_real_clone_sparse(frame, sparse, sparse->tensor->dtype, MF_PRESERVE_FORMAT, result);
}

static mf_status clone(mf_frame *frame) {
    MF_REAL_CHECK(frame, mf_value_is_none(&frame->args[1]),
                  "`memory_format` is only for strided tensors");
    return clone_as_is(frame, &frame->args[0], frame->results);
}

static mf_status to_copy(mf_frame *frame) {
    const mf_value *self = &frame->args[0], *layout = &frame->args[2];
    if (!mf_value_is_none(layout))
        MF_TRY(mf_real_check_layout(frame, self, layout->layout));
    MF_REAL_CHECK(frame, mf_real_format_argument(frame, MF_PRESERVE_FORMAT) == MF_PRESERVE_FORMAT,
                  "the memory format of a sparse tensor can only be preserved");
    return mf_real_clone_sparse(frame, self, mf_real_dtype_argument(frame, self->tensor->dtype),
                                MF_PRESERVE_FORMAT, frame->results);
}

static mf_status detach(mf_frame *frame) {
    return mf_real_replace_values(frame, &frame->args[0], frame->args[0].tensor, frame->results);
}

// Eager allocates the new indices for the old nnz and then narrows them, which decides their
// strides.
mf_status mf_real_coalesce(mf_frame *frame, const mf_value *coo, mf_value *result) {
    if (coo->sparse->format.is_coalesced) {
        *result = *coo;
        return MF_OK;
    }
    if (mf_real_nnz(coo) < 2) {
        MF_TRY(clone_as_is(frame, coo, result));
        result->sparse->format.is_coalesced = true;
        return MF_OK;
    }
    mf_real_entries entries;
    MF_TRY(mf_real_read_entries(frame, coo, &entries));
    MF_TRY(mf_real_sum_duplicates(frame, &entries));
    MF_REAL_CHECK_CONTENTS(frame,
                           entries.count == mf_real_nnz(coo) ||
                               mf_real_has_axpy(coo->tensor, coo->tensor->dtype),
                           "c32 elements with the same index cannot be added up");
    return mf_real_entries_to_coo(frame, &entries, mf_real_nnz(coo), true, result);
}

static mf_status coalesce(mf_frame *frame) {
    MF_TRY(mf_real_check_layout(frame, &frame->args[0], MF_SPARSE_COO));
    return mf_real_coalesce(frame, &frame->args[0], frame->results);
}

static mf_status coalesce_uncoalesced(mf_frame *frame) {
    MF_TRY(coalesce(frame));
    MF_REAL_CHECK(frame, frame->results[0].sparse != frame->args[0].sparse,
                  "`self` must not be coalesced yet");
    return MF_OK;
}

static void swap_rows(const mf_tensor *matrix, int a, int b) {
    mf_tensor first = mf_real_selected(matrix, 0, a), second = mf_real_selected(matrix, 0, b);
    MF_REAL_EACH(at, &first, &second) {
        mf_scalar index = mf_real_get(at, 0);
        mf_real_put(at, 0, mf_real_get(at, 1));
        mf_real_put(at, 1, index);
    }
}

mf_status mf_real_sparse_transpose(mf_frame *frame, const mf_value *sparse, int a, int b,
                                   mf_value *result) {
    const mf_sparse *given = sparse->sparse;
    if (a == b)
        return clone_as_is(frame, sparse, result);
    MF_REAL_CHECK(frame, mf_max(a, b) < given->format.sparse_dims,
                  "a dense dim cannot be transposed");
    if (mf_real_is_coo(sparse)) {
        MF_TRY(clone_as_is(frame, sparse, result));
        swap_rows(result->sparse->indices.tensor, a, b);
        if (mf_real_nnz(sparse) > 0)
            result->sparse->format.is_coalesced = false;
    } else {
        MF_TRY(mf_real_replace_values(frame, sparse, sparse->tensor, result));
        result->sparse->format.layout =
            given->format.layout == MF_SPARSE_CSC ? MF_SPARSE_CSR : MF_SPARSE_CSC;
    }
    result->sparse->sizes[a] = given->sizes[b];
    result->sparse->sizes[b] = given->sizes[a];
    return MF_OK;
}

static mf_status transpose(mf_frame *frame) {
    const mf_value *self = &frame->args[0];
    int dims[2];
    for (int i = 0; i < 2; i++)
        MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1 + i]), self->sparse->rank,
                                &dims[i]));
    MF_REAL_CHECK(frame, mf_real_is_coo(self) || self->sparse->rank == 2,
                  "only a COO tensor can be transposed if it has dense dims");
    return mf_real_sparse_transpose(frame, self, dims[0], dims[1], frame->results);
}

static mf_status t(mf_frame *frame) {
    const mf_value *self = &frame->args[0];
    int rank = self->sparse->rank;
    MF_REAL_CHECK(frame, rank <= 2 && self->sparse->format.sparse_dims == rank,
                  "`self` may have only sparse dims, and no more than 2");
    return mf_real_sparse_transpose(frame, self, 0, (int)mf_max(rank - 1, 0), frame->results);
}

const mf_real_row mf_real_sparse_rearranging_ops[] = {
    {"clone", clone},
    {"_to_copy", to_copy, MF_REAL_TAKES_LAYOUTS},
    {"detach", detach},
    {"coalesce", coalesce},
    {"_coalesce", coalesce_uncoalesced},
    {"transpose", transpose},
    {"t", t},
    {0},
};
