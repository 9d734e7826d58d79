// Copies, conversions, fills and resizing.
#include "reference/families.h"

static mf_status return_clone(mf_frame *frame, const mf_tensor *self, mf_dtype dtype,
                              mf_memory_format format) {
    mf_tensor *result;
    MF_TRY(mf_real_clone(frame, self, dtype, format, &result));
    return mf_real_return(frame, result);
}

static mf_status clone(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    return return_clone(frame, self, self->dtype,
                        mf_real_format_argument(frame, MF_PRESERVE_FORMAT));
}

static mf_status contiguous(mf_frame *frame) {
    mf_tensor *self = frame->args[0].tensor;
    mf_memory_format format = frame->args[1].memory_format;
    if (mf_real_is_in_format(self, format))
        return mf_real_return(frame, self);
    MF_REAL_CHECK(frame, format != MF_PRESERVE_FORMAT, "there is no memory format to preserve");
    return return_clone(frame, self, self->dtype, format);
}

static mf_status to_copy(mf_frame *frame) {
    mf_tensor *self;
    MF_TRY(mf_real_as_tensor(frame, &frame->args[0], &self));
    MF_REAL_CHECK(frame, mf_real_layout_argument(frame, MF_STRIDED) == MF_STRIDED,
                  "a copy cannot change the layout");
    return return_clone(frame, self, mf_real_requested_dtype(frame, self->dtype),
                        mf_real_format_argument(frame, MF_PRESERVE_FORMAT));
}

// Returns `self` itself where ATen's to_will_alias holds.
static mf_status to(mf_frame *frame) {
    mf_tensor *self;
    MF_TRY(mf_real_as_tensor(frame, &frame->args[0], &self));
    mf_dtype dtype = mf_real_dtype_argument(frame, self->dtype);
    mf_memory_format format = mf_real_format_argument(frame, MF_PRESERVE_FORMAT);
    // Eager treats "cpu:0" as different from "cpu", so it copies, though the copy is on "cpu".
    bool changes_device = frame->args[1].kind == MF_VALUE_DEVICE && frame->args[1].device.has_index;
    bool must_copy = frame->args[frame->op->schema.argument_count - 2].boolean;
    if (changes_device || must_copy || dtype != self->dtype ||
        (format != MF_PRESERVE_FORMAT && format != mf_real_suggested_format(self)))
        return return_clone(frame, self, dtype, format);
    frame->results[0] = frame->args[0];
    return MF_OK;
}

static mf_status copy(mf_frame *frame) {
    mf_tensor *self, *source, *result = mf_real_destination(frame);
    MF_TRY(mf_real_as_tensor(frame, &frame->args[0], &self));
    MF_TRY(mf_real_as_tensor(frame, &frame->args[1], &source));
    if (!result)
        MF_TRY(self->storage->nbytes ? mf_real_clone_storage(frame, self, &result)
                                     : mf_real_allocate(frame, self, &result));
    MF_TRY(mf_real_checked_copy(frame, result, source));
    return mf_real_return(frame, result);
}

static mf_status fill(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor, *value = mf_real_tensor_or_null(&frame->args[1]);
    mf_tensor *result = mf_real_destination(frame), *value_copy;
    if (!result)
        MF_TRY(mf_real_new_like(frame, self, self->dtype, MF_PRESERVE_FORMAT, &result));
    if (value) {
        MF_TRY(mf_real_check_rank(frame, "value", value, 0));
        MF_TRY(mf_real_clone(frame, value, value->dtype, MF_CONTIGUOUS_FORMAT, &value_copy));
        MF_TRY(mf_real_checked_copy(frame, result, value_copy));
    } else {
        MF_TRY(mf_real_checked_fill(frame, result, mf_value_to_scalar(&frame->args[1])));
    }
    return mf_real_return(frame, result);
}

static mf_status zero(mf_frame *frame) {
    mf_real_fill(frame->args[0].tensor, mf_scalar_int(0));
    return mf_real_return(frame, frame->args[0].tensor);
}

static mf_status resize_to(mf_frame *frame, mf_real_shape shape, mf_memory_format format) {
    mf_tensor *self = frame->args[0].tensor, layout = mf_real_describe(self->dtype, &shape);
    if (mf_value_is_none(&frame->args[2])) {
        MF_TRY(mf_real_resize(frame, self, shape));
    } else {
        MF_TRY(mf_real_lay_out(frame, &layout, format));
        // Eager grows the storage only if the sizes change.
        layout.offset = self->offset;
        MF_REAL_CHECK_DEFINED(frame,
                              !mf_real_has_shape(self, &shape) ||
                                  mf_real_extent(&layout) <= self->storage->nbytes,
                              "a memory format that leaves the storage");
        MF_TRY(mf_real_restride(frame, self, &layout));
    }
    return mf_real_return(frame, self);
}

static mf_status resize(mf_frame *frame) {
    mf_real_shape shape;
    MF_TRY(mf_real_read_shape(frame, &frame->args[1], &shape));
    return resize_to(frame, shape, mf_real_format_argument(frame, MF_CONTIGUOUS_FORMAT));
}

static mf_status resize_as(mf_frame *frame) {
    const mf_tensor *model = frame->args[1].tensor;
    mf_memory_format format = mf_real_format_argument(frame, MF_CONTIGUOUS_FORMAT);
    return resize_to(frame, mf_real_shape_of(model),
                     format == MF_PRESERVE_FORMAT ? mf_real_suggested_format(model) : format);
}

static mf_status reshape_copy(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_real_shape shape;
    mf_tensor *result;
    MF_TRY(mf_real_read_shape(frame, &frame->args[1], &shape));
    MF_TRY(mf_real_infer_shape(frame, &shape, mf_real_numel(self)));
    MF_TRY(mf_real_clone(frame, self, self->dtype, MF_CONTIGUOUS_FORMAT, &result));
    MF_TRY(mf_real_resize(frame, result, shape));
    return mf_real_return(frame, result);
}

static mf_status expand_copy(mf_frame *frame) {
    mf_real_shape shape;
    mf_tensor view;
    MF_TRY(mf_real_read_shape(frame, &frame->args[1], &shape));
    MF_TRY(mf_real_expand(frame, frame->args[0].tensor, shape, &view));
    return return_clone(frame, &view, view.dtype, MF_CONTIGUOUS_FORMAT);
}

const mf_real_row mf_real_copy_rows[] = {
    {"_reshape_copy", reshape_copy},
    {"_to_copy", to_copy, MF_REAL_TAKES_NUMBERS | MF_REAL_TAKES_LAYOUTS},
    {"clone", clone},
    {"contiguous", contiguous},
    {"convert_element_type", to_copy},
    {"copy", copy, MF_REAL_TAKES_NUMBERS},
    {"expand_copy", expand_copy},
    {"fill", fill},
    {"resize", resize, MF_REAL_METADATA_ONLY},
    {"resize_as", resize_as, MF_REAL_METADATA_ONLY},
    {"to", to, MF_REAL_TAKES_NUMBERS},
    {"view_copy", reshape_copy},
    {"zero", zero},
    {NULL},
};
