// Real backends have only the CPU, so they run a case for an accelerator such as `cuda:0` there.
#pragma once

#include "core/case/case.h"

static inline bool mf_is_accelerator(mf_device device) {
    return device.type != MF_CPU && device.type != MF_META;
}

// Finds the first accelerator that an input or an argument names.
bool mf_case_accelerator(const mf_case *c, mf_device *device);
// A copy with the CPU in place of every accelerator, or `c` itself if it names none.
const mf_case *mf_case_on_cpu(mf_arena *arena, const mf_case *c);
