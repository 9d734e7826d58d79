// Pooling over a window. Most results are channels-last if the input suggests that format.
#include "kernels/pool/results.h"
#include "kernels/shared/window.h"

// The ops with a window share this list of parameters. Those that an op lacks are None.
static const char window_parameters[] =
    "self kernel_size stride padding dilation ceil_mode divisor_override "
    "grad_output indices count_include_pad";
enum { SELF, KERNEL, STRIDE, PADDING, DILATION, CEIL_MODE, DIVISOR, GRAD_OUTPUT, INDICES };
enum { INPUT_SIZE = CEIL_MODE };

// An empty `stride` defaults to the kernel size.
static mf_status read_window(mf_meta_call *call, int rank, mf_meta_window *w) {
    w->rank = rank;
    const mf_value *stride = &call->args[call->args[STRIDE].count ? STRIDE : KERNEL];
    MF_TRY(mf_meta_read_per_dim(call, "kernel_size", &call->args[KERNEL], rank, 1, w->kernel));
    MF_TRY(mf_meta_read_per_dim(call, "stride", stride, rank, 1, w->stride));
    MF_TRY(mf_meta_read_per_dim(call, "padding", &call->args[PADDING], rank, 0, w->padding));
    for (int d = 0; d < rank; d++) {
        w->dilation[d] = mf_int(1);
        if (!mf_require(mf_le(w->padding[d], mf_size_div(w->kernel[d], mf_int(2)))))
            return mf_meta_invalid(call, "padding %s is more than half of kernel_size %s",
                                   mf_meta_size_text(call, w->padding[d]),
                                   mf_meta_size_text(call, w->kernel[d]));
    }
    if (mf_meta_given(call, DILATION))
        MF_TRY(mf_meta_read_per_dim(call, "dilation", &call->args[DILATION], rank, 1, w->dilation));
    return MF_OK;
}

// Models at::native::pooling_output_shape. In ceil mode, the last window may overhang the input, as
// long as it starts before the right padding.
static mf_size pooled_size(const mf_meta_window *w, int dim, mf_size size, bool ceil_mode) {
    if (!ceil_mode)
        return mf_meta_window_positions(w, dim, size);
    mf_size overhang = mf_size_sub(w->stride[dim], mf_int(1));
    mf_size positions = mf_meta_window_positions(w, dim, mf_size_add(size, overhang));
    mf_size starts =
        mf_size_div(mf_size_add(mf_size_add(size, w->padding[dim]), overhang), w->stride[dim]);
    return mf_size_min(positions, starts);
}

// Sets the output shape, with the checks of pool2d_shape_check or pool3d_shape_check.
static mf_status pooled_shape(mf_meta_call *call, int spatial, mf_meta_shape *shape) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_check_images(call, "self", self, spatial));
    if (mf_meta_given(call, DIVISOR) && mf_meta_int(call, DIVISOR) == 0)
        return mf_meta_invalid(call, "divisor_override cannot be 0");
    mf_meta_window window;
    MF_TRY(read_window(call, spatial, &window));
    *shape = mf_meta_shape_of(self);
    for (int d = 0; d < spatial; d++) {
        mf_size *size = &shape->sizes[self->rank - spatial + d];
        *size = pooled_size(&window, d, *size, mf_meta_flag(call, CEIL_MODE));
        MF_TRY(mf_meta_expect_at_least(call, "a size of the output", *size, 1));
    }
    return MF_OK;
}

static mf_status avg_pool1d(mf_meta_call *call) {
    mf_meta_shape shape;
    MF_TRY(pooled_shape(call, 1, &shape));
    return mf_meta_return_as_2d(call, shape);
}

static mf_status avg_pool2d(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    MF_TRY(pooled_shape(call, 2, &shape));
    return mf_meta_return(call, mf_meta_new_image(call, self->dtype, shape, self));
}

