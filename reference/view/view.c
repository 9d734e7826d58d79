// View ops with one result. Each models the function of its name in ATen's TensorShape.cpp.
#include "reference/families.h"

static mf_status alias(mf_frame *frame) {
    return mf_real_return_view(frame, frame->args[0].tensor);
}

static mf_status itself(mf_frame *frame) {
    return mf_real_return(frame, frame->args[0].tensor);
}

static mf_status as_strided(mf_frame *frame) {
    mf_tensor view;
    MF_TRY(mf_real_as_strided(frame, frame->args[0].tensor, &frame->args[1], &view));
    return mf_real_return_view(frame, &view);
}

static mf_status diagonal(mf_frame *frame) {
    mf_tensor view;
    MF_TRY(mf_real_diagonal(frame, frame->args[0].tensor, &frame->args[1], &view));
    return mf_real_return_view(frame, &view);
}

static mf_status expand(mf_frame *frame) {
    mf_real_shape shape;
    mf_tensor view;
    MF_TRY(mf_real_read_shape(frame, &frame->args[1], &shape));
    MF_TRY(mf_real_expand(frame, frame->args[0].tensor, shape, &view));
    return mf_real_return_view(frame, &view);
}

static mf_status expand_as(mf_frame *frame) {
    mf_real_shape shape = mf_real_shape_of(frame->args[1].tensor);
    mf_tensor view;
    MF_TRY(mf_real_expand(frame, frame->args[0].tensor, shape, &view));
    return mf_real_return_view(frame, &view);
}

static mf_status view(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_real_shape shape;
    mf_tensor result;
    MF_TRY(mf_real_read_shape(frame, &frame->args[1], &shape));
    MF_TRY(mf_real_infer_shape(frame, &shape, mf_real_numel(self)));
    MF_REAL_CHECK(frame, mf_real_try_view(self, &shape, &result),
                  "sizes %s with strides %s cannot be viewed as %s",
                  mf_real_show_shape(frame, self),
                  mf_real_show_sizes(frame, self->rank, self->strides),
                  mf_real_show_sizes(frame, shape.rank, shape.sizes));
    return mf_real_return_view(frame, &result);
}

static mf_status reshape(mf_frame *frame) {
    mf_real_shape shape;
    mf_tensor result;
    MF_TRY(mf_real_read_shape(frame, &frame->args[1], &shape));
    MF_TRY(mf_real_reshape(frame, frame->args[0].tensor, shape, &result));
    return mf_real_return_view(frame, &result);
}

static mf_status flatten(mf_frame *frame) {
    mf_tensor *self = frame->args[0].tensor, result;
    int first, last;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1]), self->rank, &first));
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[2]), self->rank, &last));
    MF_REAL_CHECK(frame, first <= last, "start_dim %d comes after end_dim %d", first, last);
    if (first == last && self->rank > 0)
        return mf_real_return(frame, self);
    mf_real_shape shape = {first + 1};
    memcpy(shape.sizes, self->sizes, sizeof shape.sizes);
    shape.sizes[first] = self->rank ? mf_real_count(last - first + 1, &self->sizes[first]) : 1;
    MF_REAL_CHECK(frame, shape.sizes[first] >= 0, "the flattened size overflows");
    for (int d = last + 1; d < self->rank; d++)
        shape.sizes[shape.rank++] = self->sizes[d];
    MF_TRY(mf_real_reshape(frame, self, shape, &result));
    return mf_real_return_view(frame, &result);
}

static mf_status narrow(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    int dim;
    MF_TRY(mf_real_wrap_dim_no_scalar(frame, mf_real_int(&frame->args[1]), self, &dim));
    int64_t size = self->sizes[dim], given = mf_real_int(&frame->args[2]);
    int64_t start = given < 0 ? given + size : given, length = mf_real_int(&frame->args[3]);
    MF_REAL_CHECK(frame, start >= 0 && length >= 0 && start <= size - length,
                  "%" PRId64 " elements from %" PRId64 " do not lie in dim %d of size %" PRId64,
                  length, given, dim, size);
    mf_tensor result = mf_real_narrowed(self, dim, start, length);
    return mf_real_return_view(frame, &result);
}

