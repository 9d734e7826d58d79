// Fourier transforms, computed directly, one dim after another. The results are laid out as
// _exec_fft lays them out in PyTorch's MKL build.
#include "reference/families.h"
#include "reference/reduction/slices.h"

typedef struct dim_list {
    int count, items[MF_MAX_RANK];
} dim_list;

// These ops do not wrap negative dims. Eager trusts its caller here, and on a bad dim it may raise,
// crash or return garbage.
static mf_status read_dims(mf_frame *frame, int min_count, dim_list *dims) {
    const mf_value *list = &frame->args[1];
    const mf_tensor *self = frame->args[0].tensor;
    mf_real_dims distinct;
    MF_REAL_CHECK(frame, list->count >= min_count, "there is no dim to transform");
    MF_REAL_CHECK(frame, list->count == 0 || (self->rank > 0 && !mf_real_is_empty(self)),
                  "`self` must have a dim and some elements, but has sizes %s",
                  mf_real_show_shape(frame, self));
    MF_TRY(mf_real_read_dims(frame, list, self->rank, &distinct));
    *dims = (dim_list){list->count};
    for (int i = 0; i < list->count; i++) {
        dims->items[i] = (int)mf_real_int(&list->items[i]);
        MF_REAL_CHECK(frame, dims->items[i] >= 0, "dim %d is negative", dims->items[i]);
    }
    return MF_OK;
}

// The sort is stable. Each dim's position is the number of dims that must come before it.
static void sort_by_decreasing_stride(int *dims, int count, const mf_tensor *tensor) {
    int given[MF_MAX_RANK];
    memcpy(given, dims, sizeof *dims * (size_t)count);
    for (int i = 0; i < count; i++) {
        int64_t own = tensor->strides[given[i]];
        int before = 0;
        for (int j = 0; j < count; j++)
            before += j < i ? tensor->strides[given[j]] >= own : tensor->strides[given[j]] > own;
        dims[before] = given[i];
    }
}

// Lists the dims that are not transformed, by decreasing stride. Before sorting, _exec_fft
// partitions the dims: each transformed dim near the front swaps with the last remaining batch dim.
// That decides the order where strides are equal.
static dim_list batch_dims(const mf_tensor *source, const dim_list *signal) {
    bool is_gap[MF_MAX_RANK] = {0};
    for (int i = 0; i < signal->count; i++)
        is_gap[signal->items[i]] = true;
    dim_list batch = {source->rank - signal->count}, back = {0};
    for (int d = batch.count; d < source->rank; d++) {
        if (!is_gap[d])
            back.items[back.count++] = d;
    }
    for (int d = 0; d < batch.count; d++)
        batch.items[d] = is_gap[d] ? back.items[--back.count] : d;
    sort_by_decreasing_stride(batch.items, batch.count, source);
    return batch;
}

// Allocates a result whose transformed dims lie innermost, in the order of `signal`. The batch dims
// keep the order that they have in `source`.
static mf_status new_result(mf_frame *frame, const mf_tensor *source, const dim_list *signal,
                            mf_dtype dtype, mf_real_shape shape, mf_tensor **result) {
    dim_list batch = batch_dims(source, signal);
    int order[MF_MAX_RANK], count = 0;
    for (int i = signal->count - 1; i >= 0; i--)
        order[count++] = signal->items[i];
    for (int i = batch.count - 1; i >= 0; i--)
        order[count++] = batch.items[i];
    mf_tensor layout = mf_real_describe(dtype, &shape);
    MF_REAL_CHECK(frame, !mf_real_is_empty(&layout), "the signal would be empty");
    mf_real_lay_out_in_order(&layout, order);
    return mf_real_allocate(frame, &layout, result);
}

// Transforms a c128 tensor in place along one dim.
static mf_status transform_dim(mf_frame *frame, const mf_tensor *data, int dim, bool is_forward) {
    int64_t n = data->sizes[dim], normalization = mf_real_int(&frame->args[2]);
    double scale = normalization == 0   ? 1
                   : normalization == 1 ? 1 / sqrt((double)n)
                                        : 1 / (double)n;
    // A multiplication here costs about an eighth of what another kernel spends on an element.
    MF_TRY(mf_real_check_elements(frame, mf_real_numel(data) * n / 8));
    double complex *roots, *signal;
    MF_TRY(mf_real_scratch(frame, n, sizeof *roots, &roots));
    MF_TRY(mf_real_scratch(frame, n, sizeof *signal, &signal));
    for (int64_t k = 0; k < n; k++)
        roots[k] = cexp((is_forward ? -2 : 2) * M_PI * I * (double)k / (double)n);
    mf_real_slices slices = mf_real_slices_of(data, 1U << dim);
    MF_REAL_EACH(at, &slices.starts) {
        slices.slice.offset = at->offsets[0];
        for (int64_t j = 0; j < n; j++)
            signal[j] = mf_real_to_complex(mf_real_item(&slices.slice, j));
        for (int64_t k = 0; k < n; k++) {
            double complex sum = 0;
            for (int64_t j = 0; j < n; j++)
                sum += signal[j] * roots[j * k % n];
            mf_real_set_item(&slices.slice, k, mf_real_from_complex(sum * scale));
        }
    }
    return MF_OK;
}

