// Ops that copy, convert, fill or resize one tensor.
#include "kernels/view/view.h"

static mf_status clone_tensor(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    return mf_meta_return_like(call, self->dtype, self,
                               mf_meta_format_or(call, 1, MF_PRESERVE_FORMAT));
}

// Models Tensor::contiguous.
static mf_status contiguous(mf_meta_call *call) {
    mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_memory_format format = call->args[1].memory_format;
    if (mf_meta_decide_contiguous(self, format))
        return mf_meta_return(call, self);
    MF_TRY(mf_meta_check_format(call, format, self->rank));
    return clone_tensor(call);
}

static mf_status to_copy(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_operand(&call->args[0]);
    if (mf_meta_layout_or(call, 4, MF_STRIDED) != MF_STRIDED)
        return mf_meta_invalid(call, "a copy cannot change the layout");
    mf_dtype dtype = call->out ? call->out->dtype : mf_meta_dtype_or(call, 1, self->dtype);
    return mf_meta_return_like(call, dtype, self, mf_meta_format_or(call, 2, MF_PRESERVE_FORMAT));
}

// Returns `self` itself if there is nothing to change (at::native::to_will_alias).
static mf_status convert_or_alias(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_operand(&call->args[0]);
    mf_dtype dtype = call->args[1].dtype;
    mf_memory_format format = mf_meta_format_or(call, 2, MF_PRESERVE_FORMAT);
    if (dtype == self->dtype && mf_device_same(call->device, self->device) &&
        !mf_meta_flag(call, 3)) {
        if (format != MF_PRESERVE_FORMAT && (self->rank == 4 || self->rank == 5))
            mf_meta_guard_zero_one_sizes(self);
        if (format == MF_PRESERVE_FORMAT || format == mf_meta_suggest_format(self))
            return mf_meta_return_value(call, call->args[0]);
    }
    return mf_meta_return_like(call, dtype, self, format);
}

// TorchScript's overload takes an optional dtype, as its number in c10::ScalarType.
static mf_status to(mf_meta_call *call) {
    static const mf_dtype numbered[] = {MF_U8,  MF_I8,  MF_I16, MF_I32, MF_I64,  MF_F16,
                                        MF_F32, MF_F64, MF_C32, MF_C64, MF_C128, MF_B8};
    enum { QINT8 = 12, QINT32 = 14, BFLOAT16 };
    mf_dtype dtype = mf_meta_operand(&call->args[0])->dtype;
    if (call->args[1].kind == MF_VALUE_DTYPE)
        return convert_or_alias(call);
    if (mf_meta_given(call, 1)) {
        int64_t number = mf_meta_int(call, 1);
        if (number >= QINT8 && number <= QINT32)
            return mf_meta_invalid(call, "`to` cannot make a quantized tensor");
        if (number != BFLOAT16 && (number < 0 || number >= MF_COUNT(numbered)))
            return mf_meta_unsupported(call, "dtype number %lld is not modelled",
                                       (long long)number);
        dtype = number == BFLOAT16 ? MF_BF16 : numbered[number];
    }
    // The row does not list `device`, so this reads it from the schema's arguments.
    if (mf_meta_flag(call, 3) && !mf_meta_given(call, 1) && mf_value_is_none(&call->frame->args[1]))
        return mf_meta_unsupported(
            call, "eager copies to an undefined dtype without a device or a dtype");
    call->args[1] = mf_value_dtype(dtype);
    return convert_or_alias(call);
}

static mf_status lift_fresh_copy(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    return mf_meta_return_like(call, self->dtype, self, MF_CONTIGUOUS_FORMAT);
}

// The pinned copy has the same strides as `self`, so it must not overlap itself.
static mf_status pin_memory(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_expect_device(call, "self", self, (mf_device){MF_CPU}));
    if (mf_meta_given(call, 1) && call->args[1].device.type == MF_CPU)
        return mf_meta_invalid(call, "the CPU is not an accelerator");
    MF_TRY(mf_meta_check_no_self_overlap(call, self));
    return mf_meta_return(
        call, mf_meta_new_strided(call, self->dtype, mf_meta_shape_of(self), self->strides));
}

static mf_status convert_element_type(mf_meta_call *call) {
    return mf_meta_return(call,
                          mf_meta_new_like(call, call->args[1].dtype, mf_meta_tensor(call, 0)));
}

