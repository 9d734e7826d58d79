// Factory ops that make evenly spaced numbers (RangeFactories.cpp).
#include <math.h>

#include "kernels/kernel.h"

enum { START, END, STEP, DTYPE };

// This counts in 128 bits, since the distance between the ends and the negated step can
// overflow an int64_t. Eager compares the ends as doubles.
static mf_status count_wide_steps(mf_meta_call *call, mf_size *count) {
    int64_t numbers[STEP + 1];
    for (int i = START; i <= STEP; i++)
        mf_size_pin(mf_meta_integer(&call->args[i]), &numbers[i]);
    int sign = numbers[STEP] < 0 ? -1 : 1;
    __int128 span = sign * ((__int128)numbers[END] - numbers[START]),
             step = sign * (__int128)numbers[STEP];
    if (step == 0 || sign * ((double)numbers[END] - (double)numbers[START]) < 0 || span <= -step)
        return mf_meta_invalid(call, "the step does not lead from the start to the end");
    __int128 steps = (span + step - 1) / step;
    if ((double)steps >= 0x1p63)
        return mf_meta_invalid(call, "the number of steps overflows");
    *count = mf_int((int64_t)(double)steps);
    return MF_OK;
}

// Whether a bound or the step is so large that arithmetic in doubles could round it.
static bool is_beyond_doubles(const mf_meta_call *call) {
    bool is_beyond = false;
    for (int i = START; i <= STEP; i++) {
        mf_size size = mf_meta_integer(&call->args[i]);
        is_beyond |= mf_size_is_int(size) &&
                     (size.value > INT64_C(1) << 52 || size.value < -(INT64_C(1) << 52));
    }
    return is_beyond;
}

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
    *count = mf_meta_ceil_div(span, step);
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
    if (!(steps < 0x1p63))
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
    mf_dtype dtype = mf_meta_dtype_or(call, DTYPE, integral ? MF_I64 : MF_F32);
    MF_TRY(mf_meta_check_dtype(call, dtype));
    for (int i = START; i <= STEP && mf_meta_is_integral(dtype); i++)
        MF_TRY(mf_meta_check_fits(call, "a bound or step", &call->args[i], MF_I64));
    if (mf_dtype_in(dtype, MF_SET_HALVES)) {
        MF_TRY(mf_meta_check_fits(call, "start", &call->args[START], MF_F32));
        MF_TRY(mf_meta_check_fits(call, "step", &call->args[STEP], MF_F32));
    }
    mf_size count = mf_int(0);
    // Eager counts in integers for i64 alone. For small integers, doubles give the same count.
    if (integral && !is_beyond_doubles(call))
        MF_TRY(count_integer_steps(call, &count));
    else if (integral && dtype == MF_I64)
        MF_TRY(count_wide_steps(call, &count));
    else
        MF_TRY(count_real_steps(call, &count));
    return mf_meta_return(call, mf_meta_new_vector(call, dtype, count));
}

// A single step only fills the result with `start`.
static mf_status linspace(mf_meta_call *call) {
    mf_size steps = mf_meta_size(call, STEP);
    bool is_complex =
        call->args[START].kind == MF_VALUE_COMPLEX || call->args[END].kind == MF_VALUE_COMPLEX;
    mf_dtype dtype = mf_meta_dtype_or(call, DTYPE, is_complex ? MF_C64 : MF_F32);
    MF_TRY(mf_meta_expect_at_least(call, "steps", steps, 0));
    if (is_complex && !mf_meta_is_complex(dtype))
        return mf_meta_invalid(call, "%s cannot hold complex bounds", mf_dtypes[dtype].name);
    if (steps.value == 1)
        MF_TRY(mf_meta_check_fill(call, &call->args[START], dtype, steps));
    for (int i = START; i <= END && steps.value > 1; i++) {
        MF_TRY(mf_meta_check_dtype(call, dtype));
        MF_TRY(mf_meta_check_fits(call, "a bound", &call->args[i], dtype));
    }
    return mf_meta_return(call, mf_meta_new_vector(call, dtype, steps));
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

const mf_meta_op mf_meta_range_ops[] = {
    {"arange", "start end step dtype", arange, MF_META_REALS},
    {"iota", "length step dtype requires_grad start", iota, MF_META_INTS},
    {"linspace", "start end steps dtype", linspace, MF_META_NUMBERS},
    {0},
};
