// Puts sparse tensors together from components or from entries, and checks their layouts and sizes.
#include "reference/sparse/sparse.h"

mf_real_shape mf_real_whole_shape(const mf_value *tensor) {
    if (!tensor->is_sparse)
        return mf_real_shape_of(tensor->tensor);
    mf_real_shape shape = {tensor->sparse->rank};
    for (int d = 0; d < shape.rank; d++)
        shape.sizes[d] = tensor->sparse->sizes[d].value;
    return shape;
}

mf_status mf_real_check_layout(mf_frame *frame, const mf_value *tensor, mf_layout layout) {
    MF_REAL_CHECK(frame, mf_real_layout(tensor) == layout, "expected the %s layout, but got %s",
                  mf_layout_names[layout], mf_layout_names[mf_real_layout(tensor)]);
    return MF_OK;
}

mf_status mf_real_check_whole_shape(mf_frame *frame, const mf_value *tensor,
                                    const mf_real_shape *shape) {
    mf_real_shape own = mf_real_whole_shape(tensor);
    mf_tensor described = mf_real_describe(tensor->tensor->dtype, &own);
    return mf_real_check_shape(frame, "an operand", &described, shape);
}

mf_status mf_real_check_sparse_sizes(mf_frame *frame, const mf_real_shape *shape) {
    MF_REAL_CHECK(frame, mf_real_count(shape->rank, shape->sizes) >= 0,
                  "the sizes %s are negative, or their product overflows",
                  mf_real_show_sizes(frame, shape->rank, shape->sizes));
    return MF_OK;
}

mf_status mf_real_check_not_blocked(mf_frame *frame, mf_layout layout) {
    if (layout != MF_SPARSE_BSR && layout != MF_SPARSE_BSC)
        return MF_OK;
    return mf_refuse(frame, MF_UNSUPPORTED, "the %s layout is not modelled",
                     mf_layout_names[layout]);
}

mf_status mf_real_assemble(mf_frame *frame, mf_sparse_format format, const mf_real_shape *shape,
                           const mf_tensor *compressed, const mf_tensor *indices,
                           const mf_tensor *values, mf_value *result) {
    format.index_dtype = (uint8_t)(compressed ? compressed : indices)->dtype;
    format.dense_dims = (uint8_t)(values->rank - 1);
    format.sparse_dims = (uint8_t)(shape->rank - format.dense_dims);
    mf_sparse sparse = {format, shape->rank, .compressed = mf_value_none()};
    for (int d = 0; d < shape->rank; d++)
        sparse.sizes[d] = mf_int(shape->sizes[d]);
    if (compressed)
        MF_TRY(mf_real_view_as_value(frame, *compressed, &sparse.compressed));
    MF_TRY(mf_real_view_as_value(frame, *indices, &sparse.indices));
    return mf_real_replace_values(frame, &(mf_value){.sparse = &sparse}, values, result);
}

mf_status mf_real_replace_values(mf_frame *frame, const mf_value *sparse, const mf_tensor *values,
                                 mf_value *result) {
    mf_value kept;
    MF_TRY(mf_real_view_as_value(frame, *values, &kept));
    *result = mf_value_sparse(frame->arena, kept, sparse->sparse);
    return MF_OK;
}

mf_status mf_real_clone_sparse(mf_frame *frame, const mf_value *sparse, mf_dtype dtype,
                               mf_memory_format format, mf_value *result) {
    mf_tensor *values;
    MF_TRY(mf_real_clone(frame, sparse->tensor, dtype, format, &values));
    MF_TRY(mf_real_replace_values(frame, sparse, values, result));
    mf_value *parts[] = {&result->sparse->indices, &result->sparse->compressed};
    for (int i = 0; i < MF_COUNT(parts) && !mf_value_is_none(parts[i]); i++) {
        const mf_tensor *part = parts[i]->tensor;
        MF_TRY(mf_real_clone(frame, part, part->dtype, format, &parts[i]->tensor));
    }
    return MF_OK;
}

mf_status mf_real_coordinates(mf_frame *frame, const mf_real_entries *entries, mf_dtype dtype,
                              int64_t capacity, mf_tensor *matrix) {
    mf_tensor *all;
    MF_TRY(mf_real_new(frame, dtype, (mf_real_shape){2, {entries->sparse_dims, capacity}}, &all));
    for (int64_t i = 0; i < entries->count; i++) {
        int64_t rest = entries->places[i];
        for (int d = entries->sparse_dims - 1; d >= 0; rest /= entries->shape.sizes[d--])
            mf_real_store(all, d * capacity + i, mf_scalar_int(rest % entries->shape.sizes[d]));
    }
    *matrix = mf_real_narrowed(all, 1, 0, entries->count);
    return MF_OK;
}

mf_status mf_real_entries_to_coo(mf_frame *frame, const mf_real_entries *entries, int64_t capacity,
                                 bool is_coalesced, mf_value *result) {
    mf_tensor indices;
    MF_TRY(mf_real_coordinates(frame, entries, MF_I64, capacity, &indices));
    return mf_real_assemble(frame, (mf_sparse_format){MF_SPARSE_COO, .is_coalesced = is_coalesced},
                            &entries->shape, NULL, &indices, entries->values, result);
}

mf_status mf_real_entries_to_csr(mf_frame *frame, const mf_real_entries *entries,
                                 mf_dtype index_dtype, mf_value *result) {
    int64_t rows = entries->shape.sizes[0], width = entries->shape.sizes[1];
    mf_tensor *starts, *columns;
    MF_TRY(mf_real_check_elements(frame, rows));
    MF_TRY(mf_real_new(frame, index_dtype, (mf_real_shape){1, {rows + 1}}, &starts));
    MF_TRY(mf_real_new(frame, index_dtype, (mf_real_shape){1, {entries->count}}, &columns));
    for (int64_t row = 0, i = 0; row < rows; row++) {
        for (; i < entries->count && entries->places[i] / width == row; i++)
            mf_real_set_item(columns, i, mf_scalar_int(entries->places[i] % width));
        mf_real_set_item(starts, row + 1, mf_scalar_int(i));
    }
    return mf_real_assemble(frame, (mf_sparse_format){MF_SPARSE_CSR}, &entries->shape, starts,
                            columns, entries->values, result);
}
