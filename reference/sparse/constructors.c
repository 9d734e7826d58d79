// The ops that make a sparse tensor from dense components, or an empty one.
#include "reference/sparse/sparse.h"

// The argument of this name, or None if the overload has none.
static mf_value named(const mf_frame *frame, const char *name) {
    int index = mf_schema_find(&frame->op->schema, name);
    return index < 0 ? mf_value_none() : frame->args[index];
}

static mf_status read_size(mf_frame *frame, mf_real_shape *shape) {
    for (int i = 0; i < frame->op->schema.argument_count; i++)
        MF_REAL_CHECK(frame, !frame->args[i].is_sparse, "the components must be dense");
    mf_value size = named(frame, "size");
    MF_TRY(mf_real_read_shape(frame, &size, shape));
    return mf_real_check_sparse_sizes(frame, shape);
}

// `dtype` does not default to that of the values, and they are not converted.
static mf_status check_dtype_argument(mf_frame *frame, const mf_tensor *values) {
    MF_REAL_CHECK(frame, values->dtype == mf_real_dtype_argument(frame, MF_F32),
                  "`dtype` must be that of the values, %s", mf_dtypes[values->dtype].name);
    return MF_OK;
}

static mf_status check_values(mf_frame *frame, const mf_tensor *values, int64_t nnz,
                              const mf_real_shape *shape, int64_t sparse_dims) {
    MF_REAL_CHECK(
        frame,
        sparse_dims <= shape->rank && values->rank == shape->rank - sparse_dims + 1 &&
            values->sizes[0] == nnz &&
            mf_real_same_sizes(values->rank - 1, values->sizes + 1, shape->sizes + sparse_dims),
        "values of sizes %s are not %" PRId64 " slices of a tensor of sizes %s",
        mf_real_show_shape(frame, values), nnz,
        mf_real_show_sizes(frame, shape->rank, shape->sizes));
    return MF_OK;
}

static mf_status make_coo(mf_frame *frame, const mf_tensor *values) {
    const mf_tensor *indices = named(frame, "indices").tensor;
    mf_real_shape shape;
    MF_TRY(read_size(frame, &shape));
    MF_TRY(mf_real_check_rank(frame, "indices", indices, 2));
    MF_TRY(mf_real_check_dtype(frame, indices->dtype, MF_DTYPE_BIT(MF_I64)));
    MF_TRY(check_values(frame, values, indices->sizes[1], &shape, indices->sizes[0]));
    mf_value claim = named(frame, "is_coalesced");
    mf_sparse_format format = {MF_SPARSE_COO,
                               .is_coalesced = mf_real_bool_or(&claim, indices->sizes[1] < 2)};
    return mf_real_assemble(frame, format, &shape, NULL, indices, values, frame->results);
}

static mf_status make_empty_coo(mf_frame *frame, int sparse_dims) {
    mf_real_entries none = {.sparse_dims = sparse_dims};
    MF_TRY(read_size(frame, &none.shape));
    MF_TRY(mf_real_allocate_entries(frame, &none, mf_real_dtype_argument(frame, MF_F32), 0));
    return mf_real_entries_to_coo(frame, &none, 0, true, frame->results);
}

// A value of rank 0 stands for a vector of one value.
static mf_status coo_unsafe(mf_frame *frame) {
    mf_tensor values = *named(frame, "values").tensor;
    if (values.rank == 0) {
        values = mf_real_unsqueezed(&values, 0);
        values.strides[0] = 0;
    }
    return make_coo(frame, &values);
}

static mf_status coo_tensor(mf_frame *frame) {
    if (frame->args[0].kind == MF_VALUE_LIST)
        return make_empty_coo(frame, frame->args[0].count);
    MF_REAL_CHECK(frame, mf_real_layout_argument(frame, MF_SPARSE_COO) == MF_SPARSE_COO,
                  "`layout` must be sparse_coo");
    return coo_unsafe(frame);
}

// These ops have no kernel for the default layout.
static mf_status check_dims(mf_frame *frame) {
    int64_t sparse_dims = mf_real_int(&frame->args[0]), dense_dims = mf_real_int(&frame->args[1]);
    MF_REAL_CHECK(frame, mf_real_layout_argument(frame, MF_STRIDED) == MF_SPARSE_COO,
                  "`layout` must be sparse_coo");
    MF_REAL_CHECK(frame, mf_real_size_add(sparse_dims, dense_dims) == frame->args[2].count,
                  "each size must be that of a sparse dim or of a dense one");
    return MF_OK;
}

static mf_status coo_with_dims(mf_frame *frame) {
    MF_TRY(check_dims(frame));
    return make_empty_coo(frame, (int)mf_real_int(&frame->args[0]));
}

static mf_status coo_with_dims_and_tensors(mf_frame *frame) {
    const mf_tensor *values = named(frame, "values").tensor;
    MF_TRY(check_dims(frame));
    MF_TRY(check_dtype_argument(frame, values));
    MF_TRY(mf_real_check_rank(frame, "values", values, (int)mf_real_int(&frame->args[1]) + 1));
    return make_coo(frame, values);
}

