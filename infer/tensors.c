#include "infer/tensors.h"

#include "core/tensor/jagged.h"
#include "core/tensor/sparse.h"
#include "kernels/library.h"

void mf_infer_publish(mf_infer_tensor *tensor) {
    const mf_fake_tensor *fake = tensor->value.fake;
    metafuzz_tensor *abi = &tensor->abi;
    abi->dtype = (metafuzz_dtype)fake->dtype;
    abi->rank = fake->rank;
    abi->offset = mf_size_to_abi(fake->offset);
    abi->storage = (void *)fake->storage;
    for (int d = 0; d < fake->rank; d++) {
        abi->sizes[d] = mf_size_to_abi(fake->sizes[d]);
        abi->strides[d] = mf_size_to_abi(fake->strides[d]);
    }
}

void mf_infer_restore(metafuzz_infer *infer, mf_infer_tensor *tensor) {
    mf_fake_tensor *fake = tensor->value.fake;
    const metafuzz_tensor *abi = &tensor->abi;
    fake->dtype = (mf_dtype)abi->dtype;
    fake->rank = abi->rank;
    fake->offset = mf_size_from_abi(infer->shapes, abi->offset);
    fake->storage = (void *)abi->storage;
    for (int d = 0; d < abi->rank; d++) {
        fake->sizes[d] = mf_size_from_abi(infer->shapes, abi->sizes[d]);
        fake->strides[d] = mf_size_from_abi(infer->shapes, abi->strides[d]);
    }
}

metafuzz_tensor *mf_infer_export(metafuzz_infer *infer, const mf_value *value) {
    mf_infer_tensor *tensor = MF_NEW(&infer->arena, mf_infer_tensor);
    tensor->value = *value;
    mf_infer_publish(tensor);
    return &tensor->abi;
}

static bool is_as_published(const mf_infer_tensor *tensor) {
    const mf_fake_tensor *fake = tensor->value.fake;
    const metafuzz_tensor *abi = &tensor->abi;
    bool is_same = abi->dtype == (metafuzz_dtype)fake->dtype && abi->rank == fake->rank &&
                   abi->offset == mf_size_to_abi(fake->offset) &&
                   abi->storage == (void *)fake->storage;
    for (int d = 0; is_same && d < fake->rank; d++)
        is_same = abi->sizes[d] == mf_size_to_abi(fake->sizes[d]) &&
                  abi->strides[d] == mf_size_to_abi(fake->strides[d]);
    return is_same;
}

mf_infer_tensor *mf_infer_import(metafuzz_infer *infer, const metafuzz_tensor *abi,
                                 const char **fault) {
    mf_infer_tensor *tensor = (mf_infer_tensor *)abi;
    if (!abi)
        *fault = "is NULL";
    else if (!mf_arena_holds(&infer->arena, abi))
        *fault = "was not made by this context since its last reset; use metafuzz_infer_tensor";
    // A sparse tensor's values are shared with other descriptors, so a kernel may have changed
    // them.
    else if (!tensor->value.is_sparse && !is_as_published(tensor))
        *fault = "has been edited; use metafuzz_infer_view";
    else
        return tensor;
    return NULL;
}

static const mf_value *value_of(metafuzz_infer *infer, const metafuzz_tensor *abi) {
    const char *fault;
    const mf_infer_tensor *tensor = mf_infer_import(infer, abi, &fault);
    if (!tensor)
        mf_infer_fail(infer, METAFUZZ_INVALID, "the tensor %s", fault);
    return tensor ? &tensor->value : NULL;
}

static bool read_extent(metafuzz_infer *infer, const char *what, int64_t abi, mf_size *size) {
    return mf_infer_read_size(infer, abi, size) &&
           (mf_require(mf_ge(*size, mf_int(0))) ||
            mf_infer_fail(infer, METAFUZZ_INVALID, "%s is negative: %s", what,
                          mf_size_string(&infer->arena, *size)));
}

