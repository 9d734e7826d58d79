// `add` with a sparse operand (SparseTensorMath.cpp and SparseCsrTensorMath.cpp). Neither operand
// broadcasts.
#include "kernels/sparse/sparse.h"

enum { SELF, OTHER, ALPHA };

// The dtypes of add_out_sparse_contiguous and add_out_sparse_non_contiguous.
enum {
    MERGED_DTYPES = MF_META_NUMBERS & ~MF_DTYPE_BIT(MF_F16),
    CONCATENATED_DTYPES = MF_META_NUMBERS & ~MF_SET_HALVES,
};

// Runs the dense op on empty operands, which promotes them and checks the kind of `alpha`. Its
// range matters only later, if there is something to scale.
static mf_status promote(mf_meta_call *call, mf_dtype *dtype) {
    mf_value sum, args[] = {call->args[SELF], call->args[OTHER], {.kind = call->args[ALPHA].kind}};
    for (int i = SELF; i <= OTHER; i++)
        if (args[i].kind == MF_VALUE_FAKE)
            args[i] = mf_value_fake(mf_meta_new_vector(call, args[i].fake->dtype, mf_int(0)));
    MF_TRY(mf_redispatch(call->frame, NULL, args, MF_COUNT(args), &sum));
    *dtype = sum.fake->dtype;
    return MF_OK;
}

static mf_status check_kernel(mf_meta_call *call, mf_dtype dtype, mf_dtype_set dtypes) {
    if (!mf_dtype_in(dtype, dtypes))
        return mf_meta_invalid(call, "these sparse tensors cannot be added in %s",
                               mf_dtypes[dtype].name);
    return mf_meta_check_fits(call, "alpha", &call->args[ALPHA], dtype);
}

static mf_status add_to_dense(mf_meta_call *call, const mf_value *sparse, mf_dtype dtype) {
    bool is_hybrid = sparse->sparse->format.dense_dims > 0;
    if (!mf_meta_skips_if_zero(call, mf_meta_nnz(sparse))) {
        if (is_hybrid && mf_meta_has_layout(sparse, MF_META_COMPRESSED))
            return mf_meta_unsupported(call, "eager cannot add compressed tensors with dense dims");
        MF_TRY(mf_meta_check_scatter(call, sparse, dtype));
        MF_TRY(check_kernel(call, dtype, MF_META_ANY));
    }
    return mf_meta_return(call, mf_meta_new(call, dtype, mf_meta_full_shape(sparse)));
}

// Each element of the sum comes from one operand or from both.
static mf_size count_union(mf_meta_call *call) {
    mf_size left = mf_meta_nnz(&call->args[SELF]), right = mf_meta_nnz(&call->args[OTHER]);
    return mf_new_unbacked(call->frame->shapes, NULL, mf_size_max(left, right),
                           mf_size_add(left, right));
}

// Eager keeps both operands' elements, and coalesces them only if they outnumber the dense form's.
static mf_status concatenate_coo(mf_meta_call *call, mf_dtype dtype, mf_size total) {
    const mf_value *self = &call->args[SELF];
    MF_TRY(check_kernel(call, dtype, CONCATENATED_DTYPES));
    mf_meta_shape shape = mf_meta_full_shape(self);
    mf_sparse_format format = mf_meta_coo_format(self->sparse->format.sparse_dims, false);
    mf_value sum = mf_meta_new_sparse(call, dtype, &shape, format, total);
    if (mf_decide(mf_le(total, mf_meta_product(shape.sizes, shape.rank))))
        return mf_meta_return_value(call, sum);
    sum = mf_meta_coalesce(call, &sum);
    sum.sparse->format.is_coalesced = mf_meta_stores_few(mf_meta_nnz(&sum));
    return mf_meta_return_value(call, sum);
}

static bool has_contiguous_values(const mf_value *coo) {
    return mf_meta_decide_contiguous(coo->fake, MF_CONTIGUOUS_FORMAT);
}

// If one operand stores nothing, eager copies the other. Where that copy would look like a merged
// result, an unbacked nnz needs no guard.
static bool stores_nothing(mf_meta_call *call, const mf_value *operand) {
    const mf_value *self = &call->args[SELF], *other = &call->args[OTHER];
    bool is_alike = mf_meta_is_coalesced(self) == mf_meta_is_coalesced(other) &&
                    self->fake->dtype == other->fake->dtype && self->fake->rank == 1 &&
                    other->fake->rank == 1 &&
                    mf_size_same(self->sparse->indices.fake->strides[1], mf_int(1));
    mf_size nnz = mf_meta_nnz(operand);
    return is_alike ? mf_meta_skips_if_zero(call, nnz) : mf_decide(mf_eq(nnz, mf_int(0)));
}

