// Slicing, reshaping and joining jagged tensors.
#include "kernels/jagged/jagged.h"

static int dim_argument(const mf_meta_jagged_call *call) {
    return mf_schema_find(&call->base.frame->op->schema, "dim");
}

// Runs an op whose `dim` may be neither the batch dim nor the ragged one.
static mf_status along_regular_dim(mf_meta_jagged_call *call) {
    int dim;
    MF_TRY(mf_meta_read_jagged_dim(call, dim_argument(call), &dim));
    return dim == 0 || dim == call->rows.dim ? mf_meta_refuse_dim(call, dim)
                                             : mf_meta_run_on_values(call);
}

// Returns a view of the values of one or more rows, with an unbacked length. Without holes, the
// view begins at `*start`, and this advances `*start` past it. With holes, its start is unbacked
// too.
static mf_fake_tensor *view_rows(mf_meta_jagged_call *call, mf_size *start, bool takes_all) {
    mf_fake_tensor *view = mf_meta_alias(&call->base, call->values);
    bool has_holes = mf_meta_has_holes(&call->rows);
    if (takes_all && !has_holes)
        return view;
    mf_size length = mf_meta_new_length(call);
    mf_meta_narrow(view, call->rows.dim - 1, has_holes ? mf_meta_new_length(call) : *start, length);
    *start = mf_size_add(*start, length);
    return view;
}

static mf_status unbind(mf_meta_jagged_call *call) {
    if (!mf_size_same(call->args[1].integer, mf_int(0)))
        return mf_meta_invalid(&call->base, "a jagged tensor unbinds only along dim 0");
    mf_value *items;
    MF_TRY(mf_meta_return_list(&call->base, mf_meta_batch_size(&call->rows), &items));
    mf_size start = mf_int(0);
    for (int i = 0, count = call->base.results->count; i < count; i++)
        items[i] = mf_value_fake(view_rows(call, &start, count == 1));
    return MF_OK;
}

static mf_status select_row(mf_meta_jagged_call *call) {
    mf_size batch = mf_meta_batch_size(&call->rows), index = call->args[2].integer;
    if (!mf_require(mf_lt(index, batch)) ||
        !mf_require(mf_le(mf_size_sub(mf_int(0), batch), index)))
        return mf_meta_invalid(&call->base, "dim 0 has no index %s",
                               mf_meta_size_text(&call->base, index));
    bool is_first = mf_known(mf_eq(mf_size_mod(index, batch), mf_int(0)));
    mf_size start =
        is_first || mf_meta_has_holes(&call->rows) ? mf_int(0) : mf_meta_new_length(call);
    return mf_meta_return(&call->base, view_rows(call, &start, mf_known(mf_eq(batch, mf_int(1)))));
}

static mf_status select_index(mf_meta_jagged_call *call) {
    int dim;
    MF_TRY(mf_meta_read_jagged_dim(call, 1, &dim));
    if (dim == 0)
        return select_row(call);
    if (dim == call->rows.dim)
        return mf_meta_refuse_dim(call, dim);
    if (mf_meta_has_holes(&call->rows))
        return mf_meta_invalid(&call->base, "with lengths, only dim 0 can be selected from");
    call->rows.dim -= dim < call->rows.dim;
    return mf_meta_run_on_values(call);
}

// Chunks the batch dim. Each piece gets offsets of its own (chunk_default).
static mf_status chunk_rows(mf_meta_jagged_call *call) {
    mf_size batch = mf_meta_batch_size(&call->rows), chunks = call->args[1].integer,
            start = mf_int(0);
    MF_TRY(mf_meta_expect_at_least(&call->base, "chunks", chunks, 1));
    mf_size chunk_size = mf_meta_ceil_div(batch, chunks);
    bool is_empty = mf_decide(mf_eq(batch, mf_int(0)));
    mf_value *items;
    MF_TRY(mf_meta_return_list(&call->base, is_empty ? chunks : mf_meta_ceil_div(batch, chunk_size),
                               &items));
    for (int i = 0, count = call->base.results->count; i < count; i++) {
        mf_size rows =
            mf_size_min(chunk_size, mf_size_sub(batch, mf_size_mul(chunk_size, mf_int(i))));
        mf_fake_tensor *offsets =
            mf_meta_new_vector(&call->base, MF_I64, mf_size_add(rows, mf_int(1)));
        mf_ragged piece = mf_ragged_new(1, mf_value_fake(offsets), mf_value_none());
        items[i] = mf_value_jagged(call->base.frame->arena,
                                   mf_value_fake(view_rows(call, &start, count == 1)), &piece);
    }
    return MF_OK;
}

static mf_status chunk(mf_meta_jagged_call *call) {
    int dim;
    MF_TRY(mf_meta_read_jagged_dim(call, 2, &dim));
    return dim == 0 ? chunk_rows(call) : along_regular_dim(call);
}

static mf_status unsqueeze(mf_meta_jagged_call *call) {
    int dim;
    MF_TRY(mf_meta_read_jagged_dim(call, 1, &dim));
    call->rows.dim += dim <= call->rows.dim;
    return dim == 0 ? mf_meta_refuse_dim(call, dim) : mf_meta_run_on_values(call);
}

