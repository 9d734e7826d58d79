// `_grouped_mm`, the product for each expert of a mixture (GroupedMMUtils.h). A 3-D operand has a
// matrix for each group. A 2-D one is cut into groups at `offs`.
#include "kernels/kernel.h"

enum { SELF, MAT2, OFFS, BIAS, OUT_DTYPE };

// The elements in 16 bytes.
static mf_size alignment(mf_dtype dtype) {
    return mf_int(16 / mf_dtypes[dtype].size);
}

// Models check_valid_strides_and_return_transposed: the rows or the columns must be contiguous, and
// start at aligned offsets.
static mf_status check_operand(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor) {
    MF_TRY(mf_meta_check_dtype(call, tensor->dtype));
    MF_TRY(mf_meta_expect_either_rank(call, name, tensor, 2, 3));
    mf_meta_guard_layout(tensor);
    int rows = tensor->rank - 2, columns = tensor->rank - 1;
    for (int inner = rows; inner <= columns; inner++) {
        mf_size leading = tensor->strides[inner == rows ? columns : rows];
        if (mf_decide(mf_ne(tensor->strides[inner], mf_int(1))) ||
            mf_decide(mf_lt(leading, mf_size_max(tensor->sizes[inner], mf_int(1)))))
            continue;
        if (mf_require(mf_eq(mf_size_mod(leading, alignment(tensor->dtype)), mf_int(0))))
            return MF_OK;
        break;
    }
    return mf_meta_invalid(call, "%s has strides %s, not aligned rows or columns", name,
                           mf_meta_sizes_text(call, tensor->strides, tensor->rank));
}

// The result has a leading dim of groups unless exactly one operand is 2-D.
static mf_status result_shape(mf_meta_call *call, mf_meta_shape *shape) {
    const mf_fake_tensor *a = mf_meta_tensor(call, SELF), *b = mf_meta_tensor(call, MAT2);
    const mf_fake_tensor *offs = mf_meta_tensor(call, OFFS);
    bool is_cut = a->rank == 2 || b->rank == 2;
    if (is_cut != (offs != NULL))
        return mf_meta_invalid(call, "offs must be given if and only if an operand is 2-D");
    if (offs) {
        MF_TRY(mf_meta_expect_rank(call, "offs", offs, 1));
        MF_TRY(mf_meta_expect_dtype(call, "offs", offs, MF_I32));
        if (!mf_require(mf_eq(offs->strides[0], mf_int(1))))
            return mf_meta_invalid(call, "offs has stride %s, not 1",
                                   mf_meta_size_text(call, offs->strides[0]));
    }
    mf_size groups = (offs ? offs : a)->sizes[0];
    if (a->rank == 3 || b->rank == 3) {
        MF_TRY(mf_meta_expect_size(call, "mat2", b, b->rank - 2, a->sizes[a->rank - 1]));
        MF_TRY(mf_meta_expect_size(call, "the 3-D operand", b->rank == 3 ? b : a, 0, groups));
    }
    shape->rank = 0;
    if (a->rank == b->rank)
        mf_meta_append(shape, groups);
    mf_meta_append(shape, a->sizes[a->rank - 2]);
    mf_meta_append(shape, b->sizes[b->rank - 1]);
    return MF_OK;
}

// The rows of the result are padded to the alignment.
static mf_status grouped_mm(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, SELF), *b = mf_meta_tensor(call, MAT2);
    mf_meta_shape shape;
    MF_TRY(check_operand(call, "self", a));
    MF_TRY(check_operand(call, "mat2", b));
    MF_TRY(result_shape(call, &shape));
    if (mf_meta_given(call, BIAS))
        return mf_meta_invalid(call, "a bias is not implemented");
    MF_TRY(mf_meta_expect_dtype(call, "self, which must match out_dtype,", a,
                                mf_meta_dtype_or(call, OUT_DTYPE, a->dtype)));
    const mf_fake_tensor *offs = mf_meta_tensor(call, OFFS);
    if (!offs || !mf_meta_skips_if_empty(call, offs))
        MF_TRY(mf_meta_expect_dtype(call, "mat2", b, a->dtype));
    mf_size columns = shape.sizes[shape.rank - 1], unit = alignment(a->dtype);
    mf_size row =
        mf_size_mul(mf_size_div(mf_size_add(columns, mf_size_sub(unit, mf_int(1))), unit), unit);
    row = mf_size_max(row, mf_int(1));
    const mf_size strides[] = {
        mf_size_mul(mf_size_max(shape.sizes[shape.rank - 2], mf_int(1)), row), row, mf_int(1)};
    return mf_meta_return(call,
                          mf_meta_new_strided(call, a->dtype, shape, &strides[3 - shape.rank]));
}

const mf_meta_op mf_meta_grouped_ops[] = {
    {"_grouped_mm", "self mat2 offs bias out_dtype", grouped_mm,
     MF_SET_HALVES | MF_DTYPE_BIT(MF_F32)},
    {0},
};
