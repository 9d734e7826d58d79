// Pointwise ops, reductions, products and conversions on jagged tensors.
#include "kernels/jagged/jagged.h"

static const mf_dtype_set real_dtypes = MF_SET_BOOL | MF_SET_INTS | MF_SET_FLOATS;

// [batch, ...the values' sizes], with `length` for the ragged one, which comes second in memory.
static mf_status pad(mf_meta_jagged_call *call, const mf_value *jagged, mf_size length,
                     mf_value *padded) {
    const mf_ragged *rows = jagged->ragged;
    if (mf_meta_has_holes(rows))
        return mf_meta_invalid(&call->base, "dim %d has lengths, so it cannot be padded or reduced",
                               rows->dim);
    MF_TRY(mf_meta_expect_dtype_in(&call->base, "values to pad", jagged->fake, real_dtypes));
    MF_TRY(mf_meta_expect_at_least(&call->base, "the padded length", length, 0));
    MF_TRY(mf_meta_check_rank(&call->base, mf_meta_jagged_rank(jagged)));
    mf_meta_shape shape = {2, {mf_meta_batch(rows), length}};
    for (int d = 1; d < jagged->fake->rank; d++)
        mf_meta_append(&shape, jagged->fake->sizes[d == rows->dim - 1 ? 0 : d]);
    *padded = mf_value_fake(mf_meta_new(&call->base, jagged->fake->dtype, shape));
    mf_meta_swap_dims(padded->fake, 1, rows->dim);
    return MF_OK;
}

// The values of `padded` under the call's rows, in which the ragged dim comes first in memory.
static mf_status unpad(mf_meta_jagged_call *call, const mf_fake_tensor *padded, mf_size total,
                       mf_value *values) {
    int dim = call->rows.dim;
    MF_TRY(mf_meta_expect_min_rank(&call->base, "the padded tensor", padded, dim + 1));
    if (!mf_require(mf_le(mf_meta_batch(&call->rows), padded->sizes[0])))
        return mf_meta_expect_size(&call->base, "the padded tensor", padded, 0,
                                   mf_meta_batch(&call->rows));
    mf_meta_shape shape = {1, {total}};
    for (int d = 2; d < padded->rank; d++)
        mf_meta_append(&shape, padded->sizes[d == dim ? 1 : d]);
    *values = mf_value_fake(mf_meta_new(&call->base, padded->dtype, shape));
    mf_meta_swap_dims(values->fake, 0, dim - 1);
    return MF_OK;
}

// Unless the longest row has been measured, rows are padded to `otherwise`.
static mf_size padded_length(const mf_ragged *rows, mf_size otherwise) {
    return rows->longest.kind == MF_VALUE_FAKE ? rows->longest.fake->sizes[0] : otherwise;
}

static mf_status to_padded(mf_meta_jagged_call *call) {
    const mf_value *sizes = &call->args[2];
    mf_size length = padded_length(&call->rows, call->values->sizes[0]);
    if (!mf_value_is_none(sizes) && sizes->count <= call->rows.dim)
        return mf_meta_invalid(&call->base, "output_size has no size for the ragged dim %d",
                               call->rows.dim);
    if (!mf_value_is_none(sizes))
        length = sizes->items[call->rows.dim].integer;
    return pad(call, call->self, length, call->base.results);
}

