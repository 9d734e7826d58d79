// The fake kernels, which predict metadata without data. This is all that other folders see of
// them.
#pragma once

#include "core/tensor/kernel_library.h"

extern const mf_kernel_library mf_meta_library;

// The bytes of storage that the tensor needs, offset included, or 0 if it is empty
// (at::detail::computeStorageNbytes).
mf_size mf_meta_required_bytes(const mf_fake_tensor *tensor);
