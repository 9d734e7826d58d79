// Ops that tracers and TorchScript put in a graph in place of a plain copy, cast or resize.
#include "reference/families.h"

static mf_status lift_fresh_copy(mf_frame *frame) {
    const mf_value args[] = {frame->args[0], mf_value_memory_format(MF_CONTIGUOUS_FORMAT)};
    return mf_redispatch(frame, "aten.clone.default", args, MF_COUNT(args), frame->results);
}

enum { FIRST_QUANTIZED = 12, LAST_QUANTIZED = 14 };

// c10::ScalarType numbers the dtypes in this order. The gap is for the quantized ones.
static bool find_dtype(int64_t number, mf_dtype *dtype) {
    static const char *const names[] = {"u8",  "i8",  "i16",  "i32", "i64", "f16", "f32", "f64",
                                        "c32", "c64", "c128", "b8",  "",    "",    "",    "bf16"};
    for (int i = 0; number >= 0 && number < MF_COUNT(names) && i < MF_DTYPE_COUNT; i++) {
        *dtype = (mf_dtype)i;
        if (strcmp(mf_dtypes[i].name, names[number]) == 0)
            return true;
    }
    return false;
}

static mf_status to_prim_device(mf_frame *frame) {
    const mf_value *given = frame->args;
    mf_dtype dtype = mf_real_dtype_of(&given[0]);
    int64_t number = mf_real_int_or(&given[2], 0);
    MF_REAL_CHECK(frame, number < FIRST_QUANTIZED || number > LAST_QUANTIZED,
                  "dtype %" PRId64 " is quantized, and a copy has no scale to give it", number);
    if (!mf_value_is_none(&given[2]) && !find_dtype(number, &dtype))
        return mf_refuse(frame, MF_UNSUPPORTED, "dtype %" PRId64 " is not modelled", number);
    MF_REAL_CHECK_DEFINED(
        frame, !given[4].boolean || !mf_value_is_none(&given[1]) || !mf_value_is_none(&given[2]),
        "a copy with neither a device nor a dtype");
    mf_value cpu = {.kind = MF_VALUE_DEVICE, .device = {MF_CPU}};
    const mf_value args[] = {given[0], mf_value_is_none(&given[1]) ? cpu : given[1],
                             mf_value_dtype(dtype), given[3], given[4]};
    return mf_redispatch(frame, "aten.to.device", args, MF_COUNT(args), frame->results);
}

// The copy keeps the strides, and with them any gaps.
static mf_status pin_memory(mf_frame *frame) {
    mf_tensor *result;
    MF_REAL_CHECK(frame, mf_value_is_none(&frame->args[1]),
                  "`device` must be None, since only an accelerator can pin memory");
    MF_TRY(mf_real_allocate(frame, frame->args[0].tensor, &result));
    MF_TRY(mf_real_checked_copy(frame, result, frame->args[0].tensor));
    return mf_real_return(frame, result);
}

static mf_status resize_output(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_tensor *result = mf_real_destination(frame);
    mf_real_shape shape;
    MF_TRY(mf_real_read_shape(frame, &frame->args[1], &shape));
    if (!result)
        MF_TRY(mf_real_clone(frame, self, self->dtype, MF_PRESERVE_FORMAT, &result));
    MF_TRY(mf_real_resize(frame, result, shape));
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_wrappers_rows[] = {
    {"_pin_memory", pin_memory},
    {"_resize_output", resize_output},
    {"lift_fresh_copy", lift_fresh_copy},
    {"to.prim_Device", to_prim_device, MF_REAL_TAKES_NUMBERS},
    {NULL},
};
