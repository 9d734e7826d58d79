// `_embedding_bag`, which reduces each bag of rows of a table to its sum, mean or maximum. It
// models ATen's _embedding_bag_cpu_impl.
#include "reference/families.h"
#include "reference/index/embedding.h"

typedef struct bags {
    const mf_tensor *weight, *indices, *offsets, *per_sample_weights;
    int64_t mode, padding, count;
    mf_tensor *output, *offset2bag, *sizes, *max_indices;
} bags;

static mf_status check_bags(mf_frame *frame, const bags *b) {
    MF_TRY(mf_real_check_rank(frame, "weight", b->weight, 2));
    MF_TRY(mf_real_check_dtype(frame, b->weight->dtype, MF_SET_FLOATS));
    MF_REAL_CHECK_DEFINED(frame, b->indices->rank != 2, "indices of rank 2");
    MF_REAL_CHECK_DEFINED(frame, b->mode >= SUM && b->mode <= MAX, "an unknown mode");
    MF_TRY(mf_real_check_rank(frame, "indices", b->indices, 1));
    MF_TRY(mf_real_check_rank(frame, "offsets", b->offsets, 1));
    MF_REAL_CHECK(frame, b->count >= 0, "`include_last_offset` needs an offset");
    if (b->per_sample_weights) {
        MF_REAL_CHECK(frame, b->mode == SUM, "only a sum takes `per_sample_weights`");
        MF_TRY(mf_real_check_same_dtype(frame, b->weight, b->per_sample_weights));
        MF_REAL_CHECK(frame, mf_real_same_shape(b->per_sample_weights, b->indices),
                      "`per_sample_weights` must have sizes %s, not %s",
                      mf_real_show_shape(frame, b->indices),
                      mf_real_show_shape(frame, b->per_sample_weights));
    }
    return MF_OK;
}

// Eager reads a vector that it need not convert as if it were contiguous, whatever its stride.
static mf_status ignore_stride(mf_frame *frame, const mf_tensor **vector, mf_dtype dtype) {
    return (*vector)->dtype == dtype ? mf_real_ignore_strides(frame, vector)
                                     : mf_real_cast(frame, vector, dtype);
}

// Only the two ends are checked, unless `checks_all`. A bag whose offsets run backwards is empty.
static mf_status check_offsets(mf_frame *frame, const mf_tensor *offsets, int64_t count,
                               bool checks_all) {
    MF_REAL_EACH(at, offsets) {
        int64_t offset = mf_real_get(at, 0).integer, maximum = at->position ? count : 0;
        bool is_checked = checks_all || at->position == 0 || at->position == at->numel - 1;
        MF_REAL_CHECK_CONTENTS(frame, !is_checked || (offset >= 0 && offset <= maximum),
                               "offset %" PRId64 " is %" PRId64 ", outside [0, %" PRId64 "]",
                               at->position, offset, maximum);
    }
    return MF_OK;
}

// Models is_fast_path_index_select and is_fast_path_index_select_scale. On the fast path, eager
// leaves offset2bag empty.
static bool is_fast_path(const bags *b) {
    return b->mode == SUM && b->weight->dtype != MF_F64 && b->weight->strides[1] == 1 &&
           b->padding < 0 && (!b->per_sample_weights || b->per_sample_weights->strides[0] == 1);
}

// The three index results have the dtype that promoteIndicesAndOffsets gives.
static mf_status new_bags(mf_frame *frame, bags *b) {
    mf_dtype dtype = mf_real_promote(b->indices->dtype, b->offsets->dtype);
    MF_REAL_CHECK(frame, mf_dtype_in(dtype, MF_REAL_INDICES), "indices must be i32 or i64, not %s",
                  mf_dtypes[dtype].name);
    mf_real_shape matrix = {2, {b->count, b->weight->sizes[1]}}, vector = {1, {b->count}};
    mf_real_shape per_index = {1, {is_fast_path(b) ? 0 : b->indices->sizes[0]}};
    MF_TRY(mf_real_new(frame, mf_real_compute_dtype(b->weight->dtype), matrix, &b->output));
    MF_TRY(mf_real_new(frame, dtype, per_index, &b->offset2bag));
    MF_TRY(mf_real_new(frame, dtype, vector, &b->sizes));
    return mf_real_new(frame, dtype, b->mode == MAX ? matrix : vector, &b->max_indices);
}

