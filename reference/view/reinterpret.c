// Views that read the same bytes as another dtype.
#include "reference/families.h"

static mf_status check_last_dim_packed(mf_frame *frame, const mf_tensor *tensor) {
    MF_REAL_CHECK(frame, tensor->rank > 0, "a tensor of rank 0 cannot change its element size");
    MF_REAL_CHECK(frame, tensor->strides[tensor->rank - 1] == 1,
                  "the last dim must have stride 1, not %" PRId64,
                  tensor->strides[tensor->rank - 1]);
    return MF_OK;
}

// Splits each element into `parts` along the last dim, as compute_strides_for_view_dtype_downsize
// does.
static void divide_elements(mf_tensor *view, int parts) {
    int last = view->rank - 1;
    view->offset = mf_real_size_mul(view->offset, parts);
    view->sizes[last] = mf_real_size_mul(view->sizes[last], parts);
    for (int d = 0; d < last; d++)
        view->strides[d] = mf_real_size_mul(view->strides[d], parts);
}

// Merges every `parts` elements along the last dim into one, as
// compute_strides_for_view_dtype_upsize does. With `ignores_size_one`, a dim of size 1 may have a
// stride that does not divide.
static mf_status merge_elements(mf_frame *frame, mf_tensor *view, int parts,
                                bool ignores_size_one) {
    int last = view->rank - 1;
    MF_REAL_CHECK(frame, view->sizes[last] % parts == 0 && view->offset % parts == 0,
                  "the last size, %" PRId64 ", and the offset, %" PRId64 ", must divide by %d",
                  view->sizes[last], view->offset, parts);
    view->offset /= parts;
    view->sizes[last] /= parts;
    for (int d = 0; d < last; d++) {
        MF_REAL_CHECK(
            frame, view->strides[d] % parts == 0 || (ignores_size_one && view->sizes[d] == 1),
            "the stride of dim %d, %" PRId64 ", must divide by %d", d, view->strides[d], parts);
        view->strides[d] /= parts;
    }
    return MF_OK;
}

static mf_status view_dtype(mf_frame *frame) {
    mf_tensor view = *frame->args[0].tensor;
    int old_size = mf_dtypes[view.dtype].size;
    view.dtype = frame->args[1].dtype;
    int new_size = mf_dtypes[view.dtype].size;
    if (new_size != old_size)
        MF_TRY(check_last_dim_packed(frame, &view));
    if (new_size < old_size)
        divide_elements(&view, old_size / new_size);
    if (new_size > old_size)
        MF_TRY(merge_elements(frame, &view, new_size / old_size, false));
    return mf_real_return_view(frame, &view);
}

static mf_status view_as_real(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_SET_COMPLEX | MF_SET_C32));
    MF_TRY(mf_real_check_rank_limit(frame, self->rank + 1));
    mf_tensor view = mf_real_unsqueezed(self, self->rank);
    view.dtype = mf_dtypes[self->dtype].component;
    divide_elements(&view, 2);
    return mf_real_return_view(frame, &view);
}

static mf_status view_as_complex(mf_frame *frame) {
    mf_tensor view = *frame->args[0].tensor;
    MF_TRY(mf_real_check_dtype(frame, view.dtype, MF_SET_FLOATS & ~MF_DTYPE_BIT(MF_BF16)));
    MF_TRY(check_last_dim_packed(frame, &view));
    MF_REAL_CHECK(frame, view.sizes[view.rank - 1] == 2, "the last size must be 2, not %" PRId64,
                  view.sizes[view.rank - 1]);
    MF_TRY(merge_elements(frame, &view, 2, true));
    view.rank--;
    view.dtype = mf_real_promote(view.dtype, MF_C32);
    return mf_real_return_view(frame, &view);
}

const mf_real_row mf_real_reinterpret_rows[] = {
    {"view.dtype", view_dtype, MF_REAL_METADATA_ONLY},
    {"view_as_complex", view_as_complex, MF_REAL_METADATA_ONLY},
    {"view_as_real", view_as_real, MF_REAL_METADATA_ONLY},
    {NULL},
};
