// The kernels that the rows of the pointwise table share. Most are a rule of type promotion.
#pragma once

#include "kernels/kernel.h"

// Every argument is an operand.
mf_meta_kernel mf_meta_promoted;     // the result has their common dtype
mf_meta_kernel mf_meta_int_to_float; // the same, but f32 for integers
mf_meta_kernel mf_meta_comparison;   // the result is bool
// One operand, whose dtype the result keeps. The other arguments are its parameters.
mf_meta_kernel mf_meta_same_dtype;
// One operand, and a result that must be bool.
mf_meta_kernel mf_meta_predicate;

// Ops with checks or layouts of their own.
mf_meta_kernel mf_meta_abs, mf_meta_add, mf_meta_addcdiv, mf_meta_addcmul, mf_meta_convert_angle,
    mf_meta_celu, mf_meta_clamp, mf_meta_div, mf_meta_rounded_division, mf_meta_fma, mf_meta_gelu,
    mf_meta_gelu_backward, mf_meta_hardtanh, mf_meta_heaviside, mf_meta_isfinite, mf_meta_isinf,
    mf_meta_isreal, mf_meta_lerp, mf_meta_logical_not, mf_meta_logit, mf_meta_pow, mf_meta_rounding,
    mf_meta_square, mf_meta_sub, mf_meta_threshold, mf_meta_threshold_backward, mf_meta_where;