static mf_status from_padded(mf_meta_jagged_call *call) {
    const mf_value *args = call->args;
    int64_t dim = args[3].integer.value;
    if (!mf_value_is_none(&args[4]) || !mf_value_is_none(&args[5]) || dim < 1 ||
        args[0].fake->rank < 2)
        return mf_meta_unsupported(
            &call->base, "stated row lengths, and no dim to be ragged in, are not modelled");
    if (dim >= args[0].fake->rank)
        return mf_meta_invalid(&call->base, "padded has no dim %lld", (long long)dim);
    MF_TRY(mf_meta_expect_rank(&call->base, "offsets", args[1].fake, 1));
    MF_TRY(mf_meta_expect_filled_from(&call->base, "offsets", args[1].fake, 0));
    call->rows = mf_ragged_new((int)dim, args[1], mf_value_none());
    mf_size most = mf_size_mul(mf_meta_batch(&call->rows), args[0].fake->sizes[dim]);
    mf_size total = mf_value_is_none(&args[6])
                        ? mf_new_unbacked(call->base.frame->shapes, NULL, mf_int(0), most)
                        : args[6].integer;
    MF_TRY(mf_meta_expect_at_least(&call->base, "sum_S", total, 0));
    MF_TRY(unpad(call, args[0].fake, total, call->base.results));
    return mf_meta_add_rows(call, call->base.results);
}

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
                                   padded_length(&call->rows, mf_meta_total(call))));
    for (int d = 1; d < dim; d++)
        MF_TRY(mf_meta_expect_size(&call->base, "the dense operand", dense, d,
                                   call->values->sizes[d - 1]));
    return unpad(call, dense, mf_meta_total(call), operand);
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
    MF_TRY(mf_meta_expect_dtype_in(&call->base, "self", call->values, real_dtypes));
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

// Runs a reduction whose result is dense, and then gives it back a dim of size 1, if it keeps dims.
static mf_status reduce_to_dense(mf_meta_jagged_call *call, int kept_dim) {
    mf_frame *frame = call->base.frame;
    MF_TRY(
        mf_redispatch(frame, NULL, call->args, frame->op->schema.argument_count, frame->results));
    if (!call->args[2].boolean)
        return MF_OK;
    MF_TRY(mf_meta_check_rank(&call->base, frame->results->fake->rank + 1));
    mf_meta_unsqueeze(frame->results->fake, kept_dim);
    return MF_OK;
}

// One dense result for each row. A mean is a sum, divided by the lengths.
static mf_status reduce_rows(mf_meta_jagged_call *call) {
    mf_frame *frame = call->base.frame;
    bool is_mean = strcmp(frame->op->base, "mean") == 0;
    mf_value dim = mf_value_int(call->rows.dim);
    MF_TRY(
        pad(call, call->self, padded_length(&call->rows, call->values->sizes[0]), &call->args[0]));
    call->args[1] = call->args[1].kind == MF_VALUE_LIST
                        ? (mf_value){.kind = MF_VALUE_LIST, .items = &dim, .count = 1}
                        : dim;
    MF_TRY(mf_redispatch(frame, is_mean ? "aten.sum.dim_IntList" : NULL, call->args,
                         frame->op->schema.argument_count, frame->results));
    const mf_fake_tensor *sum = frame->results->fake;
    if (is_mean && mf_dtypes[sum->dtype].category <= MF_INTEGER)
        return mf_meta_return(&call->base, mf_meta_new(&call->base, MF_F32, mf_meta_shape_of(sum)));
    return MF_OK;
}

// Rewrites the dims for the values, where the batch and the ragged dim are one.
static mf_status read_reduced_dims(mf_meta_jagged_call *call, mf_meta_dims *dims) {
    mf_value *given = &call->args[1], *items = given->kind == MF_VALUE_LIST ? given->items : given;
    int count = given->kind == MF_VALUE_LIST ? given->count : !mf_value_is_none(given), kept = 0;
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
    if (given->kind == MF_VALUE_LIST)
        given->count = kept;
    return MF_OK;
}

static mf_status reduce(mf_meta_jagged_call *call) {
    mf_frame *frame = call->base.frame;
    if (mf_schema_find(&frame->op->schema, "dim") < 0)
        return mf_redispatch(frame, NULL, call->args, frame->op->schema.argument_count,
                             frame->results);
    if (mf_value_is_none(&call->args[1]) && strcmp(frame->op->base, "mean") == 0)
        return mf_meta_invalid(&call->base, "the mean of a jagged tensor needs a list of dims");
    mf_meta_dims dims, batch = 1, ragged = 1U << call->rows.dim;
    MF_TRY(read_reduced_dims(call, &dims));
    if (dims == 0)
        return reduce_to_dense(call, call->rows.dim);
    if (dims == ragged)
        return reduce_rows(call);
    if (dims & ragged && (!(dims & batch) || mf_meta_has_holes(&call->rows)))
        return mf_meta_refuse_dim(call, call->rows.dim);
    if (dims & batch)
        return dims & ragged ? reduce_to_dense(call, 0) : mf_meta_refuse_dim(call, 0);
    if (!call->args[2].boolean)
        call->rows.dim -= __builtin_popcount(dims & (ragged - 1));
    return mf_meta_on_values(call);
}

