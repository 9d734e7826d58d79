// Casts each call's operands to the dtype in which it computes, and its result to the one it gives.
#include "harness/promote/promote.h"

#include <math.h>

#include "harness/promote/rules.h"

typedef struct {
    const mf_promotion_rule *rule; // NULL for an op that is left alone
    const mf_op *next;             // the overloads of one base op form a ring
} op_facts;

struct mf_promoter {
    op_facts *facts; // by op index
    int op_count;
    const mf_op *to_copy, *scalar_tensor, *copy, *resize_as;
};

const mf_promoter *mf_promoter_new(mf_arena *arena, const mf_catalogue *catalogue) {
    mf_promoter *p = MF_NEW(arena, mf_promoter);
    *p = (mf_promoter){MF_NEW_ARRAY(arena, op_facts, catalogue->count),
                       catalogue->count,
                       mf_catalogue_find(catalogue, "aten._to_copy.default"),
                       mf_catalogue_find(catalogue, "aten.scalar_tensor.default"),
                       mf_catalogue_find(catalogue, "aten.copy_.default"),
                       mf_catalogue_find(catalogue, "aten.resize_as_.default")};
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        p->facts[i] = (op_facts){mf_promotion_rule_of(op), op};
        for (int j = i - 1; p->facts[i].rule && j >= 0; j--) {
            if (p->facts[j].rule == p->facts[i].rule &&
                !strcmp(catalogue->items[j]->base, op->base)) {
                p->facts[i].next = p->facts[j].next;
                p->facts[j].next = op;
                break;
            }
        }
    }
    return p;
}

typedef struct {
    mf_value *value;           // among the new call's arguments
    const mf_observed *tensor; // NULL for a number
    mf_dtype dtype;
    bool is_fixed; // other items of a list use it too
} operand;

typedef struct {
    const mf_promoter *promoter;
    mf_arena *arena;
    const mf_answer *known;
    mf_case *result;
    int *moved;

    // The call at hand. Its arguments are a copy, with refs into `result`.
    int index;
    const mf_call *original;
    const mf_promotion_rule *rule;
    mf_value *args;
    operand *operands;
    int operand_count;
} rewriter;

static mf_value last_result(const rewriter *r) {
    return mf_value_result(r->result->call_count - 1, MF_WHOLE);
}

static mf_value add_unary(rewriter *r, const mf_op *op, mf_value value, mf_dtype dtype) {
    mf_value *args = mf_case_add_call(r->arena, r->result, op)->args;
    args[0] = value;
    args[1] = mf_value_dtype(dtype);
    return last_result(r);
}

static mf_value add_binary(rewriter *r, const mf_op *op, mf_value first, mf_value second) {
    mf_value *args = mf_case_add_call(r->arena, r->result, op)->args;
    args[0] = first;
    args[1] = second;
    return last_result(r);
}

static mf_value add_cast(rewriter *r, mf_value tensor, mf_dtype from, mf_dtype to) {
    return from == to ? tensor : add_unary(r, r->promoter->to_copy, tensor, to);
}

// scalar_tensor refuses a number that the dtype cannot hold, where promotion wraps or overflows.
static mf_value add_number(rewriter *r, const operand *number, mf_dtype dtype) {
    static const mf_dtype widest[] = {MF_B8, MF_I64, MF_F64, MF_C128};
    mf_dtype held = widest[mf_dtypes[number->dtype].category];
    if (number->value->kind != MF_VALUE_REF) {
        mf_scalar scalar = mf_value_to_scalar(number->value);
        double real = mf_scalar_to_real(scalar), limit = mf_dtypes[dtype].largest;
        bool fits_sign = real >= 0 || mf_dtypes[dtype].is_signed;
        if ((fits_sign && fmax(fabs(real), fabs(scalar.imaginary)) <= limit) || !isfinite(real))
            held = dtype;
    }
    return add_cast(r, add_unary(r, r->promoter->scalar_tensor, *number->value, held), held, dtype);
}

static const mf_observed *seen_as(const rewriter *r, mf_ref ref) {
    const mf_step *step = &r->known->steps[r->index];
    for (int k = 0; k < step->operand_count; k++) {
        if (mf_ref_equal(step->operands[k].ref, ref))
            return step->operands[k].before;
    }
    return mf_answer_lookup(r->known, ref, r->index);
}

