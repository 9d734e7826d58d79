// Every op gets about the same effort, which is counted in calls and their outcomes, never in time.
// docs/contributing/generators.md lists the exceptions.
#include "harness/campaign/scheduler.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/campaign/corpus.h"
#include "harness/campaign/features.h"
#include "harness/campaign/follow_ups.h"
#include "harness/campaign/shortlist.h"
#include "harness/generate/generate.h"
#include "harness/generate/gradients.h"
#include "harness/generate/schema/edit.h"

// The effort that each event stands for on a costly pair. The unit is a refused call, which is
// cheap because the fake side seldom sees it. One inner call of the fake side costs about as much.
enum { ACCEPTED_COST = 3, FINDING_COST = 150, DEATH_COST = 100, HANG_COST = 20000 };

// Which op gets the next task.
enum {
    TOURNAMENT_SIZE = 4, // ops drawn for each task, which goes to the least stale
    RATIONED_TOURNAMENT_SIZE = 10,
    SEEDED_PERCENT = 50,          // of tasks, for the ops that the seeds call
    CHANGED_PERCENT = 40,         // of tasks, for the ops whose code differs in the earlier build
    MOST_CASES_FOR_CHANGE = 2000, // after which such an op is like any other
    DYNAMIC_SHARES = 6,           // of effort, for an op whose output sizes depend on data
    POINTWISE_PER_JAGGED_SHARE = 8,
    // An op with no compared call goes first up to these limits, and then gets a fraction of a
    // share.
    MOST_CASES_UNCOMPARED = 70,
    MOST_DEATHS_UNCOMPARED = 3,
    UNCOMPARED_PENALTY = 6,
    UNREALISTIC_DIVISOR = 16,
    RATIONED_WORK_DIVISOR = 3,      // a long decomposition has more to get wrong
    ASSURED_CASES = 100,            // see is_owed_cases
    STALENESS_PER_ASSURED_CASE = 6, // about that of a case of a cheap op
};

// What a task does, and with how many cases.
enum {
    MOST_TASKS_PER_JOB = 64,
    MOST_CASES_PER_TASK = 512,
    NEARBY_PERCENT = 35, // of a seeded op's tasks, which vary a seed's call near its own sizes
    GENTLE_PERCENT = 60, // of the mutation tasks of an op that refuses most calls
    SEEDED_VARIANT_PERCENT = 40,
    CASES_BEFORE_GRADIENTS = 14,
    TRANSPLANT_CASES = 2,
    CASES_PER_GRAPH = 40, // with few ops. A quarter are invalid, or are compiled alone
    HEAVY_WORK = 20,      // inner calls of the fake side per call, above which tasks are short
    // The cost of large cases is counted in small ones.
    ELEMENTS_PER_CASE = 1 << 14, // this many elements cost as much as one small case
    LARGE_ALLOWANCE = 300,       // what large cases may cost before any small one is planned
    MOST_ELEMENTS_FOR_THRESHOLD = 1 << 21,
};

typedef struct {
    int64_t planned;             // cases
    int64_t finding_effort;      // spent on examining its findings
    int64_t effort_at_last_find; // when it last gave a new feature or finding
    bool is_seeded, has_wrong_metadata, has_regressed;
    bool is_unrealistic; // no ordinary program calls it
    bool has_had_gradients;
} op_state;

struct mf_scheduler {
    const mf_campaign *campaign;
    bool is_costly;
    bool is_slow;      // see shortlist.h
    bool has_many_ops; // too many to give each all the time that it could use
    mf_rng rng;
    int64_t small_cases, large_cost; // so far; the cost is in small cases
    uint64_t streams;                // tasks so far
    op_state *ops;                   // by op index
    mf_op_list unvisited;            // taken from the end
    mf_op_list seeded;
    mf_follow_ups *follow_ups;
    mf_feature_set features;
    mf_corpus *corpus;
};

