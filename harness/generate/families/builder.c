// Builds one call: collects earlier values that it may use, runs the generator, and fills in the
// remaining arguments.
#include "harness/generate/families/builder.h"

#include "harness/generate/call_templates.h"

// Larger tensors are not passed on, so that programs cannot grow without bound.
enum { MAX_REUSED_RANK = 6, MAX_REUSED_ELEMENTS = 200 };

static bool is_small_tensor(const mf_observed *seen) {
    if (!seen || seen->kind != MF_OBSERVED_TENSOR || seen->device.type != MF_CPU ||
        seen->rank > MAX_REUSED_RANK || seen->offset.value > INT32_MAX)
        return false;
    int64_t elements = 1;
    for (int i = 0; i < seen->rank; i++) {
        if (seen->sizes[i].value > MAX_REUSED_ELEMENTS || seen->strides[i].value > INT32_MAX)
            return false;
        elements *= mf_max(seen->sizes[i].value, 1);
    }
    return elements <= MAX_REUSED_ELEMENTS;
}

static mf_ref output_ref(int call, const mf_observed *output) {
    return (mf_ref){false, call, output->item, output->subitem};
}

// Collects a result of `call`, or one of its operands. An operand is of interest too, since the
// result may be a view of it, or the call may have written it.
static void collect_tensor(mf_builder *b, const mf_answer *known, int call, int result_percent) {
    const mf_step *step = &known->steps[call];
    const mf_observed *output = NULL;
    if (step->output_count > 0 && mf_chance(b, result_percent))
        output = &step->outputs[mf_rng_below(b->rng, step->output_count)];
    mf_ref ref;
    if (output && output->kind == MF_OBSERVED_TENSOR)
        ref = output_ref(call, output);
    else if (step->operand_count > 0)
        ref = step->operands[mf_rng_below(b->rng, step->operand_count)].ref;
    else
        return;
    const mf_observed *seen = mf_answer_lookup(known, ref, b->c->call_count);
    for (int i = 0; i < b->tensor_count; i++) {
        if (b->tensors[i].seen == seen)
            return;
    }
    if (is_small_tensor(seen) && !mf_has_components(seen))
        b->tensors[b->tensor_count++] = (mf_earlier_value){ref, seen};
}

static void collect_earlier_values(mf_builder *b, const mf_answer *known) {
    int calls = b->c->call_count;
    if (!known || calls == 0 || !mf_answer_is_ok(known, b->c))
        return;
    const mf_step *last = &known->steps[calls - 1];
    if (last->output_count > 0 && mf_has_components(last->outputs) &&
        is_small_tensor(last->outputs))
        *(mf_is_sparse(last->outputs) ? &b->sparse : &b->jagged) =
            (mf_earlier_value){output_ref(calls - 1, last->outputs), last->outputs};
    collect_tensor(b, known, calls - 1, 85);
    for (int i = 1; i < MF_MAX_EARLIER_VALUES; i++)
        collect_tensor(b, known, mf_rng_below(b->rng, calls), 60);
    for (int call = calls - 1; call >= 0 && b->number_count < MF_MAX_EARLIER_VALUES; call--) {
        const mf_step *step = &known->steps[call];
        if (step->output_count > 0 && step->outputs[0].kind == MF_OBSERVED_SCALAR)
            b->numbers[b->number_count++] =
                (mf_earlier_value){output_ref(call, step->outputs), step->outputs};
    }
}

// An out= tensor is mostly like the stated result. Some differ, since eager resizes a tensor of any
// other shape, and may cast to another dtype.
static void put_out(mf_builder *b, const char *name, int position) {
    mf_dtype dtype = b->dtype;
    mf_shape shape = {1, {0}};
    if (position < b->result_count) {
        dtype = b->results[position].dtype;
        if (mf_chance(b, 85))
            shape = b->results[position].shape;
    }
    if (mf_chance(b, 6))
        shape = mf_draw_broadcastable(b->rng, &shape);
    else if (mf_chance(b, 12))
        shape = mf_draw_shape(b->rng, 0, 4);
    if (b->casts_to_out && mf_chance(b, 25))
        dtype = mf_draw_dtype(b->maker, mf_categories(mf_category_of(dtype), MF_COMPLEX));
    else if (mf_break_rule(b))
        dtype = mf_draw_dtype(b->maker, MF_ANY);
    mf_put_tensor(b, name, dtype, shape);
}

static void put_flags(mf_builder *b, const mf_parameter *parameter) {
    mf_value list = mf_value_list(b->maker->arena, parameter->type.fixed_length);
    for (int i = 0; i < list.count; i++)
        list.items[i] = mf_value_bool(mf_chance(b, 70));
    mf_put(b, parameter->name, list);
}

// Puts an argument that depends on no other: a flag, a layout, a device, or one that can be left
// out.
static void put_independent(mf_builder *b, const mf_parameter *parameter) {
    const char *name = parameter->name;
    mf_base_type base = parameter->type.base;
    if (base == MF_TYPE_BOOL && parameter->type.is_list)
        put_flags(b, parameter);
    else if (base == MF_TYPE_BOOL && strcmp(name, "pin_memory") != 0)
        mf_put_flag(b, name);
    else if (parameter->type.optional && mf_chance(b, 80))
        mf_leave_out(b, name);
    else if (base == MF_TYPE_BOOL)
        mf_put(b, name, mf_value_bool(false)); // pinning needs an accelerator
    else if (base == MF_TYPE_LAYOUT)
        mf_put(b, name, (mf_value){.kind = MF_VALUE_LAYOUT, .layout = MF_STRIDED});
    else if (base == MF_TYPE_DEVICE)
        mf_put(b, name, (mf_value){.kind = MF_VALUE_DEVICE, .device = {MF_CPU}});
    else
        mf_leave_out(b, name);
}

static bool is_assigned(const mf_builder *b, int argument) {
    return b->assigned >> argument & 1;
}

static bool put_remaining(mf_builder *b) {
    int outs = 0;
    for (int i = 0; i < b->op->schema.argument_count; i++) {
        const mf_parameter *parameter = &b->op->schema.arguments[i];
        if (is_assigned(b, i))
            continue;
        if (parameter->is_out)
            put_out(b, parameter->name, outs++);
        else
            put_independent(b, parameter);
        if (!is_assigned(b, i))
            return false;
    }
    return true;
}

mf_value *mf_add_earlier_call(mf_builder *b, const char *op, mf_value *result) {
    return mf_insert_before_last(b->maker->arena, b->c, op, result);
}

bool mf_build_call(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op,
                   const mf_generator *generator) {
    mf_builder b;
    // `results` is large, and is written before it is read.
    memset(&b, 0, offsetof(mf_builder, results));
    b.op = op;
    b.rng = maker->rng;
    b.dtypes = generator->dtypes;
    b.variant = generator->variant;
    b.in_place = op->form == MF_FORM_IN_PLACE;
    b.maker = maker;
    b.c = c;
    b.first_input = c->input_count;
    int call_count = c->call_count;
    collect_earlier_values(&b, known);
    b.args = mf_case_add_call(maker->arena, c, op)->args;
    b.dtype = mf_pick_dtype(&b, generator->dtypes);
    generator->generate(&b);
    if (put_remaining(&b))
        return true;
    c->call_count = call_count;
    c->input_count = b.first_input;
    return false;
}
