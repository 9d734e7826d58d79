// The same unchanged tensor may keep its symbol. One that was written must get a new one.
#include "harness/generate/repeat_after_write.h"

#include "core/case/storages.h"

enum { MOST_NEW_CALLS = 3 };

// A call on one tensor, followed by integers.
typedef struct recipe {
    const char *op;
    int count;
    int64_t integers[2];
} recipe;

static const recipe views[] = {
    {"aten.alias.default"},
    {"aten.unsqueeze.default", 1, {0}},
    {"aten.select.int", 2, {0, -1}},
    {"aten.slice.Tensor", 2, {-1, 1}},
};

static const recipe writes[] = {{"aten.zero_.default"}, {"aten.fill_.Scalar", 1, {1}}};

static const mf_op *find_supported(const mf_pair *pair, const mf_catalogue *catalogue,
                                   const recipe *r) {
    const mf_op *op = mf_catalogue_find(catalogue, r->op);
    return op && pair->fake->supports(pair->fake, op) && pair->real->supports(pair->real, op)
               ? op
               : NULL;
}

static mf_value append(mf_arena *arena, mf_case *c, const mf_op *op, const recipe *r,
                       mf_value tensor) {
    mf_call *call = mf_case_add_call(arena, c, op);
    call->args[0] = tensor;
    for (int i = 0; i < r->count; i++)
        call->args[1 + i] = mf_value_int(r->integers[i]);
    return mf_value_result(c->call_count - 1, MF_WHOLE);
}

// Another input on the same elements, which is an alias but not a view.
static mf_value add_twin(mf_arena *arena, mf_case *c, int input) {
    mf_input twin = c->inputs[input];
    twin.name = NULL;
    twin.contents = NULL;
    twin.shares = mf_storage_owner(c, input);
    return mf_value_input(mf_case_add_input(arena, c, &twin));
}

static bool asks_about_data(const mf_call *call) {
    return !call->misfit && call->op->form == MF_FORM_FUNCTIONAL &&
           (call->op->tags & (MF_TAG_DYNAMIC_SHAPE | MF_TAG_DATA_DEPENDENT)) &&
           call->arg_count > 0 && call->args[0].kind == MF_VALUE_REF;
}

bool mf_repeat_after_write(const mf_pair *pair, const mf_catalogue *catalogue, mf_arena *arena,
                           mf_rng *rng, mf_case *c) {
    if (c->call_count == 0)
        return false;
    const mf_call question = c->calls[c->call_count - 1];
    if (!asks_about_data(&question) || c->call_count + MOST_NEW_CALLS > MF_MAX_GENERATED_CALLS)
        return false;
    const recipe *view = &MF_RNG_PICK(rng, views), *write = &MF_RNG_PICK(rng, writes);
    const mf_op *view_op = find_supported(pair, catalogue, view);
    const mf_op *write_op = find_supported(pair, catalogue, write);
    if (!view_op || !write_op)
        return false;
    mf_value target = question.args[0];
    if (target.ref.is_input && mf_rng_percent(rng, 20))
        target = add_twin(arena, c, target.ref.index);
    else if (mf_rng_percent(rng, 80))
        target = append(arena, c, view_op, view, target);
    if (mf_rng_percent(rng, 90))
        append(arena, c, write_op, write, target);
    mf_call *again = mf_case_add_call(arena, c, question.op);
    for (int i = 0; i < question.arg_count; i++)
        again->args[i] = mf_value_clone(arena, &question.args[i]);
    return true;
}
