// Products of vectors and matrices (LinearAlgebra.cpp, Blas.cpp and Linear.cpp). A new result is
// contiguous, except that `outer` and `addr` lay theirs out as elementwise ops do.
#include "kernels/kernel.h"

// Below this many multiplications per matrix, bmm_out_or_baddbmm_ uses a plain loop, and not BLAS.
enum { SMALL_PRODUCT = 400 };

static mf_size last_size(const mf_fake_tensor *tensor) {
    return tensor->sizes[tensor->rank - 1];
}

// The shape of `a @ b`, for vectors, matrices and batches of matrices of the given ranks.
static mf_status product_shape(mf_meta_call *call, const mf_fake_tensor *a, int a_rank,
                               const mf_fake_tensor *b, int b_rank, mf_meta_shape *shape) {
    MF_TRY(mf_meta_expect_rank(call, "the first factor", a, a_rank));
    MF_TRY(mf_meta_expect_rank(call, "the second factor", b, b_rank));
    if (b_rank == 3)
        MF_TRY(mf_meta_expect_size(call, "the second factor", b, 0, a->sizes[0]));
    MF_TRY(mf_meta_expect_size(call, "the second factor", b, b_rank == 3 ? 1 : 0, last_size(a)));
    *shape = mf_meta_shape_between(a, 0, a_rank - 1);
    if (b_rank > 1)
        mf_meta_append(shape, last_size(b));
    return MF_OK;
}

// Returns a size that is 0 exactly when eager finds nothing to multiply.
static mf_size product_work(const mf_meta_call *call, const mf_fake_tensor *a,
                            const mf_fake_tensor *b) {
    // If `a` is also `out`, eager has resized it before it looks at its sizes.
    if (call->out == a && a->rank == 2 && b->rank == 2)
        return mf_size_mul(a->sizes[0], last_size(b));
    return mf_size_mul(mf_size_min(mf_meta_numel(a), mf_int(1)), mf_meta_numel(b));
}

// The dtypes must match, but eager dispatches on the dtype only if there is something to multiply.
static mf_status check_factors(mf_meta_call *call, const mf_fake_tensor *a,
                               const mf_fake_tensor *b) {
    MF_TRY(mf_meta_expect_dtype(call, "the second factor", b, a->dtype));
    return mf_meta_check_dtype_unless_empty(call, a->dtype, product_work(call, a, b));
}

// bmm and baddbmm also accept different dtypes if there is nothing to multiply.
static mf_status check_batched_factors(mf_meta_call *call, const mf_fake_tensor *a,
                                       const mf_fake_tensor *b) {
    if (a->dtype != b->dtype && mf_decide(mf_eq(product_work(call, a, b), mf_int(0))))
        return MF_OK;
    return check_factors(call, a, b);
}

static mf_status return_product(mf_meta_call *call, mf_dtype dtype, mf_meta_shape shape) {
    return mf_meta_return_or_resize_out(call, mf_meta_new(call, dtype, shape));
}

// If `out` overlaps itself, addmm_impl_cpu_ computes into a temporary, and the copy back refuses
// the overlap. With an empty inner dim it only zeroes `out`, which is allowed, unless it
// `scales_out`.
static mf_status check_gemm_out(mf_meta_call *call, const mf_fake_tensor *a, bool scales_out) {
    if (!call->out || !mf_meta_overlaps_itself(call->out) ||
        (!scales_out && mf_decide(mf_eq(last_size(a), mf_int(0)))))
        return MF_OK;
    return mf_meta_check_no_self_overlap(call, call->out);
}

// If `out` is the matrix itself, eager resizes it to one dim and then fails to read its second dim,
// unless it has no rows.
static mf_status check_gemv_out(mf_meta_call *call, const mf_fake_tensor *matrix) {
    if (call->out != matrix)
        return MF_OK;
    return mf_meta_expect_size(call, "a matrix that is also out", matrix, 0, mf_int(0));
}

static mf_status dot(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, 0), *b = mf_meta_tensor(call, 1);
    mf_meta_shape shape;
    MF_TRY(product_shape(call, a, 1, b, 1, &shape));
    MF_TRY(mf_meta_check_dtype(call, a->dtype));
    MF_TRY(check_factors(call, a, b));
    return return_product(call, a->dtype, shape);
}

