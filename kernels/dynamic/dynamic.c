// Ops whose results have data-dependent sizes, such as `nonzero` and `unique`. Each such size is an
// unbacked symbol with tight bounds.
#include "kernels/dynamic/memo.h"

static mf_size new_count(mf_meta_call *call, mf_size low, mf_size high) {
    return mf_new_unbacked(call->frame->shapes, NULL, low, high);
}

// Returns the [count, rank] indices of the nonzero elements. As in nonzero_out_cpu, they are
// column-major.
static mf_fake_tensor *coordinates(mf_meta_call *call, const mf_fake_tensor *self, int rank) {
    mf_size count = mf_meta_count_nonzero(call, self);
    mf_fake_tensor *result =
        mf_meta_new_unallocated(call, MF_I64, (mf_size[]){count, mf_int(rank)}, 2);
    result->strides[0] = mf_int(1);
    result->strides[1] = count;
    return mf_meta_allocate(call, result);
}

// Resizes `out` to an unbacked number of rows. Eager keeps its strides if it already has that many,
// so each new stride is a conditional expression.
static void resize_rows(mf_fake_tensor *out, const mf_fake_tensor *result) {
    for (int d = 0; d < 2; d++)
        out->strides[d] =
            mf_meta_if_equal(result->sizes[0], out->sizes[0], out->strides[d], result->strides[d]);
    out->sizes[0] = result->sizes[0];
    mf_meta_grow_storage(out);
}

static mf_status nonzero(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_fake_tensor *result = coordinates(call, self, self->rank), *out = call->out;
    if (!out)
        return mf_meta_return(call, result);
    MF_TRY(mf_meta_check_no_self_overlap(call, out));
    MF_TRY(mf_meta_check_no_overlap(call, out, self));
    if (out->rank == 2 && mf_meta_is_unbacked(result->sizes[0]) &&
        mf_decide(mf_eq(out->sizes[1], result->sizes[1])))
        resize_rows(out, result);
    return mf_meta_return_or_resize_out(call, result);
}

static mf_status nonzero_numpy(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    int rank = self->rank ? self->rank : 1;
    const mf_fake_tensor *all = coordinates(call, self, rank);
    mf_value *columns;
    MF_TRY(mf_meta_return_list(call, mf_int(rank), &columns));
    for (int d = 0; d < rank; d++) {
        columns[d] = mf_value_fake(mf_meta_alias(call, all));
        mf_meta_select(columns[d].fake, 1, mf_int(d));
    }
    return MF_OK;
}

static mf_status masked_select(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0), *mask = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_expect_dtype(call, "mask", mask, MF_B8));
    mf_meta_shape shape = mf_meta_shape_of(self);
    MF_TRY(mf_meta_broadcast(call, &shape, mask->sizes, mask->rank));
    mf_size count = mf_meta_count_nonzero(call, mf_meta_expand(call, mask, &shape));
    return mf_meta_return(call, mf_meta_new_vector(call, self->dtype, count));
}

static mf_status local_scalar_dense(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_expect_at_least(call, "the number of elements", mf_meta_numel(self), 1));
    mf_category category = mf_meta_category(self->dtype);
    if (category != MF_INTEGER) {
        mf_value_kind kind = (mf_value_kind)(MF_VALUE_BOOL + (int)category);
        return mf_meta_return_value(call, (mf_value){.kind = kind, .unknown = true});
    }
    mf_range range = mf_meta_integer_range(self->dtype);
    mf_meta_symbol_spec spec = {MF_META_FIRST_ELEMENT, -1, mf_int(range.low), mf_int(range.high)};
    return mf_meta_return_value(call, mf_value_size(mf_meta_memoized_symbol(call, self, spec)));
}

static mf_status item(mf_meta_call *call) {
    MF_TRY(mf_meta_expect_numel(call, "self", mf_meta_tensor(call, 0), mf_int(1)));
    return local_scalar_dense(call);
}

// The arguments of the `unique` ops.
enum { SELF, DIM, INVERSE, COUNTS };

static mf_status return_unique(mf_meta_call *call, mf_fake_tensor *values, mf_meta_shape inverse,
                               mf_size counts) {
    call->results[2] = mf_value_fake(mf_meta_new_vector(call, MF_I64, counts));
    return mf_meta_return_pair(call, values, mf_meta_new(call, MF_I64, inverse));
}

// Handles `unique` with no dim. An inverse or counts tensor that was not asked for is empty.
static mf_status unique_elements(mf_meta_call *call, mf_meta_memo_kind kind) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    mf_size numel = mf_meta_numel(self), most = numel;
    if (kind == MF_META_UNIQUE_COUNT && mf_meta_is_integral(self->dtype) && self->dtype != MF_I64) {
        mf_range range = mf_meta_integer_range(self->dtype);
        most = mf_size_min(most, mf_int(range.high - range.low + 1));
    }
    mf_size count = mf_meta_memoized_symbol(
        call, self, (mf_meta_symbol_spec){kind, -1, mf_size_min(numel, mf_int(1)), most});
    mf_meta_shape none = {1, {mf_int(0)}};
    return return_unique(call, mf_meta_new_vector(call, self->dtype, count),
                         mf_meta_flag(call, INVERSE) ? mf_meta_shape_of(self) : none,
                         mf_meta_flag(call, COUNTS) ? count : mf_int(0));
}

