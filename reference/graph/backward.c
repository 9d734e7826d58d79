// Gradients that are zero except where the forward op read its input.
#include "reference/families.h"
#include "reference/index/index.h"

typedef mf_status view_function(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                                mf_tensor *view);

static mf_status view_backward(mf_frame *frame, view_function *take_view) {
    const mf_tensor *grad = frame->args[0].tensor;
    mf_real_shape shape;
    mf_tensor *result, view;
    MF_TRY(mf_real_read_shape(frame, &frame->args[1], &shape));
    MF_TRY(mf_real_new(frame, grad->dtype, shape, &result));
    MF_TRY(take_view(frame, result, &frame->args[2], &view));
    MF_TRY(mf_real_checked_copy(frame, &view, grad));
    return mf_real_return(frame, result);
}

static mf_status select_backward(mf_frame *frame) {
    return view_backward(frame, mf_real_select);
}

static mf_status slice_backward(mf_frame *frame) {
    return view_backward(frame, mf_real_slice);
}

enum { NONE, MEAN };

static mf_status check_nll_backward(mf_frame *frame, const mf_tensor *weight, bool is_per_sample) {
    const mf_tensor *grad = frame->args[0].tensor, *self = frame->args[1].tensor;
    const mf_tensor *target = frame->args[2].tensor, *total = frame->args[6].tensor;
    MF_REAL_CHECK(frame, self->rank == 1 || self->rank == 2, "`self` must have rank 1 or 2, not %d",
                  self->rank);
    int64_t samples = self->rank == 2 ? self->sizes[0] : 1;
    MF_REAL_CHECK(frame,
                  target->rank == 1 ? target->sizes[0] == self->sizes[0]
                                    : target->rank == 0 && self->rank == 1,
                  "`target` of sizes %s does not go with %s", mf_real_show_shape(frame, target),
                  mf_real_show_shape(frame, self));
    MF_REAL_CHECK(frame, target->dtype == MF_I64 || target->dtype == MF_U8,
                  "`target` must be i64 or u8, not %s", mf_dtypes[target->dtype].name);
    MF_REAL_CHECK(frame,
                  is_per_sample ? grad->rank == 1 && grad->sizes[0] == samples
                                : grad->rank <= 1 && mf_real_numel(grad) == 1,
                  "`grad_output` of sizes %s is not the gradient of this loss",
                  mf_real_show_shape(frame, grad));
    MF_REAL_CHECK(frame, mf_real_numel(total) == 1, "`total_weight` must be one number");
    MF_REAL_CHECK(frame, !weight || mf_real_numel(weight) == self->sizes[self->rank - 1],
                  "`weight` must have one element for each class");
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_check_same_dtype(frame, self, grad));
    if (!is_per_sample)
        MF_TRY(mf_real_check_same_dtype(frame, self, total));
    return weight ? mf_real_check_same_dtype(frame, self, weight) : MF_OK;
}

static mf_status nll_loss_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *self = args[1].tensor, *target = args[2].tensor, *total = args[6].tensor;
    const mf_tensor *weight = mf_real_tensor_or_null(&args[3]);
    int64_t reduction = mf_real_int(&args[4]);
    bool is_per_sample = reduction == NONE && self->rank == 2;
    mf_tensor *result;
    MF_TRY(check_nll_backward(frame, weight, is_per_sample));
    MF_TRY(mf_real_new_like(frame, self, self->dtype, MF_CONTIGUOUS_FORMAT, &result));
    if (weight)
        MF_TRY(mf_real_make_contiguous(frame, &weight));
    int64_t classes = self->sizes[self->rank - 1];
    int64_t samples = self->rank == 2 ? self->sizes[0] : mf_min(mf_real_numel(target), 1);
    double divisor = reduction == MEAN ? mf_real_load(total, total->offset).real : 1;
    for (int64_t i = 0; i < samples; i++) {
        int64_t label = mf_real_item(target, i).integer;
        if (label == mf_real_int(&args[5]))
            continue;
        MF_TRY(mf_real_check_index(frame, label, self->rank - 1, classes));
        double share = weight ? mf_real_load(weight, weight->offset + label).real : 1;
        mf_scalar grad = mf_real_item(args[0].tensor, is_per_sample ? i : 0);
        mf_real_store(result, i * classes + label, mf_real_scaled(grad, -share / divisor));
    }
    return mf_real_return(frame, result);
}

static mf_status clamp_index(mf_frame *frame, const mf_tensor *self, int dim, mf_value *index) {
    MF_TRY(mf_real_check_index_dtype(frame, index->tensor));
    MF_REAL_CHECK(frame, dim < self->rank, "there are more indices than dims");
    MF_TRY(mf_real_clone(frame, index->tensor, MF_I64, MF_PRESERVE_FORMAT, &index->tensor));
    MF_REAL_EACH(at, index->tensor) {
        int64_t size = self->sizes[dim], position = mf_real_get(at, 0).integer;
        mf_real_put(at, 0, mf_scalar_int(mf_max(-size, mf_min(position, size - 1))));
    }
    return MF_OK;
}

static mf_status keep_under_mask(mf_frame *frame, const mf_tensor *values, const mf_tensor *mask,
                                 mf_tensor **kept) {
    MF_TRY(mf_real_check_dtype(frame, mask->dtype, MF_REAL_STANDARD));
    mf_real_shape shape = mf_real_shape_of(values);
    MF_TRY(mf_real_broadcast(frame, &shape, mask));
    MF_TRY(mf_real_new(frame, values->dtype, shape, kept));
    MF_REAL_EACH(at, *kept, values, mask) {
        if (mf_scalar_to_bool(mf_real_get(at, 2)))
            mf_real_put(at, 0, mf_real_get(at, 1));
    }
    return MF_OK;
}

// How Inductor spells the gradient of an embedding. An index out of range is clamped.
static mf_status masked_index_put_accumulate(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_tensor *result, *values;
    MF_TRY(mf_real_clone(frame, self, self->dtype, MF_PRESERVE_FORMAT, &result));
    if (mf_real_is_empty(self))
        return mf_real_return(frame, result);
    mf_value indices = mf_value_clone(frame->arena, &frame->args[2]);
    for (int d = 0; d < indices.count; d++) {
        if (indices.items[d].kind == MF_VALUE_TENSOR)
            MF_TRY(clamp_index(frame, self, d, &indices.items[d]));
    }
    MF_TRY(keep_under_mask(frame, frame->args[3].tensor, frame->args[1].tensor, &values));
    const mf_value *own = frame->args;
    frame->args = (mf_value[]){own[0], indices, mf_value_tensor(values), mf_value_bool(true)};
    mf_status status = mf_real_index_put(frame, result);
    frame->args = own;
    return status == MF_OK ? mf_real_return(frame, result) : status;
}

const mf_real_row mf_real_backward_rows[] = {
    {"_unsafe_masked_index_put_accumulate", masked_index_put_accumulate},
    {"nll_loss_backward", nll_loss_backward},
    {"select_backward", select_backward},
    {"slice_backward", slice_backward},
    {NULL},
};