static mf_status mv(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, 0), *b = mf_meta_tensor(call, 1);
    mf_meta_shape shape;
    MF_TRY(product_shape(call, a, 2, b, 1, &shape));
    MF_TRY(check_factors(call, a, b));
    return return_product(call, a->dtype, shape);
}

static mf_status mm(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, 0), *b = mf_meta_tensor(call, 1);
    mf_meta_shape shape;
    MF_TRY(product_shape(call, a, 2, b, 2, &shape));
    MF_TRY(check_factors(call, a, b));
    MF_TRY(return_product(call, a->dtype, shape));
    return check_gemm_out(call, a, false);
}

static mf_status bmm(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, 0), *b = mf_meta_tensor(call, 1);
    mf_meta_shape shape;
    MF_TRY(product_shape(call, a, 3, b, 3, &shape));
    MF_TRY(check_batched_factors(call, a, b));
    MF_TRY(return_product(call, b->dtype, shape));
    if (!call->out || !mf_meta_overlaps_itself(call->out))
        return MF_OK;
    // The loop for small matrices checks no overlap. Larger ones go through addmm one by one.
    mf_size per_matrix = mf_size_mul(mf_meta_product(a->sizes + 1, 2), last_size(b));
    if (mf_decide(mf_lt(per_matrix, mf_int(SMALL_PRODUCT))))
        return MF_OK;
    mf_fake_tensor *matrix = mf_meta_alias(call, call->out);
    mf_meta_remove_dim(matrix, 0);
    return mf_meta_check_no_self_overlap(call, matrix);
}

// The arguments of `beta*self + alpha*(a @ b)`.
enum { SELF, A, B, BETA, ALPHA };

static bool ignores_self(mf_meta_call *call) {
    if (call->args[BETA].unknown)
        mf_meta_note_skip_condition(call, "beta is 0");
    return mf_meta_number_is(&call->args[BETA], 0);
}

// Checks that beta and alpha fit the dtype of the computation. With nothing to multiply, eager
// computes only `beta*self`, by the casting rules of `mul_`.
static mf_status check_beta_and_alpha(mf_meta_call *call, mf_dtype dtype, mf_size work,
                                      mf_size numel) {
    const mf_value *beta = &call->args[BETA];
    bool always_fit = mf_dtype_in(dtype, call->op->dtypes) && beta->kind == MF_VALUE_INT &&
                      call->args[ALPHA].kind == MF_VALUE_INT && !mf_meta_is_integral(dtype);
    if (always_fit || mf_decide(mf_eq(numel, mf_int(0))))
        return MF_OK;
    if (mf_decide(mf_ne(work, mf_int(0)))) {
        MF_TRY(mf_meta_check_fits(call, "beta", beta, mf_meta_op_math(dtype)));
        return mf_meta_check_fits(call, "alpha", &call->args[ALPHA], mf_meta_op_math(dtype));
    }
    if (!mf_meta_can_cast(mf_meta_default_dtype(beta), dtype) && !ignores_self(call))
        return mf_meta_invalid(call, "a beta of dtype %s cannot scale %s",
                               mf_dtypes[mf_meta_default_dtype(beta)].name, mf_dtypes[dtype].name);
    return MF_OK;
}

static mf_status add_product(mf_meta_call *call, mf_meta_shape shape) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    const mf_fake_tensor *a = mf_meta_tensor(call, A), *b = mf_meta_tensor(call, B);
    MF_TRY(mf_meta_expect_expandable(call, "self", self, shape));
    MF_TRY(mf_meta_expect_dtype(call, "self", self, a->dtype));
    MF_TRY(check_beta_and_alpha(call, b->dtype, product_work(call, a, b),
                                mf_meta_product(shape.sizes, shape.rank)));
    MF_TRY(return_product(call, b->dtype, shape));
    if (call->out && call->out != self && !ignores_self(call))
        return mf_meta_check_copy(call, call->out, mf_meta_expand(call, self, &shape));
    return MF_OK;
}

// With an empty matrix, structured_addmv_out_cpu gives `beta*self` in the shape of `self`, without
// broadcasting it.
static mf_status scale_self(mf_meta_call *call, mf_meta_shape shape) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(mf_meta_expect_expandable(call, "self", self, shape));
    MF_TRY(mf_meta_expect_dtype(call, "self", self, mf_meta_tensor(call, A)->dtype));
    MF_TRY(return_product(call, self->dtype, shape));
    if (call->args[BETA].unknown)
        return mf_refuse(call->frame, MF_DATA_DEPENDENT, "only data can tell whether beta is 0");
    if (ignores_self(call))
        return MF_OK;
    MF_TRY(mf_meta_check_fill(call, &call->args[BETA], self->dtype, mf_int(1)));
    return mf_meta_return_elementwise(call,
                                      &(mf_meta_elementwise){&self, 1, self->dtype, self->dtype});
}

