// The fake side as the harness sees it: finds the kernel for an op, and runs it.
#include "core/backend.h"

static const void *bind(const mf_kernel_library *library, const mf_op *op, mf_arena *arena) {
    (void)library, (void)op, (void)arena;
    return NULL;
}

static mf_status call(const void *kernel, mf_frame *frame) {
    (void)kernel;
    return mf_refuse(frame, MF_UNSUPPORTED, "%s has no fake kernel", frame->op->name);
}

const mf_kernel_library mf_meta_library = {
    .name = "meta", .dtypes = MF_SET_BUILTIN, .bind = bind, .call = call};
