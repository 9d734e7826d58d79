// Fourier transforms. Strides depend on eager's FFT library. These are those of a build with MKL
// (mkl/SpectralOps.cpp).
#include "kernels/kernel.h"

// OPTION is `forward`, `onesided` or `last_dim_size`, depending on the op.
enum { SELF, DIM, OPTION };

typedef struct dim_list {
    int count;
    int dims[MF_MAX_RANK];
} dim_list;

static mf_status read_signal_dims(mf_meta_call *call, dim_list *signal) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    const mf_value *list = &call->args[DIM];
    MF_TRY(mf_meta_check_dtype(call, self->dtype));
    MF_TRY(mf_meta_expect_at_least(call, "the number of dims", mf_int(list->count), 1));
    mf_meta_dims seen = 0;
    for (signal->count = 0; signal->count < list->count; signal->count++) {
        int64_t dim;
        if (!mf_size_pin(list->items[signal->count].integer, &dim) || dim < 0 ||
            dim >= self->rank || mf_meta_has_dim(seen, (int)dim))
            return mf_meta_invalid(call, "dim %s is repeated, or outside [0, %d)",
                                   mf_meta_size_text(call, mf_int(dim)), self->rank);
        seen |= 1U << dim;
        signal->dims[signal->count] = (int)dim;
    }
    return mf_meta_expect_nonempty_from(call, "self", self, 0);
}

// Sorts dims from the largest stride down. Dims with equal strides keep their order.
static void sort_by_stride(const mf_fake_tensor *tensor, int *dims, int count) {
    for (int i = 1; i < count; i++) {
        int dim = dims[i], place = i;
        for (;
             place > 0 && mf_decide(mf_gt(tensor->strides[dim], tensor->strides[dims[place - 1]]));
             place--)
            dims[place] = dims[place - 1];
        dims[place] = dim;
    }
}

// Returns the dims that are not transformed, in the order of an unstable partition: the last of
// them fill the places of the transformed dims. That order decides between equal strides.
static dim_list batch_dims(int rank, const dim_list *signal) {
    mf_meta_dims transformed = 0;
    for (int i = 0; i < signal->count; i++)
        transformed |= 1U << signal->dims[i];
    dim_list batch = {rank - signal->count};
    for (int d = 0, spare = rank; d < batch.count; d++) {
        batch.dims[d] = d;
        while (mf_meta_has_dim(transformed, batch.dims[d]))
            batch.dims[d] = --spare;
    }
    return batch;
}

// Models at::native::_exec_fft. In the result's memory, the batch dims come first, in the order of
// the input's strides, and then the signal dims. Unless `sorts_last`, the last signal dim stays
// innermost.
static mf_fake_tensor *transform(mf_meta_call *call, const mf_fake_tensor *input, dim_list signal,
                                 bool sorts_last, mf_dtype dtype, mf_meta_shape shape) {
    dim_list order = batch_dims(input->rank, &signal);
    sort_by_stride(input, order.dims, order.count);
    sort_by_stride(input, signal.dims, signal.count - !sorts_last);
    for (int i = 0; i < signal.count; i++)
        order.dims[order.count++] = signal.dims[i];
    mf_fake_tensor *result = mf_meta_new_unallocated(call, dtype, shape.sizes, shape.rank);
    mf_size stride = mf_int(1);
    for (int i = order.count - 1; i >= 0; i--) {
        result->strides[order.dims[i]] = stride;
        stride = mf_size_mul(stride, shape.sizes[order.dims[i]]);
    }
    return mf_meta_allocate(call, result);
}

static mf_status complex_to_complex(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    if (call->args[DIM].count == 0 && mf_meta_is_complex(self->dtype))
        return mf_meta_return(call, mf_meta_new_like(call, self->dtype, self));
    dim_list signal;
    MF_TRY(read_signal_dims(call, &signal));
    return mf_meta_return(call,
                          transform(call, self, signal, true, self->dtype, mf_meta_shape_of(self)));
}

// The spectrum of a real signal is symmetric, so only this many elements of it are stored.
static mf_size onesided_size(mf_size size) {
    return mf_size_add(mf_size_div(size, mf_int(2)), mf_int(1));
}

static mf_status real_to_complex(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    dim_list signal;
    MF_TRY(read_signal_dims(call, &signal));
    mf_meta_shape shape = mf_meta_shape_of(self);
    int last = signal.dims[signal.count - 1];
    if (mf_meta_flag(call, OPTION))
        shape.sizes[last] = onesided_size(shape.sizes[last]);
    return mf_meta_return(
        call, transform(call, self, signal, false, mf_meta_complex_of(self->dtype), shape));
}

// As in _fft_c2r_mkl, a complex transform handles all signal dims but the last, which is then
// transformed on its own.
static mf_status complex_to_real(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, SELF);
    dim_list signal;
    MF_TRY(read_signal_dims(call, &signal));
    mf_meta_shape shape = mf_meta_shape_of(input);
    int last = signal.dims[--signal.count];
    if (signal.count)
        input = transform(call, input, signal, true, input->dtype, shape);
    shape.sizes[last] = mf_meta_size(call, OPTION);
    MF_TRY(mf_meta_expect_at_least(call, "last_dim_size", shape.sizes[last], 1));
    mf_size size = input->sizes[last], length = shape.sizes[last];
    if (mf_decide(mf_lt(size, length)))
        MF_TRY(mf_meta_expect_size(call, "self", input, last, onesided_size(length)));
    else if (mf_decide(mf_gt(size, length)) && !mf_require(mf_eq(length, onesided_size(size))))
        return mf_meta_expect_size(call, "self", input, last, onesided_size(length));
    return mf_meta_return(call, transform(call, input, (dim_list){1, {last}}, false,
                                          mf_dtypes[input->dtype].component, shape));
}

const mf_meta_op mf_meta_fft_ops[] = {
    {"_fft_c2c", "self dim forward normalization", complex_to_complex, MF_SET_COMPLEX},
    {"_fft_c2r", "self dim last_dim_size normalization", complex_to_real, MF_SET_COMPLEX},
    {"_fft_r2c", "self dim onesided normalization", real_to_complex, MF_META_F32_AND_F64},
    {0},
};
