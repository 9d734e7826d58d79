// The kernels that the rows of the pointwise table share. Most model one way to configure a
// TensorIterator, which sets the rule of type promotion.
#pragma once

#include "kernels/kernel.h"

// These take every argument as an operand, and promote them to a common dtype.
mf_meta_kernel mf_meta_promoted;     // the result has it (build_binary_op)
mf_meta_kernel mf_meta_int_to_float; // integers become f32 (build_binary_float_op)
mf_meta_kernel mf_meta_comparison;   // the result is bool (build_comparison_op)
// The result has the dtype of the one operand (build_unary_op). Other arguments are scalars.
mf_meta_kernel mf_meta_same_dtype;
// There is one operand, and the result and any `out` are bool
// (build_borrowing_unary_force_boolean_op).
mf_meta_kernel mf_meta_predicate;

// The first two arguments promote as in mf_meta_promoted, and the others are scalars. This is the
// usual form of an activation's gradient.
mf_meta_kernel mf_meta_gradient;

// These ops have checks or layouts of their own.
mf_meta_kernel mf_meta_abs, mf_meta_add, mf_meta_addcdiv, mf_meta_addcmul, mf_meta_clamp,
    mf_meta_convert_angle, mf_meta_div, mf_meta_fma, mf_meta_heaviside, mf_meta_lerp,
    mf_meta_logical_not, mf_meta_logit, mf_meta_nan_to_num, mf_meta_polygamma, mf_meta_pow,
    mf_meta_rounded_division, mf_meta_rounding, mf_meta_square, mf_meta_sub, mf_meta_threshold,
    mf_meta_where;
// These are in activations.c.
mf_meta_kernel mf_meta_celu, mf_meta_gelu, mf_meta_gelu_backward, mf_meta_hardshrink,
    mf_meta_hardtanh, mf_meta_log_sigmoid, mf_meta_log_sigmoid_backward, mf_meta_mish_backward,
    mf_meta_narrow_gradient, mf_meta_prelu_kernel, mf_meta_prelu_kernel_backward,
    mf_meta_sloped_gradient, mf_meta_softshrink;
// These are in classify.c.
mf_meta_kernel mf_meta_isfinite, mf_meta_isinf, mf_meta_isreal;
// These are in complex.c.
mf_meta_kernel mf_meta_angle, mf_meta_complex;
