// `prims.fma`, which Inductor's decompositions leave in a graph.
#include "reference/families.h"
#include "reference/pointwise/map.h"

// Eager runs `mul` and then `add`, so the result is rounded twice.
static mf_status multiply_add(mf_frame *frame) {
    mf_tensor *product = NULL, *sum = NULL;
    MF_TRY(mf_real_mul(frame, frame->args[0], frame->args[1], &product));
    MF_TRY(mf_real_add(frame, mf_value_tensor(product), frame->args[2], &sum));
    return mf_real_return(frame, sum);
}

const mf_real_row mf_real_fma_rows[] = {
    {"fma", multiply_add, MF_REAL_TAKES_NUMBERS},
    {NULL},
};
