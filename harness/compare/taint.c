// Tracks storage whose contents no backend is bound to reproduce: uninitialised, random, or written
// through overlap. Values and data-dependent sizes that derive from it are not compared.
#include "harness/compare/comparison.h"

static const char *const uninitialising[] = {
    "empty",     "empty_like",        "empty_strided", "empty_permuted",
    "new_empty", "new_empty_strided", "resize",        "resize_as",
};

static bool makes_arbitrary_contents(const mf_op *op) {
    for (int i = 0; i < MF_COUNT(uninitialising); i++) {
        if (strcmp(op->base, uninitialising[i]) == 0)
            return true;
    }
    return (op->tags & MF_TAG_RANDOM) != 0;
}

bool mf_is_tainted(const mf_comparison *cmp, const mf_observed *tensor) {
    return tensor->storage < cmp->tainted.count && cmp->tainted.items[tensor->storage];
}

bool mf_reads_taint(const mf_comparison *cmp) {
    const mf_step *step = mf_step_of(cmp, MF_SIDE_REAL);
    for (int k = 0; cmp->tainted.count > 0 && k < step->operand_count; k++) {
        if (mf_is_tainted(cmp, step->operands[k].before))
            return true;
    }
    return false;
}

void mf_taint(mf_comparison *cmp, const mf_observed *tensor) {
    if (tensor->storage >= cmp->tainted.count) {
        int count = 2 * tensor->storage + 16;
        bool *items = MF_NEW_ARRAY(cmp->arena, bool, count);
        if (cmp->tainted.items)
            memcpy(items, cmp->tainted.items, sizeof *items * (size_t)cmp->tainted.count);
        cmp->tainted.items = items;
        cmp->tainted.count = count;
    }
    cmp->tainted.items[tensor->storage] = true;
}

// Errs towards yes: each stride must clear everything that the smaller strides reach.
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

static bool is_written_through_overlap(const mf_step *step, const mf_operand *written) {
    const mf_observed *destination = mf_operand_now(written);
    for (int k = 0; k < step->operand_count; k++) {
        if (&step->operands[k] != written &&
            step->operands[k].before->storage == destination->storage)
            return true;
    }
    return may_overlap_itself(destination);
}

static bool is_fresh(const mf_step *step, const mf_observed *output) {
    for (int k = 0; k < step->operand_count; k++) {
        if (step->operands[k].before->storage == output->storage)
            return false;
    }
    return true;
}

void mf_spread_taint(mf_comparison *cmp) {
    const mf_op *op = cmp->c->calls[cmp->call].op;
    const mf_step *step = mf_step_of(cmp, MF_SIDE_REAL);
    bool arbitrary = mf_reads_taint(cmp) || makes_arbitrary_contents(op);
    for (int k = 0; k < step->operand_count; k++) {
        const mf_operand *operand = &step->operands[k];
        bool writes_contents =
            op->schema.arguments[operand->argument].is_written && !(op->tags & MF_TAG_INPLACE_VIEW);
        if (operand->after &&
            (arbitrary || (writes_contents && is_written_through_overlap(step, operand))))
            mf_taint(cmp, operand->after);
    }
    for (int i = 0; arbitrary && i < step->output_count; i++) {
        if (step->outputs[i].kind == MF_OBSERVED_TENSOR && is_fresh(step, &step->outputs[i]))
            mf_taint(cmp, &step->outputs[i]);
    }
}
