// Makes sparse operands, whose components must fit each other and the tensor's sizes.
#pragma once

#include "harness/generate/draw.h"

// The metadata of a sparse tensor that is to be made.
typedef struct mf_sparse_plan {
    mf_layout layout; // COO, or CSR with two sparse dims
    mf_dtype dtype, index_dtype;
    mf_shape shape;
    int sparse_dims;
    int64_t stored;    // nnz; fewer elements are stored if the shape has no room for these
    bool is_coalesced; // otherwise COO indices come in any order, and may repeat
} mf_sparse_plan;

// Draws a plan with this layout, dtype and shape. CSR needs two dims or more.
mf_sparse_plan mf_draw_sparse_plan(mf_rng *rng, mf_layout layout, mf_dtype dtype,
                                   const mf_shape *shape);
// Adds the components as inputs, and makes them the arguments of `call`, whose op becomes the one
// that declares such a tensor. With no `rng`, the first elements are the stored ones.
void mf_fill_sparse_call(mf_arena *arena, mf_rng *rng, const mf_catalogue *catalogue, mf_case *c,
                         mf_call *call, const mf_sparse_plan *plan);
// Reads the plan back from such a call. False if its components are not inputs that fit one.
bool mf_read_sparse_plan(const mf_case *c, const mf_call *call, mf_sparse_plan *plan);

// Makes the first tensor of the case's only call sparse, and at times others of the same shape. An
// op that takes a `layout` may be asked for a sparse result instead.
void mf_make_operands_sparse(const mf_maker *maker, mf_case *c);