// The functional overload copies into a clone of `self` and its whole storage.
static mf_status copy(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_operand(&call->args[0]);
    if (!call->in_place)
        MF_TRY(mf_meta_check_storage_clone(call, self));
    mf_fake_tensor *result = call->in_place ? call->out : mf_meta_clone_storage(call, self);
    if (!call->in_place && self->storage && mf_meta_is_empty(self) &&
        mf_meta_is_zero(self->storage->nbytes))
        result->offset = mf_int(0);
    MF_TRY(mf_meta_check_copy(call, result, mf_meta_operand(&call->args[1])));
    return mf_meta_return(call, result);
}

static mf_status fill(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0), *value = mf_meta_tensor(call, 1);
    mf_fake_tensor *result = call->in_place ? call->out : mf_meta_new_like(call, self->dtype, self);
    if (value) {
        MF_TRY(mf_meta_expect_rank(call, "value", value, 0));
        MF_TRY(mf_meta_check_no_self_overlap(call, result));
    } else {
        MF_TRY(mf_meta_check_fill(call, &call->args[1], self->dtype, mf_meta_numel(self)));
    }
    return mf_meta_return(call, result);
}

static mf_status resize_to(mf_meta_call *call, mf_meta_shape shape, const mf_value *format) {
    mf_fake_tensor *self = mf_meta_tensor(call, 0);
    if (!mf_value_is_none(format))
        MF_TRY(mf_meta_check_format(call, format->memory_format, shape.rank));
    mf_meta_resize(self, shape.sizes, shape.rank);
    if (!mf_value_is_none(format))
        mf_meta_restride(self, format->memory_format);
    return mf_meta_return(call, self);
}

static mf_status resize(mf_meta_call *call) {
    mf_meta_shape shape;
    MF_TRY(mf_meta_read_shape(call, &call->args[1], &shape));
    return resize_to(call, shape, &call->args[2]);
}

// The functional overload resizes a clone.
static mf_status resize_output(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_expect_device(call, "self", self, call->device));
    if (!call->in_place)
        call->args[0] = mf_value_fake(mf_meta_new_like(call, self->dtype, self));
    return resize(call);
}

static mf_status resize_as(mf_meta_call *call) {
    const mf_fake_tensor *other = mf_meta_tensor(call, 1);
    mf_value format = call->args[2];
    if (!mf_value_is_none(&format) && format.memory_format == MF_PRESERVE_FORMAT)
        format.memory_format = mf_meta_suggest_format(other);
    return resize_to(call, mf_meta_shape_of(other), &format);
}

static mf_status reshape_copy(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_meta_shape shape;
    MF_TRY(mf_meta_infer_shape(call, &call->args[1], mf_meta_numel(self), &shape));
    return mf_meta_return(call, mf_meta_new(call, self->dtype, shape));
}

static mf_status expand_copy(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_meta_shape shape;
    MF_TRY(mf_meta_expanded_shape(call, self, &call->args[1], &shape));
    return mf_meta_return(call, mf_meta_new(call, self->dtype, shape));
}

static mf_status repeat(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_meta_shape shape;
    MF_TRY(mf_meta_read_list(call, &call->args[1], &shape));
    int added = shape.rank - self->rank;
    if (added < 0)
        return mf_meta_invalid(call, "%d repeats are too few for rank %d", shape.rank, self->rank);
    for (int d = 0; d < shape.rank; d++) {
        if (d >= added)
            shape.sizes[d] = mf_size_mul(shape.sizes[d], self->sizes[d - added]);
        MF_TRY(mf_meta_expect_at_least(call, "a repeated size", shape.sizes[d], 0));
    }
    return mf_meta_return(call, mf_meta_new(call, self->dtype, shape));
}

// Whether `flip` never reaches its dispatch on the dtype. It clones if no element moves, and
// flip_kernel copies bytes if the innermost dim is contiguous and not flipped.
static bool flips_by_copying(const mf_fake_tensor *self, const mf_fake_tensor *result,
                             mf_meta_dims dims) {
    mf_meta_guard_layout(self);
    bool moves = false;
    for (int d = 0; d < self->rank; d++) {
        if (mf_meta_is_one(self->sizes[d]) || mf_meta_is_zero(self->strides[d]))
            continue;
        if (mf_meta_has_dim(dims, d))
            moves = true;
        else if (mf_meta_is_one(self->strides[d]) && mf_meta_is_one(result->strides[d]))
            return true;
    }
    return !moves || mf_meta_is_empty(self);
}

