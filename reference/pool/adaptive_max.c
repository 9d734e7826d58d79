// Adaptive max pooling, and the gradients that send each element back to the pixel that its index
// names. An index is a pixel's row-major number within its image.
#include "reference/families.h"
#include "reference/pool/max_pool.h"

static mf_status adaptive_max_pool(mf_frame *frame) {
    const mf_tensor *image = frame->args[0].tensor;
    mf_real_regions regions;
    mf_tensor *values, *indices;
    MF_TRY(mf_real_check_dtype(frame, image->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_adaptive_regions(frame, &regions));
    MF_TRY(mf_real_check_not_empty(frame, image, 1));
    MF_TRY(mf_real_new_in_format(frame, image->dtype, regions.output,
                                 mf_real_pool2d_format(&regions), &values));
    MF_TRY(mf_real_new_in_format(frame, MF_I64, regions.output, mf_real_pool2d_format(&regions),
                                 &indices));
    mf_real_max_pool_into(&regions, values, indices);
    return mf_real_return_pair(frame, values, indices);
}

// Returns a contiguous gradient of the image.
static mf_status add_at_indices(mf_frame *frame, const mf_real_regions *regions,
                                const mf_tensor *indices, bool skips_minus_one,
                                mf_tensor **result) {
    const mf_tensor *image = regions->image;
    int leading = image->rank - regions->rank;
    int64_t pixels = mf_real_count(regions->rank, &image->sizes[leading]);
    int64_t outputs = mf_real_count(regions->rank, &regions->output.sizes[leading]);
    MF_TRY(mf_real_check_shape(frame, "indices", indices, &regions->output));
    MF_REAL_CHECK(frame, indices->dtype == MF_I64, "`indices` must be i64");
    MF_TRY(mf_real_new(frame, image->dtype, mf_real_shape_of(image), result));
    MF_REAL_EACH(at, frame->args[0].tensor, indices) {
        int64_t index = mf_real_get(at, 1).integer;
        if (index == -1 && skips_minus_one)
            continue;
        MF_REAL_CHECK_DEFINED(frame, index >= 0 && index < pixels, "an index outside the image");
        int64_t offset = at->position / outputs * pixels + index;
        mf_real_add_at(*result, offset, mf_real_get(at, 0));
    }
    return MF_OK;
}

// In 3D, eager reads the indices as if they were contiguous.
static mf_status adaptive_max_pool_backward(mf_frame *frame) {
    const mf_tensor *indices = frame->args[2].tensor;
    mf_real_regions regions;
    mf_tensor *result;
    // This comes first, as eager raises for it before it can go out of bounds.
    mf_real_shape shape = mf_real_shape_of(indices);
    MF_TRY(mf_real_check_shape(frame, "grad_output", frame->args[0].tensor, &shape));
    MF_TRY(mf_real_adaptive_gradient_regions(frame, &regions));
    if (regions.rank == 3)
        MF_TRY(mf_real_ignore_strides(frame, &indices));
    MF_TRY(add_at_indices(frame, &regions, indices, false, &result));
    MF_TRY(mf_real_clone(frame, result, result->dtype, mf_real_pool2d_format(&regions), &result));
    return mf_real_return(frame, result);
}

// The gradient of an unbatched volume is channels-last if `grad`, viewed as a batch of one, is
// contiguous in that format and not in the default one.
static mf_status return_volumes(mf_frame *frame, const mf_tensor *grad, const mf_tensor *image,
                                mf_tensor *result) {
    MF_TRY(mf_real_check_volume_format(frame, image));
    if (grad->rank == 4 && !mf_real_is_contiguous(grad)) {
        mf_tensor batch = mf_real_unsqueezed(grad, 0);
        if (mf_real_is_in_format(&batch, MF_CHANNELS_LAST_3D)) {
            batch = mf_real_unsqueezed(result, 0);
            MF_TRY(mf_real_clone(frame, &batch, batch.dtype, MF_CHANNELS_LAST_3D, &result));
            *result = mf_real_selected(result, 0, 0);
            return mf_real_return(frame, result);
        }
    }
    MF_TRY(mf_real_check_volume_format(frame, grad));
    MF_TRY(mf_real_clone(frame, result, result->dtype, mf_real_suggested_format(image), &result));
    return mf_real_return(frame, result);
}

// The window is checked, but the output's sizes are whatever the gradient's are. Eager skips an
// index of -1.
static mf_status max_pool3d_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *grad = args[0].tensor, *image = args[1].tensor;
    mf_real_regions regions = mf_real_regions_of(image, 3);
    mf_real_window window;
    mf_tensor *result;
    MF_TRY(mf_real_check_dtype(frame, image->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_read_pool(
        frame, 3, (mf_real_window_lists){&args[2], &args[3], &args[4], &args[5]}, &window));
    MF_TRY(mf_real_check_image(frame, image, 3));
    MF_TRY(mf_real_check_rank(frame, "grad_output", grad, image->rank));
    MF_TRY(mf_real_check_image(frame, grad, 3));
    for (int i = 0; i < 3; i++)
        mf_real_output_sizes(&regions)[i] = grad->sizes[grad->rank - 3 + i];
    MF_TRY(mf_real_check_gradient(frame, &regions, grad));
    MF_TRY(add_at_indices(frame, &regions, args[7].tensor, true, &result));
    return return_volumes(frame, grad, image, result);
}

const mf_real_row mf_real_adaptive_max_rows[] = {
    {"adaptive_max_pool2d", adaptive_max_pool},
    {"adaptive_max_pool2d_backward", adaptive_max_pool_backward},
    {"adaptive_max_pool3d", adaptive_max_pool},
    {"adaptive_max_pool3d_backward", adaptive_max_pool_backward},
    {"max_pool3d_with_indices_backward", max_pool3d_backward},
    {NULL},
};
