// Makes and judges the cases of one task. Cases are made in lanes, and judged a wave at a time. A
// lane whose case was valid may add a call to it, which is how programs grow on any backend: the
// real side's answer says what the earlier calls made.
#include "harness/campaign/worker.h"
#include "harness/generate/edges.h"
#include "harness/generate/hidden_size.h"
#include "harness/generate/input_traits.h"
#include "harness/generate/repeat_after_write.h"
#include "harness/generate/schema/transplant.h"
#include "harness/triage/examine.h"

enum { FIRST_EXTENSION_PERCENT = 15, LATER_EXTENSION_PERCENT = 60, SLOW_EXTENSION_PERCENT = 4 };

enum { TANGLED_PERCENT = 25 };

enum { REPAIR_PERCENT = 80, WANDER_PERCENT = 60, CANDIDATES = 12, FAITHFUL_LANES = 3 };

enum { FOLLOWERS = 4 };

enum { WALK_PERCENT = 12, WALK_STEPS = 12 };

typedef struct {
    mf_worker *worker;
    const mf_task *task;
    const mf_case *source;
    const mf_answer *source_answer;
    mf_rng rng;
    mf_dtype_set dtypes;
    bool is_slow;
    const mf_op *followers[FOLLOWERS]; // the ops that extend its programs
    mf_case *cases[MF_MAX_LANES];
    int earlier_calls[MF_MAX_LANES]; // those that the lane's last case had too
    mf_verdict verdicts[MF_MAX_LANES];
    struct {
        const mf_case *last_valid;
        int steps_left;
    } walks[MF_MAX_LANES];
} exploration;

static bool was_valid(const exploration *e, int lane) {
    const mf_case *c = e->cases[lane];
    const mf_verdict *verdict = &e->verdicts[lane];
    return c && verdict->c == c && verdict->valid >= c->call_count && verdict->mismatch_count == 0;
}

static bool should_extend(exploration *e, int lane) {
    const mf_case *c = e->cases[lane];
    if (!was_valid(e, lane) || c->call_count >= MF_MAX_GENERATED_CALLS)
        return false;
    int first = e->is_slow ? SLOW_EXTENSION_PERCENT : FIRST_EXTENSION_PERCENT;
    return mf_rng_percent(&e->rng, c->call_count == 1 ? first : LATER_EXTENSION_PERCENT);
}

// Without a family generator, a lane goes on from its own case: it repairs one that was refused,
// and now and then wanders further from one that was accepted.
static bool should_mutate(exploration *e, int lane) {
    const mf_case *c = e->cases[lane];
    const mf_verdict *verdict = &e->verdicts[lane];
    if (!c || verdict->c != c || c->call_count != 1 || verdict->mismatch_count > 0 ||
        e->task->is_gentle || mf_has_family_generator(e->task->op))
        return false;
    mf_status status = verdict->real->steps[0].status;
    if (status == MF_OK)
        return e->source && mf_rng_percent(&e->rng, WANDER_PERCENT);
    // Starting again is a surer way to a valid call where the source is one.
    bool has_valid_source = e->source && !e->task->needs_answer;
    return status <= MF_TOO_LARGE &&
           mf_rng_percent(&e->rng, has_valid_source ? REPAIR_PERCENT / 2 : REPAIR_PERCENT);
}

static mf_case *start_case(const exploration *e, const mf_maker *maker) {
    mf_case *c = e->source ? mf_case_clone(maker->arena, e->source) : mf_case_new(maker->arena);
    if (e->task->kind == MF_TASK_GENERATE)
        mf_generate_call(maker, c, NULL, e->task->op);
    else if (e->task->is_gentle)
        mf_mutate_gently(maker, c);
    else if (e->task->kind == MF_TASK_MUTATE)
        mf_mutate(maker, c, e->source_answer);
    else
        mf_retarget(maker, c, e->source_answer, e->task->op);
    return c;
}

