#include "core/tensor/dispatch.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/tensor/jagged.h"
#include "core/tensor/sparse.h"

// The kinds of tensors that are made of components, and so need kernels of their own. IRREGULAR is
// a sparse tensor with `is_irregular` set.
enum { JAGGED = 1, SPARSE = 2, IRREGULAR = 4 };

struct mf_kernel_slot {
    const void *dense, *sparse;
    bool was_looked_up;
};

void mf_dispatcher_free(mf_dispatcher *dispatcher) {
    free(dispatcher->slots.items);
    mf_arena_free(&dispatcher->arena);
}

static unsigned kinds_needed_by(const mf_op *op) {
    return mf_op_needs_jagged(op) ? JAGGED : mf_op_needs_sparse(op) ? SPARSE : 0;
}

static unsigned kinds_among(const mf_value *values, int count) {
    unsigned kinds = 0;
    for (int i = 0; i < count; i++) {
        const mf_value *value = &values[i];
        if (value->kind == MF_VALUE_LIST)
            kinds |= kinds_among(value->items, value->count);
        else if (mf_value_has_components(value))
            kinds |= value->is_jagged ? JAGGED : value->sparse->is_irregular ? IRREGULAR : SPARSE;
    }
    return kinds;
}

static const struct mf_kernel_slot *slot_for(mf_dispatcher *dispatcher, const mf_op *op) {
    const mf_kernel_library *library = dispatcher->library;
    while (dispatcher->slots.count <= op->index)
        *MF_PUSH(&dispatcher->slots) = (struct mf_kernel_slot){0};
    struct mf_kernel_slot *slot = &dispatcher->slots.items[op->index];
    if (slot->was_looked_up)
        return slot;
    if (!kinds_needed_by(op))
        slot->dense = library->bind(library, op, &dispatcher->arena);
    if (library->bind_sparse && mf_op_takes_sparse(op))
        slot->sparse = library->bind_sparse(op, &dispatcher->arena);
    slot->was_looked_up = true;
    return slot;
}

// No kernel takes jagged and sparse tensors at once, or an irregular one.
static const void *kernel_for(mf_dispatcher *dispatcher, const mf_op *op, unsigned kinds) {
    const struct mf_kernel_slot *slot = slot_for(dispatcher, op);
    return kinds == 0 ? slot->dense : kinds == SPARSE ? slot->sparse : NULL;
}

static bool runs_as_jagged(const mf_kernel_library *library, const mf_op *op, unsigned kinds) {
    return kinds == JAGGED && library->call_jagged && mf_op_takes_jagged(op);
}

bool mf_has_kernel(mf_dispatcher *dispatcher, const mf_op *op) {
    unsigned kinds = kinds_needed_by(op);
    return runs_as_jagged(dispatcher->library, op, kinds) || kernel_for(dispatcher, op, kinds);
}

bool mf_has_any_kernel(mf_dispatcher *dispatcher, const mf_op *op) {
    return runs_as_jagged(dispatcher->library, op, JAGGED) || kernel_for(dispatcher, op, 0) ||
           kernel_for(dispatcher, op, SPARSE);
}

mf_status mf_dispatch(mf_frame *frame) {
    const mf_kernel_library *library = frame->dispatcher->library;
    const mf_op *op = frame->op;
    // The operands come first, since an op of the `jagged` family may take sparse tensors too.
    unsigned kinds = kinds_among(frame->args, op->schema.argument_count);
    kinds = kinds ? kinds : kinds_needed_by(op);
    if (runs_as_jagged(library, op, kinds))
        return library->call_jagged(frame);
    const void *kernel = kernel_for(frame->dispatcher, op, kinds);
    if (kernel)
        return library->call(kernel, frame);
    if (kinds == 0)
        return mf_refuse(frame, MF_UNSUPPORTED, "%s has no kernel for %s", library->name, op->name);
    const char *kind = kinds & IRREGULAR ? "batched or malformed compressed"
                       : kinds & SPARSE  ? "sparse"
                                         : "jagged";
    return mf_refuse(frame, MF_UNSUPPORTED, "%s does not model %s on %s tensors", library->name,
                     op->name, kind);
}
