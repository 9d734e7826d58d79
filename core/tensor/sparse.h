// Sparse tensors, which store only some of their elements. As with a jagged tensor, a kernel's
// value holds the dense tensor of stored values, and points to the rest. docs/reference/sparse.md
// describes them.
#pragma once

#include "core/tensor/catalogue.h"

// The ops behind `sparse_coo(indices, values, size, is_coalesced=False)` and
// `sparse_csr(crow_indices, col_indices, values, size)`. Both copy their components.
#define MF_SPARSE_COO_OP "sparse.coo.default"
#define MF_SPARSE_CSR_OP "sparse.csr.default"

// How a sparse tensor is stored. It is zeroed for any other tensor.
typedef struct mf_sparse_format {
    uint8_t layout;                  // an mf_layout
    uint8_t index_dtype;             // an mf_dtype
    uint8_t sparse_dims, dense_dims; // any dims before those are batch dims
    bool is_coalesced;               // of the COO layout alone
} mf_sparse_format;

// All the mf_values that refer to one sparse tensor share one mf_sparse and one tensor of values.
typedef struct mf_sparse {
    mf_sparse_format format;
    int rank;
    mf_size sizes[MF_MAX_RANK];
    mf_value compressed; // where each row or column starts; None in the COO layout
    mf_value indices;
    // It is compressed, and has batch dims or components of ranks that do not fit. A constructor
    // may describe such a tensor, but no kernel receives one.
    bool is_irregular;
    int id; // the harness's label; 0 until it has seen the tensor
} mf_sparse;

// `values` as a sparse tensor with a copy of `sparse`.
static inline mf_value mf_value_sparse(mf_arena *arena, mf_value values, const mf_sparse *sparse) {
    values.is_sparse = true;
    values.sparse = mf_arena_copy(arena, sparse, sizeof *sparse);
    values.sparse->id = 0;
    return values;
}

// Whether the op is of no use without sparse tensors. Every dispatch asks, so one letter is
// tested before the strcmp.
static inline bool mf_op_needs_sparse(const mf_op *op) {
    return op->family[0] == 's' && strcmp(op->family, "sparse") == 0;
}

// Whether `--ops 'sparse:*'` selects the op: whether the built-in sides model it on sparse tensors.
static inline bool mf_op_takes_sparse(const mf_op *op) {
    return mf_op_needs_sparse(op) || op->facts.flags & MF_FACT_SPARSE;
}

// Whether the call's result is a sparse operand of a case.
static inline bool mf_op_declares_sparse(const mf_op *op) {
    return op && mf_op_needs_sparse(op) && strcmp(op->schema.space, "sparse") == 0;
}
