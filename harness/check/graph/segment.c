#include "harness/check/graph/segment.h"

// A backend keeps a case's tensors until it ends, so this is what bounds the memory of a replay.
enum { MOST_BYTES = 64 << 20 };

typedef struct {
    mf_arena *arena;
    const mf_known_values *known;
    mf_segment segment;
    int value_capacity;
    int64_t bytes; // of its inputs and its annotated results
    bool lacks_value;
} cutter;

static int input_for(cutter *k, mf_known_value *value) {
    mf_segment *segment = &k->segment;
    mf_input input = value->tensor;
    input.shares = MF_OWN_STORAGE;
    for (int i = segment->c.input_count - 1; i >= 0; i--) {
        if (segment->values[i] == value)
            return i;
        input.shares = segment->values[i]->storage == value->storage ? i : input.shares;
    }
    segment->values = mf_arena_grow(k->arena, segment->values, segment->c.input_count,
                                    &k->value_capacity, sizeof *segment->values);
    segment->values[segment->c.input_count] = value;
    k->bytes += mf_min(MOST_BYTES, mf_input_extent(&input));
    return mf_case_add_input(k->arena, &segment->c, &input);
}

static void replace_ref(mf_value *value, int argument, void *context);

static void replace_list(cutter *k, mf_value *value) {
    mf_ref ref = value->ref;
    int count = 0, *item = ref.item == MF_WHOLE ? &ref.item : &ref.subitem;
    for (*item = 0; mf_find_known(k->known, ref); *item = ++count) {
    }
    *value = mf_value_list(k->arena, count);
    for (*item = 0; *item < count; ++*item) {
        value->items[*item] = (mf_value){.kind = MF_VALUE_REF, .ref = ref};
        replace_ref(&value->items[*item], 0, k);
    }
}

static void replace_ref(mf_value *value, int argument, void *context) {
    (void)argument;
    cutter *k = context;
    mf_ref ref = value->ref;
    if (!ref.is_input && ref.index >= k->segment.first) {
        value->ref.index -= k->segment.first;
        return;
    }
    mf_known_value *known = mf_find_known(k->known, ref);
    if (known)
        *value = known->is_tensor ? mf_value_input(input_for(k, known)) : known->constant;
    else if (ref.subitem == MF_WHOLE && k->known->results[ref.index].is_complete)
        replace_list(k, value);
    else
        k->lacks_value = true;
}

static int64_t annotated_bytes(const mf_call *call) {
    double total = 0;
    for (int i = 0; i < call->expectation_count && call->op->form == MF_FORM_FUNCTIONAL; i++) {
        const mf_expectation *expected = &call->expectations[i];
        double bytes = mf_dtypes[expected->dtype].size;
        for (int d = 0; d < expected->rank; d++)
            bytes *= expected->sizes[d].formula ? 1 : (double)expected->sizes[d].value;
        total += bytes > 0 ? bytes : 0;
    }
    return total < MOST_BYTES ? (int64_t)total : MOST_BYTES;
}

static bool has_same_autocast(const mf_call *a, const mf_call *b) {
    return a->has_autocast == b->has_autocast && (!a->has_autocast || a->autocast == b->autocast);
}

// Returns false, and leaves the segment as it was, if the call does not fit.
static bool add_call(cutter *k, const mf_call *source) {
    mf_case *c = &k->segment.c;
    int input_count = c->input_count;
    mf_call call = *source;
    // An unknown op is not going to run, so it needs no tensors.
    call.arg_count = call.op ? call.arg_count : 0;
    call.args = MF_NEW_ARRAY(k->arena, mf_value, call.arg_count);
    for (int i = 0; i < call.arg_count; i++)
        call.args[i] = mf_value_clone(k->arena, &source->args[i]);
    mf_call_visit_refs(&call, replace_ref, k);
    k->bytes += call.op ? annotated_bytes(&call) : 0;
    if (k->lacks_value ||
        (c->call_count > 0 && (k->bytes > MOST_BYTES || !has_same_autocast(c->calls, &call)))) {
        c->input_count = input_count;
        return false;
    }
    c->calls = mf_arena_grow(k->arena, c->calls, c->call_count, &c->call_capacity, sizeof call);
    c->calls[c->call_count++] = call;
    return true;
}

