// Jagged tensors, PyTorch's `torch.jagged` layout: a batch of rows of different lengths, which lie
// one after another along one dim of a dense tensor of values. A kernel's value holds those values
// as usual, and points to the rest. docs/reference/jagged.md describes them.
#pragma once

#include "core/tensor/catalogue.h"

// The op behind `jagged(values, offsets, lengths=None, jagged_dim=1)`.
#define MF_JAGGED_OP "nested.jagged.default"

typedef struct mf_ragged {
    int dim;          // counting the batch as dim 0: so the rows lie along dim - 1 of the values
    mf_value offsets; // where each row starts, and where the last one ends
    mf_value lengths; // None, unless there may be holes between the rows
    // PyTorch's cache of the shortest and the longest row length. Each is None until an op has
    // computed it, and then a tensor of shape [length, 0].
    mf_value shortest, longest;
} mf_ragged;

static inline mf_ragged mf_ragged_new(int dim, mf_value offsets, mf_value lengths) {
    return (mf_ragged){dim, offsets, lengths, mf_value_none(), mf_value_none()};
}

// `values` as a jagged tensor with a copy of `ragged`.
static inline mf_value mf_value_jagged(mf_arena *arena, mf_value values, const mf_ragged *ragged) {
    values.is_jagged = true;
    values.ragged = mf_arena_copy(arena, ragged, sizeof *ragged);
    return values;
}

// Whether `--ops 'jagged:*'` selects the op: whether the built-in sides model it on jagged tensors.
// They model the `jagged` family, most pointwise ops, and the overloads with the fact `jagged`.
bool mf_op_takes_jagged(const mf_op *op);

// Whether the op is of no use without jagged tensors. Every dispatch asks, so one letter is
// tested before the strcmp.
static inline bool mf_op_needs_jagged(const mf_op *op) {
    return op->family[0] == 'j' && strcmp(op->family, "jagged") == 0;
}
