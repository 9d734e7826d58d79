// Ops that work on the values of a jagged tensor: pointwise ops, copies and layers.
#include "kernels/jagged/jagged.h"

// A dense operand either broadcasts over every element of every row, or has one entry per row.
static mf_status spread_dense(mf_meta_jagged_call *call, mf_value *operand) {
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
                               mf_meta_batch(&call->rows)));
    if (!mf_decide(mf_eq(dense->sizes[dim], mf_int(1))))
        MF_TRY(mf_meta_expect_size(&call->base, "the dense operand", dense, dim,
                                   mf_meta_padded_length(&call->rows, mf_meta_total(call))));
    for (int d = 1; d < dim; d++)
        MF_TRY(mf_meta_expect_size(&call->base, "the dense operand", dense, d,
                                   call->values->sizes[d - 1]));
    return mf_meta_unpad(call, dense, mf_meta_total(call), operand);
}

static mf_status pointwise(mf_meta_jagged_call *call) {
    const mf_op *op = call->base.frame->op;
    const mf_value *given = call->given;
    int tensors = 0;
    for (int i = 0; i < op->schema.argument_count; i++)
        tensors += given[i].kind == MF_VALUE_FAKE;
    if (op->form == MF_FORM_IN_PLACE && !given[0].is_jagged)
        return mf_meta_unsupported(&call->base,
                                   "writing a jagged result to a dense tensor is not modelled");
    if (tensors == 1 && (given[0].is_jagged || op->schema.arguments[0].type.base != MF_TYPE_TENSOR))
        return mf_meta_on_values(call);
    if (tensors != 2 || given[0].kind != MF_VALUE_FAKE || given[1].kind != MF_VALUE_FAKE)
        return mf_meta_invalid(&call->base, "only the first one or two operands may be tensors");
    if (given[0].is_jagged && given[1].is_jagged)
        MF_TRY(mf_meta_expect_same_rows(call, &given[0], &given[1]));
    else
        MF_TRY(spread_dense(call, &call->args[given[0].is_jagged]));
    return mf_meta_on_values(call);
}

// Eager would look at the two parts of a complex number, which a jagged tensor has no view of.
static mf_status is_finite(mf_meta_jagged_call *call) {
    MF_TRY(mf_meta_expect_dtype_in(&call->base, "self", call->values, MF_SET_BOOL | MF_META_REALS));
    return mf_meta_on_values(call);
}

// Dense operands are expanded to the condition's values first, and then all to their common shape.
static mf_status where(mf_meta_jagged_call *call) {
    mf_meta_shape own = mf_meta_shape_of(call->values), common = own;
    for (int i = 1; i < 3; i++) {
        const mf_value *operand = &call->given[i];
        if (operand->kind != MF_VALUE_FAKE)
            return mf_meta_invalid(&call->base, "the operands must be tensors");
        if (operand->is_jagged && operand->fake->rank != own.rank)
            return mf_meta_unsupported(&call->base,
                                       "jagged operands of different ranks are not modelled");
        if (operand->is_jagged) {
            MF_TRY(mf_meta_expect_same_rows(call, call->self, operand));
            MF_TRY(mf_meta_broadcast(&call->base, &common, operand->fake->sizes, own.rank));
            continue;
        }
        mf_meta_shape allowed = own;
        allowed.sizes[call->rows.dim - 1] = mf_int(1);
        MF_TRY(mf_meta_expect_expandable(&call->base, "a dense operand", operand->fake, allowed));
    }
    for (int i = 0; i < 3; i++)
        call->args[i] = mf_value_fake(mf_meta_expand(&call->base, call->args[i].fake,
                                                     call->given[i].is_jagged ? &common : &own));
    return mf_meta_on_values(call);
}

static mf_status masked_select(mf_meta_jagged_call *call) {
    const mf_value *mask = &call->given[1];
    if (!mask->is_jagged || call->values->rank != 1 || mask->fake->rank != 1)
        return mf_meta_invalid(&call->base, "self and mask must be jagged, and of rank 2");
    MF_TRY(mf_meta_expect_same_rows(call, call->self, mask));
    call->rows.offsets =
        mf_value_fake(mf_meta_new_vector(&call->base, MF_I64, call->rows.offsets.fake->sizes[0]));
    return mf_meta_on_values(call);
}

// The layout of the result is jagged, whatever the argument says.
static mf_status like(mf_meta_jagged_call *call) {
    call->args[mf_schema_find(&call->base.frame->op->schema, "layout")] = mf_value_none();
    return mf_meta_on_values(call);
}

