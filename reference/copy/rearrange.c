// Copies that move, repeat, pad or zero elements: flip, repeat, constant_pad_nd, tril and triu.
#include "reference/families.h"

// Whether eager's flip_kernel has to move elements one by one, for which it has no c32 loop. It
// does not when it can copy whole rows, or when nothing moves.
static bool flips_single_elements(const mf_tensor *reversed, const mf_tensor *result) {
    bool moves = false, has_rows = false;
    for (int d = 0; d < result->rank; d++) {
        moves |= result->sizes[d] > 1 && reversed->strides[d] < 0;
        has_rows |= result->sizes[d] > 1 && result->strides[d] == 1 && reversed->strides[d] == 1;
    }
    return moves && !has_rows;
}

static mf_status flip(mf_frame *frame) {
    mf_tensor *result, reversed = *frame->args[0].tensor;
    mf_real_dims dims;
    MF_TRY(mf_real_read_dims(frame, &frame->args[1], reversed.rank, &dims));
    MF_TRY(mf_real_new_like(frame, &reversed, reversed.dtype, MF_PRESERVE_FORMAT, &result));
    for (int d = 0; d < reversed.rank && !mf_real_is_empty(result); d++) {
        if (mf_real_has_dim(dims, d)) {
            reversed.offset += (reversed.sizes[d] - 1) * reversed.strides[d];
            reversed.strides[d] *= -1;
        }
    }
    if (flips_single_elements(&reversed, result))
        MF_TRY(mf_real_check_dtype(frame, result->dtype, MF_REAL_STANDARD));
    mf_real_copy(result, &reversed);
    return mf_real_return(frame, result);
}

static mf_status rev(mf_frame *frame) {
    for (int i = 0; i < frame->args[1].count; i++)
        MF_REAL_CHECK(frame, mf_real_int(&frame->args[1].items[i]) >= 0,
                      "`dims` must count from the front");
    return flip(frame);
}

static mf_status repeat(mf_frame *frame) {
    mf_tensor *result, self = *frame->args[0].tensor;
    mf_real_shape shape;
    MF_TRY(mf_real_read_shape(frame, &frame->args[1], &shape));
    MF_REAL_CHECK(frame, shape.rank >= self.rank, "%d repeats are too few for rank %d", shape.rank,
                  self.rank);
    while (self.rank < shape.rank)
        self = mf_real_unsqueezed(&self, 0);
    for (int d = 0; d < shape.rank; d++)
        shape.sizes[d] = self.sizes[d] ? mf_real_size_mul(shape.sizes[d], self.sizes[d]) : 0;
    MF_TRY(mf_real_new(frame, self.dtype, shape, &result));
    MF_REAL_EACH(at, result) {
        int64_t offset = self.offset;
        for (int d = 0; d < self.rank; d++)
            offset += at->index[d] % self.sizes[d] * self.strides[d];
        mf_real_put(at, 0, mf_real_load(&self, offset));
    }
    return mf_real_return(frame, result);
}

// The amounts come in pairs, before and after, from the last dim backwards. A negative one crops.
static mf_status constant_pad_nd(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    const mf_value *pad = &frame->args[1];
    MF_REAL_CHECK(frame, pad->count % 2 == 0 && pad->count / 2 <= self->rank,
                  "`pad` has %d items, but must hold pairs for at most %d dims", pad->count,
                  self->rank);
    mf_tensor kept = *self, *result;
    mf_real_shape shape = mf_real_shape_of(self);
    int64_t starts[MF_MAX_RANK] = {0};
    bool grows = false;
    for (int i = 0, d = self->rank - 1; i < pad->count; i += 2, d--) {
        int64_t before = mf_real_int(&pad->items[i]), after = mf_real_int(&pad->items[i + 1]);
        int64_t rest = self->sizes[d] + mf_min(before, 0);
        MF_REAL_CHECK(frame, rest >= 0 && rest + mf_min(after, 0) >= 0,
                      "dim %d of size %" PRId64 " cannot be padded by %" PRId64 " and %" PRId64, d,
                      self->sizes[d], before, after);
        kept = mf_real_narrowed(&kept, d, self->sizes[d] - rest, rest + mf_min(after, 0));
        starts[d] = mf_max(before, 0);
        shape.sizes[d] =
            mf_real_size_add(mf_real_size_add(starts[d], kept.sizes[d]), mf_max(after, 0));
        grows |= before > 0 || after > 0;
    }
    if (!grows) {
        MF_TRY(mf_real_clone(frame, &kept, self->dtype, MF_PRESERVE_FORMAT, &result));
        return mf_real_return(frame, result);
    }
    MF_TRY(
        mf_real_new_in_format(frame, self->dtype, shape, mf_real_suggested_format(self), &result));
    MF_TRY(mf_real_checked_fill(frame, result, mf_value_to_scalar(&frame->args[2])));
    mf_tensor inside = *result;
    for (int d = 0; d < self->rank; d++)
        inside = mf_real_narrowed(&inside, d, starts[d], kept.sizes[d]);
    mf_real_copy(&inside, &kept);
    return mf_real_return(frame, result);
}

static mf_status triangle(mf_frame *frame, bool keeps_upper) {
    const mf_tensor *self = frame->args[0].tensor;
    int64_t diagonal = mf_real_int(&frame->args[1]);
    MF_REAL_CHECK(frame, self->rank >= 2, "`self` must have rank 2 at least, not %d", self->rank);
    mf_tensor *result;
    MF_TRY(mf_real_new(frame, self->dtype, mf_real_shape_of(self), &result));
    MF_REAL_EACH(at, result, self) {
        int64_t own = at->index[self->rank - 1] - at->index[self->rank - 2];
        if (keeps_upper ? own >= diagonal : own <= diagonal)
            mf_real_put(at, 0, mf_real_get(at, 1));
    }
    return mf_real_return(frame, result);
}

static mf_status tril(mf_frame *frame) {
    return triangle(frame, false);
}

static mf_status triu(mf_frame *frame) {
    return triangle(frame, true);
}

const mf_real_row mf_real_rearrange_rows[] = {
    {"constant_pad_nd", constant_pad_nd},
    {"flip", flip},
    {"repeat", repeat},
    {"rev", rev},
    {"tril", tril},
    {"triu", triu},
    {NULL},
};
