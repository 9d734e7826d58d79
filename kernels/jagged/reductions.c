// Reductions of a jagged tensor over its ragged, batch and inner dims (_apply_reduction).
#include "kernels/jagged/jagged.h"

// Reduces the values to a dense result. They have one dim less than the jagged tensor, so with
// `keepdim` this inserts a dim of size 1 at `kept_dim`.
static mf_status reduce_to_dense(mf_meta_jagged_call *call, int kept_dim) {
    mf_frame *frame = call->base.frame;
    MF_TRY(mf_meta_run_dense(call));
    if (!call->args[2].boolean)
        return MF_OK;
    MF_TRY(mf_meta_check_rank(&call->base, frame->results->fake->rank + 1));
    mf_meta_unsqueeze(frame->results->fake, kept_dim);
    return MF_OK;
}

// Eager pads the rows and reduces the padded dim, which gives a dense result. It computes a mean as
// a sum divided by the lengths.
static mf_status reduce_ragged_dim(mf_meta_jagged_call *call) {
    mf_frame *frame = call->base.frame;
    bool is_mean = strcmp(frame->op->base, "mean") == 0;
    mf_value dim = mf_value_int(call->rows.dim);
    MF_TRY(mf_meta_to_padded(call, call->self,
                             mf_meta_padded_length(&call->rows, call->values->sizes[0]),
                             &call->args[0]));
    call->args[1] = call->args[1].kind == MF_VALUE_LIST
                        ? (mf_value){.kind = MF_VALUE_LIST, .items = &dim, .count = 1}
                        : dim;
    MF_TRY(mf_redispatch(frame, is_mean ? "aten.sum.dim_IntList" : NULL, call->args,
                         frame->op->schema.argument_count, frame->results));
    const mf_fake_tensor *sum = frame->results->fake;
    if (is_mean && mf_meta_is_integral(sum->dtype))
        return mf_meta_return(&call->base, mf_meta_new(&call->base, MF_F32, mf_meta_shape_of(sum)));
    return MF_OK;
}

// Sets `dims` to the reduced dims of the jagged tensor, and rewrites the argument to dims of the
// values, where the batch dim and the ragged dim are the same dim (_wrap_jagged_dims).
static mf_status read_reduced_dims(mf_meta_jagged_call *call, mf_meta_dims *dims) {
    mf_value *dim_arg = &call->args[1],
             *items = dim_arg->kind == MF_VALUE_LIST ? dim_arg->items : dim_arg;
    int count = dim_arg->kind == MF_VALUE_LIST ? dim_arg->count : !mf_value_is_none(dim_arg),
        kept = 0;
    mf_meta_dims inner = 0;
    *dims = 0;
    for (int i = 0; i < count; i++) {
        int dim;
        MF_TRY(mf_meta_wrap_dim(&call->base, items[i].integer.value,
                                mf_meta_jagged_rank(call->self), &dim));
        *dims |= 1U << dim;
        dim = (dim == 0 ? call->rows.dim : dim) - 1;
        if (!mf_meta_has_dim(inner, dim))
            items[kept++] = mf_value_int(dim);
        inner |= 1U << dim;
    }
    if (dim_arg->kind == MF_VALUE_LIST)
        dim_arg->count = kept;
    return MF_OK;
}

static mf_status reduce(mf_meta_jagged_call *call) {
    mf_frame *frame = call->base.frame;
    if (mf_schema_find(&frame->op->schema, "dim") < 0)
        return mf_meta_run_dense(call);
    if (mf_value_is_none(&call->args[1]) && strcmp(frame->op->base, "mean") == 0)
        return mf_meta_invalid(&call->base, "the mean of a jagged tensor needs a list of dims");
    mf_meta_dims dims, batch = 1, ragged = 1U << call->rows.dim;
    MF_TRY(read_reduced_dims(call, &dims));
    if (dims == 0)
        return reduce_to_dense(call, call->rows.dim);
    if (dims == ragged)
        return reduce_ragged_dim(call);
    if (dims & ragged && (!(dims & batch) || mf_meta_has_holes(&call->rows)))
        return mf_meta_refuse_dim(call, call->rows.dim);
    if (dims & batch)
        return dims & ragged ? reduce_to_dense(call, 0) : mf_meta_refuse_dim(call, 0);
    if (!call->args[2].boolean)
        call->rows.dim -= __builtin_popcount(dims & (ragged - 1));
    return mf_meta_run_on_values(call);
}

const mf_meta_jagged_rule mf_meta_jagged_reductions[] = {
    {"all any mean prod sum", reduce, MF_META_1ST, MF_META_1ST},
    {0},
};