static mf_status flip(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_meta_dims dims;
    MF_TRY(mf_meta_read_dims(call, &call->args[1], self->rank, &dims));
    mf_fake_tensor *result = mf_meta_new_like(call, self->dtype, self);
    if (!mf_dtype_in(self->dtype, call->op->dtypes) && !flips_by_copying(self, result, dims))
        return mf_meta_check_dtype(call, self->dtype);
    return mf_meta_return(call, result);
}

// prims.rev is `flip` without negative dims.
static mf_status rev(mf_meta_call *call) {
    for (int i = 0; i < call->args[1].count; i++)
        MF_TRY(mf_meta_expect_at_least(call, "a dim", call->args[1].items[i].integer, 0));
    return flip(call);
}

static mf_status tril_or_triu(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    MF_TRY(mf_meta_expect_min_rank(call, "self", self, 2));
    return mf_meta_return(call, mf_meta_new(call, self->dtype, mf_meta_shape_of(self)));
}

// Models at::native::constant_pad_nd. Negative padding crops, and if no padding is positive, the
// result is a clone of the cropped view.
static mf_status constant_pad_nd(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    const mf_value *pad = &call->args[1];
    if (pad->count % 2 || pad->count > 2 * self->rank)
        return mf_meta_invalid(call, "pad has %d values, not a pair for each of up to %d dims",
                               pad->count, self->rank);
    mf_fake_tensor *cropped = mf_meta_alias(call, self);
    bool adds = false;
    for (int i = 0; i < pad->count; i++) {
        int dim = self->rank - 1 - i / 2;
        mf_size amount = pad->items[i].integer;
        adds |= mf_decide(mf_gt(amount, mf_int(0)));
        cropped->sizes[dim] = mf_size_add(cropped->sizes[dim], mf_size_min(amount, mf_int(0)));
        if (!mf_require(mf_ge(cropped->sizes[dim], mf_int(0))))
            return mf_meta_invalid(call, "pad crops more than size %s at dim %d",
                                   mf_meta_size_text(call, self->sizes[dim]), dim);
    }
    if (!adds)
        return mf_meta_return(call, mf_meta_new_like(call, self->dtype, cropped));
    mf_meta_shape shape = mf_meta_shape_of(cropped);
    for (int i = 0; i < pad->count; i++) {
        mf_size *size = &shape.sizes[self->rank - 1 - i / 2];
        *size = mf_size_add(*size, mf_size_max(pad->items[i].integer, mf_int(0)));
    }
    mf_memory_format format = mf_meta_suggest_format(self);
    if (format != MF_CONTIGUOUS_FORMAT)
        mf_meta_guard_zero_one_sizes(self);
    mf_fake_tensor *result = mf_meta_new_as(call, self->dtype, shape, format);
    MF_TRY(mf_meta_check_fill(call, &call->args[2], self->dtype, mf_meta_numel(result)));
    return mf_meta_return(call, result);
}

enum { ANY_SOURCE = MF_META_TAKES_NUMBERS | MF_META_DEVICE_OF_SELF };

const mf_meta_op mf_meta_copy_ops[] = {
    {"_pin_memory", "self device", pin_memory},
    {"_reshape_copy", "self size", reshape_copy},
    {"_resize_output", "self size memory_format", resize_output},
    {"_to_copy", "self dtype memory_format pin_memory layout", to_copy, .flags = ANY_SOURCE},
    {"clone", "self memory_format", clone_tensor},
    {"constant_pad_nd", "self pad value", constant_pad_nd},
    {"contiguous", "self memory_format", contiguous},
    {"copy", "self src", copy, .flags = ANY_SOURCE},
    {"expand_copy", "self size implicit", expand_copy},
    {"fill", "self value", fill, .flags = MF_META_DEVICE_OF_SELF},
    {"flip", "self dims", flip, MF_META_NUMBERS_AND_BOOL},
    {"convert_element_type", "a dtype", convert_element_type},
    {"lift_fresh_copy", "self", lift_fresh_copy},
    {"repeat", "self repeats", repeat},
    {"resize", "self size memory_format", resize},
    {"resize_as", "self the_template memory_format", resize_as, .flags = MF_META_DEVICE_OF_SELF},
    {"rev", "a dims", rev, MF_META_NUMBERS_AND_BOOL},
    {"to", "self dtype memory_format copy", to, .flags = ANY_SOURCE},
    {"tril", "self diagonal", tril_or_triu},
    {"triu", "self diagonal", tril_or_triu},
    {"view_copy", "self size", reshape_copy},
    {"zero", "self value", fill},
    {0},
};
