// This does not call a library's own `to_dense`, which is among the kernels under test.
#include "harness/backend/densify.h"

#include "harness/backend/interpreter.h"

// Components can be larger than the dense form, if they are expanded views.
enum { MOST_STORED = 1 << 22 };

static mf_scalar element_at(const mf_tensor *tensor, int64_t position) {
    return mf_load(tensor->dtype, tensor->storage->data + position * mf_dtypes[tensor->dtype].size);
}

// Element [row, i] of a matrix of indices, or element [i] of a vector.
static int64_t index_at(const mf_value *indices, int row, int64_t i) {
    const mf_tensor *tensor = indices->tensor;
    return mf_scalar_to_int(element_at(tensor, tensor->offset + row * tensor->strides[0] +
                                                   i * tensor->strides[tensor->rank - 1]));
}

// The row of a CSR tensor, or the column of a CSC one, that holds stored element `i`.
static int64_t line_of(const mf_value *compressed, int64_t i) {
    int64_t low = 0, high = compressed->tensor->sizes[0];
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (index_at(compressed, 0, middle) <= i)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

// Where stored element `i` starts in the dense form, or -1 if an index is out of range.
static int64_t position_of(const mf_sparse *sparse, const mf_observed *observed, int64_t i) {
    mf_layout layout = sparse->format.layout;
    int64_t position = 0;
    for (int d = 0; d < sparse->format.sparse_dims; d++) {
        int64_t index = layout == MF_SPARSE_COO          ? index_at(&sparse->indices, d, i)
                        : d == (layout == MF_SPARSE_CSC) ? line_of(&sparse->compressed, i)
                                                         : index_at(&sparse->indices, 0, i);
        if (index < 0 || index >= observed->sizes[d].value)
            return -1;
        position += index * observed->strides[d].value;
    }
    return position;
}

static void add_element(mf_dtype dtype, void *element, mf_scalar term) {
    mf_scalar sum = mf_load(dtype, element);
    if (sum.category <= MF_INTEGER) {
        sum.integer = (int64_t)((uint64_t)sum.integer + (uint64_t)term.integer);
    } else {
        sum.real += term.real;
        sum.imaginary += term.imaginary;
    }
    mf_store(dtype, element, sum);
}

static bool components_fit(const mf_value *sparse, const mf_observed *observed) {
    const mf_tensor *values = sparse->tensor;
    const mf_value *compressed = &sparse->sparse->compressed;
    bool fit = values->sizes[0] == observed->stored.value;
    if (!mf_value_is_none(compressed)) {
        int64_t lines = observed->sizes[observed->sparse.layout == MF_SPARSE_CSC].value;
        fit = fit && compressed->tensor->sizes[0] - 1 == lines;
    }
    for (int d = 1; fit && d < values->rank; d++)
        fit = values->sizes[d] == observed->sizes[observed->sparse.sparse_dims + d - 1].value;
    return fit;
}

const void *mf_densify(mf_arena *arena, const mf_value *sparse, const mf_observed *observed) {
    const mf_tensor *values = sparse->tensor;
    if (sparse->sparse->is_irregular)
        return NULL;
    int64_t numel = mf_observed_numel(observed), size = mf_dtypes[values->dtype].size;
    unsigned char *packed = MF_NEW_ARRAY(arena, unsigned char, numel *size);
    if (numel == 0)
        return packed;
    int sparse_dims = observed->sparse.sparse_dims;
    int64_t slice = sparse_dims > 0 ? observed->strides[sparse_dims - 1].value : numel;
    if (!components_fit(sparse, observed) || observed->stored.value > MOST_STORED / slice)
        return NULL;
    mf_cursor cursor = {.position = values->offset};
    for (int64_t i = 0; i < observed->stored.value; i++) {
        int64_t start = position_of(sparse->sparse, observed, i);
        if (start < 0)
            return NULL;
        for (int64_t k = start; k < start + slice; k++, mf_cursor_advance(&cursor, values))
            add_element(values->dtype, packed + k * size, element_at(values, cursor.position));
    }
    return packed;
}
