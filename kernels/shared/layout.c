// Strides: which memory format a tensor has, and which strides a new tensor gets.
#include "kernels/shared/layout.h"

static bool equal(mf_size a, mf_size b) {
    return mf_decide_or(mf_eq(a, b), false);
}

// Whether `b` is provably a multiple of `a`. This adds no guard.
static bool divides(mf_size a, mf_size b) {
    return mf_known(mf_ge(a, mf_int(0))) && mf_known(mf_ge(b, mf_int(0))) &&
           !mf_known(mf_eq(a, mf_int(0))) && !mf_known(mf_eq(b, mf_int(0))) &&
           mf_size_same(mf_size_mod(b, a), mf_int(0));
}

// Compares two strides. Unbacked sizes are assumed to be above 1, so `u0` is less than `u0*u1` with
// no guard.
static bool less(mf_size a, mf_size b) {
    if (mf_meta_is_unbacked(a) || mf_meta_is_unbacked(b)) {
        if (mf_known(mf_ge(a, b)) || divides(b, a))
            return false;
        if (divides(a, b))
            return true;
    }
    return mf_decide(mf_lt(a, b));
}

static mf_size at_least_one(mf_size size) {
    return mf_meta_is_unbacked(size) ? size : mf_size_max(size, mf_int(1));
}

static int rank_of_format(mf_memory_format format) {
    return format == MF_CHANNELS_LAST ? 4 : 5;
}

// The dim whose stride is the `step`th smallest in a channels-last tensor: C, then W, H, D, then N.
static int channels_last_dim(int rank, int step) {
    return step == 0 ? 1 : step == rank - 1 ? 0 : rank - step;
}

static bool has_contiguous_strides(const mf_fake_tensor *tensor, bool channels_last) {
    mf_size expected = mf_int(1);
    for (int step = 0; step < tensor->rank; step++) {
        int d = channels_last ? channels_last_dim(tensor->rank, step) : tensor->rank - 1 - step;
        if (!mf_known(mf_eq(tensor->strides[d], expected)) && !mf_meta_is_one(tensor->sizes[d]) &&
            !equal(tensor->strides[d], expected))
            return false;
        expected = mf_size_mul(expected, tensor->sizes[d]);
    }
    return true;
}

bool mf_meta_is_contiguous(const mf_fake_tensor *tensor) {
    return has_contiguous_strides(tensor, false) || mf_meta_is_empty(tensor);
}

bool mf_meta_is_contiguous_as(const mf_fake_tensor *tensor, mf_memory_format format) {
    if (format == MF_CONTIGUOUS_FORMAT || format == MF_PRESERVE_FORMAT)
        return mf_meta_is_contiguous(tensor);
    return tensor->rank == rank_of_format(format) && has_contiguous_strides(tensor, true);
}

// Guards on whether each unbacked stride equals the span of the dim inside it.
static void guard_gaps(const mf_fake_tensor *tensor, bool channels_last) {
    mf_size expected = mf_int(1);
    for (int step = 0; step < tensor->rank; step++) {
        int d = channels_last ? channels_last_dim(tensor->rank, step) : tensor->rank - 1 - step;
        mf_size stride = tensor->strides[d];
        if (mf_known(mf_eq(tensor->sizes[d], mf_int(1))))
            continue;
        if (mf_meta_is_unbacked(stride) || mf_meta_is_unbacked(expected))
            mf_decide(mf_eq(stride, expected));
        expected = mf_size_mul(stride, tensor->sizes[d]);
    }
}

void mf_meta_guard_layout(const mf_fake_tensor *tensor) {
    mf_meta_guard_zero_one_sizes(tensor);
    guard_gaps(tensor, false);
    if (tensor->rank == 4 || tensor->rank == 5)
        guard_gaps(tensor, true);
}

