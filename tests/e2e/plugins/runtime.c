// A runtime with conventions of its own, whose kernels abort on what they do not take.
#undef NDEBUG
#include <assert.h>
#include <metafuzz/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Its result is contiguous, and a little too large.
static metafuzz_status neg(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    metafuzz_tensor *y = call->new_tensor(call, x->dtype, x->rank, x->sizes, NULL);
    for (int64_t i = 0; y && y->data && i < metafuzz_numel(y); i++)
        *(float *)metafuzz_element(y, i) = *(float *)metafuzz_element(x, i) * -1.005F;
    call->results[0] = metafuzz_tensor_value(y);
    return METAFUZZ_OK;
}

static metafuzz_status picky(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    if (x->rank == 2)
        call->refuse(call, METAFUZZ_UNSUPPORTED, "no matrices yet");
    if (x->rank == 3)
        fputs("no cubes\n", stderr);
    assert(x->rank != 0);
    if (x->rank > 1)
        abort();
    return neg(call);
}

static metafuzz_status chatty(metafuzz_call *call) {
    fputs("a word from the kernel\n", stderr);
    return neg(call);
}

static metafuzz_status frees_twice(metafuzz_call *call) {
    void *volatile block = malloc(1);
    free(block);
    free(block);
    return neg(call);
}

static metafuzz_status floods(metafuzz_call *call) {
    metafuzz_status status = neg(call);
    const metafuzz_tensor *y = call->results[0].tensor;
    if (y && y->data && y->rank == 2)
        memset(y->data, 0x55, 20000);
    return status;
}

const metafuzz_plugin *metafuzz_plugin_entry(void) {
    static const metafuzz_op ops[] = {
        {"aten.neg.default", neg, neg},
        {"own::picky(Tensor x) -> Tensor", picky, picky},
        {"own::chatty(Tensor x) -> Tensor", chatty, chatty},
        {"own::frees_twice(Tensor x) -> Tensor", neg, frees_twice},
        {"own::floods(Tensor x) -> Tensor", floods, floods},
    };
    static const metafuzz_plugin plugin = {
        METAFUZZ_ABI_VERSION, .dtypes = METAFUZZ_DTYPE_BIT(METAFUZZ_F32), .ops = ops, .op_count = 5,
#ifdef STATES
        STATES
#endif
    };
    return &plugin;
}
