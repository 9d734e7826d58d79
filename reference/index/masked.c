// Ops that overwrite a part of a tensor, picked out by a mask.
#include "reference/families.h"
#include "reference/index/index.h"

// A contiguous copy of `self`, broadcast with the mask.
static mf_status copy_for_mask(mf_frame *frame, mf_tensor **result) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_real_shape shape = mf_real_shape_of(self);
    MF_TRY(mf_real_broadcast(frame, &shape, frame->args[1].tensor));
    MF_TRY(mf_real_new(frame, self->dtype, shape, result));
    mf_real_copy(*result, self);
    return MF_OK;
}

mf_status mf_real_read_fill_value(mf_frame *frame, const mf_value *given, mf_dtype dtype,
                                  mf_scalar *value) {
    if (mf_value_is_number(given))
        return mf_real_checked_convert(frame, mf_value_to_scalar(given), dtype, value);
    MF_TRY(mf_real_check_rank(frame, "value", given->tensor, 0));
    bool fits =
        mf_real_checked_convert(frame, mf_real_item(given->tensor, 0), dtype, value) == MF_OK;
    return fits ? MF_OK : MF_INVALID_CONTENTS;
}

mf_status mf_real_masked_fill(mf_frame *frame, const mf_tensor *out, const mf_tensor *mask,
                              mf_scalar value) {
    MF_TRY(mf_real_check_mask_dtype(frame, mask));
    MF_TRY(mf_real_check_broadcasts_to(frame, mask, out));
    MF_TRY(mf_real_check_no_partial_overlap(frame, out, mask));
    MF_TRY(mf_real_checked_convert(frame, value, out->dtype, &value));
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
    mf_scalar value;
    MF_TRY(mf_real_read_fill_value(frame, &frame->args[2], out->dtype, &value));
    MF_TRY(mf_real_masked_fill(frame, out, frame->args[1].tensor, value));
    return mf_real_return(frame, out);
}

static mf_status masked_scatter(mf_frame *frame) {
    const mf_tensor *mask = frame->args[1].tensor, *source = frame->args[2].tensor;
    mf_tensor *result;
    MF_TRY(mf_real_check_mask_dtype(frame, mask));
    MF_TRY(copy_for_mask(frame, &result));
    MF_TRY(mf_real_check_same_dtype(frame, result, source));
    MF_TRY(mf_real_check_dtype(frame, result->dtype, MF_REAL_STANDARD));
    mf_real_iterator next;
    mf_real_iterator_start(&next, (const mf_tensor *[]){source, NULL});
    MF_REAL_EACH(at, result, mask) {
        if (!mf_real_get(at, 1).integer)
            continue;
        MF_REAL_CHECK_CONTENTS(frame, next.position < next.numel,
                               "the mask picks more than the %" PRId64 " elements of `source`",
                               next.numel);
        mf_real_put(at, 0, mf_real_get(&next, 0));
        mf_real_iterator_step(&next);
    }
    return mf_real_return(frame, result);
}

// The elements that the mask picks go to the front of the result.
static mf_status masked_scatter_backward(mf_frame *frame) {
    mf_tensor *grad, *result;
    mf_real_shape shape;
    MF_TRY(mf_real_check_mask_dtype(frame, frame->args[1].tensor));
    MF_TRY(copy_for_mask(frame, &grad));
    MF_TRY(mf_real_read_shape(frame, &frame->args[2], &shape));
    MF_TRY(mf_real_new(frame, grad->dtype, shape, &result));
    int64_t count = 0, room = mf_real_numel(result);
    MF_REAL_EACH(at, grad, frame->args[1].tensor) {
        if (!mf_real_get(at, 1).integer)
            continue;
        MF_REAL_CHECK_CONTENTS(frame, count < room, "the mask picks more than %" PRId64 " elements",
                               room);
        mf_real_store(result, count++, mf_real_get(at, 0));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_masked_rows[] = {
    {"masked_fill", masked_fill},
    {"masked_scatter", masked_scatter},
    {"masked_scatter_backward", masked_scatter_backward},
    {NULL},
};
