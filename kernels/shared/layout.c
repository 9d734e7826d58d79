// Memory formats: which one a tensor has, and the strides that each gives a new tensor.
#include "kernels/shared/layout.h"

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
            !mf_meta_is_equal(tensor->strides[d], expected))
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

bool mf_meta_decide_contiguous(const mf_fake_tensor *tensor, mf_memory_format format) {
    if (mf_meta_is_contiguous_as(tensor, format))
        return true;
    mf_meta_guard_layout(tensor);
    return false;
}

// Returns a dim among `dims` with this stride, or -1. It prefers one that needs no guard.
static int find_stride(const mf_fake_tensor *tensor, mf_meta_dims dims, mf_size stride) {
    for (int d = tensor->rank - 1; d >= 0; d--)
        if (mf_meta_has_dim(dims, d) && mf_known(mf_eq(tensor->strides[d], stride)))
            return d;
    for (int d = tensor->rank - 1; d >= 0; d--)
        if (mf_meta_has_dim(dims, d) && mf_meta_is_equal(tensor->strides[d], stride))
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
        if (mf_meta_is_less(tensor->strides[d], span))
            return false;
        // Sizes [N, 1, 1, 1] with equal strides fit both formats, and ATen picks contiguous.
        if (d == 0 && mf_decide(mf_eq(span, tensor->strides[1])))
            return false;
        span = mf_size_mul(tensor->strides[d], tensor->sizes[d]);
    }
    return true;
}

mf_memory_format mf_meta_suggest_format(const mf_fake_tensor *tensor) {
    if (tensor->rank != 4 && tensor->rank != 5)
        return MF_CONTIGUOUS_FORMAT;
    mf_meta_guard_zero_one_strides(tensor);
    if (strides_are_channels_last(tensor))
        return tensor->rank == 4 ? MF_CHANNELS_LAST : MF_CHANNELS_LAST_3D;
    // A permuted tensor can become channels-last if an unbacked size turns out to be 1.
    if (mf_meta_is_unbacked(mf_meta_numel(tensor)) && !mf_meta_has_descending_strides(tensor))
        mf_meta_guard_zero_one_sizes(tensor);
    return MF_CONTIGUOUS_FORMAT;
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
            stride = mf_size_mul(stride, contiguous ? mf_meta_at_least_one(tensor->sizes[d])
                                                    : tensor->sizes[d]);
    }
}

mf_status mf_meta_expect_contiguous(mf_meta_call *call, const char *name,
                                    const mf_fake_tensor *tensor) {
    if (mf_meta_decide_contiguous(tensor, MF_CONTIGUOUS_FORMAT))
        return MF_OK;
    return mf_meta_invalid(call, "%s, with strides %s, is not contiguous", name,
                           mf_meta_sizes_text(call, tensor->strides, tensor->rank));
}
