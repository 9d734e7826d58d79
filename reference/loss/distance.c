// cdist and pdist: the distances between the rows of matrices, in any p-norm, and their gradients.
#include "reference/families.h"
#include "reference/reduction/vector_norm.h"

enum { FULL_FLOATS = MF_SET_FLOATS & ~MF_SET_HALVES };

static mf_scalar distance(const mf_tensor *a, const mf_tensor *b, double order) {
    mf_real_vector_norm norm = mf_real_vector_norm_start(order);
    for (int64_t i = 0; i < a->sizes[0]; i++)
        mf_real_vector_norm_add(&norm, fabs(mf_real_item(a, i).real - mf_real_item(b, i).real));
    return mf_scalar_real(mf_real_vector_norm_value(norm));
}

static mf_status check_points(mf_frame *frame, const mf_tensor *points, double order) {
    MF_REAL_CHECK(frame, points->rank >= 2, "points need rank 2 at least, not %d", points->rank);
    MF_REAL_CHECK(frame, order >= 0, "`p` must be at least 0, not %g", order);
    return mf_real_check_dtype(frame, points->dtype, MF_SET_FLOATS);
}

// ATen's cdist_impl computes Euclidean distances with a matrix product when `compute_mode` asks for
// it or there are many points. Only that path takes 16-bit floats.
static bool uses_matmul(const mf_tensor *result, double order, int64_t mode) {
    enum { MM_IF_MANY_POINTS, MM_ALWAYS, MAX_POINTS_WITHOUT_MM = 25 };
    const int64_t *counts = &result->sizes[result->rank - 2];
    return order == 2 &&
           (mode == MM_ALWAYS ||
            (mode == MM_IF_MANY_POINTS && mf_max(counts[0], counts[1]) > MAX_POINTS_WITHOUT_MM));
}

static mf_status cdist(mf_frame *frame) {
    const mf_tensor *a = frame->args[0].tensor, *b = frame->args[1].tensor;
    double order = frame->args[2].real;
    int64_t mode = mf_real_int_or(&frame->args[3], 0);
    MF_TRY(check_points(frame, a, order));
    MF_TRY(check_points(frame, b, order));
    MF_REAL_CHECK(frame, mode >= 0 && mode <= 2, "`compute_mode` must be 0, 1 or 2, not %" PRId64,
                  mode);
    int64_t width = a->sizes[a->rank - 1];
    MF_REAL_CHECK(frame, width == b->sizes[b->rank - 1],
                  "points of %" PRId64 " and of %" PRId64 " coordinates have no distance", width,
                  b->sizes[b->rank - 1]);
    // These views hold the first coordinate of each point, for `a` as a column and for `b` as a
    // row, so that they broadcast to the result.
    mf_tensor a_starts = *a, b_starts = *b, *result;
    a_starts.sizes[a->rank - 1] = b_starts.sizes[b->rank - 1] = 1;
    b_starts = mf_real_transposed(&b_starts, b->rank - 2, b->rank - 1);
    mf_real_shape shape = mf_real_shape_of(&a_starts);
    MF_TRY(mf_real_broadcast(frame, &shape, &b_starts));
    MF_TRY(mf_real_new(frame, a->dtype, shape, &result));
    if (mf_real_is_empty(result) || width == 0)
        return mf_real_return(frame, result);
    MF_TRY(mf_real_check_same_dtype(frame, a, b));
    if (!uses_matmul(result, order, mode))
        MF_TRY(mf_real_check_dtype(frame, a->dtype, FULL_FLOATS));
    MF_TRY(mf_real_check_elements(frame, mf_real_size_mul(mf_real_numel(result), width)));
    mf_tensor x = mf_real_without_dims(a, ~(1U << (a->rank - 1)));
    mf_tensor y = mf_real_without_dims(b, ~(1U << (b->rank - 1)));
    MF_REAL_EACH(at, result, &a_starts, &b_starts) {
        x.offset = at->offsets[1];
        y.offset = at->offsets[2];
        mf_real_put(at, 0, distance(&x, &y, order));
    }
    return mf_real_return(frame, result);
}

