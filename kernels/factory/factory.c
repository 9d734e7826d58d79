// Factory ops, such as `zeros`, `new_zeros` and `zeros_like` (TensorFactories.cpp).
#include "kernels/kernel.h"

// Most factories share this list of parameters. Those that an op lacks are None.
static const char parameters[] =
    "self size dtype memory_format fill_value|s|stride|physical_layout|high low seed";
enum { SELF, SIZE, DTYPE, FORMAT, VALUE, STRIDE = VALUE, ORDER = VALUE, HIGH = VALUE, LOW, SEED };

static mf_dtype dtype_of_result(mf_meta_call *call, mf_dtype otherwise) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    return call->out ? call->out->dtype
                     : mf_meta_dtype_or(call, DTYPE, self ? self->dtype : otherwise);
}

static mf_status construct(mf_meta_call *call, mf_dtype otherwise) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_dtype dtype = dtype_of_result(call, otherwise);
    if (!mf_meta_given(call, SIZE) && self)
        return mf_meta_return_like(call, dtype, self,
                                   mf_meta_format_or(call, FORMAT, MF_PRESERVE_FORMAT));
    mf_meta_shape shape = {0};
    if (mf_meta_given(call, SIZE))
        MF_TRY(mf_meta_read_shape(call, &call->args[SIZE], &shape));
    mf_memory_format format = mf_meta_format_or(call, FORMAT, MF_CONTIGUOUS_FORMAT);
    MF_TRY(mf_meta_check_format(call, format, shape.rank));
    return mf_meta_return(call, mf_meta_new_as(call, dtype, shape, format));
}

static mf_status empty(mf_meta_call *call) {
    return construct(call, MF_F32);
}

static mf_status construct_filled(mf_meta_call *call, mf_dtype otherwise) {
    MF_TRY(construct(call, otherwise));
    const mf_fake_tensor *result = call->results[0].fake;
    return mf_meta_check_fill(call, &call->args[VALUE], result->dtype, mf_meta_numel(result));
}

static mf_status full(mf_meta_call *call) {
    return construct_filled(call, mf_meta_default_dtype(&call->args[VALUE]));
}

static mf_status scalar_tensor(mf_meta_call *call) {
    return construct_filled(call, MF_F32);
}

// Eager accepts a negative stride in a dim of size 1 or in an empty tensor, and replaces it with
// the contiguous stride (TensorImpl::set_sizes_and_strides).
static mf_status replace_negative_stride(mf_meta_call *call, const mf_meta_shape *shape,
                                         mf_size *strides, int dim) {
    if (mf_decide(mf_ne(shape->sizes[dim], mf_int(1))) &&
        mf_decide(mf_ne(mf_meta_product(shape->sizes, shape->rank), mf_int(0))))
        return mf_meta_invalid(call, "stride %s at dim %d is negative",
                               mf_meta_size_text(call, strides[dim]), dim);
    strides[dim] =
        dim + 1 == shape->rank
            ? mf_int(1)
            : mf_size_mul(mf_size_max(shape->sizes[dim + 1], mf_int(1)), strides[dim + 1]);
    return MF_OK;
}

static mf_status empty_strided(mf_meta_call *call) {
    mf_meta_shape shape, strides;
    MF_TRY(mf_meta_read_shape(call, &call->args[SIZE], &shape));
    MF_TRY(mf_meta_read_list(call, &call->args[STRIDE], &strides));
    if (shape.rank != strides.rank)
        return mf_meta_invalid(call, "%d sizes have %d strides", shape.rank, strides.rank);
    for (int d = shape.rank - 1; d >= 0; d--)
        if (mf_decide(mf_lt(strides.sizes[d], mf_int(0))))
            MF_TRY(replace_negative_stride(call, &shape, strides.sizes, d));
    mf_dtype dtype = dtype_of_result(call, MF_F32);
    return mf_meta_return(call, mf_meta_new_strided(call, dtype, shape, strides.sizes));
}

// `physical_layout` lists the dims from the outermost inwards.
static mf_status empty_permuted(mf_meta_call *call) {
    const mf_value *order = &call->args[ORDER];
    mf_meta_shape shape, physical = {0};
    mf_meta_dims distinct;
    MF_TRY(mf_meta_read_shape(call, &call->args[SIZE], &shape));
    if (order->count != shape.rank)
        return mf_meta_invalid(call, "physical_layout has %d dims, not %d", order->count,
                               shape.rank);
    MF_TRY(mf_meta_read_dims(call, order, shape.rank, &distinct));
    for (int d = 0; d < shape.rank; d++) {
        MF_TRY(mf_meta_expect_at_least(call, "a dim", order->items[d].integer, 0));
        mf_meta_append(&physical, shape.sizes[order->items[d].integer.value]);
    }
    const mf_fake_tensor *base = mf_meta_new(call, dtype_of_result(call, MF_F32), physical);
    if (mf_size_is_invalid(mf_meta_numel(base)))
        return mf_meta_refuse_overflow(call, "the sizes in their physical order");
    mf_fake_tensor *result = mf_meta_alias(call, base);
    for (int d = 0; d < shape.rank; d++) {
        result->sizes[d] = shape.sizes[d];
        result->strides[order->items[d].integer.value] = base->strides[d];
    }
    return mf_meta_return(call, result);
}

