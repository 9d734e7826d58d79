// A small notation for likely values of an argument. A pattern holds no spaces, and ends at one.
//
//   a|b|c            one of the alternatives
//   3, C, 4*H+1, #S  an integer. A capital is a size that the whole call shares; #S is a product
//   0..C-1           an integer in a range. For a list of integers, each item is drawn this way
//   0.5, sum, True   a real number, a string, a boolean; also -inf, None, f32, sparse_csr
//   dim, dims, order a dim of the lead tensor that is not yet taken; some of its dims; all of them
//   [N,C,*S]         a list of integers, or the sizes of a tensor. *S splices in a shared shape
//   i64[N]:0..C-1    a tensor with its dtype and contents: a range, 0->N, unit or definite
//   {[N];[N,N]}      a list of tensors
//
// Contents of 0->N rise from 0 to N, `unit` ones lie between 0 and 1, and `definite` ones form
// positive-definite matrices.
//
// Some letters have a fixed meaning. The lead tensor is the one that mf_lead_argument gives.
//
//   *X          the shape of the lead tensor
//   *R          that shape without the dim that `dim` gives first
//   *Y          an unrelated shape
//   *B          batch dims
//   *S, *K, *O  the spatial sizes of an input, a kernel and an output
//   N, C, Z     the first, second and last size of the lead tensor, unless they are already set
//   D           its size at the dim that `dim` gives first
#pragma once

#include "harness/generate/schema/edit.h"

enum { MF_LETTER_COUNT = 26 };

// A scope holds what the arguments of one call have in common, above all the values of the letters.
// A letter is bound to a random value when it is first used.
typedef struct mf_scope {
    const mf_maker *maker;
    mf_case *c;
    mf_dtype dtype;                     // of most tensors
    int spatial_rank;                   // the 2 of "conv2d"
    int list_length;                    // of most lists of tensors
    int dim;                            // what `dim` gives first
    uint32_t taken_dims;                // a bit per dim that `dim` has given
    uint32_t bound_sizes, bound_shapes; // a bit per letter
    int64_t sizes[MF_LETTER_COUNT];
    mf_shape shapes[MF_LETTER_COUNT];
} mf_scope;

const mf_shape *mf_scope_shape(mf_scope *scope, char letter);
// Makes `shape` that of the lead tensor.
void mf_scope_lead(mf_scope *scope, const mf_shape *shape);

// Draws a value for `parameter`, adding the inputs that it needs. False if the alternative drawn
// does not suit its type.
bool mf_pattern_draw(mf_scope *scope, const char *pattern, const mf_parameter *parameter,
                     mf_value *value);
// Binds the letters of a tensor's pattern to the sizes of an existing `shape`, skipping sums and
// products. Returns false if the ranks differ.
bool mf_pattern_bind(mf_scope *scope, const char *pattern, const mf_shape *shape);
