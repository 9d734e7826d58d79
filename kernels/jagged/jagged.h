// Fake kernels for jagged tensors. They see the offsets' shape and identity, never their contents.
#pragma once

#include "core/tensor/jagged.h"
#include "kernels/kernel.h"

// Sets of arguments or results, by position.
enum { MF_META_1ST = 1, MF_META_2ND = 2, MF_META_3RD = 4 };

enum {
    MF_META_NO_LENGTHS_DIM_1 =
        1 << 0, // its jagged arguments have no lengths, and are ragged in dim 1
    MF_META_NO_LENGTHS = 1 << 1,
    MF_META_OTHERS_MAY_BE_JAGGED = 1 << 2, // its other tensors may be jagged too
    MF_META_DIM_OF_RESULT = 1 << 3,        // its `dim` counts in a result with one dim more
    MF_META_JAGGED_TAKES_NUMBERS = 1 << 4, // a number may stand for a tensor
};

typedef struct mf_meta_jagged_call mf_meta_jagged_call;

// What an op asks of its arguments, and what it gives. A table ends in {0}.
typedef struct mf_meta_jagged_rule {
    const char *op_names; // separated by spaces
    mf_status (*kernel)(mf_meta_jagged_call *call);
    unsigned jagged_args;    // the arguments that must be jagged
    unsigned jagged_results; // the results that are jagged, with the rows of the call
    unsigned flags;
} mf_meta_jagged_rule;

struct mf_meta_jagged_call {
    mf_meta_call base; // for the helpers that dense kernels use
    const mf_meta_jagged_rule *rule;
    const mf_value *original_args; // the arguments
    mf_value *args; // a copy in which jagged tensors are their values, for kernels to edit
    // Of the first jagged argument. Kernels edit `rows` into those of the results.
    const mf_value *self;
    mf_fake_tensor *values;
    mf_ragged rows;
};

extern const mf_meta_jagged_rule mf_meta_jagged_views[], mf_meta_jagged_padding[],
    mf_meta_jagged_values[], mf_meta_jagged_reductions[], mf_meta_jagged_products[];

mf_status mf_meta_call_jagged(mf_frame *frame);

// Runs the op's dense kernel on `args`, and gives the rows to the results that the rule names.
mf_status mf_meta_run_on_values(mf_meta_jagged_call *call);
// Makes `*value` jagged, or each item of it.
mf_status mf_meta_make_jagged(mf_meta_jagged_call *call, mf_value *value);

static inline int mf_meta_jagged_rank(const mf_value *jagged) {
    return jagged->fake->rank + 1;
}

static inline mf_size mf_meta_batch_size(const mf_ragged *rows) {
    return mf_size_sub(rows->offsets.fake->sizes[0], mf_int(1));
}

static inline bool mf_meta_has_holes(const mf_ragged *rows) {
    return rows->lengths.kind == MF_VALUE_FAKE;
}

// The tensor whose identity the ragged size is tied to.
static inline const mf_fake_tensor *mf_meta_ragged_source(const mf_ragged *rows) {
    return mf_meta_has_holes(rows) ? rows->lengths.fake : rows->offsets.fake;
}

// The number of elements along the values' ragged dim.
static inline mf_size mf_meta_total_length(const mf_meta_jagged_call *call) {
    return call->values->sizes[call->self->ragged->dim - 1];
}

// A size that only the offsets' contents can tell, from 0 to the total.
mf_size mf_meta_new_length(mf_meta_jagged_call *call);
// That two jagged tensors have one ragged size, in the same dim, and the same sizes before it.
mf_status mf_meta_expect_same_raggedness(mf_meta_jagged_call *call, const mf_value *a,
                                         const mf_value *b);
// Wraps argument `index`, a dim of the jagged tensor, and replaces it with that dim of the values.
mf_status mf_meta_read_jagged_dim(mf_meta_jagged_call *call, int index, int *dim);
// Refuses the batch dim or the ragged dim, naming it.
mf_status mf_meta_refuse_dim(mf_meta_jagged_call *call, int dim);

// [batch, ...the values' sizes], with `length` for the ragged one, which comes second in memory.
mf_status mf_meta_to_padded(mf_meta_jagged_call *call, const mf_value *jagged, mf_size length,
                            mf_value *padded);
// The values of `padded` under the call's rows, in which the ragged dim comes first in memory.
mf_status mf_meta_from_padded(mf_meta_jagged_call *call, const mf_fake_tensor *padded,
                              mf_size total, mf_value *values);
// Unless the longest row has been measured, rows are padded to `otherwise`.
mf_size mf_meta_padded_length(const mf_ragged *rows, mf_size otherwise);