static mf_status select_index(mf_frame *frame) {
    mf_tensor result;
    MF_TRY(mf_real_select(frame, frame->args[0].tensor, &frame->args[1], &result));
    return mf_real_return_view(frame, &result);
}

static mf_status slice(mf_frame *frame) {
    mf_tensor result;
    MF_TRY(mf_real_slice(frame, frame->args[0].tensor, &frame->args[1], &result));
    return mf_real_return_view(frame, &result);
}

static mf_status permute(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    const mf_value *order = &frame->args[1];
    MF_REAL_CHECK(frame, order->count == self->rank, "%d dims cannot order a tensor of rank %d",
                  order->count, self->rank);
    mf_real_dims distinct;
    MF_TRY(mf_real_read_dims(frame, order, self->rank, &distinct));
    mf_tensor result = *self;
    for (int d = 0; d < self->rank; d++) {
        int64_t source = (mf_real_int(&order->items[d]) + self->rank) % self->rank;
        result.sizes[d] = self->sizes[source];
        result.strides[d] = self->strides[source];
    }
    return mf_real_return_view(frame, &result);
}

static mf_status transpose(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    int a, b;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1]), self->rank, &a));
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[2]), self->rank, &b));
    mf_tensor result = mf_real_transposed(self, a, b);
    return mf_real_return_view(frame, &result);
}

static mf_status transpose_matrix(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    MF_REAL_CHECK(frame, self->rank <= 2, "`self` must have rank 2 at most, not %d", self->rank);
    mf_tensor result = mf_real_transposed(self, 0, self->rank == 2);
    return mf_real_return_view(frame, &result);
}

static mf_status squeeze(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_real_dims dims = MF_REAL_ALL_DIMS;
    if (frame->op->schema.argument_count > 1)
        MF_TRY(mf_real_read_dims(frame, &frame->args[1], self->rank, &dims));
    for (int d = 0; d < self->rank; d++) {
        if (self->sizes[d] != 1)
            dims &= ~(1U << d);
    }
    mf_tensor result = mf_real_without_dims(self, dims);
    return mf_real_return_view(frame, &result);
}

static mf_status unsqueeze(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    int dim;
    MF_TRY(mf_real_wrap_dim(frame, mf_real_int(&frame->args[1]), self->rank + 1, &dim));
    MF_TRY(mf_real_check_rank_limit(frame, self->rank + 1));
    mf_tensor result = mf_real_unsqueezed(self, dim);
    return mf_real_return_view(frame, &result);
}

static mf_status unfold(mf_frame *frame) {
    mf_tensor result;
    MF_TRY(mf_real_unfolded(frame, frame->args[0].tensor, &frame->args[1], &result));
    return mf_real_return_view(frame, &result);
}

const mf_real_row mf_real_view_rows[] = {
    {"_unsafe_view", view, MF_REAL_METADATA_ONLY},
    {"alias", alias, MF_REAL_METADATA_ONLY},
    {"as_strided", as_strided, MF_REAL_METADATA_ONLY},
    {"detach", alias, MF_REAL_METADATA_ONLY},
    {"diagonal", diagonal, MF_REAL_METADATA_ONLY},
    {"expand", expand, MF_REAL_METADATA_ONLY},
    {"expand_as", expand_as, MF_REAL_METADATA_ONLY},
    {"flatten", flatten, MF_REAL_METADATA_ONLY},
    {"lift_fresh", itself, MF_REAL_METADATA_ONLY},
    {"narrow", narrow, MF_REAL_METADATA_ONLY},
    {"permute", permute, MF_REAL_METADATA_ONLY},
    {"reshape", reshape, MF_REAL_METADATA_ONLY},
    {"select", select_index, MF_REAL_METADATA_ONLY},
    {"slice", slice, MF_REAL_METADATA_ONLY},
    {"squeeze", squeeze, MF_REAL_METADATA_ONLY},
    {"t", transpose_matrix, MF_REAL_METADATA_ONLY},
    {"transpose", transpose, MF_REAL_METADATA_ONLY},
    {"unfold", unfold, MF_REAL_METADATA_ONLY},
    {"unsqueeze", unsqueeze, MF_REAL_METADATA_ONLY},
    {"view", view, MF_REAL_METADATA_ONLY},
    {NULL},
};
