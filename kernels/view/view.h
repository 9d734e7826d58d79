// The views that other ops are defined by.
#pragma once

#include "kernels/kernel.h"

// Reads a new shape for `numel` elements, in which one size may be -1.
mf_status mf_meta_infer_shape(mf_meta_call *call, const mf_value *list, mf_size numel,
                              mf_meta_shape *shape);
// Reads the argument of `expand`, in which -1 keeps a size.
mf_status mf_meta_expanded_shape(mf_meta_call *call, const mf_fake_tensor *tensor,
                                 const mf_value *list, mf_meta_shape *shape);
// A view if the strides allow one, and else a contiguous copy.
mf_fake_tensor *mf_meta_reshape(mf_meta_call *call, const mf_fake_tensor *tensor,
                                const mf_meta_shape *shape);

// Checks the arguments that follow `self` in the op of that name, and edits `view` as the op does.
typedef mf_status mf_meta_view_op(mf_meta_call *call, mf_fake_tensor *view, const mf_value *args);
mf_meta_view_op mf_meta_apply_select, mf_meta_apply_slice, mf_meta_apply_diagonal,
    mf_meta_apply_as_strided;
