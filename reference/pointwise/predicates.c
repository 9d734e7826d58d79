// Ops that test what kind of number each element is, such as isnan and signbit.
#include "reference/pointwise/map.h"

static mf_scalar is_nan(const mf_real_element *p) {
    return mf_scalar_bool(mf_real_is_nan(p->a));
}

static bool has_infinite_part(mf_scalar x) {
    return isinf(mf_scalar_to_real(x)) || isinf(x.imaginary);
}

static mf_scalar is_inf(const mf_real_element *p) {
    return mf_scalar_bool(has_infinite_part(p->a));
}

static mf_scalar is_finite(const mf_real_element *p) {
    return mf_scalar_bool(!has_infinite_part(p->a) && !mf_real_is_nan(p->a));
}

static mf_scalar is_posinf(const mf_real_element *p) {
    return mf_scalar_bool(mf_real_is(p->a, INFINITY));
}

static mf_scalar is_neginf(const mf_real_element *p) {
    return mf_scalar_bool(mf_real_is(p->a, -INFINITY));
}

static mf_scalar is_real(const mf_real_element *p) {
    return mf_scalar_bool(p->a.imaginary == 0);
}

static mf_scalar has_sign_bit(const mf_real_element *p) {
    return mf_scalar_bool(signbit(mf_scalar_to_real(p->a)));
}

// Eager composes isinf, isfinite and isreal from other pointwise ops, and each of those affects the
// strides of the result. This gives the layout of the result of one such op.
static mf_tensor layout_of(mf_frame *frame, const mf_tensor *a, const mf_tensor *b) {
    mf_tensor layout;
    mf_real_elementwise_layout(frame, (const mf_tensor *[]){a, b}, 2, MF_B8, &layout);
    return layout;
}

static mf_tensor real_part_of_self(const mf_real_pointwise_call *call) {
    const mf_tensor *self = call->arguments[0].tensor;
    return mf_real_is_complex(self->dtype) ? mf_real_component(self, 0) : *self;
}

// Eager computes abs(x) == inf.
static mf_status prepare_isinf(mf_frame *frame, mf_real_pointwise_call *call) {
    if (mf_real_is_integral(call->element.dtype))
        return mf_real_result_like_self(frame, call);
    mf_tensor x = real_part_of_self(call), magnitude = layout_of(frame, &x, &x);
    mf_tensor result = layout_of(frame, &magnitude, &mf_real_wrapped_number);
    return mf_real_allocate(frame, &result, &call->out);
}

// Eager computes (x == x) * (abs(x) != inf).
static mf_status prepare_isfinite(mf_frame *frame, mf_real_pointwise_call *call) {
    if (mf_real_is_integral(call->element.dtype))
        return mf_real_result_like_self(frame, call);
    mf_tensor x = real_part_of_self(call), unary = layout_of(frame, &x, &x);
    mf_tensor bounded = layout_of(frame, &unary, &mf_real_wrapped_number);
    mf_tensor result = layout_of(frame, &unary, &bounded);
    return mf_real_allocate(frame, &result, &call->out);
}

// Eager computes imag(x) == 0.
static mf_status prepare_isreal(mf_frame *frame, mf_real_pointwise_call *call) {
    if (!mf_real_is_complex(call->element.dtype))
        return mf_real_result_like_self(frame, call);
    mf_tensor x = real_part_of_self(call), result = layout_of(frame, &x, &mf_real_wrapped_number);
    return mf_real_allocate(frame, &result, &call->out);
}

const mf_real_pointwise mf_real_predicate_ops[] = {
    {"isnan", 1, MF_REAL_PREDICATE, MF_SET_BUILTIN, is_nan},
    {"isinf", 1, MF_REAL_PREDICATE, MF_SET_BUILTIN, is_inf, prepare_isinf},
    {"isfinite", 1, MF_REAL_PREDICATE, MF_SET_BUILTIN, is_finite, prepare_isfinite},
    {"isreal", 1, MF_REAL_PREDICATE, MF_SET_BUILTIN, is_real, prepare_isreal},
    {"isposinf", 1, MF_REAL_PREDICATE, MF_REAL_ORDERED, is_posinf},
    {"isneginf", 1, MF_REAL_PREDICATE, MF_REAL_ORDERED, is_neginf},
    {"signbit", 1, MF_REAL_PREDICATE, MF_REAL_ORDERED, has_sign_bit},
    {NULL},
};