// What a relative hands over is the same in every lane, unless it is mutated.
static mf_case *start_candidate(exploration *e, const mf_maker *maker, int lane) {
    mf_case *c = start_case(e, maker);
    if (e->task->kind == MF_TASK_RETARGET && lane >= FAITHFUL_LANES && mf_rng_percent(&e->rng, 50))
        mf_mutate_gently(maker, c);
    if (e->task->seeks_edges && mf_rng_percent(&e->rng, 70))
        mf_mutate_to_edge(maker, c);
    return c;
}

// A fast pair soon runs out of everyday calls, and the sooner the fewer ops it has.
static bool is_narrow(const exploration *e) {
    enum { MANY_OPS = 500 };
    return e->worker->settings->ops.count < MANY_OPS;
}

static void hide_numbers(exploration *e, const mf_maker *maker, mf_case *c) {
    const mf_pair *pair = &e->worker->pair;
    if (!pair->fake->is_builtin || !pair->real->is_builtin)
        return;
    if (mf_rng_percent(&e->rng, is_narrow(e) ? 12 : 1))
        mf_hide_size(maker, c);
    else if (pair->run.symbolic && mf_rng_percent(&e->rng, 15))
        mf_measure_integer(maker, c);
}

static mf_case *start_fast_case(exploration *e, const mf_maker *maker) {
    mf_case *c = start_case(e, maker);
    if (e->task->kind != MF_TASK_GENERATE)
        return c;
    if (mf_rng_percent(&e->rng, is_narrow(e) ? 40 : 4))
        mf_push_to_edges(maker, c);
    hide_numbers(e, maker, c);
    return c;
}

// A walk takes one step at a time from its last valid case. So oddities pile up, which several
// blind edits at once seldom survive.
static bool walk_on(exploration *e, const mf_maker *maker, int lane) {
    if (e->is_slow || !is_narrow(e))
        return false;
    int *steps_left = &e->walks[lane].steps_left;
    if (was_valid(e, lane) && e->cases[lane]->call_count > 0) {
        e->walks[lane].last_valid = e->cases[lane];
        if (*steps_left == 0 && mf_rng_percent(&e->rng, WALK_PERCENT))
            *steps_left = WALK_STEPS;
    }
    if (*steps_left == 0)
        return false;
    --*steps_left;
    mf_case *c = e->cases[lane] = mf_case_clone(maker->arena, e->walks[lane].last_valid);
    mf_step_to_edge(maker, c);
    if (mf_rng_percent(&e->rng, 25))
        mf_step_to_edge(maker, c);
    hide_numbers(e, maker, c);
    return true;
}

// Of several cases, the first with the most of some oddities.
static mf_case *start_odd_case(exploration *e, const mf_maker *maker, int lane) {
    uint32_t wanted = e->task->seeks_edges ? 0 : mf_draw_input_traits(&e->rng);
    mf_case *best = NULL;
    for (int i = 0, best_score = -1; i < CANDIDATES && best_score < __builtin_popcount(wanted);
         i++) {
        mf_case *c = start_candidate(e, maker, lane);
        int score = __builtin_popcount(mf_input_traits_of(c, c->call_count - 1) & wanted);
        if (score > best_score) {
            best = c;
            best_score = score;
        }
    }
    return best;
}

static bool ask_again(exploration *e, const mf_maker *maker, int lane, int percent) {
    return mf_rng_percent(&e->rng, percent) &&
           mf_repeat_after_write(&e->worker->pair, e->worker->settings->catalogue, maker->arena,
                                 &e->rng, e->cases[lane]);
}

// Any op is as likely, but a task keeps to a few, whose kernels then stay in the processor's cache.
static const mf_op *draw_follower(exploration *e) {
    const mf_op_list *ops = &e->worker->settings->ops;
    const mf_op **follower = &MF_RNG_PICK(&e->rng, e->followers);
    if (!*follower)
        *follower = ops->items[mf_rng_below(&e->rng, ops->count)];
    return *follower;
}

