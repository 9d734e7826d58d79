#include "harness/generate/gradients.h"

#include "core/case/autograd.h"
#include "harness/generate/schema/edit.h"

enum { MARKED_PERCENT = 70, FURTHER_OUTPUT_PERCENT = 50, TANGENT_PERCENT = 70, MOST_OUTPUTS = 4 };

bool mf_may_be_differentiable(const mf_op *op) {
    if (op->tags & MF_TAG_NO_AUTOGRAD && !op->usage.differentiated)
        return false;
    bool takes_tensor = false, returns_tensor = false;
    for (int i = 0; i < op->schema.argument_count; i++)
        takes_tensor |= op->schema.arguments[i].type.base == MF_TYPE_TENSOR;
    for (int i = 0; i < op->schema.return_count; i++)
        returns_tensor |= op->schema.returns[i].type.base == MF_TYPE_TENSOR;
    return takes_tensor && returns_tensor && op->form != MF_FORM_OUT && op->form != MF_FORM_IMPURE;
}

static void write_to_clone(const mf_maker *maker, mf_case *c) {
    mf_call call = c->calls[0];
    const mf_op *clone = mf_catalogue_find(call.op->catalogue, "aten.clone.default");
    c->call_count = 0;
    mf_case_add_call(maker->arena, c, clone)->args[0] = call.args[0];
    call.args[0] = mf_value_result(0, MF_WHOLE);
    *mf_case_add_call(maker->arena, c, call.op) = call;
}

typedef struct {
    const mf_case *c;
    const mf_op_usage *usage;
    bool *is_ruled_out;
} candidates;

// If an op's seeds show which arguments and dtypes require grad, its backward need not handle any
// others, so inputs like that are ruled out.
static void rule_out(mf_value *value, int argument, void *context) {
    const candidates *found = context;
    const mf_op_usage *usage = found->usage;
    const mf_dtype_set usual =
        MF_DTYPE_BIT(MF_F16) | MF_DTYPE_BIT(MF_BF16) | MF_DTYPE_BIT(MF_F32) | MF_DTYPE_BIT(MF_F64);
    mf_dtype dtype = found->c->inputs[value->ref.index].dtype;
    bool is_as_seeded =
        usage->differentiated >> argument & 1 && mf_dtype_in(dtype, usual | usage->gradient_dtypes);
    found->is_ruled_out[value->ref.index] |= usage->differentiated && !is_as_seeded;
}

void mf_require_grad(const mf_maker *maker, mf_case *c) {
    candidates found = {c, &c->calls[0].op->usage,
                        MF_NEW_ARRAY(maker->arena, bool, c->input_count)};
    mf_call_visit_refs(&c->calls[0], rule_out, &found);
    mf_input *first = NULL;
    bool is_marked = false;
    for (mf_input *input = c->inputs; input < c->inputs + c->input_count; input++) {
        if (mf_dtypes[input->dtype].category < MF_FLOATING || found.is_ruled_out[input - c->inputs])
            continue;
        first = first ? first : input;
        is_marked |= input->requires_grad = mf_rng_percent(maker->rng, MARKED_PERCENT);
    }
    if (first && !is_marked)
        first->requires_grad = true;
    if (first && c->calls[0].op->form == MF_FORM_IN_PLACE &&
        c->calls[0].args[0].kind == MF_VALUE_REF)
        write_to_clone(maker, c);
}

static mf_value add_tangent(const mf_maker *maker, mf_case *c, const mf_observed *output) {
    mf_input tangent = mf_observed_to_input(output);
    tangent = mf_input_contiguous(tangent.dtype, tangent.rank, tangent.sizes);
    mf_draw_layout(maker->rng, &tangent, false);
    if (mf_rng_percent(maker->rng, 50))
        mf_draw_contents(maker, &tangent);
    return mf_value_input(mf_case_add_input(maker->arena, c, &tangent));
}

void mf_append_grad(const mf_maker *maker, mf_case *c, const mf_answer *known) {
    int forward = c->call_count - 1;
    const mf_step *step = &known->steps[forward];
    mf_value outputs = mf_value_list(maker->arena, MOST_OUTPUTS),
             tangents = mf_value_list(maker->arena, MOST_OUTPUTS),
             inputs = mf_value_list(maker->arena, c->input_count);
    outputs.count = tangents.count = inputs.count = 0;
    for (int i = 0; i < c->input_count; i++) {
        if (c->inputs[i].requires_grad)
            inputs.items[inputs.count++] = mf_value_input(i);
    }
    bool has_tangents = mf_rng_percent(maker->rng, TANGENT_PERCENT);
    for (int i = 0; i < step->output_count && outputs.count < MOST_OUTPUTS; i++) {
        const mf_observed *output = &step->outputs[i];
        if (!output->requires_grad || !mf_can_be_input(maker, output) ||
            (outputs.count > 0 && !mf_rng_percent(maker->rng, FURTHER_OUTPUT_PERCENT)))
            continue;
        outputs.items[outputs.count++] = (mf_value){
            .kind = MF_VALUE_REF, .ref = {false, forward, output->item, output->subitem}};
        if (has_tangents)
            tangents.items[tangents.count++] = add_tangent(maker, c, output);
    }
    if (outputs.count == 0)
        return;
    mf_call *grad = mf_case_add_call(
        maker->arena, c, mf_catalogue_find(c->calls[forward].op->catalogue, MF_GRAD_OP));
    grad->args[MF_GRAD_OUTPUTS] = outputs;
    grad->args[MF_GRAD_INPUTS] = inputs;
    if (has_tangents)
        grad->args[MF_GRAD_TANGENTS] = tangents;
}

void mf_draw_autocast(const mf_maker *maker, mf_case *c) {
    c->has_autocast = true;
    const mf_op_usage *usage = &mf_last_subject(c)->op->usage;
    c->autocast = usage->under_autocast            ? usage->autocast
                  : mf_rng_percent(maker->rng, 80) ? MF_BF16
                                                   : MF_F16;
}