static mf_status multiply(mf_meta_jagged_call *call, mf_value left, mf_value right,
                          mf_value *product) {
    return mf_redispatch(call->base.frame, "aten.matmul.default", (mf_value[]){left, right}, 2,
                         product);
}

// Both are jagged: matrices for each element of a row, or one product over each row's length.
static mf_status multiply_jagged(mf_meta_jagged_call *call) {
    const mf_value *a = &call->given[0], *b = &call->given[1];
    if (a->fake->rank > 2 && b->fake->rank > 2) {
        MF_TRY(mf_meta_expect_same_rows(call, a, b));
        MF_TRY(multiply(call, call->args[0], call->args[1], call->base.results));
        return mf_meta_add_rows(call, call->base.results);
    }
    if (a->fake->rank != 2 || b->fake->rank != 2 || a->ragged->dim != 2 || b->ragged->dim != 1 ||
        mf_meta_ragged_source(a->ragged) != mf_meta_ragged_source(b->ragged))
        return mf_meta_invalid(&call->base,
                               "dim 2 of self and dim 1 of other must be the same ragged size");
    MF_TRY(mf_meta_expect_at_least(&call->base, "the batch size", mf_meta_batch(&call->rows), 1));
    MF_TRY(mf_meta_expect_dtype(&call->base, "other", b->fake, a->fake->dtype));
    if (!mf_meta_has_holes(a->ragged) && !mf_meta_is_empty(a->fake) && !mf_meta_is_empty(b->fake))
        MF_TRY(mf_meta_expect_dtype_in(&call->base, "self", a->fake,
                                       MF_SET_INTS | MF_SET_FLOATS | MF_SET_COMPLEX));
    mf_meta_shape shape = {3, {mf_meta_batch(&call->rows), a->fake->sizes[0], b->fake->sizes[1]}};
    return mf_meta_return(&call->base, mf_meta_new(&call->base, a->fake->dtype, shape));
}

static mf_status matmul(mf_meta_jagged_call *call) {
    const mf_value *given = call->given;
    if (given[0].is_jagged && given[1].is_jagged)
        return multiply_jagged(call);
    int side = given[1].is_jagged, rank = mf_meta_jagged_rank(call->self),
        dense_rank = given[!side].fake->rank;
    if (rank < 3 || call->rows.dim == (side == 0 ? rank - 1 : 1))
        return mf_meta_refuse_dim(call, call->rows.dim);
    mf_value *result = call->base.results;
    if (dense_rank == rank)
        MF_TRY(pad(call, call->self, padded_length(&call->rows, mf_meta_total(call)),
                   &call->args[side]));
    else if (dense_rank != 2)
        return mf_meta_invalid(&call->base, "the dense operand must have rank 2 or %d", rank);
    MF_TRY(multiply(call, call->args[0], call->args[1], result));
    if (dense_rank == rank)
        MF_TRY(unpad(call, result->fake, mf_meta_total(call), result));
    return mf_meta_add_rows(call, result);
}

static mf_status bmm(mf_meta_jagged_call *call) {
    const mf_value *other = &call->given[1];
    if (call->values->rank != 2 || other->fake->rank + other->is_jagged != 3)
        return mf_meta_invalid(&call->base, "the operands must have rank 3");
    return matmul(call);
}

static mf_status transposed(mf_meta_jagged_call *call, mf_value matrices, mf_value *result) {
    return mf_redispatch(call->base.frame, "aten.transpose.int",
                         (mf_value[]){matrices, mf_value_int(-1), mf_value_int(-2)}, 3, result);
}

