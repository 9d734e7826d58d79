// Visits the elements of several tensors together, in row-major order.
//
//     MF_REAL_EACH(at, out, input) {
//         mf_real_put(at, 0, mf_real_get(at, 1));
//     }
#pragma once

#include "reference/common/tensor.h"

enum { MF_REAL_MAX_ITERATED = 6 };

typedef struct mf_real_iterator {
    int64_t position, numel; // `position` counts elements in row-major order
    int64_t index[MF_MAX_RANK];
    int64_t offsets[MF_REAL_MAX_ITERATED]; // of the current element, in each tensor's storage
    const mf_tensor *tensors[MF_REAL_MAX_ITERATED];
    int count;
    int64_t steps[MF_MAX_RANK][MF_REAL_MAX_ITERATED];
} mf_real_iterator;

// The stride of `tensor` along a dim of `target`, to which it broadcasts.
static inline int64_t mf_real_broadcast_stride(const mf_tensor *tensor, const mf_tensor *target,
                                               int dim) {
    int own = dim + tensor->rank - target->rank;
    return own >= 0 && tensor->sizes[own] != 1 ? tensor->strides[own] : 0;
}

// The first tensor gives the shape, and the others must broadcast to it. The list ends at a NULL.
mf_real_iterator *mf_real_iterator_start(mf_real_iterator *iterator,
                                         const mf_tensor *const *tensors);

#define MF_REAL_EACH(at, ...)                                                                      \
    for (mf_real_iterator at##_state,                                                              \
         *(at) = mf_real_iterator_start(&at##_state, (const mf_tensor *[]){__VA_ARGS__, NULL});    \
         (at)->position < (at)->numel; mf_real_iterator_step(at))

static inline void mf_real_iterator_step(mf_real_iterator *iterator) {
    if (++iterator->position == iterator->numel)
        return;
    int d = iterator->tensors[0]->rank - 1;
    while (++iterator->index[d] == iterator->tensors[0]->sizes[d])
        iterator->index[d--] = 0;
    for (int i = 0; i < iterator->count; i++)
        iterator->offsets[i] = mf_real_wrapping_add(iterator->offsets[i], iterator->steps[d][i]);
}

// Reads the current element of the iterator's tensor number `i`.
static inline mf_scalar mf_real_get(const mf_real_iterator *iterator, int i) {
    return mf_real_load(iterator->tensors[i], iterator->offsets[i]);
}

static inline void mf_real_put(const mf_real_iterator *iterator, int i, mf_scalar value) {
    mf_real_store(iterator->tensors[i], iterator->offsets[i], value);
}