// Whether valid arguments of `op` depend on a relative's outputs, so that its calls are best made
// by retargeting that relative's.
static bool needs_donor(const mf_op *op) {
    return op->form == MF_FORM_OUT || strstr(op->base, "_backward");
}

static void add_unvisited(mf_scheduler *s, bool needing_donors) {
    const mf_op_list *ops = &s->campaign->settings.ops;
    int first = s->unvisited.count;
    for (int i = 0; i < ops->count; i++) {
        if (needs_donor(ops->items[i]) != needing_donors)
            continue;
        *MF_PUSH(&s->unvisited) = ops->items[i];
        int place = first + mf_rng_below(&s->rng, s->unvisited.count - first);
        s->unvisited.items[s->unvisited.count - 1] = s->unvisited.items[place];
        s->unvisited.items[place] = ops->items[i];
    }
}

mf_scheduler *mf_scheduler_new(const mf_campaign *campaign) {
    const mf_campaign_settings *settings = &campaign->settings;
    mf_scheduler *s = mf_calloc(1, sizeof *s);
    s->campaign = campaign;
    s->is_costly = mf_pair_is_costly(&settings->judge.pair);
    s->is_slow = mf_is_slow(settings->judge.pair.fake);
    s->has_many_ops = settings->ops.count > MF_FEW_OPS;
    s->rng = mf_rng_seeded(settings->seed, 0);
    s->ops = mf_calloc((size_t)settings->catalogue->count, sizeof *s->ops);
    s->corpus = mf_corpus_new(settings->catalogue, &settings->ops);
    s->follow_ups = mf_follow_ups_new(settings);
    add_unvisited(s, true);
    add_unvisited(s, false);
    return s;
}

void mf_scheduler_free(mf_scheduler *s) {
    mf_corpus_free(s->corpus);
    mf_feature_set_free(&s->features);
    free(s->ops);
    free(s->unvisited.items);
    free(s->seeded.items);
    mf_follow_ups_free(s->follow_ups);
    free(s);
}

// Whether time is too short to explore every op, so that it matters most which ones get it.
static bool is_rationed(const mf_scheduler *s) {
    return s->is_costly && s->has_many_ops;
}

static int64_t effort(const mf_scheduler *s, const mf_op *op) {
    const mf_op_counts *counts = &s->campaign->op_counts[op->index];
    const op_state *state = &s->ops[op->index];
    return state->planned + (s->is_costly ? ACCEPTED_COST * counts->accepted : 0) +
           counts->work / (is_rationed(s) ? RATIONED_WORK_DIVISOR : 1) +
           DEATH_COST * counts->deaths + state->finding_effort;
}

// How many times less effort an op gets when effort is rationed. The less of a result a fake kernel
// decides, the less it can get wrong; and once an out= overload is wrong, it mostly repeats itself.
static int effort_divisor(const mf_scheduler *s, const mf_op *op) {
    if (!is_rationed(s))
        return 1;
    bool is_wrong = s->ops[op->index].has_wrong_metadata;
    if (is_wrong && s->ops[op->index].is_unrealistic)
        return UNREALISTIC_DIVISOR;
    switch (op->form) {
    case MF_FORM_OUT:
        return is_wrong ? 8 : 2;
    case MF_FORM_IN_PLACE:
        return op->tags & MF_TAG_INPLACE_VIEW ? 1 : 4;
    case MF_FORM_VIEW:
        return 2;
    default:
        return is_wrong ? 2 : 1;
    }
}

// Whether the op still needs cases for the record that later runs replay to find regressions. An op
// with a kernel of its own gets ASSURED_CASES, even if its calls are costly or it has old bugs.
static bool is_owed_cases(const mf_scheduler *s, const mf_op *op) {
    return is_rationed(s) && !s->is_slow && op->form == MF_FORM_FUNCTIONAL &&
           !(op->tags & MF_TAG_COMPOSITE) && s->ops[op->index].planned < ASSURED_CASES &&
           s->campaign->op_counts[op->index].deaths == 0;
}