static mf_value new_measure(mf_meta_jagged_call *call) {
    mf_meta_shape shape = {2, {mf_meta_new_length(call), mf_int(0)}};
    return mf_value_fake(mf_meta_new(&call->base, MF_F32, shape));
}

// A contiguous clone closes the holes, and so has new offsets and an unknown total.
static mf_status clone(mf_meta_jagged_call *call) {
    const mf_value *format = &call->args[1];
    if (!mf_meta_has_holes(&call->rows) || mf_value_is_none(format) ||
        format->memory_format != MF_CONTIGUOUS_FORMAT)
        return mf_meta_on_values(call);
    if (call->rows.dim != 1)
        return mf_meta_invalid(&call->base, "holes can be closed only in dim 1, not dim %d",
                               call->rows.dim);
    MF_TRY(mf_meta_expect_at_least(&call->base, "the batch size", mf_meta_batch(&call->rows), 1));
    mf_meta_shape shape = mf_meta_shape_of(call->values);
    shape.sizes[0] = mf_meta_new_length(call);
    call->rows.offsets =
        mf_value_fake(mf_meta_new_vector(&call->base, MF_I64, call->rows.offsets.fake->sizes[0]));
    call->rows.lengths = mf_value_none();
    call->rows.longest = new_measure(call);
    call->rows.shortest = new_measure(call);
    mf_meta_return(&call->base, mf_meta_new(&call->base, call->values->dtype, shape));
    return mf_meta_add_rows(call, call->base.results);
}

static mf_status softmax(mf_meta_jagged_call *call) {
    int dim;
    MF_TRY(mf_meta_read_jagged_dim(call, 1, &dim));
    if (dim != 0 && dim != call->rows.dim)
        return mf_meta_on_values(call);
    if (dim != 1 || mf_meta_has_holes(&call->rows) ||
        strcmp(call->base.frame->op->base, "_softmax") != 0)
        return mf_meta_refuse_dim(call, dim);
    MF_TRY(mf_meta_expect_dtype_in(&call->base, "self", call->values, MF_SET_FLOATS));
    MF_TRY(mf_meta_expect_filled_from(&call->base, "the values", call->values, 0));
    if (mf_value_is_none(&call->rows.longest))
        call->self->ragged->longest = new_measure(call);
    call->rows = *call->self->ragged;
    mf_meta_return(&call->base,
                   mf_meta_new(&call->base, call->values->dtype, mf_meta_shape_of(call->values)));
    return mf_meta_add_rows(call, call->base.results);
}

static mf_status layer_norm(mf_meta_jagged_call *call) {
    if (call->values->rank < 2 || call->args[1].count > call->values->rank)
        return mf_meta_invalid(&call->base,
                               "the input needs a third dim, and dim 0 cannot be normalised");
    return mf_meta_on_values(call);
}

const mf_meta_jagged_rule mf_meta_jagged_values[] = {
    {"pointwise", pointwise, 0, MF_META_1ST, MF_META_ANY_OTHERS | MF_META_ANY_NUMBERS},
    {"isfinite", is_finite, MF_META_1ST, MF_META_1ST},
    {"where", where, MF_META_1ST, MF_META_1ST, MF_META_ANY_OTHERS},
    {"masked_select", masked_select, MF_META_1ST, MF_META_1ST, MF_META_PLAIN | MF_META_ANY_OTHERS},
    {"detach fill to zero", mf_meta_on_values, MF_META_1ST, MF_META_1ST},
    {"_to_copy empty_like full_like ones_like rand_like randint_like zeros_like", like, MF_META_1ST,
     MF_META_1ST},
    {"clone", clone, MF_META_1ST, MF_META_1ST},
    {"_softmax _log_softmax", softmax, MF_META_1ST, MF_META_1ST},
    {"native_layer_norm", layer_norm, MF_META_1ST, MF_META_1ST},
    {"native_dropout", mf_meta_on_values, MF_META_1ST, MF_META_1ST | MF_META_2ND, MF_META_PLAIN},
    {"convolution linear", mf_meta_on_values, MF_META_1ST, MF_META_1ST, MF_META_PLAIN},
    {"embedding", mf_meta_on_values, MF_META_2ND, MF_META_1ST, MF_META_PLAIN},
    {"embedding_dense_backward", mf_meta_on_values, MF_META_1ST | MF_META_2ND, 0, MF_META_PLAIN},
    {"_softmax_backward_data native_dropout_backward native_layer_norm_backward", mf_meta_on_values,
     MF_META_1ST | MF_META_2ND, MF_META_1ST, MF_META_PLAIN},
    {0},
};
