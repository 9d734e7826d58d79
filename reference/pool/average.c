// Average pooling, over a sliding window or adaptive, and its gradients.
#include "reference/families.h"
#include "reference/pool/regions.h"

enum { AVG_POOL_DTYPES = MF_SET_FLOATS | MF_DTYPE_BIT(MF_I64) };

typedef struct average {
    mf_real_regions regions;
    mf_real_window window;
    bool counts_padding;
    int64_t divisor; // `divisor_override`, or 0 to divide by the size of each region
} average;

static mf_scalar divided(mf_scalar sum, const average *a, const mf_real_region *region) {
    double size = 1;
    for (int i = 0; i < a->regions.rank; i++)
        size *= (double)(a->counts_padding ? region->intervals[i].padded_count
                                           : region->intervals[i].count);
    if (sum.category != MF_INTEGER)
        return mf_real_scaled(sum, 1 / (a->divisor ? (double)a->divisor : size));
    int64_t divisor = a->divisor ? a->divisor : mf_scalar_to_int(mf_scalar_real(size));
    return divisor == -1 ? mf_real_negated(sum) : mf_scalar_int(sum.integer / divisor);
}

static mf_status pool(mf_frame *frame, const average *a, mf_memory_format format) {
    const mf_tensor *image = a->regions.image;
    mf_tensor *result;
    MF_TRY(mf_real_new_in_format(frame, image->dtype, a->regions.output, format, &result));
    MF_REAL_EACH(at, result) {
        mf_real_region region = mf_real_region_at(&a->regions, image, at->index);
        mf_scalar sum = mf_real_constant(image->dtype, 0);
        MF_REAL_EACH(pixel, &region.box) {
            sum = mf_real_plus(sum, mf_real_get(pixel, 0));
        }
        mf_real_put(at, 0, divided(sum, a, &region));
    }
    return mf_real_return(frame, result);
}

static mf_status pool_backward(mf_frame *frame, const average *a, const mf_tensor *grad) {
    mf_tensor *result;
    MF_TRY(mf_real_check_gradient(frame, &a->regions, grad));
    MF_TRY(mf_real_new_like(frame, a->regions.image, grad->dtype,
                            mf_real_pool2d_format(&a->regions), &result));
    MF_REAL_EACH(at, grad) {
        mf_real_region region = mf_real_region_at(&a->regions, result, at->index);
        mf_scalar grad_per_pixel = divided(mf_real_get(at, 0), a, &region);
        MF_REAL_EACH(pixel, &region.box) {
            mf_real_put(pixel, 0, mf_real_plus(mf_real_get(pixel, 0), grad_per_pixel));
        }
    }
    return mf_real_return(frame, result);
}

// `args` points to self, kernel_size, stride, padding, ceil_mode and count_include_pad.
static mf_status read_sliding(mf_frame *frame, const mf_value *args, int rank,
                              const mf_value *divisor, average *a) {
    *a = (average){mf_real_regions_of(args[0].tensor, rank), .counts_padding = args[5].boolean};
    if (divisor && !mf_value_is_none(divisor)) {
        a->divisor = mf_real_int(divisor);
        MF_REAL_CHECK(frame, a->divisor != 0, "`divisor_override` must not be 0");
    }
    MF_TRY(mf_real_check_dtype(frame, args[0].tensor->dtype,
                               rank == 3 ? AVG_POOL_DTYPES & ~MF_SET_HALVES : AVG_POOL_DTYPES));
    MF_TRY(mf_real_read_pool(frame, rank, (mf_real_window_lists){&args[1], &args[2], &args[3]},
                             &a->window));
    MF_TRY(mf_real_window_regions(frame, &a->window, args[4].boolean, &a->regions));
    for (int i = 0; rank == 3 && i < rank; i++)
        MF_REAL_CHECK(frame, a->window.dims[i].kernel <= mf_real_image_size(&a->regions, i),
                      "the kernel is larger than an image of sizes %s",
                      mf_real_show_shape(frame, a->regions.image));
    return MF_OK;
}