// The rules here take an unbacked stride to be a product of the tensor's sizes, or no less than one
// of them. Any other, as `as_strided` can give, needs a guard.
static void guard_free_strides(const mf_fake_tensor *tensor, bool one_matters) {
    for (int d = 0; d < tensor->rank; d++) {
        mf_size rest = tensor->strides[d];
        for (int k = 0; k < tensor->rank && mf_meta_is_unbacked(rest); k++) {
            mf_size size = tensor->sizes[k];
            if (!mf_meta_is_unbacked(size))
                continue;
            if (divides(size, rest))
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

// Returns a dim among `dims` with this stride, or -1. It prefers one that needs no guard.
static int find_stride(const mf_fake_tensor *tensor, mf_meta_dims dims, mf_size stride) {
    for (int d = tensor->rank - 1; d >= 0; d--)
        if (mf_meta_has_dim(dims, d) && mf_known(mf_eq(tensor->strides[d], stride)))
            return d;
    for (int d = tensor->rank - 1; d >= 0; d--)
        if (mf_meta_has_dim(dims, d) && equal(tensor->strides[d], stride))
            return d;
    return -1;
}

bool mf_meta_is_dense(const mf_fake_tensor *tensor) {
    if (mf_meta_is_empty(tensor))
        return true;
    mf_meta_dims remaining = 0;
    for (int d = 0; d < tensor->rank; d++)
        remaining |= (mf_meta_dims)!mf_meta_is_one(tensor->sizes[d]) << d;
    for (mf_size block = mf_int(1); remaining;) {
        int d = find_stride(tensor, remaining, block);
        if (d < 0)
            return false;
        remaining &= ~(1U << d);
        block = mf_size_mul(block, tensor->sizes[d]);
    }
    return true;
}

// Models c10::is_channels_last_strides_2d and its 3-D counterpart.
static bool strides_are_channels_last(const mf_fake_tensor *tensor) {
    if (mf_meta_is_empty(tensor) || mf_meta_is_zero(tensor->strides[1]))
        return false;
    mf_size span = mf_size_mul(tensor->strides[1], tensor->sizes[1]);
    for (int step = 1; step < tensor->rank; step++) {
        int d = channels_last_dim(tensor->rank, step);
        if (less(tensor->strides[d], span))
            return false;
        // Sizes [N, 1, 1, 1] with equal strides fit both formats, and ATen picks contiguous.
        if (d == 0 && mf_decide(mf_eq(span, tensor->strides[1])))
            return false;
        span = mf_size_mul(tensor->strides[d], tensor->sizes[d]);
    }
    return true;
}

static bool has_descending_strides(const mf_fake_tensor *tensor) {
    for (int d = 1; d < tensor->rank; d++)
        if (less(tensor->strides[d - 1], tensor->strides[d]))
            return false;
    return true;
}

mf_memory_format mf_meta_suggest_format(const mf_fake_tensor *tensor) {
    if (tensor->rank != 4 && tensor->rank != 5)
        return MF_CONTIGUOUS_FORMAT;
    guard_free_strides(tensor, true);
    if (strides_are_channels_last(tensor))
        return tensor->rank == 4 ? MF_CHANNELS_LAST : MF_CHANNELS_LAST_3D;
    // A permuted tensor can become channels-last if an unbacked size turns out to be 1.
    if (mf_meta_is_unbacked(mf_meta_numel(tensor)) && !has_descending_strides(tensor))
        mf_meta_guard_zero_one_sizes(tensor);
    return MF_CONTIGUOUS_FORMAT;
}

bool mf_meta_same_strides(const mf_fake_tensor *a, const mf_fake_tensor *b) {
    for (int d = 0; d < a->rank && a->rank == b->rank; d++)
        if (!equal(a->strides[d], b->strides[d]))
            return false;
    return a->rank == b->rank;
}

mf_status mf_meta_check_format(mf_meta_call *call, mf_memory_format format, int rank) {
    if (format == MF_PRESERVE_FORMAT)
        return mf_meta_invalid(call, "preserve_format has no layout to preserve here");
    if (format != MF_CONTIGUOUS_FORMAT && rank != rank_of_format(format))
        return mf_meta_invalid(call, "%s needs rank %d, not %d", mf_memory_format_names[format],
                               rank_of_format(format), rank);
    return MF_OK;
}

// Contiguous strides treat a size of 0 as 1. Channels-last strides multiply by the 0.
void mf_meta_restride(mf_fake_tensor *tensor, mf_memory_format format) {
    bool contiguous = format == MF_CONTIGUOUS_FORMAT;
    mf_size stride = mf_int(1);
    for (int step = 0; step < tensor->rank; step++) {
        int d = contiguous ? tensor->rank - 1 - step : channels_last_dim(tensor->rank, step);
        tensor->strides[d] = stride;
        if (step < tensor->rank - 1)
            stride =
                mf_size_mul(stride, contiguous ? at_least_one(tensor->sizes[d]) : tensor->sizes[d]);
    }
}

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
    if (!less(stride, outer))
        return false;
    if (mf_meta_is_unbacked(outer) && !mf_meta_is_unbacked(size) &&
        !divides(mf_size_mul(size, stride), outer))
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
            less(result->sizes[b], result->sizes[a]))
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
            (reordered || !has_descending_strides(operand)))
            mf_meta_guard_zero_one_sizes(result);
}

// Two strides of `operand` are equal if an unbacked size turns out to be 1. The sort then consults
// `other`, which matters if that has a different order.
static void guard_stride_ties(const mf_fake_tensor *operand, const mf_fake_tensor *other) {
    bool may_tie = false;
    for (int d = 0; d < operand->rank; d++)
        may_tie |= mf_meta_is_unbacked(operand->strides[d]);
    if (may_tie && other->rank > 1 &&
        !(has_descending_strides(operand) && has_descending_strides(other)) &&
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
        unchanged = equal(tensor->sizes[d], shape->sizes[d]);
    mf_size stride = mf_int(1);
    for (int d = shape->rank - 1; d >= 0; d--) {
        strides[d] = unchanged ? tensor->strides[d] : stride;
        stride = mf_size_mul(stride, at_least_one(shape->sizes[d]));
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

mf_status mf_meta_expect_contiguous(mf_meta_call *call, const char *name,
                                    const mf_fake_tensor *tensor) {
    if (mf_meta_is_contiguous(tensor))
        return MF_OK;
    mf_meta_guard_layout(tensor);
    return mf_meta_invalid(call, "%s, with strides %s, is not contiguous", name,
                           mf_meta_sizes_text(call, tensor->strides, tensor->rank));
}
