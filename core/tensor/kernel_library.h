// What a library of kernels offers: the two built-in sides and plugins implement this, and
// dispatch.h finds and calls their kernels.
#pragma once

#include "core/base/rng.h"
#include "core/tensor/catalogue.h"
#include "core/tensor/heap.h"
#include "core/tensor/shape_env.h"

typedef enum mf_status {
    MF_OK,
    MF_INVALID,          // refused, for a reason visible in metadata and arguments
    MF_INVALID_CONTENTS, // refused for what a tensor holds: an index out of range, a zero divisor
    MF_TOO_LARGE,        // past a documented limit on memory or rank; says nothing about validity
    MF_UNSUPPORTED,
    MF_DATA_DEPENDENT, // a fake kernel cannot answer without data
    // Kernels never return the rest. The next three mean that a backend which decomposes or
    // compiles calls did not do so for this one.
    MF_NO_DECOMPOSITION,
    MF_GRAPH_BREAK,
    MF_RECOMPILES,  // the inputs fail the guard of the code that was compiled
    MF_OWN_FAILURE, // metafuzz could not observe the call
    MF_CRASH,
    MF_HANG,
} mf_status;

// One call of a kernel.
typedef struct mf_frame {
    const mf_op *op;
    // One per argument of the schema, with defaults filled in and mf_value_coerce applied. A
    // `Tensor` argument may hold a number. A kernel changes a `Tensor(a!)` argument through its
    // pointer, and returns that pointer.
    const mf_value *args;
    mf_value *results;                // one per return of the schema, each None at first
    mf_arena *arena;                  // lasts until the end of the case
    mf_shape_env *shapes;             // for fake kernels
    mf_heap *heap;                    // for real kernels
    mf_rng *rng;                      // for real kernels; seeded alike in every case
    const char *message;              // why the status is not MF_OK
    struct mf_dispatcher *dispatcher; // finds the kernels of the same library: see mf_redispatch
} mf_frame;

// Lets a kernel call an op of its own library: by its full name, or with NULL the frame's own op.
// Arguments beyond `count` take their defaults.
mf_status mf_redispatch(mf_frame *frame, const char *op, const mf_value *args, int count,
                        mf_value *results);

// Sets the message and returns `status`.
mf_status mf_refuse(mf_frame *frame, mf_status status, const char *format, ...) MF_PRINTF(3);

// Returns from the calling function unless the expression gives MF_OK.
#define MF_TRY(expression)                                                                         \
    do {                                                                                           \
        mf_status tried_ = (expression);                                                           \
        if (tried_ != MF_OK)                                                                       \
            return tried_;                                                                         \
    } while (0)

typedef struct mf_kernel_library {
    const char *name;
    bool is_real;        // takes MF_VALUE_TENSOR; a fake library takes MF_VALUE_FAKE
    mf_dtype_set dtypes; // a call with any other dtype is `unsupported` without reaching a kernel
    // Looks up the kernel for `op`, once: NULL if there is none. It may allocate in `arena`, which
    // lasts as long as the result is used.
    const void *(*bind)(const struct mf_kernel_library *library, const mf_op *op, mf_arena *arena);
    mf_status (*call)(const void *kernel, mf_frame *frame);
    void (*release)(const struct mf_kernel_library *library); // when its backend closes; or NULL
    // Runs every call that has a jagged argument or is of the `jagged` family. May be NULL.
    mf_status (*call_jagged)(mf_frame *frame);
    // Like `bind`, for the calls that have a sparse argument or are of the `sparse` family. May be
    // NULL.
    const void *(*bind_sparse)(const mf_op *op, mf_arena *arena);
    // Its real kernels may write out of bounds, so storages come from mf_heap_map_region.
    bool may_overrun;
} mf_kernel_library;
