// A value is read from the longest prefix that ends before the next write to it, so a fault that
// needs the later calls, as a bad fusion does, still shows. Only the inputs are checked for
// undeclared writes: a result may differ between two runs by rounding, or by being uninitialised.
#include "harness/backend/worker/whole_program.h"

#include <limits.h>

#include "core/case/storages.h"

typedef struct {
    mf_arena *arena;
    const mf_case *c;
    mf_prefix_runner *run;
    void *context;
    bool is_broken;
    mf_answer **runs; // by the length of the prefix; NULL until it is needed
    int shortest_failure;
    int length;                  // of the prefix that is being described, which passes
    int *first_undeclared_write; // by the label of an input's storage: a call, or INT_MAX
} program;

static bool passes(program *p, int length) {
    if (!p->runs[length]) {
        p->runs[length] = MF_NEW(p->arena, mf_answer);
        p->is_broken = p->is_broken || !p->run(p->context, length, p->runs[length]);
    }
    const mf_answer *run = p->runs[length];
    if (!p->is_broken && (run->step_count == 0 || run->steps[run->step_count - 1].status == MF_OK))
        return true;
    p->shortest_failure = (int)mf_min(p->shortest_failure, length);
    return false;
}

// If this prefix fails, the description will be started again, so any run may stand in for it.
static const mf_answer *prefix(program *p, int length) {
    return p->runs[passes(p, length) ? length : p->length];
}

// A value after `length` calls. Runs may disagree on the items of a list; the longest then decides.
static const mf_observed *value_after(program *p, int length, mf_ref ref) {
    const mf_observed *last = mf_answer_lookup(p->runs[p->length], ref, 0),
                      *value = mf_answer_lookup(prefix(p, length), ref, 0);
    return value && value->kind == last->kind ? value : last;
}

static bool contents_differ(const mf_observed *a, const mf_observed *b) {
    return a->elements && b->elements && mf_observed_same_metadata(a, b) &&
           memcmp(a->elements, b->elements,
                  (size_t)(mf_observed_numel(a) * mf_dtypes[a->dtype].size)) != 0;
}

// An input counts under the storage that it was declared in, even if a call gave it another.
static int storage_of(const program *p, const mf_operand *operand) {
    return operand->ref.is_input ? 1 + mf_storage_owner(p->c, operand->ref.index)
                                 : operand->before->storage;
}

static bool is_declared_write(const program *p, int call, const mf_operand *operand) {
    return p->c->calls[call].op->schema.arguments[operand->argument].is_written;
}

static int blamed_call(const program *p, const mf_operand *operand) {
    int storage = storage_of(p, operand);
    return storage <= p->c->input_count ? p->first_undeclared_write[storage] : INT_MAX;
}

// After an undeclared write to a storage, any call that takes it may be writing too.
static bool may_write(const program *p, int call, const mf_operand *operand) {
    return is_declared_write(p, call, operand) || call >= blamed_call(p, operand);
}

// The first call from `call` on that may write to the storage of `ref`, or to any if that is NULL.
// Gives the program's length if there is none.
static int next_write(program *p, int call, const mf_ref *ref) {
    for (; call < p->length; call++) {
        const mf_step *step = &p->runs[p->length]->steps[call];
        for (const mf_operand *o = step->operands; o < step->operands + step->operand_count; o++) {
            if (may_write(p, call, o) && (!ref || value_after(p, call, o->ref)->storage ==
                                                      value_after(p, call, *ref)->storage))
                return call;
        }
    }
    return p->length;
}

static bool input_has_changed(program *p, int length, mf_ref input) {
    const mf_observed *start = value_after(p, 0, input), *now = value_after(p, length, input);
    return !mf_observed_same_metadata(start, now) || contents_differ(start, now);
}

// Finds the shortest prefix that changes the input, and blames its last call on that storage.
static void find_undeclared_write(program *p, int index) {
    mf_ref input = mf_value_input(index).ref;
    int intact = 0, changed = next_write(p, 0, &input);
    if (!input_has_changed(p, changed, input))
        return;
    while (changed - intact > 1) {
        int middle = (intact + changed) / 2;
        *(input_has_changed(p, middle, input) ? &changed : &intact) = middle;
    }
    int storage = 1 + mf_storage_owner(p->c, index);
    for (int call = 0; call < changed; call++) {
        const mf_step *step = &p->runs[p->length]->steps[call];
        for (int k = 0; k < step->operand_count; k++) {
            if (storage_of(p, &step->operands[k]) == storage)
                p->first_undeclared_write[storage] = call;
        }
    }
}

