// Arithmetic on shapes, by value. A shape of rank 0 has the one dim 0, of size 1, as in PyTorch.
#pragma once

#include "harness/generate/draw.h"

// The sizes must not be symbolic.
static inline mf_shape mf_observed_shape(const mf_observed *tensor) {
    mf_shape shape = {.rank = tensor->rank};
    for (int dim = 0; dim < tensor->rank; dim++)
        shape.sizes[dim] = tensor->sizes[dim].value;
    return shape;
}

static inline int64_t mf_shape_at(mf_shape shape, int dim) {
    return dim < shape.rank ? shape.sizes[dim] : 1;
}

// The product of the sizes in [from, to).
static inline int64_t mf_shape_product(mf_shape shape, int from, int to) {
    int64_t product = 1;
    for (int i = from; i < to; i++)
        product *= shape.sizes[i];
    return product;
}

static inline int64_t mf_shape_numel(mf_shape shape) {
    return mf_shape_product(shape, 0, shape.rank);
}

static inline mf_shape mf_shape_with(mf_shape shape, int dim, int64_t size) {
    if (dim < shape.rank)
        shape.sizes[dim] = size;
    return shape;
}

// The dims in [from, to).
static inline mf_shape mf_shape_slice(mf_shape shape, int from, int to) {
    mf_shape result = {0};
    for (int i = from; i < to && i < shape.rank; i++)
        result.sizes[result.rank++] = shape.sizes[i];
    return result;
}

// This and the next two drop what does not fit in the highest rank.
static inline mf_shape mf_shape_append(mf_shape shape, int64_t size) {
    if (shape.rank < MF_MAX_RANK)
        shape.sizes[shape.rank++] = size;
    return shape;
}

static inline mf_shape mf_shape_join(mf_shape front, mf_shape back) {
    for (int i = 0; i < back.rank && front.rank < MF_MAX_RANK; i++)
        front.sizes[front.rank++] = back.sizes[i];
    return front;
}

static inline mf_shape mf_shape_insert(mf_shape shape, int dim, int64_t size) {
    return mf_shape_join(mf_shape_append(mf_shape_slice(shape, 0, dim), size),
                         mf_shape_slice(shape, dim, shape.rank));
}

static inline mf_shape mf_shape_without(mf_shape shape, int dim) {
    return mf_shape_join(mf_shape_slice(shape, 0, dim), mf_shape_slice(shape, dim + 1, shape.rank));
}

// The result of broadcasting two shapes, which must be compatible.
static inline mf_shape mf_shape_broadcast(mf_shape a, mf_shape b) {
    mf_shape result = a.rank >= b.rank ? a : b;
    const mf_shape *shorter = a.rank >= b.rank ? &b : &a;
    for (int i = 0; i < shorter->rank; i++) {
        if (shorter->sizes[i] != 1)
            result.sizes[result.rank - shorter->rank + i] = shorter->sizes[i];
    }
    return result;
}