static mf_status make_compressed(mf_frame *frame, mf_layout layout, const mf_real_shape *shape) {
    const mf_tensor *starts = frame->args[0].tensor, *indices = frame->args[1].tensor,
                    *values = frame->args[2].tensor;
    int batch_dims = starts->rank - 1, dense_dims = values->rank - 1 - batch_dims;
    MF_REAL_CHECK_DEFINED(frame, batch_dims >= 0 && dense_dims >= 0 && indices->rank > 0,
                          "components with too few dims");
    MF_TRY(mf_real_assemble(frame, (mf_sparse_format){(uint8_t)layout}, shape, starts, indices,
                            values, frame->results));
    mf_sparse *made = frame->results[0].sparse;
    made->format.sparse_dims = 2;
    made->format.dense_dims = (uint8_t)dense_dims;
    made->is_irregular = batch_dims > 0 || indices->rank != 1 || shape->rank != 2 + dense_dims;
    return MF_OK;
}

static mf_status construct_compressed(mf_frame *frame, mf_layout layout) {
    mf_real_shape shape;
    MF_TRY(read_size(frame, &shape));
    MF_TRY(check_dtype_argument(frame, frame->args[2].tensor));
    return make_compressed(frame, layout, &shape);
}

static mf_status csr_tensor(mf_frame *frame) {
    MF_REAL_CHECK(frame, mf_real_layout_argument(frame, MF_SPARSE_CSR) == MF_SPARSE_CSR,
                  "`layout` must be sparse_csr");
    return construct_compressed(frame, MF_SPARSE_CSR);
}

static mf_status compressed_tensor(mf_frame *frame) {
    mf_layout layout = mf_real_layout_argument(frame, MF_STRIDED);
    MF_TRY(mf_real_check_not_blocked(frame, layout));
    MF_REAL_CHECK(frame, layout == MF_SPARSE_CSR || layout == MF_SPARSE_CSC,
                  "`layout` must be a compressed layout");
    return construct_compressed(frame, layout);
}

// A case's operand has valid indices, and contiguous copies of its components.
static mf_status finish_declaration(mf_frame *frame) {
    mf_value made = frame->results[0];
    mf_real_entries entries;
    const char *defect;
    MF_TRY(mf_real_try_entries(frame, &made, &entries, &defect));
    MF_REAL_CHECK_CONTENTS(frame, !defect, "the sparse tensor has %s", defect);
    return mf_real_clone_sparse(frame, &made, made.tensor->dtype, MF_CONTIGUOUS_FORMAT,
                                frame->results);
}

static mf_status declare_coo(mf_frame *frame) {
    MF_TRY(make_coo(frame, frame->args[1].tensor));
    frame->results[0].sparse->format.is_coalesced |= mf_real_nnz(frame->results) < 2;
    return finish_declaration(frame);
}

static mf_status declare_csr(mf_frame *frame) {
    const mf_tensor *starts = frame->args[0].tensor, *columns = frame->args[1].tensor,
                    *values = frame->args[2].tensor;
    mf_real_shape shape;
    MF_TRY(read_size(frame, &shape));
    MF_TRY(mf_real_check_dtype(frame, starts->dtype, MF_REAL_INDICES));
    MF_TRY(mf_real_check_same_dtype(frame, starts, columns));
    MF_REAL_CHECK(frame,
                  starts->rank > 0 && columns->rank == starts->rank && shape.rank > starts->rank &&
                      values->rank == shape.rank - 1,
                  "the ranks of the components do not suit %d sizes", shape.rank);
    if (starts->rank > 1)
        return mf_refuse(frame, MF_UNSUPPORTED, "a batch of compressed matrices is not modelled");
    MF_TRY(make_compressed(frame, MF_SPARSE_CSR, &shape));
    MF_REAL_CHECK(frame, starts->sizes[0] - 1 == shape.sizes[0],
                  "`crow_indices` needs one item more than there are rows");
    MF_TRY(check_values(frame, values, columns->sizes[0], &shape, 2));
    return finish_declaration(frame);
}

const mf_real_row mf_real_sparse_constructor_ops[] = {
    {"sparse.coo", declare_coo},
    {"sparse.csr", declare_csr},
    {"sparse_coo_tensor", coo_tensor, MF_REAL_TAKES_LAYOUTS},
    {"_sparse_coo_tensor_unsafe", coo_unsafe, MF_REAL_TAKES_LAYOUTS},
    {"_sparse_coo_tensor_with_dims", coo_with_dims, MF_REAL_TAKES_LAYOUTS},
    {"_sparse_coo_tensor_with_dims_and_tensors", coo_with_dims_and_tensors, MF_REAL_TAKES_LAYOUTS},
    {"sparse_csr_tensor", csr_tensor, MF_REAL_TAKES_LAYOUTS},
    {"_sparse_csr_tensor_unsafe", csr_tensor, MF_REAL_TAKES_LAYOUTS},
    {"sparse_compressed_tensor", compressed_tensor, MF_REAL_TAKES_LAYOUTS},
    {0},
};