// The op with the lowest staleness goes next. It is the op's effort, with the part since its last
// new feature or finding counted twice, and weighted by the op's share.
static int64_t staleness(const mf_scheduler *s, const mf_op *op) {
    const mf_op_counts *counts = &s->campaign->op_counts[op->index];
    int64_t stale = 2 * effort(s, op) - s->ops[op->index].effort_at_last_find;
    if (counts->valid > 0 && (op->tags & MF_TAG_DYNAMIC_SHAPE))
        return stale / DYNAMIC_SHARES;
    // On jagged tensors, the many pointwise ops all follow one rule.
    if (!s->is_costly && s->campaign->settings.percents.jagged == 100 &&
        strcmp(op->family, "pointwise") == 0)
        return stale * POINTWISE_PER_JAGGED_SHARE;
    if (counts->valid > 0 && is_owed_cases(s, op))
        return mf_min(stale * effort_divisor(s, op),
                      s->ops[op->index].planned * STALENESS_PER_ASSURED_CASE);
    if (counts->valid > 0)
        return stale * effort_divisor(s, op);
    if (counts->accepted == 0 && !s->has_many_ops)
        return stale;
    // Until an op is compared, it goes first for a while, whatever that costs, and last after that.
    bool has_had_its_turn = s->is_slow ||
                            s->ops[op->index].planned + counts->accepted > MOST_CASES_UNCOMPARED ||
                            counts->deaths > MOST_DEATHS_UNCOMPARED;
    return has_had_its_turn ? stale * UNCOMPARED_PENALTY : s->ops[op->index].planned;
}

void mf_scheduler_add_novelty(mf_scheduler *s, const mf_event *event, const char *case_text) {
    op_state *state = &s->ops[event->op->index];
    bool is_new = event->novelty.is_seed;
    for (int i = 0; i < event->novelty.feature_count; i++)
        is_new |= mf_feature_set_add(&s->features, event->novelty.features[i]);
    bool is_selected = mf_corpus_relatives(s->corpus, event->op).count > 0;
    if (!is_new || !is_selected || !*case_text)
        return;
    if (event->novelty.is_seed && !state->is_seeded) {
        state->is_seeded = true;
        *MF_PUSH(&s->seeded) = event->op;
    }
    if (event->novelty.is_seed && event->novelty.is_accepted)
        mf_corpus_add_seed(s->corpus, event->op, case_text, event->novelty.elements);
    // Once the op has an accepted call, a new error message no longer counts as progress.
    if (event->novelty.is_accepted || s->campaign->op_counts[event->op->index].accepted == 0)
        state->effort_at_last_find = effort(s, event->op);
    mf_corpus_add(s->corpus, &s->rng, event->op, case_text, event->novelty.is_accepted);
}

// A case with autograd or autocast cannot be retargeted to other ops.
static bool is_plain_call(const mf_finding *finding) {
    return !(finding->trigger.traits & MF_TRAIT_RANGE(MF_TRAIT_AUTOCAST, MF_TRAIT_TANGENT));
}

