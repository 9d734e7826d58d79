// Reading and checking the arguments of a call, and handing back its results.
#pragma once

#include <inttypes.h>

#include "core/tensor/kernel_library.h"

// Returns MF_INVALID from the calling function, with a formatted message, unless `condition` holds.
#define MF_REAL_CHECK(frame, condition, ...)                                                       \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return mf_refuse(frame, MF_INVALID, __VA_ARGS__), MF_INVALID;                          \
    } while (0)

// Like MF_REAL_CHECK, but returns MF_INVALID_CONTENTS, for a condition on a tensor's elements.
#define MF_REAL_CHECK_CONTENTS(frame, condition, ...)                                              \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return mf_refuse(frame, MF_INVALID_CONTENTS, __VA_ARGS__), MF_INVALID_CONTENTS;        \
    } while (0)

// Returns MF_UNSUPPORTED unless `condition` holds. This is for conditions that eager does not
// check, and without which it goes out of bounds or leaves its result unset.
#define MF_REAL_CHECK_DEFINED(frame, condition, what)                                              \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return mf_refuse(frame, MF_UNSUPPORTED, "eager's result is undefined for %s", what),   \
                   MF_UNSUPPORTED;                                                                 \
    } while (0)

// The dtypes that kernels commonly take. None of these holds c32.
enum {
    MF_REAL_REALS = MF_SET_INTS | MF_SET_FLOATS,
    MF_REAL_ORDERED = MF_SET_BOOL | MF_REAL_REALS,
    MF_REAL_INEXACT = MF_SET_FLOATS | MF_SET_COMPLEX,
    MF_REAL_NUMBERS = MF_REAL_REALS | MF_SET_COMPLEX,
    MF_REAL_STANDARD = MF_SET_BOOL | MF_REAL_NUMBERS,
    MF_REAL_INDICES = MF_DTYPE_BIT(MF_I32) | MF_DTYPE_BIT(MF_I64),
};

typedef struct mf_real_shape {
    int rank;
    int64_t sizes[MF_MAX_RANK];
} mf_real_shape;

// A set of dims, one bit each.
typedef uint32_t mf_real_dims;
#define MF_REAL_ALL_DIMS UINT32_MAX

static inline bool mf_real_has_dim(mf_real_dims dims, int dim) {
    return (dims >> dim) & 1U;
}

static inline int64_t mf_real_int(const mf_value *value) {
    return value->integer.value;
}

// These read an optional argument.
static inline int64_t mf_real_int_or(const mf_value *value, int64_t absent) {
    return mf_value_is_none(value) ? absent : mf_real_int(value);
}

static inline bool mf_real_bool_or(const mf_value *value, bool absent) {
    return mf_value_is_none(value) ? absent : value->boolean;
}

static inline mf_dtype mf_real_dtype_or(const mf_value *value, mf_dtype absent) {
    return mf_value_is_none(value) ? absent : value->dtype;
}

static inline mf_tensor *mf_real_tensor_or_null(const mf_value *value) {
    return value->kind == MF_VALUE_TENSOR ? value->tensor : NULL;
}

// Where the call writes: `self` of an in-place overload, `out` of an out= one, and otherwise NULL.
mf_tensor *mf_real_destination(const mf_frame *frame);

// These find the call's only argument of that type, at any position. They return `absent` if there
// is none or it is None.
mf_dtype mf_real_dtype_argument(const mf_frame *frame, mf_dtype absent);
mf_memory_format mf_real_format_argument(const mf_frame *frame, mf_memory_format absent);
mf_layout mf_real_layout_argument(const mf_frame *frame, mf_layout absent);
// The dtype of a new tensor: the `dtype` argument, or that of the `out` that takes its place.
mf_dtype mf_real_requested_dtype(const mf_frame *frame, mf_dtype absent);

// Sets the first result.
static inline mf_status mf_real_return(mf_frame *frame, mf_tensor *result) {
    frame->results[0] = mf_value_tensor(result);
    return MF_OK;
}

static inline mf_status mf_real_return_pair(mf_frame *frame, mf_tensor *first, mf_tensor *second) {
    frame->results[1] = mf_value_tensor(second);
    return mf_real_return(frame, first);
}

// Makes the first result a list of `count` items, which the kernel then sets.
mf_status mf_real_return_list(mf_frame *frame, int64_t count, mf_value **items);

// Copies a list of integers into `shape`. Only the length of the list is checked.
mf_status mf_real_read_shape(mf_frame *frame, const mf_value *list, mf_real_shape *shape);
// Counts a negative dim from the end, as c10::maybe_wrap_dim does. Rank 0 takes dims 0 and -1.
mf_status mf_real_wrap_dim(mf_frame *frame, int64_t dim, int rank, int *wrapped);
// Like mf_real_wrap_dim, but refuses a tensor of rank 0.
mf_status mf_real_wrap_dim_no_scalar(mf_frame *frame, int64_t dim, const mf_tensor *tensor,
                                     int *wrapped);
// Wraps one dim or a list of dims, and refuses duplicates, as at::dim_list_to_bitset does.
mf_status mf_real_read_dims(mf_frame *frame, const mf_value *value, int rank, mf_real_dims *dims);

// `name` is the name of the argument, for the error message.
mf_status mf_real_check_rank(mf_frame *frame, const char *name, const mf_tensor *tensor, int rank);
mf_status mf_real_check_shape(mf_frame *frame, const char *name, const mf_tensor *tensor,
                              const mf_real_shape *shape);
mf_status mf_real_check_dtype(mf_frame *frame, mf_dtype dtype, mf_dtype_set supported);
mf_status mf_real_check_same_dtype(mf_frame *frame, const mf_tensor *a, const mf_tensor *b);
// Passes when `out` is NULL.
mf_status mf_real_check_out_dtype(mf_frame *frame, const mf_tensor *out, mf_dtype dtype);

// Formats sizes as "[3, 4]", for an error message.
const char *mf_real_show_sizes(mf_frame *frame, int rank, const int64_t *sizes);

static inline const char *mf_real_show_shape(mf_frame *frame, const mf_tensor *tensor) {
    return mf_real_show_sizes(frame, tensor->rank, tensor->sizes);
}
