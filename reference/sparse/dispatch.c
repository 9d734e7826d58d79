// Finds the kernel for a call on sparse tensors.
#include "reference/sparse/sparse.h"

extern const mf_real_row mf_real_sparse_accessor_ops[], mf_real_sparse_addition_ops[],
    mf_real_sparse_constructor_ops[], mf_real_sparse_conversion_ops[], mf_real_sparse_masking_ops[],
    mf_real_sparse_multiplication_ops[], mf_real_sparse_rearranging_ops[];

const mf_real_row *mf_real_find_sparse_row(const char *base) {
    static const mf_real_row *const tables[] = {
        mf_real_sparse_accessor_ops,    mf_real_sparse_addition_ops,
        mf_real_sparse_constructor_ops, mf_real_sparse_conversion_ops,
        mf_real_sparse_masking_ops,     mf_real_sparse_multiplication_ops,
        mf_real_sparse_rearranging_ops};
    return mf_real_find_row(tables, MF_COUNT(tables), base);
}