void mf_scheduler_add_finding(mf_scheduler *s, const mf_op *op, const mf_finding *finding) {
    op_state *state = &s->ops[op->index];
    mf_kind kind = finding->mismatch.kind;
    state->has_regressed |= finding->is_error && mf_finding_is_regression(finding);
    if (s->is_costly && !mf_kind_is_note(kind))
        state->finding_effort += kind == MF_KIND_HANG ? HANG_COST : FINDING_COST;
    // An op's relatives share its decomposition, and so whatever that gets wrong.
    bool is_rewritten_wrongly = s->campaign->settings.judge.pair.fake->can.rewrites_calls &&
                                (kind == MF_KIND_VALUE || kind == MF_KIND_REJECTS_VALID);
    if ((!mf_kind_is_wrong_metadata(kind) && !is_rewritten_wrongly) || !is_plain_call(finding))
        return;
    bool has_new_cause = mf_follow_ups_count_cause(s->follow_ups, op, finding);
    // An op earns no more cases with a known cause, or with a call that no program would make.
    if (!is_rationed(s) || (has_new_cause && !mf_is_unrealistic(finding)))
        state->effort_at_last_find = effort(s, op);
    state->has_wrong_metadata = true;
    state->is_unrealistic = finding->realism == MF_UNREALISTIC_OP;
    if (s->is_costly && !s->is_slow)
        mf_follow_ups_offer_operands(s->follow_ups, op, finding);
    mf_op_list relatives = mf_corpus_relatives(s->corpus, op);
    mf_follow_ups_add_relatives(s->follow_ups, relatives, finding);
    // A cheap pair finds other triggers unaided.
    if (s->is_costly && !s->has_many_ops && relatives.count > 0)
        mf_follow_ups_add_mutations(s->follow_ups, op, finding);
}

// The least stale of a few ops whose code has changed, or NULL if those have had their share. One
// that has shown a regression needs no more.
static const mf_op *choose_changed_op(mf_scheduler *s) {
    const mf_op_list *changed = &s->campaign->settings.changed;
    const mf_op *best = NULL;
    for (int i = 0; i < TOURNAMENT_SIZE; i++) {
        const mf_op *op = changed->items[mf_rng_below(&s->rng, changed->count)];
        const op_state *state = &s->ops[op->index];
        if (!state->has_regressed && state->planned < MOST_CASES_FOR_CHANGE &&
            (!best || staleness(s, op) < staleness(s, best)))
            best = op;
    }
    return best;
}

static const mf_op *choose_op(mf_scheduler *s) {
    bool from_changed =
        s->campaign->settings.changed.count > 0 && mf_rng_percent(&s->rng, CHANGED_PERCENT);
    const mf_op *changed = from_changed ? choose_changed_op(s) : NULL;
    if (changed)
        return changed;
    bool from_seeds = s->seeded.count > 0 && mf_rng_percent(&s->rng, SEEDED_PERCENT);
    if (!from_seeds && s->unvisited.count > 0)
        return s->unvisited.items[--s->unvisited.count];
    const mf_op_list *ops = from_seeds ? &s->seeded : &s->campaign->settings.ops;
    const mf_op *best = ops->items[mf_rng_below(&s->rng, ops->count)];
    for (int i = 1; i < (is_rationed(s) ? RATIONED_TOURNAMENT_SIZE : TOURNAMENT_SIZE); i++) {
        const mf_op *other = ops->items[mf_rng_below(&s->rng, ops->count)];
        best = staleness(s, other) < staleness(s, best) ? other : best;
    }
    return best;
}

// The percentages of tasks that retarget and that mutate. The rest generate fresh calls.
typedef struct {
    int retarget, mutate;
} task_mix;

// Whether the real side accepts some calls of `op`, but less than half.
static bool is_mostly_refused(const mf_scheduler *s, const mf_op *op) {
    const mf_op_counts *counts = &s->campaign->op_counts[op->index];
    return mf_corpus_has_accepted(s->corpus, op) && 2 * counts->accepted < counts->calls;
}

static task_mix choose_mix(const mf_scheduler *s, const mf_op *op) {
    if (s->ops[op->index].is_seeded || (is_mostly_refused(s, op) && !needs_donor(op)))
        return (task_mix){5, 80};
    if (mf_has_family_generator(op) && s->is_costly && !mf_corpus_has_accepted(s->corpus, op))
        return (task_mix){0, 0};
    if (mf_has_family_generator(op))
        return s->is_costly ? (task_mix){10, 25} : (task_mix){2, 15};
    if (needs_donor(op))
        return s->ops[op->index].planned == 0 ? (task_mix){100, 0} : (task_mix){55, 30};
    return (task_mix){15, 40};
}

