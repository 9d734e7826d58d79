// Tracks tainted storage, whose contents no backend is bound to reproduce: they are uninitialised,
// random, or written through overlap. Values and data-dependent sizes that derive from it are not
// compared.
#include "harness/check/compare/comparison.h"

bool mf_makes_arbitrary_contents(const mf_op *op) {
    return op->facts.flags & MF_FACT_ARBITRARY_CONTENTS ||
           (op->tags & MF_TAG_RANDOM && !(op->facts.flags & MF_FACT_DETERMINISTIC));
}

// Whether the call has this flag, and it is true as given or by default.
static bool is_flag_set(const mf_call *call, const char *name) {
    int index = mf_schema_find(&call->op->schema, name);
    if (index < 0)
        return false;
    const mf_value *flag = &call->args[index];
    if (flag->kind == MF_VALUE_OMITTED)
        flag = &call->op->schema.arguments[index].default_value;
    return flag->kind == MF_VALUE_BOOL && flag->boolean;
}

// PyTorch leaves open which of equal elements comes first, and the order of an unsorted top k.
// Output 0 of such a call holds the values, and output 1 their indices.
static bool has_arbitrary_order(const mf_call *call, int output) {
    uint32_t facts = call->op->facts.flags;
    return (facts & MF_FACT_ARBITRARY_ORDER && !is_flag_set(call, "sorted")) ||
           (facts & MF_FACT_ARBITRARY_TIES && output == 1 && !is_flag_set(call, "stable"));
}

static mf_taint_level level_of(const mf_comparison *cmp, const mf_observed *tensor) {
    return tensor->storage < cmp->tainted.count ? cmp->tainted.items[tensor->storage]
                                                : MF_UNTAINTED;
}

bool mf_is_tainted(const mf_comparison *cmp, const mf_observed *tensor) {
    return level_of(cmp, tensor) != MF_UNTAINTED;
}

// A gradient may depend on any output of its forward call, such as the indices of a sort. It does
// not depend on how that call's outputs were rounded, any more than they depend on each other.
static mf_taint_level level_read(const mf_comparison *cmp) {
    const mf_step *step = mf_step_of(cmp, MF_SIDE_REAL),
                  *forward = &cmp->real->steps[mf_subject_of(cmp->c, cmp->call)];
    mf_taint_level level = MF_UNTAINTED;
    for (int k = 0; cmp->tainted.count > 0 && k < step->operand_count; k++)
        level = (mf_taint_level)mf_max(level, level_of(cmp, step->operands[k].before));
    if (forward == step)
        return level;
    for (int i = 0; i < forward->output_count; i++)
        level = (mf_taint_level)mf_max(level, level_of(cmp, &forward->outputs[i]));
    return level == MF_ARBITRARY ? level : MF_UNTAINTED;
}

bool mf_reads_taint(const mf_comparison *cmp) {
    return level_read(cmp) != MF_UNTAINTED;
}

void mf_taint(mf_comparison *cmp, const mf_observed *tensor, mf_taint_level level) {
    if (tensor->storage >= cmp->tainted.count) {
        int count = 2 * tensor->storage + 16;
        unsigned char *items = MF_NEW_ARRAY(cmp->arena, unsigned char, count);
        if (cmp->tainted.items)
            memcpy(items, cmp->tainted.items, sizeof *items * (size_t)cmp->tainted.count);
        cmp->tainted.items = items;
        cmp->tainted.count = count;
    }
    cmp->tainted.items[tensor->storage] = (unsigned char)mf_max(level, level_of(cmp, tensor));
}

// This may say yes for a tensor that does not overlap. It says no only if each stride exceeds the
// furthest offset that the smaller strides reach.
static bool may_overlap_itself(const mf_observed *tensor) {
    if (mf_observed_numel(tensor) == 0)
        return false;
    for (int d = 0; d < tensor->rank; d++) {
        int64_t reach = 0, stride = tensor->strides[d].value;
        for (int inner = 0; inner < tensor->rank; inner++) {
            if (inner != d && tensor->strides[inner].value <= stride)
                reach += (tensor->sizes[inner].value - 1) * tensor->strides[inner].value;
        }
        if (tensor->sizes[d].value > 1 && stride <= reach)
            return true;
    }
    return false;
}

static bool is_written_through_overlap(const mf_op *op, const mf_step *step,
                                       const mf_operand *written) {
    const mf_observed *destination = mf_operand_now(written);
    for (int k = 0; k < step->operand_count; k++) {
        const mf_observed *other = step->operands[k].before;
        // A pointwise op reads each element just before it writes that same element.
        bool is_harmless =
            (op->tags & MF_TAG_POINTWISE) && mf_observed_same_metadata(other, destination);
        if (&step->operands[k] != written && other->storage == destination->storage && !is_harmless)
            return true;
    }
    return may_overlap_itself(destination);
}

static bool writes_contents(const mf_op *op, const mf_operand *operand) {
    const mf_parameter *parameter = &op->schema.arguments[operand->argument];
    return parameter->is_written
               ? !(op->tags & MF_TAG_INPLACE_VIEW)
               : operand->bytes_changed && mf_may_write_undeclared(op, parameter->name);
}

static bool may_clone_overlap(const mf_observed *self) {
    for (int d = 0; d < self->rank; d++) {
        if (self->sizes[d].value > 1 && self->strides[d].value == 0)
            return false;
    }
    return may_overlap_itself(self);
}

bool mf_writes_through_overlap(const mf_op *op, const mf_step *step) {
    if (op->facts.flags & MF_FACT_WRITES_TO_CLONE && step->operand_count > 0 &&
        step->operands[0].argument == 0 && may_clone_overlap(step->operands[0].before))
        return true;
    for (int k = 0; k < step->operand_count; k++) {
        if (writes_contents(op, &step->operands[k]) &&
            is_written_through_overlap(op, step, &step->operands[k]))
            return true;
    }
    return false;
}

void mf_spread_taint(mf_comparison *cmp) {
    const mf_call *call = &cmp->c->calls[cmp->call];
    const mf_op *op = call->op;
    const mf_step *step = mf_step_of(cmp, MF_SIDE_REAL);
    bool arbitrary = mf_reads_taint(cmp) || mf_makes_arbitrary_contents(op) ||
                     mf_writes_through_overlap(op, step);
    for (int k = 0; arbitrary && k < step->operand_count; k++) {
        if (step->operands[k].after || writes_contents(op, &step->operands[k]))
            mf_taint(cmp, mf_operand_now(&step->operands[k]), MF_ARBITRARY);
    }
    for (int i = 0; i < step->output_count; i++) {
        const mf_observed *output = &step->outputs[i];
        if (output->kind == MF_OBSERVED_TENSOR &&
            (arbitrary ? !mf_operand_sharing(step, output)
                       : step->output_count == 2 && has_arbitrary_order(call, i)))
            mf_taint(cmp, output, MF_ARBITRARY);
    }
}