// Eager checks the offsets as if they were contiguous. The fast path also reads them that way, but
// the slow path follows their stride.
static mf_status read_bags(mf_frame *frame, bags *b) {
    const mf_tensor *packed = b->offsets;
    MF_TRY(ignore_stride(frame, &b->indices, b->sizes->dtype));
    MF_TRY(ignore_stride(frame, &packed, b->sizes->dtype));
    MF_TRY(check_offsets(frame, packed, b->indices->sizes[0], false));
    if (is_fast_path(b))
        b->offsets = packed;
    MF_TRY(mf_real_cast(frame, &b->offsets, b->sizes->dtype));
    return check_offsets(frame, b->offsets, b->indices->sizes[0], true);
}

static void keep_larger_row(const bags *b, int64_t bag, int64_t from, bool is_first) {
    mf_tensor best = mf_real_selected(b->output, 0, bag),
              row = mf_real_selected(b->weight, 0, from);
    mf_tensor max_indices = mf_real_selected(b->max_indices, 0, bag);
    MF_REAL_EACH(at, &best, &row, &max_indices) {
        if (is_first || mf_real_less(mf_real_get(at, 0), mf_real_get(at, 1))) {
            mf_real_put(at, 0, mf_real_get(at, 1));
            mf_real_put(at, 2, mf_scalar_int(from));
        }
    }
}

static mf_status fill_bag(mf_frame *frame, const bags *b, int64_t bag) {
    int64_t start = mf_real_item(b->offsets, bag).integer, size = 0;
    // Only the fast path uses the offset from `include_last_offset`. On the slow path, the last bag
    // takes all remaining indices.
    int64_t limit = is_fast_path(b) ? b->offsets->sizes[0] : b->count;
    int64_t end =
        bag + 1 < limit ? mf_real_item(b->offsets, bag + 1).integer : b->indices->sizes[0];
    for (int64_t i = start; i < end; i++) {
        int64_t row = mf_real_item(b->indices, i).integer;
        MF_TRY(mf_real_check_index(frame, row, 0, b->weight->sizes[0]));
        if (!is_fast_path(b))
            mf_real_set_item(b->offset2bag, i, mf_scalar_int(bag));
        if (row == b->padding)
            continue;
        if (b->mode == MAX)
            keep_larger_row(b, bag, row, size == 0);
        else
            mf_real_add_row(b->output, bag, b->weight, row,
                            b->per_sample_weights ? mf_real_item(b->per_sample_weights, i)
                                                  : mf_scalar_int(1));
        size++;
    }
    if (b->mode != SUM)
        mf_real_set_item(b->sizes, bag, mf_scalar_int(size));
    if (b->mode == MEAN && size > 0) {
        mf_real_set_item(b->max_indices, bag, mf_scalar_int(size));
        mf_tensor sum = mf_real_selected(b->output, 0, bag);
        MF_REAL_EACH(at, &sum) {
            mf_real_put(at, 0, mf_scalar_real(mf_real_get(at, 0).real / (double)size));
        }
    }
    return MF_OK;
}

static mf_status embedding_bag(mf_frame *frame) {
    const mf_value *args = frame->args;
    bags b = {args[0].tensor,        args[1].tensor,
              args[2].tensor,        mf_real_tensor_or_null(&args[6]),
              mf_real_int(&args[4]), mf_real_int(&args[8])};
    b.count = mf_real_numel(b.offsets) - args[7].boolean;
    MF_TRY(check_bags(frame, &b));
    MF_TRY(new_bags(frame, &b));
    MF_TRY(read_bags(frame, &b));
    MF_TRY(
        mf_real_check_elements(frame, mf_real_size_mul(b.indices->sizes[0], b.weight->sizes[1])));
    for (int64_t bag = 0; bag < b.count; bag++)
        MF_TRY(fill_bag(frame, &b, bag));
    MF_TRY(mf_real_clone(frame, b.output, b.weight->dtype, MF_CONTIGUOUS_FORMAT, &b.output));
    frame->results[2] = mf_value_tensor(b.sizes);
    frame->results[3] = mf_value_tensor(b.max_indices);
    return mf_real_return_pair(frame, b.output, b.offset2bag);
}

const mf_real_row mf_real_embedding_bag_rows[] = {
    {"_embedding_bag", embedding_bag},
    {NULL},
};
