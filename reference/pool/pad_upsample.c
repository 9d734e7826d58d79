// Reflection and replication padding, and nearest and bilinear upsampling.
#include "reference/families.h"
#include "reference/pool/regions.h"

// Copies the one pixel of each region to the output.
static mf_status copy_pixels(mf_frame *frame, const mf_real_regions *regions,
                             mf_memory_format format) {
    mf_tensor *result;
    MF_TRY(mf_real_new_in_format(frame, regions->image->dtype, regions->output, format, &result));
    MF_REAL_EACH(at, result) {
        mf_real_region region = mf_real_region_at(regions, regions->image, at->index);
        mf_real_put(at, 0, mf_real_load(&region.box, region.box.offset));
    }
    return mf_real_return(frame, result);
}

static mf_real_interval pixel(int64_t position) {
    return (mf_real_interval){position, 1, 1};
}

// `padding` lists the last dim first, and each dim's start before its end.
static const int64_t *padding_of(const mf_real_regions *regions, int i) {
    return (const int64_t *)regions->context + (ptrdiff_t)2 * (regions->rank - 1 - i);
}

static mf_real_interval reflected(const mf_real_regions *regions, int i, int64_t output_index) {
    int64_t position = output_index - padding_of(regions, i)[0],
            last = mf_real_image_size(regions, i) - 1;
    return pixel(position < 0 ? -position : position > last ? 2 * last - position : position);
}

static mf_real_interval replicated(const mf_real_regions *regions, int i, int64_t output_index) {
    int64_t position = output_index - padding_of(regions, i)[0];
    return pixel(mf_max(0, mf_min(position, mf_real_image_size(regions, i) - 1)));
}

// A negative padding crops. Reflection padding may crop some dims to size 0, but not all of them.
static mf_status pad(mf_frame *frame, bool reflects) {
    const mf_tensor *image = frame->args[0].tensor;
    int rank = frame->op->schema.arguments[1].type.fixed_length / 2, nonempty_dims = 0;
    int64_t padding[2 * MF_REAL_MAX_SPATIAL];
    mf_real_regions regions = mf_real_regions_of(image, rank);
    regions.interval = reflects ? reflected : replicated;
    regions.context = padding;
    MF_TRY(mf_real_check_dtype(frame, image->dtype, MF_REAL_NUMBERS));
    MF_TRY(mf_real_read_extents(frame, "padding", &frame->args[1], 2 * rank, padding));
    MF_TRY(mf_real_check_image(frame, image, rank));
    for (int i = 0; i < rank; i++) {
        const int64_t *ends = padding_of(&regions, i);
        int64_t *size = &mf_real_output_sizes(&regions)[i];
        MF_REAL_CHECK(frame, !reflects || mf_max(ends[0], ends[1]) < *size,
                      "a dim of size %" PRId64 " is too short to reflect %" PRId64 " elements",
                      *size, mf_max(ends[0], ends[1]));
        *size += ends[0] + ends[1];
        nonempty_dims += *size > 0;
    }
    MF_REAL_CHECK(frame, nonempty_dims >= (reflects ? 1 : rank), "the padding leaves no output");
    return copy_pixels(frame, &regions, mf_real_suggested_format(image));
}

static mf_status reflection_pad(mf_frame *frame) {
    return pad(frame, true);
}

static mf_status replication_pad(mf_frame *frame) {
    return pad(frame, false);
}

typedef struct upsampling {
    mf_real_regions regions;
    double factors[2]; // 0 where the sizes were given
    bool aligns_corners;
} upsampling;

// Models ATen's upsample::compute_output_size.
static mf_status apply_factors(mf_frame *frame, const mf_value *factors, upsampling *u) {
    MF_REAL_CHECK(frame, factors->count == 2, "`scale_factors` must have 2 items, not %d",
                  factors->count);
    for (int i = 0; i < 2; i++) {
        u->factors[i] = factors->items[i].real;
        double size = (double)mf_real_image_size(&u->regions, i) * u->factors[i];
        mf_real_output_sizes(&u->regions)[i] = mf_scalar_to_int(mf_scalar_real(size));
    }
    return MF_OK;
}

static mf_status read_upsampling(mf_frame *frame, const mf_value *factors, upsampling *u) {
    const mf_tensor *image = frame->args[0].tensor;
    const mf_value *sizes = &frame->args[1];
    *u = (upsampling){mf_real_regions_of(image, 2)};
    u->regions.context = u;
    MF_TRY(mf_real_check_rank(frame, "input", image, 4));
    MF_TRY(mf_real_check_image(frame, image, 2));
    MF_REAL_CHECK(frame, mf_value_is_none(sizes) != mf_value_is_none(factors),
                  "give either `output_size` or `scale_factors`");
    int64_t *output = mf_real_output_sizes(&u->regions);
    MF_TRY(mf_value_is_none(sizes) ? apply_factors(frame, factors, u)
                                   : mf_real_read_extents(frame, "output_size", sizes, 2, output));
    MF_REAL_CHECK(frame, output[0] > 0 && output[1] > 0, "the output's sizes must be positive");
    return mf_real_check_dtype(frame, image->dtype, MF_SET_FLOATS | MF_DTYPE_BIT(MF_U8));
}

