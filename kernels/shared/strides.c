// Comparing strides, which may be unbacked.
#include "kernels/shared/strides.h"

bool mf_meta_divides(mf_size a, mf_size b) {
    return mf_known(mf_ge(a, mf_int(0))) && mf_known(mf_ge(b, mf_int(0))) &&
           !mf_known(mf_eq(a, mf_int(0))) && !mf_known(mf_eq(b, mf_int(0))) &&
           mf_size_same(mf_size_mod(b, a), mf_int(0));
}

bool mf_meta_is_less(mf_size a, mf_size b) {
    if (mf_meta_is_unbacked(a) || mf_meta_is_unbacked(b)) {
        if (mf_known(mf_ge(a, b)) || mf_meta_divides(b, a))
            return false;
        if (mf_meta_divides(a, b))
            return true;
    }
    return mf_decide(mf_lt(a, b));
}

bool mf_meta_has_descending_strides(const mf_fake_tensor *tensor) {
    for (int d = 1; d < tensor->rank; d++) {
        mf_size outer = tensor->strides[d - 1], inner = tensor->strides[d];
        if (mf_meta_is_less(outer, inner) ||
            (!mf_known(mf_le(tensor->sizes[d], mf_int(1))) && !mf_meta_is_zero(inner) &&
             mf_meta_is_equal(outer, inner)))
            return false;
    }
    return true;
}

bool mf_meta_same_strides(const mf_fake_tensor *a, const mf_fake_tensor *b) {
    for (int d = 0; d < a->rank && a->rank == b->rank; d++)
        if (!mf_meta_is_equal(a->strides[d], b->strides[d]))
            return false;
    return a->rank == b->rank;
}

// The layout rules take an unbacked stride to be a product of the tensor's sizes, or no less than
// one of them. Any other, as `as_strided` can give, needs a guard.
static void guard_free_strides(const mf_fake_tensor *tensor, bool one_matters) {
    for (int d = 0; d < tensor->rank; d++) {
        mf_size rest = tensor->strides[d];
        for (int k = 0; k < tensor->rank && mf_meta_is_unbacked(rest); k++) {
            mf_size size = tensor->sizes[k];
            if (!mf_meta_is_unbacked(size))
                continue;
            if (mf_meta_divides(size, rest))
                rest = mf_size_div(rest, size);
            else if (mf_known(mf_le(size, rest)))
                rest = mf_int(1);
        }
        if (mf_meta_is_unbacked(rest) && !mf_decide(mf_eq(rest, mf_int(0))) && one_matters)
            mf_decide(mf_eq(rest, mf_int(1)));
    }
}

void mf_meta_guard_zero_strides(const mf_fake_tensor *tensor) {
    guard_free_strides(tensor, false);
}

void mf_meta_guard_zero_one_strides(const mf_fake_tensor *tensor) {
    guard_free_strides(tensor, true);
}