static mf_status transpose(mf_meta_jagged_call *call) {
    int a, b;
    MF_TRY(mf_meta_read_jagged_dim(call, 1, &a));
    MF_TRY(mf_meta_read_jagged_dim(call, 2, &b));
    int ragged = call->rows.dim;
    call->rows.dim = ragged == a ? b : ragged == b ? a : ragged;
    return a == 0 || b == 0 ? mf_meta_refuse_dim(call, 0) : mf_meta_run_on_values(call);
}

static mf_status permute(mf_meta_jagged_call *call) {
    mf_value *dims = &call->args[1];
    int rank = mf_meta_jagged_rank(call->self);
    if (dims->count != rank)
        return mf_meta_invalid(&call->base, "there are %d dims to order, not %d", rank,
                               dims->count);
    for (int i = 0; i < rank; i++) {
        int dim;
        MF_TRY(mf_meta_wrap_dim(&call->base, dims->items[i].integer.value, rank, &dim));
        if ((dim == 0) != (i == 0))
            return mf_meta_refuse_dim(call, 0);
        if (dim == call->self->ragged->dim)
            call->rows.dim = i;
        dims->items[i] = mf_value_int(dim - 1);
    }
    dims->items++;
    dims->count--;
    return mf_meta_run_on_values(call);
}

// Checks that `view` or `expand` keeps every size up to the ragged dim, by giving -1 or the size
// itself; the ragged dim takes only -1. Then rewrites the size argument for the values.
static mf_status drop_batch_size(mf_meta_jagged_call *call, mf_size for_ragged) {
    mf_value *sizes = &call->args[1];
    for (int d = 0; d <= call->rows.dim; d++) {
        if (d >= sizes->count)
            return mf_meta_invalid(&call->base, "there is no size for dim %d", d);
        mf_size size = sizes->items[d].integer;
        if (mf_decide(mf_eq(size, mf_int(-1))))
            continue;
        mf_size own = d == 0 ? mf_meta_batch_size(&call->rows) : call->values->sizes[d - 1];
        if (d == call->rows.dim || !mf_require(mf_eq(size, own)))
            return mf_meta_invalid(&call->base, "dim %d, up to the ragged one, must keep its size",
                                   d);
    }
    sizes->items[call->rows.dim] = mf_value_size(for_ragged);
    sizes->items++;
    sizes->count--;
    return MF_OK;
}

static mf_status view(mf_meta_jagged_call *call) {
    if (call->rows.dim != 1 || call->args[1].count < 3)
        return mf_meta_invalid(&call->base, "a view must be ragged in dim 1, with a dim after it");
    MF_TRY(drop_batch_size(call, mf_meta_total_length(call)));
    return mf_meta_run_on_values(call);
}

// Eager ignores any sizes beyond the tensor's rank (expand_default).
static mf_status expand(mf_meta_jagged_call *call) {
    if (call->args[2].boolean || call->args[1].count < mf_meta_jagged_rank(call->self))
        return mf_meta_invalid(&call->base,
                               "expand needs a size for each dim, and cannot be implicit");
    MF_TRY(drop_batch_size(call, mf_int(-1)));
    call->args[1].count = call->values->rank;
    return mf_meta_run_on_values(call);
}

static mf_status cat(mf_meta_jagged_call *call) {
    for (int i = 0; i < call->original_args->count; i++)
        if (!call->original_args->items[i].is_jagged)
            return mf_meta_unsupported(&call->base,
                                       "joining dense tensors to jagged ones is not modelled");
    return along_regular_dim(call);
}

static mf_status stack(mf_meta_jagged_call *call) {
    for (int i = 0; i < call->original_args->count; i++) {
        const mf_value *item = &call->original_args->items[i];
        if (!item->is_jagged)
            return mf_meta_invalid(&call->base, "tensor %d must be jagged too", i);
        MF_TRY(mf_meta_expect_same_raggedness(call, call->self, item));
    }
    return along_regular_dim(call);
}

const mf_meta_jagged_rule mf_meta_jagged_views[] = {
    {"narrow slice split split_with_sizes squeeze", along_regular_dim, MF_META_1ST, MF_META_1ST,
     MF_META_NO_LENGTHS_DIM_1},
    {"chunk", chunk, MF_META_1ST, MF_META_1ST, MF_META_NO_LENGTHS_DIM_1},
    {"unbind", unbind, MF_META_1ST},
    {"select", select_index, MF_META_1ST, MF_META_1ST},
    {"unsqueeze", unsqueeze, MF_META_1ST, MF_META_1ST, MF_META_DIM_OF_RESULT},
    {"transpose", transpose, MF_META_1ST, MF_META_1ST},
    {"permute", permute, MF_META_1ST, MF_META_1ST, MF_META_NO_LENGTHS},
    {"view _unsafe_view", view, MF_META_1ST, MF_META_1ST},
    {"expand", expand, MF_META_1ST, MF_META_1ST},
    {"cat", cat, 0, MF_META_1ST},
    {"stack", stack, 0, MF_META_1ST, MF_META_DIM_OF_RESULT},
    {0},
};
