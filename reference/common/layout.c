// Tests and computes strides: contiguity, memory formats, the order of dims, and overlap.
#include "reference/common/layout.h"

static int format_rank(mf_memory_format format) {
    return format == MF_CHANNELS_LAST ? 4 : 5;
}

// Lists the dims of a channels-last format from the innermost outwards: channels, the spatial dims,
// the batch.
static const int *format_order(mf_memory_format format) {
    static const int order_2d[] = {1, 3, 2, 0}, order_3d[] = {1, 4, 3, 2, 0};
    return format == MF_CHANNELS_LAST ? order_2d : order_3d;
}

static const int *row_major_order(int rank) {
    static const int descending[] = {11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    _Static_assert(MF_COUNT(descending) == MF_MAX_RANK, "one entry per dim");
    return descending + MF_MAX_RANK - rank;
}

static bool is_packed_in_order(const mf_tensor *tensor, const int *order) {
    int64_t span = 1;
    for (int i = 0; i < tensor->rank; i++) {
        int d = order[i];
        if (tensor->sizes[d] != 1 && tensor->strides[d] != span)
            return false;
        span = mf_real_size_mul(span, tensor->sizes[d]);
    }
    return true;
}

bool mf_real_is_contiguous(const mf_tensor *tensor) {
    return is_packed_in_order(tensor, row_major_order(tensor->rank)) || mf_real_is_empty(tensor);
}

bool mf_real_is_in_format(const mf_tensor *tensor, mf_memory_format format) {
    if (format < MF_CHANNELS_LAST)
        return mf_real_is_contiguous(tensor);
    return tensor->rank == format_rank(format) && is_packed_in_order(tensor, format_order(format));
}

bool mf_real_is_dense(const mf_tensor *tensor) {
    // Finds the dim of stride 1, then the dim whose stride is the span of those found, and so on.
    int64_t span = 1, numel = mf_real_numel(tensor);
    while (span < numel) {
        int d = tensor->rank - 1;
        while (d >= 0 && (tensor->sizes[d] == 1 || tensor->strides[d] != span))
            d--;
        if (d < 0)
            return false;
        span *= tensor->sizes[d];
    }
    return true;
}

// Models c10::is_channels_last_strides_2d and its 3D counterpart.
static bool has_strides_like(const mf_tensor *tensor, mf_memory_format format) {
    if (tensor->rank != format_rank(format) || mf_real_is_empty(tensor) || !tensor->strides[1])
        return false;
    int64_t span = 0;
    for (int i = 0; i < tensor->rank; i++) {
        int d = format_order(format)[i];
        // With one element per batch item the strides are ambiguous, and ATen picks contiguous.
        if (tensor->strides[d] < span || (d == 0 && span == tensor->strides[1]))
            return false;
        span = mf_real_size_mul(tensor->strides[d], tensor->sizes[d]);
    }
    return true;
}

mf_memory_format mf_real_suggested_format(const mf_tensor *tensor) {
    mf_memory_format format = tensor->rank == 4 ? MF_CHANNELS_LAST : MF_CHANNELS_LAST_3D;
    return has_strides_like(tensor, format) ? format : MF_CONTIGUOUS_FORMAT;
}

// Sets dense strides in `order`, counting each size as at least `min_size`. If that is 0, the dims
// outside an empty dim get stride 0.
static void pack(mf_tensor *tensor, const int *order, int64_t min_size) {
    int64_t span = 1;
    for (int i = 0; i < tensor->rank; i++) {
        tensor->strides[order[i]] = span;
        span = mf_real_size_mul(span, mf_max(tensor->sizes[order[i]], min_size));
    }
}

void mf_real_lay_out_contiguous(mf_tensor *tensor) {
    pack(tensor, row_major_order(tensor->rank), 1);
}

void mf_real_lay_out_in_order(mf_tensor *tensor, const int *order) {
    bool is_row_major = true;
    for (int i = 0; i < tensor->rank; i++)
        is_row_major &= order[i] == tensor->rank - 1 - i;
    pack(tensor, order, is_row_major);
}

void mf_real_lay_out_in_format(mf_tensor *tensor, mf_memory_format format) {
    if (format == MF_CONTIGUOUS_FORMAT)
        mf_real_lay_out_contiguous(tensor);
    else
        mf_real_lay_out_in_order(tensor, format_order(format));
}

mf_status mf_real_lay_out(mf_frame *frame, mf_tensor *tensor, mf_memory_format format) {
    MF_REAL_CHECK(frame, format != MF_PRESERVE_FORMAT, "there is no memory format to preserve");
    MF_REAL_CHECK(frame, format == MF_CONTIGUOUS_FORMAT || tensor->rank == format_rank(format),
                  "%s needs rank %d, not %d", mf_memory_format_names[format], format_rank(format),
                  tensor->rank);
    mf_real_lay_out_in_format(tensor, format);
    return MF_OK;
}

void mf_real_infer_dense_strides(mf_tensor *tensor) {
    int order[MF_MAX_RANK];
    mf_real_order_dims(tensor, 1, order);
    pack(tensor, order, 1);
}

typedef enum dim_comparison { AMBIGUOUS, KEEP_ORDER, SWAP } dim_comparison;

// Says whether dim `inner` should swap with dim `outer`. This is the comparison inside
// TensorIterator's reorder_dimensions.
static dim_comparison compare_dims(const mf_tensor *tensors, int count, int inner, int outer) {
    for (const mf_tensor *t = tensors; t < tensors + count; t++) {
        if (t->strides[inner] == 0 || t->strides[outer] == 0)
            continue;
        if (t->strides[inner] != t->strides[outer])
            return t->strides[inner] < t->strides[outer] ? KEEP_ORDER : SWAP;
        if (t->sizes[inner] > t->sizes[outer])
            return SWAP;
    }
    return AMBIGUOUS;
}

void mf_real_order_dims(const mf_tensor *tensors, int count, int *order) {
    // The comparison is not a total order, so this must be the same insertion sort as ATen's. Each
    // dim, from the last, moves inwards by swaps, and skips the dims for which the comparison is
    // ambiguous.
    int rank = tensors[0].rank;
    for (int placed = 0; placed < rank; placed++) {
        int dim = rank - 1 - placed, place = placed;
        for (int other = placed - 1; other >= 0; other--) {
            dim_comparison comparison = compare_dims(tensors, count, order[other], dim);
            if (comparison == KEEP_ORDER)
                break;
            if (comparison == SWAP) {
                order[place] = order[other];
                place = other;
            }
        }
        order[place] = dim;
    }
}

bool mf_real_has_internal_overlap(const mf_tensor *tensor) {
    for (int d = 0; d < tensor->rank; d++) {
        if (tensor->strides[d] == 0 && tensor->sizes[d] > 1)
            return !mf_real_is_empty(tensor);
    }
    return false;
}

mf_status mf_real_check_no_internal_overlap(mf_frame *frame, const mf_tensor *out) {
    MF_REAL_CHECK(frame, !mf_real_has_internal_overlap(out),
                  "the destination repeats elements: it has sizes %s and strides %s",
                  mf_real_show_shape(frame, out),
                  mf_real_show_sizes(frame, out->rank, out->strides));
    return MF_OK;
}

typedef enum overlap { NOT_DETECTED, PARTIAL, FULL } overlap;

// Models at::get_overlap_status. NOT_DETECTED covers both its `No` and its `TooHard`.
static overlap overlap_of(const mf_tensor *a, const mf_tensor *b) {
    if (a == b)
        return FULL;
    if (a->storage != b->storage || mf_real_is_empty(a) || mf_real_is_empty(b) ||
        !mf_real_is_dense(a) || !mf_real_is_dense(b))
        return NOT_DETECTED;
    int64_t a_start = a->offset * mf_dtypes[a->dtype].size, a_end = mf_real_extent(a);
    int64_t b_start = b->offset * mf_dtypes[b->dtype].size, b_end = mf_real_extent(b);
    if (a_end <= b_start || b_end <= a_start)
        return NOT_DETECTED;
    bool same_strides = a->rank == b->rank && mf_real_same_sizes(a->rank, a->strides, b->strides);
    return a_start == b_start && a_end == b_end && same_strides ? FULL : PARTIAL;
}

mf_status mf_real_check_no_partial_overlap(mf_frame *frame, const mf_tensor *out,
                                           const mf_tensor *input) {
    MF_REAL_CHECK(frame, overlap_of(out, input) != PARTIAL,
                  "the destination partly overlaps an input");
    return MF_OK;
}

mf_status mf_real_check_no_overlap(mf_frame *frame, const mf_tensor *out, const mf_tensor *input) {
    MF_REAL_CHECK(frame, overlap_of(out, input) == NOT_DETECTED,
                  "the destination overlaps an input");
    return MF_OK;
}
