// Real backends run on the CPU what a case places on an accelerator, such as `cuda:0`.
#pragma once

#include "core/case/case.h"

static inline bool mf_is_accelerator(mf_device device) {
    return device.type != MF_CPU && device.type != MF_META;
}

// Finds the first accelerator that an input or an argument names.
bool mf_case_accelerator(const mf_case *c, mf_device *device);
// A copy with the CPU in place of every accelerator, or `c` itself if it names none.
const mf_case *mf_case_on_cpu(mf_arena *arena, const mf_case *c);
