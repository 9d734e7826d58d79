// Data-dependent ops: the size or the value of the result depends on the elements of a tensor.
#include "reference/dynamic/nonzero.h"
#include "reference/families.h"
#include "reference/index/index.h"

static int64_t count_nonzero(const mf_tensor *tensor) {
    int64_t count = 0;
    MF_REAL_EACH(at, tensor) {
        count += mf_scalar_to_bool(mf_real_get(at, 0));
    }
    return count;
}

mf_status mf_real_nonzero(mf_frame *frame, const mf_tensor *self, mf_tensor **indices) {
    int64_t count = count_nonzero(self), row = 0;
    mf_tensor layout = {MF_I64, .rank = 2, .sizes = {count, self->rank}, .strides = {1, count}};
    MF_TRY(mf_real_allocate(frame, &layout, indices));
    MF_REAL_EACH(at, self) {
        if (!mf_scalar_to_bool(mf_real_get(at, 0)))
            continue;
        for (int d = 0; d < self->rank; d++)
            mf_real_store(*indices, row + d * count, mf_scalar_int(at->index[d]));
        row++;
    }
    return MF_OK;
}

static mf_status nonzero(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor, *out = mf_real_destination(frame);
    mf_tensor *indices;
    if (out) {
        MF_TRY(mf_real_check_out_dtype(frame, out, MF_I64));
        MF_TRY(mf_real_check_no_internal_overlap(frame, out));
        MF_TRY(mf_real_check_no_overlap(frame, out, self));
    }
    MF_TRY(mf_real_nonzero(frame, self, &indices));
    return mf_real_return_or_copy_out(frame, indices);
}

static mf_status nonzero_numpy(mf_frame *frame) {
    mf_tensor self = mf_real_at_least_1d(frame->args[0].tensor), *indices;
    mf_value *columns;
    MF_TRY(mf_real_nonzero(frame, &self, &indices));
    MF_TRY(mf_real_return_list(frame, self.rank, &columns));
    for (int d = 0; d < self.rank; d++)
        MF_TRY(mf_real_view_as_value(frame, mf_real_selected(indices, 1, d), &columns[d]));
    return MF_OK;
}

static mf_status masked_select(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_tensor mask = *frame->args[1].tensor, *result;
    MF_TRY(mf_real_check_mask_dtype(frame, &mask));
    mf_real_shape shape = mf_real_shape_of(self);
    MF_TRY(mf_real_broadcast(frame, &shape, &mask));
    MF_TRY(mf_real_expand(frame, frame->args[1].tensor, shape, &mask));
    MF_TRY(mf_real_check_elements(frame, mf_real_numel(&mask)));
    MF_TRY(mf_real_new(frame, self->dtype, (mf_real_shape){1, {count_nonzero(&mask)}}, &result));
    int64_t next = 0;
    MF_REAL_EACH(at, &mask, self) {
        if (mf_real_get(at, 0).integer)
            mf_real_store(result, next++, mf_real_get(at, 1));
    }
    return mf_real_return(frame, result);
}

static mf_status local_scalar_dense(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    MF_REAL_CHECK(frame, !mf_real_is_empty(self), "an empty tensor has no element to read");
    frame->results[0] = mf_value_from_scalar(mf_real_load(self, self->offset));
    return MF_OK;
}

static mf_status item(mf_frame *frame) {
    int64_t numel = mf_real_numel(frame->args[0].tensor);
    MF_REAL_CHECK(frame, numel == 1, "`self` must have one element, not %" PRId64, numel);
    return local_scalar_dense(frame);
}

static mf_status count_bins(mf_frame *frame, const mf_tensor *self, int64_t *bins) {
    MF_REAL_EACH(at, self) {
        int64_t bin = mf_real_get(at, 0).integer;
        MF_REAL_CHECK_CONTENTS(frame, bin >= 0 && bin < INT64_MAX,
                               "bin %" PRId64 " is negative or too large", bin);
        *bins = mf_max(*bins, bin + 1);
    }
    return mf_real_check_elements(frame, *bins);
}

static mf_status bincount(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor,
                    *weights = mf_real_tensor_or_null(&frame->args[1]);
    int64_t bins = mf_real_int(&frame->args[2]);
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_SET_INTS));
    MF_TRY(mf_real_check_rank(frame, "self", self, 1));
    MF_REAL_CHECK(frame, bins >= 0, "`minlength` must be at least 0, not %" PRId64, bins);
    if (mf_real_is_empty(self))
        weights = NULL;
    mf_dtype dtype = !weights ? MF_I64 : weights->dtype == MF_F32 ? MF_F32 : MF_F64;
    if (weights) {
        MF_REAL_CHECK(frame, mf_real_same_shape(self, weights),
                      "`weights` must have sizes %s, not %s", mf_real_show_shape(frame, self),
                      mf_real_show_shape(frame, weights));
        MF_TRY(mf_real_cast(frame, &weights, dtype));
    }
    mf_tensor *result;
    MF_TRY(count_bins(frame, self, &bins));
    MF_TRY(mf_real_new(frame, dtype, (mf_real_shape){1, {bins}}, &result));
    MF_REAL_EACH(at, self, weights) {
        int64_t bin = mf_real_get(at, 0).integer;
        mf_scalar weight = weights ? mf_real_get(at, 1) : mf_scalar_int(1);
        mf_real_add_at(result, bin, weight);
    }
    return mf_real_return(frame, result);
}

static mf_status repeat_interleave(mf_frame *frame) {
    const mf_tensor *repeats = frame->args[0].tensor;
    MF_TRY(mf_real_check_rank(frame, "repeats", repeats, 1));
    MF_TRY(mf_real_check_dtype(frame, repeats->dtype, MF_SET_INTS));
    mf_tensor *result;
    if (mf_real_is_empty(repeats)) {
        MF_TRY(mf_real_new(frame, repeats->dtype, (mf_real_shape){1, {0}}, &result));
        return mf_real_return(frame, result);
    }
    int64_t total = 0, next = 0;
    MF_REAL_CHECK(frame, mf_real_int_or(&frame->args[1], 0) >= 0, "`output_size` is negative");
    MF_REAL_EACH(at, repeats) {
        total = mf_real_size_add(total, mf_real_get(at, 0).integer);
    }
    MF_REAL_CHECK_CONTENTS(frame, total >= 0, "the repeats are negative or overflow");
    MF_REAL_CHECK_CONTENTS(frame, mf_real_int_or(&frame->args[1], total) == total,
                           "the repeats add up to %" PRId64 ", not to `output_size`", total);
    MF_TRY(mf_real_check_elements(frame, total));
    MF_TRY(mf_real_new(frame, repeats->dtype, (mf_real_shape){1, {total}}, &result));
    MF_REAL_EACH(at, repeats) {
        for (int64_t left = mf_real_get(at, 0).integer; left > 0; left--)
            mf_real_store(result, next++, mf_scalar_int(at->position));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_dynamic_rows[] = {
    {"_local_scalar_dense", local_scalar_dense, MF_REAL_METADATA_ONLY},
    {"bincount", bincount},
    {"item", item, MF_REAL_METADATA_ONLY},
    {"masked_select", masked_select},
    {"nonzero", nonzero},
    {"nonzero_numpy", nonzero_numpy},
    {"repeat_interleave", repeat_interleave},
    {NULL},
};
