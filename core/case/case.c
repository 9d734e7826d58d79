// Builds, copies and edits cases.
#include "core/case/case.h"

mf_case *mf_case_new(mf_arena *arena) {
    return MF_NEW(arena, mf_case);
}

static mf_input *clone_inputs(mf_arena *arena, const mf_input *source, int count) {
    mf_input *inputs = mf_arena_copy(arena, source, sizeof *inputs * (size_t)count);
    for (mf_input *input = inputs; input < inputs + count; input++) {
        input->name = mf_arena_strdup(arena, input->name);
        if (input->contents)
            input->contents = mf_arena_copy(
                arena, input->contents, sizeof *input->contents * (size_t)mf_input_numel(input));
    }
    return inputs;
}

static void clone_expectation_strings(mf_arena *arena, mf_expectation *expectation) {
    expectation->name = mf_arena_strdup(arena, expectation->name);
    expectation->offset.formula = mf_arena_strdup(arena, expectation->offset.formula);
    for (int d = 0; d < expectation->rank; d++) {
        expectation->sizes[d].formula = mf_arena_strdup(arena, expectation->sizes[d].formula);
        expectation->strides[d].formula = mf_arena_strdup(arena, expectation->strides[d].formula);
    }
}

static mf_call clone_call(mf_arena *arena, const mf_call *source) {
    mf_call call = *source;
    call.name = mf_arena_strdup(arena, source->name);
    call.misfit = mf_arena_strdup(arena, source->misfit);
    call.op_name = mf_arena_strdup(arena, source->op_name);
    call.args = mf_arena_alloc(arena, sizeof *call.args * (size_t)call.arg_count);
    for (int i = 0; i < call.arg_count; i++)
        call.args[i] = mf_value_clone(arena, &source->args[i]);
    if (source->keywords) {
        call.keywords = MF_NEW_ARRAY(arena, const char *, call.arg_count);
        for (int i = 0; i < call.arg_count; i++)
            call.keywords[i] = mf_arena_strdup(arena, source->keywords[i]);
    }
    call.expectations = mf_arena_copy(arena, source->expectations,
                                      sizeof *call.expectations * (size_t)call.expectation_count);
    for (int i = 0; i < call.expectation_count; i++)
        clone_expectation_strings(arena, &call.expectations[i]);
    return call;
}

mf_case *mf_case_clone(mf_arena *arena, const mf_case *source) {
    mf_case *c = mf_arena_copy(arena, source, sizeof *source);
    c->name = mf_arena_strdup(arena, source->name);
    c->file = mf_arena_strdup(arena, source->file);
    c->inputs = clone_inputs(arena, source->inputs, c->input_count);
    c->input_capacity = c->input_count;
    c->calls = mf_arena_alloc(arena, sizeof *c->calls * (size_t)c->call_count);
    c->call_capacity = c->call_count;
    for (int i = 0; i < c->call_count; i++)
        c->calls[i] = clone_call(arena, &source->calls[i]);
    if (source->rerun_inputs)
        c->rerun_inputs = clone_inputs(arena, source->rerun_inputs, c->input_count);
    if (source->last_pick)
        c->last_pick = mf_arena_copy(arena, source->last_pick, sizeof *c->last_pick);
    return c;
}

mf_ref mf_case_last(const mf_case *c) {
    if (c->last_pick)
        return *c->last_pick;
    return c->call_count ? mf_value_result(c->call_count - 1, MF_WHOLE).ref
                         : mf_value_input(c->input_count - 1).ref;
}

int mf_case_add_input(mf_arena *arena, mf_case *c, const mf_input *input) {
    int rerun_capacity = c->input_count;
    if (c->rerun_inputs) {
        c->rerun_inputs =
            mf_arena_grow(arena, c->rerun_inputs, c->input_count, &rerun_capacity, sizeof *input);
        c->rerun_inputs[c->input_count] = *input;
    }
    c->inputs = mf_arena_grow(arena, c->inputs, c->input_count, &c->input_capacity, sizeof *input);
    c->inputs[c->input_count] = *input;
    return c->input_count++;
}

