// Uses what version 2 of the plugin header added. The fake kernel of `scale` is wrong on purpose,
// and with -DBROKEN so is that of `flag`.
#include <assert.h>
#include <metafuzz/plugin.h>

static metafuzz_status scale(metafuzz_call *call, int keeps_strides) {
    const metafuzz_tensor *x = call->args[0].tensor;
    assert(x->rank == 2);
    call->results[0] = metafuzz_tensor_value(
        call->new_tensor(call, x->dtype, 2, x->sizes, keeps_strides ? x->strides : NULL));
    return METAFUZZ_OK;
}

static metafuzz_status scale_fake(metafuzz_call *call) {
    return scale(call, 1);
}

static metafuzz_status scale_real(metafuzz_call *call) {
    return scale(call, 0);
}

static metafuzz_status flag_real(metafuzz_call *call) {
    call->results[0] = metafuzz_bool_value(call->args[0].tensor->rank > 1);
    return METAFUZZ_OK;
}

static metafuzz_status flag_fake(metafuzz_call *call) {
#ifdef BROKEN
    call->results[0] = metafuzz_bool_value(call->args[0].tensor->rank > 2);
    return METAFUZZ_OK;
#else
    return flag_real(call);
#endif
}

const metafuzz_plugin *metafuzz_plugin_entry(void) {
    static const metafuzz_op ops[] = {
        {"old::scale(Tensor x) -> Tensor", scale_fake, scale_real},
        {"old::flag(Tensor x) -> bool", flag_fake, flag_real},
    };
    static const metafuzz_plugin plugin = {
        METAFUZZ_ABI_VERSION, "2.0", METAFUZZ_DTYPE_BIT(METAFUZZ_F32), ops, 2, "offset", 10, 1};
    return &plugin;
}
