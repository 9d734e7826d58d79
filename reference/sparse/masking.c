// `sparse_mask`: the elements of `self` in the places that `mask` stores, whatever its values.
#include "reference/sparse/sparse.h"

// A COO tensor may have several entries in a place of the mask, or none.
static mf_status pick_from_coo(mf_frame *frame, const mf_value *self, const mf_real_entries *mask,
                               const mf_tensor **values) {
    mf_real_entries stored, picked = *mask;
    MF_REAL_CHECK(frame, self->sparse->format.sparse_dims == mask->sparse_dims,
                  "`self` and `mask` differ in their sparse dims");
    if (mf_real_nnz(self) > 0)
        MF_TRY(mf_real_check_castable(frame, mask->values->dtype, self->tensor));
    MF_TRY(mf_real_read_entries(frame, self, &stored));
    MF_TRY(mf_real_check_elements(frame, stored.count * mask->count));
    MF_TRY(mf_real_allocate_entries(frame, &picked, self->tensor->dtype, mask->count));
    for (int64_t i = 0; i < mask->count; i++) {
        for (int64_t j = 0; j < stored.count; j++) {
            if (stored.places[j] == mask->places[i])
                mf_real_accumulate(&picked, i, &stored, j, mf_scalar_int(1));
        }
    }
    *values = picked.values;
    return MF_OK;
}

// Eager multiplies by ones of the mask's dtype, so the elements pass through the promoted dtype.
static mf_status pick_from_dense(mf_frame *frame, const mf_tensor *self, const mf_value *mask,
                                 const mf_tensor **values) {
    MF_TRY(mf_real_index_by_rows(frame, self, mask->sparse->indices.tensor, values));
    MF_TRY(mf_real_cast(frame, values, mf_real_promote(self->dtype, mask->tensor->dtype)));
    return mf_real_cast(frame, values, self->dtype);
}

static mf_status mask_by_coo(mf_frame *frame, const mf_value *self, const mf_value *mask,
                             mf_value *result) {
    mf_real_entries wanted;
    const mf_tensor *values;
    MF_TRY(mf_real_read_entries(frame, mask, &wanted));
    MF_TRY(self->is_sparse ? pick_from_coo(frame, self, &wanted, &values)
                           : pick_from_dense(frame, self->tensor, mask, &values));
    MF_TRY(mf_real_clone_sparse(frame, mask, values->dtype, MF_PRESERVE_FORMAT, result));
    return mf_real_replace_values(frame, result, values, result);
}

static mf_status sparse_mask(mf_frame *frame) {
    const mf_value *self = &frame->args[0], *mask = &frame->args[1];
    mf_real_shape shape = mf_real_whole_shape(self);
    MF_REAL_CHECK(frame, mask->is_sparse, "`mask` must be sparse");
    MF_REAL_CHECK(frame, !mf_real_is_compressed(self) || mf_real_is_compressed(mask),
                  "a compressed tensor needs a compressed mask");
    MF_TRY(mf_real_check_whole_shape(frame, mask, &shape));
    if (self->tensor == mask->tensor) {
        frame->results[0] = *self;
        return MF_OK;
    }
    if (mf_real_is_empty(mask->tensor))
        return mf_real_clone_sparse(frame, mask, self->tensor->dtype, MF_PRESERVE_FORMAT,
                                    frame->results);
    if (mf_real_is_compressed(self)) {
        MF_TRY(mf_real_check_layout(frame, mask, mf_real_layout(self)));
        return mf_refuse(frame, MF_UNSUPPORTED, "a compressed `self` is not modelled");
    }
    if (mf_real_is_coo(mask))
        return mask_by_coo(frame, self, mask, frame->results);
    mf_value coo, masked;
    MF_TRY(mf_real_convert_sparse(frame, mask, MF_SPARSE_COO, &coo));
    MF_TRY(mask_by_coo(frame, self, &coo, &masked));
    return mf_real_convert_sparse(frame, &masked, mf_real_layout(mask), frame->results);
}

const mf_real_row mf_real_sparse_masking_ops[] = {
    {"sparse_mask", sparse_mask},
    {0},
};
