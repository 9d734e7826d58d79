// Inductor's low-memory max pooling, from torch/_inductor/inductor_prims.py. In place of an index
// it stores an i8 offset: the row-major position of the maximum within its window.
#include "reference/families.h"
#include "reference/pool/max_pool.h"

static mf_status binary_op_layout(mf_frame *frame, const mf_tensor *a, const mf_tensor *b,
                                  mf_tensor *layout) {
    mf_tensor combined;
    MF_TRY(mf_real_elementwise_layout(frame, (const mf_tensor *[]){a, b}, 2, a->dtype, &combined));
    *layout = combined;
    return MF_OK;
}

// Allocates indices (if `dtype` is i64) or offsets. Eager converts between them with pointwise ops,
// dim by dim (_flattened_index_to_nd and _flatten_index), so this replays the layout of each op.
// The windows' starts are the first operand when it computes indices, and the second when it
// computes offsets.
static mf_status new_converted(mf_frame *frame, const mf_tensor *positions, int rank,
                               mf_dtype dtype, mf_tensor **result) {
    mf_tensor rest = *positions, sum;
    for (int i = 0, dim = positions->rank - rank; i < rank; i++, dim++) {
        mf_tensor coordinate = rest, term, starts = *positions;
        for (int d = 0; d < starts.rank; d++)
            starts.sizes[d] = d == dim ? starts.sizes[d] : 1;
        mf_real_lay_out_contiguous(&starts);
        if (i < rank - 1) {
            MF_TRY(binary_op_layout(frame, &rest, &mf_real_wrapped_number, &coordinate));
            MF_TRY(binary_op_layout(frame, &coordinate, &mf_real_wrapped_number, &term));
            MF_TRY(binary_op_layout(frame, &rest, &term, &rest));
        }
        if (dtype == MF_I64) {
            MF_TRY(binary_op_layout(frame, &coordinate, &mf_real_wrapped_number, &term));
            MF_TRY(binary_op_layout(frame, &starts, &term, &term));
        } else {
            MF_TRY(binary_op_layout(frame, &coordinate, &starts, &term));
            MF_TRY(binary_op_layout(frame, &term, &mf_real_wrapped_number, &term));
        }
        if (i > 0) {
            MF_TRY(binary_op_layout(frame, &sum, &mf_real_wrapped_number, &sum));
            MF_TRY(binary_op_layout(frame, &sum, &term, &term));
        }
        sum = term;
    }
    sum.dtype = dtype;
    return mf_real_allocate(frame, &sum, result);
}

// Removes the coordinate along dim `i`, of size `base`, from a flat index and returns it. Call it
// from the last dim to the first, which takes all that is left.
static int64_t unravel_step(int64_t *flat_index, int i, int64_t base) {
    int64_t whole = *flat_index;
    *flat_index = i == 0 ? 0 : mf_real_floor_div(whole, base);
    return mf_real_wrapping_add(whole, mf_real_wrapping_mul(*flat_index, -base));
}

// `args` points to stride, padding and dilation. Unlike ATen's pools, these ops do not repeat a
// list of one item.
static mf_status check_list_lengths(mf_frame *frame, const mf_value *args, int rank) {
    for (int i = 0; i < 3; i++)
        MF_REAL_CHECK(frame, args[i].count >= rank, "each list must have %d items, not %d", rank,
                      args[i].count);
    return MF_OK;
}

static mf_status max_pool_with_offsets(mf_frame *frame) {
    int rank = frame->args[1].count;
    mf_real_max_pooling m;
    mf_tensor *offsets;
    MF_REAL_CHECK(frame, rank == 2 || rank == 3, "`kernel_size` must have 2 or 3 items");
    MF_TRY(check_list_lengths(frame, &frame->args[2], rank));
    MF_TRY(mf_real_max_pool(frame, rank, &m));
    const mf_tensor *indices = frame->results[1].tensor;
    MF_TRY(new_converted(frame, indices, rank, MF_I8, &offsets));
    MF_REAL_EACH(at, offsets, indices) {
        int64_t index = mf_real_get(at, 1).integer, offset = 0, unit = 1;
        for (int i = rank - 1; i >= 0; i--) {
            mf_real_window_dim dim_window = m.window.dims[i];
            int64_t start =
                at->index[indices->rank - rank + i] * dim_window.stride - dim_window.padding;
            int64_t pixel = unravel_step(&index, i, mf_real_image_size(&m.regions, i));
            int64_t tap = mf_real_floor_div(pixel - start, dim_window.dilation);
            offset = mf_real_wrapping_add(offset, mf_real_wrapping_mul(tap, unit));
            unit = mf_real_wrapping_mul(unit, dim_window.kernel);
        }
        mf_real_put(at, 0, mf_scalar_int(offset));
    }
    frame->results[1] = mf_value_tensor(offsets);
    return MF_OK;
}

static mf_status offsets_to_indices(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *offsets = args[0].tensor;
    int rank = args[1].count;
    int64_t sizes[MF_REAL_MAX_SPATIAL];
    mf_real_window window;
    mf_tensor *indices;
    // Eager checks nothing here. Arguments that describe no pool give a meaningless result, which
    // is not modelled.
    mf_real_window_lists lists = {&args[1], &args[3], &args[4], &args[5]};
    if (rank < 2 || rank > MF_REAL_MAX_SPATIAL || offsets->rank < rank ||
        mf_real_read_extents(frame, "input_size", &args[2], rank, sizes) != MF_OK ||
        mf_real_read_window(frame, rank, lists, &window) != MF_OK)
        return mf_refuse(frame, MF_UNSUPPORTED,
                         "arguments that do not describe a 2D or 3D pool are not modelled");
    MF_TRY(check_list_lengths(frame, &args[3], rank));
    MF_TRY(mf_real_cast(frame, &offsets, MF_I64));
    MF_TRY(new_converted(frame, offsets, rank, MF_I64, &indices));
    MF_REAL_EACH(at, indices, offsets) {
        int64_t offset = mf_real_get(at, 1).integer, index = 0, unit = 1;
        for (int i = rank - 1; i >= 0; i--) {
            mf_real_window_dim dim_window = window.dims[i];
            int64_t start =
                at->index[offsets->rank - rank + i] * dim_window.stride - dim_window.padding;
            int64_t tap = unravel_step(&offset, i, dim_window.kernel);
            int64_t pixel =
                mf_real_wrapping_add(start, mf_real_wrapping_mul(tap, dim_window.dilation));
            index = mf_real_wrapping_add(index, mf_real_wrapping_mul(pixel, unit));
            unit = mf_real_wrapping_mul(unit, sizes[i]);
        }
        mf_real_put(at, 0, mf_scalar_int(index));
    }
    return mf_real_return(frame, indices);
}

const mf_real_row mf_real_max_offsets_rows[] = {
    {"_low_memory_max_pool_offsets_to_indices", offsets_to_indices},
    {"_low_memory_max_pool_with_offsets", max_pool_with_offsets},
    {NULL},
};
