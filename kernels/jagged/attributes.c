// Making jagged tensors, asking about them, and `copy_`.
#include "kernels/jagged/jagged.h"

static mf_status expect_indices(mf_meta_call *call, const char *name, const mf_value *value) {
    MF_TRY(mf_meta_expect_rank(call, name, value->fake, 1));
    return mf_meta_expect_dtype_in(call, name, value->fake, MF_META_INDICES);
}

// `args` are the values, the offsets, the lengths and the ragged dim.
static mf_status view_as_jagged(mf_meta_jagged_call *call, const mf_value *args) {
    int64_t dim;
    if (!mf_size_pin(args[3].integer, &dim) || dim < 1 || dim > args[0].fake->rank)
        return mf_meta_invalid(&call->base, "jagged_dim must be from 1 to the rank of values");
    call->rows = mf_ragged_new((int)dim, args[1], args[2]);
    MF_TRY(expect_indices(&call->base, "offsets", &args[1]));
    MF_TRY(mf_meta_expect_nonempty_from(&call->base, "offsets", args[1].fake, 0));
    if (!mf_device_same(args[0].fake->device, args[1].fake->device))
        return mf_meta_invalid(&call->base, "values and offsets must be on one device");
    if (!mf_value_is_none(&args[2])) {
        MF_TRY(expect_indices(&call->base, "lengths", &args[2]));
        MF_TRY(mf_meta_expect_size(&call->base, "lengths", args[2].fake, 0,
                                   mf_meta_batch_size(&call->rows)));
    }
    mf_meta_return(&call->base, mf_meta_alias(&call->base, args[0].fake));
    return mf_meta_make_jagged(call, call->base.results);
}

static mf_status construct(mf_meta_jagged_call *call) {
    return view_as_jagged(call, call->args);
}

// The third argument is a dummy jagged tensor, which only sends the call to this kernel. The last
// two are the cached min_seqlen and max_seqlen.
static mf_status view_from_jagged(mf_meta_jagged_call *call) {
    const mf_value *args = call->args;
    if (view_as_jagged(call, (mf_value[]){args[0], args[1], args[3], args[4]}) != MF_OK)
        return mf_meta_unsupported(&call->base, "eager makes a malformed tensor of these parts");
    if (!mf_value_is_none(&args[5]) || !mf_value_is_none(&args[6]))
        return mf_meta_unsupported(&call->base, "min_seqlen and max_seqlen are not modelled");
    return MF_OK;
}

static mf_status get_attribute(mf_meta_jagged_call *call) {
    const char *base = call->base.frame->op->base;
    mf_value attribute = call->rows.shortest;
    if (mf_ends_with(base, "values"))
        attribute = mf_value_fake(mf_meta_alias(&call->base, call->values));
    else if (mf_ends_with(base, "offsets"))
        attribute = call->rows.offsets;
    else if (mf_ends_with(base, "lengths"))
        attribute = call->rows.lengths;
    else if (mf_ends_with(base, "ragged_idx"))
        attribute = mf_value_int(call->rows.dim);
    else if (mf_ends_with(base, "max_seqlen"))
        attribute = call->rows.longest;
    return mf_meta_return_value(&call->base, attribute);
}

// The ragged size is a nested int in PyTorch, and the batch dim's stride is a multiple of it.
// mf_size cannot hold either, so a string stands for them.
static mf_status size_or_stride_at(mf_meta_jagged_call *call, int dim, mf_value *entry) {
    bool is_size = strcmp(call->base.frame->op->base, "sym_size") == 0;
    mf_value axis[] = {call->args[0], mf_value_int(dim - 1)};
    if (dim == (is_size ? call->rows.dim : 0))
        *entry = mf_value_string("ragged size");
    else if (dim == 0)
        *entry = mf_value_size(mf_meta_batch_size(&call->rows));
    else
        return mf_redispatch(call->base.frame,
                             is_size ? "aten.sym_size.int" : "aten.sym_stride.int", axis, 2, entry);
    return MF_OK;
}

