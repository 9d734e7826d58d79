// grid_sampler_2d, which samples images at the points of a grid, and its gradient. Coordinates run
// from -1 to 1 across an image.
#include "reference/families.h"
#include "reference/pool/taps.h"

enum { BILINEAR, NEAREST, BICUBIC };
enum { ZEROS, BORDER, REFLECTION };

// One dim of the image.
typedef struct axis {
    double size;
    int64_t interpolation, padding;
    bool aligns_corners;
} axis;

// A position in pixels, and its derivative by the grid's coordinate.
typedef struct point {
    double position, slope;
} point;

// Models grid_sampler_unnormalize.
static point unnormalise(const axis *a, double coordinate) {
    double slope = (a->size - a->aligns_corners) / 2;
    return (point){(coordinate + 1) * slope - (a->aligns_corners ? 0 : 0.5), slope};
}

// Models reflect_coordinates. It reflects about the centres of the outer pixels if the corners are
// aligned, and otherwise about their outer edges.
static point reflect(const axis *a, point p) {
    double start = a->aligns_corners ? 0 : -0.5, period = 2 * (a->size - a->aligns_corners);
    if (period == 0)
        return (point){0, 0};
    double within = fmod(fabs(p.position - start), period);
    bool is_mirrored = (p.position < start) != (within > period / 2);
    return (point){start + fmin(within, period - within), is_mirrored ? -p.slope : p.slope};
}

static point apply_padding(const axis *a, point p) {
    if (a->padding == ZEROS)
        return p;
    if (a->padding == REFLECTION)
        p = reflect(a, p);
    if (p.position > 0 && p.position < a->size - 1)
        return p;
    return (point){fmin(fmax(p.position, 0), a->size - 1), 0};
}

// A pixel outside the image is left out.
static void add_tap(mf_real_taps *t, const axis *a, double position, double weight, double slope) {
    if (position >= 0 && position < a->size) {
        t->positions[t->count] = (int64_t)position;
        t->slopes[t->count] = slope;
        t->weights[t->count++] = weight;
    }
}

static mf_real_taps taps_at(const axis *a, double coordinate) {
    mf_real_taps t = {0};
    point p = unnormalise(a, coordinate);
    if (a->interpolation != BICUBIC)
        p = apply_padding(a, p);
    double below = floor(p.position), part = p.position - below;
    if (a->interpolation == NEAREST) {
        add_tap(&t, a, nearbyint(p.position), 1, 0);
    } else if (a->interpolation == BILINEAR) {
        add_tap(&t, a, below, 1 - part, -p.slope);
        add_tap(&t, a, below + 1, part, p.slope);
    } else {
        for (int step = -1; step <= 2; step++) {
            double distance = fabs(part - step);
            add_tap(&t, a, apply_padding(a, (point){below + step}).position,
                    mf_real_cubic_weight(distance),
                    mf_real_cubic_slope(distance) * (step > 0 ? -p.slope : p.slope));
        }
    }
    return t;
}