// Unlike in 2-D, the kernel of an average must fit in the unpadded input.
static mf_status check_kernel_fits_volume(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_window window;
    MF_TRY(read_window(call, 3, &window));
    for (int d = 0; d < 3; d++)
        MF_TRY(mf_meta_expect_at_least(call, "a size of self", self->sizes[self->rank - 3 + d],
                                       window.kernel[d].value));
    return MF_OK;
}

// The result is always contiguous (structured_avg_pool3d).
static mf_status avg_pool3d(mf_meta_call *call) {
    mf_meta_shape shape;
    MF_TRY(pooled_shape(call, 3, &shape));
    MF_TRY(check_kernel_fits_volume(call));
    return mf_meta_return(call, mf_meta_new(call, mf_meta_tensor(call, SELF)->dtype, shape));
}

// cpu_max_pool_channels_last keeps the indices of an integer input in signed integers of the same
// width, which limits the size of an 8-bit or 16-bit image.
static mf_status check_index_width(mf_meta_call *call, const mf_fake_tensor *input, int spatial) {
    int width = mf_dtypes[input->dtype].size;
    if (!mf_meta_is_integral(input->dtype) || width > 2 || mf_meta_skips_if_empty(call, input))
        return MF_OK;
    mf_size pixels = mf_meta_product(input->sizes + input->rank - spatial, spatial);
    if (!mf_require(mf_le(pixels, mf_int(width == 1 ? INT8_MAX : INT16_MAX))))
        return mf_meta_invalid(call, "%s pixels are too many for channels-last %s",
                               mf_meta_size_text(call, pixels), mf_dtypes[input->dtype].name);
    return MF_OK;
}

static mf_status max_pool2d(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    MF_TRY(pooled_shape(call, 2, &shape));
    if (mf_meta_suggest_format(self) != MF_CONTIGUOUS_FORMAT)
        MF_TRY(check_index_width(call, self, 2));
    return mf_meta_return_pair(call, mf_meta_new_image(call, self->dtype, shape, self),
                               mf_meta_new_image(call, MF_I64, shape, self));
}

static mf_status suggest_volume_format(mf_meta_call *call, const mf_fake_tensor *tensor,
                                       mf_memory_format *format) {
    *format = mf_meta_suggest_format(tensor);
    if (*format != MF_CHANNELS_LAST)
        return MF_OK;
    mf_meta_guard_layout(tensor);
    return mf_meta_invalid(call, "3-D pooling does not take the 2-D channels_last format");
}

// Models max_pool3d_with_indices_out_cpu_template. With no batch dim, the results are channels-last
// only if the tensor, given a batch dim, is channels-last contiguous and not plain contiguous.
static mf_status max_pool3d_format(mf_meta_call *call, const mf_fake_tensor *tensor,
                                   mf_memory_format *format) {
    mf_fake_tensor *batch = mf_meta_alias(call, tensor);
    mf_meta_unsqueeze(batch, 0);
    *format = MF_CHANNELS_LAST_3D;
    if (tensor->rank == 4 && !mf_meta_decide_contiguous(batch, MF_CONTIGUOUS_FORMAT) &&
        mf_meta_is_contiguous_as(batch, *format))
        return MF_OK;
    return suggest_volume_format(call, tensor, format);
}

static mf_fake_tensor *new_volumes(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape,
                                   mf_memory_format format) {
    if (shape.rank == 5 || format == MF_CONTIGUOUS_FORMAT)
        return mf_meta_new_as(call, dtype, shape, format);
    mf_meta_shape batched = {1, {mf_int(1)}};
    for (int d = 0; d < shape.rank; d++)
        mf_meta_append(&batched, shape.sizes[d]);
    mf_fake_tensor *result = mf_meta_new_as(call, dtype, batched, format);
    mf_meta_remove_dim(result, 0);
    return result;
}

