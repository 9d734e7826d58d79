// A model of TensorIterator: the result of an op that broadcasts its operands and works element by
// element.
#pragma once

#include "kernels/shared/shape.h"

// The dtypes that `out` may have (TensorIteratorBase::compute_types).
typedef enum mf_meta_casting {
    MF_META_SAFE_CAST, // any that mf_meta_can_cast allows
    MF_META_NO_CAST,
    MF_META_ANY_CAST,
} mf_meta_casting;

enum { MF_META_MAX_OPERANDS = MF_MAX_RANK + 1 };

// The counterpart of TensorIteratorConfig.
typedef struct mf_meta_elementwise {
    const mf_fake_tensor *const *operands; // an earlier one has priority in the layout
    int count;
    // Unless `unconverted` is set, operands are first cast to `compute`. A cast makes a dense copy,
    // which can change the strides of the result.
    mf_dtype compute, result;
    bool unconverted;
    mf_meta_casting casting;
    // This turns off the checks of TensorIteratorBase::compute_mem_overlaps.
    bool may_overlap;
} mf_meta_elementwise;

// Writes to `out`, resizing it as needed, or to a new tensor if `out` is NULL.
mf_status mf_meta_elementwise_into(mf_meta_call *call, const mf_meta_elementwise *config,
                                   mf_fake_tensor *out, mf_fake_tensor **result);
// Does the same with the call's own `out`, and makes that the call's result.
mf_status mf_meta_return_elementwise(mf_meta_call *call, const mf_meta_elementwise *config);

// These give the new tensor of an elementwise step, `f(a)` or `f(a, b)`, inside a composite op.
mf_fake_tensor *mf_meta_unary(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *a);
mf_status mf_meta_binary(mf_meta_call *call, mf_dtype dtype, const mf_fake_tensor *a,
                         const mf_fake_tensor *b, mf_fake_tensor **result);
