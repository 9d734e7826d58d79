// `add` of two sparse tensors, or of a dense and a sparse one, which must have the same shape.
#include "reference/sparse/sparse.h"

typedef struct {
    mf_value self, other, alpha;
    mf_dtype dtype; // of the sum
} addition;

// Converts `alpha` for a kernel that takes these dtypes.
static mf_status read_alpha(mf_frame *frame, const addition *add, mf_dtype_set dtypes,
                            mf_scalar *alpha) {
    MF_TRY(mf_real_check_dtype(frame, add->dtype, dtypes));
    return mf_real_checked_convert(frame, mf_value_to_scalar(&add->alpha), add->dtype, alpha);
}

// Computes dense + alpha*sparse. Eager does that even if the sparse tensor is `self`.
static mf_status add_to_dense(mf_frame *frame, const addition *add, const mf_value *dense,
                              const mf_value *sparse) {
    mf_tensor *sum;
    MF_TRY(mf_real_clone(frame, dense->tensor, add->dtype, MF_CONTIGUOUS_FORMAT, &sum));
    if (mf_real_nnz(sparse) == 0)
        return mf_real_return(frame, sum);
    MF_REAL_CHECK_DEFINED(frame, mf_real_is_coo(sparse) || sparse->sparse->rank == 2,
                          "compressed operands with dense dims");
    mf_scalar alpha;
    mf_real_entries entries;
    MF_TRY(read_alpha(frame, add, MF_SET_BUILTIN, &alpha));
    MF_TRY(mf_real_read_addends(frame, sparse, add->dtype, &entries));
    mf_real_scatter_entries(sum, &entries, alpha);
    return mf_real_return(frame, sum);
}

// Multiplies the `values` of `other` by `alpha`, which gives the whole sum if `self` stores
// nothing.
static mf_status scale_other(mf_frame *frame, const addition *add, const mf_tensor **values) {
    mf_tensor given = **values, *out;
    MF_TRY(mf_real_new(frame, add->dtype, (mf_real_shape){1, {0}}, &out));
    mf_value scaled, args[] = {mf_value_tensor(&given), add->alpha, mf_value_tensor(out)};
    MF_TRY(mf_redispatch(frame, "aten.mul.out", args, MF_COUNT(args), &scaled));
    *values = out;
    return MF_OK;
}

static mf_status read_operands(mf_frame *frame, const addition *add, mf_real_entries *operands) {
    MF_TRY(mf_real_read_entries(frame, &add->self, &operands[0]));
    return mf_real_read_entries(frame, &add->other, &operands[1]);
}

// Models add_out_sparse_non_contiguous, which lists the entries of one operand after the other's.
static mf_status concatenate(mf_frame *frame, const addition *add) {
    mf_scalar factors[] = {mf_scalar_int(1), {0}};
    mf_real_entries operands[2], sum;
    MF_TRY(read_alpha(frame, add, MF_REAL_NUMBERS & ~MF_SET_HALVES, &factors[1]));
    MF_TRY(read_operands(frame, add, operands));
    int64_t total = operands[0].count + operands[1].count, next = 0;
    sum = operands[0];
    MF_TRY(mf_real_allocate_entries(frame, &sum, add->dtype, total));
    for (int k = 0; k < 2; k++) {
        for (int64_t i = 0; i < operands[k].count; i++)
            mf_real_accumulate(&sum, next++, &operands[k], i, factors[k]);
    }
    if (total > mf_real_count(sum.shape.rank, sum.shape.sizes))
        MF_TRY(mf_real_sum_duplicates(frame, &sum));
    return mf_real_entries_to_coo(frame, &sum, total, sum.count < 2, frame->results);
}

static mf_status merge(mf_frame *frame, const addition *add, mf_dtype_set dtypes,
                       mf_real_entries *sum) {
    mf_scalar alpha;
    mf_real_entries operands[2];
    MF_TRY(read_alpha(frame, add, dtypes, &alpha));
    MF_TRY(read_operands(frame, add, operands));
    return mf_real_merge(frame, &operands[0], &operands[1], add->dtype, alpha, sum);
}

