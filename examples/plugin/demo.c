// A plugin with two ops. The fake kernel of `scale` has a bug, which -DFIXED removes.
#include <metafuzz/plugin.h>
#include <stdbool.h>

// Whether the elements fill a block of memory, in whatever order.
static bool is_dense(const metafuzz_tensor *x) {
    int64_t numel = metafuzz_numel(x), span = 1;
    for (int step = 0; step < x->rank; step++) {
        for (int dim = 0; dim < x->rank; dim++) {
            if (x->sizes[dim] > 1 && x->strides[dim] == span)
                span *= x->sizes[dim];
        }
    }
    return span == numel;
}

static metafuzz_status scale_real(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    float by = (float)call->args[1].real;
    if (x->dtype != METAFUZZ_F32)
        return call->refuse(call, METAFUZZ_INVALID, "x must be f32");
    bool dense = is_dense(x);
    metafuzz_tensor *y =
        call->new_tensor(call, x->dtype, x->rank, x->sizes, dense ? x->strides : NULL);
    if (!y)
        return METAFUZZ_INVALID;
    for (int64_t i = 0; i < metafuzz_numel(x); i++) {
        // The fast path runs straight through memory, so its result has the layout of `x`.
        if (dense)
            ((float *)y->data)[i] = by * ((const float *)x->data)[x->offset + i];
        else
            ((float *)y->data)[i] = by * *(const float *)metafuzz_element(x, i);
    }
    call->results[0] = metafuzz_tensor_value(y);
    return METAFUZZ_OK;
}

static metafuzz_status scale_fake(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    if (x->dtype != METAFUZZ_F32)
        return call->refuse(call, METAFUZZ_INVALID, "x must be f32");
#ifdef FIXED
    const int64_t *strides = is_dense(x) ? x->strides : NULL;
#else
    const int64_t *strides = NULL; // written before the real kernel had its fast path
#endif
    call->results[0] =
        metafuzz_tensor_value(call->new_tensor(call, x->dtype, x->rank, x->sizes, strides));
    return METAFUZZ_OK;
}

static bool fits_lookup(const metafuzz_tensor *table, const metafuzz_tensor *keys) {
    return table->dtype == METAFUZZ_F32 && table->rank == 1 && keys->dtype == METAFUZZ_I64;
}

// The entries of `table` at `keys`, leaving out those of negative keys.
static metafuzz_status lookup_real(metafuzz_call *call) {
    const metafuzz_tensor *table = call->args[0].tensor, *keys = call->args[1].tensor;
    if (!fits_lookup(table, keys))
        return call->refuse(call, METAFUZZ_INVALID, "expected a 1-D f32 table and i64 keys");
    int64_t count = metafuzz_numel(keys);
    metafuzz_tensor *found = call->new_tensor(call, METAFUZZ_F32, 1, &count, NULL);
    if (!found)
        return METAFUZZ_INVALID;
    found->sizes[0] = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t key = *(const int64_t *)metafuzz_element(keys, i);
        if (key >= table->sizes[0])
            return call->refuse(call, METAFUZZ_INVALID_CONTENTS, "a key is out of range");
        if (key >= 0)
            ((float *)found->data)[found->sizes[0]++] = *(float *)metafuzz_element(table, key);
    }
    call->results[0] = metafuzz_tensor_value(found);
    return METAFUZZ_OK;
}

static metafuzz_status lookup_fake(metafuzz_call *call) {
    const metafuzz_tensor *table = call->args[0].tensor, *keys = call->args[1].tensor;
    if (!fits_lookup(table, keys))
        return call->refuse(call, METAFUZZ_INVALID, "expected a 1-D f32 table and i64 keys");
    int64_t count = call->unknown_size(call, 0, metafuzz_numel(keys));
    call->results[0] = metafuzz_tensor_value(call->new_tensor(call, METAFUZZ_F32, 1, &count, NULL));
    return METAFUZZ_OK;
}

// Optional: it only makes more of the calls valid.
static void lookup_generate(metafuzz_generator *g) {
    int64_t entries = g->random(g, 0, 5), keys = g->random(g, 0, 5);
    g->args[0] = g->tensor(g, METAFUZZ_F32, 1, &entries);
    g->args[1] = g->indices(g, METAFUZZ_I64, 1, &keys, -1, entries - 1);
}

const metafuzz_plugin *metafuzz_plugin_entry(void) {
    static const metafuzz_op ops[] = {
        {"demo::scale(Tensor x, float by=2.0) -> Tensor", scale_fake, scale_real},
        {"demo::lookup(Tensor table, Tensor keys) -> Tensor", lookup_fake, lookup_real,
         lookup_generate},
    };
    static const metafuzz_plugin plugin = {
        .abi_version = METAFUZZ_ABI_VERSION,
        .version = "1.0",
        .dtypes = METAFUZZ_DTYPE_BIT(METAFUZZ_F32) | METAFUZZ_DTYPE_BIT(METAFUZZ_I64),
        .ops = ops,
        .op_count = sizeof ops / sizeof ops[0],
    };
    return &plugin;
}
