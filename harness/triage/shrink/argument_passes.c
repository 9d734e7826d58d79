// Passes that give arguments their plain values, and numbers their plainest types.
#include "harness/triage/shrink/shrinker.h"

mf_case *mf_draft_with_plain_arguments(mf_shrinker *s, int call, uint64_t set) {
    mf_case *draft = mf_draft(s);
    mf_call *edited = &draft->calls[call];
    for (int a = 0; !edited->misfit && a < edited->arg_count; a++) {
        mf_value plain;
        if (((set >> a) & 1U) && mf_plain_value(&edited->op->schema.arguments[a], &plain))
            edited->args[a] = plain;
    }
    return draft;
}

static void try_plain_values(mf_shrinker *s) {
    for (int call = 0; call < s->best->call_count && s->probes_left > 0; call++) {
        if (mf_try_draft(s, mf_draft_with_plain_arguments(s, call, UINT64_MAX)))
            continue;
        for (int a = 0; call < s->best->call_count &&
                        a < mf_min(s->best->calls[call].arg_count, MF_MAX_ARGUMENTS);
             a++)
            mf_try_draft(s, mf_draft_with_plain_arguments(s, call, (uint64_t)1 << a));
    }
}

static void replace_numbers(mf_value *value, mf_value number) {
    if (mf_value_is_number(value) && value->kind != number.kind && value->kind != MF_VALUE_INT)
        *value = number;
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        replace_numbers(&value->items[i], number);
}

mf_case *mf_draft_with_scalars(mf_shrinker *s, uint64_t set, mf_value number) {
    mf_case *draft = mf_draft(s);
    mf_call *call = mf_last_subject(draft);
    for (int a = 0; !call->misfit && a < call->arg_count; a++) {
        if (((set >> a) & 1U) && mf_takes_scalars(&call->op->schema.arguments[a]))
            replace_numbers(&call->args[a], number);
    }
    return draft;
}

// Several values are tried, since a kernel may have a special case for 1.
static void try_plainer_scalars(mf_shrinker *s, uint64_t set) {
    const mf_value numbers[] = {mf_value_int(1), mf_value_int(0), mf_value_int(2),
                                mf_value_float(1)};
    for (int i = 0; i < MF_COUNT(numbers) && (s->traits.traits & MF_SCALAR_TRAITS); i++)
        mf_try_draft(s, mf_draft_with_scalars(s, set, numbers[i]));
}

void mf_shrink_arguments(mf_shrinker *s) {
    try_plain_values(s);
    try_plainer_scalars(s, UINT64_MAX);
    for (int a = 0; a < mf_min(mf_last_subject(s->best)->arg_count, MF_MAX_ARGUMENTS); a++)
        try_plainer_scalars(s, (uint64_t)1 << a);
}
