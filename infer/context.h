// The context of libmetafuzz-infer, and how its functions fail. include/metafuzz/infer.h is the
// interface.
#pragma once

#include <setjmp.h>

#include "core/abi/values.h"
#include "core/tensor/dispatch.h"
#include "include/metafuzz/infer.h"

struct metafuzz_infer {
    mf_catalogue catalogue;
    mf_dispatcher dispatcher;
    mf_arena op_arena;
    struct mf_infer_op **ops; // by catalogue index; NULL until one is looked up

    mf_arena arena; // holds what lasts until a reset
    mf_shape_env *shapes;
    MF_ARENA_LIST(mf_binding) bindings; // by symbol
    int call_count;

    metafuzz_status status;
    mf_error error;
    jmp_buf escape;
};

// Opens every function that can fail. Allocation never returns NULL to a kernel, so running out of
// memory jumps back here. That leaks nothing, because the context owns every allocation.
#define MF_INFER_ENTER(infer, failure)                                                             \
    do {                                                                                           \
        if (!mf_infer_begin(infer))                                                                \
            return failure;                                                                        \
        if (setjmp((infer)->escape))                                                               \
            return failure;                                                                        \
    } while (0)

// False if memory has run out since the last reset.
bool mf_infer_begin(metafuzz_infer *infer);
// Sets the status and the message, and returns false.
bool mf_infer_fail(metafuzz_infer *infer, metafuzz_status status, const char *format, ...)
    MF_PRINTF(3);

// The symbols and conditions, which are made on first use so that a reset needs no memory.
static inline mf_shape_env *mf_infer_shapes(metafuzz_infer *infer) {
    if (!infer->shapes)
        infer->shapes = mf_shape_env_new(&infer->arena);
    return infer->shapes;
}

// Fails on METAFUZZ_NO_SIZE, and on a placeholder that the context did not make.
static inline bool mf_infer_read_size(metafuzz_infer *infer, int64_t abi, mf_size *size) {
    *size = mf_size_from_abi(mf_infer_shapes(infer), abi);
    return !mf_size_is_invalid(*size) ||
           mf_infer_fail(
               infer, METAFUZZ_INVALID,
               "a size is METAFUZZ_NO_SIZE, or is from another context or from before a reset");
}
