// Draws the random parts of a call, for both layers of generation. Edge cases come up often.
#pragma once

#include "harness/generate/generate.h"

typedef struct mf_shape {
    int rank;
    int64_t sizes[MF_MAX_RANK];
} mf_shape;

// A small size, 0 and 1 included.
int64_t mf_draw_size(mf_rng *rng);
// A shape with few elements.
mf_shape mf_draw_shape(mf_rng *rng, int min_rank, int max_rank);
// A shape that broadcasts to `shape`, and often equals it.
mf_shape mf_draw_broadcastable(mf_rng *rng, const mf_shape *shape);
// A dim of a tensor of this rank, sometimes negative.
int64_t mf_draw_dim(mf_rng *rng, int rank);
// One of `allowed` that both backends take, f32 most often.
mf_dtype mf_draw_dtype(const mf_maker *maker, mf_dtype_set allowed);
// A number of the given category: mostly small, sometimes zero, negative or extreme.
mf_scalar mf_draw_scalar(mf_rng *rng, mf_category category);

// Redraws the strides and offset of `input`. The layout may be contiguous, permuted or
// channels-last, and may have gaps, strides of 0, overlap, or arbitrary strides on size-1 dims. A
// `writable` layout seldom overlaps itself.
void mf_draw_layout(mf_rng *rng, mf_input *input, bool writable);
// Allocates contents for `count` elements. Returns NULL if there are none, or too many to state:
// such an input keeps the default contents.
mf_scalar *mf_new_contents(const mf_maker *maker, int64_t count);
// Gives `input` contents to suit its dtype; masks are sometimes all true or all false.
void mf_draw_contents(const mf_maker *maker, mf_input *input);
// Gives `input` whole numbers in [low, high].
void mf_draw_contents_between(const mf_maker *maker, mf_input *input, int64_t low, int64_t high);
// Adds an input with a drawn layout, sometimes in the storage of an earlier one. Returns its index.
int mf_draw_input(const mf_maker *maker, mf_case *c, mf_dtype dtype, const mf_shape *shape,
                  bool writable);
