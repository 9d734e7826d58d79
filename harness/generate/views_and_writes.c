#include "harness/generate/views_and_writes.h"

#include "harness/generate/call_templates.h"

enum { VIEW_PERCENT = 45, RESTRIDE_PERCENT = 15, NO_WRITE_PERCENT = 50 };

static const mf_call_template views[] = {
    {"aten.unsqueeze.default", 1, {0}},
    {"aten.select.int", 2, {0, -1}},
    {"aten.select.int", 2, {-1, 0}},
    {"aten.slice.Tensor", 2, {-1, 1}},
    {"aten.slice.Tensor", 4, {0, 0, 9, 2}},
    {"aten.transpose.int", 2, {0, -1}},
    {"aten.diagonal.default"},
    {"aten.squeeze.default"},
    {"aten.unfold.default", 3, {-1, 1, 2}},
    {"aten.flatten.using_ints"},
    {"aten.detach.default"},
};

static const mf_call_template writes[] = {
    {"aten.zero_.default"},
    {"aten.fill_.Scalar", 1, {7}},
    {"aten.mul_.Tensor", 1, {2}},
    {"aten.add_.Tensor", 1, {1}},
    {"aten.cumsum_.default", 1, {0}},
    {"aten.tril_.default"},
    {"aten.transpose_.default", 2, {0, -1}},
    {"aten.unsqueeze_.default", 1, {0}},
};

static const mf_call_template reads[] = {
    {"aten.alias.default"},
    {"aten.clone.default"},
    {"aten.add.Tensor", 1, {1}},
    {"aten.sum.default"},
};

static mf_value append(const mf_maker *maker, mf_case *c, const mf_call_template *template,
                       mf_value tensor) {
    const mf_op *op = mf_catalogue_find(c->calls[0].op->catalogue, template->op);
    return mf_append_template(maker->arena, c, op, template, tensor);
}

// Appends a read of the tensor's storage through the strides that eager gave it, so that a compiler
// which changes its layout gets other values.
static void append_restride(const mf_maker *maker, mf_case *c, mf_value tensor,
                            const mf_observed *layout) {
    mf_value sizes = mf_value_list(maker->arena, layout->rank),
             strides = mf_value_list(maker->arena, layout->rank);
    for (int d = 0; d < layout->rank; d++) {
        int64_t size = layout->sizes[d].value;
        sizes.items[d] = mf_value_int(size - (size > 2));
        strides.items[d] = mf_value_int(layout->strides[d].value);
    }
    append(maker, c, &(mf_call_template){"aten.as_strided_copy.default"}, tensor);
    c->calls[c->call_count - 1].args[1] = sizes;
    c->calls[c->call_count - 1].args[2] = strides;
}

void mf_append_views_and_writes(const mf_maker *maker, mf_case *c, const mf_answer *known) {
    mf_rng *rng = maker->rng;
    const mf_step *step = &known->steps[0];
    if (step->operand_count == 0 || step->output_count == 0 || mf_takes_components(step))
        return;
    const mf_operand *operand =
        &step->operands[mf_rng_percent(rng, 70) ? 0 : mf_rng_below(rng, step->operand_count)];
    const mf_observed *output = &step->outputs[mf_rng_below(rng, step->output_count)];
    if (output->kind != MF_OBSERVED_TENSOR)
        return;
    const mf_observed *layouts[] = {mf_operand_now(operand), output};
    const mf_value tensors[] = {
        {.kind = MF_VALUE_REF, .ref = operand->ref},
        {.kind = MF_VALUE_REF, .ref = {false, 0, output->item, output->subitem}}};
    int written = mf_rng_percent(rng, 60), read = mf_rng_percent(rng, 80) ? !written : written;
    // If the call itself writes to the operand, a further write is optional.
    if (!operand->after || !mf_rng_percent(rng, NO_WRITE_PERCENT)) {
        mf_value target = tensors[written];
        if (mf_rng_percent(rng, VIEW_PERCENT))
            target = append(maker, c, &MF_RNG_PICK(rng, views), target);
        append(maker, c, &MF_RNG_PICK(rng, writes), target);
    }
    if (mf_rng_percent(rng, RESTRIDE_PERCENT))
        append_restride(maker, c, tensors[read], layouts[read]);
    else
        append(maker, c, &MF_RNG_PICK(rng, reads), tensors[read]);
}
