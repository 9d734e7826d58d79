// Factory ops, which make a new tensor. Each allocates its result and then fills it.
#include "reference/families.h"
#include "reference/random/draw.h"

// Makes the result from the leading arguments: (size), (self, size), or (self) for the `_like` ops.
// `rest` is set to the argument after those, and `dtype` applies when nothing else gives one.
static mf_status allocate_result(mf_frame *frame, mf_dtype dtype, const mf_value **rest) {
    const mf_value *argument = frame->args;
    const mf_tensor *self = mf_real_tensor_or_null(argument);
    dtype = mf_real_requested_dtype(frame, self ? self->dtype : dtype);
    argument += self != NULL;
    frame->results[0] = mf_value_tensor(NULL);
    if (self && argument->kind != MF_VALUE_LIST) {
        *rest = argument;
        return mf_real_new_like(frame, self, dtype,
                                mf_real_format_argument(frame, MF_PRESERVE_FORMAT),
                                &frame->results[0].tensor);
    }
    mf_real_shape shape;
    MF_TRY(mf_real_read_shape(frame, argument, &shape));
    *rest = argument + 1;
    return mf_real_new_in_format(frame, dtype, shape,
                                 mf_real_format_argument(frame, MF_CONTIGUOUS_FORMAT),
                                 &frame->results[0].tensor);
}

// New storage is zeroed, so this serves `empty` too.
static mf_status zeros(mf_frame *frame) {
    const mf_value *rest;
    return allocate_result(frame, MF_F32, &rest);
}

static mf_status ones(mf_frame *frame) {
    MF_TRY(zeros(frame));
    mf_real_fill(frame->results[0].tensor, mf_scalar_int(1));
    return MF_OK;
}

static mf_status full(mf_frame *frame) {
    const mf_value *value = &frame->args[1];
    mf_category category = mf_value_is_number(value) ? mf_value_to_scalar(value).category : 0;
    MF_TRY(allocate_result(frame, mf_real_default_dtype(category), &value));
    return mf_real_checked_fill(frame, frame->results[0].tensor, mf_value_to_scalar(value));
}

static mf_status uniform(mf_frame *frame) {
    MF_TRY(zeros(frame));
    return mf_real_draw_uniform(frame, frame->results[0].tensor, 0, 1);
}

static mf_status normal(mf_frame *frame) {
    MF_TRY(zeros(frame));
    return mf_real_draw_normal(frame, frame->results[0].tensor, 0, 1);
}

// The bound is an element of a tensor, so an invalid range is MF_INVALID_CONTENTS.
static mf_status randint_below_tensor(mf_frame *frame, const mf_tensor *out,
                                      const mf_tensor *high) {
    MF_TRY(mf_real_check_rank(frame, "high", high, 0));
    MF_TRY(mf_real_check_dtype(frame, out->dtype, MF_REAL_ORDERED));
    mf_scalar bound;
    if (mf_real_checked_convert(frame, mf_real_item(high, 0), MF_I64, &bound) != MF_OK ||
        mf_real_draw_integers(frame, out, 0, bound.integer) != MF_OK)
        return MF_INVALID_CONTENTS;
    return MF_OK;
}

static mf_status randint_like(mf_frame *frame) {
    const mf_value *bounds;
    MF_TRY(allocate_result(frame, MF_I64, &bounds));
    const mf_tensor *result = frame->results[0].tensor;
    if (bounds[0].kind == MF_VALUE_TENSOR)
        return randint_below_tensor(frame, result, bounds[0].tensor);
    bool has_low = bounds[1].kind == MF_VALUE_INT;
    return mf_real_draw_integers(frame, result, has_low ? mf_real_int(&bounds[0]) : 0,
                                 mf_real_int(&bounds[has_low]));
}

// The arguments are high and size, or low, high and size. inductor_randint takes a seed in
// place of the dtype, and ignores it.
static mf_status randint(mf_frame *frame) {
    const mf_value *args = frame->args;
    bool has_low = args[1].kind == MF_VALUE_INT,
         has_seed = has_low && args[3].kind == MF_VALUE_TENSOR;
    mf_real_shape shape;
    mf_tensor *result;
    MF_TRY(mf_real_read_shape(frame, &args[1 + has_low], &shape));
    MF_TRY(mf_real_new(frame, mf_real_requested_dtype(frame, has_seed ? MF_I64 : MF_F32), shape,
                       &result));
    MF_TRY(mf_real_draw_integers(frame, result, has_low ? mf_real_int(&args[0]) : 0,
                                 mf_real_int(&args[has_low])));
    return mf_real_return(frame, result);
}

