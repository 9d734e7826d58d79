// Computes the sizes, strides and offsets of views.
#include "reference/common/views.h"

#include "reference/common/copy.h"
#include "reference/common/layout.h"

mf_status mf_real_copy_view_to_arena(mf_frame *frame, const mf_tensor *view, mf_tensor **kept) {
    *kept = mf_arena_copy(frame->arena, view, sizeof *view);
    return mf_real_check_geometry(frame, view);
}

mf_status mf_real_view_as_value(mf_frame *frame, mf_tensor view, mf_value *value) {
    *value = mf_value_tensor(NULL);
    return mf_real_copy_view_to_arena(frame, &view, &value->tensor);
}

mf_status mf_real_return_view(mf_frame *frame, const mf_tensor *view) {
    MF_TRY(mf_real_check_geometry(frame, view));
    mf_tensor *result = mf_real_destination(frame);
    if (!result)
        result = mf_arena_alloc(frame->arena, sizeof *result);
    *result = *view;
    return mf_real_return(frame, result);
}

static void advance(mf_tensor *view, int64_t steps, int64_t stride) {
    view->offset = mf_real_size_add(view->offset, mf_real_size_mul(steps, stride));
}

static void append_dim(mf_tensor *view, int64_t size, int64_t stride) {
    view->sizes[view->rank] = size;
    view->strides[view->rank++] = stride;
}

mf_tensor mf_real_narrowed(const mf_tensor *tensor, int dim, int64_t start, int64_t length) {
    mf_tensor view = *tensor;
    view.sizes[dim] = length;
    advance(&view, start, tensor->strides[dim]);
    return view;
}

mf_tensor mf_real_selected(const mf_tensor *tensor, int dim, int64_t index) {
    mf_tensor view = mf_real_without_dims(tensor, 1U << dim);
    advance(&view, index, tensor->strides[dim]);
    return view;
}

mf_tensor mf_real_transposed(const mf_tensor *tensor, int a, int b) {
    mf_tensor view = *tensor;
    view.sizes[a] = tensor->sizes[b];
    view.sizes[b] = tensor->sizes[a];
    view.strides[a] = tensor->strides[b];
    view.strides[b] = tensor->strides[a];
    return view;
}

mf_tensor mf_real_unsqueezed(const mf_tensor *tensor, int dim) {
    mf_tensor view = *tensor;
    view.rank = dim;
    append_dim(&view, 1,
               dim < tensor->rank ? mf_real_size_mul(tensor->sizes[dim], tensor->strides[dim]) : 1);
    for (int d = dim; d < tensor->rank; d++)
        append_dim(&view, tensor->sizes[d], tensor->strides[d]);
    return view;
}

mf_tensor mf_real_without_dims(const mf_tensor *tensor, mf_real_dims dims) {
    mf_tensor view = *tensor;
    view.rank = 0;
    for (int d = 0; d < tensor->rank; d++) {
        if (!mf_real_has_dim(dims, d))
            append_dim(&view, tensor->sizes[d], tensor->strides[d]);
    }
    return view;
}

mf_tensor mf_real_at_least_1d(const mf_tensor *tensor) {
    return tensor->rank ? *tensor : mf_real_unsqueezed(tensor, 0);
}

mf_tensor mf_real_component(const mf_tensor *tensor, int part) {
    mf_tensor view = *tensor;
    view.dtype = mf_dtypes[tensor->dtype].component;
    view.offset = mf_real_size_add(mf_real_size_mul(tensor->offset, 2), part);
    for (int d = 0; d < view.rank; d++)
        view.strides[d] = mf_real_size_mul(tensor->strides[d], 2);
    return view;
}

mf_status mf_real_select(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                         mf_tensor *view) {
    int d;
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, mf_real_int(&args[0]), tensor, &d));
    int64_t size = tensor->sizes[d], index = mf_real_int(&args[1]);
    MF_REAL_CHECK(frame, index >= -size && index < size,
                  "index %" PRId64 " is outside dim %d of size %" PRId64, index, d, size);
    *view = mf_real_selected(tensor, d, index < 0 ? index + size : index);
    return mf_real_check_geometry(frame, view);
}

// Counts a negative bound from the end, then clamps it to [least, size].
static int64_t slice_bound(int64_t bound, int64_t least, int64_t size) {
    return mf_min(mf_max(bound < 0 ? bound + size : bound, least), size);
}

