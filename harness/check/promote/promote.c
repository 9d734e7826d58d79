// Casts each call's operands to the dtype in which it computes, and its result to the one it gives.
#include "harness/check/promote/promote.h"

#include <math.h>

#include "harness/check/promote/operands.h"

typedef struct {
    const mf_promotion_rule *rule; // NULL for an op that is left alone
    const mf_op *next;             // in a circular list of the overloads of one base op
} op_entry;

struct mf_promoter {
    op_entry *entries; // by op index
    int op_count;
    const mf_op *to_copy, *scalar_tensor, *copy, *resize_as;
};

const mf_promoter *mf_promoter_new(mf_arena *arena, const mf_catalogue *catalogue) {
    mf_promoter *p = MF_NEW(arena, mf_promoter);
    *p = (mf_promoter){MF_NEW_ARRAY(arena, op_entry, catalogue->count),
                       catalogue->count,
                       mf_catalogue_find(catalogue, "aten._to_copy.default"),
                       mf_catalogue_find(catalogue, "aten.scalar_tensor.default"),
                       mf_catalogue_find(catalogue, "aten.copy_.default"),
                       mf_catalogue_find(catalogue, "aten.resize_as_.default")};
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        p->entries[i] = (op_entry){mf_promotion_rule_of(op), op};
        for (int j = i - 1; p->entries[i].rule && j >= 0; j--) {
            if (p->entries[j].rule == p->entries[i].rule &&
                !strcmp(catalogue->items[j]->base, op->base)) {
                p->entries[i].next = p->entries[j].next;
                p->entries[j].next = op;
                break;
            }
        }
    }
    return p;
}

