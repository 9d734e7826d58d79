// Makes and judges the cases of one task, a batch at a time. Each slot of the batch keeps its last
// case. If that was valid, the slot may add a call to it, using the real side's answer to know what
// the earlier calls returned. That is how programs grow on any backend.
#include "harness/campaign/line_feedback.h"
#include "harness/campaign/shortlist.h"
#include "harness/campaign/variants.h"
#include "harness/campaign/worker.h"
#include "harness/check/intended_use.h"
#include "harness/generate/edges.h"
#include "harness/generate/enrich.h"
#include "harness/generate/input_traits.h"
#include "harness/generate/repeat_after_write.h"
#include "harness/generate/schema/transplant.h"
#include "harness/generate/symbolic_sizes.h"

enum { FIRST_EXTENSION_PERCENT = 15, LATER_EXTENSION_PERCENT = 60, COSTLY_EXTENSION_PERCENT = 4 };

enum { AMBIGUOUS_STRIDES_PERCENT = 25, OTHER_BATCH_PERCENT = 12, ENRICHED_PERCENT = 70 };

enum { REPAIR_PERCENT = 80, REMUTATE_PERCENT = 60, CANDIDATES = 12, UNMUTATED_SLOTS = 3 };

enum { NEXT_OPS = 4 }; // see draw_next_op

enum { WALK_PERCENT = 12, WALK_STEPS = 12 };

typedef struct {
    mf_worker *worker;
    const mf_task *task;
    const mf_case *source;
    const mf_answer *source_answer;
    mf_rng rng;
    mf_dtype_set dtypes;
    bool is_costly;
    bool is_screening; // the cases are candidates for a shortlist
    mf_shortlist shortlist;
    const mf_op *next_ops[NEXT_OPS]; // the ops that extend its programs
    mf_case *cases[MF_MAX_BATCH];
    int earlier_calls[MF_MAX_BATCH]; // how many calls the slot's last case had too
    mf_verdict verdicts[MF_MAX_BATCH];
    struct {
        const mf_case *last_valid;
        int steps_left;
    } walks[MF_MAX_BATCH];
} exploration;

static bool was_valid(const exploration *e, int slot) {
    const mf_case *c = e->cases[slot];
    const mf_verdict *verdict = &e->verdicts[slot];
    return c && !e->is_screening && verdict->c == c && !mf_uses_autograd_or_autocast(c) &&
           verdict->valid >= c->call_count && verdict->mismatch_count == 0;
}

static bool should_extend(exploration *e, int slot) {
    const mf_case *c = e->cases[slot];
    if (!was_valid(e, slot) || c->call_count >= MF_MAX_GENERATED_CALLS)
        return false;
    int first = e->is_costly ? COSTLY_EXTENSION_PERCENT : FIRST_EXTENSION_PERCENT;
    return mf_rng_percent(&e->rng, c->call_count == 1 ? first : LATER_EXTENSION_PERCENT);
}

// Without a family generator, a slot goes on from its own case: it repairs one that was refused,
// and now and then mutates one that was accepted.
static bool should_mutate(exploration *e, int slot) {
    const mf_case *c = e->cases[slot];
    const mf_verdict *verdict = &e->verdicts[slot];
    if (!c || verdict->c != c || c->call_count != 1 || verdict->mismatch_count > 0 ||
        mf_uses_autograd_or_autocast(c) || e->task->is_gentle ||
        mf_has_family_generator(e->task->op))
        return false;
    mf_status status = verdict->real->steps[0].status;
    if (status == MF_OK)
        return e->source && mf_rng_percent(&e->rng, REMUTATE_PERCENT);
    // If the source is a valid call, starting from it again gives a valid call more often than a
    // repair does.
    bool has_valid_source = e->source && !e->task->needs_answer;
    return status <= MF_TOO_LARGE &&
           mf_rng_percent(&e->rng, has_valid_source ? REPAIR_PERCENT / 2 : REPAIR_PERCENT);
}

