// The dispatcher for calls on jagged tensors, and the helpers that their kernels share. It finds
// the op's rule and checks the arguments against it, as lookup_jagged and check_schema do.
#include "kernels/jagged/jagged.h"

static const mf_meta_jagged_rule *find_rule(const char *base) {
    const mf_meta_jagged_rule *const tables[] = {
        mf_meta_jagged_attributes, mf_meta_jagged_views,      mf_meta_jagged_padding,
        mf_meta_jagged_values,     mf_meta_jagged_reductions, mf_meta_jagged_products};
    for (int i = 0; i < MF_COUNT(tables); i++)
        for (const mf_meta_jagged_rule *rule = tables[i]; rule->op_names; rule++)
            if (mf_meta_find_word(rule->op_names, base) >= 0)
                return rule;
    return NULL;
}

static mf_status check_argument(mf_meta_jagged_call *call, int index) {
    const mf_value *value = &call->original_args[index];
    const mf_parameter *parameter = &call->base.frame->op->schema.arguments[index];
    const char *name = parameter->name;
    unsigned flags = call->rule->flags;
    if (parameter->type.base == MF_TYPE_TENSOR && mf_value_is_number(value) &&
        !(flags & MF_META_JAGGED_TAKES_NUMBERS))
        return mf_meta_invalid(&call->base, "%s must be a tensor, not a number", name);
    if (!(call->rule->jagged_args >> index & 1))
        return value->is_jagged && !(flags & MF_META_OTHERS_MAY_BE_JAGGED)
                   ? mf_meta_invalid(&call->base, "%s must be dense", name)
                   : MF_OK;
    if (!value->is_jagged)
        return mf_meta_invalid(&call->base, "%s must be jagged", name);
    if (flags & (MF_META_NO_LENGTHS_DIM_1 | MF_META_NO_LENGTHS) && mf_meta_has_holes(value->ragged))
        return mf_meta_invalid(&call->base, "%s must have no lengths", name);
    if (flags & MF_META_NO_LENGTHS_DIM_1 && value->ragged->dim != 1)
        return mf_meta_invalid(&call->base, "%s must be ragged in dim 1, not dim %d", name,
                               value->ragged->dim);
    return MF_OK;
}

// Replaces each jagged tensor with its values, and records the first one as the call's `self`.
static mf_value unwrap_jagged(mf_meta_jagged_call *call, const mf_value *value) {
    if (value->kind == MF_VALUE_LIST) {
        mf_value list = mf_value_list(call->base.frame->arena, value->count);
        for (int i = 0; i < value->count; i++)
            list.items[i] = unwrap_jagged(call, &value->items[i]);
        return list;
    }
    if (value->is_jagged && !call->self) {
        call->self = value;
        call->values = value->fake;
        call->rows = *value->ragged;
        call->base.device = value->fake->device;
    }
    return mf_value_dense(*value);
}

mf_status mf_meta_call_jagged(mf_frame *frame) {
    static const mf_meta_op row = {.name = "jagged", .dtypes = MF_SET_BUILTIN};
    const mf_meta_jagged_rule *rule = find_rule(frame->op->base);
    int count = frame->op->schema.argument_count;
    mf_value *original_args =
        mf_arena_copy(frame->arena, frame->args, (size_t)count * sizeof *original_args);
    mf_meta_jagged_call call = {.base = {.frame = frame, .op = &row, .results = frame->results},
                                .rule = rule ? rule : find_rule("pointwise"),
                                .original_args = original_args,
                                .args = MF_NEW_ARRAY(frame->arena, mf_value, count)};
    for (int i = 0; i < count; i++) {
        MF_TRY(check_argument(&call, i));
        MF_TRY(mf_meta_pin_plain_integers(&call.base, &frame->op->schema.arguments[i],
                                          &original_args[i]));
        call.args[i] = unwrap_jagged(&call, &original_args[i]);
    }
    MF_TRY(call.rule->kernel(&call));
    return mf_meta_check_overflow(&call.base);
}

mf_status mf_meta_make_jagged(mf_meta_jagged_call *call, mf_value *value) {
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        MF_TRY(mf_meta_make_jagged(call, &value->items[i]));
    if (value->kind != MF_VALUE_FAKE)
        return MF_OK;
    if (value->fake->rank < call->rows.dim)
        return mf_meta_invalid(&call->base, "the result has no dim %d to be ragged in",
                               call->rows.dim);
    *value = mf_value_jagged(call->base.frame->arena, *value, &call->rows);
    return MF_OK;
}

mf_status mf_meta_run_dense(mf_meta_jagged_call *call) {
    mf_frame *frame = call->base.frame;
    return mf_redispatch(frame, NULL, call->args, frame->op->schema.argument_count, frame->results);
}

mf_status mf_meta_run_on_values(mf_meta_jagged_call *call) {
    mf_frame *frame = call->base.frame;
    MF_TRY(mf_meta_run_dense(call));
    if (frame->op->form == MF_FORM_IN_PLACE)
        return mf_meta_return_value(&call->base, call->original_args[0]);
    for (int i = 0; i < frame->op->schema.return_count; i++)
        if (call->rule->jagged_results >> i & 1)
            MF_TRY(mf_meta_make_jagged(call, &frame->results[i]));
    return MF_OK;
}

mf_size mf_meta_new_length(mf_meta_jagged_call *call) {
    return mf_new_unbacked(call->base.frame->shapes, NULL, mf_int(0), mf_meta_total_length(call));
}

mf_status mf_meta_expect_same_raggedness(mf_meta_jagged_call *call, const mf_value *a,
                                         const mf_value *b) {
    int dim = a->ragged->dim;
    if (b->ragged->dim != dim)
        return mf_meta_invalid(&call->base, "one tensor is ragged in dim %d, and another in dim %d",
                               dim, b->ragged->dim);
    if (mf_meta_ragged_source(a->ragged) != mf_meta_ragged_source(b->ragged))
        return mf_meta_invalid(
            &call->base, "the ragged sizes in dim %d come from different offsets or lengths", dim);
    for (int d = 0; d < dim - 1; d++)
        MF_TRY(mf_meta_expect_size(&call->base, "the second tensor's values", b->fake, d,
                                   a->fake->sizes[d]));
    return MF_OK;
}

mf_status mf_meta_read_jagged_dim(mf_meta_jagged_call *call, int index, int *dim) {
    int rank =
        mf_meta_jagged_rank(call->self) + (call->rule->flags & MF_META_DIM_OF_RESULT ? 1 : 0);
    MF_TRY(mf_meta_wrap_dim(&call->base, call->original_args[index].integer.value, rank, dim));
    call->args[index] = mf_value_int(*dim - 1);
    return MF_OK;
}

mf_status mf_meta_refuse_dim(mf_meta_jagged_call *call, int dim) {
    return mf_meta_invalid(&call->base, "%s does not work on dim %d, the %s dim",
                           call->base.frame->op->base, dim, dim == 0 ? "batch" : "ragged");
}
