// The gated linear unit, in which one half of a dim scales the other, and its gradient.
#include "reference/families.h"

typedef struct halves {
    mf_tensor value, gate;
} halves;

static halves halves_of(const mf_tensor *tensor, int dim) {
    int64_t half = tensor->sizes[dim] / 2;
    return (halves){mf_real_narrowed(tensor, dim, 0, half),
                    mf_real_narrowed(tensor, dim, half, half)};
}

// The checks on the dim are those of the meta function of glu.
static mf_status read_glu_dim(mf_frame *frame, const mf_value *args, int *dim) {
    const mf_tensor *self = args[0].tensor;
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, mf_real_int(&args[1]), self, dim));
    MF_REAL_CHECK(frame, self->sizes[*dim] % 2 == 0, "dim %d has the odd size %" PRId64, *dim,
                  self->sizes[*dim]);
    return MF_OK;
}

static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

static mf_status glu(mf_frame *frame) {
    int dim;
    mf_tensor *result;
    MF_TRY(read_glu_dim(frame, frame->args, &dim));
    halves in = halves_of(frame->args[0].tensor, dim);
    MF_TRY(mf_real_new_elementwise(frame, (const mf_tensor *[]){&in.value, &in.gate}, 2,
                                   in.value.dtype, &result));
    MF_REAL_EACH(at, result, &in.value, &in.gate) {
        mf_real_put(at, 0, mf_real_scaled(mf_real_get(at, 1), sigmoid(mf_real_get(at, 2).real)));
    }
    return mf_real_return(frame, result);
}

static mf_status glu_backward(mf_frame *frame) {
    const mf_tensor *grad = frame->args[0].tensor, *self = frame->args[1].tensor;
    int dim;
    mf_tensor *result;
    MF_TRY(read_glu_dim(frame, &frame->args[1], &dim));
    MF_TRY(mf_real_new_like(frame, self, self->dtype, MF_CONTIGUOUS_FORMAT, &result));
    halves in = halves_of(self, dim), out = halves_of(result, dim);
    MF_TRY(mf_real_check_same_dtype(frame, grad, self));
    MF_TRY(mf_real_check_broadcasts_to(frame, grad, &in.value));
    MF_REAL_EACH(at, &out.value, &out.gate, &in.value, &in.gate, grad) {
        double gate_value = sigmoid(mf_real_get(at, 3).real),
               grad_value = mf_real_get(at, 4).real * gate_value;
        mf_real_put(at, 0, mf_scalar_real(grad_value));
        mf_real_put(at, 1, mf_scalar_real(grad_value * (1 - gate_value) * mf_real_get(at, 2).real));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_glu_rows[] = {
    {"glu", glu},
    {"glu_backward", glu_backward},
    {NULL},
};
