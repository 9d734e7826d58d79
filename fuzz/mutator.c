// Mutates, extends and retargets the cases of the input with harness/generate/, and prints the
// results.
#include "fuzz/mutator.h"

#include "core/case/text.h"
#include "harness/generate/generate.h"

// How mutants are made, in percent. The rest come from mf_mutate.
enum { NEW_CASE = 30, APPEND_CALL = 30, RETARGET = 5 };
// An engine's own work on an input takes longer than running a case, so an input holds several.
enum { CASES_PER_INPUT = 16 };

static const char separator[] = "\ncase\n";

void mf_mutator_open(mf_mutator *mutator, uint64_t seed) {
    mf_subject *subject = &mutator->subject;
    mf_subject_open(subject, NULL);
    mutator->rng = mf_rng_seeded(seed, 0);
    mutator->donor_keys = MF_NEW_ARRAY(&subject->arena, uint64_t, subject->ops.count);
    for (int i = 0; i < subject->ops.count; i++)
        mutator->donor_keys[i] = mf_donor_key(subject->ops.items[i]);
}

// The text of one of the cases that mf_mutate_text wrote; of any other input, all of it.
static const char *draw_piece(mf_rng *rng, const mf_text *text, size_t *length) {
    const char *start = mf_text_string(text), *end = start + text->length, *drawn = start;
    for (int seen = 1; start < end; seen++) {
        const char *next = memmem(start, (size_t)(end - start), separator, strlen(separator));
        if (mf_rng_below(rng, seen) == 0) {
            drawn = start;
            *length = (size_t)((next ? next : end) - start);
        }
        start = next ? next + strlen(separator) : end;
    }
    return drawn;
}

// libFuzzer passes another input each time, so at first only one of its cases is parsed and run.
// AFL++ passes one input many times, and each run forks a process, so a repeated input has all its
// cases run at once.
static void load_parents(mf_mutator *mutator, const uint8_t *data, size_t size) {
    mf_text *text = &mutator->input;
    bool is_same = size == text->length && memcmp(data, mf_text_string(text), size) == 0;
    if (is_same && mutator->has_all_parents)
        return;
    mutator->has_all_parents = is_same;
    mf_text_clear(text);
    mf_text_add_bytes(text, data, size);
    const char *start = is_same ? text->data : draw_piece(&mutator->rng, text, &size);
    mf_arena *arena = &mutator->parent_arena;
    mf_arena_reset(arena);
    mf_case_list parents = mf_subject_parse(&mutator->subject, arena, (const uint8_t *)start, size);
    mutator->parents = parents;
    mutator->answers = MF_NEW_ARRAY(arena, mf_answer, parents.count);

    const mf_judge *judge = &mutator->subject.judge;
    mf_run_options options = judge->policy.run;
    options.symbolic = false;
    mf_error error;
    if (parents.count > 0 &&
        !judge->pair.real->run(judge->pair.real, (const mf_case *const *)parents.items,
                               parents.count, &options, mutator->answers, &error))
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
    int parent = mf_rng_below(maker->rng, mutator->parents.count);
    mf_case *c = mf_case_clone(maker->arena, mutator->parents.items[parent]);
    const mf_answer *known = &mutator->answers[parent];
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

static mf_case *make_mutant(mf_mutator *mutator) {
    const mf_subject *subject = &mutator->subject;
    mf_maker maker = {&mutator->arena, &mutator->rng, mf_pair_dtypes(&subject->judge.pair),
                      subject->percents};
    int roll = mf_rng_below(maker.rng, 100) - NEW_CASE;
    if (roll >= 0 && mutator->parents.count > 0)
        return change_parent(mutator, &maker, roll);
    mf_case *c = mf_case_new(maker.arena);
    mf_generate_call(&maker, c, NULL, any_op(mutator));
    return c;
}

// Adds nothing if there is no room.
static void add_mutant(mf_mutator *mutator, size_t max_size) {
    mf_case *c = make_mutant(mutator);
    // What a seed's annotations state no longer holds.
    for (int i = 0; i < c->call_count; i++)
        c->calls[i].expectation_count = 0;
    c->name = NULL;
    c->last_pick = NULL;
    mf_text *text = &mutator->mutant;
    size_t length = text->length;
    if (length > 0)
        mf_text_add(text, separator);
    mf_case_print(text, c);
    if (text->length > max_size)
        mf_text_set_length(text, length);
    else if (mf_subject_wants(&mutator->subject, c))
        mutator->cases.items[mutator->cases.count++] = c;
}

const mf_text *mf_mutate_text(mf_mutator *mutator, const uint8_t *data, size_t size,
                              size_t max_size) {
    const mf_job_state *job = mutator->subject.job;
    // Once a kernel has killed the target, an input holds one case, so that a fatal case takes no
    // others with it.
    int wanted = job && job->deaths > 0 ? 1 : CASES_PER_INPUT;
    load_parents(mutator, data, size);
    mf_text_clear(&mutator->mutant);
    mf_arena_reset(&mutator->arena);
    mutator->cases = (mf_case_list){MF_NEW_ARRAY(&mutator->arena, mf_case *, wanted)};
    for (int attempt = 0; attempt < CASES_PER_INPUT && mutator->cases.count < wanted; attempt++)
        add_mutant(mutator, max_size);
    if (mutator->mutant.length == 0)
        mf_text_add_char(&mutator->mutant, '\n');
    return &mutator->mutant;
}