// Models _unique_dim_cpu_template, which stacks the unique slices along dim 0 and then moves that
// dim to `dim`. It returns the inverse and the counts even if they were not asked for.
static mf_status unique_slices(mf_meta_call *call, mf_meta_memo_kind kind) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    int dim;
    MF_TRY(mf_meta_existing_dim(call, mf_meta_int(call, DIM), self->rank, &dim));
    mf_meta_shape stacked = {1, {self->sizes[dim]}}, inverse = stacked;
    for (int d = 0; d < self->rank; d++) {
        if (d == dim)
            continue;
        MF_TRY(
            mf_meta_expect_at_least(call, "the size of a dim other than `dim`", self->sizes[d], 1));
        mf_meta_append(&stacked, self->sizes[d]);
    }
    if (mf_meta_is_zero(self->sizes[dim]))
        return return_unique(call, mf_meta_new(call, self->dtype, mf_meta_shape_of(self)), inverse,
                             mf_int(0));
    mf_size fewest = mf_size_min(self->sizes[dim], mf_int(1));
    mf_size count = stacked.sizes[0] = mf_meta_memoized_symbol(
        call, self, (mf_meta_symbol_spec){kind, dim, fewest, self->sizes[dim]});
    mf_fake_tensor *values = mf_meta_new(call, self->dtype, stacked);
    for (int d = 0; d < dim; d++)
        mf_meta_swap_dims(values, d, d + 1);
    return return_unique(call, values, inverse, count);
}

static mf_status unique(mf_meta_call *call) {
    return mf_meta_given(call, DIM) ? unique_slices(call, MF_META_UNIQUE_COUNT)
                                    : unique_elements(call, MF_META_UNIQUE_COUNT);
}

static mf_status unique_consecutive(mf_meta_call *call) {
    bool whole = !mf_meta_given(call, DIM) ||
                 (mf_meta_int(call, DIM) == 0 && mf_meta_tensor(call, SELF)->rank == 1);
    return whole ? unique_elements(call, MF_META_UNIQUE_CONSECUTIVE_COUNT)
                 : unique_slices(call, MF_META_UNIQUE_CONSECUTIVE_COUNT);
}

// For an empty input, _bincount_cpu_template returns i64 zeros, whatever the weights.
static mf_status bincount(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0), *weights = mf_meta_tensor(call, 1);
    mf_size least = mf_meta_size(call, 2);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_expect_at_least(call, "minlength", least, 0));
    MF_TRY(mf_meta_expect_rank(call, "self", self, 1));
    mf_condition is_empty = mf_eq(self->sizes[0], mf_int(0));
    if (weights ? mf_decide(is_empty) : mf_decide_or(is_empty, false))
        return mf_meta_return(call, mf_meta_new_vector(call, MF_I64, least));
    mf_dtype dtype = MF_I64;
    if (weights) {
        MF_TRY(mf_meta_expect_shape(call, "weights", weights, mf_meta_shape_of(self)));
        dtype = weights->dtype == MF_F32 ? MF_F32 : MF_F64;
    }
    mf_size low = mf_size_max(least, mf_size_min(self->sizes[0], mf_int(1)));
    mf_size high = self->dtype == MF_I64
                       ? mf_int(INT64_MAX)
                       : mf_size_max(least, mf_int(mf_meta_integer_range(self->dtype).high + 1));
    return mf_meta_return(call, mf_meta_new_vector(call, dtype, new_count(call, low, high)));
}

static mf_status repeat_interleave(mf_meta_call *call) {
    const mf_fake_tensor *repeats = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_check_dtype(call, repeats->dtype));
    MF_TRY(mf_meta_expect_rank(call, "repeats", repeats, 1));
    mf_condition is_empty = mf_eq(repeats->sizes[0], mf_int(0));
    mf_size length = mf_int(0);
    if (!mf_meta_given(call, 1) && !mf_decide_or(is_empty, false))
        length = new_count(call, mf_int(0), mf_int(INT64_MAX));
    else if (mf_meta_given(call, 1) && !mf_decide(is_empty))
        length = mf_meta_size(call, 1);
    MF_TRY(mf_meta_expect_at_least(call, "output_size", length, 0));
    return mf_meta_return(call, mf_meta_new_vector(call, repeats->dtype, length));
}

// Returns a new tensor with the `leading` sizes, followed by those of `tensor` from dim `first` on.
static mf_status return_with_tail(mf_meta_call *call, mf_meta_shape leading,
                                  const mf_fake_tensor *tensor, int first) {
    MF_TRY(mf_meta_check_rank(call, leading.rank + tensor->rank - first));
    for (int d = first; d < tensor->rank; d++)
        mf_meta_append(&leading, tensor->sizes[d]);
    return mf_meta_return(call, mf_meta_new(call, tensor->dtype, leading));
}