// Returns the input pixels per output pixel, as compute_scales_value does.
static double scale_of(const upsampling *u, int i) {
    return u->factors[i] > 0 ? 1 / u->factors[i]
                             : (double)mf_real_image_size(&u->regions, i) /
                                   (double)mf_real_output_size(&u->regions, i);
}

// Models ATen's nearest_idx, which computes in f32, and ignores the scale factor where the size
// stays the same or doubles.
static mf_real_interval nearest(const mf_real_regions *regions, int i, int64_t output_index) {
    int64_t size = mf_real_image_size(regions, i), output_size = mf_real_output_size(regions, i);
    if (output_size == size || output_size == 2 * size)
        return pixel(output_index / (output_size / size));
    float position = (float)output_index * (float)scale_of(regions->context, i);
    return pixel(mf_min((int64_t)position, size - 1));
}

static mf_status upsample_nearest2d(mf_frame *frame) {
    upsampling u;
    MF_TRY(read_upsampling(frame, &frame->args[2], &u));
    u.regions.interval = nearest;
    return copy_pixels(frame, &u.regions, mf_real_pool2d_format(&u.regions));
}

// Maps an output index to a position in the image, as area_pixel_compute_source_index does.
static double source_index(const upsampling *u, int i, int64_t output_index) {
    int64_t size = mf_real_image_size(&u->regions, i),
            output_size = mf_real_output_size(&u->regions, i);
    if (output_size == size)
        return (double)output_index;
    if (u->aligns_corners)
        return output_size > 1
                   ? (double)output_index * (double)(size - 1) / (double)(output_size - 1)
                   : 0;
    return fmin(fmax(scale_of(u, i) * ((double)output_index + 0.5) - 0.5, 0), (double)(size - 1));
}

// Eager interpolates u8 with 16-bit fixed-point weights (_compute_index_ranges_int16_weights). If
// any weight rounds to 1, all of them have one bit less of precision.
static double fixed_point_unit(const upsampling *u, int i) {
    for (int64_t output_index = 0; output_index < mf_real_output_size(&u->regions, i);
         output_index++) {
        double source = source_index(u, i, output_index);
        if (fabs(source - round(source)) <= 0x1p-16)
            return 0x1p-14;
    }
    return 0x1p-15;
}

// Resizes spatial dim `i` of `image` into `result`.
static void interpolate(const upsampling *u, int i, const mf_tensor *image,
                        const mf_tensor *result) {
    int dim = 2 + i;
    bool is_u8 = result->dtype == MF_U8;
    double unit = is_u8 ? fixed_point_unit(u, i) : 0;
    for (int64_t output_index = 0; output_index < result->sizes[dim]; output_index++) {
        double source = source_index(u, i, output_index), part = source - floor(source);
        part = is_u8 ? round(part / unit) * unit : part;
        int64_t below = (int64_t)source, above = mf_min(below + 1, image->sizes[dim] - 1);
        mf_tensor line = mf_real_selected(result, dim, output_index);
        mf_tensor low = mf_real_selected(image, dim, below);
        mf_tensor high = mf_real_selected(image, dim, above);
        MF_REAL_EACH(at, &line, &low, &high) {
            double mixed = (1 - part) * mf_scalar_to_real(mf_real_get(at, 1)) +
                           part * mf_scalar_to_real(mf_real_get(at, 2));
            mf_real_put(at, 0, mf_scalar_real(is_u8 ? round(mixed) : mixed));
        }
    }
}

static mf_status upsample_bilinear2d(mf_frame *frame) {
    const mf_tensor *image = frame->args[0].tensor;
    upsampling u;
    mf_tensor *widened, *result;
    MF_TRY(read_upsampling(frame, &frame->args[3], &u));
    u.aligns_corners = frame->args[2].boolean;
    MF_TRY(mf_real_new_in_format(frame, image->dtype, u.regions.output,
                                 mf_real_pool2d_format(&u.regions), &result));
    if (mf_real_is_empty(result))
        return mf_real_return(frame, result);
    mf_real_shape shape = u.regions.output;
    shape.sizes[2] = image->sizes[2];
    MF_TRY(mf_real_new(frame, mf_real_compute_dtype(image->dtype), shape, &widened));
    interpolate(&u, 1, image, widened);
    interpolate(&u, 0, widened, result);
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_pad_upsample_rows[] = {
    {"reflection_pad1d", reflection_pad},
    {"reflection_pad2d", reflection_pad},
    {"reflection_pad3d", reflection_pad},
    {"replication_pad2d", replication_pad},
    {"replication_pad3d", replication_pad},
    {"upsample_bilinear2d.vec", upsample_bilinear2d},
    {"upsample_nearest2d.vec", upsample_nearest2d},
    {NULL},
};
