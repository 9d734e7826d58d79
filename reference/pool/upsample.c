// Nearest, linear and cubic upsampling, and their gradients. Each resizes one dim at a time.
#include "reference/families.h"
#include "reference/pool/regions.h"
#include "reference/pool/taps.h"

typedef enum method { NEAREST, NEAREST_EXACT, LINEAR, CUBIC } method;

typedef struct upsampling {
    method method;
    int rank; // how many of the last dims are spatial
    mf_real_shape input, output;
    double factors[MF_MAX_RANK]; // by dim, and 0 where none was given
    bool aligns_corners, is_backward;
    bool has_shortcuts; // eager ignores the factor where the size stays the same or doubles
} upsampling;

static const mf_value *argument(const mf_frame *frame, const char *name) {
    int index = mf_schema_find(&frame->op->schema, name);
    return index < 0 || mf_value_is_none(&frame->args[index]) ? NULL : &frame->args[index];
}

// Models ATen's upsample::compute_output_size.
static mf_status apply_factors(mf_frame *frame, const mf_value *factors, upsampling *u) {
    MF_REAL_CHECK(frame, factors->count == u->rank, "`scale_factors` must have %d items, not %d",
                  u->rank, factors->count);
    for (int d = 2; d < u->input.rank; d++) {
        u->factors[d] = factors->items[d - 2].real;
        u->output.sizes[d] =
            mf_scalar_to_int(mf_scalar_real((double)u->input.sizes[d] * u->factors[d]));
    }
    return MF_OK;
}

// An overload that takes only `output_size` ends with an optional factor for each dim.
static mf_status apply_sizes(mf_frame *frame, const mf_value *sizes, upsampling *u) {
    const mf_value *factors = &frame->args[frame->op->schema.argument_count - u->rank];
    for (int i = 0; i < u->rank && strcmp(frame->op->schema.overload, "vec") != 0; i++)
        u->factors[2 + i] = mf_value_is_none(&factors[i]) ? 0 : factors[i].real;
    return mf_real_read_extents(frame, "output_size", sizes, u->rank, &u->output.sizes[2]);
}

static mf_status read_upsampling(mf_frame *frame, mf_real_shape input, upsampling *u) {
    const char *name = frame->op->base;
    const mf_value *sizes = argument(frame, "output_size");
    const mf_value *factors = argument(frame, "scale_factors");
    const mf_value *aligns = argument(frame, "align_corners");
    *u = (upsampling){strstr(name, "exact")     ? NEAREST_EXACT
                      : strstr(name, "nearest") ? NEAREST
                      : strstr(name, "cubic")   ? CUBIC
                                                : LINEAR,
                      mf_real_spatial_rank(frame), input, input,
                      .aligns_corners = aligns && aligns->boolean};
    MF_REAL_CHECK(frame, input.rank == u->rank + 2, "the input must have rank %d, not %d",
                  u->rank + 2, input.rank);
    MF_REAL_CHECK(frame, !sizes != !factors, "give either `output_size` or `scale_factors`");
    MF_TRY(sizes ? apply_sizes(frame, sizes, u) : apply_factors(frame, factors, u));
    for (int d = 2; d < input.rank; d++)
        MF_REAL_CHECK(frame, input.sizes[d] > 0 && u->output.sizes[d] > 0,
                      "dim %d must be empty in neither the input nor the output", d);
    return MF_OK;
}

// Returns the input pixels per output pixel, as area_pixel_compute_scale does.
static double scale_of(const upsampling *u, int dim) {
    double size = (double)u->input.sizes[dim], output_size = (double)u->output.sizes[dim];
    if (u->aligns_corners)
        return output_size > 1 ? (size - 1) / (output_size - 1) : 0;
    return u->factors[dim] > 0 ? 1 / u->factors[dim] : size / output_size;
}

// Models nearest_idx and nearest_exact_idx, which compute in f32.
static int64_t nearest_pixel(const upsampling *u, int dim, int64_t index) {
    int64_t size = u->input.sizes[dim], output_size = u->output.sizes[dim];
    if (u->method == NEAREST && u->has_shortcuts &&
        (output_size == size || output_size == 2 * size))
        return index / (output_size / size);
    float position = ((float)index + (u->method == NEAREST ? 0 : 0.5F)) * (float)scale_of(u, dim);
    return (int64_t)fmin(position, (double)(size - 1));
}