// Computes the distance of each unordered pair of rows.
static mf_status pair_distances(mf_frame *frame, const mf_tensor *self) {
    MF_REAL_CHECK(frame, self->rank >= 2 || (self->rank == 1 && self->sizes[0] <= 1),
                  "points need rank 2, not %d", self->rank);
    int64_t count = self->sizes[0], next = 0, twice = mf_real_size_mul(count, mf_max(count - 1, 0));
    MF_REAL_CHECK(frame, twice >= 0, "the number of pairs overflows");
    mf_tensor *result;
    MF_TRY(mf_real_new(frame, self->dtype, (mf_real_shape){1, {twice / 2}}, &result));
    if (count <= 1 || self->sizes[1] == 0)
        return mf_real_return(frame, result);
    MF_TRY(mf_real_check_dtype(frame, self->dtype, FULL_FLOATS));
    MF_TRY(mf_real_check_elements(frame, mf_real_size_mul(twice / 2, self->sizes[1])));
    MF_REAL_CHECK_DEFINED(frame, self->rank == 2, "points of a rank above 2");
    for (int64_t i = 0; i < count; i++) {
        mf_tensor a = mf_real_selected(self, 0, i);
        for (int64_t j = i + 1; j < count; j++) {
            mf_tensor b = mf_real_selected(self, 0, j);
            mf_real_store(result, next++, distance(&a, &b, frame->args[1].real));
        }
    }
    return mf_real_return(frame, result);
}

static mf_status pdist_forward(mf_frame *frame) {
    MF_REAL_CHECK(frame, mf_real_is_contiguous(frame->args[0].tensor), "`self` must be contiguous");
    return pair_distances(frame, frame->args[0].tensor);
}

static mf_status pdist(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    MF_TRY(mf_real_check_rank(frame, "self", self, 2));
    MF_TRY(check_points(frame, self, frame->args[1].real));
    return pair_distances(frame, self);
}

// The derivative of a distance by one coordinate of the difference, for an order other than 0.
static double slope(double difference, double distance, double order) {
    double sign = (difference > 0) - (difference < 0);
    if (order == 1)
        return sign;
    if (order == INFINITY)
        return fabs(difference) == distance ? sign : 0;
    if (distance == 0 || (difference == 0 && order < 1))
        return 0;
    return sign * pow(fabs(difference), order - 1) / pow(distance, order - 1);
}

// The result is the gradient of `x1` for every batch that it is broadcast to, or zeros like `x1`
// if there is nothing to add up.
static mf_status cdist_backward(mf_frame *frame) {
    const mf_tensor *grad = frame->args[0].tensor, *distances = frame->args[4].tensor;
    const mf_tensor *a = frame->args[1].tensor, *b = frame->args[2].tensor;
    MF_REAL_CHECK(frame, a->rank >= 2 && b->rank >= 2, "points need rank 2 at least");
    mf_tensor batches = *b, *result;
    batches.sizes[b->rank - 2] = batches.sizes[b->rank - 1] = 1;
    mf_real_shape shape = mf_real_shape_of(a);
    MF_TRY(mf_real_broadcast(frame, &shape, &batches));
    int64_t others = b->sizes[b->rank - 2];
    if (mf_real_count(shape.rank, shape.sizes) == 0 || others == 0)
        return mf_redispatch(frame, "aten.zeros_like.default", &frame->args[1], 1, frame->results);
    MF_TRY(mf_real_new(frame, a->dtype, shape, &result));
    MF_TRY(mf_real_check_dtype(frame, a->dtype, FULL_FLOATS));
    if (frame->args[3].real == 0)
        return mf_real_return(frame, result);
    MF_TRY(mf_real_check_same_dtype(frame, a, b));
    MF_TRY(mf_real_check_same_dtype(frame, a, grad));
    MF_TRY(mf_real_check_same_dtype(frame, a, distances));
    int last = shape.rank - 1;
    shape.sizes[last] = others;
    MF_REAL_CHECK_DEFINED(frame,
                          mf_real_has_shape(grad, &shape) && mf_real_has_shape(distances, &shape) &&
                              b->sizes[b->rank - 1] == result->sizes[last],
                          "a gradient or distances whose sizes do not match the points");
    MF_TRY(mf_real_check_elements(frame, mf_real_size_mul(mf_real_numel(result), others)));
    for (int64_t j = 0; j < others; j++) {
        mf_tensor point = mf_real_narrowed(b, b->rank - 2, j, 1);
        mf_tensor grads = mf_real_narrowed(grad, last, j, 1);
        mf_tensor lengths = mf_real_narrowed(distances, last, j, 1);
        MF_REAL_EACH(at, result, a, &point, &grads, &lengths) {
            mf_scalar difference =
                mf_scalar_real(mf_real_get(at, 1).real - mf_real_get(at, 2).real);
            double term =
                mf_real_get(at, 3).real * slope(mf_convert(a->dtype, difference).real,
                                                mf_real_get(at, 4).real, frame->args[3].real);
            mf_real_add_at(result, at->offsets[0], mf_scalar_real(term));
        }
    }
    return mf_real_return(frame, result);
}