// How large an operand may grow when a seed is varied: fourfold, or by an integer in the kernel's
// source, which may be a threshold on a size.
static int64_t most_elements_near(const mf_seed_call *seed, const mf_op *op) {
    int64_t most = 4 * seed->elements;
    for (int i = 0; i < op->usage.word_count; i++) {
        const mf_value *word = &op->usage.dictionary[i];
        if (word->kind == MF_VALUE_INT && word->integer.value <= MOST_ELEMENTS_FOR_THRESHOLD)
            most = mf_max(most, mf_min(MOST_ELEMENTS_FOR_THRESHOLD,
                                       word->integer.value * mf_max(2, seed->elements)));
    }
    return most;
}

// Now and then makes the task vary a seed's call, and returns that call. Large cases may cost half
// as much as all the small ones together.
static const char *choose_nearby_task(mf_scheduler *s, mf_task *task) {
    const mf_seed_call *seed =
        s->is_costly && !s->is_slow ? mf_corpus_draw_seed(s->corpus, &s->rng, task->op) : NULL;
    if (!seed || !mf_rng_percent(&s->rng, NEARBY_PERCENT))
        return NULL;
    bool is_affordable = s->large_cost < LARGE_ALLOWANCE + s->small_cases / 2;
    if (seed->elements > MF_MAX_GROWN_ELEMENTS && !is_affordable)
        return NULL;
    int64_t most = most_elements_near(seed, task->op);
    task->kind = MF_TASK_MUTATE;
    task->is_nearby = true;
    task->large_elements = is_affordable && most > MF_MAX_GROWN_ELEMENTS ? most : 0;
    task->seed_elements = seed->elements;
    return seed->text;
}

// Another op's finding is not tried on an op that is known to be wrong, and none is tried on an op
// that has crashed or hung. Returns the finding's case, or NULL if no follow-up is left.
static const char *choose_follow_up(mf_scheduler *s, mf_task *task) {
    for (mf_follow_up next; mf_follow_ups_take(s->follow_ups, &next);) {
        if ((next.kind != MF_TASK_MUTATE && s->ops[next.op->index].has_wrong_metadata) ||
            s->campaign->op_counts[next.op->index].deaths > 0)
            continue;
        task->op = next.op;
        task->kind = next.kind;
        task->may_not_compile = next.is_refusal;
        task->is_follow_up = true;
        return next.case_text;
    }
    return NULL;
}

// Sets the task's op and kind. Returns the case to start from, or NULL for a fresh call.
static const char *choose_task(mf_scheduler *s, mf_task *task) {
    const char *source = choose_follow_up(s, task);
    if (source)
        return source;
    task->op = choose_op(s);
    task->kind = MF_TASK_RETARGET;
    const mf_op_counts *counts = &s->campaign->op_counts[task->op->index];
    if (counts->valid > 0)
        mf_follow_ups_add_transplants(s->follow_ups, task->op);
    // A fake kernel that needs data, or lacks a kernel that it calls, may still answer for empty or
    // 0-dim tensors.
    task->seeks_edges = s->is_costly && counts->accepted > 0 && counts->valid == 0;
    source = choose_nearby_task(s, task);
    if (source)
        return source;
    task_mix mix = choose_mix(s, task->op);
    int drawn = mf_rng_below(&s->rng, 100);
    source = drawn < mix.retarget ? mf_corpus_draw_donor(s->corpus, &s->rng, task->op) : NULL;
    if (source)
        return source;
    if (drawn < mix.retarget + mix.mutate)
        source = mf_corpus_draw(s->corpus, &s->rng, task->op);
    task->kind = source ? MF_TASK_MUTATE : MF_TASK_GENERATE;
    task->is_gentle =
        source && is_mostly_refused(s, task->op) && mf_rng_percent(&s->rng, GENTLE_PERCENT);
    return source;
}

