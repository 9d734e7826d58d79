// Matrix products with a sparse operand. All but the product of two COO matrices go through
// `addmm`, whose result has the layout and the dtype of its addend. Eager makes few checks of a
// factor that stores nothing.
#include "kernels/sparse/sparse.h"

// The arguments of `addmm`, which computes beta*addend + alpha*(left @ right).
typedef struct product {
    mf_value addend, left, right, beta, alpha;
    mf_meta_shape shape;
} product;

static mf_status read_factors(mf_meta_call *call, const mf_value *left, const mf_value *right,
                              product *p) {
    mf_meta_shape a = mf_meta_full_shape(left), b = mf_meta_full_shape(right);
    *p = (product){.left = *left, .right = *right, mf_value_int(0), mf_value_int(1)};
    if (a.rank != 2 || b.rank != 2)
        return mf_meta_invalid(call, "the factors must be matrices, but have %d and %d dims",
                               a.rank, b.rank);
    if (!mf_require(mf_eq(a.sizes[1], b.sizes[0])))
        return mf_meta_invalid(call, "matrices of sizes %s and %s cannot be multiplied",
                               mf_meta_sizes_text(call, a.sizes, 2),
                               mf_meta_sizes_text(call, b.sizes, 2));
    p->shape = (mf_meta_shape){2, {a.sizes[0], b.sizes[1]}};
    return mf_meta_check_sparse_shape(call, &p->shape);
}

static bool has_factor(const product *p, unsigned layouts) {
    return mf_meta_has_layout(&p->left, layouts) || mf_meta_has_layout(&p->right, layouts);
}

static mf_status expect_no_dense_dims(mf_meta_call *call, const mf_value *matrix) {
    if (matrix->sparse->format.dense_dims > 0)
        return mf_meta_invalid(call, "a sparse factor cannot have dense dims");
    return MF_OK;
}

static mf_status refuse_unknown_beta(mf_meta_call *call) {
    return mf_refuse(call->frame, MF_DATA_DEPENDENT, "only data can tell the value of beta");
}

// Eager zeroes the addend if `beta` is 0, and otherwise multiplies it in place.
static mf_status check_addend_scaling(mf_meta_call *call, const product *p) {
    const mf_value *beta = &p->beta;
    if (mf_meta_can_cast(mf_meta_default_dtype(beta), p->addend.fake->dtype))
        return MF_OK;
    if (beta->unknown)
        return refuse_unknown_beta(call);
    if (mf_meta_number_is(beta, 0))
        return MF_OK;
    return mf_meta_check_scaling(call, "beta", beta, p->addend.fake->dtype);
}

// Checks what a kernel needs once there is something to multiply.
static mf_status check_kernel(mf_meta_call *call, const product *p, mf_dtype_set dtypes) {
    mf_dtype dtype = p->addend.fake->dtype;
    MF_TRY(mf_meta_expect_dtype_in(call, "the result", p->addend.fake, dtypes));
    MF_TRY(mf_meta_expect_dtype(call, "the first factor", p->left.fake, dtype));
    MF_TRY(mf_meta_expect_dtype(call, "the second factor", p->right.fake, dtype));
    MF_TRY(mf_meta_check_fits(call, "alpha", &p->alpha, dtype));
    if (has_factor(p, MF_META_STRIDED))
        return mf_meta_check_fits(call, "beta", &p->beta, dtype);
    // The product of two sparse factors goes through `mul_` and `add_`.
    if (p->alpha.kind == MF_VALUE_BOOL && !p->addend.is_sparse)
        return mf_meta_invalid(call, "alpha cannot be a bool");
    MF_TRY(mf_meta_check_scaling(call, "alpha", &p->alpha, dtype));
    return check_addend_scaling(call, p);
}

// The COO kernel multiplies by `beta` itself, unless that is 0 or 1 in the result's dtype.
static mf_status check_coo_beta(mf_meta_call *call, const mf_value *beta, mf_dtype dtype) {
    if (mf_meta_can_cast(mf_meta_default_dtype(beta), dtype))
        return MF_OK;
    if (beta->unknown)
        return refuse_unknown_beta(call);
    double cast = mf_scalar_to_real(mf_convert(dtype, mf_value_to_scalar(beta)));
    return cast == 0 || cast == 1 ? MF_OK : mf_meta_check_scaling(call, "beta", beta, dtype);
}

// Models s_addmm_out_sparse_dense_cpu.
static mf_status check_coo_product(mf_meta_call *call, const product *p) {
    mf_dtype dtype = p->addend.fake->dtype;
    MF_TRY(mf_meta_expect_layout(call, "self", &p->addend, MF_META_STRIDED));
    MF_TRY(mf_meta_expect_layout(call, "the first factor", &p->left, MF_META_COO));
    MF_TRY(mf_meta_expect_layout(call, "the second factor", &p->right, MF_META_STRIDED));
    MF_TRY(expect_no_dense_dims(call, &p->left));
    if (mf_meta_skips_if_zero(call, mf_meta_nnz(&p->left)))
        return mf_meta_check_fill(call, &p->beta, dtype, mf_int(1));
    MF_TRY(check_kernel(call, p, MF_META_NUMBERS));
    return check_coo_beta(call, &p->beta, dtype);
}

