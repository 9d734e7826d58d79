// The strides of a tensor viewed in another shape.
#include "kernels/shared/view_strides.h"

#include "kernels/shared/strides.h"

// Takes the longest run of dims that ends before `*end` and could be flattened into one dim, which
// computeStride calls a chunk. Moves `*end` to its first dim, and returns its number of elements.
static mf_size take_chunk(const mf_fake_tensor *tensor, int *end, mf_policy policy) {
    mf_size step = tensor->strides[*end - 1], length = tensor->sizes[--*end];
    while (*end > 0 &&
           (mf_meta_is_one(tensor->sizes[*end - 1]) ||
            mf_resolve(mf_eq(tensor->strides[*end - 1], mf_size_mul(step, length)), policy)))
        length = mf_size_mul(length, tensor->sizes[--*end]);
    return length;
}

// A view of an empty or 0-dim tensor keeps the strides if it keeps the shape, and is else
// contiguous.
static void empty_view_strides(const mf_fake_tensor *tensor, const mf_meta_shape *shape,
                               mf_size *strides) {
    bool unchanged = tensor->rank == shape->rank;
    for (int d = 0; unchanged && d < shape->rank; d++)
        unchanged = mf_meta_is_equal(tensor->sizes[d], shape->sizes[d]);
    mf_size stride = mf_int(1);
    for (int d = shape->rank - 1; d >= 0; d--) {
        strides[d] = unchanged ? tensor->strides[d] : stride;
        stride = mf_size_mul(stride, mf_meta_at_least_one(shape->sizes[d]));
    }
}

// A view exists if each chunk of the old dims has as many elements as a run of new dims.
static bool find_view_strides(const mf_fake_tensor *tensor, const mf_meta_shape *shape,
                              mf_size *strides, mf_policy policy) {
    if (tensor->rank == 0 || mf_meta_is_empty(tensor)) {
        empty_view_strides(tensor, shape, strides);
        return true;
    }
    int next = shape->rank - 1;
    for (int end = tensor->rank; end > 0;) {
        mf_size step = tensor->strides[end - 1], length = take_chunk(tensor, &end, policy);
        mf_size covered = mf_int(1);
        while (next >= 0 && (end == 0 || !mf_resolve(mf_eq(covered, length), policy) ||
                             mf_meta_is_one(shape->sizes[next]))) {
            strides[next] = mf_size_mul(step, covered);
            covered = mf_size_mul(covered, shape->sizes[next--]);
        }
        if (end > 0 && !mf_resolve(mf_eq(covered, length), policy))
            return false;
    }
    return true;
}

// A view that exists where only data can tell two sizes apart also exists where they are equal. The
// reverse does not hold, so a failure needs guards.
bool mf_meta_view_strides(const mf_fake_tensor *tensor, const mf_meta_shape *shape,
                          mf_size *strides) {
    return find_view_strides(tensor, shape, strides, MF_POLICY_OR_FALSE) ||
           find_view_strides(tensor, shape, strides, MF_POLICY_DECIDE);
}
