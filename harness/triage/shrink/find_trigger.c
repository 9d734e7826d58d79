// Works out which of a minimal case's traits say something about its bug.
//
// Some traits are present in every valid call of an op: an index is an integer, and a bias
// broadcasts. So a trait is dropped if the real side refuses the call without it.
#include "harness/triage/shrink/shrinker.h"

static mf_dtype_set dtypes_with_trait(mf_trait trait) {
    mf_dtype_set set = 0;
    for (int dtype = 0; dtype < MF_DTYPE_COUNT; dtype++) {
        mf_trait own;
        if (mf_dtype_trait((mf_dtype)dtype, &own) && own == trait)
            set |= MF_DTYPE_BIT(dtype);
    }
    return set;
}

// A bool operand of a shift cannot be a float, but it could be an integer.
static bool needs_dtype(mf_shrinker *s, mf_trait trait) {
    mf_dtype_set own = dtypes_with_trait(trait);
    return mf_is_refused(s, mf_draft_retyped(s, own, MF_F32)) &&
           (trait != MF_TRAIT_BOOL || mf_is_refused(s, mf_draft_retyped(s, own, MF_I64)));
}

// A u8 mask cannot be an i64, but it could be a bool.
static bool needs_narrow_integer(mf_shrinker *s) {
    mf_dtype_set narrow = dtypes_with_trait(MF_TRAIT_INTEGER) & ~MF_DTYPE_BIT(MF_I64);
    return mf_is_refused(s, mf_draft_retyped(s, narrow, MF_I64)) &&
           mf_is_refused(s, mf_draft_retyped(s, narrow, MF_B8)) &&
           mf_is_refused(s, mf_draft_retyped(s, narrow, MF_F32));
}

static bool op_needs(mf_shrinker *s, mf_trait trait) {
    if (MF_DTYPE_TRAITS >> trait & 1)
        return needs_dtype(s, trait);
    if (trait == MF_TRAIT_NARROW_INTEGER)
        return needs_narrow_integer(s);
    if (trait == MF_TRAIT_FLOAT_SCALAR)
        return mf_is_refused(s, mf_draft_with_scalars(s, UINT64_MAX, mf_value_int(1)));
    return trait == MF_TRAIT_BROADCAST && mf_is_refused(s, mf_draft_unbroadcast(s));
}

// Shrinking makes sizes 1, so here they are raised to learn whether that matters.
static bool needs_size_one(mf_shrinker *s) {
    mf_case *draft = mf_draft(s);
    for (int i = 0; i < draft->input_count; i++) {
        mf_input *input = &draft->inputs[i];
        for (int d = 0; d < input->rank; d++) {
            if (input->sizes[d] == 1)
                mf_resize_dim(&s->drafts, input, d, 2);
        }
    }
    return mf_is_valid_but_uninteresting(s, draft);
}

mf_trigger mf_find_trigger(mf_shrinker *s) {
    mf_trigger trigger = s->traits;
    trigger.traits &= ~(1U << MF_TRAIT_SIZE_ONE);
    if (s->keeps_annotations)
        return (mf_trigger){0};
    int last = s->best->call_count - 1;
    if (s->real->step_count <= last || s->real->steps[last].status != MF_OK)
        return trigger;
    for (int trait = 0; trait < MF_TRAIT_COUNT; trait++) {
        if (mf_has_trait(trigger, (mf_trait)trait) && op_needs(s, (mf_trait)trait))
            trigger.traits &= ~(1U << trait);
    }
    for (int a = 0; a < MF_MAX_ARGUMENTS; a++) {
        uint64_t bit = (uint64_t)1 << a;
        if ((trigger.arguments & bit) &&
            mf_is_refused(s, mf_draft_with_plain_arguments(s, mf_subject_of(s->best, last), bit)))
            trigger.arguments &= ~bit;
    }
    // An empty trigger covers every call of the op, so it is worth one more probe.
    bool is_empty = !trigger.traits && !trigger.arguments;
    if (is_empty && s->predicate && mf_has_trait(s->traits, MF_TRAIT_SIZE_ONE) && needs_size_one(s))
        trigger.traits = 1U << MF_TRAIT_SIZE_ONE;
    return trigger;
}