static mf_case *start_case(const exploration *e, const mf_maker *maker) {
    mf_case *c = e->source ? mf_case_clone(maker->arena, e->source) : mf_case_new(maker->arena);
    if (e->task->kind == MF_TASK_GENERATE)
        mf_generate_call(maker, c, NULL, e->task->op);
    else if (e->task->is_nearby)
        mf_mutate_nearby(maker, c);
    else if (e->task->is_gentle)
        mf_mutate_gently(maker, c);
    else if (e->task->kind == MF_TASK_MUTATE)
        mf_mutate(maker, c, e->source_answer);
    else
        mf_retarget(maker, c, e->source_answer, e->task->op);
    return c;
}

// Retargeting gives every slot the same call, so some of the later slots mutate theirs.
static mf_case *start_candidate(exploration *e, const mf_maker *maker, int slot) {
    mf_case *c = start_case(e, maker);
    if (e->task->kind == MF_TASK_RETARGET && slot >= UNMUTATED_SLOTS && mf_rng_percent(&e->rng, 50))
        mf_mutate_gently(maker, c);
    if (e->task->seeks_edges && mf_rng_percent(&e->rng, 70))
        mf_make_empty_or_zero_dim(maker, c);
    return c;
}

// With few ops, a cheap pair soon exhausts the ordinary calls, and edge cases are worth more.
static bool has_time_for_edges(const exploration *e) {
    enum { MOST_OPS = 500 };
    return e->worker->settings->ops.count < MOST_OPS;
}

static void make_numbers_symbolic(exploration *e, const mf_maker *maker, mf_case *c) {
    const mf_judge *judge = &e->worker->judge;
    if (!mf_pair_refuses_exactly(&judge->pair))
        return;
    if (mf_rng_percent(&e->rng, has_time_for_edges(e) ? 18 : 1))
        mf_make_size_unbacked(maker, c);
    else if (judge->policy.run.symbolic && mf_rng_percent(&e->rng, 15))
        mf_make_integer_backed(maker, c);
}

static mf_case *start_cheap_case(exploration *e, const mf_maker *maker) {
    mf_case *c = start_case(e, maker);
    if (e->task->kind != MF_TASK_GENERATE)
        return c;
    if (mf_rng_percent(&e->rng, has_time_for_edges(e) ? 40 : 4))
        mf_push_to_edges(maker, c);
    make_numbers_symbolic(e, maker, c);
    return c;
}

// A random walk makes one edit at a time to its last valid case. Unusual traits then add up,
// whereas several blind edits at once seldom leave a call valid.
static bool continue_walk(exploration *e, const mf_maker *maker, int slot) {
    if (e->is_costly || !has_time_for_edges(e))
        return false;
    int *steps_left = &e->walks[slot].steps_left;
    if (was_valid(e, slot) && e->cases[slot]->call_count > 0) {
        e->walks[slot].last_valid = e->cases[slot];
        if (*steps_left == 0 && mf_rng_percent(&e->rng, WALK_PERCENT))
            *steps_left = WALK_STEPS;
    }
    if (*steps_left == 0)
        return false;
    --*steps_left;
    mf_case *c = e->cases[slot] = mf_case_clone(maker->arena, e->walks[slot].last_valid);
    mf_step_to_edge(maker, c);
    if (mf_rng_percent(&e->rng, 25))
        mf_step_to_edge(maker, c);
    make_numbers_symbolic(e, maker, c);
    return true;
}

// Draws some input traits, and picks from several candidates the one that has the most of them.
static mf_case *start_unusual_case(exploration *e, const mf_maker *maker, int slot) {
    uint32_t wanted = e->task->seeks_edges ? 0 : mf_draw_input_traits(&e->rng);
    mf_case *best = NULL;
    for (int i = 0, best_score = -1; i < CANDIDATES && best_score < __builtin_popcount(wanted);
         i++) {
        mf_case *c = start_candidate(e, maker, slot);
        int score = __builtin_popcount(mf_input_traits_of(c, c->call_count - 1) & wanted);
        if (score > best_score) {
            best = c;
            best_score = score;
        }
    }
    return best;
}

