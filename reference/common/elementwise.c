// Models how TensorIterator broadcasts its inputs, lays out its output and checks for overlap.
#include "reference/common/elementwise.h"

#include "reference/common/layout.h"

const mf_tensor mf_real_wrapped_number = {0};

mf_status mf_real_broadcast(mf_frame *frame, mf_real_shape *shape, const mf_tensor *tensor) {
    int added = tensor->rank - shape->rank;
    if (added > 0) {
        for (int d = tensor->rank - 1; d >= 0; d--)
            shape->sizes[d] = d < added ? 1 : shape->sizes[d - added];
        shape->rank = tensor->rank;
    }
    for (int own = 0, d = shape->rank - tensor->rank; d < shape->rank; own++, d++) {
        int64_t size = tensor->sizes[own];
        if (shape->sizes[d] == 1)
            shape->sizes[d] = size;
        MF_REAL_CHECK(frame, size == 1 || size == shape->sizes[d],
                      "sizes %" PRId64 " and %" PRId64 " do not broadcast in dim %d",
                      shape->sizes[d], size, d);
    }
    return MF_OK;
}

mf_status mf_real_check_broadcasts_to(mf_frame *frame, const mf_tensor *tensor,
                                      const mf_tensor *target) {
    mf_real_shape shape = mf_real_shape_of(target);
    MF_TRY(mf_real_broadcast(frame, &shape, tensor));
    MF_REAL_CHECK(frame, mf_real_has_shape(target, &shape), "sizes %s do not broadcast to %s",
                  mf_real_show_shape(frame, tensor), mf_real_show_shape(frame, target));
    return MF_OK;
}

static bool all_in_format(const mf_tensor *const *inputs, int count, mf_memory_format format) {
    for (int i = 0; i < count; i++) {
        if (!mf_real_is_in_format(inputs[i], format))
            return false;
    }
    return true;
}

static bool all_same_shape(const mf_tensor *const *inputs, int count) {
    for (int i = 1; i < count; i++) {
        if (!mf_real_same_shape(inputs[0], inputs[i]))
            return false;
    }
    return true;
}

static bool all_same_strides(const mf_tensor *const *inputs, int count) {
    for (int i = 1; i < count; i++) {
        if (!mf_real_same_sizes(inputs[0]->rank, inputs[0]->strides, inputs[i]->strides))
            return false;
    }
    return true;
}

// Broadcasts `tensor` to `target` with strides of 0, as TensorIterator's compute_strides does. Sets
// only the rank, sizes and strides of `view`, which must not point to either of them.
static void broadcast_strides(const mf_tensor *tensor, const mf_tensor *target, mf_tensor *view) {
    view->rank = target->rank;
    for (int d = 0, own = tensor->rank - target->rank; d < target->rank; d++, own++) {
        bool is_broadcast = own < 0 || tensor->sizes[own] != target->sizes[d];
        view->sizes[d] = target->sizes[d];
        view->strides[d] = is_broadcast ? 0 : tensor->strides[own];
    }
}

static void lay_out_in_input_order(const mf_tensor *const *inputs, int count, mf_tensor *layout) {
    mf_tensor broadcast[MF_REAL_MAX_INPUTS];
    int order[MF_MAX_RANK];
    for (int i = 0; i < count; i++)
        broadcast_strides(inputs[i], layout, &broadcast[i]);
    mf_real_order_dims(broadcast, count, order);
    mf_real_lay_out_in_order(layout, order);
}

void mf_real_reorder_for_iteration(mf_tensor *views, int count, int deciding_count) {
    int order[MF_MAX_RANK], rank = views[0].rank;
    for (int i = 1; i < count; i++) {
        mf_tensor own = views[i];
        broadcast_strides(&own, &views[0], &views[i]);
    }
    mf_real_order_dims(views, deciding_count, order);
    for (int i = 0; i < count; i++) {
        mf_tensor own = views[i];
        for (int d = 0; d < rank; d++) {
            views[i].sizes[d] = own.sizes[order[rank - 1 - d]];
            views[i].strides[d] = own.strides[order[rank - 1 - d]];
        }
    }
}

mf_status mf_real_elementwise_layout(mf_frame *frame, const mf_tensor *const *inputs, int count,
                                     mf_dtype dtype, mf_tensor *layout) {
    mf_real_shape shape = mf_real_shape_of(inputs[0]);
    bool same_shape = all_same_shape(inputs, count);
    for (int i = 1; !same_shape && i < count; i++)
        MF_TRY(mf_real_broadcast(frame, &shape, inputs[i]));
    *layout = mf_real_describe(dtype, &shape);
    // The three cases with inputs of one shape are TensorIterator's compute_fast_setup_type.
    if (same_shape && all_in_format(inputs, count, MF_CONTIGUOUS_FORMAT))
        return mf_real_lay_out(frame, layout, MF_CONTIGUOUS_FORMAT);
    if (same_shape && all_in_format(inputs, count, MF_CHANNELS_LAST))
        return mf_real_lay_out(frame, layout, MF_CHANNELS_LAST);
    if (same_shape && all_same_strides(inputs, count) && mf_real_is_dense(inputs[0]))
        memcpy(layout->strides, inputs[0]->strides, sizeof layout->strides);
    else
        lay_out_in_input_order(inputs, count, layout);
    return MF_OK;
}

mf_status mf_real_new_elementwise(mf_frame *frame, const mf_tensor *const *inputs, int count,
                                  mf_dtype dtype, mf_tensor **result) {
    mf_tensor layout;
    MF_TRY(mf_real_elementwise_layout(frame, inputs, count, dtype, &layout));
    return mf_real_allocate(frame, &layout, result);
}

mf_status mf_real_check_elementwise_overlap(mf_frame *frame, const mf_tensor *out,
                                            const mf_value *inputs, int count) {
    for (int i = 0; i < count; i++) {
        if (inputs[i].kind == MF_VALUE_TENSOR)
            MF_TRY(mf_real_check_no_partial_overlap(frame, out, inputs[i].tensor));
    }
    return mf_real_check_no_internal_overlap(frame, out);
}

mf_status mf_real_resize_elementwise_out(mf_frame *frame, mf_tensor *out, const mf_tensor *layout,
                                         const mf_value *inputs, int count) {
    if (mf_real_same_shape(out, layout))
        return MF_OK;
    for (int i = 0; i < count; i++)
        MF_REAL_CHECK(frame, mf_real_tensor_or_null(&inputs[i]) != out,
                      "a result of sizes %s does not fit in place of sizes %s",
                      mf_real_show_shape(frame, layout), mf_real_show_shape(frame, out));
    return mf_real_restride(frame, out, layout);
}