static void make_case(exploration *e, int lane) {
    mf_maker maker = {&e->worker->lane_arenas[lane], &e->rng, e->dtypes,
                      e->worker->settings->jagged_percent};
    mf_run_options *run = &e->worker->pair.run;
    run->has_grown = false;
    e->earlier_calls[lane] = 0;
    if (walk_on(e, &maker, lane))
        return;
    if (should_extend(e, lane)) {
        e->earlier_calls[lane] = e->cases[lane]->call_count;
        if (ask_again(e, &maker, lane, 70))
            return;
        const mf_op *op = draw_follower(e);
        run->has_grown = mf_generate_call(&maker, e->cases[lane], e->verdicts[lane].real, op);
        return;
    }
    if (should_mutate(e, lane)) {
        mf_mutate(&maker, e->cases[lane], e->verdicts[lane].real);
        return;
    }
    mf_arena_reset(maker.arena);
    if (e->task->kind == MF_TASK_TRANSPLANT) {
        e->cases[lane] = mf_case_clone(maker.arena, e->source);
        mf_transplant(&maker, e->cases[lane], e->task->op, lane > 0);
        return;
    }
    if (e->is_slow && e->task->kind == MF_TASK_GENERATE && mf_takes_transplants(e->task->op) &&
        mf_rng_percent(&e->rng, TANGLED_PERCENT)) {
        e->cases[lane] = mf_case_new(maker.arena);
        mf_generate_tangled_call(&maker, e->cases[lane], e->task->op);
        return;
    }
    e->cases[lane] = e->is_slow ? start_odd_case(e, &maker, lane) : start_fast_case(e, &maker);
    // Most tasks on a slow pair have a single wave, in which no lane is extended.
    if (e->is_slow)
        ask_again(e, &maker, lane, 20);
}

static bool answer_source(exploration *e) {
    mf_worker *worker = e->worker;
    mf_answer answer;
    mf_run_options options = worker->pair.run;
    options.symbolic = false;
    if (!worker->pair.real->run(worker->pair.real, &e->source, 1, &options, &answer,
                                &worker->error))
        return false;
    e->source_answer = mf_answer_clone(&worker->task_arena, e->source, &answer);
    return true;
}

// Returns whether a backend died on the case.
static bool record(mf_worker *worker, const mf_verdict *verdict) {
    mf_count_verdict(worker, verdict);
    if (verdict->real->step_count == verdict->c->call_count && verdict->c->call_count > 0)
        mf_send_novelty(worker, verdict, verdict->c->call_count - 1, false);
    mf_send_suspects(worker, verdict);
    return verdict->mismatch_count > 0 && mf_kind_is_death(verdict->mismatches[0].kind);
}

enum { PROMOTES_ONE_IN = 16 };

bool mf_explore(mf_worker *worker, const mf_task *task, const mf_case *source) {
    worker->pair.promotes_one_in = PROMOTES_ONE_IN;
    const mf_pair *pair = &worker->pair;
    exploration e = {.worker = worker,
                     .task = task,
                     .source = source,
                     .rng = mf_rng_seeded(worker->settings->seed, task->stream),
                     .dtypes = pair->fake->dtypes & pair->real->dtypes,
                     .is_slow = mf_pair_is_slow(pair)};
    if (task->needs_answer && !answer_source(&e))
        return false;
    worker->pair.run.may_grow =
        pair->fake->in_process && pair->real->in_process && !pair->run.symbolic;
    int lanes = task->lanes, left = task->cases;
    // A death is slow, and more of the same are likely to follow it.
    for (bool died = false; left > 0 && !died; left -= lanes) {
        lanes = (int)mf_min(lanes, left);
        for (int lane = 0; lane < lanes; lane++)
            make_case(&e, lane);
        mf_arena_reset(&worker->verdict_arena);
        if (!mf_judge(pair, &worker->verdict_arena, (const mf_case *const *)e.cases, lanes,
                      e.verdicts, &worker->error))
            return false;
        for (int lane = 0; lane < lanes; lane++) {
            mf_verdict *verdict = &e.verdicts[lane];
            verdict->repeated = (int)mf_min(e.earlier_calls[lane], verdict->valid);
            died |= record(worker, verdict);
        }
    }
    worker->skipped += left;
    return true;
}