// False for an operand whose promotion is not known here.
static bool add_operand(rewriter *r, const mf_value *original, mf_value *value, bool is_fixed) {
    if (original->kind <= MF_VALUE_NONE)
        return true;
    const mf_observed *seen = original->kind == MF_VALUE_REF ? seen_as(r, original->ref) : NULL;
    const mf_value *number = seen && seen->kind == MF_OBSERVED_SCALAR ? &seen->scalar : original;
    operand *added = &r->operands[r->operand_count++];
    if (seen && seen->kind == MF_OBSERVED_TENSOR)
        *added = (operand){value, seen, seen->dtype, is_fixed};
    else if (mf_value_is_number(number))
        *added = (operand){value, NULL, mf_dtype_of_number(mf_value_to_scalar(number).category),
                           is_fixed};
    else
        return false;
    return mf_dtype_in(added->dtype, MF_SET_BUILTIN);
}

// Gathers the operands that promote together: those at `item` of each list, or all for MF_WHOLE.
static bool gather_operands(rewriter *r, int item) {
    int first = r->rule->flags & MF_SKIPS_FIRST ? 1 : 0;
    const mf_value *originals = r->original->args;
    int most = item == MF_WHOLE && originals[0].kind == MF_VALUE_LIST ? originals[0].count : 0;
    r->operands = MF_NEW_ARRAY(r->arena, operand, most + r->rule->operand_count);
    r->operand_count = 0;
    bool known = true;
    for (int a = first; a < first + r->rule->operand_count; a++) {
        if (originals[a].kind != MF_VALUE_LIST) {
            known &= add_operand(r, &originals[a], &r->args[a], item != MF_WHOLE);
            continue;
        }
        int end = item == MF_WHOLE ? most : item + 1;
        for (int i = item == MF_WHOLE ? 0 : item; i < end && i < originals[a].count; i++)
            known &= add_operand(r, &originals[a].items[i], &r->args[a].items[i], false);
    }
    return known && r->operand_count > 0;
}

static const mf_value *original_argument(const rewriter *r, const char *name) {
    int index = mf_schema_find(&r->original->op->schema, name);
    return index >= 0 && r->original->args[index].kind > MF_VALUE_NONE ? &r->original->args[index]
                                                                       : NULL;
}

// The argument that the call writes its result to, or -1.
static int destination_of(const mf_op *op) {
    return op->form == MF_FORM_IN_PLACE ? 0
           : op->form == MF_FORM_OUT    ? op->schema.argument_count - 1
                                        : -1;
}

static const mf_observed *seen_destination(const rewriter *r) {
    int index = destination_of(r->original->op);
    const mf_value *value = index >= 0 ? &r->original->args[index] : NULL;
    return value && value->kind == MF_VALUE_REF ? seen_as(r, value->ref) : NULL;
}

static mf_dtype common_dtype(const rewriter *r) {
    if (r->rule->kind == MF_PROMOTES_TO_FIRST)
        return r->operands[0].dtype;
    if (r->rule->flags & MF_OBEYS_DTYPE) {
        const mf_value *stated = original_argument(r, "dtype");
        const mf_observed *out = seen_destination(r);
        // A dtype may also be written as its number, which only the backend reads.
        if (stated)
            return stated->kind == MF_VALUE_DTYPE ? stated->dtype
                                                  : r->known->steps[r->index].outputs[0].dtype;
        if (out)
            return out->dtype;
    }
    mf_dtype_tally tally = {0};
    for (int i = 0; i < r->operand_count; i++) {
        const operand *each = &r->operands[i];
        if (!each->tensor)
            mf_tally_dtype(&tally, MF_A_NUMBER,
                           r->rule->flags & MF_READS_REAL_PART ? mf_dtypes[each->dtype].component
                                                               : each->dtype);
        else if (each->tensor->rank == 0 && !(r->rule->flags & MF_IGNORES_RANKS))
            mf_tally_dtype(&tally, MF_A_ZERO_DIM, each->dtype);
        else
            mf_tally_dtype(&tally, MF_A_TENSOR, each->dtype);
    }
    // A division that rounds keeps integers.
    bool rounds = r->rule->kind == MF_PROMOTES_INT_TO_FLOAT && r->operand_count == 2 &&
                  original_argument(r, "rounding_mode");
    return mf_common_dtype(&tally, rounds ? MF_PROMOTES_TO_COMMON : r->rule->kind);
}

static bool is_single(const mf_observed *tensor) {
    for (int d = 0; tensor && d < tensor->rank; d++) {
        if (!mf_size_same(tensor->sizes[d], mf_int(1)) &&
            !mf_size_same(tensor->strides[d], mf_int(0)))
            return false;
    }
    return true;
}

