// Writing to an existing tensor: the overlaps that eager refuses, resizing, and copying in.
#include "kernels/shared/writes.h"

#include "kernels/shared/dtypes.h"
#include "kernels/shared/layout.h"
#include "kernels/shared/tensors.h"

// Returns a dim with stride 0 and a size above 1, or -1 if there is none or the tensor is empty.
static int expanded_dim(const mf_fake_tensor *tensor) {
    for (int d = 0; d < tensor->rank; d++)
        if (mf_meta_is_zero(tensor->strides[d]) && mf_decide(mf_gt(tensor->sizes[d], mf_int(1))))
            return mf_meta_decide_empty(tensor) ? -1 : d;
    return -1;
}

bool mf_meta_overlaps_itself(const mf_fake_tensor *tensor) {
    mf_meta_guard_zero_strides(tensor);
    return expanded_dim(tensor) >= 0;
}

// Adds a runtime assertion that no unbacked stride makes the tensor overlap itself. A stride that
// divides the number of elements needs none, since it is 0 only if the tensor is empty. Any other
// came from an argument, as in `as_strided`.
static void require_nonzero_strides(const mf_fake_tensor *tensor) {
    for (int d = 0; d < tensor->rank; d++) {
        mf_size stride = tensor->strides[d];
        if (!mf_meta_is_unbacked(stride) || mf_known(mf_ne(stride, mf_int(0))))
            continue;
        mf_size numel = mf_meta_numel(tensor);
        if (!mf_size_same(mf_size_mul(mf_size_div(numel, stride), stride), numel))
            mf_meta_require_none_if_zero(
                stride, mf_size_min(numel, mf_size_sub(tensor->sizes[d], mf_int(1))));
    }
}

mf_status mf_meta_check_no_self_overlap(mf_meta_call *call, const mf_fake_tensor *written) {
    require_nonzero_strides(written);
    int dim = expanded_dim(written);
    if (dim >= 0)
        return mf_meta_invalid(call, "the written tensor has size %s and stride 0 at dim %d",
                               mf_meta_size_text(call, written->sizes[dim]), dim);
    return MF_OK;
}

static mf_size in_bytes(const mf_fake_tensor *tensor, mf_size elements) {
    return mf_size_mul(elements, mf_int(mf_dtypes[tensor->dtype].size));
}

static mf_size first_byte(const mf_fake_tensor *tensor) {
    return in_bytes(tensor, tensor->offset);
}

// The tensor must be dense.
static mf_size end_byte(const mf_fake_tensor *tensor) {
    return in_bytes(tensor, mf_size_add(tensor->offset, mf_meta_numel(tensor)));
}

// As mf_meta_is_dense, but makes the call data-dependent if only data can tell whether the tensor
// has gaps.
static bool guard_is_dense(const mf_fake_tensor *tensor) {
    if (mf_meta_is_dense(tensor))
        return true;
    mf_size extent = mf_meta_required_bytes(tensor);
    if (mf_meta_is_unbacked(extent))
        mf_decide(mf_eq(extent, end_byte(tensor)));
    return false;
}

// As mf_meta_same_strides, but makes the call data-dependent if only data can tell.
static bool guard_same_strides(const mf_fake_tensor *a, const mf_fake_tensor *b) {
    for (int d = 0; d < a->rank && a->rank == b->rank; d++)
        if (!mf_decide(mf_eq(a->strides[d], b->strides[d])))
            return false;
    return a->rank == b->rank;
}

typedef enum overlap { NONE_OR_TOO_HARD, PARTIAL, FULL } overlap;

// Models at::get_overlap_status, which finds the answer "too hard" unless both tensors are dense.
static overlap overlap_of(const mf_fake_tensor *a, const mf_fake_tensor *b) {
    if (a == b)
        return FULL;
    if (a->storage != b->storage || mf_meta_is_empty(a) || mf_meta_is_empty(b))
        return NONE_OR_TOO_HARD;
    mf_meta_guard_layout(a);
    mf_meta_guard_layout(b);
    if (!guard_is_dense(a) || !guard_is_dense(b) || mf_decide(mf_le(end_byte(a), first_byte(b))) ||
        mf_decide(mf_le(end_byte(b), first_byte(a))))
        return NONE_OR_TOO_HARD;
    bool same = mf_decide(mf_eq(first_byte(a), first_byte(b))) &&
                mf_decide(mf_eq(end_byte(a), end_byte(b))) && guard_same_strides(a, b);
    return same ? FULL : PARTIAL;
}

mf_status mf_meta_check_no_partial_overlap(mf_meta_call *call, const mf_fake_tensor *written,
                                           const mf_fake_tensor *read) {
    if (overlap_of(written, read) == PARTIAL)
        return mf_meta_invalid(call, "the written tensor partly overlaps an input");
    return MF_OK;
}

mf_status mf_meta_check_no_overlap(mf_meta_call *call, const mf_fake_tensor *written,
                                   const mf_fake_tensor *read) {
    if (overlap_of(written, read) != NONE_OR_TOO_HARD)
        return mf_meta_invalid(call, "the written tensor overlaps an input");
    return MF_OK;
}

void mf_meta_grow_storage(const mf_fake_tensor *tensor) {
    mf_size needed = mf_size_mul(mf_size_min(mf_meta_numel(tensor), mf_int(1)), end_byte(tensor));
    tensor->storage->nbytes = mf_size_max(tensor->storage->nbytes, needed);
}

bool mf_meta_resize(mf_fake_tensor *tensor, const mf_size *sizes, int rank) {
    if (mf_meta_has_shape(tensor, sizes, rank))
        return false;
    tensor->rank = rank;
    for (int d = 0; d < rank; d++)
        tensor->sizes[d] = sizes[d];
    mf_meta_restride(tensor, MF_CONTIGUOUS_FORMAT);
    mf_meta_grow_storage(tensor);
    return true;
}

void mf_meta_resize_like(mf_fake_tensor *out, const mf_fake_tensor *result) {
    if (mf_meta_resize(out, result->sizes, result->rank))
        memcpy(out->strides, result->strides, (size_t)result->rank * sizeof(mf_size));
}

mf_status mf_meta_return_or_resize_out(mf_meta_call *call, mf_fake_tensor *result) {
    if (!call->out)
        return mf_meta_return(call, result);
    MF_TRY(mf_meta_expect_dtype(call, call->in_place ? "self" : "out", call->out, result->dtype));
    if (call->in_place)
        MF_TRY(mf_meta_expect_shape(call, "self", call->out, mf_meta_shape_of(result)));
    else
        mf_meta_resize_like(call->out, result);
    return mf_meta_return(call, call->out);
}

static bool is_same_view(const mf_fake_tensor *a, const mf_fake_tensor *b) {
    return a->storage == b->storage && a->dtype == b->dtype &&
           mf_meta_has_shape(a, b->sizes, b->rank) && guard_same_strides(a, b) &&
           mf_decide(mf_eq(a->offset, b->offset));
}

mf_status mf_meta_check_copy(mf_meta_call *call, const mf_fake_tensor *destination,
                             const mf_fake_tensor *source) {
    if (is_same_view(destination, source))
        return MF_OK;
    MF_TRY(mf_meta_check_no_self_overlap(call, destination));
    MF_TRY(mf_meta_check_no_partial_overlap(call, destination, source));
    return mf_meta_expect_expandable(call, "the source", source, mf_meta_shape_of(destination));
}