// The offset of a pixel in the image and channel at `index`.
static int64_t offset_of(const mf_tensor *image, const int64_t *index, int64_t row,
                         int64_t column) {
    return image->offset + index[0] * image->strides[0] + index[1] * image->strides[1] +
           row * image->strides[2] + column * image->strides[3];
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

typedef struct sampling {
    const mf_tensor *image, *grid;
    mf_real_shape output;
    axis x, y;
} sampling;

// `args` points to input, grid, interpolation_mode, padding_mode and align_corners.
static mf_status read_sampling(mf_frame *frame, const mf_value *args, sampling *s) {
    const mf_tensor *image = args[0].tensor, *grid = args[1].tensor;
    MF_TRY(check_sampling(frame, image, grid));
    axis a = {0, mf_real_int(&args[2]), mf_real_int(&args[3]), args[4].boolean};
    *s = (sampling){
        image, grid, {4, {image->sizes[0], image->sizes[1], grid->sizes[1], grid->sizes[2]}}, a, a};
    s->y.size = (double)image->sizes[2];
    s->x.size = (double)image->sizes[3];
    if (image->sizes[1] == 0 || mf_real_is_empty(grid))
        return MF_OK;
    MF_TRY(mf_real_check_dtype(frame, image->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_check_same_dtype(frame, image, grid));
    MF_REAL_CHECK_DEFINED(frame,
                          a.interpolation >= BILINEAR && a.interpolation <= BICUBIC &&
                              a.padding >= ZEROS && a.padding <= REFLECTION,
                          "an unknown mode");
    return MF_OK;
}

// A point of the grid is (x, y): the column first. This views one of the two for every channel.
static mf_tensor coordinates(const mf_tensor *grid, int which) {
    mf_tensor points = mf_real_unsqueezed(grid, 1);
    return mf_real_selected(&points, 4, which);
}

static mf_status grid_sampler_2d(mf_frame *frame) {
    sampling s;
    mf_tensor *result;
    MF_TRY(read_sampling(frame, frame->args, &s));
    MF_TRY(mf_real_new(frame, s.image->dtype, s.output, &result));
    mf_tensor xs = coordinates(s.grid, 0), ys = coordinates(s.grid, 1);
    MF_REAL_EACH(at, result, &xs, &ys) {
        mf_real_taps columns = taps_at(&s.x, mf_real_get(at, 1).real);
        mf_real_taps rows = taps_at(&s.y, mf_real_get(at, 2).real);
        double sum = 0;
        for (int i = 0; i < rows.count; i++) {
            for (int j = 0; j < columns.count; j++) {
                int64_t pixel =
                    offset_of(s.image, at->index, rows.positions[i], columns.positions[j]);
                sum += rows.weights[i] * columns.weights[j] * mf_real_load(s.image, pixel).real;
            }
        }
        mf_real_put(at, 0, mf_scalar_real(sum));
    }
    return mf_real_return(frame, result);
}

static void add_at(const mf_tensor *sums, int64_t offset, double term) {
    *(double *)mf_real_address(sums, offset) += term;
}

// The two gradients are f64.
static void add_gradients(const sampling *s, const mf_tensor *grad, const mf_tensor *grad_image,
                          const mf_tensor *grad_grid) {
    mf_tensor xs = coordinates(s->grid, 0), ys = coordinates(s->grid, 1);
    mf_tensor grad_xs = coordinates(grad_grid, 0), grad_ys = coordinates(grad_grid, 1);
    MF_REAL_EACH(at, grad, &xs, &ys, &grad_xs, &grad_ys) {
        mf_real_taps columns = taps_at(&s->x, mf_real_get(at, 1).real);
        mf_real_taps rows = taps_at(&s->y, mf_real_get(at, 2).real);
        double g = mf_real_get(at, 0).real;
        for (int i = 0; i < rows.count; i++) {
            for (int j = 0; j < columns.count; j++) {
                int64_t row = rows.positions[i], column = columns.positions[j];
                add_at(grad_image, offset_of(grad_image, at->index, row, column),
                       g * rows.weights[i] * columns.weights[j]);
                if (s->x.interpolation == NEAREST)
                    continue;
                double pixel =
                    mf_real_load(s->image, offset_of(s->image, at->index, row, column)).real;
                add_at(grad_grid, at->offsets[3], g * pixel * rows.weights[i] * columns.slopes[j]);
                add_at(grad_grid, at->offsets[4], g * pixel * rows.slopes[i] * columns.weights[j]);
            }
        }
    }
}

// The grid gets its gradient whatever `output_mask` says.
static mf_status grid_sampler_2d_backward(mf_frame *frame) {
    const mf_tensor *grad = frame->args[0].tensor;
    const mf_value *mask = &frame->args[6];
    sampling s;
    mf_tensor *grad_image, *grad_grid;
    MF_REAL_CHECK(frame, mask->count == 2, "`output_mask` must have 2 items, not %d", mask->count);
    MF_TRY(read_sampling(frame, &frame->args[1], &s));
    MF_TRY(mf_real_check_shape(frame, "grad_output", grad, &s.output));
    if (!mf_real_is_empty(grad))
        MF_TRY(mf_real_check_same_dtype(frame, grad, s.image));
    MF_TRY(mf_real_new(frame, MF_F64, mf_real_shape_of(s.image), &grad_image));
    MF_TRY(mf_real_new(frame, MF_F64, mf_real_shape_of(s.grid), &grad_grid));
    add_gradients(&s, grad, grad_image, grad_grid);
    MF_TRY(mf_real_clone(frame, grad_image, s.image->dtype, MF_CONTIGUOUS_FORMAT, &grad_image));
    MF_TRY(mf_real_clone(frame, grad_grid, s.grid->dtype, MF_CONTIGUOUS_FORMAT, &grad_grid));
    frame->results[0] = mask->items[0].boolean ? mf_value_tensor(grad_image) : mf_value_none();
    frame->results[1] = mf_value_tensor(grad_grid);
    return MF_OK;
}

const mf_real_row mf_real_grid_sampler_rows[] = {
    {"grid_sampler_2d", grid_sampler_2d},
    {"grid_sampler_2d_backward", grid_sampler_2d_backward},
    {NULL},
};