// Maps an output index to a position in the image, as area_pixel_compute_source_index does.
static double source_index(const upsampling *u, int dim, int64_t index) {
    double centre = u->aligns_corners ? 0 : 0.5;
    return scale_of(u, dim) * ((double)index + centre) - centre;
}

static mf_real_taps linear_taps(const upsampling *u, int dim, int64_t index) {
    int64_t last = u->input.sizes[dim] - 1;
    if (u->output.sizes[dim] == last + 1)
        return (mf_real_taps){2, {index, index}, {1, 0}};
    double source = fmin(fmax(source_index(u, dim, index), 0), (double)last);
    int64_t below = (int64_t)source;
    double part = source - (double)below;
    return (mf_real_taps){2, {below, mf_min(below + 1, last)}, {1 - part, part}};
}

// The weights of positions outside the image go to its edge.
static mf_real_taps cubic_taps(const upsampling *u, int dim, int64_t index) {
    double source = source_index(u, dim, index), last = (double)(u->input.sizes[dim] - 1);
    double below = fmin(floor(source), last), part = fmin(source - below, 1);
    mf_real_taps t = {0};
    for (int step = -1; step <= 2; step++) {
        int64_t inside = (int64_t)fmin(fmax(below + step, 0), last);
        if (t.count == 0 || t.positions[t.count - 1] != inside)
            t.positions[t.count++] = inside;
        t.weights[t.count - 1] += mf_real_cubic_weight(fabs(part - step));
    }
    return t;
}

static mf_real_taps taps_at(const upsampling *u, int dim, int64_t index) {
    if (u->method <= NEAREST_EXACT)
        return (mf_real_taps){1, {nearest_pixel(u, dim, index)}, {1}};
    return (u->method == LINEAR ? linear_taps : cubic_taps)(u, dim, index);
}

// Eager interpolates u8 with 16-bit fixed-point weights, in the finest unit that holds the largest
// of them (_compute_index_ranges_int16_weights).
static void round_to_fixed_point(mf_real_taps *taps, int64_t count) {
    double largest = 0, unit = 0x1p-22;
    for (const mf_real_taps *t = taps; t < taps + count; t++) {
        for (int k = 0; k < t->count; k++)
            largest = fmax(largest, t->weights[k]);
    }
    while (round(largest / unit) > INT16_MAX)
        unit *= 2;
    for (mf_real_taps *t = taps; t < taps + count; t++) {
        for (int k = 0; k < t->count; k++)
            t->weights[k] = round(t->weights[k] / unit) * unit;
    }
}

// Adds `from`, resized along `dim`, to `to`. Both are contiguous f64. A gradient goes from the
// output to the input.
static void add_resized(const upsampling *u, int dim, const mf_real_taps *taps,
                        const mf_tensor *from, const mf_tensor *to) {
    int64_t inner = to->strides[dim], outer = mf_real_count(dim, to->sizes);
    for (int64_t block = 0; block < outer; block++) {
        const double *terms = mf_real_address(from, block * from->strides[dim - 1]);
        double *sums = mf_real_address(to, block * to->strides[dim - 1]);
        for (int64_t index = 0; index < u->output.sizes[dim]; index++) {
            for (int k = 0; k < taps[index].count; k++) {
                int64_t pixel = taps[index].positions[k];
                int64_t written = (u->is_backward ? pixel : index) * inner;
                int64_t read = (u->is_backward ? index : pixel) * inner;
                for (int64_t i = 0; i < inner; i++)
                    sums[written + i] += taps[index].weights[k] * terms[read + i];
            }
        }
    }
}