// Models mul_out_sparse_scalar, which multiplies the values in their own dtype.
static mf_status scale_other(mf_meta_call *call, mf_dtype dtype) {
    const mf_value *other = &call->args[OTHER], *alpha = &call->args[ALPHA];
    const mf_fake_tensor *factors[] = {other->fake, mf_meta_operand(alpha)};
    mf_dtype product;
    MF_TRY(mf_meta_common_dtype(call, factors, MF_COUNT(factors), &product));
    MF_TRY(mf_meta_check_scaling(call, "alpha", alpha, dtype));
    mf_meta_shape shape = mf_meta_full_shape(other);
    mf_value copy =
        mf_meta_new_sparse(call, dtype, &shape, other->sparse->format, mf_meta_nnz(other));
    const mf_fake_tensor *scaled = mf_meta_unary(call, dtype, other->fake);
    return mf_meta_return_value(call, mf_meta_with_values(call, &copy, scaled));
}

static mf_status add_coo(mf_meta_call *call, mf_dtype dtype) {
    const mf_value *self = &call->args[SELF], *other = &call->args[OTHER];
    mf_meta_shape shape = mf_meta_full_shape(self);
    mf_sparse_format format = other->sparse->format;
    if (stores_nothing(call, other))
        return mf_meta_return_value(call, mf_meta_copy_sparse(call, self, dtype));
    if (stores_nothing(call, self))
        return scale_other(call, dtype);
    if (self->sparse->format.sparse_dims != format.sparse_dims)
        return mf_meta_invalid(call, "self and other must have as many sparse dims");
    mf_size total = mf_size_add(mf_meta_nnz(self), mf_meta_nnz(other));
    if (!has_contiguous_values(self) || !has_contiguous_values(other))
        return concatenate_coo(call, dtype, total);
    MF_TRY(check_kernel(call, dtype, MERGED_DTYPES));
    format.is_coalesced &= mf_meta_is_coalesced(self);
    return mf_meta_return_value(
        call, mf_meta_new_narrowed_coo(call, dtype, &shape, format, count_union(call), total));
}

// A compressed tensor that is added to itself keeps its indices.
static mf_status add_to_itself(mf_meta_call *call) {
    const mf_value *self = &call->args[SELF];
    mf_value values, args[] = {mf_value_dense(*self), mf_value_dense(*self), call->args[ALPHA]};
    MF_TRY(mf_redispatch(call->frame, NULL, args, MF_COUNT(args), &values));
    return mf_meta_return_value(call, mf_meta_with_values(call, self, values.fake));
}

// Eager calls MKL only if both operands store something.
static mf_status check_mkl_add(mf_meta_call *call, mf_dtype dtype) {
    const mf_value *self = &call->args[SELF], *other = &call->args[OTHER];
    if (mf_meta_skips_if_zero(call, mf_meta_nnz(other)))
        return MF_OK;
    MF_TRY(mf_meta_expect_layout(call, "other", other, MF_META_CSR));
    if (mf_meta_skips_if_zero(call, mf_meta_nnz(self)))
        return mf_meta_check_scaling(call, "alpha", &call->args[ALPHA], dtype);
    MF_TRY(mf_meta_expect_dtype(call, "other", other->fake, self->fake->dtype));
    return check_kernel(call, dtype, MF_META_MKL_DTYPES);
}

static mf_status add_compressed(mf_meta_call *call, mf_dtype dtype) {
    const mf_value *self = &call->args[SELF], *other = &call->args[OTHER];
    if (self->sparse == other->sparse)
        return add_to_itself(call);
    MF_TRY(mf_meta_expect_layout(call, "self", self, MF_META_CSR));
    if (self->sparse->format.dense_dims > 0)
        return mf_meta_unsupported(call, "eager cannot add compressed tensors with dense dims");
    MF_TRY(check_mkl_add(call, dtype));
    mf_meta_shape shape = mf_meta_full_shape(self);
    return mf_meta_return_value(
        call, mf_meta_new_sparse(call, dtype, &shape, self->sparse->format, count_union(call)));
}

static mf_status add(mf_meta_call *call) {
    const mf_value *self = &call->args[SELF], *other = &call->args[OTHER];
    mf_dtype dtype;
    MF_TRY(promote(call, &dtype));
    MF_TRY(mf_meta_expect_same_shape(call, self, other));
    if (!self->is_sparse)
        return add_to_dense(call, other, dtype);
    if (mf_meta_has_layout(self, MF_META_COO)) {
        MF_TRY(mf_meta_expect_layout(call, "other", other, MF_META_COO));
        return add_coo(call, dtype);
    }
    if (!other->is_sparse)
        return add_to_dense(call, self, dtype);
    MF_TRY(mf_meta_expect_layout(call, "other", other, MF_META_COMPRESSED));
    return add_compressed(call, dtype);
}

const mf_meta_op mf_meta_sparse_add_ops[] = {
    {"add", "self other alpha", add, .flags = MF_META_TAKES_NUMBERS},
    {0},
};
