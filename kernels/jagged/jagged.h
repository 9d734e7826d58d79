// Fake kernels for jagged tensors, which model torch/nested/_internal/ops.py. They see the offsets'
// shape and identity, never their contents. core/tensor/jagged.h describes the layout.
#pragma once

#include "core/tensor/jagged.h"
#include "kernels/kernel.h"

// Bits for the `jagged_args` and `jagged_results` of a rule.
enum { MF_META_1ST = 1, MF_META_2ND = 2, MF_META_3RD = 4 };

enum {
    // The `jagged_args` have no lengths and are ragged in dim 1, like "jt" in check_schema.
    MF_META_NO_LENGTHS_DIM_1 = 1 << 0,
    MF_META_NO_LENGTHS = 1 << 1,
    MF_META_OTHERS_MAY_BE_JAGGED = 1 << 2, // tensors outside `jagged_args` may be jagged too
    MF_META_DIM_OF_RESULT = 1 << 3,        // `dim` refers to the result, which has one more dim
    MF_META_JAGGED_TAKES_NUMBERS = 1 << 4, // a number may stand for a tensor
};

typedef struct mf_meta_jagged_call mf_meta_jagged_call;

// A row of a table of jagged ops: their kernel, and what they need of their arguments. A table ends
// in {0}.
typedef struct mf_meta_jagged_rule {
    const char *op_names; // base names, separated by spaces
    mf_status (*kernel)(mf_meta_jagged_call *call);
    unsigned jagged_args;    // the arguments that must be jagged
    unsigned jagged_results; // the results that become jagged, with the call's `rows`
    unsigned flags;
} mf_meta_jagged_rule;

struct mf_meta_jagged_call {
    mf_meta_call base; // for the helpers that dense kernels use
    const mf_meta_jagged_rule *rule;
    const mf_value *original_args;
    mf_value *args; // a copy in which jagged tensors are their values, for kernels to edit
    // The first jagged argument, its values, and its offsets, lengths and ragged dim. A kernel
    // edits `rows` to describe its results.
    const mf_value *self;
    mf_fake_tensor *values;
    mf_ragged rows;
};

extern const mf_meta_jagged_rule mf_meta_jagged_attributes[], mf_meta_jagged_views[],
    mf_meta_jagged_padding[], mf_meta_jagged_values[], mf_meta_jagged_reductions[],
    mf_meta_jagged_products[];

mf_status mf_meta_call_jagged(mf_frame *frame);

// Runs the op's dense kernel on `args`.
mf_status mf_meta_run_dense(mf_meta_jagged_call *call);
// Does the same, and makes the rule's `jagged_results` jagged.
mf_status mf_meta_run_on_values(mf_meta_jagged_call *call);
// Makes `*value`, or each item of it, a jagged tensor with the call's `rows`.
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

// The tensor whose identity the ragged size is tied to (get_tensor_symint).
static inline const mf_fake_tensor *mf_meta_ragged_source(const mf_ragged *rows) {
    return mf_meta_has_holes(rows) ? rows->lengths.fake : rows->offsets.fake;
}

// The number of elements along the values' ragged dim.
static inline mf_size mf_meta_total_length(const mf_meta_jagged_call *call) {
    return call->values->sizes[call->self->ragged->dim - 1];
}

// Returns a new unbacked size between 0 and the total length, such as the length of one row.
mf_size mf_meta_new_length(mf_meta_jagged_call *call);
// Checks that two jagged tensors have the same ragged size in the same dim, and the same sizes
// before it (raggedness_matches).
mf_status mf_meta_expect_same_raggedness(mf_meta_jagged_call *call, const mf_value *a,
                                         const mf_value *b);
// Wraps argument `index`, a dim of the jagged tensor, and replaces it in `args` with the matching
// dim of the values (_wrap_jagged_dim).
mf_status mf_meta_read_jagged_dim(mf_meta_jagged_call *call, int index, int *dim);
// Refuses the call because the op cannot work on `dim`, which is the batch dim or the ragged dim.
mf_status mf_meta_refuse_dim(mf_meta_jagged_call *call, int dim);

// Makes the dense form of a jagged tensor, with every row padded to `length`
// (to_padded_tensor_default). The padded dim comes right after the batch dim in memory.
mf_status mf_meta_to_padded(mf_meta_jagged_call *call, const mf_value *jagged, mf_size length,
                            mf_value *padded);
// Makes the values of `padded` under the call's `rows` (_nested_from_padded_tensor_default). Their
// ragged dim has size `total`, and is outermost in memory.
mf_status mf_meta_from_padded(mf_meta_jagged_call *call, const mf_fake_tensor *padded,
                              mf_size total, mf_value *values);
// Returns the cached max_seqlen, or `otherwise` if there is none.
mf_size mf_meta_padded_length(const mf_ragged *rows, mf_size otherwise);