// Fills `result` with the leading part of the transform, which is half of it for a one-sided one.
static mf_status transform(mf_frame *frame, const mf_tensor *source, const dim_list *dims,
                           bool is_forward, const mf_tensor *result) {
    mf_tensor *data;
    MF_TRY(mf_real_clone(frame, source, MF_C128, MF_CONTIGUOUS_FORMAT, &data));
    for (int i = 0; i < dims->count; i++)
        MF_TRY(transform_dim(frame, data, dims->items[i], is_forward));
    memcpy(data->sizes, result->sizes, sizeof data->sizes);
    mf_real_copy(result, data);
    return MF_OK;
}

static mf_status complex_to_complex(mf_frame *frame, dim_list dims, bool is_forward,
                                    mf_tensor **result) {
    const mf_tensor *self = frame->args[0].tensor;
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_SET_COMPLEX));
    sort_by_decreasing_stride(dims.items, dims.count, self);
    MF_TRY(new_result(frame, self, &dims, self->dtype, mf_real_shape_of(self), result));
    return transform(frame, self, &dims, is_forward, *result);
}

static mf_status c2c(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    dim_list dims;
    mf_tensor *result;
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_SET_COMPLEX | MF_SET_C32));
    MF_TRY(read_dims(frame, 0, &dims));
    MF_TRY(dims.count ? complex_to_complex(frame, dims, frame->args[3].boolean, &result)
                      : mf_real_clone(frame, self, self->dtype, MF_PRESERVE_FORMAT, &result));
    return mf_real_return(frame, result);
}

static mf_status r2c(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    dim_list dims;
    mf_tensor *result;
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_SET_FLOATS & ~MF_SET_HALVES));
    MF_TRY(read_dims(frame, 1, &dims));
    int last = dims.items[dims.count - 1];
    mf_real_shape shape = mf_real_shape_of(self);
    if (frame->args[3].boolean)
        shape.sizes[last] = shape.sizes[last] / 2 + 1;
    sort_by_decreasing_stride(dims.items, dims.count - 1, self);
    MF_TRY(new_result(frame, self, &dims, mf_real_promote(self->dtype, MF_C64), shape, &result));
    MF_TRY(transform(frame, self, &dims, true, result));
    return mf_real_return(frame, result);
}

// Rebuilds the full spectrum of a real signal, whose second half mirrors the first as its
// conjugate.
static mf_status full_spectrum(mf_frame *frame, const mf_tensor *half, int dim, mf_real_shape shape,
                               mf_tensor **whole) {
    int64_t n = shape.sizes[dim], given = half->sizes[dim];
    MF_REAL_CHECK_DEFINED(frame, given <= n || n != given / 2 + 1,
                          "a signal half as long as its spectrum");
    MF_REAL_CHECK(frame, given == n || given == n / 2 + 1,
                  "%" PRId64 " frequencies do not make %" PRId64 " points", given, n);
    MF_TRY(mf_real_new(frame, MF_C128, shape, whole));
    mf_tensor starts = mf_real_narrowed(half, dim, 0, 1);
    MF_REAL_EACH(at, *whole, &starts) {
        int64_t k = mf_min(at->index[dim], n - at->index[dim]);
        mf_scalar x = mf_real_load(half, at->offsets[1] + k * half->strides[dim]);
        mf_real_put(at, 0,
                    mf_scalar_complex(x.real, k < at->index[dim] ? -x.imaginary : x.imaginary));
    }
    return MF_OK;
}

static mf_status c2r(mf_frame *frame) {
    mf_tensor *half = frame->args[0].tensor, *whole, *result;
    dim_list dims;
    MF_TRY(mf_real_check_dtype(frame, half->dtype, MF_SET_COMPLEX));
    MF_TRY(read_dims(frame, 1, &dims));
    dim_list last = {1, {dims.items[--dims.count]}};
    if (dims.count > 0)
        MF_TRY(complex_to_complex(frame, dims, false, &half));
    mf_real_shape shape = mf_real_shape_of(half);
    shape.sizes[last.items[0]] = mf_real_int(&frame->args[3]);
    MF_TRY(new_result(frame, half, &last, mf_dtypes[half->dtype].component, shape, &result));
    MF_TRY(full_spectrum(frame, half, last.items[0], shape, &whole));
    MF_TRY(transform(frame, whole, &last, false, result));
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_fft_rows[] = {
    {"_fft_c2c", c2c},
    {"_fft_c2r", c2r},
    {"_fft_r2c", r2c},
    {NULL},
};