// Whether an operand reaches the kernel without being rounded to the common dtype.
static bool widens(const rewriter *r, mf_dtype common) {
    if (r->rule->flags & MF_WIDENS_OPERAND)
        return mf_dtype_in(common, MF_SET_HALVES) && r->operands[0].dtype != common;
    return r->rule->flags & MF_WIDENS_SCALAR && mf_dtype_in(common, MF_SET_HALVES) &&
           r->operand_count == 2 && r->operands[1].dtype != common &&
           is_single(r->operands[1].tensor);
}

static int count_inputs(const mf_op *op) {
    return op->schema.argument_count - (op->form == MF_FORM_OUT);
}

static bool takes_same_call(const rewriter *r, const mf_op *op, bool all_tensors) {
    const mf_op *original = r->original->op;
    int first = r->rule->flags & MF_SKIPS_FIRST ? 1 : 0;
    bool same = count_inputs(op) == count_inputs(original);
    for (int a = 0; same && a < count_inputs(op); a++) {
        const mf_parameter *want = &original->schema.arguments[a], *have = &op->schema.arguments[a];
        bool is_operand = a >= first && a < first + r->rule->operand_count;
        same = have->type.base == (is_operand && all_tensors ? MF_TYPE_TENSOR : want->type.base) &&
               (is_operand || strcmp(have->name, want->name) == 0);
    }
    return same;
}

// The overload of the given form that takes the same arguments, or tensors for the operands.
static const mf_op *find_overload(const rewriter *r, mf_op_form form, bool all_tensors) {
    const mf_op *op = r->original->op;
    do {
        if (op->form == form && takes_same_call(r, op, all_tensors))
            return op;
        op = r->promoter->facts[op->index].next;
    } while (op != r->original->op);
    return NULL;
}

static bool has_mistyped_number(const rewriter *r, mf_dtype dtype) {
    for (int i = 0; i < r->operand_count; i++) {
        if (!r->operands[i].tensor && r->operands[i].dtype != dtype)
            return !(r->rule->flags & MF_KEEPS_NUMBERS);
    }
    return false;
}

// Operands are rounded to `common` and then widened to `compute`, but for one that skips `common`.
static void cast_operands(rewriter *r, mf_dtype common, mf_dtype compute, bool numbers_too) {
    for (int i = 0; i < r->operand_count; i++) {
        const operand *each = &r->operands[i];
        mf_dtype first = i == r->operand_count - 1 ? compute : common; // only the last one widens
        if (each->is_fixed || (!each->tensor && !numbers_too))
            continue;
        mf_value value = each->tensor ? add_cast(r, *each->value, each->dtype, first)
                                      : add_number(r, each, first);
        *each->value = add_cast(r, value, first, compute);
    }
}

static void add_call(rewriter *r, const mf_op *op) {
    mf_call *call = mf_case_add_call(r->arena, r->result, op);
    memcpy(call->args, r->args, sizeof *call->args * (size_t)call->arg_count);
}

static bool same_sizes(const mf_observed *a, const mf_observed *b) {
    bool same = a->rank == b->rank;
    for (int d = 0; same && d < a->rank; d++)
        same = mf_size_same(a->sizes[d], b->sizes[d]);
    return same;
}

// Casts the last result, and copies it to the call's destination.
static void write_back(rewriter *r, mf_value destination, mf_dtype result) {
    const mf_observed *before = seen_destination(r);
    mf_value value = add_cast(r, last_result(r), result, before->dtype);
    if (!same_sizes(before, &r->known->steps[r->index].outputs[0]))
        add_binary(r, r->promoter->resize_as, destination, value);
    add_binary(r, r->promoter->copy, destination, value);
}

// Some `out=` overloads for numbers allow an overlap that those for tensors refuse.
static bool may_overlap(const rewriter *r, const mf_observed *out) {
    bool overlaps = false;
    for (int i = 0; i < r->operand_count; i++)
        overlaps |= r->operands[i].tensor && r->operands[i].tensor->storage == out->storage;
    for (int d = 0; d < out->rank; d++)
        overlaps |= mf_size_same(out->strides[d], mf_int(0));
    return overlaps;
}

// Whether the result must be computed apart, and then copied to the call's destination.
static bool needs_write_back(const rewriter *r, mf_dtype common, mf_dtype compute) {
    const mf_observed *destination = seen_destination(r);
    if (!destination)
        return false;
    if (destination->dtype != mf_promoted_result(r->rule, common) || compute != common)
        return true;
    if (r->original->op->form == MF_FORM_IN_PLACE)
        return destination->dtype != common;
    return has_mistyped_number(r, compute) && may_overlap(r, destination);
}

