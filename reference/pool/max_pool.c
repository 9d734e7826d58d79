// Max pooling and its gradient.
#include "reference/pool/max_pool.h"

#include "reference/families.h"

// `args` points to self, kernel_size, stride, padding, dilation and ceil_mode.
static mf_status read_max_pooling(mf_frame *frame, const mf_value *args, int rank,
                                  mf_real_max_pooling *m) {
    mf_real_window_lists lists = {&args[1], &args[2], &args[3], &args[4]};
    m->regions = mf_real_regions_of(args[0].tensor, rank);
    MF_TRY(mf_real_read_pool(frame, rank, lists, &m->window));
    return mf_real_window_regions(frame, &m->window, args[5].boolean, &m->regions);
}

static int64_t index_of(const mf_real_regions *regions, const mf_real_interval *intervals,
                        const int64_t *taps) {
    int64_t index = 0;
    for (int i = 0; i < regions->rank; i++)
        index = mf_real_wrapping_add(mf_real_wrapping_mul(index, mf_real_image_size(regions, i)),
                                     intervals[i].first + taps[i] * intervals[i].step);
    return index;
}

static mf_scalar lowest(mf_dtype dtype) {
    if (!mf_real_is_integral(dtype))
        return mf_scalar_real(-INFINITY);
    return mf_scalar_int(mf_dtypes[dtype].is_signed ? INT64_MIN >> (64 - 8 * mf_dtypes[dtype].size)
                                                    : 0);
}

// A dilated window can miss the image altogether.
void mf_real_max_pool_into(const mf_real_regions *regions, const mf_tensor *values,
                           const mf_tensor *indices) {
    MF_REAL_EACH(at, values, indices) {
        mf_real_region region = mf_real_region_at(regions, regions->image, at->index);
        mf_scalar best = lowest(values->dtype);
        int64_t index = index_of(regions, region.intervals, (int64_t[MF_REAL_MAX_SPATIAL]){0});
        MF_REAL_EACH(pixel, &region.box) {
            mf_scalar x = mf_real_get(pixel, 0);
            if (mf_real_less(best, x) || mf_real_is_nan(x)) {
                best = x;
                index = index_of(regions, region.intervals, pixel->index);
            }
        }
        mf_real_put(at, 0, best);
        mf_real_put(at, 1, mf_scalar_int(index));
    }
}

// An unbatched 3D image counts as channels-last only if it is contiguous in that format and not in
// the default one, as in max_pool3d_with_indices_out_cpu_template.
static bool has_channels_last(const mf_real_regions *regions) {
    if (regions->image->rank == regions->rank + 2)
        return mf_real_suggested_format(regions->image) != MF_CONTIGUOUS_FORMAT;
    mf_tensor batch = mf_real_unsqueezed(regions->image, 0);
    return !mf_real_is_contiguous(&batch) && mf_real_is_in_format(&batch, MF_CHANNELS_LAST_3D);
}

static mf_status new_output(mf_frame *frame, const mf_real_regions *regions, mf_dtype dtype,
                            mf_tensor **result) {
    if (!has_channels_last(regions))
        return mf_real_new(frame, dtype, regions->output, result);
    mf_tensor output = mf_real_describe(dtype, &regions->output);
    bool is_batched = output.rank == regions->rank + 2;
    mf_tensor batch = is_batched ? output : mf_real_unsqueezed(&output, 0);
    MF_TRY(mf_real_new_like(frame, &batch, dtype,
                            regions->rank == 2 ? MF_CHANNELS_LAST : MF_CHANNELS_LAST_3D, result));
    if (!is_batched)
        **result = mf_real_selected(*result, 0, 0);
    return MF_OK;
}

mf_status mf_real_check_volume_format(mf_frame *frame, const mf_tensor *volume) {
    MF_REAL_CHECK(frame, mf_real_suggested_format(volume) != MF_CHANNELS_LAST,
                  "an unbatched 3D operand must not have the strides of channels_last");
    return MF_OK;
}

// ATen's cpu_max_pool_channels_last holds indices in an integer as wide as the opmath dtype, which
// limits the number of pixels.
static mf_status check_layout(mf_frame *frame, const mf_real_regions *regions) {
    const mf_tensor *image = regions->image;
    if (regions->rank == 3)
        MF_TRY(mf_real_check_volume_format(frame, image));
    int bits = 8 * mf_dtypes[mf_real_compute_dtype(image->dtype)].size;
    int64_t pixels = mf_real_count(regions->rank, &image->sizes[image->rank - regions->rank]);
    MF_REAL_CHECK(frame, !has_channels_last(regions) || pixels <= INT64_MAX >> (64 - bits),
                  "%" PRId64 " pixels are too many for a channels-last image of %s", pixels,
                  mf_dtypes[image->dtype].name);
    return MF_OK;
}

mf_status mf_real_max_pool(mf_frame *frame, int rank, mf_real_max_pooling *m) {
    mf_dtype dtype = frame->args[0].tensor->dtype;
    mf_tensor *values, *indices;
    MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_REALS));
    MF_TRY(read_max_pooling(frame, frame->args, rank, m));
    MF_TRY(check_layout(frame, &m->regions));
    MF_TRY(new_output(frame, &m->regions, dtype, &values));
    MF_TRY(new_output(frame, &m->regions, MF_I64, &indices));
    mf_real_max_pool_into(&m->regions, values, indices);
    return mf_real_return_pair(frame, values, indices);
}

static mf_status max_pool2d(mf_frame *frame) {
    mf_real_max_pooling m;
    return mf_real_max_pool(frame, 2, &m);
}

static mf_status max_pool3d(mf_frame *frame) {
    mf_real_max_pooling m;
    return mf_real_max_pool(frame, 3, &m);
}

// Eager skips an index of -1.
static mf_status max_pool2d_backward(mf_frame *frame) {
    const mf_tensor *grad = frame->args[0].tensor, *indices = frame->args[7].tensor;
    mf_real_max_pooling m;
    mf_tensor *result;
    MF_TRY(mf_real_check_dtype(frame, grad->dtype, MF_SET_FLOATS));
    MF_TRY(read_max_pooling(frame, &frame->args[1], 2, &m));
    MF_TRY(mf_real_check_gradient(frame, &m.regions, grad));
    MF_TRY(mf_real_check_shape(frame, "indices", indices, &m.regions.output));
    MF_REAL_CHECK(frame, indices->dtype == MF_I64, "`indices` must be i64");
    MF_TRY(mf_real_new_like(frame, m.regions.image, grad->dtype, mf_real_pool2d_format(&m.regions),
                            &result));
    int64_t height = mf_real_image_size(&m.regions, 0), width = mf_real_image_size(&m.regions, 1);
    MF_REAL_EACH(at, grad, indices) {
        int64_t index = mf_real_get(at, 1).integer, last = result->rank - 1;
        if (index == -1)
            continue;
        MF_REAL_CHECK_DEFINED(frame, index >= 0 && index < height * width,
                              "an index outside the image");
        int64_t offset = index * result->strides[last]; // rows follow each other in both formats
        for (int d = 0; d < last - 1; d++)
            offset += at->index[d] * result->strides[d];
        mf_real_add_at(result, offset, mf_real_get(at, 0));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_max_pool_rows[] = {
    {"max_pool2d_with_indices", max_pool2d},
    {"max_pool2d_with_indices_backward", max_pool2d_backward},
    {"max_pool3d_with_indices", max_pool3d},
    {NULL},
};
