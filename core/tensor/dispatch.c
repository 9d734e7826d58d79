#include "core/tensor/dispatch.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/tensor/jagged.h"

struct mf_kernel_slot {
    const void *kernel;
    bool was_looked_up;
};

void mf_dispatcher_free(mf_dispatcher *dispatcher) {
    free(dispatcher->slots.items);
    mf_arena_free(&dispatcher->arena);
}

static const void *kernel_for(mf_dispatcher *dispatcher, const mf_op *op) {
    const mf_kernel_library *library = dispatcher->library;
    while (dispatcher->slots.count <= op->index)
        *MF_PUSH(&dispatcher->slots) = (struct mf_kernel_slot){0};
    struct mf_kernel_slot *slot = &dispatcher->slots.items[op->index];
    if (!slot->was_looked_up)
        *slot = (struct mf_kernel_slot){library->bind(library, op, &dispatcher->arena), true};
    return slot->kernel;
}

bool mf_has_kernel(mf_dispatcher *dispatcher, const mf_op *op) {
    return mf_op_needs_jagged(op) ? dispatcher->library->call_jagged != NULL
                                  : kernel_for(dispatcher, op) != NULL;
}

static bool has_jagged(const mf_value *values, int count) {
    for (int i = 0; i < count; i++) {
        if (values[i].kind == MF_VALUE_LIST ? has_jagged(values[i].items, values[i].count)
                                            : values[i].is_jagged)
            return true;
    }
    return false;
}

mf_status mf_dispatch(mf_frame *frame) {
    const mf_kernel_library *library = frame->dispatcher->library;
    if (mf_op_needs_jagged(frame->op) ||
        has_jagged(frame->args, frame->op->schema.argument_count)) {
        if (library->call_jagged && mf_op_takes_jagged(frame->op))
            return library->call_jagged(frame);
        return mf_refuse(frame, MF_UNSUPPORTED, "%s does not model %s on jagged tensors",
                         library->name, frame->op->name);
    }
    const void *kernel = kernel_for(frame->dispatcher, frame->op);
    if (!kernel)
        return mf_refuse(frame, MF_UNSUPPORTED, "%s has no kernel for %s", library->name,
                         frame->op->name);
    return library->call(kernel, frame);
}
