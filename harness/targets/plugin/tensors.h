// The tensors of one call of a plugin's kernel: its arguments, and those that it creates.
#pragma once

#include "harness/targets/plugin/bridge.h"

typedef struct mf_plugin_tensor mf_plugin_tensor;

typedef struct mf_plugin_frame {
    metafuzz_call call; // first, so that a pointer to it casts to this struct
    mf_frame *frame;
    const mf_plugin_op *op;
    mf_status failure;       // of the first callback to fail; it overrides the kernel's status
    metafuzz_status refusal; // what the kernel last gave to `refuse`
    mf_device device;        // of new tensors: that of the latest argument
    mf_plugin_tensor *tensors;
} mf_plugin_frame;

// A plugin computes on plain integers, so this specializes a backed size with a guard. An unbacked
// size gives MF_DATA_DEPENDENT.
mf_status mf_plugin_pin(const mf_plugin_frame *self, mf_size size, int64_t *abi);

mf_status mf_plugin_tensor_to_abi(mf_plugin_frame *self, const mf_value *tensor,
                                  metafuzz_tensor **abi);
// Returns false if `abi` is not a tensor that the kernel was given.
bool mf_plugin_tensor_from_abi(const mf_plugin_frame *self, const metafuzz_tensor *abi,
                               mf_value *tensor);
// Carries the kernel's edits over to our own tensors.
mf_status mf_plugin_apply_edits(mf_plugin_frame *self);

// The callbacks of metafuzz_call, which include/metafuzz/plugin.h documents.
metafuzz_tensor *mf_plugin_new_tensor(metafuzz_call *call, metafuzz_dtype dtype, int32_t rank,
                                      const int64_t *sizes, const int64_t *strides);
metafuzz_tensor *mf_plugin_resize(metafuzz_call *call, metafuzz_tensor *tensor, int32_t rank,
                                  const int64_t *sizes, const int64_t *strides);
metafuzz_tensor *mf_plugin_new_view(metafuzz_call *call, const metafuzz_tensor *base);
int64_t mf_plugin_unknown_size(metafuzz_call *call, int64_t low, int64_t high);