static bool read_shape(metafuzz_infer *infer, metafuzz_dtype dtype, int32_t rank,
                       const int64_t *sizes, const int64_t *strides, mf_fake_tensor *fake) {
    if (!mf_abi_is_dtype(dtype))
        return mf_infer_fail(infer, METAFUZZ_INVALID, "%d is not a dtype", (int)dtype);
    if (!mf_dtype_in((mf_dtype)dtype, mf_meta_library.dtypes))
        return mf_infer_fail(infer, METAFUZZ_UNSUPPORTED, "the kernels do not take %s tensors",
                             mf_dtypes[dtype].name);
    if (!mf_abi_is_rank(rank))
        return mf_infer_fail(infer, rank < 0 ? METAFUZZ_INVALID : METAFUZZ_TOO_LARGE,
                             "a rank must be from 0 to %d, not %d", MF_MAX_RANK, rank);
    if (rank > 0 && !sizes)
        return mf_infer_fail(infer, METAFUZZ_INVALID, "`sizes` is NULL");
    fake->dtype = (mf_dtype)dtype;
    fake->rank = rank;
    mf_size contiguous = mf_int(1), numel = mf_int(1);
    bool is_empty = false;
    for (int d = rank - 1; d >= 0; d--) {
        fake->strides[d] = contiguous;
        if (!read_extent(infer, "a size", sizes[d], &fake->sizes[d]) ||
            (strides && !read_extent(infer, "a stride", strides[d], &fake->strides[d])))
            return false;
        if (mf_size_is_invalid(fake->strides[d]))
            return mf_infer_fail(infer, METAFUZZ_INVALID, "a stride overflows 64 bits");
        contiguous = mf_size_mul(contiguous, mf_size_max(fake->sizes[d], mf_int(1)));
        numel = mf_size_mul(numel, fake->sizes[d]);
        is_empty |= sizes[d] == 0;
    }
    return is_empty || !mf_size_is_invalid(numel) ||
           mf_infer_fail(infer, METAFUZZ_INVALID, "the number of elements overflows 64 bits");
}

// Grows the tensor's storage to hold it.
static metafuzz_tensor *place(metafuzz_infer *infer, mf_fake_tensor *fake) {
    mf_size nbytes = mf_size_max(fake->storage->nbytes, mf_meta_required_bytes(fake));
    if (mf_size_is_invalid(nbytes)) {
        mf_infer_fail(infer, METAFUZZ_INVALID, "the size of the storage overflows 64 bits");
        return NULL;
    }
    fake->storage->nbytes = nbytes;
    mf_value value = mf_value_fake(fake);
    return mf_infer_export(infer, &value);
}

metafuzz_tensor *metafuzz_infer_tensor(metafuzz_infer *infer, metafuzz_dtype dtype, int32_t rank,
                                       const int64_t *sizes, const int64_t *strides,
                                       const char *device) {
    MF_INFER_ENTER(infer, NULL);
    mf_fake_tensor *fake = MF_NEW(&infer->arena, mf_fake_tensor);
    if (device && !mf_device_parse(device, &fake->device)) {
        mf_infer_fail(infer, METAFUZZ_INVALID, "'%s' is not a device", device);
        return NULL;
    }
    fake->storage = MF_NEW(&infer->arena, mf_fake_storage);
    return read_shape(infer, dtype, rank, sizes, strides, fake) ? place(infer, fake) : NULL;
}

metafuzz_tensor *metafuzz_infer_view(metafuzz_infer *infer, const metafuzz_tensor *base,
                                     metafuzz_dtype dtype, int32_t rank, const int64_t *sizes,
                                     const int64_t *strides, int64_t offset) {
    MF_INFER_ENTER(infer, NULL);
    const mf_value *shared = value_of(infer, base);
    mf_fake_tensor *fake = MF_NEW(&infer->arena, mf_fake_tensor);
    if (!shared || !read_shape(infer, dtype, rank, sizes, strides, fake) ||
        !read_extent(infer, "the offset", offset, &fake->offset))
        return NULL;
    fake->device = shared->fake->device;
    fake->storage = shared->fake->storage;
    return place(infer, fake);
}

static metafuzz_tensor *component(metafuzz_infer *infer, const mf_value *value) {
    return mf_value_is_none(value) ? NULL : mf_infer_export(infer, value);
}

static void add_sparse_details(metafuzz_infer *infer, const mf_sparse *sparse,
                               metafuzz_details *details) {
    details->layout = mf_layout_names[sparse->format.layout];
    details->indices = component(infer, &sparse->indices);
    details->compressed_indices = component(infer, &sparse->compressed);
    details->rank = sparse->rank;
    details->sparse_dims = sparse->format.sparse_dims;
    details->dense_dims = sparse->format.dense_dims;
    details->is_coalesced = sparse->format.is_coalesced;
    for (int d = 0; d < sparse->rank; d++)
        details->sizes[d] = mf_size_to_abi(sparse->sizes[d]);
}

const metafuzz_details *metafuzz_infer_details(metafuzz_infer *infer,
                                               const metafuzz_tensor *tensor) {
    MF_INFER_ENTER(infer, NULL);
    const mf_value *value = value_of(infer, tensor);
    if (!value)
        return NULL;
    metafuzz_details *details = MF_NEW(&infer->arena, metafuzz_details);
    details->storage_bytes = mf_size_to_abi(value->fake->storage->nbytes);
    details->device = mf_device_string(&infer->arena, value->fake->device);
    details->layout = mf_layout_names[value->is_jagged ? MF_JAGGED : MF_STRIDED];
    if (value->is_jagged) {
        details->offsets = component(infer, &value->ragged->offsets);
        details->lengths = component(infer, &value->ragged->lengths);
        details->ragged_dim = value->ragged->dim;
    }
    if (value->is_sparse)
        add_sparse_details(infer, value->sparse, details);
    return details;
}
