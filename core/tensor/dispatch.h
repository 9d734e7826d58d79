// Finds and calls the kernel that a library has for an op.
#pragma once

#include "core/tensor/kernel_library.h"

// Start from {.library = ...}. It looks each op up once.
typedef struct mf_dispatcher {
    const mf_kernel_library *library;
    struct {
        struct mf_kernel_slot *items; // by op index
        int count, capacity;
    } slots;
    mf_arena arena; // holds what the library's `bind` allocates
} mf_dispatcher;

void mf_dispatcher_free(mf_dispatcher *dispatcher);
bool mf_has_kernel(mf_dispatcher *dispatcher, const mf_op *op);
// Whether there is one for any layout of the op's operands.
bool mf_has_any_kernel(mf_dispatcher *dispatcher, const mf_op *op);
// Runs the frame's op on the library of its dispatcher. Without a kernel, gives MF_UNSUPPORTED.
mf_status mf_dispatch(mf_frame *frame);
