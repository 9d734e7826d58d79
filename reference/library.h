// The real CPU kernels. This is all that other folders see of them.
#pragma once

#include "core/tensor/kernel_library.h"

extern const mf_kernel_library mf_reference_library;
