// Ops that overwrite a part of a tensor, picked out by a mask or by a view.
#include "reference/families.h"
#include "reference/index/index.h"

static mf_status check_mask(mf_frame *frame, const mf_tensor *mask) {
    MF_REAL_CHECK(frame, mask->dtype == MF_B8, "the mask must be b8, not %s",
                  mf_dtypes[mask->dtype].name);
    return MF_OK;
}

// A contiguous copy of `self`, broadcast with the mask.
static mf_status copy_for_mask(mf_frame *frame, mf_tensor **result) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_real_shape shape = mf_real_shape_of(self);
    MF_TRY(mf_real_broadcast(frame, &shape, frame->args[1].tensor));
    MF_TRY(mf_real_new(frame, self->dtype, shape, result));
    mf_real_copy(*result, self);
    return MF_OK;
}

mf_status mf_real_masked_fill(mf_frame *frame, const mf_tensor *out, const mf_tensor *mask,
                              mf_scalar value) {
    MF_TRY(check_mask(frame, mask));
    MF_TRY(mf_real_check_broadcasts_to(frame, mask, out));
    MF_TRY(mf_real_check_no_partial_overlap(frame, out, mask));
    MF_TRY(mf_real_narrow_number(frame, value, out->dtype, &value));
    MF_REAL_EACH(at, out, mask) {
        if (mf_real_get(at, 1).integer)
            mf_real_put(at, 0, value);
    }
    return MF_OK;
}

static mf_status masked_fill(mf_frame *frame) {
    mf_tensor *out = mf_real_destination(frame);
    if (!out)
        MF_TRY(copy_for_mask(frame, &out));
    MF_TRY(mf_real_masked_fill(frame, out, frame->args[1].tensor,
                               mf_value_to_scalar(&frame->args[2])));
    return mf_real_return(frame, out);
}

static mf_status masked_scatter(mf_frame *frame) {
    const mf_tensor *mask = frame->args[1].tensor, *source = frame->args[2].tensor;
    mf_tensor *result;
    MF_TRY(check_mask(frame, mask));
    MF_TRY(copy_for_mask(frame, &result));
    MF_TRY(mf_real_check_same_dtype(frame, result, source));
    MF_TRY(mf_real_check_dtype(frame, result->dtype, MF_REAL_STANDARD));
    mf_real_walk next;
    mf_real_walk_start(&next, (const mf_tensor *[]){source, NULL});
    MF_REAL_EACH(at, result, mask) {
        if (!mf_real_get(at, 1).integer)
            continue;
        MF_REAL_CHECK_CONTENTS(frame, next.position < next.numel,
                               "the mask picks more than the %" PRId64 " elements of `source`",
                               next.numel);
        mf_real_put(at, 0, mf_real_get(&next, 0));
        mf_real_walk_step(&next);
    }
    return mf_real_return(frame, result);
}

typedef mf_status viewer(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                         mf_tensor *view);

// The arguments are `self`, `src`, and then those of the view.
static mf_status overwrite_view(mf_frame *frame, viewer *take_view) {
    const mf_tensor *source = frame->args[1].tensor;
    mf_tensor *result, view;
    MF_TRY(mf_real_clone_storage(frame, frame->args[0].tensor, &result));
    MF_TRY(take_view(frame, result, &frame->args[2], &view));
    MF_REAL_CHECK(frame, mf_real_same_shape(&view, source), "`src` must have sizes %s, not %s",
                  mf_real_show_shape(frame, &view), mf_real_show_shape(frame, source));
    MF_TRY(mf_real_checked_copy(frame, &view, source));
    return mf_real_return(frame, result);
}

static mf_status as_strided_scatter(mf_frame *frame) {
    return overwrite_view(frame, mf_real_as_strided);
}

static mf_status diagonal_scatter(mf_frame *frame) {
    return overwrite_view(frame, mf_real_diagonal);
}

static mf_status select_scatter(mf_frame *frame) {
    return overwrite_view(frame, mf_real_select);
}

static mf_status slice_scatter(mf_frame *frame) {
    return overwrite_view(frame, mf_real_slice);
}

const mf_real_row mf_real_overwrite_rows[] = {
    {"as_strided_scatter", as_strided_scatter},
    {"diagonal_scatter", diagonal_scatter},
    {"masked_fill", masked_fill},
    {"masked_scatter", masked_scatter},
    {"select_scatter", select_scatter},
    {"slice_scatter", slice_scatter},
    {NULL},
};
