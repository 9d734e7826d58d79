// Everything that a family of fake kernels includes.
//
// A kernel promotes, checks, sizes and lays out, as PyTorch's CPU eager mode does. It computes on
// mf_size, so the same code serves concrete and symbolic runs.
#pragma once

#include "kernels/shared/call.h"
#include "kernels/shared/dtypes.h"
#include "kernels/shared/elementwise.h"
#include "kernels/shared/layout.h"
#include "kernels/shared/shape.h"
#include "kernels/shared/tensors.h"
#include "kernels/shared/writes.h"