static mf_status matmul_backward(mf_meta_jagged_call *call) {
    const mf_value *given = call->given, *mask = &call->args[3];
    if (!call->self || mask->count != 2)
        return mf_meta_invalid(&call->base, "an operand must be jagged, and the mask have 2 flags");
    mf_value factor;
    if (mask->items[0].boolean) {
        MF_TRY(transposed(call, given[2], &factor));
        MF_TRY(multiply(call, given[0], factor, &call->base.results[0]));
    }
    if (!mask->items[1].boolean)
        return MF_OK;
    MF_TRY(transposed(call, given[1], &factor));
    return multiply(call, factor, given[0], &call->base.results[1]);
}

static mf_status linear_backward(mf_meta_jagged_call *call) {
    const mf_fake_tensor *gradient = call->args[1].fake;
    const mf_value *mask = &call->args[3];
    mf_value *results = call->base.results;
    if (mask->count != 3)
        return mf_meta_invalid(&call->base, "output_mask has %d flags, not 3", mask->count);
    MF_TRY(mf_meta_expect_same_rows(call, &call->given[0], &call->given[1]));
    if (mask->items[0].boolean) {
        MF_TRY(multiply(call, call->args[1], call->args[2], &results[0]));
        call->rows = *call->given[1].ragged;
        MF_TRY(mf_meta_add_rows(call, &results[0]));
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
        if (gradient->rank > 1 && gradient->dtype == MF_C32 &&
            !mf_require(mf_eq(mf_meta_numel(gradient), mf_int(0))))
            return mf_meta_invalid(&call->base, "a gradient of dtype c32 cannot be summed");
        bool widens = gradient->rank > 1 && mf_dtypes[gradient->dtype].category <= MF_INTEGER;
        results[2] = mf_value_fake(mf_meta_new_vector(
            &call->base, widens ? MF_I64 : gradient->dtype, gradient->sizes[gradient->rank - 1]));
    }
    return MF_OK;
}

enum { FIRST_TWO = MF_META_1ST | MF_META_2ND };

const mf_meta_jagged_rule mf_meta_jagged_computations[] = {
    {"pointwise", pointwise, 0, MF_META_1ST, MF_META_ANY_OTHERS | MF_META_ANY_NUMBERS},
    {"isfinite", is_finite, MF_META_1ST, MF_META_1ST},
    {"where", where, MF_META_1ST, MF_META_1ST, MF_META_ANY_OTHERS},
    {"masked_select", masked_select, MF_META_1ST, MF_META_1ST, MF_META_PLAIN | MF_META_ANY_OTHERS},
    {"detach fill to zero", mf_meta_on_values, MF_META_1ST, MF_META_1ST},
    {"_to_copy empty_like full_like ones_like rand_like randint_like zeros_like", like, MF_META_1ST,
     MF_META_1ST},
    {"clone", clone, MF_META_1ST, MF_META_1ST},
    {"to_padded_tensor", to_padded, MF_META_1ST},
    {"_nested_from_padded_tensor", from_padded, MF_META_3RD, 0, MF_META_PLAIN},
    {"all any mean prod sum", reduce, MF_META_1ST, MF_META_1ST},
    {"_softmax _log_softmax", softmax, MF_META_1ST, MF_META_1ST},
    {"native_layer_norm", layer_norm, MF_META_1ST, MF_META_1ST},
    {"native_dropout", mf_meta_on_values, MF_META_1ST, FIRST_TWO, MF_META_PLAIN},
    {"convolution linear", mf_meta_on_values, MF_META_1ST, MF_META_1ST, MF_META_PLAIN},
    {"embedding", mf_meta_on_values, MF_META_2ND, MF_META_1ST, MF_META_PLAIN},
    {"embedding_dense_backward", mf_meta_on_values, FIRST_TWO, 0, MF_META_PLAIN},
    {"_softmax_backward_data native_dropout_backward native_layer_norm_backward", mf_meta_on_values,
     FIRST_TWO, MF_META_1ST, MF_META_PLAIN},
    {"matmul", matmul, 0, 0, MF_META_ANY_OTHERS},
    {"bmm", bmm, MF_META_1ST, 0, MF_META_ANY_OTHERS},
    {"matmul_backward", matmul_backward, 0, 0, MF_META_ANY_OTHERS},
    {"linear_backward", linear_backward, FIRST_TWO, 0, MF_META_PLAIN},
    {0},
};
