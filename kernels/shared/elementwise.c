// The result of an op that broadcasts its operands and works element by element.
#include "kernels/shared/elementwise.h"

#include "kernels/kernel.h"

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

static bool all_are(mf_memory_format format, const mf_fake_tensor *const *operands, int count) {
    for (int i = 0; i < count; i++)
        if (!mf_meta_is_contiguous_as(operands[i], format))
            return false;
    return true;
}

static bool all_are_dense_alike(const mf_fake_tensor *const *operands, int count) {
    for (int i = 1; i < count; i++)
        if (!mf_meta_same_strides(operands[0], operands[i]))
            return false;
    return mf_meta_is_dense(operands[0]);
}

// Operands of one shape and one dense layout pass it on. Otherwise they vote on the order of dims.
static void lay_out(mf_fake_tensor *result, const mf_fake_tensor *const *operands, int count) {
    bool alike = all_have_shape(operands, count, result);
    if (result->rank < 2 || (alike && all_are(MF_CONTIGUOUS_FORMAT, operands, count)))
        mf_meta_lay_out(result, MF_CONTIGUOUS_FORMAT);
    else if (alike && all_are(MF_CHANNELS_LAST, operands, count))
        mf_meta_lay_out(result, MF_CHANNELS_LAST);
    else if (alike && all_are_dense_alike(operands, count))
        memcpy(result->strides, operands[0]->strides, (size_t)result->rank * sizeof(mf_size));
    else
        mf_meta_lay_out_after(result, operands, count);
}

static mf_fake_tensor *new_result(mf_meta_call *call, const mf_meta_elementwise *map,
                                  const mf_meta_shape *shape) {
    const mf_fake_tensor *converted[MF_META_MAX_OPERANDS];
    for (int i = 0; i < map->count; i++) {
        const mf_fake_tensor *operand = map->operands[i];
        bool as_it_is = map->unconverted || operand->rank == 0;
        converted[i] = as_it_is ? operand : mf_meta_cast(call, operand, map->compute);
    }
    mf_fake_tensor *result = mf_meta_draft(call, map->result, shape->sizes, shape->rank);
    lay_out(result, converted, map->count);
    return mf_meta_allocate(call, result);
}

static mf_status check_out(mf_meta_call *call, const mf_meta_elementwise *map,
                           const mf_fake_tensor *out) {
    if (map->casting != MF_META_ANY_CAST && out->dtype != map->result &&
        (map->casting == MF_META_NO_CAST || !mf_meta_can_cast(map->result, out->dtype)))
        return mf_meta_invalid(call, "a result of dtype %s cannot be written to %s",
                               mf_dtypes[map->result].name, mf_dtypes[out->dtype].name);
    if (map->may_overlap)
        return MF_OK;
    for (int i = 0; i < map->count; i++)
        MF_TRY(mf_meta_check_no_partial_overlap(call, out, map->operands[i]));
    return mf_meta_check_no_self_overlap(call, out);
}

static bool is_operand(const mf_meta_elementwise *map, const mf_fake_tensor *tensor) {
    for (int i = 0; i < map->count; i++)
        if (map->operands[i] == tensor)
            return true;
    return false;
}

mf_status mf_meta_map_into(mf_meta_call *call, const mf_meta_elementwise *map, mf_fake_tensor *out,
                           mf_fake_tensor **result) {
    *result = out;
    if (out)
        MF_TRY(check_out(call, map, out));
    if (out && is_operand(map, out)) { // it is read too, so it cannot be resized
        for (int i = 0; i < map->count; i++)
            MF_TRY(mf_meta_expect_expandable(call, "an operand", map->operands[i],
                                             mf_meta_shape_of(out)));
        return MF_OK;
    }
    mf_meta_shape shape = mf_meta_shape_of(map->operands[0]);
    for (int i = 1; i < map->count; i++)
        MF_TRY(mf_meta_broadcast(call, &shape, map->operands[i]->sizes, map->operands[i]->rank));
    if (!out)
        *result = new_result(call, map, &shape);
    else if (!mf_meta_has_shape(out, shape.sizes, shape.rank))
        mf_meta_resize_like(out, new_result(call, map, &shape));
    return MF_OK;
}

mf_status mf_meta_return_map(mf_meta_call *call, const mf_meta_elementwise *map) {
    mf_fake_tensor *result;
    MF_TRY(mf_meta_map_into(call, map, call->out, &result));
    return mf_meta_return(call, result);
}

mf_fake_tensor *mf_meta_unary(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *a) {
    mf_meta_shape shape = mf_meta_shape_of(a);
    return new_result(call, &(mf_meta_elementwise){&a, 1, dtype, dtype}, &shape);
}

mf_status mf_meta_binary(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *a,
                         const mf_fake_tensor *b, mf_fake_tensor **result) {
    const mf_fake_tensor *operands[] = {a, b};
    return mf_meta_map_into(call, &(mf_meta_elementwise){operands, 2, dtype, dtype}, NULL, result);
}