// Only for a built-in side does `supports` mean that it has a kernel. Other backends also run ops
// that a campaign should not spend time on.
static bool may_run(const mf_pair *pair, const mf_call *call) {
    return !call->misfit &&
           (!pair->real->can.models_one_build || pair->real->supports(pair->real, call->op));
}

mf_segment mf_cut_segment(mf_arena *arena, const mf_known_values *known, const mf_pair *pair,
                          int first, int most_calls) {
    const mf_case *graph = known->graph;
    const mf_call *call = &graph->calls[first];
    mf_case c = {graph->name,
                 graph->file,
                 graph->line,
                 .has_autocast = graph->has_autocast || call->has_autocast,
                 .autocast = call->has_autocast ? call->autocast : graph->autocast,
                 .is_graph = true};
    cutter k = {arena, known, {c, first}};
    const mf_call *end = call + mf_min(most_calls, graph->call_count - first);
    // A call that is not going to run has a segment of its own.
    bool goes_on = add_call(&k, call) && may_run(pair, call);
    while (goes_on && ++call < end)
        goes_on = may_run(pair, call) && add_call(&k, call);
    return k.segment;
}

static const mf_step *accepted_step(const mf_answer *answer, int call) {
    return answer && call < answer->step_count && answer->steps[call].status == MF_OK
               ? &answer->steps[call]
               : NULL;
}

// The graph's label for a storage of the segment. `base` is the last one given out before it ran.
static int graph_storage(mf_known_values *known, const mf_segment *segment, int base, int label) {
    if (label >= 1 && label <= segment->c.input_count)
        return segment->values[label - 1]->storage;
    known->storage_count = (int)mf_max(known->storage_count, base + label);
    return base + label;
}

// The real side has every tensor on the CPU, so only the fake side knows the devices.
static mf_step with_devices(mf_arena *arena, mf_step step, const mf_step *fake) {
    step.outputs =
        mf_arena_copy(arena, step.outputs, sizeof *step.outputs * (size_t)step.output_count);
    for (int i = 0; fake && i < mf_min(step.output_count, fake->output_count); i++)
        step.outputs[i].device = fake->outputs[i].device;
    return step;
}

static void learn_changed_layouts(mf_known_values *known, const mf_segment *segment,
                                  const mf_step *step) {
    for (int k = 0; k < step->operand_count; k++) {
        const mf_operand *x = &step->operands[k];
        if (!x->after || mf_observed_same_metadata(x->before, x->after))
            continue;
        mf_ref ref = x->ref;
        ref.index += ref.is_input ? 0 : segment->first;
        mf_known_value *value =
            ref.is_input ? segment->values[ref.index] : mf_find_known(known, ref);
        mf_device device = value ? value->tensor.device : x->after->device;
        if (value && mf_set_known_layout(value, x->after))
            value->tensor.device = device;
    }
}

void mf_learn_from_segment(mf_known_values *known, mf_arena *arena, const mf_segment *segment,
                           const mf_verdict *verdict, int count) {
    // An annotation may take a new label at any time, so each storage's is set aside first.
    int base = known->storage_count, **storages = MF_NEW_ARRAY(arena, int *, count);
    mf_step *steps = MF_NEW_ARRAY(arena, mf_step, count);
    for (int call = 0; call < count; call++) {
        const mf_step *real = accepted_step(verdict->real, call);
        const mf_step *fake = accepted_step(verdict->fake, call);
        if (!real && !fake)
            continue;
        steps[call] = with_devices(arena, real ? *real : *fake, fake);
        storages[call] = MF_NEW_ARRAY(arena, int, steps[call].output_count + 1);
        for (int i = 0; i < steps[call].output_count; i++)
            storages[call][i] = graph_storage(known, segment, base, steps[call].outputs[i].storage);
    }
    const mf_shape_env *shapes = verdict->fake ? verdict->fake->shapes : NULL;
    for (int i = 0; shapes && i < shapes->symbol_count; i++) {
        int call = shapes->symbols[i].call;
        if (call >= 0 && call < count && !shapes->symbols[i].backed)
            known->results[segment->first + call].reads_a_size = true;
    }
    for (int call = 0; call < count; call++) {
        learn_changed_layouts(known, segment, &steps[call]);
        mf_learn_results(known, segment->first + call, storages[call] ? &steps[call] : NULL,
                         storages[call]);
    }
}
