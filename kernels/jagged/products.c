// Matrix products of jagged tensors, and their gradients (matmul_default and its neighbours).
#include "kernels/jagged/jagged.h"

static mf_status multiply(mf_meta_jagged_call *call, mf_value left, mf_value right,
                          mf_value *product) {
    return mf_redispatch(call->base.frame, "aten.matmul.default", (mf_value[]){left, right}, 2,
                         product);
}

// With two jagged operands above rank 3, eager multiplies their values. At rank 3 it contracts the
// ragged dim, as in [B, M, j] @ [B, j, N], and the result is dense.
static mf_status multiply_jagged(mf_meta_jagged_call *call) {
    const mf_value *a = &call->original_args[0], *b = &call->original_args[1];
    if (a->fake->rank > 2 && b->fake->rank > 2) {
        MF_TRY(mf_meta_expect_same_raggedness(call, a, b));
        MF_TRY(multiply(call, call->args[0], call->args[1], call->base.results));
        return mf_meta_make_jagged(call, call->base.results);
    }
    if (a->fake->rank != 2 || b->fake->rank != 2 || a->ragged->dim != 2 || b->ragged->dim != 1 ||
        mf_meta_ragged_source(a->ragged) != mf_meta_ragged_source(b->ragged))
        return mf_meta_invalid(&call->base,
                               "dim 2 of self and dim 1 of other must be the same ragged size");
    MF_TRY(
        mf_meta_expect_at_least(&call->base, "the batch size", mf_meta_batch_size(&call->rows), 1));
    MF_TRY(mf_meta_expect_dtype(&call->base, "other", b->fake, a->fake->dtype));
    if (!mf_meta_has_holes(a->ragged) && !mf_meta_is_empty(a->fake) && !mf_meta_is_empty(b->fake))
        MF_TRY(mf_meta_expect_dtype_in(&call->base, "self", a->fake, MF_META_NUMBERS));
    mf_meta_shape shape = {3,
                           {mf_meta_batch_size(&call->rows), a->fake->sizes[0], b->fake->sizes[1]}};
    return mf_meta_return(&call->base, mf_meta_new(&call->base, a->fake->dtype, shape));
}

static mf_status matmul(mf_meta_jagged_call *call) {
    const mf_value *original_args = call->original_args;
    if (original_args[0].is_jagged && original_args[1].is_jagged)
        return multiply_jagged(call);
    int side = original_args[1].is_jagged, rank = mf_meta_jagged_rank(call->self),
        dense_rank = original_args[!side].fake->rank;
    if (rank < 3 || call->rows.dim == (side == 0 ? rank - 1 : 1))
        return mf_meta_refuse_dim(call, call->rows.dim);
    mf_value *result = call->base.results;
    if (dense_rank == rank)
        MF_TRY(mf_meta_to_padded(call, call->self,
                                 mf_meta_padded_length(&call->rows, mf_meta_total_length(call)),
                                 &call->args[side]));
    else if (dense_rank != 2)
        return mf_meta_invalid(&call->base, "the dense operand must have rank 2 or %d", rank);
    MF_TRY(multiply(call, call->args[0], call->args[1], result));
    if (dense_rank == rank)
        MF_TRY(mf_meta_from_padded(call, result->fake, mf_meta_total_length(call), result));
    return mf_meta_make_jagged(call, result);
}

static mf_status bmm(mf_meta_jagged_call *call) {
    const mf_value *other = &call->original_args[1];
    if (call->values->rank != 2 || other->fake->rank + other->is_jagged != 3)
        return mf_meta_invalid(&call->base, "the operands must have rank 3");
    return matmul(call);
}

static mf_status transposed(mf_meta_jagged_call *call, mf_value matrices, mf_value *result) {
    return mf_redispatch(call->base.frame, "aten.transpose.int",
                         (mf_value[]){matrices, mf_value_int(-1), mf_value_int(-2)}, 3, result);
}

static mf_status matmul_backward(mf_meta_jagged_call *call) {
    const mf_value *original_args = call->original_args, *mask = &call->args[3];
    if (!call->self || mask->count != 2)
        return mf_meta_invalid(&call->base, "an operand must be jagged, and the mask have 2 flags");
    mf_value factor;
    if (mask->items[0].boolean) {
        MF_TRY(transposed(call, original_args[2], &factor));
        MF_TRY(multiply(call, original_args[0], factor, &call->base.results[0]));
    }
    if (!mask->items[1].boolean)
        return MF_OK;
    MF_TRY(transposed(call, original_args[1], &factor));
    return multiply(call, factor, original_args[0], &call->base.results[1]);
}

static mf_status linear_backward(mf_meta_jagged_call *call) {
    const mf_fake_tensor *gradient = call->args[1].fake;
    const mf_value *mask = &call->args[3];
    mf_value *results = call->base.results;
    if (mask->count != 3)
        return mf_meta_invalid(&call->base, "output_mask has %d flags, not 3", mask->count);
    MF_TRY(mf_meta_expect_same_raggedness(call, &call->original_args[0], &call->original_args[1]));
    if (mask->items[0].boolean) {
        MF_TRY(multiply(call, call->args[1], call->args[2], &results[0]));
        call->rows = *call->original_args[1].ragged;
        MF_TRY(mf_meta_make_jagged(call, &results[0]));
    }
    if (mask->items[1].boolean) {
        const mf_fake_tensor *weight = call->args[2].fake;
        MF_TRY(mf_meta_expect_min_rank(&call->base, "weight", weight, 2));
        mf_value flat[2];
        for (int i = 0; i < 2; i++) {
            mf_value sizes[] = {mf_value_int(-1), mf_value_size(weight->sizes[i])};
            mf_value args[] = {call->args[!i], {.kind = MF_VALUE_LIST, .items = sizes, .count = 2}};
            MF_TRY(mf_redispatch(call->base.frame, "aten.reshape.default", args, 2, &flat[i]));
        }
        mf_meta_swap_dims(flat[0].fake, 0, 1);
        MF_TRY(multiply(call, flat[0], flat[1], &results[1]));
    }
    if (mask->items[2].boolean) {
        if (gradient->rank > 1 && gradient->dtype == MF_C32 && !mf_meta_require_empty(gradient))
            return mf_meta_invalid(&call->base, "a gradient of dtype c32 cannot be summed");
        bool widens = gradient->rank > 1 && mf_meta_is_integral(gradient->dtype);
        results[2] = mf_value_fake(mf_meta_new_vector(
            &call->base, widens ? MF_I64 : gradient->dtype, gradient->sizes[gradient->rank - 1]));
    }
    return MF_OK;
}

const mf_meta_jagged_rule mf_meta_jagged_products[] = {
    {"matmul", matmul, 0, 0, MF_META_OTHERS_MAY_BE_JAGGED},
    {"bmm", bmm, MF_META_1ST, 0, MF_META_OTHERS_MAY_BE_JAGGED},
    {"matmul_backward", matmul_backward, 0, 0, MF_META_OTHERS_MAY_BE_JAGGED},
    {"linear_backward", linear_backward, MF_META_1ST | MF_META_2ND, 0, MF_META_NO_LENGTHS_DIM_1},
    {0},
};
