// Picks one of the generator's moves, applies it to the parsed input, and prints the result.
#include "fuzz/mutator.h"

#include "core/case_text.h"
#include "harness/generate/generate.h"

// The shares of the moves, in percent. The rest are small changes.
enum { NEW_CASE = 30, APPEND_CALL = 30, RETARGET = 5 };
enum { ATTEMPTS = 8 };

void mf_mutator_open(mf_mutator *mutator, uint64_t seed) {
    mf_subject *subject = &mutator->subject;
    mf_subject_open(subject, NULL);
    mutator->rng = mf_rng_seeded(seed, 0);
    mutator->donor_keys = MF_NEW_ARRAY(&subject->arena, uint64_t, subject->ops.count);
    for (int i = 0; i < subject->ops.count; i++)
        mutator->donor_keys[i] = mf_donor_key(subject->ops.items[i]);
}

static void load_parent(mf_mutator *mutator, const uint8_t *data, size_t size) {
    mf_text *text = &mutator->parent_text;
    if (size == text->length && memcmp(data, mf_text_string(text), size) == 0)
        return;
    mf_text_clear(text);
    mf_text_add_bytes(text, data, size);
    mf_arena_reset(&mutator->parent_arena);
    mutator->parent = mf_subject_parse(&mutator->subject, &mutator->parent_arena, data, size);

    const mf_pair *pair = &mutator->subject.pair;
    mf_run_options options = pair->run;
    options.symbolic = false;
    mf_error error;
    if (mutator->parent &&
        !pair->real->run(pair->real, &mutator->parent, 1, &options, &mutator->known, &error))
        mf_target_fail(&error);
}

static const mf_op *any_op(mf_mutator *mutator) {
    const mf_subject *subject = &mutator->subject;
    return subject->ops.items[mf_rng_below(&mutator->rng, subject->ops.count)];
}

// The first op that is related to `op`, counting from a random place; NULL if none is selected.
static const mf_op *related_op(mf_mutator *mutator, const mf_op *op) {
    const mf_subject *subject = &mutator->subject;
    uint64_t key = mf_donor_key(op);
    int first = mf_rng_below(&mutator->rng, subject->ops.count);
    for (int i = 0; i < subject->ops.count; i++) {
        int other = (first + i) % subject->ops.count;
        if (mutator->donor_keys[other] == key && subject->ops.items[other] != op)
            return subject->ops.items[other];
    }
    return NULL;
}

static mf_case *change_parent(mf_mutator *mutator, const mf_maker *maker, int roll) {
    mf_case *c = mf_case_clone(maker->arena, mutator->parent);
    const mf_answer *known = &mutator->known;
    bool can_grow = mf_answer_is_ok(known, c) && c->call_count < MF_MAX_GENERATED_CALLS;
    const mf_op *related =
        roll < RETARGET ? related_op(mutator, c->calls[c->call_count - 1].op) : NULL;
    if (related)
        mf_retarget(maker, c, known, related);
    else if (can_grow && roll < RETARGET + APPEND_CALL)
        mf_generate_call(maker, c, known, any_op(mutator));
    else
        mf_mutate(maker, c, known);
    return c;
}

static mf_case *make_mutant(mf_mutator *mutator, const uint8_t *data, size_t size) {
    const mf_pair *pair = &mutator->subject.pair;
    mf_maker maker = {&mutator->arena, &mutator->rng, pair->fake->dtypes & pair->real->dtypes};
    mf_arena_reset(maker.arena);
    int roll = mf_rng_below(maker.rng, 100) - NEW_CASE;
    if (roll >= 0) {
        load_parent(mutator, data, size);
        if (mutator->parent)
            return change_parent(mutator, &maker, roll);
    }
    mf_case *c = mf_case_new(maker.arena);
    mf_generate_call(&maker, c, NULL, any_op(mutator));
    return c;
}

const mf_text *mf_mutate_text(mf_mutator *mutator, const uint8_t *data, size_t size,
                              size_t max_size) {
    mf_text *mutant = &mutator->mutant;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        mf_case *c = make_mutant(mutator, data, size);
        // What a seed's annotations state no longer holds.
        for (int i = 0; i < c->call_count; i++)
            c->calls[i].expectation_count = 0;
        c->name = NULL;
        c->last_pick = NULL;
        mf_text_clear(mutant);
        mf_case_print(mutant, c);
        if (mutant->length <= max_size)
            return mutant;
    }
    mf_text_clear(mutant);
    mf_text_add_char(mutant, '\n');
    return mutant;
}
