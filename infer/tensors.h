// A descriptor is the metafuzz_tensor that the caller sees. Each has a fake tensor behind it, on
// which the kernels work.
#pragma once

#include "infer/context.h"

typedef struct mf_infer_tensor {
    metafuzz_tensor abi; // first, so that the caller's pointer casts to this struct
    mf_value value;      // MF_VALUE_FAKE
} mf_infer_tensor;

// Gives a descriptor to a kernel's tensor.
metafuzz_tensor *mf_infer_export(metafuzz_infer *infer, const mf_value *value);
// Returns the tensor, or else NULL and what is wrong with the descriptor.
mf_infer_tensor *mf_infer_import(metafuzz_infer *infer, const metafuzz_tensor *abi,
                                 const char **fault);

// Copies the fake tensor's metadata to its descriptor.
void mf_infer_publish(mf_infer_tensor *tensor);
// Copies it back, which undoes a kernel's changes.
void mf_infer_restore(metafuzz_infer *infer, mf_infer_tensor *tensor);