static mf_status eye(mf_meta_call *call) {
    mf_meta_shape shape = {
        2, {mf_meta_size(call, 0), mf_meta_size_or(call, 1, mf_meta_size(call, 0))}};
    mf_dtype dtype = mf_meta_dtype_or(call, 2, MF_F32);
    MF_TRY(mf_meta_check_dtype(call, dtype));
    MF_TRY(
        mf_meta_expect_at_least(call, "n and m", mf_size_min(shape.sizes[0], shape.sizes[1]), 0));
    return mf_meta_return(call, mf_meta_new(call, dtype, shape));
}

static mf_status rand_uniform(mf_meta_call *call) {
    MF_TRY(empty(call));
    return mf_meta_check_dtype(call, call->results[0].fake->dtype);
}

static mf_status rand_normal(mf_meta_call *call) {
    MF_TRY(empty(call));
    const mf_fake_tensor *result = call->results[0].fake;
    return mf_meta_check_dtype_unless_empty(call, result->dtype, mf_meta_numel(result));
}

// Checks that a bound of `randint` is a value of `dtype`, without wrapping
// (check_from_to_in_range).
static mf_status check_random_bound(mf_meta_call *call, const char *name, mf_size value,
                                    mf_dtype dtype) {
    mf_value number = mf_value_size(value);
    if (!mf_dtypes[dtype].is_signed)
        MF_TRY(mf_meta_expect_at_least(call, name, value, 0));
    if (dtype == MF_B8 && !mf_require(mf_le(value, mf_int(1))))
        return mf_meta_invalid(call, "%s %s does not fit in bool", name,
                               mf_meta_size_text(call, value));
    return mf_meta_check_fits(call, name, &number, dtype);
}

static mf_status randint(mf_meta_call *call) {
    MF_TRY(construct(call, mf_meta_given(call, SEED) ? MF_I64 : MF_F32));
    mf_dtype dtype = call->results[0].fake->dtype;
    MF_TRY(mf_meta_check_dtype(call, dtype));
    if (mf_meta_tensor(call, HIGH))
        return mf_meta_expect_rank(call, "high", mf_meta_tensor(call, HIGH), 0);
    mf_size low = mf_meta_size_or(call, LOW, mf_int(0)), high = mf_meta_size(call, HIGH);
    if (!mf_require(mf_lt(low, high)))
        return mf_meta_invalid(call, "low %s is not below high %s", mf_meta_size_text(call, low),
                               mf_meta_size_text(call, high));
    MF_TRY(check_random_bound(call, "low", low, dtype));
    return check_random_bound(call, "high - 1", mf_size_sub(high, mf_int(1)), dtype);
}

// The dtype must hold n - 1 exactly (check_supported_max_int_with_precision).
static mf_status randperm(mf_meta_call *call) {
    mf_size n = mf_meta_size(call, 0), last = mf_size_sub(n, mf_int(1));
    mf_dtype dtype = mf_meta_dtype_or(call, 1, MF_F32);
    MF_TRY(mf_meta_check_dtype(call, dtype));
    MF_TRY(mf_meta_expect_at_least(call, "n", n, 0));
    mf_value largest = mf_value_size(last);
    MF_TRY(mf_meta_check_fill(call, &largest, dtype, mf_int(1)));
    if (mf_dtype_in(dtype, MF_META_FLOATS) && dtype != MF_BF16 &&
        !mf_require(mf_le(last, mf_int((int64_t)(2 / mf_dtypes[dtype].epsilon)))))
        return mf_meta_invalid(call, "%s cannot hold every integer below %s", mf_dtypes[dtype].name,
                               mf_meta_size_text(call, n));
    return mf_meta_return(call, mf_meta_new_vector(call, dtype, n));
}

enum { OF_SELF = MF_META_DEVICE_OF_SELF };

const mf_meta_op mf_meta_factory_ops[] = {
    {"empty", parameters, empty},
    {"empty_like", parameters, empty, .flags = OF_SELF},
    {"empty_permuted", parameters, empty_permuted},
    {"empty_strided", parameters, empty_strided},
    {"eye", "n m dtype", eye, MF_META_NUMBERS_AND_BOOL},
    {"full", parameters, full},
    {"full_like", parameters, full, .flags = OF_SELF},
    {"inductor_randint", parameters, randint, MF_META_INTS},
    {"new_empty", parameters, empty, .flags = OF_SELF},
    {"new_empty_strided", parameters, empty_strided, .flags = OF_SELF},
    {"new_full", parameters, full, .flags = OF_SELF},
    {"new_ones", parameters, empty, .flags = OF_SELF},
    {"new_zeros", parameters, empty, .flags = OF_SELF},
    {"ones", parameters, empty},
    {"ones_like", parameters, empty, .flags = OF_SELF},
    {"rand", parameters, rand_uniform, MF_META_INEXACT_AND_C32},
    {"rand_like", parameters, rand_uniform, MF_META_INEXACT_AND_C32, OF_SELF},
    {"randint", parameters, randint, MF_META_REALS_AND_BOOL},
    {"randint_like", parameters, randint, MF_META_REALS_AND_BOOL, OF_SELF},
    {"randn", parameters, rand_normal, MF_META_INEXACT_AND_C32},
    {"randn_like", parameters, rand_normal, MF_META_INEXACT_AND_C32, OF_SELF},
    {"randperm", "n dtype", randperm, MF_META_REALS},
    {"scalar_tensor", parameters, scalar_tensor},
    {"zeros", parameters, empty},
    {"zeros_like", parameters, empty, .flags = OF_SELF},
    {0},
};