static bool repeat_after_write(exploration *e, const mf_maker *maker, int slot, int percent) {
    return mf_rng_percent(&e->rng, percent) &&
           mf_repeat_after_write(&e->worker->judge.pair, e->worker->settings->catalogue,
                                 maker->arena, &e->rng, e->cases[slot]);
}

// Each task draws only a few ops to extend its programs with, so that their kernels stay in the
// processor's cache. Over many tasks, every op is as likely.
static const mf_op *draw_next_op(exploration *e) {
    const mf_op_list *ops = &e->worker->settings->ops;
    const mf_op **op = &MF_RNG_PICK(&e->rng, e->next_ops);
    if (!*op)
        *op = ops->items[mf_rng_below(&e->rng, ops->count)];
    return *op;
}

// Makes the slot's next case from its last one. False if the slot should start again instead.
static bool continue_slot(exploration *e, const mf_maker *maker, int slot) {
    mf_run_options *run = &e->worker->judge.policy.run;
    run->has_grown = false;
    e->earlier_calls[slot] = 0;
    if (continue_walk(e, maker, slot))
        return true;
    if (should_extend(e, slot)) {
        e->earlier_calls[slot] = e->cases[slot]->call_count;
        if (repeat_after_write(e, maker, slot, 70))
            return true;
        const mf_op *op = draw_next_op(e);
        run->has_grown = mf_generate_call(maker, e->cases[slot], e->verdicts[slot].real, op);
        return true;
    }
    if (should_mutate(e, slot)) {
        const mf_answer *real = e->verdicts[slot].real;
        if (e->task->is_nearby && real->steps[0].status == MF_OK)
            mf_mutate_nearby(maker, e->cases[slot]);
        else
            mf_mutate(maker, e->cases[slot], real);
        return true;
    }
    return false;
}

static void restart_slot(exploration *e, const mf_maker *maker, int slot) {
    mf_arena_reset(maker->arena);
    if (e->task->kind == MF_TASK_TRANSPLANT) {
        e->cases[slot] = mf_case_clone(maker->arena, e->source);
        mf_transplant(maker, e->cases[slot], e->task->op, slot > 0);
        return;
    }
    if (e->is_costly && e->task->kind == MF_TASK_GENERATE && mf_takes_transplants(e->task->op) &&
        mf_rng_percent(&e->rng, AMBIGUOUS_STRIDES_PERCENT)) {
        e->cases[slot] = mf_case_new(maker->arena);
        mf_generate_ambiguous_strides(maker, e->cases[slot], e->task->op);
        return;
    }
    if (e->task->is_nearby) {
        e->cases[slot] = start_case(e, maker);
        return;
    }
    e->cases[slot] = e->is_costly ? start_unusual_case(e, maker, slot) : start_cheap_case(e, maker);
    // The schema generator's recipes give an op one rank, but most ops also take an unbatched
    // input.
    if (e->is_costly && e->task->kind == MF_TASK_GENERATE &&
        !mf_has_family_generator(e->task->op) && mf_rng_percent(&e->rng, OTHER_BATCH_PERCENT))
        mf_mutate_batch_dim(maker, e->cases[slot]);
    if (e->worker->judge.pair.fake->can.rewrites_calls &&
        (e->task->kind != MF_TASK_RETARGET || slot >= UNMUTATED_SLOTS) &&
        mf_rng_percent(&e->rng, ENRICHED_PERCENT))
        mf_enrich(maker, e->cases[slot]);
    else if (e->worker->judge.pair.real->can.audits && mf_op_is_custom(e->task->op) &&
             mf_rng_percent(&e->rng, ENRICHED_PERCENT))
        mf_enrich_contents(maker, e->cases[slot]); // its values are checked too
    // Most tasks on a costly pair have a single batch, in which no slot is extended.
    if (e->is_costly)
        repeat_after_write(e, maker, slot, 20);
}

static void make_case(exploration *e, int slot) {
    mf_maker maker = {&e->worker->slot_arenas[slot], &e->rng, e->dtypes,
                      e->worker->settings->percents, e->task->large_elements};
    if (!continue_slot(e, &maker, slot))
        restart_slot(e, &maker, slot);
}

