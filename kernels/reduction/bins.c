// Ops that place values in bins: histograms and searches of sorted sequences (Histogram.cpp and
// Bucketization.cpp).
#include <math.h>

#include "kernels/kernel.h"

// If `min` equals `max`, eager takes the range from the data.
static mf_status histc(mf_meta_call *call) {
    MF_TRY(mf_meta_check_dtype(call, mf_meta_tensor(call, 0)->dtype));
    MF_TRY(mf_meta_expect_at_least(call, "bins", mf_meta_size(call, 1), 1));
    double bounds[2];
    for (int i = 0; i < 2; i++) {
        mf_value bound = call->args[2 + i];
        MF_TRY(mf_meta_check_fits(call, "a bound", &bound, MF_F64));
        int64_t pinned;
        if (bound.unknown || (bound.kind == MF_VALUE_INT && !mf_size_pin(bound.integer, &pinned)))
            return mf_refuse(call->frame, MF_DATA_DEPENDENT, "only data can tell the range");
        bounds[i] = bound.kind == MF_VALUE_INT ? (double)pinned
                                               : mf_scalar_to_real(mf_value_to_scalar(&bound));
    }
    if (bounds[0] != bounds[1] &&
        !(isfinite(bounds[0]) && isfinite(bounds[1]) && bounds[0] < bounds[1]))
        return mf_meta_invalid(call, "[%g, %g] is not a finite range", bounds[0], bounds[1]);
    return mf_meta_return(
        call, mf_meta_new_vector(call, mf_meta_tensor(call, 0)->dtype, mf_meta_size(call, 1)));
}

enum { SEQUENCE, VALUES, OUT_INT32, RIGHT, SIDE, SORTER };

static mf_status check_side(mf_meta_call *call) {
    const char *side = call->args[SIDE].string;
    if (strcmp(side, "right") != 0 && (strcmp(side, "left") != 0 || mf_meta_flag(call, RIGHT)))
        return mf_meta_invalid(
            call, "side is '%s', but must be 'right', or 'left' if right is False", side);
    return MF_OK;
}

// Models searchsorted_pre_check. One sequence serves all values, or there is one for each row.
static mf_status search(mf_meta_call *call) {
    const mf_fake_tensor *sequence = mf_meta_tensor(call, SEQUENCE);
    const mf_fake_tensor *values = mf_meta_operand(&call->args[VALUES]);
    const mf_fake_tensor *sorter = mf_meta_tensor(call, SORTER);
    if (mf_meta_given(call, SIDE))
        MF_TRY(check_side(call));
    MF_TRY(mf_meta_expect_min_rank(call, "the sequence", sequence, 1));
    if (sorter) {
        MF_TRY(mf_meta_expect_shape(call, "sorter", sorter, mf_meta_shape_of(sequence)));
        MF_TRY(mf_meta_expect_dtype(call, "sorter", sorter, MF_I64));
    }
    if (sequence->rank > 1)
        MF_TRY(mf_meta_expect_rank(call, "self", values, sequence->rank));
    for (int d = 0; d < sequence->rank - 1; d++)
        MF_TRY(mf_meta_expect_size(call, "self", values, d, sequence->sizes[d]));
    mf_dtype dtype;
    mf_meta_result_type((const mf_fake_tensor *[]){sequence, values}, 2, &dtype);
    MF_TRY(mf_meta_check_dtype_unless_empty(call, dtype, mf_meta_numel(values)));
    return mf_meta_return(call, mf_meta_new(call, mf_meta_flag(call, OUT_INT32) ? MF_I32 : MF_I64,
                                            mf_meta_shape_of(values)));
}

static mf_status bucketize(mf_meta_call *call) {
    MF_TRY(mf_meta_expect_rank(call, "boundaries", mf_meta_tensor(call, SEQUENCE), 1));
    return search(call);
}

static const char parameters[] = "sorted_sequence|boundaries self out_int32 right side sorter";

const mf_meta_op mf_meta_bin_ops[] = {
    {"bucketize", parameters, bucketize, MF_META_REALS},
    {"histc", "self bins min max", histc, MF_META_FLOATS},
    {"searchsorted", parameters, search, MF_META_REALS},
    {0},
};
