// Takes snapshots of the values that kernels return and change.
#include "harness/backend/interpreter.h"

#include "core/tensor/jagged.h"
#include "harness/backend/densify.h"

enum { MOST_CAPTURED_BYTES = 64 << 20 };

static int storage_label(mf_interpreter *run, int *id) {
    if (*id == 0)
        *id = ++run->storage_count;
    return *id;
}

static void observe_real(mf_interpreter *run, const mf_tensor *tensor, mf_observed *observed) {
    int rank = tensor->rank;
    mf_size *dims = mf_arena_alloc(run->answers, 2 * sizeof *dims * (size_t)rank);
    for (int d = 0; d < rank; d++) {
        dims[d] = mf_int(tensor->sizes[d]);
        dims[rank + d] = mf_int(tensor->strides[d]);
    }
    *observed = (mf_observed){.kind = MF_OBSERVED_TENSOR,
                              .dtype = tensor->dtype,
                              .device = tensor->device,
                              .rank = rank,
                              .storage = storage_label(run, &tensor->storage->id),
                              .sizes = dims,
                              .strides = dims + rank,
                              .offset = mf_int(tensor->offset)};
}

static void observe_fake(mf_interpreter *run, const mf_fake_tensor *tensor, mf_observed *observed) {
    int rank = tensor->rank;
    mf_size *dims = mf_arena_alloc(run->answers, 2 * sizeof *dims * (size_t)rank);
    for (int d = 0; d < rank; d++) {
        dims[d] = tensor->sizes[d];
        dims[rank + d] = tensor->strides[d];
    }
    *observed = (mf_observed){.kind = MF_OBSERVED_TENSOR,
                              .dtype = tensor->dtype,
                              .device = tensor->device,
                              .rank = rank,
                              .storage = storage_label(run, &tensor->storage->id),
                              .sizes = dims,
                              .strides = dims + rank,
                              .offset = tensor->offset};
}

static mf_size last_size(const mf_value *tensor) {
    return tensor->kind == MF_VALUE_FAKE ? tensor->fake->sizes[tensor->fake->rank - 1]
                                         : mf_int(tensor->tensor->sizes[tensor->tensor->rank - 1]);
}

static void observe_jagged(const mf_ragged *ragged, mf_observed *observed) {
    observed->ragged_dim = ragged->dim;
    observed->has_lengths = !mf_value_is_none(&ragged->lengths);
    observed->batch = mf_size_sub(last_size(&ragged->offsets), mf_int(1));
}

static bool can_capture(const mf_interpreter *run, const mf_observed *tensor) {
    int64_t numel = mf_observed_numel(tensor);
    return numel <= run->heap.max_elements &&
           numel <= MOST_CAPTURED_BYTES / mf_dtypes[tensor->dtype].size;
}

// The storage of the values gets no label, since the case may never see it.
static void observe_sparse(mf_interpreter *run, const mf_value *value, mf_observed *observed) {
    mf_sparse *sparse = value->sparse;
    bool is_fake = value->kind == MF_VALUE_FAKE;
    size_t bytes = sizeof(mf_size) * (size_t)sparse->rank;
    *observed = (mf_observed){.kind = MF_OBSERVED_TENSOR,
                              .dtype = is_fake ? value->fake->dtype : value->tensor->dtype,
                              .device = is_fake ? value->fake->device : value->tensor->device,
                              .rank = sparse->rank,
                              .storage = storage_label(run, &sparse->id),
                              .sizes = mf_arena_copy(run->answers, sparse->sizes, bytes),
                              .sparse = sparse->format,
                              .stored = last_size(&sparse->indices)};
    mf_set_dense_strides(run->answers, observed);
    if (!is_fake && run->options->values && can_capture(run, observed))
        observed->elements = mf_densify(run->answers, value, observed);
}

