// The `reduction` argument of a loss.
#pragma once

#include "reference/reduction/reduce_all.h"

// The values are those of at::Reduction.
enum { NONE, MEAN, SUM };

// Models apply_loss_reduction, which treats any value other than mean and sum as none.
static inline mf_status mf_real_return_reduced(mf_frame *frame, mf_tensor *losses,
                                               int64_t reduction) {
    if (reduction == MEAN || reduction == SUM)
        MF_TRY(mf_real_reduce_all(frame, losses, reduction == MEAN, &losses));
    return mf_real_return(frame, losses);
}

// Does the same for the ops in which eager writes the reduced loss into the storage of `losses`.
static inline mf_status mf_real_return_reduced_in_place(mf_frame *frame, mf_tensor *losses,
                                                        int64_t reduction) {
    if (reduction == MEAN || reduction == SUM) {
        mf_tensor *total;
        MF_TRY(mf_real_reduce_all(frame, losses, reduction == MEAN, &total));
        MF_TRY(mf_real_resize(frame, losses, mf_real_shape_of(total)));
        mf_real_copy(losses, total);
    }
    return mf_real_return(frame, losses);
}