mf_call *mf_case_add_call(mf_arena *arena, mf_case *c, const mf_op *op) {
    c->calls = mf_arena_grow(arena, c->calls, c->call_count, &c->call_capacity, sizeof *c->calls);
    mf_call *call = &c->calls[c->call_count++];
    int count = op ? op->schema.argument_count : 0;
    *call = (mf_call){.op = op, .args = MF_NEW_ARRAY(arena, mf_value, count), .arg_count = count};
    c->last_pick = NULL;
    return call;
}

static void visit_refs(mf_value *value, int argument, mf_ref_visitor *visit, void *context) {
    if (value->kind == MF_VALUE_REF)
        visit(value, argument, context);
    else if (value->kind == MF_VALUE_LIST)
        for (int i = 0; i < value->count; i++)
            visit_refs(&value->items[i], argument, visit, context);
}

void mf_call_visit_refs(const mf_call *call, mf_ref_visitor *visit, void *context) {
    for (int i = 0; i < call->arg_count; i++)
        visit_refs(&call->args[i], i, visit, context);
}

// An input or a call.
typedef struct {
    bool is_input;
    int index;
    bool is_used;
} target;

static void note_use(mf_value *value, int argument, void *context) {
    (void)argument;
    target *t = context;
    t->is_used |= value->ref.is_input == t->is_input && value->ref.index == t->index;
}

static bool is_used(const mf_case *c, target t) {
    for (int i = t.is_input ? 0 : t.index + 1; i < c->call_count && !t.is_used; i++)
        mf_call_visit_refs(&c->calls[i], note_use, &t);
    return t.is_used;
}

bool mf_case_uses_input(const mf_case *c, int input) {
    return is_used(c, (target){.is_input = true, .index = input});
}

bool mf_case_uses_result(const mf_case *c, int call) {
    return is_used(c, (target){.is_input = false, .index = call});
}

static void close_gap(mf_value *value, int argument, void *context) {
    (void)argument;
    const target *removed = context;
    if (value->ref.is_input == removed->is_input && value->ref.index > removed->index)
        value->ref.index--;
}

static void renumber_refs(mf_case *c, target removed) {
    for (int i = 0; i < c->call_count; i++)
        mf_call_visit_refs(&c->calls[i], close_gap, &removed);
    const mf_ref *pick = c->last_pick;
    if (pick && pick->is_input == removed.is_input && pick->index >= removed.index)
        c->last_pick = NULL;
}

void mf_case_remove_call(mf_case *c, int call) {
    c->call_count--;
    memmove(&c->calls[call], &c->calls[call + 1],
            sizeof *c->calls * (size_t)(c->call_count - call));
    renumber_refs(c, (target){.is_input = false, .index = call});
}

static void unshare(mf_input *inputs, int count, int input) {
    int new_owner = MF_OWN_STORAGE;
    for (int i = input + 1; i < count; i++) {
        if (inputs[i].shares != input)
            continue;
        inputs[i].shares = new_owner;
        if (new_owner == MF_OWN_STORAGE)
            new_owner = i;
    }
    inputs[input].shares = MF_OWN_STORAGE;
}

void mf_case_unshare_input(mf_case *c, int input) {
    unshare(c->inputs, c->input_count, input);
    if (c->rerun_inputs)
        unshare(c->rerun_inputs, c->input_count, input);
}

static void remove_unshared(mf_input *inputs, int count, int input) {
    for (int i = input; i + 1 < count; i++) {
        inputs[i] = inputs[i + 1];
        inputs[i].shares -= inputs[i].shares > input;
    }
}

void mf_case_remove_input(mf_case *c, int input) {
    mf_case_unshare_input(c, input);
    remove_unshared(c->inputs, c->input_count, input);
    if (c->rerun_inputs)
        remove_unshared(c->rerun_inputs, c->input_count, input);
    if (--c->input_count == 0)
        c->rerun_inputs = NULL;
    renumber_refs(c, (target){.is_input = true, .index = input});
}

void mf_case_remove_unused_inputs(mf_case *c) {
    for (int i = c->input_count - 1; i >= 0; i--) {
        if (!mf_case_uses_input(c, i))
            mf_case_remove_input(c, i);
    }
}