static mf_status addmv(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, A), *b = mf_meta_tensor(call, B);
    mf_meta_shape shape;
    MF_TRY(product_shape(call, a, 2, b, 1, &shape));
    MF_TRY(check_gemv_out(call, a));
    MF_TRY(check_factors(call, a, b));
    // Scaling gives another shape if `self` broadcasts, and refuses an `out` that repeats elements.
    bool paths_agree = mf_meta_has_shape(mf_meta_tensor(call, SELF), shape.sizes, 1) &&
                       (!call->out || mf_meta_is_dense(call->out));
    bool is_empty = paths_agree ? mf_meta_skips_if_empty(call, a) : mf_meta_decide_empty(a);
    if (is_empty)
        return scale_self(call, shape);
    MF_TRY(mf_meta_check_fits(call, "beta", &call->args[BETA], a->dtype));
    MF_TRY(mf_meta_check_fits(call, "alpha", &call->args[ALPHA], a->dtype));
    return add_product(call, shape);
}

static mf_status addmm(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, A), *b = mf_meta_tensor(call, B);
    mf_meta_shape shape;
    MF_TRY(product_shape(call, a, 2, b, 2, &shape));
    MF_TRY(check_factors(call, a, b));
    // Eager resizes `out` before it expands `self`, which matters if they are one tensor.
    if (call->out && !call->in_place)
        mf_meta_resize(call->out, shape.sizes, shape.rank);
    MF_TRY(add_product(call, shape));
    return check_gemm_out(call, a, call->out && !ignores_self(call));
}

static mf_status baddbmm(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, A), *b = mf_meta_tensor(call, B);
    mf_meta_shape shape;
    MF_TRY(product_shape(call, a, 3, b, 3, &shape));
    MF_TRY(check_batched_factors(call, a, b));
    return add_product(call, shape);
}

// Models addbmm_impl_, which sums the products of the batch, or only scales `self` if that is
// empty.
static mf_status addbmm(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, A), *b = mf_meta_tensor(call, B);
    mf_meta_shape shape;
    MF_TRY(product_shape(call, a, 3, b, 3, &shape));
    mf_meta_shape matrix = {2, {shape.sizes[1], shape.sizes[2]}};
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    mf_condition is_empty = mf_eq(shape.sizes[0], mf_int(0));
    // Eager accepts different dtypes only with an empty batch.
    bool dtypes_agree = self->dtype == a->dtype && a->dtype == b->dtype;
    // Eager refuses such a beta only with an empty batch, so guard on that.
    if (!mf_meta_can_cast(mf_meta_default_dtype(&call->args[BETA]), self->dtype))
        mf_decide(is_empty);
    if (dtypes_agree ? !mf_decide_or(is_empty, false) : !mf_require(is_empty)) {
        MF_TRY(check_factors(call, a, b));
        return add_product(call, matrix);
    }
    MF_TRY(mf_meta_expect_expandable(call, "self", self, matrix));
    MF_TRY(check_beta_and_alpha(call, self->dtype, mf_int(0), mf_int(1)));
    return return_product(call, self->dtype, matrix);
}

// Models `vector.reshape(n, 1)`.
static const mf_fake_tensor *as_column(mf_meta_call *call, const mf_fake_tensor *vector) {
    mf_meta_shape shape = {2, {vector->sizes[0], mf_int(1)}};
    mf_fake_tensor *column = mf_meta_alias(call, vector);
    mf_meta_unsqueeze(column, 1);
    mf_meta_view_strides(vector, &shape, column->strides);
    return column;
}

static mf_status outer(mf_meta_call *call) {
    const mf_fake_tensor *a = mf_meta_tensor(call, 0), *b = mf_meta_tensor(call, 1);
    MF_TRY(mf_meta_expect_rank(call, "self", a, 1));
    MF_TRY(mf_meta_expect_rank(call, "vec2", b, 1));
    mf_dtype dtype = mf_meta_promote_types(a->dtype, b->dtype);
    const mf_fake_tensor *operands[] = {as_column(call, a), b};
    return mf_meta_return_elementwise(call, &(mf_meta_elementwise){operands, 2, dtype, dtype});
}