// False, with nothing added, if the call is to stay as it is.
static bool promote_call(rewriter *r) {
    if (!gather_operands(r, MF_WHOLE))
        return false;
    const mf_op *original = r->original->op;
    mf_dtype common = common_dtype(r), compute = widens(r, common) ? MF_F32 : common;
    bool writes_back = needs_write_back(r, common, compute);
    mf_op_form form = writes_back ? MF_FORM_FUNCTIONAL : original->form;
    const mf_op *for_tensors =
        has_mistyped_number(r, compute) ? find_overload(r, form, true) : NULL;
    const mf_op *op = for_tensors ? for_tensors : find_overload(r, form, false);
    if (!op)
        return false;
    mf_value target = writes_back ? r->args[destination_of(original)] : mf_value_none();
    cast_operands(r, common, compute, for_tensors != NULL);
    if (compute != common && original_argument(r, "dtype"))
        r->args[mf_schema_find(&original->schema, "dtype")] = mf_value_dtype(compute);
    add_call(r, op);
    if (compute != common)
        add_cast(r, last_result(r), compute, common);
    if (writes_back)
        write_back(r, target, mf_promoted_result(r->rule, common));
    return true;
}

// A list op has no way to cast one item's result back, so such items stay as they are.
static void promote_items(rewriter *r) {
    const mf_value *list = &r->original->args[0];
    for (int item = 0; list->kind == MF_VALUE_LIST && item < list->count; item++) {
        if (!gather_operands(r, item))
            continue;
        mf_dtype common = common_dtype(r);
        bool is_written = r->original->op->form == MF_FORM_IN_PLACE;
        bool loses_precision = widens(r, common) && r->operands[1].tensor;
        if (!loses_precision && (!is_written || r->operands[0].dtype == common))
            cast_operands(r, common, common, false);
    }
}

static void move_ref(mf_value *value, int argument, void *moved) {
    (void)argument;
    if (!value->ref.is_input)
        value->ref.index = ((const int *)moved)[value->ref.index];
}

static bool has_jagged_operand(const mf_step *step) {
    for (int k = 0; k < step->operand_count; k++) {
        if (step->operands[k].before->ragged_dim > 0)
            return true;
    }
    return false;
}

static void rewrite_call(rewriter *r) {
    mf_call call = *r->original;
    call.args = r->args = MF_NEW_ARRAY(r->arena, mf_value, call.arg_count);
    for (int a = 0; a < call.arg_count; a++)
        call.args[a] = mf_value_clone(r->arena, &r->original->args[a]);
    mf_call_visit_refs(&call, move_ref, r->moved);

    bool accepted = r->index < r->known->step_count && r->known->steps[r->index].status == MF_OK;
    bool has_facts = accepted && !has_jagged_operand(&r->known->steps[r->index]) && call.op &&
                     call.op->index < r->promoter->op_count;
    r->rule = has_facts ? r->promoter->facts[call.op->index].rule : NULL;
    if (r->rule && r->rule->flags & MF_WORKS_ON_LISTS)
        promote_items(r);
    mf_case *c = r->result;
    if (r->rule && !(r->rule->flags & MF_WORKS_ON_LISTS) && promote_call(r)) {
        const mf_call *last = &c->calls[c->call_count - 1];
        call.op = last->op;
        call.args = last->args;
        call.arg_count = last->arg_count;
    } else {
        c->calls =
            mf_arena_grow(r->arena, c->calls, c->call_count++, &c->call_capacity, sizeof call);
    }
    // The last call takes over the name and the annotations.
    c->calls[c->call_count - 1] = call;
}

mf_promoted mf_promote(const mf_promoter *promoter, mf_arena *arena, const mf_case *c,
                       const mf_answer *known) {
    rewriter r = {promoter, arena, known, mf_arena_copy(arena, c, sizeof *c),
                  MF_NEW_ARRAY(arena, int, c->call_count)};
    r.result->calls = NULL;
    r.result->call_count = r.result->call_capacity = 0;
    r.result->input_capacity = c->input_count;
    for (; r.index < c->call_count; r.index++) {
        r.original = &c->calls[r.index];
        rewrite_call(&r);
        r.moved[r.index] = r.result->call_count - 1;
    }
    if (c->last_pick && !c->last_pick->is_input) {
        mf_ref *pick = mf_arena_copy(arena, c->last_pick, sizeof *pick);
        pick->index = r.moved[pick->index];
        r.result->last_pick = pick;
    }
    return (mf_promoted){r.result, r.moved, r.result->call_count > c->call_count};
}
