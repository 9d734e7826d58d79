// A kernel edits copies of our tensors in the ABI's layout, which are checked and copied back.
#include "harness/targets/plugin/tensors.h"

struct mf_plugin_tensor {
    metafuzz_tensor abi;
    mf_value internal; // MF_VALUE_TENSOR or MF_VALUE_FAKE
    mf_plugin_tensor *next;
};

mf_status mf_plugin_pin(const mf_plugin_frame *self, mf_size size, int64_t *abi) {
    if (mf_size_pin(size, abi))
        return MF_OK;
    return mf_refuse(self->frame, MF_DATA_DEPENDENT, "a plugin's kernel needs plain sizes");
}

// Records the first failure, and returns the NULL that the kernel gets in place of a tensor.
static metafuzz_tensor *fail(mf_plugin_frame *self, mf_status status, const char *message) {
    if (self->failure == MF_OK)
        self->failure = mf_refuse(self->frame, status, "%s", message);
    return NULL;
}

int64_t mf_plugin_unknown_size(metafuzz_call *call, int64_t low, int64_t high) {
    mf_plugin_frame *self = (mf_plugin_frame *)call;
    if (self->op->is_real || low > high) {
        fail(self, MF_CRASH, "unknown_size is for fake kernels, and needs low <= high");
        return 0;
    }
    return mf_size_to_abi(mf_new_unbacked(self->frame->shapes, NULL, mf_int(low), mf_int(high)));
}

static metafuzz_tensor *add_tensor(mf_plugin_frame *self, mf_value internal) {
    mf_plugin_tensor *tensor = MF_NEW(self->frame->arena, mf_plugin_tensor);
    tensor->internal = internal;
    tensor->next = self->tensors;
    self->tensors = tensor;
    return &tensor->abi;
}

// A kernel visits every element, and an overlapping tensor can have a huge number of them in a
// small storage.
static bool has_too_many_elements(const mf_plugin_frame *self, const metafuzz_tensor *tensor) {
    mf_input shape = {.rank = tensor->rank};
    memcpy(shape.sizes, tensor->sizes, sizeof shape.sizes);
    int64_t numel = mf_input_numel(&shape);
    return numel < 0 || numel > self->frame->heap->max_elements;
}

static mf_status real_to_abi(mf_plugin_frame *self, const mf_tensor *internal,
                             metafuzz_tensor *abi) {
    *abi = (metafuzz_tensor){.dtype = (metafuzz_dtype)internal->dtype,
                             .rank = internal->rank,
                             .offset = internal->offset,
                             .storage = (void *)internal->storage,
                             .data = internal->storage->data};
    memcpy(abi->sizes, internal->sizes, sizeof(int64_t) * (size_t)internal->rank);
    memcpy(abi->strides, internal->strides, sizeof(int64_t) * (size_t)internal->rank);
    if (has_too_many_elements(self, abi))
        return mf_refuse(self->frame, MF_TOO_LARGE, "an argument has too many elements");
    return MF_OK;
}

static mf_status fake_to_abi(mf_plugin_frame *self, const mf_fake_tensor *internal,
                             metafuzz_tensor *abi) {
    self->device = internal->device;
    abi->dtype = (metafuzz_dtype)internal->dtype;
    abi->rank = internal->rank;
    abi->storage = (void *)internal->storage;
    for (int dim = 0; dim < internal->rank; dim++) {
        MF_TRY(mf_plugin_pin(self, internal->sizes[dim], &abi->sizes[dim]));
        MF_TRY(mf_plugin_pin(self, internal->strides[dim], &abi->strides[dim]));
    }
    return mf_plugin_pin(self, internal->offset, &abi->offset);
}

