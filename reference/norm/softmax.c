// Softmax and its logarithm along one dim, and their gradients.
#include "reference/common/runs.h"
#include "reference/families.h"
#include "reference/norm/doubles.h"

// Changes one slice along `dim` of the first operand in place. `other` is the same slice of a
// second operand.
typedef void slice_function(double *slice, const double *other, int64_t count);

// The slice along `dim` that starts at `offset`.
static mf_real_run slice_at(const mf_tensor *tensor, int dim, int64_t offset) {
    int64_t length = mf_real_size(tensor, dim);
    return (mf_real_run){tensor->dtype, mf_real_address(tensor, offset),
                         length > 1 ? tensor->strides[dim] : 1, length};
}

// `other` has the shape of `self`.
static mf_status map_slices(mf_frame *frame, const mf_tensor *self, const mf_tensor *other,
                            const mf_value *dim_argument, mf_dtype dtype,
                            slice_function *function) {
    int dim;
    mf_tensor *result;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(dim_argument), self->rank, &dim));
    MF_TRY(mf_real_new_like(frame, self, dtype, MF_CONTIGUOUS_FORMAT, &result));
    if (mf_real_is_empty(self))
        return mf_real_return(frame, result);
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_check_same_dtype(frame, self, other));
    MF_TRY(mf_real_check_same_dtype(frame, self, result));
    int64_t length = mf_real_size(self, dim);
    double *slice, *other_slice;
    MF_TRY(mf_real_scratch(frame, length, sizeof *slice, &slice));
    MF_TRY(mf_real_scratch(frame, length, sizeof *other_slice, &other_slice));
    mf_tensor starts = *result;
    starts.sizes[dim] = 1;
    MF_REAL_EACH(at, &starts, self, other) {
        mf_real_load_doubles(slice_at(self, dim, at->offsets[1]), slice);
        mf_real_load_doubles(slice_at(other, dim, at->offsets[2]), other_slice);
        function(slice, other_slice, length);
        mf_real_store_doubles(slice_at(result, dim, at->offsets[0]), slice);
    }
    return mf_real_return(frame, result);
}

static void softmax_slice(double *slice, const double *scores, int64_t count) {
    (void)scores;
    mf_real_softmax(slice, count);
}

// Gives zeros where every score is masked out.
static void safe_softmax_slice(double *slice, const double *scores, int64_t count) {
    (void)scores;
    if (mf_real_softmax(slice, count) == -INFINITY)
        memset(slice, 0, (size_t)count * sizeof *slice);
}

// The largest score is subtracted first, so that large scores lose no precision.
static void log_softmax_slice(double *slice, const double *scores, int64_t count) {
    double largest = -INFINITY;
    for (int64_t i = 0; i < count; i++)
        largest = scores[i] > largest ? scores[i] : largest;
    for (int64_t i = 0; i < count; i++)
        slice[i] -= largest;
    double log_sum = mf_real_softmax(slice, count);
    for (int64_t i = 0; i < count; i++)
        slice[i] = scores[i] - largest - log_sum;
}

static void softmax_gradient(double *grad, const double *output, int64_t count) {
    double dot = 0;
    for (int64_t i = 0; i < count; i++)
        dot += grad[i] * output[i];
    for (int64_t i = 0; i < count; i++)
        grad[i] = output[i] * (grad[i] - dot);
}

static void log_softmax_gradient(double *grad, const double *output, int64_t count) {
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += grad[i];
    for (int64_t i = 0; i < count; i++)
        grad[i] -= exp(output[i]) * sum;
}

static mf_status forward(mf_frame *frame, slice_function *function) {
    const mf_tensor *self = frame->args[0].tensor;
    MF_REAL_CHECK(frame, !frame->args[2].boolean, "`half_to_float` must be False on the CPU");
    return map_slices(frame, self, self, &frame->args[1], self->dtype, function);
}

static mf_status softmax(mf_frame *frame) {
    return forward(frame, softmax_slice);
}

static mf_status log_softmax(mf_frame *frame) {
    return forward(frame, log_softmax_slice);
}

static mf_status safe_softmax(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_REAL_ORDERED));
    MF_TRY(mf_real_cast(frame, &self, mf_real_dtype_argument(frame, self->dtype)));
    return map_slices(frame, self, self, &frame->args[1], self->dtype, safe_softmax_slice);
}

// The meta function uses `input_dtype` only for an f32 gradient of an f16 input, which is the
// `half_to_float` case.
static mf_status backward(mf_frame *frame, slice_function *function) {
    const mf_tensor *grad = frame->args[0].tensor, *output = frame->args[1].tensor;
    MF_REAL_CHECK(frame, mf_real_same_shape(grad, output), "sizes %s and %s must be the same",
                  mf_real_show_shape(frame, grad), mf_real_show_shape(frame, output));
    bool narrows = grad->dtype == MF_F32 && frame->args[3].dtype == MF_F16;
    return map_slices(frame, grad, output, &frame->args[2], narrows ? MF_F16 : grad->dtype,
                      function);
}

static mf_status softmax_backward(mf_frame *frame) {
    return backward(frame, softmax_gradient);
}

static mf_status log_softmax_backward(mf_frame *frame) {
    MF_REAL_CHECK_DEFINED(frame, mf_real_same_shape(frame->args[0].tensor, frame->args[1].tensor),
                          "a gradient of other sizes");
    return backward(frame, log_softmax_gradient);
}

const mf_real_row mf_real_softmax_rows[] = {
    {"_log_softmax", log_softmax},
    {"_log_softmax_backward_data", log_softmax_backward},
    {"_safe_softmax", safe_softmax},
    {"_softmax", softmax},
    {"_softmax_backward_data", softmax_backward},
    {NULL},
};
