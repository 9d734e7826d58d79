// `_grouped_mm`: one matrix product for each group. A batch of matrices has one for each group, and
// a single matrix is cut where `offs` says that each group ends.
#include "reference/blas/blas.h"
#include "reference/families.h"

enum { ALIGNED_BYTES = 16 };

static bool runs_along(const mf_tensor *tensor, int inner, int outer) {
    return tensor->strides[inner] == 1 && tensor->strides[outer] >= mf_max(tensor->sizes[inner], 1);
}

// A factor whose strides fit both orders counts as column-major, since eager tests that first.
static mf_status check_factor(mf_frame *frame, const mf_tensor *tensor) {
    MF_TRY(mf_real_check_dtype(frame, tensor->dtype, MF_SET_FLOATS & ~MF_DTYPE_BIT(MF_F64)));
    MF_REAL_CHECK(frame, tensor->rank == 2 || tensor->rank == 3, "a factor must have rank 2 or 3");
    int rows = tensor->rank - 2, columns = rows + 1;
    bool is_column_major = runs_along(tensor, rows, columns);
    MF_REAL_CHECK(frame, is_column_major || runs_along(tensor, columns, rows),
                  "a factor must be row-major or column-major");
    MF_REAL_CHECK(frame,
                  tensor->strides[is_column_major ? columns : rows] %
                          (ALIGNED_BYTES / mf_dtypes[tensor->dtype].size) ==
                      0,
                  "the leading stride must be a multiple of %d bytes", ALIGNED_BYTES);
    return MF_OK;
}

static mf_status check_groups(mf_frame *frame, const mf_tensor *a, const mf_tensor *b,
                              const mf_tensor *ends) {
    MF_REAL_CHECK(frame, !ends == (a->rank == 3 && b->rank == 3),
                  "give `offs` if and only if a factor has rank 2");
    if (ends) {
        MF_TRY(mf_real_check_rank(frame, "offs", ends, 1));
        MF_TRY(mf_real_check_dtype(frame, ends->dtype, MF_DTYPE_BIT(MF_I32)));
        MF_REAL_CHECK(frame, ends->strides[0] == 1, "`offs` must have stride 1");
    }
    int64_t count = (ends ? ends : b)->sizes[0];
    MF_REAL_CHECK(frame,
                  (a->rank == 2 || a->sizes[0] == count) && (b->rank == 2 || b->sizes[0] == count),
                  "the operands differ in their numbers of groups");
    MF_REAL_CHECK(frame, a->rank + b->rank == 4 || a->sizes[a->rank - 1] == b->sizes[b->rank - 2],
                  "sizes %s and %s cannot be multiplied", mf_real_show_shape(frame, a),
                  mf_real_show_shape(frame, b));
    return MF_OK;
}

// Every row starts at an aligned offset.
static mf_status new_result(mf_frame *frame, const mf_tensor *a, const mf_tensor *b, int64_t count,
                            mf_tensor **result) {
    int64_t rows = a->sizes[a->rank - 2], columns = b->sizes[b->rank - 1];
    int64_t unit = ALIGNED_BYTES / mf_dtypes[a->dtype].size;
    mf_tensor layout = mf_real_describe(a->dtype, &(mf_real_shape){3, {count, rows, columns}});
    layout.strides[2] = 1;
    layout.strides[1] = columns ? mf_real_size_mul(mf_real_ceil_div(columns, unit), unit) : 1;
    layout.strides[0] = mf_real_size_mul(mf_max(rows, 1), layout.strides[1]);
    if (a->rank != b->rank)
        layout = mf_real_without_dims(&layout, 1U << 0);
    return mf_real_allocate(frame, &layout, result);
}

// Gives a group's matrix of a batch, or the slice of a single matrix from range[0] to range[1].
static mf_status part_of(mf_frame *frame, const mf_tensor *tensor, int64_t group, int dim,
                         const int64_t *range, mf_tensor *part) {
    const mf_value args[] = {mf_value_int(dim), mf_value_int(range[0]), mf_value_int(range[1]),
                             mf_value_int(1)};
    if (tensor->rank == 2)
        return mf_real_slice(frame, tensor, args, part);
    *part = mf_real_selected(tensor, 0, group);
    return MF_OK;
}

// Two single matrices are cut along the dim that the product sums over. Eager leaves unset what
// lies past the last group.
static mf_status grouped_mm(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *a = args[0].tensor, *b = args[1].tensor,
                    *ends = mf_real_tensor_or_null(&args[2]);
    MF_TRY(check_factor(frame, a));
    MF_TRY(check_factor(frame, b));
    MF_TRY(check_groups(frame, a, b, ends));
    MF_REAL_CHECK(frame, mf_value_is_none(&args[3]), "eager takes no `bias` yet");
    MF_TRY(
        mf_real_check_dtype(frame, mf_real_dtype_or(&args[4], a->dtype), MF_DTYPE_BIT(a->dtype)));
    int64_t count = (ends ? ends : a)->sizes[0], range[2] = {0};
    if (!ends || count > 0)
        MF_TRY(mf_real_check_same_dtype(frame, a, b));
    mf_tensor *result, *product, left, right, out;
    MF_TRY(new_result(frame, a, b, count, &result));
    for (int64_t group = 0; group < count; group++) {
        range[0] = range[1];
        range[1] = ends ? mf_real_item(ends, group).integer : 0;
        MF_TRY(part_of(frame, a, group, b->rank == 2, range, &left));
        MF_TRY(part_of(frame, b, group, a->rank == 3, range, &right));
        MF_TRY(part_of(frame, result, group, a->rank == 3, range, &out));
        MF_REAL_CHECK_CONTENTS(frame, left.sizes[1] == right.sizes[0],
                               "group %" PRId64 " is longer in one factor", group);
        MF_TRY(mf_real_mm(frame, &left, &right, NULL, &product));
        mf_real_copy(&out, product);
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_grouped_rows[] = {
    {"_grouped_mm", grouped_mm},
    {NULL},
};
