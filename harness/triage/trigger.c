#include "harness/triage/trigger.h"

static const char *const trait_names[MF_TRAIT_COUNT] = {
    [MF_TRAIT_CHAINED] = "earlier calls",
    [MF_TRAIT_SHARED] = "shared storage",
    [MF_TRAIT_RESIZED_OUT] = "resized out",
    [MF_TRAIT_STRIDES] = "unusual strides",
    [MF_TRAIT_OFFSET] = "storage offset",
    [MF_TRAIT_EMPTY] = "empty",
    [MF_TRAIT_ZERO_DIM] = "0-dim",
    [MF_TRAIT_BROADCAST] = "broadcast",
    [MF_TRAIT_BOOL] = "bool",
    [MF_TRAIT_INTEGER] = "integer",
    [MF_TRAIT_LOW_PRECISION] = "low precision",
    [MF_TRAIT_DOUBLE] = "f64",
    [MF_TRAIT_COMPLEX] = "complex",
};

bool mf_dtype_trait(mf_dtype dtype, mf_trait *trait) {
    static const mf_trait by_category[] = {[MF_BOOLEAN] = MF_TRAIT_BOOL,
                                           [MF_INTEGER] = MF_TRAIT_INTEGER,
                                           [MF_FLOATING] = MF_TRAIT_LOW_PRECISION,
                                           [MF_COMPLEX] = MF_TRAIT_COMPLEX};
    *trait = dtype == MF_F64 ? MF_TRAIT_DOUBLE : by_category[mf_dtypes[dtype].category];
    return dtype != MF_F32;
}

static uint64_t given_arguments(const mf_call *call) {
    uint64_t given = 0;
    for (int a = 0; !call->misfit && a < call->arg_count; a++) {
        const mf_parameter *parameter = &call->op->schema.arguments[a];
        mf_value absent;
        if (mf_absent_value(parameter, &absent) && call->args[a].kind != absent.kind &&
            !mf_value_equal(&call->args[a], &parameter->default_value))
            given |= (uint64_t)1 << a;
    }
    return given;
}

typedef struct {
    const mf_case *c;
    const mf_answer *real;
    int call;
    uint32_t traits;
    struct {
        mf_observed tensor;
        bool is_out;
    } seen[16];
    int seen_count;
    mf_arena arena;
} trait_collector;

static void add_trait_if(trait_collector *s, mf_trait trait, bool present) {
    s->traits |= (uint32_t)present << trait;
}

// Whether the call resizes this out= tensor. Its old sizes and strides are then discarded, so they
// do not count as traits.
static bool is_resized(const trait_collector *s, int argument, const mf_observed *before) {
    const mf_step *step = s->call < s->real->step_count ? &s->real->steps[s->call] : NULL;
    for (int k = 0; step && k < step->operand_count; k++) {
        const mf_observed *after = step->operands[k].after;
        if (step->operands[k].argument != argument || !after ||
            step->operands[k].before->storage != before->storage)
            continue;
        bool same = after->rank == before->rank;
        for (int d = 0; same && d < after->rank; d++)
            same = after->sizes[d].value == before->sizes[d].value;
        return !same;
    }
    return false;
}

static void collect_from_tensor(trait_collector *s, int argument, const mf_observed *observed) {
    const mf_call *call = &s->c->calls[s->call];
    bool is_out = !call->misfit && call->op->schema.arguments[argument].is_out;
    bool resized = is_out && is_resized(s, argument, observed);
    mf_input tensor = mf_observed_to_input(observed);
    mf_trait by_dtype;
    if (mf_dtype_trait(tensor.dtype, &by_dtype))
        add_trait_if(s, by_dtype, true);
    add_trait_if(s, MF_TRAIT_RESIZED_OUT, resized);
    add_trait_if(s, MF_TRAIT_STRIDES, !resized && !mf_input_has_default_strides(&tensor));
    add_trait_if(s, MF_TRAIT_OFFSET, tensor.offset != 0);
    add_trait_if(s, MF_TRAIT_EMPTY, !is_out && mf_input_numel(&tensor) == 0);
    add_trait_if(s, MF_TRAIT_ZERO_DIM, !is_out && tensor.rank == 0);
    for (int i = 0; i < s->seen_count; i++) {
        add_trait_if(s, MF_TRAIT_SHARED, s->seen[i].tensor.storage == observed->storage);
        add_trait_if(s, MF_TRAIT_BROADCAST,
                     !is_out && !s->seen[i].is_out &&
                         mf_observed_broadcast(&s->seen[i].tensor, observed));
    }
    if (s->seen_count < MF_COUNT(s->seen)) {
        s->seen[s->seen_count].tensor = *observed;
        s->seen[s->seen_count++].is_out = is_out;
    }
}

static void collect_from_ref(mf_value *value, int argument, void *context) {
    trait_collector *s = context;
    const mf_observed *seen = mf_answer_lookup(s->real, value->ref, s->call);
    mf_observed declared;
    if (!seen && value->ref.is_input) { // the real side died before it described anything
        declared = mf_observe_input(&s->arena, s->c, value->ref.index);
        seen = &declared;
    }
    if (seen && seen->kind == MF_OBSERVED_TENSOR)
        collect_from_tensor(s, argument, seen);
}

mf_trigger mf_traits_of(const mf_case *c, const mf_answer *real, int call) {
    trait_collector s = {.c = c, .real = real, .call = call};
    add_trait_if(&s, MF_TRAIT_CHAINED, call > 0);
    mf_call_visit_refs(&c->calls[call], collect_from_ref, &s);
    mf_arena_free(&s.arena);
    return (mf_trigger){s.traits, given_arguments(&c->calls[call])};
}

const char *mf_trigger_string(mf_arena *arena, const mf_op *op, mf_trigger trigger) {
    mf_text text = {0};
    for (int t = 0; t < MF_TRAIT_COUNT; t++) {
        if (mf_has_trait(trigger, (mf_trait)t))
            mf_text_printf(&text, "%s%s", text.length ? ", " : "", trait_names[t]);
    }
    for (int a = 0; op && a < op->schema.argument_count; a++) {
        if ((trigger.arguments >> a) & 1U)
            mf_text_printf(&text, "%s%s=", text.length ? ", " : "", op->schema.arguments[a].name);
    }
    const char *string = mf_arena_strdup(arena, mf_text_string(&text));
    mf_text_free(&text);
    return string;
}
