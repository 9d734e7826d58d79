// A plugin of which the tests make several builds. Every build has an old bug: `copy` predicts a
// contiguous result for an f64 input that is not. -DFAULT=... plants one more.
#include <metafuzz/plugin.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NONE,
    ALWAYS_CONTIGUOUS, // the old bug, for every dtype
    OTHER_STRIDES,     // where the old bug shows, the answer is wrong in another way
    WRONG_DTYPE,       // where the old bug shows, so does this
    NO_OLD_BUG,
    LOST_KERNEL,
    GIVES_UP,
    CRASHES,
    CRASHES_AT_TIMES, // in every third process that makes the call
};

#ifndef FAULT
#define FAULT NONE
#endif

static bool is_transposed(const metafuzz_tensor *x) {
    return x->rank == 2 && x->sizes[0] > 1 && x->sizes[1] > 1 && x->strides[0] == 1 &&
           x->strides[1] == x->sizes[0];
}

static metafuzz_status give(metafuzz_call *call, metafuzz_dtype dtype, const int64_t *strides) {
    const metafuzz_tensor *x = call->args[0].tensor;
    metafuzz_tensor *y = call->new_tensor(call, dtype, x->rank, x->sizes, strides);
    if (!y)
        return METAFUZZ_INVALID;
    call->results[0] = metafuzz_tensor_value(y);
    return METAFUZZ_OK;
}

static bool is_third_run(void) {
    FILE *runs = fopen("runs.txt", "a");
    bool is_third = runs && fputc('.', runs) != EOF && ftell(runs) % 3 == 0;
    return runs && fclose(runs) == 0 && is_third;
}

static metafuzz_status copy_real(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    if (x->rank == 3 && (FAULT == CRASHES || (FAULT == CRASHES_AT_TIMES && is_third_run())))
        abort();
    return give(call, x->dtype, is_transposed(x) ? x->strides : NULL);
}

static metafuzz_status copy_fake(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    if (FAULT == GIVES_UP && x->rank == 3)
        return call->refuse(call, METAFUZZ_DATA_DEPENDENT, "it looks at the elements");
    bool is_wrong = is_transposed(x) && FAULT != NO_OLD_BUG &&
                    (x->dtype == METAFUZZ_F64 || FAULT == ALWAYS_CONTIGUOUS);
    if (!is_wrong)
        return give(call, x->dtype, is_transposed(x) ? x->strides : NULL);
    return give(call, FAULT == WRONG_DTYPE ? METAFUZZ_F32 : x->dtype,
                FAULT == OTHER_STRIDES ? (const int64_t[]){2 * x->sizes[1], 2} : NULL);
}

static metafuzz_status only_empty(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    return metafuzz_numel(x) == 0 ? give(call, x->dtype, NULL)
                                  : call->refuse(call, METAFUZZ_INVALID, "x must be empty");
}

const metafuzz_plugin *metafuzz_plugin_entry(void) {
    static const metafuzz_op ops[] = {
        {"builds::copy(Tensor x) -> Tensor", FAULT == LOST_KERNEL ? NULL : copy_fake, copy_real},
        {"builds::only_empty(Tensor x) -> Tensor", only_empty, only_empty},
        {"builds::only_fake(Tensor x) -> Tensor", only_empty, NULL},
    };
    static const metafuzz_plugin plugin = {
        .abi_version = METAFUZZ_ABI_VERSION,
        .dtypes = METAFUZZ_DTYPE_BIT(METAFUZZ_F32) | METAFUZZ_DTYPE_BIT(METAFUZZ_F64),
        .ops = ops,
        .op_count = sizeof ops / sizeof ops[0],
    };
    return &plugin;
}