mf_status mf_plugin_tensor_to_abi(mf_plugin_frame *self, const mf_value *tensor,
                                  metafuzz_tensor **abi) {
    bool is_real = self->op->is_real;
    for (mf_plugin_tensor *earlier = self->tensors; earlier; earlier = earlier->next) {
        if (is_real ? earlier->internal.tensor == tensor->tensor
                    : earlier->internal.fake == tensor->fake) {
            *abi = &earlier->abi;
            return MF_OK;
        }
    }
    *abi = add_tensor(self, *tensor);
    return is_real ? real_to_abi(self, tensor->tensor, *abi)
                   : fake_to_abi(self, tensor->fake, *abi);
}

bool mf_plugin_tensor_from_abi(const mf_plugin_frame *self, const metafuzz_tensor *abi,
                               mf_value *tensor) {
    for (const mf_plugin_tensor *known = self->tensors; known; known = known->next) {
        if (&known->abi == abi) {
            *tensor = known->internal;
            return true;
        }
    }
    return false;
}

metafuzz_tensor *mf_plugin_new_view(metafuzz_call *call, const metafuzz_tensor *base) {
    mf_plugin_frame *self = (mf_plugin_frame *)call;
    mf_arena *arena = self->frame->arena;
    mf_value internal = self->op->is_real ? mf_value_tensor(MF_NEW(arena, mf_tensor))
                                          : mf_value_fake(MF_NEW(arena, mf_fake_tensor));
    if (!self->op->is_real)
        internal.fake->device = self->device;
    metafuzz_tensor *view = add_tensor(self, internal);
    *view = *base;
    return view;
}

static bool is_negative(const mf_plugin_frame *self, int64_t abi) {
    return abi < 0 && mf_size_is_int(mf_size_from_abi(self->frame->shapes, abi));
}

static bool is_well_formed(const mf_plugin_frame *self, const metafuzz_tensor *tensor) {
    bool well_formed = mf_abi_is_dtype(tensor->dtype) && mf_abi_is_rank(tensor->rank) &&
                       tensor->storage && !is_negative(self, tensor->offset);
    for (int dim = 0; well_formed && dim < tensor->rank; dim++)
        well_formed =
            !is_negative(self, tensor->sizes[dim]) && !is_negative(self, tensor->strides[dim]);
    return well_formed;
}

static void make_contiguous(mf_plugin_frame *self, metafuzz_tensor *tensor) {
    mf_size stride = mf_int(1);
    for (int dim = tensor->rank - 1; dim >= 0; dim--) {
        tensor->strides[dim] = mf_size_to_abi(stride);
        mf_size size = mf_size_from_abi(self->frame->shapes, tensor->sizes[dim]);
        stride = mf_size_mul(stride, mf_size_max(size, mf_int(1)));
    }
}

// In bytes; the invalid size on overflow.
static mf_size extent_of(const mf_plugin_frame *self, const metafuzz_tensor *tensor) {
    mf_size end = mf_size_add(mf_size_from_abi(self->frame->shapes, tensor->offset), mf_int(1));
    for (int dim = 0; dim < tensor->rank; dim++) {
        if (tensor->sizes[dim] == 0)
            return mf_int(0);
        mf_size steps =
            mf_size_sub(mf_size_from_abi(self->frame->shapes, tensor->sizes[dim]), mf_int(1));
        end = mf_size_add(
            end, mf_size_mul(steps, mf_size_from_abi(self->frame->shapes, tensor->strides[dim])));
    }
    return mf_size_mul(end, mf_int(mf_dtypes[tensor->dtype].size));
}

static metafuzz_tensor *grow_storage(mf_plugin_frame *self, metafuzz_tensor *tensor) {
    mf_size extent = extent_of(self, tensor);
    if (mf_size_is_invalid(extent))
        return fail(self, MF_INVALID, "the size of a new tensor overflows 64 bits");
    if (!self->op->is_real) {
        mf_fake_storage *storage = (void *)tensor->storage;
        storage->nbytes = mf_size_max(storage->nbytes, extent);
        return tensor;
    }
    mf_storage *storage = (void *)tensor->storage;
    if (has_too_many_elements(self, tensor) ||
        !mf_storage_grow(self->frame->heap, storage, extent.value))
        return fail(self, MF_TOO_LARGE, "a new tensor is too large to allocate");
    for (mf_plugin_tensor *other = self->tensors; other; other = other->next) {
        if (other->abi.storage == tensor->storage)
            other->abi.data = storage->data;
    }
    return tensor;
}

