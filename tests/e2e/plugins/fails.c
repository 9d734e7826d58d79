// A plugin whose one kernel fails an assertion. `fail` does the same for a caller in Python.
#undef NDEBUG
#include <assert.h>
#include <metafuzz/plugin.h>

int fail(void);

static volatile int rows;

int fail(void) {
    assert(rows > 0);
    return rows;
}

static metafuzz_status copy(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    call->results[0] =
        metafuzz_tensor_value(call->new_tensor(call, x->dtype, x->rank, x->sizes, NULL));
    return METAFUZZ_OK;
}

static metafuzz_status copy_and_fail(metafuzz_call *call) {
    return fail() ? copy(call) : METAFUZZ_INVALID;
}

const metafuzz_plugin *metafuzz_plugin_entry(void) {
    static const metafuzz_op ops[] = {{"fails::copy(Tensor x) -> Tensor", copy, copy_and_fail}};
    static const metafuzz_plugin plugin = {
        .abi_version = METAFUZZ_ABI_VERSION,
        .dtypes = METAFUZZ_DTYPE_BIT(METAFUZZ_F32),
        .ops = ops,
        .op_count = 1,
    };
    return &plugin;
}
