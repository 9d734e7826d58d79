// Ops that work on the values of a jagged tensor: pointwise ops, copies and layers.
#include "kernels/jagged/jagged.h"

// A dense operand either broadcasts over every element of every row, or has one entry per row.
static mf_status broadcast_dense(mf_meta_jagged_call *call, mf_value *operand) {
    const mf_fake_tensor *dense = operand->fake;
    int rank = mf_meta_jagged_rank(call->self), dim = call->rows.dim;
    mf_fake_tensor *squeezed = mf_meta_alias(&call->base, dense);
    while (squeezed->rank > 0 && mf_decide(mf_eq(squeezed->sizes[0], mf_int(1))))
        mf_meta_remove_dim(squeezed, 0);
    *operand = mf_value_fake(squeezed);
    if (dense->rank <= rank && squeezed->rank <= rank - 2)
        return MF_OK;
    if (dense->rank != rank || mf_meta_has_holes(&call->rows))
        return mf_meta_invalid(&call->base, "%s does not broadcast over the ragged dim %d",
                               mf_meta_shape_text(&call->base, dense), dim);
    MF_TRY(mf_meta_expect_size(&call->base, "the dense operand", dense, 0,
                               mf_meta_batch_size(&call->rows)));
    if (!mf_decide(mf_eq(dense->sizes[dim], mf_int(1))))
        MF_TRY(mf_meta_expect_size(&call->base, "the dense operand", dense, dim,
                                   mf_meta_padded_length(&call->rows, mf_meta_total_length(call))));
    for (int d = 1; d < dim; d++)
        MF_TRY(mf_meta_expect_size(&call->base, "the dense operand", dense, d,
                                   call->values->sizes[d - 1]));
    return mf_meta_from_padded(call, dense, mf_meta_total_length(call), operand);
}

// A dense `self` that broadcasts over every element has too few dims to hold the result. For one
// with an entry per row, eager writes to a temporary and returns `self` unchanged.
static mf_status refuse_dense_self(mf_meta_jagged_call *call) {
    if (call->args[0].fake->rank < call->values->rank)
        return mf_meta_invalid(&call->base, "self is dense, so it cannot hold a jagged result");
    return mf_meta_unsupported(&call->base, "eager drops a write to a dense self with rows");
}

// Models jagged_unary_pointwise and jagged_binary_pointwise.
static mf_status pointwise(mf_meta_jagged_call *call) {
    const mf_op *op = call->base.frame->op;
    const mf_value *original_args = call->original_args;
    int tensors = 0;
    for (int i = 0; i < op->schema.argument_count; i++)
        tensors += original_args[i].kind == MF_VALUE_FAKE;
    if (tensors == 1 &&
        (original_args[0].is_jagged || op->schema.arguments[0].type.base != MF_TYPE_TENSOR))
        return mf_meta_run_on_values(call);
    if (tensors != 2 || original_args[0].kind != MF_VALUE_FAKE ||
        original_args[1].kind != MF_VALUE_FAKE)
        return mf_meta_invalid(&call->base, "only the first one or two operands may be tensors");
    if (original_args[0].is_jagged && original_args[1].is_jagged)
        MF_TRY(mf_meta_expect_same_raggedness(call, &original_args[0], &original_args[1]));
    else
        MF_TRY(broadcast_dense(call, &call->args[original_args[0].is_jagged]));
    if (op->form == MF_FORM_IN_PLACE && !original_args[0].is_jagged)
        return refuse_dense_self(call);
    return mf_meta_run_on_values(call);
}

// Eager refuses a complex dtype: `isfinite` needs `real` and `imag`, which jagged tensors lack.
static mf_status is_finite(mf_meta_jagged_call *call) {
    MF_TRY(mf_meta_expect_dtype_in(&call->base, "self", call->values, MF_META_REALS_AND_BOOL));
    return mf_meta_run_on_values(call);
}

