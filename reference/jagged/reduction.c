// Reductions of jagged tensors, over all the values or within each row. They model PyTorch's
// _apply_reduction.
#include "reference/jagged/jagged.h"

static mf_status divide_by_lengths(mf_frame *frame, const mf_real_jagged *self) {
    const mf_tensor *sums = frame->results->tensor;
    mf_tensor *means;
    bool is_exact = mf_real_is_integral(sums->dtype);
    MF_TRY(mf_real_new(frame, is_exact ? MF_F32 : sums->dtype, mf_real_shape_of(sums), &means));
    MF_REAL_EACH(at, means, sums) {
        mf_scalar sum = mf_real_get(at, 1);
        double length = (double)self->lengths[at->index[0]];
        mf_real_put(at, 0,
                    mf_scalar_complex(mf_scalar_to_real(sum) / length, sum.imaginary / length));
    }
    return mf_real_return(frame, means);
}

// Pads the rows with the reduction's identity element, and reduces the padded tensor.
static mf_status reduce_each_row(mf_frame *frame, const mf_real_jagged *self, mf_value *args) {
    const char *base = frame->op->base;
    double identity = strcmp(base, "prod") == 0 || strcmp(base, "all") == 0;
    MF_TRY(mf_real_pad_rows(frame, self, mf_real_max_seqlen(self, self->values->sizes[0]), identity,
                            &args[0]));
    *(args[1].kind == MF_VALUE_LIST ? args[1].items : &args[1]) = mf_value_int(self->axis + 1);
    if (strcmp(base, "mean") != 0)
        return mf_real_run_dense(frame, args);
    MF_TRY(mf_redispatch(frame, "aten.sum.dim_IntList", args, 4, frame->results));
    return divide_by_lengths(frame, self);
}

// Rewrites `dims` as distinct axes of the values and reports whether the batch dim was among them,
// like _wrap_jagged_dims.
static mf_status list_axes(mf_frame *frame, const mf_real_jagged *self, mf_value *dims,
                           bool *over_batch, mf_real_dims *axes) {
    bool is_list = dims->kind == MF_VALUE_LIST;
    mf_value *items = is_list ? dims->items : dims;
    for (int i = 0; i < (is_list ? dims->count : dims->kind == MF_VALUE_INT); i++) {
        int axis;
        MF_TRY(mf_real_jagged_axis(frame, &items[i], self->rank, &axis));
        *over_batch |= axis < 0;
        *axes |= axis < 0 ? 0 : 1U << axis;
    }
    int count = 0;
    for (int axis = 0; axis < self->values->rank; axis++) {
        if (mf_real_has_dim(*axes, axis))
            items[count++] = mf_value_int(axis);
    }
    if (is_list)
        dims->count = count;
    return MF_OK;
}

static mf_status reduce(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    MF_TRY(mf_real_read_jagged(frame, frame->args, &self));
    if (frame->op->schema.argument_count < 3)
        return mf_real_run_dense(frame, args);
    MF_REAL_CHECK(frame, !mf_value_is_none(&args[1]) || strcmp(frame->op->base, "mean") != 0,
                  "`dim` cannot be None");
    bool over_batch = false, keepdim = args[2].boolean;
    mf_real_dims axes = 0;
    MF_TRY(list_axes(frame, &self, &args[1], &over_batch, &axes));
    bool over_rows = mf_real_has_dim(axes, self.axis);
    MF_REAL_CHECK(frame, over_rows || !over_batch,
                  "dim 0 can only be reduced along with the ragged dim %d", self.axis + 1);
    MF_REAL_CHECK(frame, !over_rows || !self.has_holes,
                  "the ragged dim %d has holes, which a reduction cannot skip", self.axis + 1);
    if (over_rows && !over_batch) {
        MF_REAL_CHECK(frame, args[1].kind != MF_VALUE_LIST || args[1].count == 1,
                      "the ragged dim %d can be reduced alone, or along with dim 0", self.axis + 1);
        return reduce_each_row(frame, &self, args);
    }
    if (axes && !over_rows) {
        int axis = self.axis;
        for (int before = 0; !keepdim && before < self.axis; before++)
            axis -= mf_real_has_dim(axes, before);
        return mf_real_run_on_values(frame, args, &self, axis);
    }
    MF_TRY(mf_real_run_dense(frame, args));
    mf_tensor *result = frame->results->tensor;
    if (keepdim) {
        MF_TRY(mf_real_check_rank_limit(frame, result->rank + 1));
        *result = mf_real_unsqueezed(result, over_batch ? 0 : self.axis + 1);
    }
    return MF_OK;
}

const mf_real_row mf_real_jagged_reduction_ops[] = {
    {"all", reduce}, {"any", reduce}, {"mean", reduce}, {"prod", reduce}, {"sum", reduce}, {NULL},
};