static mf_status add_coo(mf_frame *frame, const addition *add) {
    const mf_value *self = &add->self, *other = &add->other;
    const mf_sparse_format *a = &self->sparse->format, *b = &other->sparse->format;
    if (mf_real_nnz(other) == 0)
        return mf_real_clone_sparse(frame, self, add->dtype, MF_PRESERVE_FORMAT, frame->results);
    mf_real_entries sum;
    if (mf_real_nnz(self) == 0) {
        MF_TRY(mf_real_read_entries(frame, other, &sum));
        MF_TRY(scale_other(frame, add, &sum.values));
        return mf_real_entries_to_coo(frame, &sum, sum.count, b->is_coalesced, frame->results);
    }
    MF_REAL_CHECK(frame, a->sparse_dims == b->sparse_dims,
                  "`self` and `other` differ in their sparse dims");
    if (!mf_real_is_contiguous(self->tensor) || !mf_real_is_contiguous(other->tensor))
        return concatenate(frame, add);
    MF_TRY(merge(frame, add, MF_REAL_NUMBERS & ~MF_DTYPE_BIT(MF_F16), &sum));
    return mf_real_entries_to_coo(frame, &sum, mf_real_nnz(self) + mf_real_nnz(other),
                                  a->is_coalesced && b->is_coalesced, frame->results);
}

static mf_status sum_csr_entries(mf_frame *frame, const addition *add, mf_real_entries *sum) {
    if (mf_real_nnz(&add->other) == 0) {
        MF_TRY(mf_real_read_entries(frame, &add->self, sum));
        mf_tensor *values;
        MF_TRY(mf_real_clone(frame, sum->values, add->dtype, MF_CONTIGUOUS_FORMAT, &values));
        sum->values = values;
        return MF_OK;
    }
    MF_TRY(mf_real_check_layout(frame, &add->other, MF_SPARSE_CSR));
    if (mf_real_nnz(&add->self) == 0) {
        MF_TRY(mf_real_read_entries(frame, &add->other, sum));
        MF_TRY(mf_real_cast(frame, &sum->values, add->dtype));
        return scale_other(frame, add, &sum->values);
    }
    MF_TRY(mf_real_check_same_dtype(frame, add->self.tensor, add->other.tensor));
    return merge(frame, add, MF_REAL_MKL_SPARSE, sum);
}

static mf_status add_compressed(mf_frame *frame, const addition *add) {
    const mf_value *self = &add->self;
    // For x + x, eager adds only the values.
    if (self->tensor == add->other.tensor) {
        mf_value values, args[] = {mf_value_dense(*self), mf_value_dense(*self), add->alpha};
        MF_TRY(mf_redispatch(frame, NULL, args, MF_COUNT(args), &values));
        return mf_real_replace_values(frame, self, values.tensor, frame->results);
    }
    mf_real_entries sum;
    MF_TRY(mf_real_check_layout(frame, self, MF_SPARSE_CSR));
    MF_REAL_CHECK_DEFINED(frame, self->sparse->rank == 2, "compressed operands with dense dims");
    MF_TRY(sum_csr_entries(frame, add, &sum));
    return mf_real_entries_to_csr(frame, &sum, self->sparse->format.index_dtype, frame->results);
}

// The dense op promotes the operands and refuses an `alpha` of the wrong kind, if it is given empty
// tensors and an `alpha` of that kind that fits every dtype.
static mf_status read_addition(mf_frame *frame, addition *add) {
    mf_value sum, probes[] = {frame->args[0], frame->args[1], {.kind = frame->args[2].kind}};
    *add = (addition){frame->args[0], frame->args[1], frame->args[2]};
    mf_value *operands[] = {&add->self, &add->other};
    for (int i = 0; i < 2; i++) {
        if (mf_value_is_number(operands[i])) {
            *operands[i] = mf_value_tensor(NULL);
            MF_TRY(mf_real_as_tensor(frame, &frame->args[i], &operands[i]->tensor));
        } else {
            probes[i] = mf_value_tensor(NULL);
            MF_TRY(mf_real_new(frame, operands[i]->tensor->dtype, (mf_real_shape){1, {0}},
                               &probes[i].tensor));
        }
    }
    MF_TRY(mf_redispatch(frame, NULL, probes, MF_COUNT(probes), &sum));
    add->dtype = sum.tensor->dtype;
    mf_real_shape shape = mf_real_whole_shape(&add->self);
    return mf_real_check_whole_shape(frame, &add->other, &shape);
}

static mf_status add(mf_frame *frame) {
    addition a;
    MF_TRY(read_addition(frame, &a));
    if (!a.self.is_sparse)
        return add_to_dense(frame, &a, &a.self, &a.other);
    MF_REAL_CHECK(frame, mf_real_is_coo(&a.self) == mf_real_is_coo(&a.other),
                  "%s cannot be added to %s", mf_layout_names[mf_real_layout(&a.other)],
                  mf_layout_names[mf_real_layout(&a.self)]);
    if (mf_real_is_coo(&a.self))
        return add_coo(frame, &a);
    return a.other.is_sparse ? add_compressed(frame, &a)
                             : add_to_dense(frame, &a, &a.other, &a.self);
}

const mf_real_row mf_real_sparse_addition_ops[] = {
    {"add", add, MF_REAL_TAKES_NUMBERS},
    {0},
};
