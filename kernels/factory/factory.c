// Factory ops, such as `zeros`, `new_zeros`, `zeros_like` and `arange` (TensorFactories.cpp and
// RangeFactories.cpp).
#include <math.h>

#include "kernels/kernel.h"

// Most factories share this list of parameters. Those that an op lacks are None.
static const char parameters[] = "self size dtype memory_format fill_value|s|stride|high low";
enum { SELF, SIZE, DTYPE, FORMAT, VALUE, STRIDE = VALUE, HIGH = VALUE, LOW };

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
        return mf_meta_invalid(call, "%s %s is no bool", name, mf_meta_size_text(call, value));
    return mf_meta_check_fits(call, name, &number, dtype);
}

static mf_status randint(mf_meta_call *call) {
    MF_TRY(empty(call));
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
        return mf_meta_invalid(call, "%s cannot count to %s", mf_dtypes[dtype].name,
                               mf_meta_size_text(call, n));
    return mf_meta_return(call, mf_meta_new_vector(call, dtype, n));
}

enum { START, END, STEP, ARANGE_DTYPE };

// This and count_real_steps model at::native::compute_arange_size.
static mf_status count_integer_steps(mf_meta_call *call, mf_size *count) {
    mf_size span =
        mf_size_sub(mf_meta_integer(&call->args[END]), mf_meta_integer(&call->args[START]));
    mf_size step = mf_meta_integer(&call->args[STEP]);
    if (mf_decide(mf_lt(step, mf_int(0)))) {
        span = mf_size_sub(mf_int(0), span);
        step = mf_size_sub(mf_int(0), step);
    }
    MF_TRY(mf_meta_expect_at_least(call, "the length of a step", step, 1));
    MF_TRY(mf_meta_expect_at_least(call, "the distance in the step's direction", span, 0));
    *count = mf_size_add(mf_size_div(mf_size_sub(span, mf_int(1)), step), mf_int(1));
    if (!mf_size_is_int(*count))
        return MF_OK;
    double rounded = (double)count->value; // eager holds the count in a double
    if (rounded >= 0x1p63)
        return mf_meta_invalid(call, "the number of steps overflows");
    *count = mf_int((int64_t)rounded);
    return MF_OK;
}

static mf_status count_real_steps(mf_meta_call *call, mf_size *count) {
    double values[STEP + 1];
    for (int i = START; i <= STEP; i++) {
        const mf_value *number = &call->args[i];
        MF_TRY(mf_meta_check_fits(call, "a bound or step", number, MF_F64));
        int64_t pinned;
        if (number->kind == MF_VALUE_INT && mf_size_pin(number->integer, &pinned))
            values[i] = (double)pinned;
        else
            values[i] = mf_scalar_to_real(mf_value_to_scalar(number));
    }
    double start = values[START], end = values[END], step = values[STEP];
    bool reaches_end = step > 0 ? end >= start : step < 0 && end <= start;
    double steps = reaches_end ? ceil((end - start) / step) : NAN;
    if (!isfinite(start) || !isfinite(end) || !(steps < 0x1p63))
        return mf_meta_invalid(call, "steps of %g do not lead from %g to %g", step, start, end);
    *count = mf_int((int64_t)steps);
    return MF_OK;
}

static mf_status arange(mf_meta_call *call) {
    if (!mf_meta_given(call, START))
        call->args[START] = mf_value_int(0);
    if (!mf_meta_given(call, STEP))
        call->args[STEP] = mf_value_int(1);
    bool integral = true;
    for (int i = START; i <= STEP; i++) {
        if (call->args[i].unknown)
            return mf_refuse(call->frame, MF_DATA_DEPENDENT, "only data can tell the range");
        integral &= call->args[i].kind <= MF_VALUE_INT;
    }
    mf_dtype dtype = mf_meta_dtype_or(call, ARANGE_DTYPE, integral ? MF_I64 : MF_F32);
    MF_TRY(mf_meta_check_dtype(call, dtype));
    for (int i = START; i <= STEP && mf_meta_is_integral(dtype); i++)
        MF_TRY(mf_meta_check_fits(call, "a bound or step", &call->args[i], MF_I64));
    if (mf_dtype_in(dtype, MF_SET_HALVES)) {
        MF_TRY(mf_meta_check_fits(call, "start", &call->args[START], MF_F32));
        MF_TRY(mf_meta_check_fits(call, "step", &call->args[STEP], MF_F32));
    }
    mf_size count = mf_int(0);
    MF_TRY(integral ? count_integer_steps(call, &count) : count_real_steps(call, &count));
    return mf_meta_return(call, mf_meta_new_vector(call, dtype, count));
}

static mf_status iota(mf_meta_call *call) {
    mf_size length = mf_meta_size(call, 0);
    mf_dtype dtype = call->args[2].dtype;
    MF_TRY(mf_meta_check_dtype(call, dtype));
    MF_TRY(mf_meta_expect_at_least(call, "length", length, 0));
    if (!mf_require(mf_ne(mf_meta_size(call, 1), mf_int(0))))
        return mf_meta_invalid(call, "step cannot be 0");
    if (mf_meta_flag(call, 3))
        return mf_meta_invalid(call, "a tensor of %s cannot require a gradient",
                               mf_dtypes[dtype].name);
    return mf_meta_return(call, mf_meta_new_vector(call, dtype, length));
}

enum { OF_SELF = MF_META_DEVICE_OF_SELF };

const mf_meta_op mf_meta_factory_ops[] = {
    {"arange", "start end step dtype", arange, MF_META_REALS},
    {"empty", parameters, empty},
    {"empty_like", parameters, empty, .flags = OF_SELF},
    {"empty_strided", parameters, empty_strided},
    {"full", parameters, full},
    {"full_like", parameters, full, .flags = OF_SELF},
    {"iota", "length step dtype requires_grad start", iota, MF_META_INTS},
    {"new_empty", parameters, empty, .flags = OF_SELF},
    {"new_empty_strided", parameters, empty_strided, .flags = OF_SELF},
    {"new_full", parameters, full, .flags = OF_SELF},
    {"new_ones", parameters, empty, .flags = OF_SELF},
    {"new_zeros", parameters, empty, .flags = OF_SELF},
    {"ones", parameters, empty},
    {"ones_like", parameters, empty, .flags = OF_SELF},
    {"rand", parameters, rand_uniform, MF_META_INEXACT_AND_C32},
    {"rand_like", parameters, rand_uniform, MF_META_INEXACT_AND_C32, OF_SELF},
    {"randint_like", parameters, randint, MF_META_REALS_AND_BOOL, OF_SELF},
    {"randn", parameters, rand_normal, MF_META_INEXACT_AND_C32},
    {"randn_like", parameters, rand_normal, MF_META_INEXACT_AND_C32, OF_SELF},
    {"randperm", "n dtype", randperm, MF_META_REALS},
    {"scalar_tensor", parameters, scalar_tensor},
    {"zeros", parameters, empty},
    {"zeros_like", parameters, empty, .flags = OF_SELF},
    {0},
};