// Eager pools 1D images as 2D images of height 1, so the result can have channels-last strides.
static mf_status pool_1d(mf_frame *frame, const average *a) {
    mf_tensor rows = mf_real_unsqueezed(a->regions.image, a->regions.image->rank - 1);
    MF_TRY(pool(frame, a, MF_CONTIGUOUS_FORMAT));
    if (mf_real_suggested_format(&rows) != MF_CHANNELS_LAST)
        return MF_OK;
    mf_tensor *result;
    rows = mf_real_unsqueezed(frame->results[0].tensor, 2);
    MF_TRY(mf_real_clone(frame, &rows, rows.dtype, MF_CHANNELS_LAST, &result));
    *result = mf_real_without_dims(result, 1U << 2);
    return mf_real_return(frame, result);
}

static mf_status avg_pool1d(mf_frame *frame) {
    average a;
    MF_TRY(read_sliding(frame, frame->args, 1, NULL, &a));
    return pool_1d(frame, &a);
}

static mf_status avg_pool2d(mf_frame *frame) {
    average a;
    MF_TRY(read_sliding(frame, frame->args, 2, &frame->args[6], &a));
    return pool(frame, &a, mf_real_pool2d_format(&a.regions));
}

static mf_status avg_pool3d(mf_frame *frame) {
    average a;
    MF_TRY(read_sliding(frame, frame->args, 3, &frame->args[6], &a));
    return pool(frame, &a, MF_CONTIGUOUS_FORMAT);
}

static mf_status avg_pool_backward(mf_frame *frame) {
    average a;
    MF_TRY(read_sliding(frame, &frame->args[1], mf_real_spatial_rank(frame), &frame->args[7], &a));
    return pool_backward(frame, &a, frame->args[0].tensor);
}

static mf_status read_adaptive(mf_frame *frame, average *a) {
    *a = (average){0};
    return mf_real_adaptive_regions(frame, &a->regions);
}

// In one or two dims, eager only looks at the dtype when there is something to compute.
static mf_status check_adaptive_1d_or_2d(mf_frame *frame, const mf_real_regions *regions) {
    MF_TRY(mf_real_check_not_empty(frame, regions->image, regions->image->rank - regions->rank));
    bool is_empty = mf_real_count(regions->output.rank, regions->output.sizes) == 0;
    return is_empty ? MF_OK : mf_real_check_dtype(frame, regions->image->dtype, MF_SET_FLOATS);
}

static mf_status adaptive_avg_pool1d(mf_frame *frame) {
    average a;
    MF_TRY(read_adaptive(frame, &a));
    // Eager pools to one element with `mean`, which also takes complex and empty images.
    if (mf_real_output_size(&a.regions, 0) == 1)
        MF_TRY(mf_real_check_dtype(frame, a.regions.image->dtype, MF_REAL_INEXACT));
    else
        MF_TRY(check_adaptive_1d_or_2d(frame, &a.regions));
    return pool_1d(frame, &a);
}

static mf_status adaptive_avg_pool2d(mf_frame *frame) {
    average a;
    MF_TRY(read_adaptive(frame, &a));
    MF_TRY(check_adaptive_1d_or_2d(frame, &a.regions));
    return pool(frame, &a, mf_real_pool2d_format(&a.regions));
}

static mf_status adaptive_avg_pool3d(mf_frame *frame) {
    average a;
    MF_TRY(read_adaptive(frame, &a));
    MF_TRY(mf_real_check_not_empty(frame, a.regions.image, 1));
    MF_TRY(mf_real_check_dtype(frame, a.regions.image->dtype, MF_SET_FLOATS));
    return pool(frame, &a, MF_CONTIGUOUS_FORMAT);
}

static mf_status adaptive_avg_pool_backward(mf_frame *frame) {
    average a = {0};
    MF_TRY(mf_real_adaptive_gradient_regions(frame, &a.regions));
    return pool_backward(frame, &a, frame->args[0].tensor);
}

const mf_real_row mf_real_average_rows[] = {
    {"_adaptive_avg_pool2d", adaptive_avg_pool2d},
    {"_adaptive_avg_pool2d_backward", adaptive_avg_pool_backward},
    {"_adaptive_avg_pool3d", adaptive_avg_pool3d},
    {"_adaptive_avg_pool3d_backward", adaptive_avg_pool_backward},
    {"adaptive_avg_pool1d", adaptive_avg_pool1d},
    {"avg_pool1d", avg_pool1d},
    {"avg_pool2d", avg_pool2d},
    {"avg_pool2d_backward", avg_pool_backward},
    {"avg_pool3d", avg_pool3d},
    {"avg_pool3d_backward", avg_pool_backward},
    {NULL},
};