static int64_t cost_of_case(const mf_task *task) {
    int64_t cost = 1 + task->seed_elements / ELEMENTS_PER_CASE;
    return task->variant == MF_VARIANT_GRADIENT ? 3 * cost : cost;
}

// Short tasks draw on the most corpus entries, but an op with no accepted call yet needs longer
// ones, since a call may take many repairs. A backend in another process is fastest with batches,
// and one in this process with one case at a time, which stays in the cache.
static void size_task(const mf_scheduler *s, mf_task *task, int64_t most_cases) {
    const mf_op_counts *counts = &s->campaign->op_counts[task->op->index];
    int64_t planned = s->ops[task->op->index].planned;
    bool is_refused = counts->calls > 0 && counts->accepted == 0;
    bool is_short = is_rationed(s) && planned < 200 && !is_refused;
    int cases = planned == 0 ? 6 : is_short ? 8 : 24;
    // A cheap pair spends much of a short task on loading its op's code into the processor's
    // caches. So its tasks grow, but stay short beside the cases that the op has had.
    if (planned > 0 && !s->is_costly && s->has_many_ops)
        cases = (int)mf_min(mf_max(planned / 4, 48), MOST_CASES_PER_TASK);
    if (counts->work > HEAVY_WORK * counts->calls || (task->is_follow_up && is_rationed(s)))
        cases = 3;
    if (task->kind == MF_TASK_TRANSPLANT)
        cases = TRANSPLANT_CASES;
    if (s->is_slow)
        cases = s->has_many_ops || task->may_not_compile              ? 1
                : s->campaign->settings.judge.pair.fake->can.compiles ? MF_LONGEST_SHORTLIST
                                                                      : 2;
    if (task->is_nearby)
        cases = (int)mf_max(2, mf_min(cases, LARGE_ALLOWANCE / 2 / cost_of_case(task)));
    task->cases = (int)mf_min(cases, most_cases);
    task->batch_size = !s->is_costly ? 1 : is_refused ? 4 : 8;
    task->needs_answer =
        task->kind == MF_TASK_RETARGET ||
        (task->kind == MF_TASK_MUTATE && !mf_corpus_has_accepted(s->corpus, task->op));
}

static mf_variant draw_variant(mf_scheduler *s) {
    const mf_pair *pair = &s->campaign->settings.judge.pair;
    // A gradient costs five times what a call does.
    int gradient = 0, autocast = 0, program = pair->fake->can.runs_whole_programs ? 10 : 0;
    if (mf_pair_has_autograd(pair)) {
        gradient = !s->has_many_ops ? 20 : s->is_slow ? 12 : 3;
        autocast = !s->has_many_ops ? 12 : 3;
    }
    // The built-in pair gets its sparse operands from the generators of the ops that it models.
    int sparse = 0;
    if (!pair->fake->is_real && pair->fake->can.takes_any_sparse &&
        pair->real->can.takes_any_sparse)
        sparse = s->has_many_ops ? 3 : 6;
    const int percents[] = {[MF_VARIANT_GRADIENT] = gradient,
                            [MF_VARIANT_AUTOCAST] = autocast,
                            [MF_VARIANT_VIEWS_AND_WRITES] = program,
                            [MF_VARIANT_SPARSE] = sparse};
    int drawn = gradient + autocast + program + sparse > 0 ? mf_rng_below(&s->rng, 100) : 100;
    for (int variant = 0; variant < MF_COUNT(percents); drawn -= percents[variant++]) {
        if (drawn < percents[variant])
            return (mf_variant)variant;
    }
    return MF_VARIANT_NONE;
}

