// The result of an op that broadcasts its operands and works element by element.
#pragma once

#include "kernels/shared/shape.h"

// Which dtypes a written tensor may have.
typedef enum mf_meta_casting {
    MF_META_SAFE_CAST, // those of the result's category or a higher one
    MF_META_NO_CAST,
    MF_META_ANY_CAST,
} mf_meta_casting;

enum { MF_META_MAX_OPERANDS = MF_MAX_RANK + 1 };

typedef struct mf_meta_elementwise {
    const mf_fake_tensor *const *operands; // in the order in which they vote on the layout
    int count;
    // Operands are first converted to `compute`, which closes their gaps, unless `unconverted`.
    mf_dtype compute, result;
    bool unconverted;
    mf_meta_casting casting;
    bool may_overlap;
} mf_meta_elementwise;

// Writes to `out`, resizing it as needed, or to a new tensor if `out` is NULL.
mf_status mf_meta_elementwise_into(mf_meta_call *call, const mf_meta_elementwise *config,
                                   mf_fake_tensor *out, mf_fake_tensor **result);
// Returns that, for the call's own `out`.
mf_status mf_meta_return_elementwise(mf_meta_call *call, const mf_meta_elementwise *config);

// A step of a composite op: the new tensor that `f(a)` or `f(a, b)` gives, computed in `dtype`.
mf_fake_tensor *mf_meta_unary(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *a);
mf_status mf_meta_binary(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *a,
                         const mf_fake_tensor *b, mf_fake_tensor **result);
