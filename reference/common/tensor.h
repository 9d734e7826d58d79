// Making, resizing and addressing tensors, within the limits on memory.
//
// Every tensor has sizes, strides and an offset of at least 0 and a countable number of elements,
// and lies inside its storage. An empty one may have any such strides and offset.
#pragma once

#include "reference/common/number.h"

static inline mf_real_shape mf_real_shape_of(const mf_tensor *tensor) {
    mf_real_shape shape;
    shape.rank = tensor->rank;
    memcpy(shape.sizes, tensor->sizes, sizeof shape.sizes);
    return shape;
}

static inline bool mf_real_same_sizes(int rank, const int64_t *a, const int64_t *b) {
    for (int d = 0; d < rank; d++) {
        if (a[d] != b[d])
            return false;
    }
    return true;
}

static inline bool mf_real_has_shape(const mf_tensor *tensor, const mf_real_shape *shape) {
    return tensor->rank == shape->rank &&
           mf_real_same_sizes(shape->rank, tensor->sizes, shape->sizes);
}

static inline bool mf_real_same_shape(const mf_tensor *a, const mf_tensor *b) {
    return a->rank == b->rank && mf_real_same_sizes(a->rank, a->sizes, b->sizes);
}

static inline bool mf_real_is_same_view(const mf_tensor *a, const mf_tensor *b) {
    return a->storage == b->storage && a->dtype == b->dtype && a->offset == b->offset &&
           mf_real_same_shape(a, b) && mf_real_same_sizes(a->rank, a->strides, b->strides);
}

// The product of sizes; -1 if one is negative, or if it overflows on the way.
static inline int64_t mf_real_count(int rank, const int64_t *sizes) {
    int64_t count = 1;
    for (int d = 0; d < rank; d++)
        count = mf_real_size_mul(count, sizes[d]);
    return count;
}

static inline int64_t mf_real_numel(const mf_tensor *tensor) {
    int64_t numel = 1;
    for (int d = 0; d < tensor->rank; d++)
        numel = mf_real_wrapping_mul(numel, tensor->sizes[d]); // only wraps on the way to a 0
    return numel;
}

static inline bool mf_real_is_empty(const mf_tensor *tensor) {
    return mf_real_numel(tensor) == 0;
}

// The size of a wrapped dim, where rank 0 counts as one element along dim 0.
static inline int64_t mf_real_size(const mf_tensor *tensor, int dim) {
    return tensor->rank ? tensor->sizes[dim] : 1;
}

// These three address the storage: `offset` includes the tensor's own.
static inline void *mf_real_address(const mf_tensor *tensor, int64_t offset) {
    return tensor->storage->data + offset * mf_dtypes[tensor->dtype].size;
}

static inline mf_scalar mf_real_load(const mf_tensor *tensor, int64_t offset) {
    return mf_load(tensor->dtype, mf_real_address(tensor, offset));
}

static inline void mf_real_store(const mf_tensor *tensor, int64_t offset, mf_scalar value) {
    mf_store(tensor->dtype, mf_real_address(tensor, offset), value);
}

// Element `i` of a tensor of rank 1, or the only element of one of rank 0.
static inline mf_scalar mf_real_item(const mf_tensor *vector, int64_t i) {
    return mf_real_load(vector, vector->offset + (i ? i * vector->strides[0] : 0));
}

static inline void mf_real_set_item(const mf_tensor *vector, int64_t i, mf_scalar value) {
    mf_real_store(vector, vector->offset + (i ? i * vector->strides[0] : 0), value);
}

// Each of these returns MF_TOO_LARGE past a limit.
mf_status mf_real_too_large(mf_frame *frame, const char *what, int64_t limit);
mf_status mf_real_check_rank_limit(mf_frame *frame, int rank);
// Limits the elements of a tensor, or the iterations of a loop. A count of -1 means an overflow,
// and is refused too.
mf_status mf_real_check_elements(mf_frame *frame, int64_t count);
// Allocates uninitialised working memory. `memory` points to the pointer to set.
mf_status mf_real_scratch(mf_frame *frame, int64_t count, size_t item_size, void *memory);

// Refuses negative sizes, strides and offsets, which is also how an overflow shows.
mf_status mf_real_check_geometry(mf_frame *frame, const mf_tensor *tensor);
// Returns the bytes of storage up to the end of the last element, as computeStorageNbytes does: 0
// for an empty tensor, and -1 on overflow.
int64_t mf_real_extent(const mf_tensor *tensor);

// The next four make a tensor in a new zeroed storage. This one takes the dtype, sizes and strides
// of `layout`, at offset 0.
mf_status mf_real_allocate(mf_frame *frame, const mf_tensor *layout, mf_tensor **result);
// The result is contiguous.
mf_status mf_real_new(mf_frame *frame, mf_dtype dtype, mf_real_shape shape, mf_tensor **result);
mf_status mf_real_new_in_format(mf_frame *frame, mf_dtype dtype, mf_real_shape shape,
                                mf_memory_format format, mf_tensor **result);
// Models `empty_like`. MF_PRESERVE_FORMAT keeps the strides of a dense `model`, and otherwise only
// the order of its dims.
mf_status mf_real_new_like(mf_frame *frame, const mf_tensor *model, mf_dtype dtype,
                           mf_memory_format format, mf_tensor **result);

// Gives `tensor` the sizes and strides of `layout` at its old offset, and grows its storage.
mf_status mf_real_restride(mf_frame *frame, mf_tensor *tensor, const mf_tensor *layout);
// Models `resize_`: a tensor that has this shape keeps its strides, and any other becomes
// contiguous.
mf_status mf_real_resize(mf_frame *frame, mf_tensor *tensor, mf_real_shape shape);

// A descriptor with no storage, whose strides are yet to be set.
static inline mf_tensor mf_real_describe(mf_dtype dtype, const mf_real_shape *shape) {
    mf_tensor tensor = {.dtype = dtype, .rank = shape->rank};
    memcpy(tensor.sizes, shape->sizes, sizeof tensor.sizes);
    return tensor;
}
