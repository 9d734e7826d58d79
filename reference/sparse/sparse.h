// Real kernels for sparse tensors in the COO, CSR and CSC layouts. Those that compute read each
// operand as a list of entries, whatever its layout, and turn such a list into the result.
//
// ATen's constructors check no index, and a component may be overwritten through an alias. So the
// indices are checked whenever they are read.
#pragma once

#include "core/tensor/sparse.h"
#include "reference/kernel.h"

// The stored elements of a tensor. With dense dims, an entry is a whole slice.
typedef struct mf_real_entries {
    mf_real_shape shape; // of the tensor
    int sparse_dims;
    int64_t count;
    int64_t *places;         // each entry's position among the sparse dims, in row-major order
    const mf_tensor *values; // with one item per entry along dim 0
} mf_real_entries;

// The dtypes that MKL has sparse routines for.
enum { MF_REAL_MKL_SPARSE = MF_REAL_INEXACT & ~MF_SET_HALVES };

// The row for a base name, or NULL.
const mf_real_row *mf_real_find_sparse_row(const char *base);

// These four also take a strided tensor.
static inline mf_layout mf_real_layout(const mf_value *tensor) {
    return tensor->is_sparse ? tensor->sparse->format.layout : MF_STRIDED;
}

static inline bool mf_real_is_coo(const mf_value *tensor) {
    return mf_real_layout(tensor) == MF_SPARSE_COO;
}

static inline bool mf_real_is_compressed(const mf_value *tensor) {
    return tensor->is_sparse && !mf_real_is_coo(tensor);
}

// The sizes of the tensor itself, rather than those of its values.
mf_real_shape mf_real_whole_shape(const mf_value *tensor);

static inline int64_t mf_real_nnz(const mf_value *sparse) {
    return sparse->sparse->indices.tensor->sizes[mf_real_is_coo(sparse)];
}

mf_status mf_real_check_layout(mf_frame *frame, const mf_value *tensor, mf_layout layout);
mf_status mf_real_check_whole_shape(mf_frame *frame, const mf_value *tensor,
                                    const mf_real_shape *shape);
// Refuses sizes whose product overflows, however few elements are stored, since `places` must fit
// in 64 bits.
mf_status mf_real_check_sparse_sizes(mf_frame *frame, const mf_real_shape *shape);
mf_status mf_real_check_not_blocked(mf_frame *frame, mf_layout layout);

// tensor.c: sparse tensors from their components.

// Makes a sparse tensor that views these components. `compressed` is NULL for the COO layout.
mf_status mf_real_assemble(mf_frame *frame, mf_sparse_format format, const mf_real_shape *shape,
                           const mf_tensor *compressed, const mf_tensor *indices,
                           const mf_tensor *values, mf_value *result);
// Makes a tensor that shares the indices of `sparse`, and views these values.
mf_status mf_real_replace_values(mf_frame *frame, const mf_value *sparse, const mf_tensor *values,
                                 mf_value *result);
mf_status mf_real_clone_sparse(mf_frame *frame, const mf_value *sparse, mf_dtype dtype,
                               mf_memory_format format, mf_value *result);
// Makes a matrix of the entries' coordinates, with a column for each and room for `capacity`.
mf_status mf_real_coordinates(mf_frame *frame, const mf_real_entries *entries, mf_dtype dtype,
                              int64_t capacity, mf_tensor *matrix);
// These two make new indices, and view the entries' values.
mf_status mf_real_entries_to_coo(mf_frame *frame, const mf_real_entries *entries, int64_t capacity,
                                 bool is_coalesced, mf_value *result);
// The entries must be sorted and distinct.
mf_status mf_real_entries_to_csr(mf_frame *frame, const mf_real_entries *entries,
                                 mf_dtype index_dtype, mf_value *result);

// entries.c: reading and computing on entries.

// Sets `defect` to why the indices do not describe a tensor, or to NULL if they do.
mf_status mf_real_try_entries(mf_frame *frame, const mf_value *sparse, mf_real_entries *entries,
                              const char **defect);
// Answers MF_UNSUPPORTED for such a defect, with which eager may go out of bounds.
mf_status mf_real_read_entries(mf_frame *frame, const mf_value *sparse, mf_real_entries *entries);
// Lists the slices of a dense tensor, in order and with new contiguous values.
mf_status mf_real_dense_entries(mf_frame *frame, const mf_tensor *dense, int sparse_dims,
                                bool keeps_zeros, mf_real_entries *entries);
// Makes `count` entries with values of zero, for the shape and sparse dims that `entries` has.
mf_status mf_real_allocate_entries(mf_frame *frame, mf_real_entries *entries, mf_dtype dtype,
                                   int64_t count);
// Keeps only the first `count` entries.
mf_status mf_real_truncate_entries(mf_frame *frame, mf_real_entries *entries, int64_t count);
// Adds `factor` times entry `from` of `source` to entry `to`, which takes its place.
void mf_real_accumulate(mf_real_entries *entries, int64_t to, const mf_real_entries *source,
                        int64_t from, mf_scalar factor);
// Sorts the entries, and adds up those in one place, into new contiguous values.
mf_status mf_real_sum_duplicates(mf_frame *frame, mf_real_entries *entries);
// Gives a + factor*b by walking both lists at once. Entries in the same place are added up only
// where they meet, which for sorted lists is always.
mf_status mf_real_merge(mf_frame *frame, const mf_real_entries *a, const mf_real_entries *b,
                        mf_dtype dtype, mf_scalar factor, mf_real_entries *sum);
// Swaps the dims of entries that have two sparse dims. They keep their order.
void mf_real_transpose_entries(mf_real_entries *entries);
// Adds `factor` times each entry to a dense tensor of their shape.
void mf_real_scatter_entries(const mf_tensor *dense, const mf_real_entries *entries,
                             mf_scalar factor);

// These model the ops of their names, for kernels that are composed of them.

mf_status mf_real_coalesce(mf_frame *frame, const mf_value *coo, mf_value *result);
// The dims must be wrapped.
mf_status mf_real_sparse_transpose(mf_frame *frame, const mf_value *sparse, int a, int b,
                                   mf_value *result);
// `layout` must differ from that of `sparse`, which must have 2 sparse dims.
mf_status mf_real_convert_sparse(mf_frame *frame, const mf_value *sparse, mf_layout layout,
                                 mf_value *result);
// Indexes a dense tensor with each row of a matrix of valid COO indices.
mf_status mf_real_index_by_rows(mf_frame *frame, const mf_tensor *dense, const mf_tensor *indices,
                                const mf_tensor **values);

// Reads entries that are to be added to a dense tensor of `dtype`.
mf_status mf_real_read_addends(mf_frame *frame, const mf_value *sparse, mf_dtype dtype,
                               mf_real_entries *entries);

// Eager adds up the slices of a COO tensor with axpy, which lacks c32.
static inline bool mf_real_has_axpy(const mf_tensor *values, mf_dtype dtype) {
    return dtype != MF_C32 || mf_real_is_empty(values);
}