void mf_observe(mf_interpreter *run, const mf_value *value, mf_observed *observed) {
    if (value->is_sparse)
        observe_sparse(run, value, observed);
    else if (value->kind == MF_VALUE_TENSOR)
        observe_real(run, value->tensor, observed);
    else if (value->kind == MF_VALUE_FAKE)
        observe_fake(run, value->fake, observed);
    else if (mf_value_is_number(value))
        *observed = (mf_observed){.kind = MF_OBSERVED_SCALAR, .scalar = *value};
    else if (mf_value_is_none(value))
        *observed = (mf_observed){.kind = MF_OBSERVED_ABSENT};
    else
        *observed =
            (mf_observed){.kind = MF_OBSERVED_OPAQUE, .description = "not a tensor or a number"};
    if (value->is_jagged)
        observe_jagged(value->ragged, observed);
    observed->item = observed->subitem = MF_WHOLE;
}

static bool real_matches(const mf_tensor *tensor, const mf_observed *observed) {
    bool same = tensor->dtype == observed->dtype && tensor->rank == observed->rank &&
                tensor->offset == observed->offset.value && tensor->storage &&
                tensor->storage->id == observed->storage &&
                mf_device_same(tensor->device, observed->device);
    for (int d = 0; same && d < tensor->rank; d++)
        same = tensor->sizes[d] == observed->sizes[d].value &&
               tensor->strides[d] == observed->strides[d].value;
    return same;
}

static bool fake_matches(const mf_fake_tensor *tensor, const mf_observed *observed) {
    mf_observed now = {.dtype = tensor->dtype,
                       .device = tensor->device,
                       .rank = tensor->rank,
                       .storage = tensor->storage ? tensor->storage->id : 0,
                       .sizes = tensor->sizes,
                       .strides = tensor->strides,
                       .offset = tensor->offset};
    return mf_observed_same_metadata(&now, observed);
}

bool mf_still_matches(const mf_value *tensor, const mf_observed *observed) {
    // No kernel changes anything else of a sparse tensor.
    if (tensor->is_sparse)
        return tensor->sparse->format.is_coalesced == observed->sparse.is_coalesced;
    return tensor->kind == MF_VALUE_TENSOR ? real_matches(tensor->tensor, observed)
                                           : fake_matches(tensor->fake, observed);
}

static bool is_well_formed(mf_dtype dtype, int rank, const void *storage) {
    return (unsigned)dtype < MF_DTYPE_COUNT && rank >= 0 && rank <= MF_MAX_RANK && storage;
}

static bool stays_in_storage(const mf_tensor *tensor) {
    int64_t end = tensor->offset, reach;
    bool outside = end < 0;
    for (int d = 0; d < tensor->rank; d++) {
        if (tensor->sizes[d] == 0)
            return true;
        outside = outside || tensor->sizes[d] < 0 ||
                  (tensor->strides[d] < 0 && tensor->sizes[d] > 1) ||
                  __builtin_mul_overflow(tensor->sizes[d] - 1, tensor->strides[d], &reach) ||
                  __builtin_add_overflow(end, reach, &end);
    }
    return !outside && end < tensor->storage->nbytes / mf_dtypes[tensor->dtype].size;
}

const char *mf_tensor_defect(const mf_value *tensor) {
    const char *malformed =
        "the kernel made a tensor with an impossible dtype or rank, or no storage";
    if (tensor->kind == MF_VALUE_FAKE) {
        const mf_fake_tensor *fake = tensor->fake;
        return fake && is_well_formed(fake->dtype, fake->rank, fake->storage) ? NULL : malformed;
    }
    if (tensor->kind != MF_VALUE_TENSOR)
        return NULL;
    const mf_tensor *real = tensor->tensor;
    if (!real || !is_well_formed(real->dtype, real->rank, real->storage))
        return malformed;
    return stays_in_storage(real) ? NULL
                                  : "the kernel made a tensor that reaches outside its storage";
}

void mf_capture_elements(mf_interpreter *run, const mf_tensor *tensor, mf_observed *observed) {
    // The snapshot of a sparse tensor has its elements already.
    if (mf_is_sparse(observed) || !can_capture(run, observed))
        return;
    int64_t numel = mf_observed_numel(observed), size = mf_dtypes[tensor->dtype].size;
    unsigned char *packed = mf_arena_alloc(run->answers, (size_t)(numel * size));
    mf_cursor cursor = {.position = tensor->offset};
    for (int64_t i = 0; i < numel; i++, mf_cursor_advance(&cursor, tensor))
        memcpy(packed + i * size, tensor->storage->data + cursor.position * size, (size_t)size);
    observed->elements = packed;
}
