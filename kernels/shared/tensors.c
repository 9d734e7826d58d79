// Making tensors: new ones in storage of their own, and views of others.
#include "kernels/shared/tensors.h"

#include "kernels/shared/layout.h"
#include "kernels/shared/stride_order.h"
#include "kernels/shared/writes.h"

mf_size mf_meta_required_bytes(const mf_fake_tensor *tensor) {
    mf_size last = tensor->offset, one_if_nonempty = mf_int(1);
    for (int d = 0; d < tensor->rank; d++) {
        if (mf_known(mf_eq(tensor->sizes[d], mf_int(0))))
            return mf_int(0);
        mf_size steps = mf_size_sub(tensor->sizes[d], mf_int(1));
        last = mf_size_add(last, mf_size_mul(steps, tensor->strides[d]));
        one_if_nonempty = mf_size_mul(one_if_nonempty, mf_size_min(tensor->sizes[d], mf_int(1)));
    }
    mf_size elements = mf_size_mul(one_if_nonempty, mf_size_add(last, mf_int(1)));
    return mf_size_mul(elements, mf_int(mf_dtypes[tensor->dtype].size));
}

mf_fake_tensor *mf_meta_new_unallocated(mf_meta_call *call, mf_dtype dtype, const mf_size *sizes,
                                        int rank) {
    mf_fake_tensor *tensor = mf_arena_alloc(call->frame->arena, sizeof *tensor);
    tensor->dtype = dtype;
    tensor->device = call->device;
    tensor->rank = rank;
    tensor->offset = mf_int(0);
    tensor->storage = NULL;
    for (int d = 0; d < rank; d++)
        tensor->sizes[d] = sizes[d];
    return tensor;
}

static mf_fake_tensor *give_storage(mf_meta_call *call, mf_fake_tensor *tensor, mf_size nbytes) {
    tensor->storage = MF_NEW(call->frame->arena, mf_fake_storage);
    tensor->storage->nbytes = nbytes;
    return tensor;
}

mf_fake_tensor *mf_meta_allocate(mf_meta_call *call, mf_fake_tensor *tensor) {
    mf_size item = mf_int(mf_dtypes[tensor->dtype].size);
    return give_storage(call, tensor, mf_size_mul(mf_meta_numel(tensor), item));
}

mf_fake_tensor *mf_meta_new_strided(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape,
                                    const mf_size *strides) {
    mf_fake_tensor *tensor = mf_meta_new_unallocated(call, dtype, shape.sizes, shape.rank);
    for (int d = 0; d < shape.rank; d++)
        tensor->strides[d] = strides[d];
    return give_storage(call, tensor, mf_meta_required_bytes(tensor));
}

static mf_fake_tensor *new_tensor(mf_meta_call *call, mf_dtype dtype, const mf_size *sizes,
                                  int rank, mf_memory_format format) {
    mf_fake_tensor *tensor = mf_meta_new_unallocated(call, dtype, sizes, rank);
    mf_meta_restride(tensor, format);
    return mf_meta_allocate(call, tensor);
}

mf_fake_tensor *mf_meta_new_as(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape,
                               mf_memory_format format) {
    return new_tensor(call, dtype, shape.sizes, shape.rank, format);
}

mf_fake_tensor *mf_meta_new(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape) {
    return new_tensor(call, dtype, shape.sizes, shape.rank, MF_CONTIGUOUS_FORMAT);
}

mf_fake_tensor *mf_meta_new_scalar(mf_meta_call *call, mf_dtype dtype) {
    return new_tensor(call, dtype, NULL, 0, MF_CONTIGUOUS_FORMAT);
}

mf_fake_tensor *mf_meta_new_vector(mf_meta_call *call, mf_dtype dtype, mf_size length) {
    return new_tensor(call, dtype, &length, 1, MF_CONTIGUOUS_FORMAT);
}

mf_fake_tensor *mf_meta_new_like(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *like) {
    mf_fake_tensor *tensor = mf_meta_new_unallocated(call, dtype, like->sizes, like->rank);
    if (mf_meta_is_dense(like))
        memcpy(tensor->strides, like->strides, (size_t)like->rank * sizeof(mf_size));
    else
        mf_meta_restride_like(tensor, &like, 1);
    return mf_meta_allocate(call, tensor);
}

mf_status mf_meta_return_like(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *like,
                              mf_memory_format format) {
    if (format == MF_PRESERVE_FORMAT)
        return mf_meta_return(call, mf_meta_new_like(call, dtype, like));
    MF_TRY(mf_meta_check_format(call, format, like->rank));
    return mf_meta_return(call, new_tensor(call, dtype, like->sizes, like->rank, format));
}

mf_fake_tensor *mf_meta_clone_storage(mf_meta_call *call, const mf_fake_tensor *tensor) {
    if (!tensor->storage || mf_meta_overlaps_itself(tensor))
        return mf_meta_new_like(call, tensor->dtype, tensor);
    return give_storage(call, mf_meta_alias(call, tensor), tensor->storage->nbytes);
}

mf_status mf_meta_check_storage_clone(mf_meta_call *call, const mf_fake_tensor *self) {
    if (!self->storage || mf_meta_overlaps_itself(self))
        return MF_OK;
    mf_size remainder = mf_size_mod(self->storage->nbytes, mf_int(mf_dtypes[self->dtype].size));
    if (!mf_require(mf_eq(remainder, mf_int(0))))
        return mf_meta_invalid(call, "the storage of self ends within an element");
    return MF_OK;
}

