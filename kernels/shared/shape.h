// Shapes and dims: reading them from arguments, comparing them and broadcasting them.
#pragma once

#include "kernels/shared/call.h"

typedef struct mf_meta_shape {
    int rank;
    mf_size sizes[MF_MAX_RANK];
} mf_meta_shape;

// A set of dims, one bit each.
typedef uint32_t mf_meta_dims;

static inline bool mf_meta_has_dim(mf_meta_dims dims, int dim) {
    return (dims >> dim) & 1U;
}

// The sizes of dims [first, end).
static inline mf_meta_shape mf_meta_shape_between(const mf_fake_tensor *tensor, int first,
                                                  int end) {
    mf_meta_shape shape;
    shape.rank = 0;
    for (int d = first; d < end; d++)
        shape.sizes[shape.rank++] = tensor->sizes[d];
    return shape;
}

static inline mf_meta_shape mf_meta_shape_of(const mf_fake_tensor *tensor) {
    return mf_meta_shape_between(tensor, 0, tensor->rank);
}

// The caller must call mf_meta_check_rank first if the shape can outgrow an input's rank.
static inline void mf_meta_append(mf_meta_shape *shape, mf_size size) {
    shape->sizes[shape->rank++] = size;
}

static inline mf_size mf_meta_magnitude(mf_size size) {
    return mf_size_max(size, mf_size_sub(mf_int(0), size));
}

// Divides by a positive size, and rounds up.
static inline mf_size mf_meta_ceil_div(mf_size size, mf_size divisor) {
    return mf_size_add(mf_size_div(mf_size_sub(size, mf_int(1)), divisor), mf_int(1));
}

static inline mf_size mf_meta_product(const mf_size *sizes, int count) {
    mf_size product = mf_int(1);
    for (int i = 0; i < count; i++)
        product = mf_size_mul(product, sizes[i]);
    return product;
}

static inline mf_size mf_meta_numel(const mf_fake_tensor *tensor) {
    return mf_meta_product(tensor->sizes, tensor->rank);
}

// Returns the size of a dim, treating a 0-dim tensor as one of shape [1].
static inline mf_size mf_meta_size_at(const mf_fake_tensor *tensor, int dim) {
    return tensor->rank ? tensor->sizes[dim] : mf_int(1);
}

static inline bool mf_meta_is_unbacked(mf_size size) {
    return !mf_size_is_int(size) && mf_size_needs_data(size);
}

// These three are for layout rules. Like PyTorch's guard_or_false, they answer false for an
// unbacked size, and so assume that it is larger than 1.
static inline bool mf_meta_is_one(mf_size size) {
    return mf_decide_or(mf_eq(size, mf_int(1)), false);
}

static inline bool mf_meta_is_zero(mf_size size) {
    return mf_decide_or(mf_eq(size, mf_int(0)), false);
}

bool mf_meta_is_empty(const mf_fake_tensor *tensor);
// Makes the call data-dependent if only data can tell whether a size of `tensor` is 0, 1 or more. A
// rule calls this where it is unsafe to assume a size above 1, such as to decide on aliasing.
void mf_meta_guard_zero_one_sizes(const mf_fake_tensor *tensor);

// These two apply mf_decide and mf_require to "the tensor has no elements".
static inline bool mf_meta_decide_empty(const mf_fake_tensor *tensor) {
    return mf_decide(mf_eq(mf_meta_numel(tensor), mf_int(0)));
}

static inline bool mf_meta_require_empty(const mf_fake_tensor *tensor) {
    return mf_require(mf_eq(mf_meta_numel(tensor), mf_int(0)));
}

// These tell whether eager skips its remaining checks because `size` is 0, or `tensor` is empty. If
// only data can tell, they answer false and note a skip condition (mf_meta_note_skip_condition).
bool mf_meta_skips_if_zero(mf_meta_call *call, mf_size size);
bool mf_meta_skips_if_empty(mf_meta_call *call, const mf_fake_tensor *tensor);

// Requires that `count` is 0 if `size` is 0: an empty dim, for example, takes no indices.
bool mf_meta_require_none_if_zero(mf_size size, mf_size count);

// Builds `a == b ? then : otherwise` as one expression, so that unbacked sizes need no guard.
mf_size mf_meta_if_equal(mf_size a, mf_size b, mf_size then, mf_size otherwise);

// These format sizes for a message, as in "[2, s0]".
const char *mf_meta_sizes_text(mf_meta_call *call, const mf_size *sizes, int count);
const char *mf_meta_shape_text(mf_meta_call *call, const mf_fake_tensor *tensor);

// Returns MF_TOO_LARGE for a rank above MF_MAX_RANK.
mf_status mf_meta_check_rank(mf_meta_call *call, int rank);
// Reads a list of integers, which may be negative.
mf_status mf_meta_read_list(mf_meta_call *call, const mf_value *list, mf_meta_shape *values);
// Reads a list of sizes, none of them negative.
mf_status mf_meta_read_shape(mf_meta_call *call, const mf_value *list, mf_meta_shape *shape);

// Makes a negative dim count from the end (at::maybe_wrap_dim). A 0-dim tensor takes 0 and -1.
mf_status mf_meta_wrap_dim(mf_meta_call *call, int64_t dim, int rank, int *wrapped);
// The same, but refuses any dim of a 0-dim tensor.
mf_status mf_meta_existing_dim(mf_meta_call *call, int64_t dim, int rank, int *wrapped);
// Reads None, one dim, or a list of distinct dims (at::dim_list_to_bitset).
mf_status mf_meta_read_dims(mf_meta_call *call, const mf_value *value, int rank,
                            mf_meta_dims *dims);

// Each `expect` function refuses the call if its check fails, with a message that cites `name`.
mf_status mf_meta_expect_rank(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                              int rank);
mf_status mf_meta_expect_either_rank(mf_meta_call *call, const char *name,
                                     const mf_fake_tensor *tensor, int low, int high);
mf_status mf_meta_expect_min_rank(mf_meta_call *call, const char *name,
                                  const mf_fake_tensor *tensor, int rank);
mf_status mf_meta_expect_size(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                              int dim, mf_size size);
mf_status mf_meta_expect_shape(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                               mf_meta_shape shape);
mf_status mf_meta_expect_numel(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                               mf_size numel);
mf_status mf_meta_expect_at_least(mf_meta_call *call, const char *name, mf_size value,
                                  int64_t least);
// Checks that no dim from `first` on has size 0.
mf_status mf_meta_expect_nonempty_from(mf_meta_call *call, const char *name,
                                       const mf_fake_tensor *tensor, int first);
// Checks that `tensor` can be expanded to `shape` (at::is_expandable_to).
mf_status mf_meta_expect_expandable(mf_meta_call *call, const char *name,
                                    const mf_fake_tensor *tensor, mf_meta_shape shape);

bool mf_meta_has_shape(const mf_fake_tensor *tensor, const mf_size *sizes, int rank);
// Replaces `shape` with what it and `sizes` broadcast to (at::infer_size in ATen/ExpandUtils.h).
mf_status mf_meta_broadcast(mf_meta_call *call, mf_meta_shape *shape, const mf_size *sizes,
                            int rank);
