// The fake kernels, which predict metadata without data. This is all that other folders see of
// them.
#pragma once

#include "core/tensor/kernel_library.h"

extern const mf_kernel_library mf_meta_library;