// The pairs of layouts that MKL multiplies into a result of the addend's layout.
static mf_status check_mkl_layouts(mf_meta_call *call, const product *p) {
    mf_layout addend = mf_meta_layout_of(&p->addend), left = mf_meta_layout_of(&p->left),
              right = mf_meta_layout_of(&p->right);
    if (addend == MF_SPARSE_CSC && left == MF_SPARSE_CSC && right == MF_SPARSE_CSC)
        return MF_OK;
    bool is_taken = addend == MF_STRIDED
                        ? left != MF_SPARSE_CSC || right != MF_SPARSE_CSR
                        : addend == MF_SPARSE_CSR && !has_factor(p, MF_META_STRIDED);
    if (is_taken && !has_factor(p, MF_META_COO))
        return MF_OK;
    return mf_meta_invalid(call, "there is no kernel for %s + %s @ %s", mf_layout_names[addend],
                           mf_layout_names[left], mf_layout_names[right]);
}

// Skipping the product can make a call invalid too, if `beta` cannot scale the addend in place.
static bool is_zero_factor(mf_meta_call *call, const product *p, const mf_value *factor) {
    if (!factor->is_sparse)
        return false;
    if (mf_meta_can_cast(mf_meta_default_dtype(&p->beta), p->addend.fake->dtype))
        return mf_meta_skips_if_zero(call, mf_meta_nnz(factor));
    return mf_decide(mf_eq(mf_meta_nnz(factor), mf_int(0)));
}

// Models addmm_out_sparse_compressed_cpu. Sets whether the result is only the scaled addend.
static mf_status check_compressed_product(mf_meta_call *call, const product *p, bool *is_skipped) {
    bool is_empty = mf_meta_skips_if_zero(call, mf_meta_product(p->shape.sizes, 2));
    *is_skipped =
        is_empty || is_zero_factor(call, p, &p->left) || is_zero_factor(call, p, &p->right);
    if (!*is_skipped) {
        MF_TRY(check_mkl_layouts(call, p));
        return check_kernel(call, p, MF_META_MKL_DTYPES);
    }
    return is_empty ? MF_OK : check_addend_scaling(call, p);
}

// The most elements that the product of two sparse matrices can store.
static mf_size most_stored(const product *p) {
    mf_size room = mf_meta_product(p->shape.sizes, 2),
            terms = mf_size_mul(mf_meta_nnz(&p->left), mf_meta_nnz(&p->right));
    return mf_size_is_invalid(terms) ? room : mf_size_min(room, terms);
}

// The result stores the addend's elements, unless there is no product and `beta` is 0.
static mf_status return_sparse_sum(mf_meta_call *call, const product *p, bool is_skipped) {
    mf_size kept = mf_meta_nnz(&p->addend), high = kept;
    if (!is_skipped)
        high = mf_size_add(kept, most_stored(p));
    else if (mf_meta_number_is(&p->beta, 0))
        high = mf_int(0);
    bool may_drop = p->beta.unknown || mf_meta_number_is(&p->beta, 0) ||
                    (p->beta.kind == MF_VALUE_INT && !mf_size_is_int(p->beta.integer));
    mf_size nnz = mf_new_unbacked(call->frame->shapes, NULL, may_drop ? mf_int(0) : kept, high);
    mf_sparse_format format = p->addend.sparse->format;
    format.index_dtype = MF_I64;
    return mf_meta_return_value(
        call, mf_meta_new_sparse(call, p->addend.fake->dtype, &p->shape, format, nnz));
}

static mf_status add_product(mf_meta_call *call, const product *p) {
    bool is_skipped = false;
    if (p->addend.is_sparse) {
        mf_value result = mf_value_fake(mf_meta_new(call, MF_B8, p->shape));
        MF_TRY(mf_meta_expect_same_shape(call, &p->addend, &result));
    } else {
        MF_TRY(mf_meta_expect_expandable(call, "self", p->addend.fake, p->shape));
    }
    if (has_factor(p, MF_META_COMPRESSED) || mf_meta_has_layout(&p->addend, MF_META_COMPRESSED))
        MF_TRY(check_compressed_product(call, p, &is_skipped));
    else
        MF_TRY(check_coo_product(call, p));
    if (p->addend.is_sparse)
        return return_sparse_sum(call, p, is_skipped);
    return mf_meta_return(call, mf_meta_new(call, p->addend.fake->dtype, p->shape));
}

static mf_status addmm(mf_meta_call *call) {
    const mf_value *args = call->args;
    if (!args[0].is_sparse && !args[1].is_sparse && !args[2].is_sparse)
        return mf_redispatch(call->frame, "aten.addmm.default", args, call->arg_count,
                             call->results);
    product p;
    MF_TRY(read_factors(call, &args[1], &args[2], &p));
    p.addend = args[0];
    p.beta = args[3];
    p.alpha = args[4];
    return add_product(call, &p);
}