// A value as `call` left it. Each run numbers the storages afresh, and `set_` changes the numbers,
// so the label is that of an operand which the call only reads, or else that of the nearest run.
static mf_observed value_left_by(program *p, int call, const mf_step *step, mf_ref ref) {
    int nearest = next_write(p, call + 1, NULL), label = value_after(p, nearest, ref)->storage;
    mf_observed value = *value_after(p, next_write(p, nearest, &ref), ref);
    value.storage = label;
    for (const mf_operand *o = step->operands; o < step->operands + step->operand_count; o++) {
        if (!may_write(p, call, o) && value_after(p, nearest, o->ref)->storage == label)
            value.storage = o->before->storage;
    }
    return value;
}

static mf_step describe_call(program *p, int call) {
    mf_step step = p->runs[p->length]->steps[call];
    step.outputs =
        mf_arena_copy(p->arena, step.outputs, sizeof *step.outputs * (size_t)step.output_count);
    step.operands =
        mf_arena_copy(p->arena, step.operands, sizeof *step.operands * (size_t)step.operand_count);
    int start = next_write(p, call, NULL);
    for (mf_operand *o = step.operands; o < step.operands + step.operand_count; o++)
        o->before = value_after(p, start, o->ref);
    for (mf_observed *out = step.outputs; out < step.outputs + step.output_count; out++)
        *out = value_left_by(p, call, &step, (mf_ref){false, call, out->item, out->subitem});
    bool writes = start == call;
    for (int k = 0; writes && k < step.operand_count; k++) {
        mf_operand *o = &step.operands[k];
        mf_observed after = value_left_by(p, call, &step, o->ref);
        if (is_declared_write(p, call, o) || !mf_observed_same_metadata(o->before, &after))
            o->after = mf_arena_copy(p->arena, &after, sizeof after);
        // The blamed call may have written outside the operand's own elements.
        o->bytes_changed = may_write(p, call, o) && (contents_differ(o->before, &after) ||
                                                     (!o->after && call == blamed_call(p, o)));
    }
    return step;
}

// Describes the longest prefix that is shorter than every one known to fail.
static void describe_prefix(program *p, mf_answer *answer) {
    for (int i = 0; i <= p->c->input_count; i++)
        p->first_undeclared_write[i] = INT_MAX;
    for (int i = 0; i < p->c->input_count; i++)
        find_undeclared_write(p, i);
    answer->inputs = prefix(p, 0)->inputs;
    for (answer->step_count = 0; answer->step_count < p->length; answer->step_count++)
        answer->steps[answer->step_count] = describe_call(p, answer->step_count);
}

bool mf_answer_from_prefixes(mf_arena *arena, const mf_case *c, int call_count,
                             mf_prefix_runner *run, void *context, mf_answer *answer) {
    program p = {arena, c, run, context, .shortest_failure = call_count + 1};
    p.runs = MF_NEW_ARRAY(arena, mf_answer *, call_count + 1);
    p.first_undeclared_write = MF_NEW_ARRAY(arena, int, c->input_count + 1);
    mf_step *steps = MF_NEW_ARRAY(arena, mf_step, call_count + 1);
    // A compiler may fail on a prefix of a program that it passes, which starts this again.
    do {
        *answer = (mf_answer){.steps = steps};
        p.length = passes(&p, call_count) && p.shortest_failure > call_count ? call_count : -1;
        while (p.shortest_failure - p.length > 1) {
            int middle = (p.length + p.shortest_failure) / 2;
            p.length = passes(&p, middle) ? middle : p.length;
        }
        if (p.length >= 0)
            describe_prefix(&p, answer);
    } while (p.shortest_failure <= p.length);
    for (int length = 0; length <= call_count; length++)
        answer->work += p.runs[length] ? p.runs[length]->work : 0;
    if (!p.is_broken && p.shortest_failure <= call_count) {
        const mf_answer *failed = p.runs[p.shortest_failure];
        steps[answer->step_count++] = failed->steps[failed->step_count - 1];
    }
    return !p.is_broken;
}

bool mf_is_usual_prefix(const mf_case *c, int call_count, int length) {
    if (length == 0 || length == call_count)
        return true;
    mf_op_form form = c->calls[length].op->form;
    return form != MF_FORM_FUNCTIONAL && form != MF_FORM_VIEW;
}