mf_status mf_real_slice(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                        mf_tensor *view) {
    int dim;
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, mf_real_int(&args[0]), tensor, &dim));
    int64_t size = tensor->sizes[dim], step = mf_real_int(&args[3]);
    MF_REAL_CHECK(frame, step > 0, "the step must be positive, not %" PRId64, step);
    int64_t start = slice_bound(mf_real_int_or(&args[1], 0), 0, size);
    int64_t end = slice_bound(mf_real_int_or(&args[2], size), start, size);
    *view = mf_real_narrowed(tensor, dim, start, mf_real_ceil_div(end - start, step));
    view->strides[dim] = mf_real_size_mul(tensor->strides[dim], step);
    return mf_real_check_geometry(frame, view);
}

mf_status mf_real_diagonal(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                           mf_tensor *view) {
    int64_t shift = mf_real_int(&args[0]);
    int row, column;
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, mf_real_int(&args[1]), tensor, &row));
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, mf_real_int(&args[2]), tensor, &column));
    MF_REAL_CHECK(frame, row != column, "a diagonal needs two dims, but both are %d", row);
    int64_t length = mf_max(
        0, mf_min(tensor->sizes[row] + mf_min(shift, 0), tensor->sizes[column] - mf_max(shift, 0)));
    *view = mf_real_without_dims(tensor, 1U << row | 1U << column);
    append_dim(view, length, mf_real_size_add(tensor->strides[row], tensor->strides[column]));
    if (length > 0)
        advance(view, shift < 0 ? -shift : shift, tensor->strides[shift < 0 ? row : column]);
    return mf_real_check_geometry(frame, view);
}

mf_status mf_real_as_strided(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                             mf_tensor *view) {
    MF_REAL_CHECK(frame, args[0].count == args[1].count, "there are %d sizes but %d strides",
                  args[0].count, args[1].count);
    MF_TRY(mf_real_check_rank_limit(frame, args[0].count));
    *view = *tensor;
    view->rank = 0;
    view->offset = mf_real_int_or(&args[2], tensor->offset);
    for (int d = 0; d < args[0].count; d++)
        append_dim(view, mf_real_int(&args[0].items[d]), mf_real_int(&args[1].items[d]));
    MF_TRY(mf_real_check_geometry(frame, view));
    int64_t extent = mf_real_extent(view);
    MF_REAL_CHECK(
        frame, extent >= 0 && extent <= view->storage->nbytes,
        "sizes %s with strides %s at offset %" PRId64 " leave a storage of %" PRId64 " bytes",
        mf_real_show_shape(frame, view), mf_real_show_sizes(frame, view->rank, view->strides),
        view->offset, view->storage->nbytes);
    return MF_OK;
}

mf_status mf_real_unfolded(mf_frame *frame, const mf_tensor *tensor, const mf_value *args,
                           mf_tensor *view) {
    int64_t window = mf_real_int(&args[1]), step = mf_real_int(&args[2]);
    int dim;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&args[0]), tensor->rank, &dim));
    int64_t size = mf_real_size(tensor, dim);
    MF_REAL_CHECK(frame, window >= 0 && window <= size,
                  "a window of %" PRId64 " does not fit in dim %d of size %" PRId64, window, dim,
                  size);
    MF_REAL_CHECK(frame, step > 0, "the step must be positive, not %" PRId64, step);
    MF_TRY(mf_real_check_rank_limit(frame, tensor->rank + 1));
    *view = mf_real_unsqueezed(tensor, tensor->rank);
    view->sizes[tensor->rank] = window;
    if (tensor->rank > 0) {
        view->strides[tensor->rank] = tensor->strides[dim];
        view->sizes[dim] = mf_real_size_add((size - window) / step, 1);
        view->strides[dim] = mf_real_size_mul(tensor->strides[dim], step);
    }
    MF_REAL_CHECK(frame, mf_real_count(view->rank, view->sizes) >= 0,
                  "the sizes of the windows overflow");
    return MF_OK;
}

mf_status mf_real_expand(mf_frame *frame, const mf_tensor *tensor, mf_real_shape shape,
                         mf_tensor *view) {
    int added = shape.rank - tensor->rank;
    MF_REAL_CHECK(frame, added >= 0, "rank %d cannot expand to rank %d", tensor->rank, shape.rank);
    *view = *tensor;
    view->rank = shape.rank;
    int64_t span = 0; // size times stride of the next dim; a new dim of size 1 gets that stride
    for (int d = shape.rank - 1; d >= 0; d--) {
        bool is_new = d < added;
        int64_t size = is_new ? 1 : tensor->sizes[d - added];
        int64_t wanted = shape.sizes[d] == -1 && !is_new ? size : shape.sizes[d];
        MF_REAL_CHECK(frame, wanted == size || (size == 1 && wanted >= 0),
                      "size %" PRId64 " cannot expand to %" PRId64 " in dim %d", size, wanted, d);
        view->sizes[d] = wanted;
        view->strides[d] = wanted != size ? 0 : is_new ? span : tensor->strides[d - added];
        span = mf_real_size_mul(wanted, view->strides[d]);
    }
    return mf_real_check_geometry(frame, view);
}

