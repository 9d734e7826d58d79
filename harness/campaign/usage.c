#include "harness/campaign/usage.h"

#include <stdlib.h>

#include "harness/generate/generate.h"

typedef struct {
    const mf_case *seed;
    mf_op_usage *usage;
} seed_call;

static void note_operand(mf_value *value, int argument, void *context) {
    const seed_call *call = context;
    const mf_input *input = value->ref.is_input ? &call->seed->inputs[value->ref.index] : NULL;
    if (!input || !input->requires_grad)
        return;
    call->usage->differentiated |= (uint64_t)1 << argument;
    call->usage->gradient_dtypes |= MF_DTYPE_BIT(input->dtype);
}

void mf_learn_from_seeds(mf_arena *arena, mf_catalogue *catalogue, const mf_case_list *seeds) {
    for (int i = 0; i < seeds->count; i++) {
        const mf_case *seed = seeds->items[i];
        for (const mf_call *call = seed->calls; call < seed->calls + seed->call_count; call++) {
            if (call->misfit || mf_is_grad(call))
                continue;
            mf_op_usage *usage = &catalogue->items[call->op->index]->usage;
            mf_seeded_call added = {seed, (int)(call - seed->calls), usage->seed_calls};
            usage->seed_calls = mf_arena_copy(arena, &added, sizeof added);
            // PyTorch's own ops are meant to take autocast, and to differentiate every argument.
            if (!mf_op_is_custom(call->op))
                continue;
            usage->under_autocast |= seed->has_autocast;
            usage->autocast = seed->has_autocast ? seed->autocast : usage->autocast;
            mf_call_visit_refs(call, note_operand, &(seed_call){seed, usage});
        }
    }
}

// Reads one constant of an op's dictionary: a string, an integer, or an object that names a dtype.
static bool read_word(mf_arena *arena, const json_t *json, mf_value *word) {
    mf_dtype dtype;
    if (json_is_string(json))
        *word = mf_value_string(mf_arena_strdup(arena, json_string_value(json)));
    else if (json_is_integer(json) && llabs(json_integer_value(json) / 2) < INT32_MAX)
        *word = mf_value_int(json_integer_value(json));
    else if (mf_dtype_from_name(mf_json_text(json, "dtype", ""), &dtype))
        *word = mf_value_dtype(dtype);
    else
        return false;
    return true;
}

// The backend finds an op's kernels by starting a call of it, which need not be valid.
static json_t *ask_for_constants(const mf_judge *judge, const mf_op *op) {
    mf_arena arena = {0};
    mf_rng rng = mf_rng_seeded(op->name_hash, 0);
    mf_case *c = mf_case_new(&arena);
    mf_generate_call(&(mf_maker){&arena, &rng, MF_DTYPE_BIT(MF_F32) | MF_DTYPE_BIT(MF_I64)}, c,
                     NULL, op);
    mf_backend *real = judge->pair.real;
    json_t *reply = real->diagnose(real, c, &(mf_inquiry){MF_TOPIC_CONSTANTS}, &judge->policy.run);
    mf_arena_free(&arena);
    return reply;
}

void mf_learn_dictionaries(mf_arena *arena, mf_catalogue *catalogue, const mf_judge *judge,
                           const mf_op_list *ops) {
    for (int i = 0; judge->pair.real->diagnose && i < ops->count; i++) {
        if (!mf_op_is_custom(ops->items[i]))
            continue;
        json_t *reply = ask_for_constants(judge, ops->items[i]);
        const json_t *constants = json_object_get(reply, "constants");
        mf_value *words = MF_NEW_ARRAY(arena, mf_value, json_array_size(constants));
        mf_op_usage *usage = &catalogue->items[ops->items[i]->index]->usage;
        usage->dictionary = words;
        for (size_t k = 0; k < json_array_size(constants); k++)
            usage->word_count +=
                read_word(arena, json_array_get(constants, k), &words[usage->word_count]);
        json_decref(reply);
    }
}
