// Ops that combine a jagged tensor with other operands, element by element. They model
// jagged_unary_pointwise, jagged_binary_pointwise, where_self and masked_select_default.
#include "reference/jagged/jagged.h"

// Turns a dense operand into one that lines up with the values of `self`.
static mf_status align_dense(mf_frame *frame, const mf_real_jagged *self, mf_value *operand) {
    mf_tensor dense = *operand->tensor;
    MF_REAL_CHECK(frame, dense.rank <= self->rank,
                  "the dense operand has more dims than the jagged one");
    int ones = 0;
    while (ones < dense.rank && dense.sizes[ones] == 1)
        ones++;
    if (dense.rank - ones < self->values->rank) {
        dense = mf_real_without_dims(&dense, (1U << ones) - 1);
        return mf_real_copy_view_to_arena(frame, &dense, &operand->tensor);
    }
    int dim = self->axis + 1;
    int64_t length = mf_real_max_seqlen(self, self->values->sizes[self->axis]);
    MF_REAL_CHECK(frame,
                  dense.rank == self->rank && dense.sizes[0] == self->count && !self->has_holes &&
                      (dense.sizes[dim] == 1 || dense.sizes[dim] == length) &&
                      mf_real_same_sizes(self->axis, dense.sizes + 1, self->values->sizes),
                  "a dense operand of shape %s fits neither each row nor each element along dim %d",
                  mf_real_show_shape(frame, &dense), dim);
    dense.strides[dim] = dense.sizes[dim] == 1 ? 0 : dense.strides[dim];
    dense.sizes[dim] = length;
    return mf_real_unpad_rows(frame, *self, &dense, operand);
}

mf_status mf_real_jagged_pointwise(mf_frame *frame) {
    const mf_value *given = frame->args;
    mf_value *args = mf_real_dense_arguments(frame);
    int count = frame->op->schema.argument_count,
        jagged_index = given[0].is_jagged || count == 1 ? 0 : 1;
    for (int i = 2; i < count; i++)
        MF_REAL_CHECK(frame, given[i].kind != MF_VALUE_TENSOR,
                      "a third operand cannot be a tensor");
    mf_real_jagged self, other;
    MF_TRY(mf_real_read_jagged(frame, &given[jagged_index], &self));
    if (count == 1 || given[!jagged_index].kind != MF_VALUE_TENSOR) {
        MF_REAL_CHECK(
            frame, jagged_index == 0 || frame->op->schema.arguments[0].type.base != MF_TYPE_TENSOR,
            "the first operand must be a tensor");
    } else if (given[!jagged_index].is_jagged) {
        MF_TRY(mf_real_read_jagged(frame, &given[1], &other));
        MF_REAL_CHECK(frame, mf_real_raggedness_matches(&self, &other),
                      "the operands do not share their rows in dim %d", self.axis + 1);
    } else {
        MF_TRY(align_dense(frame, &self, &args[!jagged_index]));
    }
    if (jagged_index == 1 && frame->op->form == MF_FORM_IN_PLACE) {
        MF_REAL_CHECK(frame, args[0].tensor->rank == self.values->rank,
                      "the dense destination has no dim for the rows");
        // Eager updates a packed copy of the destination's rows, and then discards it.
        return mf_refuse(frame, MF_UNSUPPORTED, "a dense destination with rows is not modelled");
    }
    return mf_real_run_on_values(frame, args, &self, self.axis);
}

static mf_status where(mf_frame *frame) {
    mf_real_jagged condition, other;
    mf_value *args = mf_real_dense_arguments(frame);
    MF_TRY(mf_real_read_jagged(frame, frame->args, &condition));
    mf_real_shape own = mf_real_shape_of(condition.values), widest = own;
    for (int i = 1; i < 3; i++) {
        const mf_tensor *operand = args[i].tensor;
        if (!frame->args[i].is_jagged) {
            int axis = condition.axis - (own.rank - operand->rank);
            MF_REAL_CHECK(
                frame, operand->rank <= own.rank && (axis < 0 || operand->sizes[axis] == 1),
                "a dense operand must broadcast over the ragged dim %d", condition.axis + 1);
            continue;
        }
        if (operand->rank != own.rank)
            return mf_refuse(frame, MF_UNSUPPORTED,
                             "broadcasting to a higher jagged rank is not modelled");
        MF_TRY(mf_real_read_jagged(frame, &frame->args[i], &other));
        MF_REAL_CHECK(frame, mf_real_raggedness_matches(&condition, &other),
                      "the operands do not share their rows in dim %d", condition.axis + 1);
        for (int d = 0; d < own.rank; d++)
            widest.sizes[d] = operand->sizes[d] == 1 ? widest.sizes[d] : operand->sizes[d];
    }
    for (int i = 0; i < 3; i++) {
        mf_tensor expanded;
        MF_TRY(mf_real_expand(frame, args[i].tensor, frame->args[i].is_jagged ? widest : own,
                              &expanded));
        MF_TRY(mf_real_copy_view_to_arena(frame, &expanded, &args[i].tensor));
    }
    return mf_real_run_on_values(frame, args, &condition, condition.axis);
}

static mf_status masked_select(mf_frame *frame) {
    mf_real_jagged self, mask;
    MF_TRY(mf_real_read_contiguous_jagged(frame, &frame->args[0], &self));
    MF_TRY(mf_real_read_jagged(frame, &frame->args[1], &mask));
    MF_REAL_CHECK(frame,
                  self.rank == 2 && mask.rank == 2 && mf_real_raggedness_matches(&self, &mask),
                  "`self` and `mask` must have rank 2 and share their rows");
    MF_TRY(mf_real_run_on_values(frame, mf_real_dense_arguments(frame), &self, 0));
    int64_t *kept;
    MF_TRY(mf_real_scratch(frame, self.count + 1, sizeof *kept, &kept));
    for (int64_t i = 0; i < self.count; i++) {
        mf_tensor row = mf_real_jagged_row(&mask, i);
        kept[i] = 0;
        MF_REAL_EACH(at, &row) {
            kept[i] += mf_scalar_to_bool(mf_real_get(at, 0));
        }
    }
    return mf_real_new_offsets(frame, kept, self.count, &frame->results->ragged->offsets);
}

const mf_real_row mf_real_jagged_pointwise_ops[] = {
    {"masked_select", masked_select},
    {"where", where},
    {NULL},
};
