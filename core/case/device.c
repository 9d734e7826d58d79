#include "core/case/device.h"

static void move(mf_device *place, mf_device device) {
    if (place->type == MF_CPU)
        *place = device;
}

void mf_case_move_to(mf_case *c, mf_device device) {
    for (int i = 0; i < c->input_count; i++) {
        move(&c->inputs[i].device, device);
        if (c->rerun_inputs)
            move(&c->rerun_inputs[i].device, device);
    }
    for (const mf_call *call = c->calls; call < c->calls + c->call_count; call++)
        for (int i = 0; i < call->arg_count; i++)
            if (call->args[i].kind == MF_VALUE_DEVICE)
                move(&call->args[i].device, device);
}