// Replaces `*image` with one that is resized along `dim`.
static mf_status resize_dim(mf_frame *frame, const upsampling *u, int dim, mf_tensor **image) {
    const mf_tensor *from = *image;
    bool is_u8 = frame->args[0].tensor->dtype == MF_U8;
    mf_real_shape shape = mf_real_shape_of(from);
    shape.sizes[dim] = (u->is_backward ? u->input : u->output).sizes[dim];
    mf_real_taps *taps;
    MF_TRY(mf_real_new(frame, MF_F64, shape, image));
    MF_TRY(mf_real_scratch(frame, u->output.sizes[dim], sizeof *taps, &taps));
    for (int64_t index = 0; index < u->output.sizes[dim]; index++)
        taps[index] = taps_at(u, dim, index);
    if (is_u8)
        round_to_fixed_point(taps, u->output.sizes[dim]);
    add_resized(u, dim, taps, from, *image);
    double *sums = mf_real_address(*image, 0);
    for (int64_t i = 0, count = is_u8 ? mf_real_numel(*image) : 0; i < count; i++)
        sums[i] = fmin(fmax(round(sums[i]), 0), UINT8_MAX);
    return MF_OK;
}

static mf_status resize(mf_frame *frame, const upsampling *u, mf_memory_format format) {
    const mf_tensor *given = frame->args[0].tensor;
    mf_tensor *result, *image;
    MF_TRY(mf_real_new_in_format(frame, given->dtype, u->is_backward ? u->input : u->output, format,
                                 &result));
    if (mf_real_is_empty(result))
        return mf_real_return(frame, result);
    MF_TRY(mf_real_clone(frame, given, MF_F64, MF_CONTIGUOUS_FORMAT, &image));
    for (int dim = result->rank - 1; dim >= 2; dim--)
        MF_TRY(resize_dim(frame, u, dim, &image));
    mf_real_copy(result, image);
    return mf_real_return(frame, result);
}

static mf_status upsample(mf_frame *frame) {
    const mf_tensor *image = frame->args[0].tensor;
    upsampling u;
    MF_TRY(read_upsampling(frame, mf_real_shape_of(image), &u));
    MF_TRY(mf_real_check_image(frame, image, u.rank));
    if (image->dtype != MF_U8 || (u.method == LINEAR && u.rank != 2))
        MF_TRY(mf_real_check_dtype(frame, image->dtype, MF_SET_FLOATS));
    u.has_shortcuts =
        u.rank == 2 || (image->sizes[1] > 3 && mf_real_is_in_format(image, MF_CHANNELS_LAST_3D));
    return resize(frame, &u, mf_real_suggested_format(image));
}

static mf_status upsample_backward(mf_frame *frame) {
    const mf_tensor *grad = frame->args[0].tensor;
    mf_real_shape input;
    upsampling u;
    MF_TRY(mf_real_read_shape(frame, &frame->args[2], &input));
    MF_TRY(read_upsampling(frame, input, &u));
    MF_TRY(mf_real_check_shape(frame, "grad_output", grad, &u.output));
    MF_TRY(mf_real_check_dtype(frame, grad->dtype, MF_SET_FLOATS));
    bool is_contiguous = u.method == CUBIC || (u.method != LINEAR && u.rank == 3);
    u.is_backward = u.has_shortcuts = true;
    // A cubic gradient of the input's own size is only copied, whatever the factors.
    if (u.method == CUBIC && mf_real_has_shape(grad, &input))
        u.method = NEAREST;
    return resize(frame, &u, is_contiguous ? MF_CONTIGUOUS_FORMAT : mf_real_suggested_format(grad));
}

const mf_real_row mf_real_upsample_rows[] = {
    {"_upsample_nearest_exact1d", upsample},
    {"_upsample_nearest_exact1d_backward", upsample_backward},
    {"_upsample_nearest_exact2d", upsample},
    {"_upsample_nearest_exact2d_backward", upsample_backward},
    {"_upsample_nearest_exact3d", upsample},
    {"_upsample_nearest_exact3d_backward", upsample_backward},
    {"upsample_bicubic2d", upsample},
    {"upsample_bicubic2d_backward", upsample_backward},
    {"upsample_bilinear2d", upsample},
    {"upsample_bilinear2d_backward", upsample_backward},
    {"upsample_linear1d", upsample},
    {"upsample_linear1d_backward", upsample_backward},
    {"upsample_nearest1d", upsample},
    {"upsample_nearest1d_backward", upsample_backward},
    {"upsample_nearest2d", upsample},
    {"upsample_nearest2d_backward", upsample_backward},
    {"upsample_nearest3d", upsample},
    {"upsample_nearest3d_backward", upsample_backward},
    {"upsample_trilinear3d", upsample},
    {"upsample_trilinear3d_backward", upsample_backward},
    {NULL},
};
