// The rules of view ops that other kernels build on, as `slice_scatter` builds on `slice`.
#pragma once

#include "kernels/kernel.h"

// Reads a new shape for `numel` elements, in which one size may be -1 (at::infer_size in
// ATen/InferSize.h).
mf_status mf_meta_infer_shape(mf_meta_call *call, const mf_value *list, mf_size numel,
                              mf_meta_shape *shape);
// Reads the argument of `expand`, in which -1 keeps a size.
mf_status mf_meta_expanded_shape(mf_meta_call *call, const mf_fake_tensor *tensor,
                                 const mf_value *list, mf_meta_shape *shape);

// Each of these applies the view op in its name to `view`, in place. `args` are the op's arguments
// after `self`, which it checks.
typedef mf_status mf_meta_view_op(mf_meta_call *call, mf_fake_tensor *view, const mf_value *args);
mf_meta_view_op mf_meta_apply_select, mf_meta_apply_slice, mf_meta_apply_diagonal,
    mf_meta_apply_as_strided, mf_meta_apply_unfold;
