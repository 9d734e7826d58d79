// The last step of an elementwise loss.
#pragma once

#include "reference/loss/reduction.h"
#include "reference/reduction/reduce_all.h"

// Models apply_loss_reduction, which treats any value other than mean and sum as none.
static inline mf_status mf_real_return_reduced(mf_frame *frame, mf_tensor *losses,
                                               int64_t reduction) {
    if (reduction == MEAN || reduction == SUM)
        MF_TRY(mf_real_reduce_all(frame, losses, reduction == MEAN, &losses));
    return mf_real_return(frame, losses);
}