static mf_status size_or_stride(mf_meta_jagged_call *call) {
    int dim, rank = mf_meta_jagged_rank(call->self);
    if (call->base.frame->op->schema.argument_count > 1) {
        MF_TRY(mf_meta_read_jagged_dim(call, 1, &dim));
        return size_or_stride_at(call, dim, call->base.results);
    }
    mf_value *items;
    MF_TRY(mf_meta_return_list(&call->base, mf_int(rank), &items));
    for (dim = 0; dim < rank; dim++)
        MF_TRY(size_or_stride_at(call, dim, &items[dim]));
    return MF_OK;
}

static mf_status count_dims(mf_meta_jagged_call *call) {
    return mf_meta_return_value(&call->base, mf_value_int(mf_meta_jagged_rank(call->self)));
}

static mf_status layout(mf_meta_jagged_call *call) {
    return mf_meta_return_value(&call->base, mf_value_int(MF_JAGGED));
}

// Eager returns false for every jagged tensor, whatever its values.
static mf_status is_non_overlapping_and_dense(mf_meta_jagged_call *call) {
    return mf_meta_return_value(&call->base, mf_value_bool(false));
}

static mf_status numel(mf_meta_jagged_call *call) {
    mf_size all = mf_meta_numel(call->values);
    if (mf_meta_has_holes(&call->rows))
        all = mf_new_unbacked(call->base.frame->shapes, NULL, mf_int(0), all);
    return mf_meta_return_value(&call->base, mf_value_size(all));
}

static mf_status is_contiguous(mf_meta_jagged_call *call) {
    bool has_holes = mf_meta_has_holes(&call->rows);
    bool takes_format = call->base.frame->op->schema.argument_count > 1;
    if (has_holes || (takes_format && call->args[1].memory_format == MF_PRESERVE_FORMAT))
        return mf_meta_return_value(&call->base, mf_value_bool(!has_holes));
    return mf_meta_run_on_values(call);
}

static bool have_same_size(const mf_value *a, const mf_value *b) {
    bool same = a->ragged->dim == b->ragged->dim && a->fake->rank == b->fake->rank &&
                mf_meta_ragged_source(a->ragged) == mf_meta_ragged_source(b->ragged);
    for (int d = 0; same && d < a->fake->rank; d++)
        same = d == a->ragged->dim - 1 || mf_decide(mf_eq(a->fake->sizes[d], b->fake->sizes[d]));
    return same;
}

static mf_status is_same_size(mf_meta_jagged_call *call) {
    return mf_meta_return_value(
        &call->base,
        mf_value_bool(have_same_size(&call->original_args[0], &call->original_args[1])));
}

static mf_status copy(mf_meta_jagged_call *call) {
    if (!have_same_size(&call->original_args[0], &call->original_args[1]))
        return mf_refuse(call->base.frame, MF_DATA_DEPENDENT,
                         "only data can tell whether the rows match");
    return mf_meta_run_on_values(call);
}

const mf_meta_jagged_rule mf_meta_jagged_attributes[] = {
    {"nested.jagged", construct},
    {"_nested_view_from_jagged", view_from_jagged, MF_META_3RD},
    {"values _nested_get_values _nested_get_offsets _nested_get_lengths _nested_get_ragged_idx "
     "_nested_get_min_seqlen _nested_get_max_seqlen",
     get_attribute, MF_META_1ST},
    {"sym_size sym_stride", size_or_stride, MF_META_1ST},
    {"numel sym_numel", numel, MF_META_1ST},
    {"storage_offset sym_storage_offset", mf_meta_run_on_values, MF_META_1ST},
    {"dim", count_dims, MF_META_1ST},
    {"prim.layout", layout, MF_META_1ST},
    {"is_non_overlapping_and_dense", is_non_overlapping_and_dense, MF_META_1ST},
    {"is_contiguous sym_is_contiguous", is_contiguous, MF_META_1ST},
    {"is_same_size", is_same_size, MF_META_1ST | MF_META_2ND},
    {"copy", copy, MF_META_1ST | MF_META_2ND},
    {0},
};
