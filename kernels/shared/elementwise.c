// A model of TensorIterator: the result of an op that broadcasts its operands and works element by
// element.
#include "kernels/shared/elementwise.h"

#include "kernels/shared/dtypes.h"
#include "kernels/shared/layout.h"
#include "kernels/shared/stride_order.h"
#include "kernels/shared/tensors.h"
#include "kernels/shared/writes.h"

static bool all_have_shape(const mf_fake_tensor *const *operands, int count,
                           const mf_fake_tensor *result) {
    for (int i = 0; i < count; i++)
        if (operands[i]->rank != result->rank)
            return false;
    for (int i = 0; i < count; i++)
        for (int d = 0; d < result->rank; d++)
            if (mf_meta_is_one(operands[i]->sizes[d]) && !mf_meta_is_one(result->sizes[d]))
                return false;
    return true;
}

// Whether an unbacked size could turn out to be 1, and be broadcast.
static bool may_broadcast(const mf_fake_tensor *const *operands, int count,
                          const mf_fake_tensor *result) {
    for (int i = 0; i < count; i++)
        for (int d = 0; d < result->rank; d++)
            if (mf_meta_is_unbacked(operands[i]->sizes[d]) &&
                !mf_known(mf_eq(operands[i]->sizes[d], result->sizes[d])))
                return true;
    return false;
}

static bool all_contiguous_as(mf_memory_format format, const mf_fake_tensor *const *operands,
                              int count) {
    for (int i = 0; i < count; i++)
        if (!mf_meta_is_contiguous_as(operands[i], format))
            return false;
    return true;
}

static bool all_have_descending_strides(const mf_fake_tensor *const *operands, int count) {
    for (int i = 0; i < count; i++)
        if (!mf_meta_has_descending_strides(operands[i]))
            return false;
    return true;
}

// If an operand turns out to be broadcast, the strides of size-1 dims take part in the order too.
static bool gives_contiguous_result(const mf_fake_tensor *const *operands, int count,
                                    const mf_fake_tensor *result) {
    return all_contiguous_as(MF_CONTIGUOUS_FORMAT, operands, count) &&
           (!may_broadcast(operands, count, result) ||
            all_have_descending_strides(operands, count));
}

static bool all_dense_with_same_strides(const mf_fake_tensor *const *operands, int count) {
    for (int i = 1; i < count; i++)
        if (!mf_meta_same_strides(operands[0], operands[i]))
            return false;
    return mf_meta_is_dense(operands[0]);
}

// Operands that share a shape and a dense layout give the result that layout, as in
// TensorIteratorBase::compute_fast_setup_type. Others take the general path, mf_meta_restride_like.
static void set_output_strides(mf_fake_tensor *result, const mf_fake_tensor *const *operands,
                               int count) {
    bool same_shape = all_have_shape(operands, count, result);
    if (result->rank < 2 || (same_shape && gives_contiguous_result(operands, count, result)))
        mf_meta_restride(result, MF_CONTIGUOUS_FORMAT);
    else if (!same_shape || may_broadcast(operands, count, result))
        mf_meta_restride_like(result, operands, count);
    else if (all_contiguous_as(MF_CHANNELS_LAST, operands, count))
        mf_meta_restride(result, MF_CHANNELS_LAST);
    else if (all_dense_with_same_strides(operands, count))
        memcpy(result->strides, operands[0]->strides, (size_t)result->rank * sizeof(mf_size));
    else
        mf_meta_restride_like(result, operands, count);
}

static mf_fake_tensor *new_result(mf_meta_call *call, const mf_meta_elementwise *config,
                                  const mf_meta_shape *shape) {
    const mf_fake_tensor *converted[MF_META_MAX_OPERANDS];
    for (int i = 0; i < config->count; i++) {
        const mf_fake_tensor *operand = config->operands[i];
        bool keeps_dtype = config->unconverted || operand->rank == 0;
        converted[i] = keeps_dtype ? operand : mf_meta_cast(call, operand, config->compute);
    }
    mf_fake_tensor *result =
        mf_meta_new_unallocated(call, config->result, shape->sizes, shape->rank);
    set_output_strides(result, converted, config->count);
    return mf_meta_allocate(call, result);
}

static mf_status check_out(mf_meta_call *call, const mf_meta_elementwise *config,
                           const mf_fake_tensor *out) {
    if (config->casting != MF_META_ANY_CAST && out->dtype != config->result &&
        (config->casting == MF_META_NO_CAST || !mf_meta_can_cast(config->result, out->dtype)))
        return mf_meta_invalid(call, "a result of dtype %s cannot be written to %s",
                               mf_dtypes[config->result].name, mf_dtypes[out->dtype].name);
    if (config->may_overlap)
        return MF_OK;
    for (int i = 0; i < config->count; i++)
        MF_TRY(mf_meta_check_no_partial_overlap(call, out, config->operands[i]));
    return mf_meta_check_no_self_overlap(call, out);
}

static bool is_operand(const mf_meta_elementwise *config, const mf_fake_tensor *tensor) {
    for (int i = 0; i < config->count; i++)
        if (config->operands[i] == tensor)
            return true;
    return false;
}

mf_status mf_meta_elementwise_into(mf_meta_call *call, const mf_meta_elementwise *config,
                                   mf_fake_tensor *out, mf_fake_tensor **result) {
    *result = out;
    if (out)
        MF_TRY(check_out(call, config, out));
    if (out && is_operand(config, out)) { // it is read too, so it cannot be resized
        for (int i = 0; i < config->count; i++)
            MF_TRY(mf_meta_expect_expandable(call, "an operand", config->operands[i],
                                             mf_meta_shape_of(out)));
        return MF_OK;
    }
    mf_meta_shape shape = mf_meta_shape_of(config->operands[0]);
    for (int i = 1; i < config->count; i++)
        MF_TRY(
            mf_meta_broadcast(call, &shape, config->operands[i]->sizes, config->operands[i]->rank));
    if (!out)
        *result = new_result(call, config, &shape);
    else if (!mf_meta_has_shape(out, shape.sizes, shape.rank))
        mf_meta_resize_like(out, new_result(call, config, &shape));
    return MF_OK;
}

mf_status mf_meta_return_elementwise(mf_meta_call *call, const mf_meta_elementwise *config) {
    mf_fake_tensor *result;
    MF_TRY(mf_meta_elementwise_into(call, config, call->out, &result));
    return mf_meta_return(call, result);
}

mf_fake_tensor *mf_meta_unary(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *a) {
    mf_meta_shape shape = mf_meta_shape_of(a);
    return new_result(call, &(mf_meta_elementwise){&a, 1, dtype, dtype}, &shape);
}

mf_status mf_meta_binary(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *a,
                         const mf_fake_tensor *b, mf_fake_tensor **result) {
    const mf_fake_tensor *operands[] = {a, b};
    return mf_meta_elementwise_into(call, &(mf_meta_elementwise){operands, 2, dtype, dtype}, NULL,
                                    result);
}