// Dense operands are expanded to the condition's values first, and then all to their common shape.
static mf_status where(mf_meta_jagged_call *call) {
    mf_meta_shape condition_shape = mf_meta_shape_of(call->values), common = condition_shape;
    for (int i = 1; i < 3; i++) {
        const mf_value *operand = &call->original_args[i];
        if (operand->kind != MF_VALUE_FAKE)
            return mf_meta_invalid(&call->base, "the operands must be tensors");
        if (operand->is_jagged && operand->fake->rank != condition_shape.rank)
            return mf_meta_unsupported(&call->base,
                                       "jagged operands of different ranks are not modelled");
        if (operand->is_jagged) {
            MF_TRY(mf_meta_expect_same_raggedness(call, call->self, operand));
            MF_TRY(mf_meta_broadcast(&call->base, &common, operand->fake->sizes,
                                     condition_shape.rank));
            continue;
        }
        mf_meta_shape allowed = condition_shape;
        allowed.sizes[call->rows.dim - 1] = mf_int(1);
        MF_TRY(mf_meta_expect_expandable(&call->base, "a dense operand", operand->fake, allowed));
    }
    for (int i = 0; i < 3; i++)
        call->args[i] = mf_value_fake(
            mf_meta_expand(&call->base, call->args[i].fake,
                           call->original_args[i].is_jagged ? &common : &condition_shape));
    return mf_meta_run_on_values(call);
}

static mf_status masked_select(mf_meta_jagged_call *call) {
    const mf_value *mask = &call->original_args[1];
    if (!mask->is_jagged || call->values->rank != 1 || mask->fake->rank != 1)
        return mf_meta_invalid(&call->base, "self and mask must be jagged, and of rank 2");
    MF_TRY(mf_meta_expect_same_raggedness(call, call->self, mask));
    call->rows.offsets =
        mf_value_fake(mf_meta_new_vector(&call->base, MF_I64, call->rows.offsets.fake->sizes[0]));
    return mf_meta_run_on_values(call);
}

// The result is jagged whatever the `layout` argument says, so the dense kernel gets None for it.
static mf_status like_factory(mf_meta_jagged_call *call) {
    call->args[mf_schema_find(&call->base.frame->op->schema, "layout")] = mf_value_none();
    return mf_meta_run_on_values(call);
}

// Returns an unbacked min_seqlen or max_seqlen, which PyTorch caches as a tensor of shape [length,
// 0] (_store_val_in_tensor).
static mf_value new_seqlen_tensor(mf_meta_jagged_call *call) {
    mf_meta_shape shape = {2, {mf_meta_new_length(call), mf_int(0)}};
    return mf_value_fake(mf_meta_new(&call->base, MF_F32, shape));
}

// A contiguous clone removes the holes between rows, so it has new offsets and an unbacked total
// length (clone_default).
static mf_status clone(mf_meta_jagged_call *call) {
    const mf_value *format = &call->args[1];
    if (!mf_meta_has_holes(&call->rows) || mf_value_is_none(format) ||
        format->memory_format != MF_CONTIGUOUS_FORMAT)
        return mf_meta_run_on_values(call);
    if (call->rows.dim != 1)
        return mf_meta_invalid(
            &call->base,
            "a contiguous clone of a tensor with lengths must be ragged in dim 1, not dim %d",
            call->rows.dim);
    MF_TRY(
        mf_meta_expect_at_least(&call->base, "the batch size", mf_meta_batch_size(&call->rows), 1));
    // The rows are joined by `cat`, which keeps a channels-last format only if none is empty.
    if (mf_meta_suggest_format(call->values) != MF_CONTIGUOUS_FORMAT)
        return mf_refuse(call->base.frame, MF_DATA_DEPENDENT,
                         "only data can tell whether a row is empty");
    mf_meta_shape shape = mf_meta_shape_of(call->values);
    shape.sizes[0] = mf_meta_new_length(call);
    call->rows.offsets =
        mf_value_fake(mf_meta_new_vector(&call->base, MF_I64, call->rows.offsets.fake->sizes[0]));
    call->rows.lengths = mf_value_none();
    call->rows.longest = new_seqlen_tensor(call);
    call->rows.shortest = new_seqlen_tensor(call);
    mf_meta_return(&call->base, mf_meta_new(&call->base, call->values->dtype, shape));
    return mf_meta_make_jagged(call, call->base.results);
}

