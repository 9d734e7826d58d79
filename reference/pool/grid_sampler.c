// grid_sampler_2d, which samples images at the points of a grid. Coordinates run from -1 to 1
// across an image.
#include "reference/families.h"

enum { BILINEAR, NEAREST, BICUBIC };
enum { ZEROS, BORDER, REFLECTION };

// One dim of the image.
typedef struct axis {
    double size;
    int64_t interpolation, padding;
    bool aligns_corners;
} axis;

// The pixels along one dim from which a point is interpolated, with their weights. A pixel outside
// the image is left out.
typedef struct taps {
    int count;
    int64_t positions[4];
    double weights[4];
} taps;

// Models grid_sampler_unnormalize.
static double unnormalise(const axis *a, double coordinate) {
    return a->aligns_corners ? (coordinate + 1) * (a->size - 1) / 2
                             : (coordinate + 1) * a->size / 2 - 0.5;
}

// Models reflect_coordinates. It reflects about the centres of the outer pixels if the corners are
// aligned, and otherwise about their outer edges.
static double reflect(const axis *a, double position) {
    double start = a->aligns_corners ? 0 : -0.5, period = 2 * (a->size - a->aligns_corners);
    if (period == 0)
        return 0;
    double within = fmod(fabs(position - start), period);
    return start + fmin(within, period - within);
}

static double apply_padding(const axis *a, double position) {
    if (a->padding == ZEROS)
        return position;
    if (a->padding == REFLECTION)
        position = reflect(a, position);
    return fmin(fmax(position, 0), a->size - 1);
}

static void add_tap(taps *t, const axis *a, double position, double weight) {
    if (position >= 0 && position < a->size) {
        t->positions[t->count] = (int64_t)position;
        t->weights[t->count++] = weight;
    }
}

// The kernel of Keys' cubic convolution, for a distance of at most 2.
static double cubic_weight(double x) {
    const double slope = -0.75;
    return x <= 1 ? (x - 1) * ((slope + 2) * x * x - x - 1) : slope * (x - 1) * (x - 2) * (x - 2);
}

static taps taps_at(const axis *a, double position) {
    taps t = {0};
    if (a->interpolation != BICUBIC)
        position = apply_padding(a, position);
    double below = floor(position), part = position - below;
    if (a->interpolation == NEAREST) {
        add_tap(&t, a, nearbyint(position), 1);
    } else if (a->interpolation == BILINEAR) {
        add_tap(&t, a, below, 1 - part);
        add_tap(&t, a, below + 1, part);
    } else {
        for (int step = -1; step <= 2; step++)
            add_tap(&t, a, apply_padding(a, below + step), cubic_weight(fabs(part - step)));
    }
    return t;
}

static double sample(const mf_tensor *plane, const taps *rows, const taps *columns) {
    double sum = 0;
    for (int i = 0; i < rows->count; i++) {
        mf_tensor row = mf_real_selected(plane, 0, rows->positions[i]);
        for (int j = 0; j < columns->count; j++)
            sum += rows->weights[i] * columns->weights[j] *
                   mf_real_item(&row, columns->positions[j]).real;
    }
    return sum;
}

// Models check_grid_sampler_common and check_grid_sampler_2d.
static mf_status check_sampling(mf_frame *frame, const mf_tensor *image, const mf_tensor *grid) {
    MF_TRY(mf_real_check_rank(frame, "input", image, 4));
    MF_TRY(mf_real_check_rank(frame, "grid", grid, 4));
    MF_TRY(mf_real_check_shape(
        frame, "grid", grid,
        &(mf_real_shape){4, {image->sizes[0], grid->sizes[1], grid->sizes[2], 2}}));
    MF_REAL_CHECK(frame, image->sizes[2] > 0 && image->sizes[3] > 0, "the image has no pixels");
    return MF_OK;
}

// A point of the grid is (x, y): the column first.
static mf_status grid_sampler_2d(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *image = args[0].tensor, *grid = args[1].tensor;
    mf_tensor *result;
    MF_TRY(check_sampling(frame, image, grid));
    mf_real_shape shape = {4, {image->sizes[0], image->sizes[1], grid->sizes[1], grid->sizes[2]}};
    MF_TRY(mf_real_new(frame, image->dtype, shape, &result));
    if (mf_real_is_empty(result))
        return mf_real_return(frame, result);
    MF_TRY(mf_real_check_dtype(frame, image->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_check_same_dtype(frame, image, grid));

    axis y_axis = {(double)image->sizes[2], mf_real_int(&args[2]), mf_real_int(&args[3]),
                   args[4].boolean};
    MF_REAL_CHECK_DEFINED(frame,
                          y_axis.interpolation >= BILINEAR && y_axis.interpolation <= BICUBIC &&
                              y_axis.padding >= ZEROS && y_axis.padding <= REFLECTION,
                          "an unknown mode");
    axis x_axis = y_axis;
    x_axis.size = (double)image->sizes[3];
    mf_tensor points = mf_real_unsqueezed(grid, 1), planes = *image;
    mf_tensor xs = mf_real_selected(&points, 4, 0), ys = mf_real_selected(&points, 4, 1);
    mf_tensor plane = mf_real_without_dims(image, 1U << 0 | 1U << 1);
    planes.sizes[2] = planes.sizes[3] = 1;
    MF_REAL_EACH(at, result, &xs, &ys, &planes) {
        taps columns = taps_at(&x_axis, unnormalise(&x_axis, mf_real_get(at, 1).real));
        taps rows = taps_at(&y_axis, unnormalise(&y_axis, mf_real_get(at, 2).real));
        plane.offset = at->offsets[3];
        mf_real_put(at, 0, mf_scalar_real(sample(&plane, &rows, &columns)));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_grid_sampler_rows[] = {
    {"grid_sampler_2d", grid_sampler_2d},
    {NULL},
};
