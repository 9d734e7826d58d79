// Uses every function and field of version 1 of the plugin header. The fake kernels of `copy`,
// `positive` and `fill` are wrong on purpose.
#include <metafuzz/plugin.h>

static const char keeps_strides;

static metafuzz_status copy(metafuzz_call *call, int is_real) {
    const metafuzz_tensor *x = call->args[0].tensor;
    if (x->rank != 2 || call->context != &keeps_strides)
        return call->refuse(call, METAFUZZ_INVALID, "x has rank %d", x->rank);
    metafuzz_tensor *y = call->new_tensor(call, x->dtype, 2, x->sizes, is_real ? NULL : x->strides);
    for (int64_t i = 0; y && is_real && i < metafuzz_numel(x); i++)
        *(float *)metafuzz_element(y, i) = *(float *)metafuzz_element(x, i) * call->args[1].real;
    call->results[0] = metafuzz_tensor_value(y);
    return METAFUZZ_OK;
}

static metafuzz_status copy_fake(metafuzz_call *call) {
    return copy(call, 0);
}

static metafuzz_status copy_real(metafuzz_call *call) {
    return copy(call, 1);
}

static metafuzz_status positive(metafuzz_call *call, int64_t count) {
    call->results[0] = metafuzz_tensor_value(call->new_tensor(call, METAFUZZ_I64, 1, &count, NULL));
    return METAFUZZ_OK;
}

static metafuzz_status positive_fake(metafuzz_call *call) {
    return positive(call, call->unknown_size(call, 0, 1));
}

static metafuzz_status positive_real(metafuzz_call *call) {
    int64_t count = 0;
    for (int64_t i = 0; i < metafuzz_numel(call->args[0].tensor); i++)
        count += *(float *)metafuzz_element(call->args[0].tensor, i) > 0;
    return positive(call, count);
}

static metafuzz_status fill(metafuzz_call *call, int64_t size) {
    metafuzz_tensor *out = call->resize(call, call->args[0].tensor, 1, &size, NULL);
    call->results[0] = metafuzz_tensor_value(out);
    return METAFUZZ_OK;
}

static metafuzz_status fill_fake(metafuzz_call *call) {
    return fill(call, 2);
}

static metafuzz_status fill_real(metafuzz_call *call) {
    return fill(call, 3);
}

static metafuzz_status views(metafuzz_call *call) {
    const metafuzz_value *list = &call->args[0];
    call->results[0] = call->new_list(call, list->count);
    for (int32_t i = 0; i < list->count; i++)
        call->results[0].items[i] =
            metafuzz_tensor_value(call->new_view(call, list->items[i].tensor));
    call->results[1] = metafuzz_int_value(call->args[1].integer + call->args[2].string[0]);
    call->results[2] = metafuzz_float_value(call->args[3].imaginary);
    return METAFUZZ_OK;
}

static void views_generate(metafuzz_generator *g) {
    int64_t size = g->random(g, 41, 41);
    g->args[0] = g->list(g, 2);
    g->args[0].items[0] = g->tensor(g, METAFUZZ_F32, 1, &size);
    g->args[0].items[1] = g->indices(g, METAFUZZ_F32, 1, &size, 7, 7);
}

const metafuzz_plugin *metafuzz_plugin_entry(void) {
    static const metafuzz_op ops[] = {
        {"old::copy(Tensor x, float by=2.0) -> Tensor", copy_fake, copy_real, NULL, NULL,
         &keeps_strides},
        {"old::positive(Tensor x) -> Tensor", positive_fake, positive_real, NULL,
         "dynamic_output_shape"},
        {"old::fill(Tensor(a!) out) -> Tensor(a!)", fill_fake, fill_real},
        {"old::views(Tensor(a)[] xs, int n=1, str s='a', Scalar z=0) -> (Tensor(a)[], int, float)",
         views, views, views_generate},
    };
    static const metafuzz_plugin plugin = {METAFUZZ_ABI_VERSION, "1.0",
                                           METAFUZZ_DTYPE_BIT(METAFUZZ_F32), ops, 4};
    return &plugin;
}