// Models at::native::check_addr_scalar, and the conversion of the scalar that follows it.
static mf_status check_addr_scalar(mf_meta_call *call, const char *name, const mf_value *scale,
                                   mf_dtype dtype) {
    if ((scale->kind == MF_VALUE_BOOL && dtype != MF_B8) ||
        (scale->kind > MF_VALUE_INT && mf_meta_is_integral(dtype)))
        return mf_meta_invalid(call, "%s of dtype %s cannot scale %s", name,
                               mf_dtypes[mf_meta_default_dtype(scale)].name, mf_dtypes[dtype].name);
    return mf_meta_check_fits(call, name, scale, dtype);
}

// Models at::native::build_addr_iter.
static mf_status addr(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    const mf_fake_tensor *a = mf_meta_tensor(call, A), *b = mf_meta_tensor(call, B);
    mf_dtype dtype = mf_meta_promote_types(self->dtype, mf_meta_promote_types(a->dtype, b->dtype));
    MF_TRY(mf_meta_check_dtype(call, dtype));
    MF_TRY(check_addr_scalar(call, "beta", &call->args[BETA], dtype));
    MF_TRY(check_addr_scalar(call, "alpha", &call->args[ALPHA], dtype));
    MF_TRY(mf_meta_expect_rank(call, "vec1", a, 1));
    MF_TRY(mf_meta_expect_rank(call, "vec2", b, 1));
    mf_meta_shape shape = {2, {a->sizes[0], b->sizes[0]}};
    MF_TRY(mf_meta_expect_expandable(call, "self", self, shape));
    const mf_fake_tensor *operands[] = {mf_meta_expand(call, self, &shape), as_column(call, a), b};
    return mf_meta_return_elementwise(call, &(mf_meta_elementwise){operands, 3, dtype, dtype});
}

// The shape that at::native::_matmul_impl gives: batch dims broadcast, and a 1-D operand adds no
// row or column dim.
static mf_status matmul_shape(mf_meta_call *call, const mf_fake_tensor *a, const mf_fake_tensor *b,
                              mf_meta_shape *shape) {
    MF_TRY(mf_meta_expect_min_rank(call, "the first factor", a, 1));
    MF_TRY(mf_meta_expect_min_rank(call, "the second factor", b, 1));
    int b_batch = b->rank > 2 ? b->rank - 2 : 0;
    MF_TRY(mf_meta_expect_size(call, "the second factor", b, b_batch, last_size(a)));
    *shape = mf_meta_shape_between(a, 0, a->rank - 2);
    MF_TRY(mf_meta_broadcast(call, shape, b->sizes, b_batch));
    if (a->rank > 1)
        mf_meta_append(shape, a->sizes[a->rank - 2]);
    if (b->rank > 1)
        mf_meta_append(shape, last_size(b));
    return MF_OK;
}

// Whether matmul calls bmm, and not mm or mv. It avoids bmm if one operand's batch dims fold into
// its rows with no copy (ATen's should_fold).
static bool uses_bmm(const mf_fake_tensor *a, const mf_fake_tensor *b) {
    if (a->rank < 3 && b->rank < 3)
        return false;
    if (a->rank == 2 || (a->rank > 2 && b->rank > 2))
        return true;
    const mf_fake_tensor *batch = a->rank > 2 ? a : b;
    if (mf_meta_decide_empty(batch))
        return false;
    for (int d = 0; d < batch->rank - 2; d++) {
        int next = batch == b && d == batch->rank - 3 ? d + 2 : d + 1;
        if (!mf_decide(
                mf_eq(batch->strides[d], mf_size_mul(batch->strides[next], batch->sizes[next]))))
            return true;
    }
    return false;
}

static mf_status multiply(mf_meta_call *call, const mf_fake_tensor *a, const mf_fake_tensor *b) {
    mf_meta_shape shape;
    MF_TRY(matmul_shape(call, a, b, &shape));
    if (a->rank == 1 && b->rank == 1)
        MF_TRY(mf_meta_check_dtype(call, a->dtype));
    if (a->dtype != b->dtype && uses_bmm(a, b))
        MF_TRY(check_batched_factors(call, a, b));
    else
        MF_TRY(check_factors(call, a, b));
    return return_product(call, b->dtype, shape);
}

