// The gradients of activations, which only backward graphs call. `a` is the incoming gradient.
#include "reference/pointwise/map.h"

static mf_scalar gelu_gradient(const mf_real_point *p) {
    double x = p->b.real, density = exp(-x * x / 2) * M_2_SQRTPI * M_SQRT1_2 / 2;
    return mf_real_scaled(p->a, erfc(-x * M_SQRT1_2) / 2 + x * density);
}

static mf_scalar gelu_gradient_by_tanh(const mf_real_point *p) {
    const double scale = M_2_SQRTPI * M_SQRT1_2, cubic = 0.044715;
    double x = p->b.real, t = tanh(scale * (x + cubic * x * x * x));
    return mf_real_scaled(p->a, (1 + t + x * (1 - t * t) * scale * (1 + 3 * cubic * x * x)) / 2);
}

static mf_status prepare_gelu(mf_frame *frame, mf_real_map *map) {
    const char *approximation = map->arguments[2].string;
    if (strcmp(approximation, "tanh") == 0)
        map->op.function = gelu_gradient_by_tanh;
    else
        MF_REAL_CHECK(frame, strcmp(approximation, "none") == 0,
                      "`approximate` must be 'none' or 'tanh', not '%s'", approximation);
    return MF_OK;
}

static mf_scalar silu_gradient(const mf_real_point *p) {
    if (p->b.category != MF_COMPLEX) {
        double open = 1 / (1 + exp(-p->b.real));
        return mf_real_scaled(p->a, open * (1 + p->b.real * (1 - open)));
    }
    double complex z = mf_real_to_complex(p->b), open = 1 / (1 + cexp(-z));
    return mf_real_times(p->a, mf_real_from_complex(open * (1 + z * (1 - open))));
}

// Here `a` is the forward op's input, which eager puts first.
static mf_scalar threshold_gradient(const mf_real_point *p) {
    bool is_cut = mf_real_less(p->a, p->c) || mf_real_equal(p->a, p->c);
    return is_cut ? mf_real_constant(p->dtype, 0) : p->b;
}

static mf_status prepare_threshold(mf_frame *frame, mf_real_map *map) {
    mf_value grad = map->arguments[0];
    map->arguments[0] = map->arguments[1];
    map->arguments[1] = grad;
    return mf_real_fix_parameters(frame, map);
}

const mf_real_pointwise mf_real_activation_gradient_ops[] = {
    {"gelu_backward", 2, MF_REAL_PROMOTE, MF_SET_FLOATS, gelu_gradient, prepare_gelu},
    {"silu_backward", 2, MF_REAL_PROMOTE, MF_REAL_INEXACT, silu_gradient},
    {"threshold_backward", 2, MF_REAL_PROMOTE, MF_REAL_REALS, threshold_gradient,
     prepare_threshold},
    {NULL},
};
