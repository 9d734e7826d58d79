// Picks the rows of jagged operands, and puts such operands into a call. A dim counts the batch as
// dim 0, as the ops do. A shape is that of the dense values, which have no batch dim.
#pragma once

#include "harness/generate/families/builder.h"

// Flags for the `variant` of a jagged generator. Holes are gaps between rows, which a tensor with
// `lengths` may have.
enum {
    DEFAULT_ROWS = 1 << 0, // eager takes no holes, and only dim 1 as the ragged dim
    NO_HOLES = 1 << 1,
    TAKES_BATCH = 1 << 2,  // the op works on dim 0 too
    TAKES_RAGGED = 1 << 3, // the op works on the ragged dim too
    ADDS_DIM = 1 << 4,     // `dim` is a dim of the result, which has one more
};

// How a jagged tensor is divided into rows. The operands of a call mostly share one division.
typedef struct mf_rows {
    int64_t batch; // the number of rows
    int dim;       // the ragged one
    mf_shape shape;
    mf_value offsets, lengths;
    bool is_earlier; // the rows are an earlier result's, so `offsets` and `lengths` are unset
} mf_rows;

// Picks new rows for values of this shape. The size of the ragged dim follows from the rows.
mf_rows mf_pick_rows_like(mf_builder *b, mf_shape shape, int dim);
mf_rows mf_pick_new_rows(mf_builder *b, int min_rank, int max_rank);
// Takes the rows of an earlier result if it fits, or else picks new ones.
mf_rows mf_pick_rows(mf_builder *b, int min_rank, int max_rank);
// Fills in the arguments of a call of `jagged`.
void mf_fill_jagged_call(mf_value *args, const mf_rows *r, mf_value values);
// Adds a call of `jagged` before the call being built, and returns its result.
mf_value mf_wrap_in_rows(mf_builder *b, const mf_rows *r, mf_value values);
// Picks a jagged tensor with these rows. If they are an earlier result's, it is that result.
mf_value mf_pick_jagged(mf_builder *b, const mf_rows *r, mf_dtype dtype, mf_shape shape);
void mf_put_jagged(mf_builder *b, const char *name, const mf_rows *r, mf_dtype dtype,
                   mf_shape shape);
mf_rows mf_put_jagged_self(mf_builder *b, int min_rank);
int64_t mf_rows_size(const mf_rows *r, int dim);
// Puts a dim, nearly always one that the op works on, and returns it.
int mf_put_jagged_dim(mf_builder *b, const char *name, const mf_rows *r);
// The shape of the values, with some of the dims after the ragged one set to 1.
mf_shape mf_pick_broadcastable(mf_builder *b, const mf_rows *r);
// Puts an operand to go with a jagged one. It is jagged too, or dense and broadcast over all
// elements of all rows. With `may_vary_by_row`, it may be dense with one slice for each row.
void mf_put_other_operand(mf_builder *b, const char *name, const mf_rows *r, bool may_vary_by_row);