metafuzz_tensor *mf_plugin_resize(metafuzz_call *call, metafuzz_tensor *tensor, int32_t rank,
                                  const int64_t *sizes, const int64_t *strides) {
    mf_plugin_frame *self = (mf_plugin_frame *)call;
    if (!mf_abi_is_rank(rank))
        return fail(self, rank < 0 ? MF_INVALID : MF_TOO_LARGE, "a new rank is out of range");
    metafuzz_tensor resized = *tensor; // `sizes` and `strides` may point into it
    resized.rank = rank;
    for (int dim = 0; dim < rank; dim++) {
        resized.sizes[dim] = sizes[dim];
        resized.strides[dim] = strides ? strides[dim] : 0;
    }
    if (!is_well_formed(self, &resized))
        return fail(self, MF_INVALID, "a new tensor has a negative size or stride, or no dtype");
    if (!strides)
        make_contiguous(self, &resized);
    *tensor = resized;
    return grow_storage(self, tensor);
}

metafuzz_tensor *mf_plugin_new_tensor(metafuzz_call *call, metafuzz_dtype dtype, int32_t rank,
                                      const int64_t *sizes, const int64_t *strides) {
    mf_plugin_frame *self = (mf_plugin_frame *)call;
    void *storage = self->op->is_real ? (void *)mf_storage_new(self->frame->heap, 0)
                                      : (void *)MF_NEW(self->frame->arena, mf_fake_storage);
    metafuzz_tensor *tensor =
        mf_plugin_new_view(call, &(metafuzz_tensor){.dtype = dtype, .storage = storage});
    return mf_plugin_resize(call, tensor, rank, sizes, strides);
}

static void store_real(const metafuzz_tensor *abi, mf_tensor *internal) {
    internal->dtype = (mf_dtype)abi->dtype;
    internal->rank = abi->rank;
    internal->offset = abi->offset;
    internal->storage = (void *)abi->storage;
    memcpy(internal->sizes, abi->sizes, sizeof internal->sizes);
    memcpy(internal->strides, abi->strides, sizeof internal->strides);
}

// A symbolic size that was pinned, and that the kernel left alone, stays symbolic.
static void store_size(const mf_plugin_frame *self, int64_t abi, mf_size *internal) {
    mf_size size = mf_size_from_abi(self->frame->shapes, abi);
    if (mf_size_is_int(*internal) || !mf_known(mf_eq(*internal, size)))
        *internal = size;
}

static void store_fake(const mf_plugin_frame *self, const metafuzz_tensor *abi,
                       mf_fake_tensor *internal) {
    for (int dim = 0; dim < abi->rank; dim++) {
        if (dim >= internal->rank)
            internal->sizes[dim] = internal->strides[dim] = mf_int(0);
        store_size(self, abi->sizes[dim], &internal->sizes[dim]);
        store_size(self, abi->strides[dim], &internal->strides[dim]);
    }
    store_size(self, abi->offset, &internal->offset);
    internal->dtype = (mf_dtype)abi->dtype;
    internal->rank = abi->rank;
    internal->storage = (void *)abi->storage;
}

mf_status mf_plugin_apply_edits(mf_plugin_frame *self) {
    for (mf_plugin_tensor *tensor = self->tensors; tensor; tensor = tensor->next) {
        if (!is_well_formed(self, &tensor->abi))
            return mf_refuse(self->frame, MF_CRASH,
                             "the kernel left a tensor with a negative size, stride or offset, an "
                             "impossible dtype or rank, or no storage");
        if (self->op->is_real)
            store_real(&tensor->abi, tensor->internal.tensor);
        else
            store_fake(self, &tensor->abi, tensor->internal.fake);
    }
    return MF_OK;
}
