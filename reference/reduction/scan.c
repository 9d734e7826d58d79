// cumsum and cumprod, whose dtype and shape follow ATen's meta_func_cum_ops, and cummax and cummin.
#include "reference/families.h"
#include "reference/reduction/slices.h"

static mf_status scan(mf_frame *frame, mf_scalar (*combine)(mf_scalar, mf_scalar)) {
    const mf_tensor *self = frame->args[0].tensor, *out = mf_real_destination(frame);
    mf_dtype dtype = mf_real_accumulated_dtype(frame);
    int dim;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1]), self->rank, &dim));
    MF_TRY(mf_real_check_out_dtype(frame, out, dtype));
    mf_tensor *result;
    MF_TRY(mf_real_clone(frame, self, dtype, MF_CONTIGUOUS_FORMAT, &result));
    if (self->rank == 0 || mf_real_is_empty(self))
        return mf_real_return_or_copy_out(frame, result);

    MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_NUMBERS));
    mf_real_slices slices = mf_real_slices_of(result, 1U << dim);
    MF_REAL_EACH(at, &slices.starts) {
        slices.slice.offset = at->offsets[0];
        mf_scalar total = mf_real_get(at, 0);
        for (int64_t i = 1; i < self->sizes[dim]; i++) {
            total = combine(total, mf_real_item(&slices.slice, i));
            mf_real_set_item(&slices.slice, i, total);
        }
    }
    MF_TRY(mf_real_return_or_copy_out(frame, result));
    if (out && self->dtype == dtype)
        MF_TRY(mf_real_check_no_partial_overlap(frame, out, self));
    return out ? mf_real_check_no_internal_overlap(frame, out) : MF_OK;
}

static mf_status cumsum(mf_frame *frame) {
    return scan(frame, mf_real_plus);
}

static mf_status cumprod(mf_frame *frame) {
    return scan(frame, mf_real_times);
}

// Among equal elements the last wins, and so does the last NaN.
static mf_status running_extreme(mf_frame *frame, bool wants_largest) {
    const mf_tensor *self = frame->args[0].tensor;
    int dim;
    mf_tensor *values, *indices;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1]), self->rank, &dim));
    MF_TRY(mf_real_clone(frame, self, self->dtype, MF_CONTIGUOUS_FORMAT, &values));
    MF_TRY(mf_real_new(frame, MF_I64, mf_real_shape_of(self), &indices));
    if (self->rank == 0 || mf_real_is_empty(self))
        return mf_real_return_pair(frame, values, indices);
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_REAL_ORDERED));
    MF_REAL_EACH(at, values, indices) {
        if (at->index[dim] == 0)
            continue;
        int64_t before = at->offsets[0] - values->strides[dim];
        mf_scalar x = mf_real_get(at, 0), best = mf_real_load(values, before);
        bool stays =
            !mf_real_is_nan(x) && (mf_real_is_nan(best) ||
                                   (wants_largest ? mf_real_less(x, best) : mf_real_less(best, x)));
        mf_real_put(at, 0, stays ? best : x);
        mf_real_put(at, 1, stays ? mf_real_load(indices, before) : mf_scalar_int(at->index[dim]));
    }
    return mf_real_return_pair(frame, values, indices);
}

static mf_status cummax(mf_frame *frame) {
    return running_extreme(frame, true);
}

static mf_status cummin(mf_frame *frame) {
    return running_extreme(frame, false);
}

const mf_real_row mf_real_scan_rows[] = {
    {"cummax", cummax}, {"cummin", cummin}, {"cumprod", cumprod}, {"cumsum", cumsum}, {NULL},
};
