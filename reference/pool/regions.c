// Finds the region of the image behind each output element, and checks pooling windows.
#include "reference/pool/regions.h"

mf_real_region mf_real_region_at(const mf_real_regions *regions, const mf_tensor *image,
                                 const int64_t *index) {
    int leading = image->rank - regions->rank;
    mf_real_region region = {mf_real_without_dims(image, (1U << leading) - 1)};
    for (int d = 0; d < leading; d++) // an empty image may have any strides
        region.box.offset =
            mf_real_size_add(region.box.offset, mf_real_size_mul(index[d], image->strides[d]));
    for (int i = 0; i < regions->rank; i++) {
        mf_real_interval interval = region.intervals[i] =
            regions->interval(regions, i, index[leading + i]);
        region.box.sizes[i] = interval.count;
        region.box.offset += interval.count > 0 ? interval.first * region.box.strides[i] : 0;
        region.box.strides[i] *= interval.count > 1 ? interval.step : 0;
    }
    return region;
}

// Refuses a call whose regions together hold more elements than the limit.
static mf_status check_work(mf_frame *frame, const mf_real_regions *regions) {
    int64_t outputs = mf_real_count(regions->output.rank, regions->output.sizes);
    if (outputs <= 0) // the allocation refuses a bad shape
        return MF_OK;
    MF_TRY(mf_real_check_elements(frame, outputs));
    int64_t work = mf_real_count(regions->output.rank - regions->rank, regions->output.sizes);
    for (int i = 0; i < regions->rank; i++) {
        int64_t along = 0;
        for (int64_t position = 0; position < mf_real_output_size(regions, i); position++)
            along += regions->interval(regions, i, position).count;
        work = mf_real_size_mul(work, along);
    }
    return mf_real_check_elements(frame, work);
}

static mf_real_interval window_interval(const mf_real_regions *regions, int i, int64_t position) {
    mf_real_window_dim dim = ((const mf_real_window *)regions->context)->dims[i];
    int64_t size = mf_real_image_size(regions, i), start = position * dim.stride - dim.padding;
    mf_real_index_range inside = mf_real_clip(start, dim.dilation, dim.kernel, size);
    return (mf_real_interval){start + inside.first * dim.dilation, inside.count, dim.dilation,
                              mf_min(dim.kernel, size + dim.padding - start)};
}

// Models ATen's pooling_output_shape. With `ceil_mode`, the last window may extend past the
// padding, as long as it starts before the end of the image.
static int64_t pooling_output_size(mf_real_window_dim dim, int64_t size, bool ceil_mode) {
    if (!ceil_mode)
        return mf_real_window_output_size(dim, size);
    int64_t positions = mf_real_window_output_size(dim, size + dim.stride - 1);
    return positions - ((positions - 1) * dim.stride - dim.padding >= size);
}

mf_status mf_real_window_regions(mf_frame *frame, const mf_real_window *window, bool ceil_mode,
                                 mf_real_regions *regions) {
    MF_TRY(mf_real_check_image(frame, regions->image, regions->rank));
    regions->interval = window_interval;
    regions->context = window;
    for (int i = 0; i < window->rank; i++) {
        mf_real_window_dim dim = window->dims[i];
        int64_t positions = pooling_output_size(dim, mf_real_image_size(regions, i), ceil_mode);
        MF_REAL_CHECK(frame, positions > 0, "the window does not fit an image of sizes %s",
                      mf_real_show_shape(frame, regions->image));
        mf_real_output_sizes(regions)[i] = positions;
    }
    return check_work(frame, regions);
}

mf_status mf_real_read_pool(mf_frame *frame, int rank, mf_real_window_lists lists,
                            mf_real_window *window) {
    if (lists.stride->count == 0)
        lists.stride = lists.kernel;
    MF_TRY(mf_real_read_window(frame, rank, lists, window));
    for (const mf_real_window_dim *dim = window->dims; dim < window->dims + rank; dim++)
        MF_REAL_CHECK(frame, dim->padding <= dim->kernel / 2,
                      "a padding of %" PRId64 " is more than half a kernel of %" PRId64,
                      dim->padding, dim->kernel);
    return MF_OK;
}

mf_status mf_real_check_gradient(mf_frame *frame, const mf_real_regions *regions,
                                 const mf_tensor *grad) {
    MF_TRY(mf_real_check_same_dtype(frame, grad, regions->image));
    mf_real_shape shape = regions->output;
    if (shape.rank == regions->rank + 2 && grad->rank > 0)
        shape.sizes[0] = grad->sizes[0];
    MF_TRY(mf_real_check_shape(frame, "grad_output", grad, &shape));
    MF_REAL_CHECK_DEFINED(frame, shape.sizes[0] == regions->output.sizes[0],
                          "a gradient of another batch size");
    return MF_OK;
}

// Models ATen's start_index and end_index. The regions divide the image evenly, and overlap where a
// boundary falls inside a pixel.
static mf_real_interval adaptive_interval(const mf_real_regions *regions, int i, int64_t position) {
    int64_t size = mf_real_image_size(regions, i), positions = mf_real_output_size(regions, i);
    int64_t first = position * size / positions;
    return (mf_real_interval){first, mf_real_ceil_div((position + 1) * size, positions) - first, 1};
}

mf_status mf_real_check_not_empty(mf_frame *frame, const mf_tensor *image, int first) {
    for (int d = first; d < image->rank; d++)
        MF_REAL_CHECK(frame, image->sizes[d] > 0, "dim %d must not be empty", d);
    return MF_OK;
}

static mf_status start_adaptive(mf_frame *frame, const mf_tensor *image, mf_real_regions *regions) {
    int rank = mf_real_spatial_rank(frame);
    *regions = mf_real_regions_of(image, rank);
    regions->interval = adaptive_interval;
    MF_TRY(mf_real_check_image_rank(frame, image, rank));
    return mf_real_check_extents(frame, image);
}

mf_status mf_real_adaptive_regions(mf_frame *frame, mf_real_regions *regions) {
    MF_TRY(start_adaptive(frame, frame->args[0].tensor, regions));
    MF_TRY(mf_real_read_extents(frame, "output_size", &frame->args[1], regions->rank,
                                mf_real_output_sizes(regions)));
    return check_work(frame, regions);
}

mf_status mf_real_adaptive_gradient_regions(mf_frame *frame, mf_real_regions *regions) {
    const mf_tensor *grad = frame->args[0].tensor, *image = frame->args[1].tensor;
    MF_TRY(start_adaptive(frame, image, regions));
    MF_TRY(mf_real_check_rank(frame, "grad_output", grad, image->rank));
    MF_TRY(mf_real_check_dtype(frame, image->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_check_same_dtype(frame, grad, image));
    MF_TRY(mf_real_check_not_empty(frame, grad, 1));
    MF_REAL_CHECK_DEFINED(
        frame, mf_real_same_sizes(image->rank - regions->rank, grad->sizes, image->sizes),
        "a gradient with another batch size or number of channels");
    regions->output = mf_real_shape_of(grad);
    return check_work(frame, regions);
}
