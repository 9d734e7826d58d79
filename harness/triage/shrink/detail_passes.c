// Passes that shorten list arguments, and simplify numbers and tensor contents.
#include "harness/triage/shrink/shrinker.h"

enum { MOST_EDITED_ELEMENTS = 16, MOST_ZEROED_INDICES = 1024 };

static void remove_item(mf_value *list, int item) {
    list->count--;
    memmove(&list->items[item], &list->items[item + 1],
            sizeof(mf_value) * (size_t)(list->count - item));
}

// Lists of equal length usually belong together, like stride and padding, so `in_parallel` removes
// the same item from all of them.
static bool try_shorter_list(mf_shrinker *s, int call, int argument, int item, bool in_parallel) {
    mf_case *draft = mf_draft(s);
    mf_value *args = draft->calls[call].args;
    int length = args[argument].count;
    for (int a = 0; a < draft->calls[call].arg_count; a++) {
        if (args[a].kind == MF_VALUE_LIST && args[a].count == length &&
            (in_parallel || a == argument))
            remove_item(&args[a], item);
    }
    return mf_try_draft(s, draft);
}

static int list_length(const mf_case *c, int call, int argument) {
    bool is_list = call < c->call_count && argument < c->calls[call].arg_count &&
                   c->calls[call].args[argument].kind == MF_VALUE_LIST;
    return is_list ? c->calls[call].args[argument].count : 0;
}

// An empty list is an edge case that could show another bug, so a list keeps at least one item.
static void shorten_lists(mf_shrinker *s, int call) {
    for (int a = 0; call < s->best->call_count && a < s->best->calls[call].arg_count; a++) {
        for (int item = 0; s->probes_left > 0 && list_length(s->best, call, a) > mf_max(item, 1);)
            item += !try_shorter_list(s, call, a, item, true) &&
                    !try_shorter_list(s, call, a, item, false);
    }
}

// The `choice`th simpler value to try; false when there are no more.
static bool simpler_number(const mf_value *value, int choice, mf_value *simpler) {
    if (value->kind == MF_VALUE_INT) {
        int64_t n = value->integer.value;
        const int64_t choices[] = {0, 1, n < 0 ? -1 : 2, n / 2, n < 0 ? n + 1 : n - (n > 0)};
        *simpler = mf_value_int(
            choice < MF_COUNT(choices) && (n < 0 || choices[choice] < n) ? choices[choice] : n);
        return choice < MF_COUNT(choices);
    }
    if (value->kind == MF_VALUE_BOOL)
        *simpler = mf_value_bool(false);
    else
        *simpler = mf_value_float(choice == 0 ? 1 : value->real == 1 ? 1 : 2);
    return choice < 2;
}

static void simplify_numbers(mf_shrinker *s) {
    for (int index = 0, choice = 0; s->probes_left > 0;) {
        mf_case *draft = mf_draft(s);
        mf_numbers numbers = mf_numbers_of(&s->drafts, draft);
        if (index >= numbers.count)
            return;
        mf_value simpler;
        if (simpler_number(numbers.items[index].value, choice, &simpler)) {
            *numbers.items[index].value = simpler;
            choice = mf_try_draft(s, draft) ? 0 : choice + 1;
        } else {
            index++;
            choice = 0;
        }
    }
}

// Sets elements [first, end) to `value`.
static bool try_filled(mf_shrinker *s, int index, int64_t first, int64_t end, int value) {
    mf_case *draft = mf_draft(s);
    mf_input *input = &draft->inputs[index];
    mf_scalar *contents = mf_arena_copy(&s->drafts, input->contents,
                                        sizeof *contents * (size_t)mf_input_numel(input));
    for (int64_t i = first; i < end; i++)
        contents[i] = mf_convert(input->dtype, mf_scalar_int(value));
    input->contents = contents;
    return mf_try_draft(s, draft);
}

static int64_t stated_elements(const mf_case *c, int index) {
    return index < c->input_count && c->inputs[index].contents ? mf_input_numel(&c->inputs[index])
                                                               : 0;
}

static void simplify_contents(mf_shrinker *s, int index) {
    int64_t numel = stated_elements(s->best, index);
    if (numel == 0)
        return;
    mf_case *draft = mf_draft(s);
    draft->inputs[index].contents = NULL;
    if (mf_try_draft(s, draft) || try_filled(s, index, 0, numel, 0) ||
        try_filled(s, index, 0, numel, 1))
        return;
    for (int64_t i = 0; numel <= MOST_EDITED_ELEMENTS && i < stated_elements(s->best, index); i++) {
        if (!try_filled(s, index, i, i + 1, 0))
            try_filled(s, index, i, i + 1, 1);
    }
}

void mf_shrink_details(mf_shrinker *s) {
    for (int call = 0; call < s->best->call_count; call++)
        shorten_lists(s, call);
    for (int i = 0; i < s->best->input_count && s->probes_left > 0; i++)
        simplify_contents(s, i);
    simplify_numbers(s);
}

void mf_zero_indices(mf_shrinker *s) {
    mf_case *draft = mf_draft(s);
    const mf_call *call = mf_last_subject(draft);
    for (int a = 0; !call->misfit && a < call->arg_count; a++) {
        const mf_value *value = &call->args[a];
        if (value->kind != MF_VALUE_REF || !value->ref.is_input ||
            !strstr(call->op->schema.arguments[a].name, "indices"))
            continue;
        mf_input *input = &draft->inputs[value->ref.index];
        int64_t numel = mf_input_numel(input);
        if (input->dtype != MF_I64 || numel == 0 || numel > MOST_ZEROED_INDICES)
            continue;
        mf_scalar *contents = MF_NEW_ARRAY(&s->drafts, mf_scalar, numel);
        for (int64_t i = 0; i < numel; i++)
            contents[i] = mf_scalar_int(0);
        input->contents = contents;
    }
    if (!s->broken && !mf_case_equal(draft, s->best))
        mf_shrinker_adopt(s, draft);
}
