// Picks the rows of jagged operands, and puts such operands into a call. Dims count the batch as
// dim 0, as the ops do; a shape is that of the values, which lack it.
#pragma once

#include "harness/generate/families/builder.h"

// The variants of a jagged generator.
enum {
    PLAIN = 1 << 0, // eager takes no holes, and only dim 1 as the ragged one
    NO_HOLES = 1 << 1,
    TAKES_BATCH = 1 << 2, // the op works on dim 0 too
    TAKES_RAGGED = 1 << 3,
    ADDS_DIM = 1 << 4,
};

typedef struct mf_rows {
    int64_t batch;
    int dim;
    mf_shape shape;
    mf_value offsets, lengths;
    bool is_earlier; // all that is at hand is an earlier result with these rows
} mf_rows;

// New rows, for values of this shape but for the ragged dim.
mf_rows mf_pick_rows_like(mf_builder *b, mf_shape shape, int dim);
mf_rows mf_pick_new_rows(mf_builder *b, int min_rank, int max_rank);
// Those of an earlier result, if one fits.
mf_rows mf_pick_rows(mf_builder *b, int min_rank, int max_rank);
// The arguments of a call of `jagged`.
void mf_fill_jagged_call(mf_value *args, const mf_rows *r, mf_value values);
// Adds such a call before the one at hand, and gives its result.
mf_value mf_wrap_in_rows(mf_builder *b, const mf_rows *r, mf_value values);
// A jagged tensor with these rows. Where they are an earlier result's, it is that result.
mf_value mf_pick_jagged(mf_builder *b, const mf_rows *r, mf_dtype dtype, mf_shape shape);
void mf_put_jagged(mf_builder *b, const char *name, const mf_rows *r, mf_dtype dtype,
                   mf_shape shape);
mf_rows mf_put_jagged_self(mf_builder *b, int min_rank);
int64_t mf_rows_size(const mf_rows *r, int dim);
// One that the op takes, but for a few.
int mf_put_jagged_dim(mf_builder *b, const char *name, const mf_rows *r);
// Some of the dims after the ragged one become 1.
mf_shape mf_pick_broadcastable(mf_builder *b, const mf_rows *r);
// A jagged tensor; a dense one for every element of a row; or a dense one for each row.
void mf_put_partner(mf_builder *b, const char *name, const mf_rows *r, bool may_vary_by_row);
