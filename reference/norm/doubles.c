// Converts between tensors and arrays of doubles, and computes the softmax of such an array.
#include "reference/norm/doubles.h"

// Views an array as a contiguous tensor of the model's shape. `storage` is set up for it.
static mf_tensor as_tensor(double *doubles, const mf_tensor *model, mf_storage *storage) {
    mf_real_shape shape = mf_real_shape_of(model);
    mf_tensor tensor = mf_real_describe(MF_F64, &shape);
    mf_real_lay_out_contiguous(&tensor);
    *storage = (mf_storage){(unsigned char *)doubles, mf_real_extent(&tensor)};
    tensor.storage = storage;
    return tensor;
}

mf_status mf_real_read_doubles(mf_frame *frame, const mf_tensor *tensor, int64_t count,
                               double absent, double **doubles) {
    MF_TRY(mf_real_check_elements(frame, count));
    int64_t room = tensor ? mf_max(count, mf_real_numel(tensor)) : count;
    MF_TRY(mf_real_scratch(frame, room, sizeof **doubles, doubles));
    if (!tensor) {
        for (int64_t i = 0; i < count; i++)
            (*doubles)[i] = absent;
        return MF_OK;
    }
    MF_REAL_CHECK_DEFINED(frame, mf_real_numel(tensor) >= count,
                          "an operand with too few elements");
    mf_storage storage;
    mf_tensor array = as_tensor(*doubles, tensor, &storage);
    mf_real_copy(&array, tensor);
    return MF_OK;
}

void mf_real_write_doubles(const mf_tensor *tensor, const double *doubles) {
    if (!tensor)
        return;
    mf_storage storage;
    mf_tensor array = as_tensor((double *)doubles, tensor, &storage);
    mf_real_copy(tensor, &array);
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