static bool answer_source(exploration *e) {
    mf_worker *worker = e->worker;
    mf_answer answer;
    mf_run_options options = worker->judge.policy.run;
    options.symbolic = false;
    if (!worker->judge.pair.real->run(worker->judge.pair.real, &e->source, 1, &options, &answer,
                                      &worker->error))
        return false;
    e->source_answer = mf_answer_clone(&worker->task_arena, e->source, &answer);
    return true;
}

// Returns whether a backend died on the case.
static bool record(exploration *e, mf_verdict *verdict) {
    mf_worker *worker = e->worker;
    if (!e->is_screening)
        mf_count_verdict(worker, verdict);
    mf_verdict guiding = *verdict;
    guiding.real = mf_answer_within_contract(&worker->verdict_arena, verdict);
    if (guiding.real->step_count == verdict->c->call_count && verdict->c->call_count > 0 &&
        e->task->variant == MF_VARIANT_NONE)
        mf_send_novelty(worker, &guiding, verdict->c->call_count - 1, false);
    if (e->is_screening) {
        mf_shortlist_offer(worker, &e->shortlist, &e->rng, verdict);
    } else {
        mf_send_suspects(worker, verdict, NULL);
        mf_send_if_passed(worker, verdict, false);
    }
    if (guiding.real != verdict->real) { // the slot's next case then repairs this one
        verdict->real = guiding.real;
        verdict->mismatch_count = 0;
    }
    return verdict->mismatch_count > 0 && mf_kind_is_death(verdict->mismatches[0].kind);
}

static bool judge_batch(exploration *e, int count) {
    mf_worker *worker = e->worker;
    mf_judge screening = mf_screening_judge(&worker->judge);
    mf_arena_reset(&worker->verdict_arena);
    return mf_make_variants(worker, e->task->variant, &e->rng, e->cases, count) &&
           mf_judge_watching_lines(worker, e->is_screening ? &screening : &worker->judge,
                                   &worker->verdict_arena, (const mf_case *const *)e->cases, count,
                                   e->verdicts, e->task->variant == MF_VARIANT_NONE);
}

bool mf_explore(mf_worker *worker, const mf_task *task, const mf_case *source) {
    worker->judge.policy.promotes_one_in = MF_PROMOTES_ONE_IN;
    const mf_judge *judge = &worker->judge;
    exploration e = {.worker = worker,
                     .task = task,
                     .source = source,
                     .rng = mf_rng_seeded(worker->settings->seed, task->stream),
                     .dtypes = mf_pair_dtypes(&judge->pair),
                     .is_costly = mf_pair_is_costly(&judge->pair),
                     .is_screening = mf_is_slow(judge->pair.fake),
                     .shortlist = {.task = task}};
    if (task->needs_answer && !answer_source(&e))
        return false;
    worker->judge.policy.run.may_grow =
        mf_pair_is_in_process(&judge->pair) && !judge->policy.run.symbolic;
    int batch_size = task->batch_size,
        left = task->cases * (e.is_screening ? MF_CANDIDATES_PER_CASE : 1);
    // A crash or a hang is slow, and the task's other cases are likely to repeat it.
    for (bool died = false; left > 0 && !died && !(e.is_costly && mf_is_out_of_time(worker));
         left -= batch_size) {
        batch_size = (int)mf_min(batch_size, left);
        for (int slot = 0; slot < batch_size; slot++)
            make_case(&e, slot);
        if (!judge_batch(&e, batch_size))
            return false;
        for (int slot = 0; slot < batch_size; slot++) {
            mf_verdict *verdict = &e.verdicts[slot];
            verdict->repeated = (int)mf_min(e.earlier_calls[slot], verdict->valid);
            died |= record(&e, verdict);
        }
    }
    mf_shortlist_finish(worker, &e.shortlist);
    worker->skipped += e.is_screening ? task->cases - e.shortlist.count : left;
    return true;
}
