#include "reference/common/walk.h"

// A step along a dim also rewinds the dims inside it. Offsets wrap, because a walk over the outer
// dims of an empty tensor may meet any strides; such offsets are never read from.
static void plan_steps(mf_real_walk *walk, int i) {
    const mf_tensor *leader = walk->tensors[0], *tensor = walk->tensors[i];
    int64_t rewind = 0;
    for (int d = leader->rank - 1, own = tensor->rank - 1; d >= 0; d--, own--) {
        int64_t stride = own >= 0 && tensor->sizes[own] != 1 ? tensor->strides[own] : 0;
        walk->steps[d][i] = mf_real_wrapping_add(stride, rewind);
        rewind = mf_real_wrapping_add(rewind, mf_real_wrapping_mul(stride, 1 - leader->sizes[d]));
    }
}

mf_real_walk *mf_real_walk_start(mf_real_walk *walk, const mf_tensor *const *tensors) {
    walk->position = 0;
    walk->numel = mf_real_numel(tensors[0]);
    memset(walk->index, 0, sizeof walk->index);
    for (walk->count = 0; tensors[walk->count]; walk->count++) {
        walk->tensors[walk->count] = tensors[walk->count];
        walk->offsets[walk->count] = tensors[walk->count]->offset;
        plan_steps(walk, walk->count);
    }
    return walk;
}
