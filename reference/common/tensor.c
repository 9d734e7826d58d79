// Allocates and resizes tensors, and enforces the limits on memory.
#include "reference/common/tensor.h"

#include "reference/common/layout.h"

mf_status mf_real_too_large(mf_frame *frame, const char *what, int64_t limit) {
    mf_refuse(frame, MF_TOO_LARGE, "the call needs more than %" PRId64 " %s", limit, what);
    return MF_TOO_LARGE;
}

mf_status mf_real_check_rank_limit(mf_frame *frame, int rank) {
    return rank <= MF_MAX_RANK ? MF_OK : mf_real_too_large(frame, "dims", MF_MAX_RANK);
}

mf_status mf_real_check_elements(mf_frame *frame, int64_t count) {
    int64_t limit = frame->heap->max_elements;
    return count >= 0 && count <= limit ? MF_OK : mf_real_too_large(frame, "elements", limit);
}

static mf_status over_budget(mf_frame *frame) {
    return mf_real_too_large(frame, "bytes, which is all that is left", frame->heap->budget);
}

mf_status mf_real_scratch(mf_frame *frame, int64_t count, size_t item_size, void *memory) {
    void *scratch = mf_heap_scratch(frame->heap, count, (int64_t)item_size);
    memcpy(memory, &scratch, sizeof scratch);
    return scratch ? MF_OK : over_budget(frame);
}

mf_status mf_real_check_geometry(mf_frame *frame, const mf_tensor *tensor) {
    MF_REAL_CHECK(frame, mf_real_count(tensor->rank, tensor->sizes) >= 0,
                  "the sizes %s are negative or overflow", mf_real_show_shape(frame, tensor));
    for (int d = 0; d < tensor->rank; d++)
        MF_REAL_CHECK(frame, tensor->strides[d] >= 0,
                      "the stride of dim %d is negative or overflows", d);
    MF_REAL_CHECK(frame, tensor->offset >= 0, "the storage offset is negative or overflows");
    return MF_OK;
}

int64_t mf_real_extent(const mf_tensor *tensor) {
    int64_t last = tensor->offset;
    for (int d = 0; d < tensor->rank; d++) {
        if (tensor->sizes[d] == 0)
            return 0;
        last = mf_real_size_add(last, mf_real_size_mul(tensor->sizes[d] - 1, tensor->strides[d]));
    }
    return mf_real_size_mul(mf_real_size_add(last, 1), mf_dtypes[tensor->dtype].size);
}

static mf_status bytes_needed(mf_frame *frame, const mf_tensor *tensor, int64_t *nbytes) {
    MF_TRY(mf_real_check_geometry(frame, tensor));
    *nbytes = mf_real_extent(tensor);
    MF_REAL_CHECK(frame, *nbytes >= 0, "the storage for sizes %s overflows",
                  mf_real_show_shape(frame, tensor));
    return mf_real_check_elements(frame, mf_real_numel(tensor));
}

mf_status mf_real_allocate(mf_frame *frame, const mf_tensor *layout, mf_tensor **result) {
    mf_tensor *tensor = mf_arena_alloc(frame->arena, sizeof *tensor);
    *tensor = *layout;
    tensor->offset = 0;
    *result = tensor;
    int64_t nbytes;
    MF_TRY(bytes_needed(frame, tensor, &nbytes));
    tensor->storage = mf_storage_new(frame->heap, nbytes);
    return tensor->storage ? MF_OK : over_budget(frame);
}

mf_status mf_real_new(mf_frame *frame, mf_dtype dtype, mf_real_shape shape, mf_tensor **result) {
    return mf_real_new_in_format(frame, dtype, shape, MF_CONTIGUOUS_FORMAT, result);
}

mf_status mf_real_new_in_format(mf_frame *frame, mf_dtype dtype, mf_real_shape shape,
                                mf_memory_format format, mf_tensor **result) {
    mf_tensor layout = mf_real_describe(dtype, &shape);
    MF_TRY(mf_real_lay_out(frame, &layout, format));
    return mf_real_allocate(frame, &layout, result);
}

mf_status mf_real_new_like(mf_frame *frame, const mf_tensor *model, mf_dtype dtype,
                           mf_memory_format format, mf_tensor **result) {
    if (format != MF_PRESERVE_FORMAT)
        return mf_real_new_in_format(frame, dtype, mf_real_shape_of(model), format, result);
    mf_tensor layout = *model;
    layout.dtype = dtype;
    if (!mf_real_is_dense(model))
        mf_real_infer_dense_strides(&layout);
    return mf_real_allocate(frame, &layout, result);
}

mf_status mf_real_restride(mf_frame *frame, mf_tensor *tensor, const mf_tensor *layout) {
    mf_tensor changed = *layout;
    changed.dtype = tensor->dtype;
    changed.device = tensor->device;
    changed.storage = tensor->storage;
    changed.offset = tensor->offset;
    int64_t nbytes;
    MF_TRY(bytes_needed(frame, &changed, &nbytes));
    if (!mf_storage_grow(frame->heap, tensor->storage, nbytes))
        return over_budget(frame);
    *tensor = changed;
    return MF_OK;
}

mf_status mf_real_resize(mf_frame *frame, mf_tensor *tensor, mf_real_shape shape) {
    if (mf_real_has_shape(tensor, &shape))
        return MF_OK;
    mf_tensor layout = mf_real_describe(tensor->dtype, &shape);
    mf_real_lay_out_contiguous(&layout);
    return mf_real_restride(frame, tensor, &layout);
}
