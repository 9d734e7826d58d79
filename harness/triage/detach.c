#include "harness/triage/detach.h"

#include "core/case/autograd.h"

enum { MOST_STATED_ELEMENTS = 4096 };

typedef struct {
    mf_ref ref;
    int storage, input;
} replacement;

// Replaces refs to the results of `source` with inputs like them.
typedef struct {
    mf_arena *arena;
    mf_case *c;
    const mf_answer *real;
    int input_count; // of the case that `real` answers
    // The call to remove, or MF_EVERY_CALL, which also replaces the inputs whose metadata an
    // earlier call changed.
    int source;
    int consumer; // the call whose arguments are being replaced
    bool failed;
    replacement *replacements;
    int replacement_count, replacement_capacity;
} detacher;

static const mf_scalar *contents_of(const detacher *d, mf_ref ref, const mf_input *input) {
    const mf_observed *tensor = mf_answer_lookup(d->real, ref, ref.is_input ? 0 : ref.index);
    int64_t numel = mf_input_numel(input);
    if (ref.is_input && mf_input_numel(&d->c->inputs[ref.index]) == numel)
        return d->c->inputs[ref.index].contents;
    if (!tensor || !tensor->elements || mf_observed_numel(tensor) != numel || numel == 0 ||
        numel > MOST_STATED_ELEMENTS)
        return NULL;
    mf_scalar *contents = MF_NEW_ARRAY(d->arena, mf_scalar, numel);
    for (int64_t i = 0; i < numel; i++)
        contents[i] = mf_observed_element(tensor, i);
    return contents;
}

static const char *name_of(const detacher *d, mf_ref ref) {
    return ref.is_input || ref.item != MF_WHOLE ? NULL : d->c->calls[ref.index].name;
}

static int input_for(detacher *d, mf_ref ref, const mf_observed *tensor) {
    mf_input input = mf_observed_to_input(tensor);
    if (tensor->storage <= d->input_count)
        input.shares = tensor->storage - 1;
    for (const replacement *made = d->replacements;
         made && made < d->replacements + d->replacement_count; made++) {
        if (mf_ref_equal(made->ref, ref))
            return made->input;
        if (made->storage == tensor->storage && input.shares == MF_OWN_STORAGE)
            input.shares = made->input;
    }
    input.name = name_of(d, ref);
    d->failed |= mf_input_fault(&input) != NULL;
    input.contents = d->failed ? NULL : contents_of(d, ref, &input);
    int index = mf_case_add_input(d->arena, d->c, &input);
    d->replacements = mf_arena_grow(d->arena, d->replacements, d->replacement_count,
                                    &d->replacement_capacity, sizeof *d->replacements);
    d->replacements[d->replacement_count++] = (replacement){ref, tensor->storage, index};
    return index;
}

static void detach(mf_value *value, int argument, void *context);

// A ref to a whole list becomes a list of refs to its items.
static void detach_list(detacher *d, mf_value *value) {
    mf_ref ref = value->ref;
    int count = 0, *item = ref.item == MF_WHOLE ? &ref.item : &ref.subitem;
    for (*item = 0; mf_answer_lookup(d->real, ref, ref.index); *item = ++count) {
    }
    *value = mf_value_list(d->arena, count);
    for (*item = 0; *item < count; ++*item) {
        value->items[*item] = (mf_value){.kind = MF_VALUE_REF, .ref = ref};
        detach(&value->items[*item], 0, d);
    }
}

static void detach(mf_value *value, int argument, void *context) {
    (void)argument;
    detacher *d = context;
    mf_ref ref = value->ref;
    if (ref.is_input ? d->source != MF_EVERY_CALL || ref.index >= d->input_count
                     : d->source != MF_EVERY_CALL && d->source != ref.index)
        return;
    const mf_observed *seen = mf_answer_lookup(d->real, ref, d->consumer);
    if (ref.is_input && (!seen || mf_observed_same_metadata(seen, &d->real->inputs[ref.index])))
        return;
    if (!seen)
        detach_list(d, value);
    else if (seen->kind == MF_OBSERVED_TENSOR)
        *value = mf_value_input(input_for(d, ref, seen));
    else if (seen->kind == MF_OBSERVED_OPAQUE)
        d->failed = true;
    else
        *value = seen->kind == MF_OBSERVED_SCALAR ? seen->scalar : mf_value_none();
}

bool mf_detach(mf_arena *arena, mf_case *c, const mf_answer *real, int source) {
    int last = c->call_count - 1;
    detacher d = {
        .arena = arena, .c = c, .real = real, .input_count = c->input_count, .source = source};
    for (d.consumer = source == MF_EVERY_CALL ? last : source + 1; d.consumer <= last; d.consumer++)
        mf_call_visit_refs(&c->calls[d.consumer], detach, &d);
    if (d.failed)
        return false;
    if (source == MF_EVERY_CALL) {
        c->calls[0] = c->calls[last];
        c->call_count = 1;
    } else {
        mf_case_remove_call(c, source);
    }
    return true;
}

mf_case *mf_extract_call(mf_arena *arena, const mf_case *c, const mf_answer *real, int call) {
    mf_case prefix = *c;
    prefix.call_count = call + 1;
    prefix.name = NULL;
    prefix.last_pick = NULL;
    prefix.rerun_inputs = NULL;
    prefix.has_autocast = false;
    mf_case *alone = mf_case_clone(arena, &prefix);
    if (mf_is_grad(&c->calls[call]) || (call > 0 && !mf_detach(arena, alone, real, MF_EVERY_CALL)))
        return NULL;
    for (int i = 0; i < alone->input_count; i++)
        alone->inputs[i].requires_grad = false;
    alone->calls[0].expectation_count = 0;
    mf_case_remove_unused_inputs(alone);
    return alone;
}
