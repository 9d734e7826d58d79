// Lets a plugin's generator make the arguments of a call.
#include <stdio.h>

#include "core/base/printable.h"
#include "harness/generate/draw.h"
#include "harness/targets/plugin/bridge.h"

enum { MOST_ELEMENTS = 1 << 14 };

typedef struct {
    metafuzz_generator generator; // first, so that a pointer to it casts to this struct
    const mf_maker *maker;
    mf_case *c;
} generator_state;

// A tensor that the generator asked for. Its input is added to the case later, once it is known
// which argument it is, and so whether the op writes to it.
typedef struct {
    metafuzz_tensor tensor; // first, so that a pointer to it casts to this struct
    bool has_range;
    int64_t low, high;
} tensor_request;

static int64_t draw(metafuzz_generator *generator, int64_t low, int64_t high) {
    return mf_rng_between(((generator_state *)generator)->maker->rng, low, high);
}

static metafuzz_value ask_for_tensor(metafuzz_generator *generator, metafuzz_dtype dtype,
                                     int32_t rank, const int64_t *sizes) {
    tensor_request *asked = MF_NEW(((generator_state *)generator)->maker->arena, tensor_request);
    asked->tensor.dtype = dtype;
    asked->tensor.rank = rank;
    for (int dim = 0; mf_abi_is_rank(rank) && dim < rank; dim++)
        asked->tensor.sizes[dim] = sizes[dim];
    return metafuzz_tensor_value(&asked->tensor);
}

static metafuzz_value ask_for_indices(metafuzz_generator *generator, metafuzz_dtype dtype,
                                      int32_t rank, const int64_t *sizes, int64_t low,
                                      int64_t high) {
    metafuzz_value value = ask_for_tensor(generator, dtype, rank, sizes);
    tensor_request *asked = (tensor_request *)value.tensor;
    *asked = (tensor_request){asked->tensor, true, low, high};
    return value;
}

static metafuzz_value ask_for_list(metafuzz_generator *generator, int32_t count) {
    return mf_abi_new_list(((generator_state *)generator)->maker->arena, count);
}

static bool shape_from_abi(const metafuzz_tensor *tensor, mf_shape *shape) {
    if (!tensor || !mf_abi_is_dtype(tensor->dtype) || !mf_abi_is_rank(tensor->rank))
        return false;
    int64_t volume = 1;
    shape->rank = tensor->rank;
    for (int dim = 0; dim < tensor->rank; dim++) {
        int64_t size = shape->sizes[dim] = tensor->sizes[dim];
        if (size < 0 || size > MOST_ELEMENTS / volume)
            return false;
        volume *= mf_max(size, 1);
    }
    return true;
}

static bool item_from_abi(generator_state *g, const metafuzz_value *abi, bool is_written,
                          mf_value *value) {
    if (abi->kind != METAFUZZ_TENSOR)
        return mf_atom_from_abi(g->maker->arena, NULL, abi, value);
    mf_shape shape;
    if (!shape_from_abi(abi->tensor, &shape))
        return false;
    const tensor_request *asked = (const tensor_request *)abi->tensor;
    int input = mf_draw_input(g->maker, g->c, (mf_dtype)asked->tensor.dtype, &shape, is_written);
    if (asked->has_range) {
        mf_case_unshare_input(g->c, input);
        mf_draw_contents_between(g->maker, &g->c->inputs[input], asked->low, asked->high);
    }
    *value = mf_value_input(input);
    return true;
}

static bool value_from_abi(generator_state *g, const metafuzz_value *abi,
                           const mf_parameter *parameter, mf_value *value) {
    if (abi->kind == METAFUZZ_UNSET)
        return parameter->default_value.kind != MF_VALUE_OMITTED;
    bool ok = true;
    if (mf_abi_is_list(abi)) {
        *value = mf_value_list(g->maker->arena, abi->count);
        for (int i = 0; ok && i < abi->count; i++)
            ok = item_from_abi(g, &abi->items[i], parameter->is_written, &value->items[i]);
    } else {
        ok = item_from_abi(g, abi, parameter->is_written, value);
    }
    mf_value coerced = *value;
    return ok && mf_value_coerce(g->maker->arena, &parameter->type, &coerced);
}

static void warn_once(const mf_op *op, const mf_parameter *parameter) {
    static bool warned;
    if (!warned)
        mf_print_line(
            stderr,
            "metafuzz: the generator of %s left '%s' unset, or gave it a value of the wrong "
            "type or of more than %d elements. Such calls are made from the schema instead.",
            op->name, parameter->name, MOST_ELEMENTS);
    warned = true;
}

bool mf_plugin_generate(const mf_custom_generator *generator, const mf_maker *maker, mf_case *c,
                        const mf_op *op) {
    const mf_plugin_op *plugin_op = (const mf_plugin_op *)generator;
    int count = op->schema.argument_count;
    if (count != plugin_op->schema.argument_count)
        return false;
    metafuzz_value *args = mf_abi_new_list(maker->arena, count).items;
    generator_state g = {.generator = {args, plugin_op->declared->context, draw, ask_for_tensor,
                                       ask_for_indices, ask_for_list},
                         .maker = maker,
                         .c = c};
    plugin_op->declared->generate(&g.generator);
    mf_value *values = mf_case_add_call(maker->arena, c, op)->args;
    for (int i = 0; i < count; i++) {
        if (!value_from_abi(&g, &args[i], &op->schema.arguments[i], &values[i])) {
            warn_once(op, &op->schema.arguments[i]);
            mf_case_remove_call(c, c->call_count - 1);
            return false;
        }
    }
    return true;
}
