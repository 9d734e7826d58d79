// Converts between tensors and arrays of doubles, and computes the softmax of such an array.
#include "reference/norm/doubles.h"

mf_status mf_real_read_doubles(mf_frame *frame, const mf_tensor *tensor, int64_t count,
                               double absent, double **doubles) {
    MF_TRY(mf_real_check_elements(frame, count));
    MF_TRY(mf_real_scratch(frame, count, sizeof **doubles, doubles));
    if (!tensor) {
        for (int64_t i = 0; i < count; i++)
            (*doubles)[i] = absent;
        return MF_OK;
    }
    MF_REAL_CHECK_DEFINED(frame, mf_real_numel(tensor) >= count,
                          "an operand with too few elements");
    MF_REAL_EACH(at, tensor) {
        if (at->position < count)
            (*doubles)[at->position] = mf_scalar_to_real(mf_real_get(at, 0));
    }
    return MF_OK;
}

void mf_real_write_doubles(const mf_tensor *tensor, const double *doubles) {
    if (!tensor)
        return;
    MF_REAL_EACH(at, tensor) {
        mf_real_put(at, 0, mf_scalar_real(doubles[at->position]));
    }
}

double mf_real_softmax(double *scores, int64_t count) {
    double largest = -INFINITY, sum = 0;
    for (int64_t i = 0; i < count; i++)
        largest = scores[i] > largest || isnan(scores[i]) ? scores[i] : largest;
    for (int64_t i = 0; i < count; i++)
        sum += scores[i] = exp(scores[i] - largest);
    for (int64_t i = 0; i < count; i++)
        scores[i] /= sum;
    return largest == -INFINITY ? largest : largest + log(sum);
}
