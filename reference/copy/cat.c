// `cat`, and the ops that ATen builds on it: `stack` and `roll`.
#include "reference/families.h"

// Models cat_should_skip_tensor: for backward compatibility, a tensor of sizes [0] can be
// concatenated with any other.
static bool is_skipped(const mf_tensor *tensor) {
    return tensor->rank == 1 && tensor->sizes[0] == 0;
}

// The check is ATen's check_cat_shape_except_dim.
static mf_status cat_shape(mf_frame *frame, const mf_value *parts, int count, int64_t given_dim,
                           int *dim, mf_real_shape *shape) {
    const mf_tensor *first = NULL;
    *shape = (mf_real_shape){1, {0}};
    *dim = 0;
    for (int i = 0; i < count; i++) {
        const mf_tensor *part = parts[i].tensor;
        if (is_skipped(part))
            continue;
        if (!first) {
            MF_TRY(mf_real_wrap_dim_no_scalar(frame, given_dim, part, dim));
            *shape = mf_real_shape_of(first = part);
            continue;
        }
        int64_t total = shape->sizes[*dim];
        shape->sizes[*dim] = part->sizes[*dim];
        MF_REAL_CHECK(frame, mf_real_has_shape(part, shape),
                      "sizes %s and %s differ in more than dim %d",
                      mf_real_show_shape(frame, first), mf_real_show_shape(frame, part), *dim);
        shape->sizes[*dim] = mf_real_size_add(total, part->sizes[*dim]);
    }
    return MF_OK;
}

// The result is channels-last only if every part is, as in cat_compute_output_memory_format.
static mf_status concatenate(mf_frame *frame, const mf_value *parts, int count, int64_t given_dim,
                             mf_tensor **result) {
    MF_REAL_CHECK(frame, count > 0, "there is no tensor to join");
    int dim;
    mf_real_shape shape;
    MF_TRY(cat_shape(frame, parts, count, given_dim, &dim, &shape));
    mf_memory_format format = mf_real_suggested_format(parts[0].tensor);
    for (int i = 1; i < count; i++) {
        if (mf_real_suggested_format(parts[i].tensor) != format)
            format = MF_CONTIGUOUS_FORMAT;
    }
    const mf_tensor *out = mf_real_destination(frame);
    mf_dtype dtype = mf_real_result_dtype(parts, count);
    MF_TRY(mf_real_check_castable(frame, dtype, out));
    MF_TRY(mf_real_new_in_format(frame, out ? out->dtype : dtype, shape, format, result));
    int64_t start = 0;
    for (int i = 0; i < count; i++) {
        const mf_tensor *part = parts[i].tensor;
        if (is_skipped(part))
            continue;
        mf_tensor target = mf_real_narrowed(*result, dim, start, part->sizes[dim]);
        mf_real_copy(&target, part);
        start += part->sizes[dim];
    }
    return MF_OK;
}

static mf_status cat(mf_frame *frame) {
    const mf_value *parts = frame->args[0].items;
    mf_tensor *result, *out = mf_real_destination(frame);
    MF_TRY(concatenate(frame, parts, frame->args[0].count, mf_real_int(&frame->args[1]), &result));
    MF_TRY(mf_real_return_or_copy_out(frame, result));
    for (int i = 0; out && !is_skipped(out) && i < frame->args[0].count; i++)
        MF_TRY(mf_real_check_no_overlap(frame, out, parts[i].tensor));
    return out ? mf_real_check_no_internal_overlap(frame, out) : MF_OK;
}

// Unless the new dim is the last, eager concatenates along the existing dim and then views the
// result. That decides the strides.
static mf_status stack(mf_frame *frame) {
    int count = frame->args[0].count, dim;
    MF_REAL_CHECK(frame, count > 0, "there is no tensor to join");
    mf_value *parts =
        mf_arena_copy(frame->arena, frame->args[0].items, (size_t)count * sizeof *parts);
    const mf_tensor *first = parts[0].tensor;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1]), first->rank + 1, &dim));
    MF_TRY(mf_real_check_rank_limit(frame, first->rank + 1));
    for (int i = 0; i < count; i++) {
        MF_REAL_CHECK(frame, mf_real_same_shape(first, parts[i].tensor),
                      "tensor %d has sizes %s, but the first has %s", i,
                      mf_real_show_shape(frame, parts[i].tensor), mf_real_show_shape(frame, first));
        if (dim == first->rank) {
            mf_tensor widened = mf_real_unsqueezed(parts[i].tensor, dim);
            MF_TRY(mf_real_copy_view_to_arena(frame, &widened, &parts[i].tensor));
        }
    }
    mf_tensor *result, stacked = mf_real_unsqueezed(first, dim);
    stacked.sizes[dim] = count;
    MF_TRY(concatenate(frame, parts, count, dim, &result));
    if (dim < first->rank)
        MF_TRY(mf_real_reshape(frame, result, mf_real_shape_of(&stacked), result));
    return mf_real_return(frame, result);
}

static mf_status roll_dim(mf_frame *frame, int64_t shift, int64_t given_dim, mf_tensor **tensor) {
    const mf_tensor *self = *tensor;
    if (mf_real_is_empty(self))
        return mf_real_clone(frame, self, self->dtype, MF_PRESERVE_FORMAT, tensor);
    int dim;
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, given_dim, self, &dim));
    int64_t size = self->sizes[dim], cut = (size - shift % size) % size;
    mf_tensor tail = mf_real_narrowed(self, dim, cut, size - cut);
    mf_tensor head = mf_real_narrowed(self, dim, 0, cut);
    return concatenate(frame, (mf_value[]){mf_value_tensor(&tail), mf_value_tensor(&head)}, 2, dim,
                       tensor);
}

// With no dims, the tensor is flattened, rolled and reshaped, as in ATen's roll_common.
static mf_status roll(mf_frame *frame) {
    const mf_value *shifts = &frame->args[1], *dims = &frame->args[2];
    mf_tensor *self = frame->args[0].tensor, *result = self, row;
    MF_REAL_CHECK(frame, shifts->count == (dims->count ? dims->count : 1),
                  "there are %d shifts for %d dims", shifts->count, dims->count);
    if (dims->count == 0) {
        MF_TRY(mf_real_flatten(frame, self, &row));
        result = &row;
        MF_TRY(roll_dim(frame, mf_real_int(&shifts->items[0]), 0, &result));
        MF_TRY(mf_real_resize(frame, result, mf_real_shape_of(self)));
    }
    for (int i = 0; i < dims->count; i++)
        MF_TRY(
            roll_dim(frame, mf_real_int(&shifts->items[i]), mf_real_int(&dims->items[i]), &result));
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_cat_rows[] = {
    {"cat", cat},
    {"roll", roll},
    {"stack", stack},
    {NULL},
};
