// The real side as the harness sees it: finds the kernel of an op, and calls it.
#include "core/backend.h"

static const void *bind(const mf_kernel_library *library, const mf_op *op, mf_arena *arena) {
    (void)library, (void)op, (void)arena;
    return NULL;
}

static mf_status call(const void *kernel, mf_frame *frame) {
    (void)kernel, (void)frame;
    return MF_UNSUPPORTED;
}

const mf_kernel_library mf_reference_library = {"reference", true, MF_SET_BUILTIN, bind, call};