static mf_status max_pool3d(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_meta_shape shape;
    mf_memory_format format;
    MF_TRY(pooled_shape(call, 3, &shape));
    MF_TRY(max_pool3d_format(call, self, &format));
    if (format != MF_CONTIGUOUS_FORMAT)
        MF_TRY(check_index_width(call, self, 3));
    return mf_meta_return_pair(call, new_volumes(call, self->dtype, shape, format),
                               new_volumes(call, MF_I64, shape, format));
}

// Returns the result of an elementwise op on operands that are known to broadcast.
static const mf_fake_tensor *binary_op(mf_meta_call *call, const mf_fake_tensor *a,
                                       const mf_fake_tensor *b) {
    mf_fake_tensor *result;
    return mf_meta_binary(call, MF_I64, a, b, &result) == MF_OK ? result : a;
}

// Returns the result of an elementwise op on a tensor and a number.
static const mf_fake_tensor *scalar_op(mf_meta_call *call, const mf_fake_tensor *tensor) {
    mf_value factor = mf_value_int(1);
    return binary_op(call, tensor, mf_meta_operand(&factor));
}

// The `_low_memory_max_pool` prims in torch/_inductor/inductor_prims.py convert indices to offsets
// within the window and back, by elementwise arithmetic with the windows' starts along each dim.
// This follows them step by step, since any step can change the stride of a dim of size 1.
static mf_fake_tensor *combine_with_starts(mf_meta_call *call, const mf_fake_tensor *positions,
                                           int spatial, bool starts_first, mf_dtype dtype) {
    const mf_fake_tensor *sum = NULL, *remainder = mf_meta_cast(call, positions, MF_I64);
    for (int dim = positions->rank - spatial; dim < positions->rank; dim++) {
        mf_meta_shape shape = {positions->rank};
        for (int d = 0; d < positions->rank; d++)
            shape.sizes[d] = d == dim ? positions->sizes[d] : mf_int(1);
        const mf_fake_tensor *starts = mf_meta_new(call, MF_I64, shape), *along = remainder;
        if (dim < positions->rank - 1) {
            along = scalar_op(call, remainder);
            remainder = binary_op(call, remainder, scalar_op(call, along));
        }
        const mf_fake_tensor *term = starts_first ? binary_op(call, starts, scalar_op(call, along))
                                                  : scalar_op(call, binary_op(call, along, starts));
        sum = sum ? binary_op(call, scalar_op(call, sum), term) : term;
    }
    return mf_meta_new_like(call, dtype, sum);
}

static mf_status check_per_dim_lists(mf_meta_call *call) {
    int spatial = call->args[KERNEL].count;
    if (spatial != 2 && spatial != 3)
        return mf_meta_invalid(call, "kernel_size has %d values, not 2 or 3", spatial);
    for (int i = STRIDE; i <= DILATION; i++)
        if (call->args[i].count != spatial)
            return mf_meta_invalid(call, "a list has %d values for %d dims", call->args[i].count,
                                   spatial);
    return MF_OK;
}

static mf_status max_pool_with_offsets(mf_meta_call *call) {
    int spatial = call->args[KERNEL].count;
    MF_TRY(check_per_dim_lists(call));
    MF_TRY(spatial == 2 ? max_pool2d(call) : max_pool3d(call));
    call->results[1].fake = combine_with_starts(call, call->results[1].fake, spatial, false, MF_I8);
    return MF_OK;
}

static mf_status offsets_to_indices(mf_meta_call *call) {
    const mf_fake_tensor *offsets = mf_meta_tensor(call, SELF);
    int spatial = call->args[KERNEL].count;
    MF_TRY(check_per_dim_lists(call));
    if (call->args[INPUT_SIZE].count < spatial)
        return mf_meta_invalid(call, "input_size has %d values for %d dims",
                               call->args[INPUT_SIZE].count, spatial);
    MF_TRY(mf_meta_expect_min_rank(call, "offsets", offsets, spatial));
    return mf_meta_return(call, combine_with_starts(call, offsets, spatial, true, MF_I64));
}

