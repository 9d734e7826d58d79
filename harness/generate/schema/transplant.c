#include "harness/generate/schema/transplant.h"

#include "harness/generate/schema/guess.h"

enum { MAX_OPERANDS = 4 };

typedef struct operands {
    mf_input items[MAX_OPERANDS];
    int count;
} operands;

static bool is_operand(const mf_parameter *parameter) {
    return parameter->type.base == MF_TYPE_TENSOR && !parameter->is_out;
}

// Collects one tensor for each tensor argument. Of a list, it takes the first item.
static operands operands_of(const mf_case *c) {
    operands found = {0};
    const mf_call *call = c->call_count == 1 && !c->calls[0].misfit ? &c->calls[0] : NULL;
    for (int i = 0; call && i < call->arg_count && found.count < MAX_OPERANDS; i++) {
        const mf_value *value = &call->args[i];
        if (value->kind == MF_VALUE_LIST && value->count > 0)
            value = value->items;
        if (value->kind == MF_VALUE_REF && is_operand(&call->op->schema.arguments[i]))
            found.items[found.count++] = c->inputs[value->ref.index];
    }
    return found;
}

static bool can_broadcast(const mf_input *a, const mf_input *b) {
    for (int i = a->rank - 1, j = b->rank - 1; i >= 0 && j >= 0; i--, j--) {
        if (a->sizes[i] != b->sizes[j] && a->sizes[i] != 1 && b->sizes[j] != 1)
            return false;
    }
    return true;
}

bool mf_takes_transplants(const mf_op *op) {
    int count = 0;
    for (int i = 0; i < op->schema.argument_count; i++)
        count += is_operand(&op->schema.arguments[i]);
    return op->form == MF_FORM_FUNCTIONAL && count >= 2 && count <= MAX_OPERANDS &&
           !mf_has_recipe(op);
}

uint64_t mf_transplant_key(const mf_case *c) {
    operands given = operands_of(c);
    uint64_t key = 0;
    for (int i = 0; i < given.count; i++) {
        const mf_input *input = &given.items[i];
        if (!can_broadcast(input, &given.items[0]))
            return 0;
        key = mf_hash_mix(mf_hash_mix(key, input->dtype), (uint64_t)input->offset);
        for (int dim = 0; dim < input->rank; dim++)
            key = mf_hash_mix(mf_hash_mix(key, (uint64_t)input->sizes[dim]),
                              (uint64_t)input->strides[dim]);
    }
    return given.count >= 2 ? key : 0;
}

static void replace_operand(const mf_maker *maker, mf_case *c, mf_value *value, mf_input model,
                            bool keeps_dtype) {
    if (value->kind != MF_VALUE_REF || !value->ref.is_input)
        return;
    if (keeps_dtype)
        model.dtype = c->inputs[value->ref.index].dtype;
    model.name = NULL;
    model.contents = NULL;
    model.shares = MF_OWN_STORAGE;
    if (mf_input_extent(&model) >= 0)
        *value = mf_value_input(mf_case_add_input(maker->arena, c, &model));
}

static bool is_mask(const mf_parameter *parameter) {
    return strstr(parameter->name, "mask") || mf_starts_with(parameter->name, "cond");
}

// Replaces the case with a new call of `op`, whose tensor arguments take the given operands in
// turn, starting at index `next`.
static void call_on_operands(const mf_maker *maker, mf_case *c, const mf_op *op,
                             const operands *given, int next, bool keeps_dtypes) {
    mf_maker dense = {maker->arena, maker->rng, maker->dtypes};
    *c = *mf_case_new(maker->arena);
    mf_generate_call(&dense, c, NULL, op);
    const mf_call *call = &c->calls[c->call_count - 1];
    for (int i = 0; given->count > 0 && i < call->arg_count; i++) {
        const mf_parameter *parameter = &op->schema.arguments[i];
        if (!is_operand(parameter))
            continue;
        const mf_input *model = &given->items[next++ % given->count];
        mf_value *value = &call->args[i];
        bool is_list = value->kind == MF_VALUE_LIST;
        for (int item = 0; item < (is_list ? value->count : 1); item++)
            replace_operand(maker, c, is_list ? &value->items[item] : value, *model,
                            keeps_dtypes || is_mask(parameter));
    }
    mf_finish_edits(c);
}

void mf_transplant(const mf_maker *maker, mf_case *c, const mf_op *op, bool is_varied) {
    operands given = operands_of(c);
    // The op may refuse the given dtypes, or take its operands in another order.
    bool keeps_dtypes = is_varied && mf_rng_percent(maker->rng, 40);
    int next = is_varied && (!keeps_dtypes || mf_rng_percent(maker->rng, 30));
    call_on_operands(maker, c, op, &given, next, keeps_dtypes);
}

void mf_generate_ambiguous_strides(const mf_maker *maker, mf_case *c, const mf_op *op) {
    operands given = {.count = MAX_OPERANDS};
    int rank = 3 + mf_rng_below(maker->rng, 2);
    int unit_dim =
        mf_rng_percent(maker->rng, 50) ? 0 : mf_rng_below(maker->rng, rank); // in all operands
    for (int i = 0; i < given.count; i++) {
        mf_input *input = &given.items[i];
        *input = mf_input_contiguous(MF_F16, rank, (const int64_t[]){1, 1, 1, 1});
        for (int dim = 0; dim < rank; dim++) {
            input->sizes[dim] = dim != unit_dim && mf_rng_percent(maker->rng, 60) ? 2 : 1;
            input->strides[dim] = 1 << mf_rng_below(maker->rng, 3);
        }
        // Broadcasting has to invent a stride for the dim that such an operand lacks.
        if (input->sizes[0] == 1 && mf_rng_percent(maker->rng, 30)) {
            input->rank--;
            memmove(input->sizes, input->sizes + 1, sizeof *input->sizes * (size_t)input->rank);
            memmove(input->strides, input->strides + 1,
                    sizeof *input->strides * (size_t)input->rank);
        }
    }
    // Half precision matters because a rule that computes in a wider dtype sees the strides of the
    // converted operands.
    bool is_half = mf_dtype_in(MF_F16, maker->dtypes) && mf_rng_percent(maker->rng, 35);
    call_on_operands(maker, c, op, &given, 0, !is_half);
}