// The second argument orders the dims in memory, with the outermost first.
static mf_status empty_permuted(mf_frame *frame) {
    const mf_value *order = &frame->args[1];
    mf_real_shape shape;
    mf_real_dims distinct;
    MF_TRY(mf_real_read_shape(frame, &frame->args[0], &shape));
    MF_REAL_CHECK(frame, order->count == shape.rank, "%d dims cannot order %d sizes", order->count,
                  shape.rank);
    MF_TRY(mf_real_read_dims(frame, order, shape.rank, &distinct));
    mf_real_shape physical = {shape.rank};
    for (int i = 0; i < shape.rank; i++) {
        MF_REAL_CHECK(frame, mf_real_int(&order->items[i]) >= 0,
                      "`physical_layout` takes no negative dim");
        physical.sizes[i] = shape.sizes[mf_real_int(&order->items[i])];
    }
    mf_tensor *base;
    MF_TRY(mf_real_new(frame, mf_real_requested_dtype(frame, MF_F32), physical, &base));
    mf_tensor result = *base;
    for (int i = 0; i < shape.rank; i++) {
        result.sizes[i] = shape.sizes[i];
        result.strides[mf_real_int(&order->items[i])] = base->strides[i];
    }
    return mf_real_return_view(frame, &result);
}

static mf_status eye(mf_frame *frame) {
    const mf_value *args = frame->args;
    mf_real_shape shape = {2,
                           {mf_real_int(args), mf_real_int(&args[args[1].kind == MF_VALUE_INT])}};
    mf_dtype dtype = mf_real_requested_dtype(frame, MF_F32);
    mf_tensor *result;
    MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_STANDARD));
    MF_TRY(mf_real_new(frame, dtype, shape, &result));
    for (int64_t i = 0; i < mf_min(shape.sizes[0], shape.sizes[1]); i++)
        mf_real_store(result, i * (shape.sizes[1] + 1), mf_scalar_int(1));
    return mf_real_return(frame, result);
}

static mf_status empty_strided(mf_frame *frame) {
    const mf_tensor *self = mf_real_tensor_or_null(&frame->args[0]);
    const mf_value *sizes = &frame->args[self != NULL], *strides = sizes + 1;
    MF_REAL_CHECK(frame, sizes->count == strides->count, "there are %d sizes but %d strides",
                  sizes->count, strides->count);
    mf_real_shape shape;
    MF_TRY(mf_real_read_shape(frame, sizes, &shape));
    mf_dtype dtype = mf_real_requested_dtype(frame, self ? self->dtype : MF_F32);
    mf_tensor layout = mf_real_describe(dtype, &shape), *result;
    for (int d = 0; d < shape.rank; d++) {
        layout.strides[d] = mf_real_int(&strides->items[d]);
        if (layout.strides[d] < 0 && (shape.sizes[d] == 1 || mf_real_is_empty(&layout)))
            return mf_refuse(frame, MF_UNSUPPORTED, "negative strides are not modelled");
    }
    MF_TRY(mf_real_allocate(frame, &layout, &result));
    return mf_real_return(frame, result);
}

static mf_status scalar_tensor(mf_frame *frame) {
    mf_tensor *result;
    MF_TRY(mf_real_new_scalar(frame, mf_real_requested_dtype(frame, MF_F32),
                              mf_value_to_scalar(&frame->args[0]), &result));
    return mf_real_return(frame, result);
}

// The checks on `n` are those of check_supported_max_int_with_precision.
static mf_status randperm(mf_frame *frame) {
    int64_t count = mf_real_int(&frame->args[0]);
    mf_dtype dtype = mf_real_requested_dtype(frame, MF_F32);
    MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_REALS));
    MF_REAL_CHECK(frame, count >= 0, "`n` must be at least 0, not %" PRId64, count);
    mf_scalar last = mf_scalar_int(count - 1);
    MF_TRY(mf_real_checked_convert(frame, last, dtype, &last));
    MF_REAL_CHECK(frame,
                  mf_real_is_integral(dtype) || dtype == MF_BF16 ||
                      (double)(count - 1) <= 2 / mf_dtypes[dtype].epsilon,
                  "%s cannot count to %" PRId64, mf_dtypes[dtype].name, count);
    mf_tensor *result;
    MF_TRY(mf_real_new(frame, dtype, (mf_real_shape){1, {count}}, &result));
    for (int64_t i = 0; i < count; i++) {
        int64_t other = mf_rng_between(frame->rng, 0, i);
        mf_real_set_item(result, i, mf_real_item(result, other));
        mf_real_set_item(result, other, mf_scalar_int(i));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_factory_rows[] = {
    {"empty", zeros},
    {"empty_like", zeros},
    {"empty_permuted", empty_permuted},
    {"empty_strided", empty_strided},
    {"eye", eye},
    {"full", full},
    {"full_like", full},
    {"inductor_randint", randint},
    {"new_empty", zeros, MF_REAL_METADATA_ONLY},
    {"new_empty_strided", empty_strided, MF_REAL_METADATA_ONLY},
    {"new_full", full, MF_REAL_METADATA_ONLY},
    {"new_ones", ones, MF_REAL_METADATA_ONLY},
    {"new_zeros", zeros, MF_REAL_METADATA_ONLY},
    {"ones", ones},
    {"ones_like", ones},
    {"rand", uniform},
    {"rand_like", uniform},
    {"randint", randint},
    {"randint_like", randint_like},
    {"randn", normal},
    {"randn_like", normal},
    {"randperm", randperm},
    {"scalar_tensor", scalar_tensor},
    {"zeros", zeros},
    {"zeros_like", zeros},
    {NULL},
};
