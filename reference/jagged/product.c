// Matrix products with a jagged operand, and their gradients. They model matmul_default,
// bmm_default, matmul_backward_default and linear_backward_default.
#include "reference/jagged/jagged.h"

static mf_status product(mf_frame *frame, mf_value left, mf_value right, mf_value *result) {
    return mf_redispatch(frame, "aten.matmul.default", (mf_value[]){left, right}, 2, result);
}

static mf_status jagged_by_jagged(mf_frame *frame, const mf_value *given) {
    mf_real_jagged left, right;
    MF_TRY(mf_real_read_jagged(frame, &given[0], &left));
    MF_TRY(mf_real_read_jagged(frame, &given[1], &right));
    if (left.rank > 3 && right.rank > 3) {
        MF_REAL_CHECK(frame, mf_real_raggedness_matches(&left, &right),
                      "the operands do not share their rows in dim %d", left.axis + 1);
        MF_TRY(product(frame, mf_value_dense(given[0]), mf_value_dense(given[1]), frame->results));
        return mf_real_wrap_as_jagged(frame, frame->results, left.ragged, left.axis);
    }
    mf_real_jagged transposed = left;
    transposed.axis = 0;
    MF_REAL_CHECK(
        frame,
        left.rank == 3 && right.rank == 3 && left.axis == 1 &&
            mf_real_raggedness_matches(&transposed, &right),
        "the product must run over a shared ragged size: dim 2 on the left, dim 1 on the right");
    MF_TRY(mf_real_check_same_dtype(frame, left.values, right.values));
    mf_value products = mf_value_list(frame->arena, (int)left.count);
    for (int i = 0; i < products.count; i++) {
        mf_tensor a = mf_real_jagged_row(&left, i), b = mf_real_jagged_row(&right, i);
        mf_status status =
            product(frame, mf_value_tensor(&a), mf_value_tensor(&b), &products.items[i]);
        // Eager accepts any dtype for empty rows. With holes, whether every row is empty depends on
        // the elements of `lengths`.
        if (status != MF_OK)
            return status == MF_INVALID && left.has_holes ? MF_INVALID_CONTENTS : status;
    }
    return mf_redispatch(frame, "aten.stack.default", &products, 1, frame->results);
}

static mf_status matmul(mf_frame *frame) {
    const mf_value *given = frame->args;
    if (given[0].is_jagged && given[1].is_jagged)
        return jagged_by_jagged(frame, given);
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    bool on_left = given[0].is_jagged;
    MF_TRY(mf_real_read_jagged(frame, &given[!on_left], &self));
    MF_REAL_CHECK(frame,
                  self.rank >= 3 && (on_left ? self.axis + 1 < self.values->rank : self.axis > 0),
                  "a dense operand cannot be multiplied over the ragged dim %d", self.axis + 1);
    if (args[on_left].tensor->rank == 2) {
        MF_TRY(product(frame, args[0], args[1], frame->results));
    } else {
        MF_TRY(mf_real_check_rank(frame, "the dense operand", args[on_left].tensor, self.rank));
        MF_TRY(mf_real_pad_rows(frame, &self,
                                mf_real_max_seqlen(&self, self.values->sizes[self.axis]), 0,
                                &args[!on_left]));
        MF_TRY(product(frame, args[0], args[1], frame->results));
        MF_TRY(mf_real_unpad_rows(frame, self, frame->results->tensor, frame->results));
    }
    return mf_real_wrap_as_jagged(frame, frame->results, self.ragged, self.axis);
}

static mf_status bmm(mf_frame *frame) {
    MF_REAL_CHECK(frame, frame->args[0].is_jagged, "`self` must be jagged if `mat2` is");
    for (int i = 0; i < 2; i++)
        MF_TRY(mf_real_check_rank(frame, "an operand's values", frame->args[i].tensor,
                                  frame->args[i].is_jagged ? 2 : 3));
    return matmul(frame);
}

static mf_status matmul_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    MF_REAL_CHECK(frame, args[0].is_jagged || args[1].is_jagged || args[2].is_jagged,
                  "there is no dense kernel");
    MF_REAL_CHECK(frame, args[3].count == 2, "`mask` must have 2 flags");
    for (int i = 0; i < 2; i++) {
        mf_value swap[] = {args[2 - i], mf_value_int(-1), mf_value_int(-2)}, transposed;
        if (!args[3].items[i].boolean)
            continue;
        MF_TRY(mf_redispatch(frame, "aten.transpose.int", swap, 3, &transposed));
        MF_TRY(product(frame, i == 0 ? args[0] : transposed, i == 0 ? transposed : args[0],
                       &frame->results[i]));
    }
    return MF_OK;
}

static mf_status linear_backward(mf_frame *frame) {
    mf_real_jagged input, gradient;
    const mf_value *wanted = frame->args[3].items, *weight = &frame->args[2];
    MF_TRY(mf_real_read_two_contiguous_jagged(frame, &input, &gradient));
    MF_REAL_CHECK(frame, mf_real_raggedness_matches(&input, &gradient),
                  "`self` and `grad_output` do not share their rows in dim 1");
    MF_REAL_CHECK(frame, frame->args[3].count == 3, "`output_mask` must have 3 flags");
    mf_value values = mf_value_tensor(gradient.values);
    if (wanted[0].boolean) {
        MF_TRY(product(frame, values, *weight, &frame->results[0]));
        MF_TRY(mf_real_wrap_as_jagged(frame, &frame->results[0], gradient.ragged, 0));
    }
    if (wanted[1].boolean) {
        MF_REAL_CHECK(frame, weight->tensor->rank >= 2, "`weight` must be a matrix");
        mf_tensor outputs, inputs;
        MF_TRY(mf_real_reshape(frame, gradient.values,
                               (mf_real_shape){2, {-1, weight->tensor->sizes[0]}}, &outputs));
        MF_TRY(mf_real_reshape(frame, input.values,
                               (mf_real_shape){2, {-1, weight->tensor->sizes[1]}}, &inputs));
        outputs = mf_real_transposed(&outputs, 0, 1);
        MF_TRY(product(frame, mf_value_tensor(&outputs), mf_value_tensor(&inputs),
                       &frame->results[1]));
    }
    if (!wanted[2].boolean)
        return MF_OK;
    mf_value sum[] = {values, mf_value_list(frame->arena, gradient.values->rank - 1)};
    for (int d = 0; d < sum[1].count; d++)
        sum[1].items[d] = mf_value_int(d);
    return sum[1].count > 0
               ? mf_redispatch(frame, "aten.sum.dim_IntList", sum, 2, &frame->results[2])
               : mf_redispatch(frame, "aten.clone.default", sum, 1, &frame->results[2]);
}

const mf_real_row mf_real_jagged_product_ops[] = {
    {"bmm", bmm},
    {"linear_backward", linear_backward},
    {"matmul", matmul},
    {"matmul_backward", matmul_backward},
    {NULL},
};
