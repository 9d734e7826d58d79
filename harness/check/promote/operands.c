#include "harness/check/promote/operands.h"

static const mf_observed *seen_as(const mf_promotion *p, mf_ref ref) {
    const mf_step *step = &p->known->steps[p->index];
    for (int k = 0; k < step->operand_count; k++) {
        if (mf_ref_equal(step->operands[k].ref, ref))
            return step->operands[k].before;
    }
    return mf_answer_lookup(p->known, ref, p->index);
}

// Returns false for an operand whose promotion is not known here.
static bool add_operand(mf_promotion *p, const mf_value *original, mf_value *value,
                        bool is_shared) {
    if (original->kind <= MF_VALUE_NONE)
        return true;
    const mf_observed *seen = original->kind == MF_VALUE_REF ? seen_as(p, original->ref) : NULL;
    const mf_value *number = seen && seen->kind == MF_OBSERVED_SCALAR ? &seen->scalar : original;
    mf_promoted_operand *added = &p->operands[p->operand_count++];
    if (seen && seen->kind == MF_OBSERVED_TENSOR)
        *added = (mf_promoted_operand){value, seen, seen->dtype, is_shared};
    else if (mf_value_is_number(number))
        *added = (mf_promoted_operand){
            value, NULL, mf_dtype_of_number(mf_value_to_scalar(number).category), is_shared};
    else
        return false;
    return mf_dtype_in(added->dtype, MF_SET_BUILTIN);
}

bool mf_gather_operands(mf_promotion *p, mf_arena *arena, int item) {
    int first = p->rule->flags & MF_SKIPS_FIRST ? 1 : 0;
    const mf_value *originals = p->original->args;
    int most = item == MF_WHOLE && originals[0].kind == MF_VALUE_LIST ? originals[0].count : 0;
    p->operands = MF_NEW_ARRAY(arena, mf_promoted_operand, most + p->rule->operand_count);
    p->operand_count = 0;
    bool known = true;
    for (int a = first; a < first + p->rule->operand_count; a++) {
        if (originals[a].kind != MF_VALUE_LIST) {
            known &= add_operand(p, &originals[a], &p->args[a], item != MF_WHOLE);
            continue;
        }
        int end = item == MF_WHOLE ? most : item + 1;
        for (int i = item == MF_WHOLE ? 0 : item; i < end && i < originals[a].count; i++)
            known &= add_operand(p, &originals[a].items[i], &p->args[a].items[i], false);
    }
    // A copy converts a number without a range check, and no explicit cast of a number does the
    // same. So such a call stays as it is.
    for (int i = 0; known && p->rule->kind == MF_PROMOTES_TO_FIRST && i < p->operand_count; i++)
        known = p->operands[i].tensor != NULL;
    return known && p->operand_count > 0;
}

const mf_value *mf_given_argument(const mf_promotion *p, const char *name) {
    int index = mf_schema_find(&p->original->op->schema, name);
    return index >= 0 && p->original->args[index].kind > MF_VALUE_NONE ? &p->original->args[index]
                                                                       : NULL;
}

int mf_destination_index(const mf_op *op) {
    return op->form == MF_FORM_IN_PLACE ? 0
           : op->form == MF_FORM_OUT    ? op->schema.argument_count - 1
                                        : -1;
}

const mf_observed *mf_seen_destination(const mf_promotion *p) {
    int index = mf_destination_index(p->original->op);
    const mf_value *value = index >= 0 ? &p->original->args[index] : NULL;
    return value && value->kind == MF_VALUE_REF ? seen_as(p, value->ref) : NULL;
}

mf_dtype mf_promoted_dtype(const mf_promotion *p) {
    if (p->rule->kind == MF_PROMOTES_TO_FIRST)
        return p->operands[0].dtype;
    if (p->rule->flags & MF_OBEYS_DTYPE) {
        const mf_value *stated = mf_given_argument(p, "dtype");
        const mf_observed *out = mf_seen_destination(p);
        // A dtype may also be written as its enum value. Only the backend decodes that, so its
        // result tells.
        if (stated)
            return stated->kind == MF_VALUE_DTYPE ? stated->dtype
                                                  : p->known->steps[p->index].outputs[0].dtype;
        if (out)
            return out->dtype;
    }
    mf_dtype_tally tally = {0};
    for (int i = 0; i < p->operand_count; i++) {
        const mf_promoted_operand *each = &p->operands[i];
        if (!each->tensor)
            mf_tally_dtype(&tally, MF_PRIORITY_NUMBER,
                           p->rule->flags & MF_READS_REAL_PART ? mf_dtypes[each->dtype].component
                                                               : each->dtype);
        else if (each->tensor->rank == 0 && !(p->rule->flags & MF_IGNORES_RANKS))
            mf_tally_dtype(&tally, MF_PRIORITY_ZERO_DIM, each->dtype);
        else
            mf_tally_dtype(&tally, MF_PRIORITY_TENSOR, each->dtype);
    }
    // A division with a rounding mode does not promote integers to floats.
    bool rounds = p->rule->kind == MF_PROMOTES_INT_TO_FLOAT && p->operand_count == 2 &&
                  mf_given_argument(p, "rounding_mode");
    return mf_common_dtype(&tally, rounds ? MF_PROMOTES_TO_COMMON : p->rule->kind);
}

static bool is_single(const mf_observed *tensor) {
    for (int d = 0; tensor && d < tensor->rank; d++) {
        if (!mf_size_same(tensor->sizes[d], mf_int(1)))
            return false;
    }
    return true;
}

bool mf_widens(const mf_promotion *p, mf_dtype common) {
    if (p->rule->flags & MF_WIDENS_OPERAND)
        return mf_dtype_in(common, MF_SET_HALVES) && p->operands[0].dtype != common;
    return p->rule->flags & MF_WIDENS_SCALAR && mf_dtype_in(common, MF_SET_HALVES) &&
           p->operand_count == 2 && p->operands[1].dtype != common &&
           is_single(p->operands[1].tensor);
}

bool mf_has_mistyped_number(const mf_promotion *p, mf_dtype dtype) {
    for (int i = 0; i < p->operand_count; i++) {
        if (!p->operands[i].tensor && p->operands[i].dtype != dtype)
            return !(p->rule->flags & MF_KEEPS_NUMBERS);
    }
    return false;
}

// Some `out=` overloads for numbers allow an overlap that those for tensors refuse.
static bool may_overlap(const mf_promotion *p, const mf_observed *out) {
    bool overlaps = false;
    for (int i = 0; i < p->operand_count; i++)
        overlaps |= p->operands[i].tensor && p->operands[i].tensor->storage == out->storage;
    for (int d = 0; d < out->rank; d++)
        overlaps |= mf_size_same(out->strides[d], mf_int(0));
    return overlaps;
}

bool mf_needs_write_back(const mf_promotion *p, mf_dtype common, mf_dtype compute) {
    const mf_observed *destination = mf_seen_destination(p);
    if (!destination)
        return false;
    if (destination->dtype != mf_promoted_result(p->rule, common) || compute != common)
        return true;
    if (p->original->op->form == MF_FORM_IN_PLACE)
        return destination->dtype != common;
    return mf_has_mistyped_number(p, compute) && may_overlap(p, destination);
}