// Over the ragged dim, _softmax_default pads the rows, which caches max_seqlen on the input.
static mf_status softmax(mf_meta_jagged_call *call) {
    int dim;
    MF_TRY(mf_meta_read_jagged_dim(call, 1, &dim));
    if (dim != 0 && dim != call->rows.dim)
        return mf_meta_run_on_values(call);
    if (dim != 1 || mf_meta_has_holes(&call->rows) ||
        strcmp(call->base.frame->op->base, "_softmax") != 0)
        return mf_meta_refuse_dim(call, dim);
    MF_TRY(mf_meta_expect_dtype_in(&call->base, "self", call->values, MF_SET_FLOATS));
    MF_TRY(mf_meta_expect_nonempty_from(&call->base, "the values", call->values, 0));
    if (mf_value_is_none(&call->rows.longest))
        call->self->ragged->longest = new_seqlen_tensor(call);
    call->rows = *call->self->ragged;
    mf_meta_return(&call->base,
                   mf_meta_new(&call->base, call->values->dtype, mf_meta_shape_of(call->values)));
    return mf_meta_make_jagged(call, call->base.results);
}

static mf_status layer_norm(mf_meta_jagged_call *call) {
    if (call->values->rank < 2 || call->args[1].count > call->values->rank)
        return mf_meta_invalid(&call->base,
                               "the input needs a third dim, and dim 0 cannot be normalised");
    return mf_meta_run_on_values(call);
}

const mf_meta_jagged_rule mf_meta_jagged_values[] = {
    {"pointwise", pointwise, 0, MF_META_1ST,
     MF_META_OTHERS_MAY_BE_JAGGED | MF_META_JAGGED_TAKES_NUMBERS},
    {"isfinite", is_finite, MF_META_1ST, MF_META_1ST},
    {"where", where, MF_META_1ST, MF_META_1ST, MF_META_OTHERS_MAY_BE_JAGGED},
    {"masked_select", masked_select, MF_META_1ST, MF_META_1ST,
     MF_META_NO_LENGTHS_DIM_1 | MF_META_OTHERS_MAY_BE_JAGGED},
    {"detach fill to zero", mf_meta_run_on_values, MF_META_1ST, MF_META_1ST},
    {"_to_copy empty_like full_like ones_like rand_like randint_like zeros_like", like_factory,
     MF_META_1ST, MF_META_1ST},
    {"clone", clone, MF_META_1ST, MF_META_1ST},
    {"_softmax _log_softmax", softmax, MF_META_1ST, MF_META_1ST},
    {"native_layer_norm", layer_norm, MF_META_1ST, MF_META_1ST},
    {"native_dropout", mf_meta_run_on_values, MF_META_1ST, MF_META_1ST | MF_META_2ND,
     MF_META_NO_LENGTHS_DIM_1},
    {"convolution linear", mf_meta_run_on_values, MF_META_1ST, MF_META_1ST,
     MF_META_NO_LENGTHS_DIM_1},
    {"embedding", mf_meta_run_on_values, MF_META_2ND, MF_META_1ST, MF_META_NO_LENGTHS_DIM_1},
    {"embedding_dense_backward", mf_meta_run_on_values, MF_META_1ST | MF_META_2ND, 0,
     MF_META_NO_LENGTHS_DIM_1},
    {"_softmax_backward_data native_dropout_backward native_layer_norm_backward",
     mf_meta_run_on_values, MF_META_1ST | MF_META_2ND, MF_META_1ST, MF_META_NO_LENGTHS_DIM_1},
    {0},
};