// Eager accepts a length above the number of time steps, so the size of `batch_sizes`, which is the
// longest length, has no upper bound.
static mf_status pack_padded_sequence(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, 0), *lengths = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_expect_min_rank(call, "input", input, 2));
    MF_TRY(mf_meta_expect_at_least(call, "the number of elements", mf_meta_numel(input), 1));
    MF_TRY(mf_meta_expect_dtype(call, "lengths", lengths, MF_I64));
    bool batch_first = mf_meta_flag(call, 2);
    mf_size batch = input->sizes[batch_first ? 0 : 1], steps = input->sizes[batch_first ? 1 : 0];
    MF_TRY(mf_meta_expect_shape(call, "lengths", lengths, (mf_meta_shape){1, {batch}}));
    mf_size total = new_count(call, mf_int(1), mf_size_mul(batch, steps));
    MF_TRY(return_with_tail(call, (mf_meta_shape){1, {total}}, input, 2));
    call->device = (mf_device){MF_CPU}; // `batch_sizes` is always on the CPU
    mf_size longest = new_count(call, mf_int(1), mf_int(INT64_MAX));
    call->results[1] = mf_value_fake(mf_meta_new_vector(call, MF_I64, longest));
    return MF_OK;
}

static mf_status count_rows(mf_meta_call *call, const mf_value *offsets, mf_size *rows) {
    if (offsets->count != 1)
        return mf_meta_invalid(call, "there are %d offsets tensors, not 1", offsets->count);
    MF_TRY(mf_meta_expect_rank(call, "offsets", offsets->items[0].fake, 1));
    *rows = mf_size_sub(offsets->items[0].fake->sizes[0], mf_int(1));
    return mf_meta_expect_at_least(call, "the number of rows", *rows, 0);
}

static mf_status jagged_to_padded_dense(mf_meta_call *call) {
    const mf_fake_tensor *values = mf_meta_tensor(call, 0);
    const mf_value *max_lengths = &call->args[2];
    MF_TRY(mf_meta_check_dtype(call, values->dtype));
    MF_TRY(mf_meta_expect_min_rank(call, "values", values, 1));
    mf_meta_shape leading = {2};
    MF_TRY(count_rows(call, &call->args[1], &leading.sizes[0]));
    if (max_lengths->count != 1)
        return mf_meta_invalid(call, "there are %d max_lengths, not 1", max_lengths->count);
    leading.sizes[1] = max_lengths->items[0].integer;
    MF_TRY(mf_meta_expect_at_least(call, "max_lengths", leading.sizes[1], 0));
    MF_TRY(return_with_tail(call, leading, values, 1));
    // Eager takes a view of each row, even of an empty result.
    mf_size last_row = mf_size_sub(leading.sizes[0], mf_int(1));
    if (mf_size_is_invalid(mf_size_mul(last_row, call->results[0].fake->strides[0])))
        return mf_meta_refuse_overflow(call, "the offsets of the rows");
    return MF_OK;
}

static mf_status padded_dense_to_jagged(mf_meta_call *call) {
    const mf_fake_tensor *dense = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_expect_min_rank(call, "dense", dense, 2));
    mf_size rows = mf_int(0);
    MF_TRY(count_rows(call, &call->args[1], &rows));
    if (!mf_require(mf_le(rows, dense->sizes[0])))
        return mf_meta_expect_size(call, "dense", dense, 0, rows);
    mf_size total = mf_meta_given(call, 2) ? mf_meta_size(call, 2)
                                           : new_count(call, mf_int(0), mf_int(INT64_MAX));
    MF_TRY(mf_meta_expect_at_least(call, "total_L", total, 0));
    return return_with_tail(call, (mf_meta_shape){1, {total}}, dense, 2);
}

const mf_meta_op mf_meta_dynamic_ops[] = {
    {"_jagged_to_padded_dense_forward", "values offsets max_lengths padding_value",
     jagged_to_padded_dense, MF_META_REALS_AND_BOOL},
    {"_local_scalar_dense", "self", local_scalar_dense},
    {"_pack_padded_sequence", "input lengths batch_first", pack_padded_sequence,
     .flags = MF_META_DEVICE_OF_SELF},
    {"_padded_dense_to_jagged_forward", "dense offsets total_L", padded_dense_to_jagged},
    {"_unique2", "self dim return_inverse return_counts sorted", unique, MF_META_REALS_AND_BOOL},
    {"bincount", "self weights minlength", bincount, MF_META_INTS},
    {"item", "self", item},
    {"masked_select", "self mask", masked_select},
    {"nonzero", "self", nonzero},
    {"nonzero_numpy", "self", nonzero_numpy},
    {"repeat_interleave", "repeats output_size", repeat_interleave, MF_META_INTS},
    {"unique_consecutive", "self dim return_inverse return_counts", unique_consecutive,
     MF_META_REALS_AND_BOOL},
    {"unique_dim", "self dim return_inverse return_counts sorted", unique, MF_META_REALS_AND_BOOL},
    {0},
};
