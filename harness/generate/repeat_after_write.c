// A repeated call on an unchanged tensor may return the same unbacked symbol. After a write to the
// tensor it must return a new one.
#include "harness/generate/repeat_after_write.h"

#include "core/case/storages.h"
#include "harness/generate/call_templates.h"

enum { MOST_NEW_CALLS = 3 };

static const mf_call_template views[] = {
    {"aten.alias.default"},
    {"aten.unsqueeze.default", 1, {0}},
    {"aten.select.int", 2, {0, -1}},
    {"aten.slice.Tensor", 2, {-1, 1}},
};

static const mf_call_template writes[] = {{"aten.zero_.default"}, {"aten.fill_.Scalar", 1, {1}}};

// Adds an input on the same elements of the same storage. It aliases the first without being a view
// of it.
static mf_value add_aliasing_input(mf_arena *arena, mf_case *c, int input) {
    mf_input alias = c->inputs[input];
    alias.name = NULL;
    alias.contents = NULL;
    alias.shares = mf_storage_owner(c, input);
    return mf_value_input(mf_case_add_input(arena, c, &alias));
}

static bool is_data_dependent(const mf_call *call) {
    return !call->misfit && call->op->form == MF_FORM_FUNCTIONAL &&
           (call->op->tags & (MF_TAG_DYNAMIC_SHAPE | MF_TAG_DATA_DEPENDENT)) &&
           call->arg_count > 0 && call->args[0].kind == MF_VALUE_REF;
}

bool mf_repeat_after_write(const mf_pair *pair, const mf_catalogue *catalogue, mf_arena *arena,
                           mf_rng *rng, mf_case *c) {
    if (c->call_count == 0)
        return false;
    const mf_call original = c->calls[c->call_count - 1];
    if (!is_data_dependent(&original) || c->call_count + MOST_NEW_CALLS > MF_MAX_GENERATED_CALLS)
        return false;
    const mf_call_template *view = &MF_RNG_PICK(rng, views), *write = &MF_RNG_PICK(rng, writes);
    const mf_op *view_op = mf_catalogue_find(catalogue, view->op);
    const mf_op *write_op = mf_catalogue_find(catalogue, write->op);
    if (!mf_pair_supports(pair, view_op) || !mf_pair_supports(pair, write_op))
        return false;
    mf_value target = original.args[0];
    if (target.ref.is_input && mf_rng_percent(rng, 20))
        target = add_aliasing_input(arena, c, target.ref.index);
    else if (mf_rng_percent(rng, 80))
        target = mf_append_template(arena, c, view_op, view, target);
    if (mf_rng_percent(rng, 90))
        mf_append_template(arena, c, write_op, write, target);
    mf_call *repeated = mf_case_add_call(arena, c, original.op);
    for (int i = 0; i < original.arg_count; i++)
        repeated->args[i] = mf_value_clone(arena, &original.args[i]);
    return true;
}
