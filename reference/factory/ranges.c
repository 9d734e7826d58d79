// Factory ops that make evenly spaced numbers.
#include "reference/families.h"

typedef struct range {
    mf_scalar start, end, step;
} range;

static mf_status convert_range(mf_frame *frame, mf_dtype dtype, range *r) {
    MF_TRY(mf_real_checked_convert(frame, r->start, dtype, &r->start));
    MF_TRY(mf_real_checked_convert(frame, r->end, dtype, &r->end));
    return mf_real_checked_convert(frame, r->step, dtype, &r->step);
}

// Models ATen's compute_arange_size.
static mf_status range_length(mf_frame *frame, range r, bool counts_exactly, int64_t *length) {
    range real = r;
    MF_TRY(convert_range(frame, MF_F64, &real));
    double start = real.start.real, end = real.end.real, step = real.step.real;
    MF_REAL_CHECK(frame,
                  isfinite(start) && isfinite(end) &&
                      ((step > 0 && end >= start) || (step < 0 && end <= start)),
                  "a step of %g does not lead from %g to %g", step, start, end);
    double count = ceil((end - start) / step);
    if (counts_exactly) {
        long double span = (long double)r.end.integer - (long double)r.start.integer;
        count = (double)ceill(span / (long double)r.step.integer);
    }
    MF_REAL_CHECK(frame, count >= 0 && count < 0x1p63, "the number of elements overflows");
    *length = (int64_t)count;
    return MF_OK;
}

static mf_status arange(mf_frame *frame) {
    int given = 0;
    bool all_integral = true;
    mf_scalar numbers[3];
    for (; given < 3 && mf_value_is_number(&frame->args[given]); given++) {
        numbers[given] = mf_value_to_scalar(&frame->args[given]);
        all_integral &= numbers[given].category <= MF_INTEGER;
    }
    range r = {given > 1 ? numbers[0] : mf_scalar_int(0),
               mf_value_to_scalar(&frame->args[given > 1]),
               given > 2 ? numbers[2] : mf_scalar_int(1)};
    mf_dtype dtype = mf_real_requested_dtype(frame, all_integral ? MF_I64 : MF_F32);
    MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_REALS));
    int64_t length;
    mf_tensor *result;
    MF_TRY(range_length(frame, r, all_integral && dtype == MF_I64, &length));
    mf_dtype wide = mf_real_is_integral(dtype) ? MF_I64 : MF_F64;
    if (wide == MF_F64)
        r.end = r.start; // the values follow from the start and the step alone
    MF_TRY(convert_range(frame, mf_dtype_in(dtype, MF_SET_HALVES) ? MF_F32 : wide, &r));
    MF_TRY(mf_real_new(frame, dtype, (mf_real_shape){1, {length}}, &result));
    for (int64_t i = 0; i < length; i++) {
        mf_scalar steps = mf_convert(wide, mf_scalar_int(i));
        mf_real_store(result, i, mf_real_plus(r.start, mf_real_times(steps, r.step)));
    }
    return mf_real_return(frame, result);
}

static mf_status iota(mf_frame *frame) {
    const mf_value *args = frame->args;
    int64_t start = mf_real_int(&args[1]), step = mf_real_int(&args[2]);
    mf_tensor *result;
    MF_TRY(mf_real_check_dtype(frame, args[3].dtype, MF_SET_INTS));
    MF_REAL_CHECK(frame, step != 0, "`step` must not be 0");
    MF_REAL_CHECK(frame, !args[5].boolean, "integers cannot require a gradient");
    MF_TRY(mf_real_new(frame, args[3].dtype, (mf_real_shape){1, {mf_real_int(&args[0])}}, &result));
    for (int64_t i = 0; i < result->sizes[0]; i++)
        mf_real_store(result, i,
                      mf_scalar_int(mf_real_wrapping_add(start, mf_real_wrapping_mul(i, step))));
    return mf_real_return(frame, result);
}

// The first half counts up from the start, and the second down from the end. Eager rounds each
// element once, which decides how an integer is truncated.
static mf_status linspace(mf_frame *frame) {
    mf_scalar start = mf_value_to_scalar(&frame->args[0]),
              end = mf_value_to_scalar(&frame->args[1]);
    int64_t count = mf_real_int(&frame->args[2]);
    bool is_complex = start.category == MF_COMPLEX || end.category == MF_COMPLEX;
    mf_dtype dtype = mf_real_requested_dtype(frame, is_complex ? MF_C64 : MF_F32);
    MF_REAL_CHECK(frame, !is_complex || mf_real_is_complex(dtype),
                  "complex bounds need a complex dtype");
    mf_tensor *result;
    MF_TRY(mf_real_new(frame, dtype, (mf_real_shape){1, {count}}, &result));
    if (count == 1)
        MF_TRY(mf_real_checked_fill(frame, result, start));
    if (count <= 1)
        return mf_real_return(frame, result);
    MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_NUMBERS));
    MF_TRY(mf_real_checked_convert(frame, start, dtype, &start));
    MF_TRY(mf_real_checked_convert(frame, end, dtype, &end));
    double complex first = mf_real_to_complex(start), last = mf_real_to_complex(end);
    double complex step = (last - first) / (double)(count - 1);
    for (int64_t i = 0; i < count; i++) {
        double complex origin = i < count / 2 ? first : last;
        double steps = (double)(i < count / 2 ? i : i - (count - 1));
        mf_real_store(result, i,
                      mf_scalar_complex(fma(creal(step), steps, creal(origin)),
                                        fma(cimag(step), steps, cimag(origin))));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_ranges_rows[] = {
    {"arange", arange},
    {"iota", iota},
    {"linspace", linspace},
    {NULL},
};
