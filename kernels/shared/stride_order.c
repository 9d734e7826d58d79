// The order that TensorIterator gives the dims of a new result in memory.
#include "kernels/shared/stride_order.h"

#include "kernels/shared/layout.h"

// Returns the stride of `operand` along a dim of the result, which is 0 where it is broadcast
// (TensorIteratorBase::compute_strides).
static mf_size stride_along(const mf_fake_tensor *operand, const mf_fake_tensor *result, int dim) {
    int operand_dim = dim - (result->rank - operand->rank);
    if (operand_dim < 0 ||
        (mf_meta_is_one(operand->sizes[operand_dim]) && !mf_meta_is_one(result->sizes[dim])))
        return mf_int(0);
    if (operand->rank > 1 && mf_meta_is_unbacked(operand->sizes[operand_dim]) &&
        !mf_known(mf_eq(operand->sizes[operand_dim], result->sizes[dim]))) {
        // The operand affects the order of this dim only if it is not broadcast, so guard on that.
        mf_meta_guard_zero_one_sizes(operand);
        mf_decide(mf_eq(operand->sizes[operand_dim], mf_int(1)));
    }
    return operand->strides[operand_dim];
}

// Whether a dim of this size and stride lies inside a dim of stride `outer`. An unbacked `outer`
// could turn out to equal `stride`. That is harmless if it implies a size of 1, and else needs a
// guard.
static bool lies_inside(mf_size size, mf_size stride, mf_size outer) {
    if (!mf_meta_is_less(stride, outer))
        return false;
    if (mf_meta_is_unbacked(outer) && !mf_meta_is_unbacked(size) &&
        !mf_meta_divides(mf_size_mul(size, stride), outer))
        mf_decide(mf_eq(stride, outer));
    return true;
}

typedef enum dim_order { INSIDE, OUTSIDE, AMBIGUOUS } dim_order;

// Where the operands put dim `a`, relative to dim `b`. The first operand that tells them apart
// decides, as in the comparison of TensorIteratorBase::reorder_dimensions.
static dim_order compare_dims(const mf_fake_tensor *result, const mf_fake_tensor *const *operands,
                              int count, int a, int b) {
    for (int i = 0; i < count; i++) {
        mf_size along_a = stride_along(operands[i], result, a);
        mf_size along_b = stride_along(operands[i], result, b);
        if (mf_meta_is_zero(along_a) || mf_meta_is_zero(along_b))
            continue;
        if (lies_inside(result->sizes[a], along_a, along_b))
            return INSIDE;
        if (lies_inside(result->sizes[b], along_b, along_a) ||
            mf_meta_is_less(result->sizes[b], result->sizes[a]))
            return OUTSIDE;
    }
    return AMBIGUOUS;
}

// Sorts the dims from innermost to outermost, and returns false if they stay in contiguous order.
// compare_dims is not a total order, so another sorting algorithm would give other strides: this
// has to be the insertion sort of TensorIteratorBase::reorder_dimensions.
static bool reorder_dims(const mf_fake_tensor *result, const mf_fake_tensor *const *operands,
                         int count, int *order) {
    bool reordered = false;
    for (int next = 0; next < result->rank; next++) {
        int dim = result->rank - 1 - next, place = next;
        for (int earlier = next - 1; earlier >= 0; earlier--) {
            dim_order comparison = compare_dims(result, operands, count, order[earlier], dim);
            if (comparison == INSIDE)
                break;
            if (comparison == OUTSIDE) {
                order[place] = order[earlier];
                place = earlier;
                reordered = true;
            }
        }
        order[place] = dim;
    }
    return reordered;
}

// An operand of size 1 along an unbacked dim is not broadcast if that size turns out to be 1, and
// its stride then takes part in the sort. That can reorder two other dims, unless everything is in
// contiguous order.
static void guard_broadcast_sizes(const mf_fake_tensor *result, const mf_fake_tensor *operand,
                                  bool reordered) {
    for (int operand_dim = 0; operand_dim < operand->rank; operand_dim++)
        if (mf_meta_is_unbacked(result->sizes[operand_dim + result->rank - operand->rank]) &&
            mf_meta_is_one(operand->sizes[operand_dim]) &&
            (reordered || !mf_meta_has_descending_strides(operand)))
            mf_meta_guard_zero_one_sizes(result);
}

// Two strides of `operand` are equal if an unbacked size turns out to be 1. The sort then consults
// `other`, which matters if that has a different order.
static void guard_stride_ties(const mf_fake_tensor *operand, const mf_fake_tensor *other) {
    bool may_tie = false;
    for (int d = 0; d < operand->rank; d++)
        may_tie |= mf_meta_is_unbacked(operand->strides[d]);
    if (may_tie && other->rank > 1 &&
        !(mf_meta_has_descending_strides(operand) && mf_meta_has_descending_strides(other)) &&
        !mf_meta_same_strides(operand, other))
        mf_meta_guard_zero_one_sizes(operand);
}

void mf_meta_restride_like(mf_fake_tensor *tensor, const mf_fake_tensor *const *operands,
                           int count) {
    int order[MF_MAX_RANK];
    bool reordered = reorder_dims(tensor, operands, count, order);
    for (int i = 0; i < count; i++)
        if (operands[i]->rank > 1)
            mf_meta_guard_zero_strides(operands[i]);
    for (int i = 0; i < count && tensor->rank > 2; i++) {
        guard_broadcast_sizes(tensor, operands[i], reordered);
        for (int k = 0; k < count; k++)
            guard_stride_ties(operands[i], operands[k]);
    }
    if (!reordered) {
        mf_meta_restride(tensor, MF_CONTIGUOUS_FORMAT);
        return;
    }
    mf_size stride = mf_int(1);
    for (int i = 0; i < tensor->rank; i++) {
        tensor->strides[order[i]] = stride;
        stride = mf_size_mul(stride, tensor->sizes[order[i]]);
    }
}