// An op gets more gradients or autocast if its seeds use them, since its users evidently do.
static mf_variant favour_seeded_variant(mf_scheduler *s, const mf_op *op, mf_variant drawn) {
    const mf_op_usage *usage = &op->usage;
    if (s->is_slow || !mf_pair_has_autograd(&s->campaign->settings.judge.pair))
        return drawn;
    if (usage->differentiated && mf_rng_percent(&s->rng, SEEDED_VARIANT_PERCENT / 2))
        return MF_VARIANT_GRADIENT;
    return usage->under_autocast && mf_rng_percent(&s->rng, SEEDED_VARIANT_PERCENT)
               ? MF_VARIANT_AUTOCAST
               : drawn;
}

// With many ops, chance alone would leave half of them without a gradient.
static bool is_owed_gradients(const mf_scheduler *s, const mf_task *task) {
    return is_rationed(s) && !s->is_slow &&
           mf_pair_has_autograd(&s->campaign->settings.judge.pair) &&
           task->op->form == MF_FORM_FUNCTIONAL && !s->ops[task->op->index].has_had_gradients &&
           s->ops[task->op->index].planned >= CASES_BEFORE_GRADIENTS;
}

// An op's plain calls come first, since only those join the corpus.
static bool takes_variant(const mf_scheduler *s, const mf_task *task, mf_variant variant) {
    const mf_op *op = task->op;
    uint32_t ignored = s->campaign->settings.judge.pair.fake->can.conventions.ignored_kinds;
    // Few ops outside `aten` are meant for sparse tensors. No valid call is needed first, since
    // some `aten` ops take only sparse ones.
    if (variant == MF_VARIANT_SPARSE)
        return task->kind <= MF_TASK_MUTATE && strcmp(op->schema.space, "aten") == 0;
    if ((variant == MF_VARIANT_GRADIENT && ignored >> MF_KIND_GRADIENT & 1U) ||
        (variant == MF_VARIANT_AUTOCAST && ignored >> MF_KIND_AUTOCAST & 1U &&
         !op->usage.under_autocast))
        return false;
    return (s->is_slow || s->campaign->op_counts[op->index].valid > 0) &&
           task->kind <= MF_TASK_MUTATE &&
           (variant != MF_VARIANT_GRADIENT || mf_may_be_differentiable(op));
}

int64_t mf_scheduler_plan(mf_scheduler *s, int64_t most_cases, mf_text *job) {
    // With few ops, small jobs bring feedback sooner.
    int most_tasks = !s->is_costly ? MOST_TASKS_PER_JOB : s->has_many_ops ? 24 : 2;
    bool compiles = s->campaign->settings.judge.pair.fake->can.compiles;
    if (s->is_slow) {
        most_tasks = compiles ? MOST_TASKS_PER_JOB : 4;
        most_cases = mf_min(most_cases, s->has_many_ops ? MOST_TASKS_PER_JOB : CASES_PER_GRAPH);
    }
    // A gradient cannot share a compiled graph with plain calls, so for a compiler a whole job is
    // either for gradients or not.
    bool is_for_gradients = compiles && draw_variant(s) == MF_VARIANT_GRADIENT;
    int64_t planned = 0;
    for (int tasks = 0; tasks < most_tasks && planned < most_cases; tasks++) {
        mf_task task = {.stream = ++s->streams};
        const char *source = choose_task(s, &task);
        mf_variant variant =
            is_for_gradients || is_owed_gradients(s, &task) ? MF_VARIANT_GRADIENT : draw_variant(s);
        variant = favour_seeded_variant(s, task.op, variant);
        if (takes_variant(s, &task, variant) &&
            (variant != MF_VARIANT_GRADIENT || is_for_gradients || !compiles))
            task.variant = variant;
        s->ops[task.op->index].has_had_gradients |= task.variant == MF_VARIANT_GRADIENT;
        size_task(s, &task, most_cases - planned);
        mf_record_add(job, &task, sizeof task, source);
        s->ops[task.op->index].planned += task.cases;
        planned += task.cases;
        if (task.seed_elements > MF_MAX_GROWN_ELEMENTS)
            s->large_cost += task.cases * cost_of_case(&task);
        else
            s->small_cases += task.cases;
    }
    return planned;
}
