// The header that every file of fake kernels includes.
//
// A fake kernel predicts the metadata that PyTorch's CPU eager mode ("eager") gives an op's
// results, and refuses the calls that eager refuses. It computes on mf_size, our SymInt, so the
// same code serves concrete and symbolic runs. It branches on sizes only through mf_known,
// mf_decide, mf_decide_or and mf_require, which core/tensor/size.h explains.
//
// As in PyTorch, a size is unbacked if it depends on a tensor's contents. To guard on such a size
// is to ask mf_decide about it. If its bounds do not settle the answer, the call ends as
// "data-dependent", which is our GuardOnDataDependentSymNode.
//
// Comments name the function or file of PyTorch that a rule models. The .cpp files are under
// aten/src/ATen/native/, and `structured_NAME` is the class behind TORCH_META_FUNC(NAME) or
// TORCH_IMPL_FUNC(NAME).
#pragma once

#include "kernels/shared/call.h"
#include "kernels/shared/dtypes.h"
#include "kernels/shared/elementwise.h"
#include "kernels/shared/layout.h"
#include "kernels/shared/shape.h"
#include "kernels/shared/tensors.h"
#include "kernels/shared/view_strides.h"
#include "kernels/shared/writes.h"