static mf_status expect_gradient(mf_meta_call *call, mf_meta_shape shape) {
    const mf_fake_tensor *grad = mf_meta_tensor(call, GRAD_OUTPUT);
    const mf_fake_tensor *indices = mf_meta_tensor(call, INDICES);
    MF_TRY(mf_meta_expect_dtype(call, "grad_output", grad, mf_meta_tensor(call, SELF)->dtype));
    MF_TRY(mf_meta_expect_shape(call, "grad_output", grad, shape));
    if (!indices)
        return MF_OK;
    MF_TRY(mf_meta_expect_dtype(call, "indices", indices, MF_I64));
    return mf_meta_expect_shape(call, "indices", indices, shape);
}

static mf_status check_gradient(mf_meta_call *call) {
    mf_meta_shape shape;
    MF_TRY(pooled_shape(call, mf_meta_spatial_rank(call), &shape));
    return expect_gradient(call, shape);
}

static mf_status pool2d_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(check_gradient(call));
    return mf_meta_return(call, mf_meta_new_image(call, self->dtype, mf_meta_shape_of(self), self));
}

static mf_status avg_pool3d_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(check_gradient(call));
    MF_TRY(check_kernel_fits_volume(call));
    return mf_meta_return(call, mf_meta_new(call, self->dtype, mf_meta_shape_of(self)));
}

// Eager takes the output's sizes from the gradient, whatever the window gives. With no batch dim,
// the result takes the format of the gradient, not that of `self`.
static mf_status max_pool3d_backward(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    const mf_fake_tensor *grad = mf_meta_tensor(call, GRAD_OUTPUT);
    mf_meta_window window;
    mf_memory_format format, own;
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_check_images(call, "self", self, 3));
    MF_TRY(read_window(call, 3, &window));
    MF_TRY(mf_meta_expect_rank(call, "grad_output", grad, self->rank));
    MF_TRY(mf_meta_check_images(call, "grad_output", grad, 3));
    MF_TRY(mf_meta_expect_size(call, "grad_output", grad, self->rank - 4,
                               self->sizes[self->rank - 4]));
    MF_TRY(expect_gradient(call, mf_meta_shape_of(grad)));
    MF_TRY(max_pool3d_format(call, grad, &format));
    MF_TRY(suggest_volume_format(call, self, &own));
    if (self->rank == 5)
        format = own;
    return mf_meta_return(call, new_volumes(call, self->dtype, mf_meta_shape_of(self), format));
}

enum { FLOATS_AND_I64 = MF_META_FLOATS | MF_DTYPE_BIT(MF_I64) };

const mf_meta_op mf_meta_pooling_ops[] = {
    {"_low_memory_max_pool_offsets_to_indices",
     "self kernel_size stride padding dilation input_size", offsets_to_indices},
    {"_low_memory_max_pool_with_offsets", window_parameters, max_pool_with_offsets, MF_META_REALS},
    {"avg_pool1d", window_parameters, avg_pool1d, FLOATS_AND_I64},
    {"avg_pool2d", window_parameters, avg_pool2d, FLOATS_AND_I64},
    {"avg_pool2d_backward", window_parameters, pool2d_backward, FLOATS_AND_I64},
    {"avg_pool3d", window_parameters, avg_pool3d, FLOATS_AND_I64 & ~MF_SET_HALVES},
    {"avg_pool3d_backward", window_parameters, avg_pool3d_backward,
     FLOATS_AND_I64 & ~MF_SET_HALVES},
    {"max_pool2d_with_indices", window_parameters, max_pool2d, MF_META_REALS},
    {"max_pool2d_with_indices_backward", window_parameters, pool2d_backward, MF_META_FLOATS},
    {"max_pool3d_with_indices", window_parameters, max_pool3d, MF_META_REALS},
    {"max_pool3d_with_indices_backward", window_parameters, max_pool3d_backward, MF_META_FLOATS},
    {0},
};