static mf_status pdist_backward(mf_frame *frame) {
    const mf_tensor *grad = frame->args[0].tensor, *self = frame->args[1].tensor;
    const mf_tensor *distances = frame->args[3].tensor;
    double order = frame->args[2].real;
    mf_tensor *result;
    MF_REAL_CHECK(frame, mf_real_is_contiguous(self) && mf_real_is_contiguous(distances),
                  "`self` and `pdist` must be contiguous");
    MF_TRY(mf_real_check_dtype(frame, self->dtype, FULL_FLOATS));
    MF_TRY(mf_real_new(frame, self->dtype, mf_real_shape_of(self), &result));
    if (order == 0)
        return mf_real_return(frame, result);
    MF_REAL_CHECK(frame, self->rank >= 2, "points need rank 2, not %d", self->rank);
    MF_REAL_CHECK(frame, grad->rank >= 1, "`grad_output` must have a dim");
    MF_TRY(mf_real_check_same_dtype(frame, self, grad));
    MF_TRY(mf_real_check_same_dtype(frame, self, distances));
    if (mf_real_is_empty(self))
        return mf_real_return(frame, result);
    int64_t count = self->sizes[0], width = self->sizes[1], pairs = count * (count - 1) / 2;
    MF_REAL_CHECK_DEFINED(frame,
                          self->rank == 2 && mf_min(grad->sizes[0], mf_real_numel(grad)) >= pairs &&
                              mf_real_numel(distances) >= pairs,
                          "a gradient or distances whose sizes do not match the points");
    MF_TRY(mf_real_check_elements(frame, mf_real_size_mul(pairs, width)));
    for (int64_t i = 0, pair = 0; i < count; i++) {
        for (int64_t j = i + 1; j < count; j++, pair++) {
            mf_tensor a = mf_real_selected(self, 0, i), b = mf_real_selected(self, 0, j);
            double length = mf_real_load(distances, distances->offset + pair).real;
            for (int64_t k = 0; k < width; k++) {
                mf_scalar difference =
                    mf_scalar_real(mf_real_item(&a, k).real - mf_real_item(&b, k).real);
                double term = mf_real_item(grad, pair).real *
                              slope(mf_convert(a.dtype, difference).real, length, order);
                mf_real_add_at(result, i * width + k, mf_scalar_real(term));
                mf_real_add_at(result, j * width + k, mf_scalar_real(-term));
            }
        }
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_distance_rows[] = {
    {"_cdist_backward", cdist_backward},
    {"_cdist_forward", cdist},
    {"_pdist_backward", pdist_backward},
    {"_pdist_forward", pdist_forward},
    {"pdist", pdist},
    {NULL},
};
