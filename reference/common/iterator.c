// Sets up an iterator over the elements of several tensors.
#include "reference/common/iterator.h"

// Computes how the offset of tensor `i` changes with a step along each dim, which also rewinds the
// dims inside it. Offsets wrap around, because the outer dims of an empty tensor may have any
// strides. Such offsets are never read from.
static void plan_steps(mf_real_iterator *iterator, int i) {
    const mf_tensor *first = iterator->tensors[0], *tensor = iterator->tensors[i];
    int64_t rewind = 0;
    for (int d = first->rank - 1; d >= 0; d--) {
        int64_t stride = mf_real_broadcast_stride(tensor, first, d);
        iterator->steps[d][i] = mf_real_wrapping_add(stride, rewind);
        rewind = mf_real_wrapping_add(rewind, mf_real_wrapping_mul(stride, 1 - first->sizes[d]));
    }
}

mf_real_iterator *mf_real_iterator_start(mf_real_iterator *iterator,
                                         const mf_tensor *const *tensors) {
    iterator->position = 0;
    iterator->numel = mf_real_numel(tensors[0]);
    memset(iterator->index, 0, sizeof iterator->index);
    for (iterator->count = 0; tensors[iterator->count]; iterator->count++) {
        iterator->tensors[iterator->count] = tensors[iterator->count];
        iterator->offsets[iterator->count] = tensors[iterator->count]->offset;
        plan_steps(iterator, iterator->count);
    }
    return iterator;
}