const mf_fake_tensor *mf_meta_contiguous(mf_meta_call *call, const mf_fake_tensor *tensor,
                                         mf_memory_format format) {
    if (mf_meta_decide_contiguous(tensor, format))
        return tensor;
    return new_tensor(call, tensor->dtype, tensor->sizes, tensor->rank, format);
}

const mf_fake_tensor *mf_meta_cast(mf_meta_call *call, const mf_fake_tensor *tensor,
                                   mf_dtype dtype) {
    return tensor->dtype == dtype ? tensor : mf_meta_new_like(call, dtype, tensor);
}

mf_fake_tensor *mf_meta_alias(mf_meta_call *call, const mf_fake_tensor *tensor) {
    mf_fake_tensor *view =
        mf_meta_new_unallocated(call, tensor->dtype, tensor->sizes, tensor->rank);
    view->device = tensor->device;
    view->offset = tensor->offset;
    view->storage = tensor->storage;
    for (int d = 0; d < tensor->rank; d++)
        view->strides[d] = tensor->strides[d];
    return view;
}

void mf_meta_insert_dim(mf_fake_tensor *view, int dim, mf_size size, mf_size stride) {
    for (int d = view->rank++; d > dim; d--) {
        view->sizes[d] = view->sizes[d - 1];
        view->strides[d] = view->strides[d - 1];
    }
    view->sizes[dim] = size;
    view->strides[dim] = stride;
}

void mf_meta_remove_dim(mf_fake_tensor *view, int dim) {
    view->rank--;
    for (int d = dim; d < view->rank; d++) {
        view->sizes[d] = view->sizes[d + 1];
        view->strides[d] = view->strides[d + 1];
    }
}

void mf_meta_swap_dims(mf_fake_tensor *view, int a, int b) {
    mf_size size = view->sizes[a], stride = view->strides[a];
    view->sizes[a] = view->sizes[b];
    view->strides[a] = view->strides[b];
    view->sizes[b] = size;
    view->strides[b] = stride;
}

void mf_meta_unsqueeze(mf_fake_tensor *view, int dim) {
    mf_size stride =
        dim < view->rank ? mf_size_mul(view->sizes[dim], view->strides[dim]) : mf_int(1);
    mf_meta_insert_dim(view, dim, mf_int(1), stride);
}

void mf_meta_narrow(mf_fake_tensor *view, int dim, mf_size start, mf_size length) {
    view->offset = mf_size_add(view->offset, mf_size_mul(start, view->strides[dim]));
    view->sizes[dim] = length;
}

void mf_meta_select(mf_fake_tensor *view, int dim, mf_size index) {
    mf_meta_narrow(view, dim, index, mf_int(1));
    mf_meta_remove_dim(view, dim);
}

// Whether only data can tell if a dim of `size` is repeated to make `target`.
static bool may_be_repeated(mf_size size, mf_size target) {
    return mf_meta_is_unbacked(size) && !mf_known(mf_eq(size, target)) &&
           !mf_known(mf_ne(size, mf_int(1)));
}

mf_fake_tensor *mf_meta_expand(mf_meta_call *call, const mf_fake_tensor *tensor,
                               const mf_meta_shape *shape) {
    mf_fake_tensor *view = mf_meta_alias(call, tensor);
    for (int d = shape->rank - 1, source_dim = tensor->rank - 1; d >= 0; d--, source_dim--) {
        view->sizes[d] = shape->sizes[d];
        bool had_one = source_dim < 0 || mf_meta_is_one(tensor->sizes[source_dim]);
        if (tensor->rank == 0 || (had_one && !mf_meta_is_one(shape->sizes[d])))
            view->strides[d] = mf_int(0);
        else if (source_dim < 0)
            view->strides[d] = mf_size_mul(view->sizes[d + 1], view->strides[d + 1]);
        else if (may_be_repeated(tensor->sizes[source_dim], shape->sizes[d]))
            view->strides[d] = mf_meta_if_equal(tensor->sizes[source_dim], shape->sizes[d],
                                                tensor->strides[source_dim], mf_int(0));
        else
            view->strides[d] = tensor->strides[source_dim];
    }
    view->rank = shape->rank;
    return view;
}

static bool overflows(const mf_value *value) {
    if (value->kind == MF_VALUE_INT)
        return mf_size_is_invalid(value->integer);
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        if (overflows(&value->items[i]))
            return true;
    if (value->kind != MF_VALUE_FAKE)
        return false;
    const mf_fake_tensor *tensor = value->fake;
    for (int d = 0; d < tensor->rank; d++)
        if (mf_size_is_invalid(tensor->strides[d]))
            return true;
    return mf_size_is_invalid(tensor->offset) || mf_size_is_invalid(tensor->storage->nbytes) ||
           mf_size_is_invalid(mf_meta_numel(tensor));
}

mf_status mf_meta_check_overflow(mf_meta_call *call) {
    for (int i = 0; i < call->frame->op->schema.return_count; i++)
        if (overflows(&call->results[i]))
            return mf_meta_refuse_overflow(call, "the sizes, strides or storage of a result");
    return MF_OK;
}
