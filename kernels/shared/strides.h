// Comparing strides, which may be unbacked. layout.h, stride_order.h and view_strides.h build on
// this.
//
// All of these layout rules assume that an unbacked size is larger than 1. If it turns out to be 0
// or 1, the only strides that can be wrong are those of size-1 dims or of empty tensors, which
// address nothing.
#pragma once

#include "kernels/shared/shape.h"

// Answers false if only data can tell, like PyTorch's guard_or_false.
static inline bool mf_meta_is_equal(mf_size a, mf_size b) {
    return mf_decide_or(mf_eq(a, b), false);
}

static inline mf_size mf_meta_at_least_one(mf_size size) {
    return mf_meta_is_unbacked(size) ? size : mf_size_max(size, mf_int(1));
}

// Whether `b` is provably a multiple of `a`. This adds no guard.
bool mf_meta_divides(mf_size a, mf_size b);
// Compares two strides. Unbacked sizes are assumed to be above 1, so `u0` is less than `u0*u1` with
// no guard.
bool mf_meta_is_less(mf_size a, mf_size b);
// Equal strides count only if the inner dim has no extent, since sizes decide the order of others.
bool mf_meta_has_descending_strides(const mf_fake_tensor *tensor);
bool mf_meta_same_strides(const mf_fake_tensor *a, const mf_fake_tensor *b);

// Makes the call data-dependent if only data can tell whether a stride is 0 while no size is.
void mf_meta_guard_zero_strides(const mf_fake_tensor *tensor);
// Does the same, and also if only data can tell whether a stride is 1 while no size is.
void mf_meta_guard_zero_one_strides(const mf_fake_tensor *tensor);
