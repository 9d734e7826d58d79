// Reads the line of JSON in which the worker gives its version and its ops.
#pragma once

#include "core/tensor/catalogue.h"

typedef struct mf_torch_op_list {
    const char *version;
    // By op index: it is safe to call, and has a kernel for dense tensors on the device.
    bool *usable;
    int usable_count;
} mf_torch_op_list;

// Declares the ops in `catalogue`.
bool mf_torch_read_op_list(mf_arena *arena, const mf_text *line, mf_catalogue *catalogue,
                           mf_torch_op_list *ops, mf_error *error);