// Adds the product to zeros of this layout and dtype.
static mf_status multiply_into(mf_meta_call *call, product *p, mf_layout layout, mf_dtype dtype) {
    mf_sparse_format format = {(uint8_t)layout, MF_I64, 2, .is_coalesced = true};
    p->addend = layout == MF_STRIDED
                    ? mf_value_fake(mf_meta_new(call, dtype, p->shape))
                    : mf_meta_new_sparse(call, dtype, &p->shape, format, mf_int(0));
    return add_product(call, p);
}

static mf_status sparse_sparse_matmul(mf_meta_call *call) {
    const mf_value *self = &call->args[0], *other = &call->args[1];
    product p;
    MF_TRY(read_factors(call, self, other, &p));
    for (const mf_value *factor = self; factor <= other; factor++) {
        MF_TRY(mf_meta_expect_layout(call, "a factor", factor, MF_META_COO));
        MF_TRY(expect_no_dense_dims(call, factor));
        MF_TRY(mf_meta_expect_dtype_in(call, "a factor", factor->fake, MF_META_MKL_DTYPES));
    }
    MF_TRY(mf_meta_expect_dtype(call, "other", other->fake, self->fake->dtype));
    mf_size nnz = mf_new_unbacked(call->frame->shapes, NULL, mf_int(0), most_stored(&p));
    return mf_meta_return_value(call, mf_meta_new_sparse(call, self->fake->dtype, &p.shape,
                                                         mf_meta_coo_format(2, true), nnz));
}

// With a dense first factor, eager computes the transpose of the product.
static mf_status multiply_transposed(mf_meta_call *call) {
    mf_value factors[2];
    for (int i = 0; i < 2; i++) {
        mf_value args[] = {call->args[1 - i], mf_value_int(0), mf_value_int(1)};
        MF_TRY(mf_redispatch(call->frame, "aten.transpose.int", args, 3, &factors[i]));
    }
    product p;
    MF_TRY(read_factors(call, &factors[0], &factors[1], &p));
    if (factors[0].is_sparse)
        MF_TRY(multiply_into(call, &p, MF_STRIDED, factors[1].fake->dtype));
    else
        MF_TRY(mf_redispatch(call->frame, "aten.mm.default", factors, 2, call->results));
    mf_meta_swap_dims(call->results[0].fake, 0, 1);
    return MF_OK;
}

static mf_status sparse_mm(mf_meta_call *call) {
    const mf_value *left = &call->args[0], *right = &call->args[1];
    if (!left->is_sparse)
        return multiply_transposed(call);
    if (mf_meta_has_layout(left, MF_META_COO) && mf_meta_has_layout(right, MF_META_COO))
        return sparse_sparse_matmul(call);
    product p;
    MF_TRY(read_factors(call, left, right, &p));
    return multiply_into(call, &p, mf_meta_layout_of(right), right->fake->dtype);
}

// Models _sparse_csr_mm, if a factor is compressed.
static mf_status mm(mf_meta_call *call) {
    const mf_value *left = &call->args[0], *right = &call->args[1];
    product p;
    MF_TRY(read_factors(call, left, right, &p));
    if (!has_factor(&p, MF_META_COMPRESSED))
        return sparse_mm(call);
    if (has_factor(&p, MF_META_STRIDED))
        return multiply_into(call, &p, MF_STRIDED, left->fake->dtype);
    if (has_factor(&p, MF_META_COO))
        return multiply_into(call, &p, mf_meta_layout_of(left), left->fake->dtype);
    return multiply_into(call, &p, MF_SPARSE_CSR, right->fake->dtype);
}

static mf_status mv(mf_meta_call *call) {
    const mf_value *self = &call->args[0], *vector = &call->args[1];
    if (vector->is_sparse)
        return mf_meta_unsupported(call, "a sparse vector is not modelled");
    MF_TRY(mf_meta_expect_rank(call, "vec", vector->fake, 1));
    if (mf_meta_has_layout(self, MF_META_COMPRESSED))
        MF_TRY(mf_meta_expect_dtype(call, "vec", vector->fake, self->fake->dtype));
    mf_value column = mf_value_fake(mf_meta_alias(call, vector->fake));
    mf_meta_unsqueeze(column.fake, 1);
    product p;
    MF_TRY(read_factors(call, self, &column, &p));
    MF_TRY(multiply_into(call, &p, MF_STRIDED, vector->fake->dtype));
    mf_meta_remove_dim(call->results[0].fake, 1);
    return MF_OK;
}

const mf_meta_op mf_meta_sparse_product_ops[] = {
    {"addmm", "self mat1 mat2 beta alpha", addmm},
    {"mm", "self mat2", mm},
    {"mv", "self vec", mv},
    {"_sparse_addmm", "self mat1 mat2 beta alpha", addmm},
    {"_sparse_mm", "sparse dense", sparse_mm},
    {"_sparse_sparse_matmul", "self other", sparse_sparse_matmul},
    {0},
};
