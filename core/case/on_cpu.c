#include "core/case/on_cpu.h"

#include "core/case/device.h"

static bool names_accelerator(const mf_call *call, int argument, mf_device *device) {
    return mf_argument_device(call, argument, device) && mf_is_accelerator(*device);
}

bool mf_case_accelerator(const mf_case *c, mf_device *device) {
    for (int i = 0; i < c->input_count; i++) {
        *device = c->inputs[i].device;
        if (mf_is_accelerator(*device))
            return true;
    }
    for (int i = 0; i < c->call_count; i++) {
        for (int a = 0; a < c->calls[i].arg_count; a++) {
            if (names_accelerator(&c->calls[i], a, device))
                return true;
        }
    }
    return false;
}

const mf_case *mf_case_on_cpu(mf_arena *arena, const mf_case *c) {
    mf_device device;
    if (!mf_case_accelerator(c, &device))
        return c;
    mf_case *moved = mf_case_clone(arena, c);
    for (int i = 0; i < moved->input_count; i++) {
        if (mf_is_accelerator(moved->inputs[i].device))
            moved->inputs[i].device = (mf_device){MF_CPU};
    }
    for (int i = 0; i < moved->call_count; i++) {
        for (int a = 0; a < moved->calls[i].arg_count; a++) {
            if (names_accelerator(&moved->calls[i], a, &device))
                moved->calls[i].args[a] = (mf_value){.kind = MF_VALUE_DEVICE, .device = {MF_CPU}};
        }
    }
    return moved;
}
