// A plugin that says when it is loaded, and whose version, schema and messages have control
// characters. The fake kernel of `odd::copy` gets strides wrong, and that of `odd::say` refuses.
#include <metafuzz/plugin.h>
#include <stdio.h>

#define CONTROLS "\033[2J\a\b\r\x7f\xc2\x9b\x9b\xe2\x80\xae\xe2\x81\xa6"

static metafuzz_status contiguous(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    call->results[0] =
        metafuzz_tensor_value(call->new_tensor(call, x->dtype, x->rank, x->sizes, NULL));
    return METAFUZZ_OK;
}

static metafuzz_status strided(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    call->results[0] =
        metafuzz_tensor_value(call->new_tensor(call, x->dtype, x->rank, x->sizes, x->strides));
    return METAFUZZ_OK;
}

static metafuzz_status refuse(metafuzz_call *call) {
    return call->refuse(call, METAFUZZ_INVALID, "refused" CONTROLS);
}

const metafuzz_plugin *metafuzz_plugin_entry(void) {
    static const metafuzz_op ops[] = {
        {"odd::copy(Tensor x) -> Tensor", contiguous, strided},
        {"odd::say(Tensor x, str text='\a\xe2\x80\xae') -> Tensor", refuse, contiguous},
        {"odd::never(Tensor x) -> Tensor", refuse, refuse},
    };
    static const metafuzz_plugin plugin = {
        .abi_version = METAFUZZ_ABI_VERSION,
        .version = "1" CONTROLS,
        .dtypes = METAFUZZ_DTYPE_BIT(METAFUZZ_F32),
        .ops = ops,
        .op_count = sizeof ops / sizeof ops[0],
    };
    fputs("THE CODE RAN\n", stderr);
    return &plugin;
}