static mf_status matmul(mf_meta_call *call) {
    return multiply(call, mf_meta_tensor(call, 0), mf_meta_tensor(call, 1));
}

// Whether linear hands the bias to addmm, after flattening its input (_flatten_nd_linear). If not,
// it adds the bias to the result of matmul in place.
static bool fuses_bias(const mf_fake_tensor *input, const mf_fake_tensor *bias) {
    if (input->rank == 2)
        return true;
    int non_unit_dims = 0;
    for (int d = 0; d < bias->rank; d++)
        non_unit_dims += !mf_meta_is_one(bias->sizes[d]);
    bool is_row = (bias->rank == 1 || non_unit_dims == 1) && mf_meta_is_contiguous(bias);
    return is_row && mf_meta_is_contiguous(input);
}

// A column of biases may fit the input's last rows, and not all of them once they are flattened.
static bool only_addmm_may_refuse(const mf_fake_tensor *weight, const mf_fake_tensor *bias,
                                  const mf_fake_tensor *result) {
    return bias->dtype != result->dtype || weight->rank != 2 || bias->rank > 2 ||
           (bias->rank == 2 && mf_meta_is_one(bias->sizes[1]) && !mf_meta_is_one(bias->sizes[0]));
}

static mf_status linear(mf_meta_call *call) {
    const mf_fake_tensor *input = mf_meta_tensor(call, 0), *bias = mf_meta_tensor(call, 2);
    mf_fake_tensor *weight = mf_meta_alias(call, mf_meta_tensor(call, 1));
    if (weight->rank > 2)
        return mf_meta_invalid(call, "weight has rank %d, above 2", weight->rank);
    if (weight->rank == 2)
        mf_meta_swap_dims(weight, 0, 1);
    MF_TRY(multiply(call, input, weight));
    if (!bias)
        return MF_OK;
    const mf_fake_tensor *result = call->results[0].fake;
    if (input->rank != 2) {
        mf_meta_guard_layout(bias);
        if (only_addmm_may_refuse(weight, bias, result))
            mf_meta_guard_layout(input);
    }
    if (fuses_bias(input, bias)) {
        MF_TRY(mf_meta_expect_dtype(call, "weight", weight, input->dtype));
        MF_TRY(mf_meta_expect_rank(call, "weight", weight, 2));
        MF_TRY(mf_meta_expect_dtype(call, "bias", bias, result->dtype));
        if (result->dtype == MF_B8 && mf_decide(mf_ne(mf_meta_numel(result), mf_int(0))))
            return mf_meta_check_dtype(call, MF_B8);
        mf_size rows = mf_meta_product(input->sizes, input->rank - 1);
        return mf_meta_expect_expandable(call, "bias", bias,
                                         (mf_meta_shape){2, {rows, last_size(weight)}});
    }
    if (mf_meta_is_unbacked(mf_meta_required_bytes(input)) && !mf_meta_is_contiguous(input))
        mf_meta_note_skip_condition(call, "input is contiguous");
    MF_TRY(mf_meta_expect_castable(call, "bias", bias, result->dtype));
    return mf_meta_expect_expandable(call, "bias", bias, mf_meta_shape_of(result));
}

const mf_meta_op mf_meta_blas_ops[] = {
    {"addbmm", "self batch1 batch2 beta alpha", addbmm, MF_META_NUMBERS},
    {"addmm", "self mat1 mat2 beta alpha", addmm, MF_META_NUMBERS},
    {"addmv", "self mat vec beta alpha", addmv, MF_META_NUMBERS},
    {"addr", "self vec1 vec2 beta alpha", addr, MF_META_NUMBERS_AND_BOOL},
    {"baddbmm", "self batch1 batch2 beta alpha", baddbmm, MF_META_NUMBERS},
    {"bmm", "self mat2", bmm, MF_META_NUMBERS},
    {"dot", "self tensor", dot, MF_META_NUMBERS},
    {"linear", "input weight bias", linear, MF_META_NUMBERS},
    {"matmul", "self other", matmul, MF_META_NUMBERS},
    {"mm", "self mat2", mm, MF_META_NUMBERS},
    {"mv", "self vec", mv, MF_META_NUMBERS},
    {"outer", "self vec2", outer},
    {"vdot", "self other", dot, MF_META_NUMBERS},
    {0},
};
