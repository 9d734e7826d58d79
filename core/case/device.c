#include "core/case/device.h"

bool mf_argument_device(const mf_call *call, int argument, mf_device *device) {
    const mf_value *value = &call->args[argument];
    if (value->kind == MF_VALUE_DEVICE) {
        *device = value->device;
        return true;
    }
    return value->kind == MF_VALUE_STRING && !call->misfit &&
           call->op->schema.arguments[argument].type.base == MF_TYPE_DEVICE &&
           mf_device_parse(value->string, device);
}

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
    mf_device named;
    for (const mf_call *call = c->calls; call < c->calls + c->call_count; call++)
        for (int i = 0; i < call->arg_count; i++)
            if (mf_argument_device(call, i, &named) && named.type == MF_CPU)
                call->args[i] = (mf_value){.kind = MF_VALUE_DEVICE, .device = device};
}
