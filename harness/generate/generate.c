// Appends a call of any op: from its family generator if it has one, else from its schema.
#include "harness/generate/draw.h"

static bool is_required(const mf_parameter *parameter) {
    return parameter->default_value.kind == MF_VALUE_OMITTED;
}

bool mf_can_generate(const mf_op *op) {
    for (int i = 0; i < op->schema.argument_count; i++) {
        const mf_parameter *parameter = &op->schema.arguments[i];
        if (parameter->type.base >= MF_TYPE_GENERATOR && !parameter->type.optional &&
            is_required(parameter))
            return false;
    }
    return true;
}

static mf_value guess_item(const mf_maker *maker, mf_case *c, const mf_parameter *parameter,
                           const mf_shape *shape) {
    switch (parameter->type.base) {
    case MF_TYPE_TENSOR:
        return mf_value_input(mf_draw_input(maker, c, MF_F32, shape, parameter->is_written));
    case MF_TYPE_BOOL:
        return mf_value_bool(mf_rng_percent(maker->rng, 50));
    case MF_TYPE_FLOAT:
        return mf_value_float(0.5);
    case MF_TYPE_COMPLEX:
        return mf_value_complex(1, 1);
    case MF_TYPE_STRING:
        return mf_value_string("none");
    case MF_TYPE_DTYPE:
        return mf_value_dtype(MF_F32);
    case MF_TYPE_LAYOUT:
        return (mf_value){.kind = MF_VALUE_LAYOUT};
    case MF_TYPE_MEMORY_FORMAT:
        return mf_value_memory_format(MF_CONTIGUOUS_FORMAT);
    case MF_TYPE_DEVICE:
        return (mf_value){.kind = MF_VALUE_DEVICE};
    default:
        return mf_value_int(mf_draw_size(maker->rng));
    }
}

void mf_generate_call(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op) {
    if (mf_generate_family_call(maker, c, known, op))
        return;
    mf_shape shape = mf_draw_shape(maker->rng, 0, 4);
    mf_value *args = mf_case_add_call(maker->arena, c, op)->args;
    for (int i = 0; i < op->schema.argument_count; i++) {
        const mf_parameter *parameter = &op->schema.arguments[i];
        if (!is_required(parameter))
            continue;
        if (parameter->type.optional) {
            args[i] = mf_value_none();
        } else if (parameter->type.is_list) {
            args[i] = mf_value_list(maker->arena, (int)mf_max(1, parameter->type.fixed_length));
            for (int item = 0; item < args[i].count; item++)
                args[i].items[item] = guess_item(maker, c, parameter, &shape);
        } else {
            args[i] = guess_item(maker, c, parameter, &shape);
        }
    }
}

void mf_mutate(const mf_maker *maker, mf_case *c, const mf_answer *known) {
    (void)known;
    if (c->input_count)
        mf_draw_layout(maker->rng, &c->inputs[mf_rng_below(maker->rng, c->input_count)], false);
}

void mf_retarget(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op) {
    (void)known;
    mf_case_remove_call(c, c->call_count - 1);
    mf_generate_call(maker, c, NULL, op);
    mf_case_remove_unused_inputs(c);
}

uint64_t mf_donor_key(const mf_op *op) {
    return mf_hash_string(0, op->base);
}
