// Tracks storage whose contents no backend is bound to reproduce: uninitialised, random, or written
// through overlap. Values and data-dependent sizes that derive from it are not compared.
#include "harness/check/compare/comparison.h"

// Those that leave memory uninitialised, and the random ones that PyTorch does not tag.
static const char *const arbitrary_ops[] = {
    "empty",  "empty_like", "empty_strided",   "empty_permuted", "new_empty", "new_empty_strided",
    "resize", "resize_as",  "inductor_random", "inductor_seeds",
};

static bool makes_arbitrary_contents(const mf_op *op) {
    // This one has the tag for its dropout, which the CPU refuses.
    if (op->tags & MF_TAG_RANDOM)
        return strcmp(op->base, "_scaled_dot_product_flash_attention_for_cpu") != 0;
    for (int i = 0; i < MF_COUNT(arbitrary_ops); i++) {
        if (op->base[0] == arbitrary_ops[i][0] && strcmp(op->base, arbitrary_ops[i]) == 0)
            return true;
    }
    return false;
}

// PyTorch leaves open which of equal elements comes first, and the order of an unsorted top k.
static bool has_arbitrary_order(const mf_call *call, int output) {
    if (call->op->schema.return_count != 2)
        return false;
    bool is_topk = strcmp(call->op->base, "topk") == 0;
    if (!is_topk && strcmp(call->op->base, "sort") != 0)
        return false;
    int at = mf_schema_find(&call->op->schema, is_topk ? "sorted" : "stable");
    mf_value flag = at < 0 ? mf_value_none() : call->args[at];
    bool is_set =
        flag.kind == MF_VALUE_BOOL ? flag.boolean : is_topk && flag.kind == MF_VALUE_OMITTED;
    return is_topk ? output == 1 || !is_set : output == 1 && !is_set;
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

static bool is_fresh(const mf_step *step, const mf_observed *output) {
    for (int k = 0; k < step->operand_count; k++) {
        if (step->operands[k].before->storage == output->storage)
            return false;
    }
    return true;
}

static bool writes_contents(const mf_op *op, const mf_operand *operand) {
    const mf_parameter *parameter = &op->schema.arguments[operand->argument];
    return parameter->is_written
               ? !(op->tags & MF_TAG_INPLACE_VIEW)
               : operand->bytes_changed && mf_may_write_undeclared(op, parameter->name);
}

bool mf_writes_through_overlap(const mf_op *op, const mf_step *step) {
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
    bool arbitrary =
        mf_reads_taint(cmp) || makes_arbitrary_contents(op) || mf_writes_through_overlap(op, step);
    for (int k = 0; arbitrary && k < step->operand_count; k++) {
        if (step->operands[k].after || writes_contents(op, &step->operands[k]))
            mf_taint(cmp, mf_operand_now(&step->operands[k]));
    }
    for (int i = 0; i < step->output_count; i++) {
        const mf_observed *output = &step->outputs[i];
        if (output->kind == MF_OBSERVED_TENSOR &&
            (arbitrary ? is_fresh(step, output)
                       : step->output_count == 2 && has_arbitrary_order(call, i)))
            mf_taint(cmp, output);
    }
}