typedef struct {
    const mf_promoter *promoter;
    mf_arena *arena;
    mf_case *result;
    int *moved;        // for each original call so far, the new call that gives its result
    mf_promotion call; // the one being rewritten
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

// `scalar_tensor` refuses a number that the dtype cannot hold, whereas promotion wraps or
// overflows. So such a number is made in the widest dtype of its category, and then cast.
static mf_value add_number(rewriter *r, const mf_promoted_operand *number, mf_dtype dtype) {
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

static int count_inputs(const mf_op *op) {
    return op->schema.argument_count - (op->form == MF_FORM_OUT);
}

static bool takes_same_call(const rewriter *r, const mf_op *op, bool all_tensors) {
    const mf_op *original = r->call.original->op;
    int first = r->call.rule->flags & MF_SKIPS_FIRST ? 1 : 0;
    bool same = count_inputs(op) == count_inputs(original);
    for (int a = 0; same && a < count_inputs(op); a++) {
        const mf_parameter *want = &original->schema.arguments[a], *have = &op->schema.arguments[a];
        bool is_operand = a >= first && a < first + r->call.rule->operand_count;
        same = have->type.base == (is_operand && all_tensors ? MF_TYPE_TENSOR : want->type.base) &&
               (is_operand || strcmp(have->name, want->name) == 0);
    }
    return same;
}

// The overload of the given form that takes the same arguments, or tensors for the operands.
static const mf_op *find_overload(const rewriter *r, mf_op_form form, bool all_tensors) {
    const mf_op *op = r->call.original->op;
    do {
        if (op->form == form && takes_same_call(r, op, all_tensors))
            return op;
        op = r->promoter->entries[op->index].next;
    } while (op != r->call.original->op);
    return NULL;
}

// Casts each operand to `common`, and then to `compute`. The last operand goes straight to
// `compute`, since it is the one that eager reads without rounding.
static void cast_operands(rewriter *r, mf_dtype common, mf_dtype compute, bool numbers_too) {
    for (int i = 0; i < r->call.operand_count; i++) {
        const mf_promoted_operand *each = &r->call.operands[i];
        mf_dtype first = i == r->call.operand_count - 1 ? compute : common;
        if (each->is_shared || (!each->tensor && !numbers_too))
            continue;
        mf_value value = each->tensor ? add_cast(r, *each->value, each->dtype, first)
                                      : add_number(r, each, first);
        *each->value = add_cast(r, value, first, compute);
    }
}

static void add_call(rewriter *r, const mf_op *op) {
    mf_call *call = mf_case_add_call(r->arena, r->result, op);
    memcpy(call->args, r->call.args, sizeof *call->args * (size_t)call->arg_count);
}

static bool same_sizes(const mf_observed *a, const mf_observed *b) {
    bool same = a->rank == b->rank;
    for (int d = 0; same && d < a->rank; d++)
        same = mf_size_same(a->sizes[d], b->sizes[d]);
    return same;
}

// Casts the last result, and copies it to the call's destination.
static void write_back(rewriter *r, mf_value destination, mf_dtype result) {
    const mf_observed *before = mf_seen_destination(&r->call);
    mf_value value = add_cast(r, last_result(r), result, before->dtype);
    if (!same_sizes(before, &r->call.known->steps[r->call.index].outputs[0]))
        add_binary(r, r->promoter->resize_as, destination, value);
    add_binary(r, r->promoter->copy, destination, value);
}

// Eager may fill such a destination, as for `pow(1, x)`, but `copy_` refuses it.
static bool repeats_elements(const mf_observed *destination) {
    for (int d = 0; d < destination->rank; d++) {
        if (mf_size_same(destination->strides[d], mf_int(0)) &&
            !mf_known(mf_le(destination->sizes[d], mf_int(1))))
            return true;
    }
    return false;
}

// Returns false, with nothing added, if the call is to stay as it is.
static bool promote_call(rewriter *r) {
    if (!mf_gather_operands(&r->call, r->arena, MF_WHOLE))
        return false;
    const mf_op *original = r->call.original->op;
    mf_dtype common = mf_promoted_dtype(&r->call),
             compute = mf_widens(&r->call, common) ? MF_F32 : common;
    bool writes_back = mf_needs_write_back(&r->call, common, compute);
    mf_op_form form = writes_back ? MF_FORM_FUNCTIONAL : original->form;
    const mf_op *for_tensors =
        mf_has_mistyped_number(&r->call, compute) ? find_overload(r, form, true) : NULL;
    const mf_op *op = for_tensors ? for_tensors : find_overload(r, form, false);
    if (!op || (writes_back && repeats_elements(mf_seen_destination(&r->call))))
        return false;
    mf_value target = writes_back ? r->call.args[mf_destination_index(original)] : mf_value_none();
    cast_operands(r, common, compute, for_tensors != NULL);
    if (compute != common && mf_given_argument(&r->call, "dtype"))
        r->call.args[mf_schema_find(&original->schema, "dtype")] = mf_value_dtype(compute);
    add_call(r, op);
    if (compute != common)
        add_cast(r, last_result(r), compute, common);
    if (writes_back)
        write_back(r, target, mf_promoted_result(r->call.rule, common));
    return true;
}

// Casts the items of a `_foreach_` op. There is no way to cast one item's result back, so items
// that would need that stay as they are.
static void promote_items(rewriter *r) {
    const mf_value *list = &r->call.original->args[0];
    for (int item = 0; list->kind == MF_VALUE_LIST && item < list->count; item++) {
        if (!mf_gather_operands(&r->call, r->arena, item))
            continue;
        mf_dtype common = mf_promoted_dtype(&r->call);
        bool is_written = r->call.original->op->form == MF_FORM_IN_PLACE;
        bool loses_precision = mf_widens(&r->call, common) && r->call.operands[1].tensor;
        if (!loses_precision && (!is_written || r->call.operands[0].dtype == common))
            cast_operands(r, common, common, false);
    }
}

static void move_ref(mf_value *value, int argument, void *moved) {
    (void)argument;
    if (!value->ref.is_input)
        value->ref.index = ((const int *)moved)[value->ref.index];
}

static void rewrite_call(rewriter *r) {
    mf_call call = *r->call.original;
    call.args = r->call.args = MF_NEW_ARRAY(r->arena, mf_value, call.arg_count);
    for (int a = 0; a < call.arg_count; a++)
        call.args[a] = mf_value_clone(r->arena, &r->call.original->args[a]);
    mf_call_visit_refs(&call, move_ref, r->moved);

    bool accepted = r->call.index < r->call.known->step_count &&
                    r->call.known->steps[r->call.index].status == MF_OK;
    bool has_entry = accepted && !mf_takes_components(&r->call.known->steps[r->call.index]) &&
                     call.op && call.op->index < r->promoter->op_count;
    r->call.rule = has_entry ? r->promoter->entries[call.op->index].rule : NULL;
    if (r->call.rule && r->call.rule->flags & MF_WORKS_ON_LISTS)
        promote_items(r);
    mf_case *c = r->result;
    if (r->call.rule && !(r->call.rule->flags & MF_WORKS_ON_LISTS) && promote_call(r)) {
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
    rewriter r = {promoter,
                  arena,
                  mf_arena_copy(arena, c, sizeof *c),
                  MF_NEW_ARRAY(arena, int, c->call_count),
                  {.known = known}};
    r.result->calls = NULL;
    r.result->call_count = r.result->call_capacity = 0;
    r.result->input_capacity = c->input_count;
    for (; r.call.index < c->call_count; r.call.index++) {
        r.call.original = &c->calls[r.call.index];
        rewrite_call(&r);
        r.moved[r.call.index] = r.result->call_count - 1;
    }
    if (c->last_pick && !c->last_pick->is_input) {
        mf_ref *pick = mf_arena_copy(arena, c->last_pick, sizeof *pick);
        pick->index = r.moved[pick->index];
        r.result->last_pick = pick;
    }
    return (mf_promoted){r.result, r.moved, r.result->call_count > c->call_count};
}