mf_status mf_real_infer_shape(mf_frame *frame, mf_real_shape *shape, int64_t numel) {
    int inferred_dim = -1;
    int64_t known_product = 1;
    for (int d = 0; d < shape->rank; d++) {
        if (shape->sizes[d] == -1 && inferred_dim < 0) {
            inferred_dim = d;
            continue;
        }
        MF_REAL_CHECK(frame, shape->sizes[d] >= 0, "the size of dim %d is negative", d);
        known_product = mf_real_size_mul(known_product, shape->sizes[d]);
    }
    MF_REAL_CHECK(frame, known_product >= 0, "the product of the sizes overflows");
    MF_REAL_CHECK(frame,
                  inferred_dim < 0 ? known_product == numel
                                   : known_product > 0 && numel % known_product == 0,
                  "the sizes %s do not fit %" PRId64 " elements in exactly one way",
                  mf_real_show_sizes(frame, shape->rank, shape->sizes), numel);
    if (inferred_dim >= 0)
        shape->sizes[inferred_dim] = numel / known_product;
    return MF_OK;
}

// Takes the dims before `*end` that step evenly through memory, which computeStride calls a chunk.
// Returns their number of elements, and moves `*end` to the first of them.
static int64_t take_chunk(const mf_tensor *tensor, int *end, int64_t *step) {
    *step = tensor->strides[*end - 1];
    int64_t length = tensor->sizes[--*end];
    while (*end > 0 && (tensor->sizes[*end - 1] == 1 ||
                        tensor->strides[*end - 1] == mf_real_size_mul(length, *step)))
        length *= tensor->sizes[--*end];
    return length;
}

bool mf_real_try_view(const mf_tensor *tensor, const mf_real_shape *shape, mf_tensor *view) {
    mf_tensor result = *tensor;
    result.rank = shape->rank;
    memcpy(result.sizes, shape->sizes, sizeof result.sizes);
    if (tensor->rank == 0 || mf_real_is_empty(tensor)) {
        if (!mf_real_has_shape(tensor, shape))
            mf_real_lay_out_contiguous(&result);
    } else {
        // No dim of the new shape may span two chunks.
        for (int end = tensor->rank, d = shape->rank - 1; end > 0;) {
            int64_t step, length = take_chunk(tensor, &end, &step), covered = 1;
            for (; d >= 0 && (covered < length || shape->sizes[d] == 1); d--) {
                result.strides[d] = mf_real_size_mul(covered, step);
                covered *= shape->sizes[d];
            }
            if (covered != length)
                return false;
        }
    }
    *view = result;
    return true;
}

mf_status mf_real_reshape(mf_frame *frame, const mf_tensor *tensor, mf_real_shape shape,
                          mf_tensor *view) {
    MF_TRY(mf_real_infer_shape(frame, &shape, mf_real_numel(tensor)));
    if (!mf_real_try_view(tensor, &shape, view)) {
        mf_tensor *copy;
        MF_TRY(mf_real_clone(frame, tensor, tensor->dtype, MF_CONTIGUOUS_FORMAT, &copy));
        mf_real_try_view(copy, &shape, view);
    }
    return mf_real_check_geometry(frame, view);
}

mf_status mf_real_flatten(mf_frame *frame, const mf_tensor *tensor, mf_tensor *vector) {
    return mf_real_reshape(frame, tensor, (mf_real_shape){1, {mf_real_numel(tensor)}}, vector);
}

mf_status mf_real_ignore_strides(mf_frame *frame, const mf_tensor **tensor) {
    mf_tensor *packed;
    MF_TRY(mf_real_copy_view_to_arena(frame, *tensor, &packed));
    mf_real_lay_out_contiguous(packed);
    *tensor = packed;
    MF_REAL_CHECK_DEFINED(frame, mf_real_extent(packed) <= packed->storage->nbytes,
                          "an operand that overlaps itself");
    return MF_OK;
}
