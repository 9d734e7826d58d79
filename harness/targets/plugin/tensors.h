// The tensors of one call of a plugin's kernel: what it is shown, and what it makes of them.
#pragma once

#include "harness/targets/plugin/bridge.h"

typedef struct mf_plugin_tensor mf_plugin_tensor;

typedef struct mf_plugin_frame {
    metafuzz_call call; // first, so that its functions can find the rest
    mf_frame *frame;
    const mf_plugin_op *op;
    mf_status failure; // the first of those functions to fail; it overrides the kernel's status
    mf_device device;  // of new tensors: that of the latest argument
    mf_plugin_tensor *tensors;
    struct {
        mf_size *items;
        int count, capacity;
    } unknowns; // the sizes that the kernel holds a stand-in for
} mf_plugin_frame;

// The size that a kernel means by a number.
mf_size mf_plugin_take_size(const mf_plugin_frame *self, int64_t shown);
// A plugin computes on plain integers, so this pins a symbolic size.
mf_status mf_plugin_pin(const mf_plugin_frame *self, mf_size size, int64_t *shown);

mf_status mf_plugin_show_tensor(mf_plugin_frame *self, const mf_value *tensor,
                                metafuzz_tensor **shown);
// False if the kernel was never given `shown`.
bool mf_plugin_take_tensor(const mf_plugin_frame *self, const metafuzz_tensor *shown,
                           mf_value *tensor);
// Carries the kernel's edits over to our own tensors.
mf_status mf_plugin_apply_edits(mf_plugin_frame *self);

// As metafuzz_call describes them.
metafuzz_tensor *mf_plugin_new_tensor(metafuzz_call *call, metafuzz_dtype dtype, int32_t rank,
                                      const int64_t *sizes, const int64_t *strides);
metafuzz_tensor *mf_plugin_resize(metafuzz_call *call, metafuzz_tensor *tensor, int32_t rank,
                                  const int64_t *sizes, const int64_t *strides);
metafuzz_tensor *mf_plugin_new_view(metafuzz_call *call, const metafuzz_tensor *base);
int64_t mf_plugin_unknown_size(metafuzz_call *call, int64_t low, int64_t high);
