// A plugin that uses every part of the ABI, rightly in `good` and `aten` ops, wrongly in `bad`
// ones.
#include <metafuzz/plugin.h>
#include <signal.h>
#include <string.h>

static metafuzz_status give(metafuzz_call *call, metafuzz_tensor *tensor) {
    call->results[0] = metafuzz_tensor_value(tensor);
    return METAFUZZ_OK;
}

static void copy_elements(const metafuzz_tensor *from, const metafuzz_tensor *to) {
    for (int64_t i = 0; to && to->data && i < metafuzz_numel(from); i++)
        memmove(metafuzz_element(to, i), metafuzz_element(from, i),
                (size_t)metafuzz_dtype_size(from->dtype));
}

static metafuzz_status pack(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    metafuzz_tensor *y = call->new_tensor(call, x->dtype, x->rank, x->sizes, NULL);
    copy_elements(x, y);
    return give(call, y);
}

static metafuzz_status pack_out(metafuzz_call *call) {
    metafuzz_tensor x = *call->args[0].tensor, *out = call->args[1].tensor;
    if (out->dtype != x.dtype || out->storage == x.storage)
        return call->refuse(call, METAFUZZ_INVALID, "out must be another %d", (int)x.dtype);
    copy_elements(&x, call->resize(call, out, x.rank, x.sizes, NULL));
    return give(call, out);
}

static metafuzz_status transpose(metafuzz_call *call) {
    const metafuzz_tensor *x = call->args[0].tensor;
    if (x->rank > 2)
        return call->refuse(call, METAFUZZ_INVALID, "%d dims are too many", x->rank);
    metafuzz_tensor *y = call->new_view(call, x);
    for (int dim = 0; dim < x->rank; dim++) {
        y->sizes[dim] = x->sizes[x->rank - 1 - dim];
        y->strides[dim] = x->strides[x->rank - 1 - dim];
    }
    return give(call, y);
}

static metafuzz_status views(metafuzz_call *call) {
    const metafuzz_value *xs = &call->args[0];
    call->results[0] = call->new_list(call, xs->count);
    for (int i = 0; i < xs->count; i++)
        call->results[0].items[i] =
            metafuzz_tensor_value(call->new_view(call, xs->items[i].tensor));
    call->results[1] = metafuzz_int_value(xs->count);
    return METAFUZZ_OK;
}

static void views_generate(metafuzz_generator *g) {
    int64_t size = 41;
    g->args[0] = g->list(g, 2);
    for (int i = 0; i < 2; i++)
        g->args[0].items[i] = g->tensor(g, METAFUZZ_F8E5M2, 1, &size);
}

static void broken_generate(metafuzz_generator *g) {
    g->args[0] = metafuzz_float_value(1);
    g->args[0].kind = METAFUZZ_STRING;
}

// Refuses, with what it was given as the message.
static metafuzz_status echo(metafuzz_call *call) {
    const metafuzz_value *a = call->args;
    return call->refuse(call, METAFUZZ_INVALID, "%d %d %d %g %g%+g %s %d %s %s %d,%d %d %s",
                        (int)a[0].tensor->dtype, (int)metafuzz_dtype_size(a[0].tensor->dtype),
                        (int)a[1].integer, a[2].real, a[3].real, a[3].imaginary, a[4].string,
                        (int)a[5].integer, a[6].string, a[7].string, (int)a[8].items[0].integer,
                        (int)a[8].items[1].integer, a[9].kind == METAFUZZ_NONE,
                        (const char *)call->context);
}

static metafuzz_status unknown_columns(metafuzz_call *call) {
    int64_t sizes[] = {2, call->unknown_size(call, 1, 9)};
    return give(call, call->new_tensor(call, METAFUZZ_F32, 2, sizes, NULL));
}

static metafuzz_status nothing(metafuzz_call *call) {
    (void)call;
    return METAFUZZ_OK;
}

static metafuzz_status identity(metafuzz_call *call) {
    return give(call, call->args[0].tensor);
}

static metafuzz_status scribble(metafuzz_call *call) {
    if (metafuzz_numel(call->args[0].tensor) > 0)
        *(char *)metafuzz_element(call->args[0].tensor, 0) ^= 1;
    return pack(call);
}

static metafuzz_status overrun(metafuzz_call *call) {
    int64_t size = 4;
    metafuzz_tensor *y = call->new_tensor(call, METAFUZZ_U8, 1, &size, NULL);
    ((char *)y->data)[size] = 1;
    return give(call, y);
}

static metafuzz_status foreign(metafuzz_call *call) {
    static metafuzz_tensor own;
    return give(call, &own);
}

static metafuzz_status wild_rank(metafuzz_call *call) {
    metafuzz_tensor *y = call->new_view(call, call->args[0].tensor);
    y->rank = 99;
    return give(call, y);
}

static metafuzz_status wild_view(metafuzz_call *call) {
    metafuzz_tensor *y = call->new_view(call, call->args[0].tensor);
    y->offset = 1000;
    return give(call, y);
}

static metafuzz_status wild_status(metafuzz_call *call) {
    (void)call;
    return (metafuzz_status)77;
}

static metafuzz_status segfault(metafuzz_call *call) {
    raise(SIGSEGV);
    return pack(call);
}

static metafuzz_status ten_columns(metafuzz_call *call) {
    return give(call, call->new_tensor(call, METAFUZZ_F32, 2, (int64_t[]){2, 10}, NULL));
}

static const metafuzz_op ops[] = {
    {"aten.t.default", transpose, transpose},
    {"good::pack(Tensor x) -> Tensor", pack, pack, broken_generate},
    {"good::pack.out(Tensor x, *, Tensor(a!) out) -> Tensor(a!)", pack_out, pack_out},
    {"good::views(Tensor(a)[] xs) -> (Tensor(a)[], int)", views, views, views_generate},
    {"good::nothing(Tensor x) -> ()", NULL, nothing},
    {"probe::echo(Tensor x, bool b=True, float f=1.5, complex c=1, str s='text', ScalarType d=6, "
     "MemoryFormat m=2, Device at='cpu', int[2] l=7, int? n=None) -> Tensor",
     echo, .context = "context"},
    {"bad::no_fake(Tensor x) -> Tensor", NULL, pack},
    {"bad::alias(Tensor x) -> Tensor", pack, identity},
    {"bad::write(Tensor x) -> Tensor", pack, scribble},
    {"bad::overrun(Tensor x) -> Tensor", pack, overrun},
    {"bad::unset(Tensor x) -> Tensor", nothing, pack},
    {"bad::foreign(Tensor x) -> Tensor", foreign, pack},
    {"bad::rank(Tensor x) -> Tensor", wild_rank, pack},
    {"bad::view(Tensor(a) x) -> Tensor(a)", identity, wild_view},
    {"bad::status(Tensor x) -> Tensor", wild_status, pack},
    {"bad::segfault(Tensor x) -> Tensor", pack, segfault},
    {"bad::bound(Tensor x) -> Tensor", unknown_columns, ten_columns},
#ifdef EXTRA_OP
    EXTRA_OP,
#endif
};

#ifndef ABI
#define ABI METAFUZZ_ABI_VERSION
#endif

const metafuzz_plugin *metafuzz_plugin_entry(void) {
    static const metafuzz_plugin plugin = {ABI, .ops = ops, .op_count = sizeof ops / sizeof ops[0]};
    return &plugin;
}
