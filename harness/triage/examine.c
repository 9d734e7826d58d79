#include "harness/triage/examine.h"

#include "core/base/clock.h"
#include "core/base/memory.h"
#include "harness/check/stages.h"
#include "harness/generate/generate.h"
#include "harness/triage/confirm.h"
#include "harness/triage/diagnose.h"
#include "harness/triage/same_mismatch.h"
#include "harness/triage/shrink/shrinker.h"

enum {
    SMALL_SIZE = 3,
    FRESH_ATTEMPTS = 3000,
    FRESH_STARTS = 3,
    HANG_SPEEDUP = 20, // a hang shrinks under this fraction of the time limit
    SHORTEST_TIMEOUT_MS = 20,
};

// One suspect on its way to becoming a finding.
typedef struct {
    const mf_suspect *suspect;
    mf_judge judge; // for the shrinker's probes
    mf_same_mismatch interesting;
    uint64_t opening; // as in mf_same_mismatch
    bool is_within_contract;
    mf_shrinker shrinker;
} examination;

// Probes to spend on one mismatch. On a costly pair a probe takes a hundred times as long, and one
// that kills a worker a hundred times longer again.
static int probe_budget(const mf_judge *judge, const mf_suspect *suspect) {
    mf_kind kind = suspect->kind;
    if (!mf_pair_is_costly(&judge->pair))
        return kind == MF_KIND_HANG ? 300 : 2000;
    if (mf_is_slow(judge->pair.fake) && !mf_kind_is_death(kind))
        return judge->policy.shrinks_briefly ? 50 : judge->policy.run.small ? 400 : 1000;
    if (!judge->policy.run.small)
        return kind == MF_KIND_HANG ? 30 : 400;
    if (mf_kind_is_death(kind))
        return kind == MF_KIND_HANG ? 4 : 8;
    bool is_error = mf_is_error(&judge->policy, kind, suspect->history);
    // A symbolic trace costs another fifty times more.
    if (judge->policy.run.symbolic && kind != MF_KIND_GUARD)
        return is_error ? 25 : 8;
    return is_error ? 150 : 30;
}

static int timeout_for_hang_probes(const mf_judge *judge) {
    return (int)mf_max(SHORTEST_TIMEOUT_MS, judge->policy.run.timeout_ms / HANG_SPEEDUP);
}

// Whether `s` has the traits of `other`. Size 1 is left out, because small calls have such dims
// whether or not they matter.
static bool has_traits_of(const mf_shrinker *s, const mf_shrinker *other) {
    mf_trigger wanted = other->traits;
    wanted.traits &= ~(1U << MF_TRAIT_SIZE_ONE);
    return mf_trigger_covers(s->traits, wanted);
}

static bool has_large_size(const mf_case *c) {
    for (int i = 0; i < c->input_count; i++) {
        for (int d = 0; d < c->inputs[i].rank; d++) {
            if (c->inputs[i].sizes[d] > SMALL_SIZE)
                return true;
        }
    }
    return false;
}

static mf_shrinker new_shrinker(const examination *e, mf_error *error) {
    return (mf_shrinker){&e->interesting.predicate, e->judge.pair.real, e->judge.policy.run,
                         .deadline = e->judge.policy.deadline, .error = error};
}

// Sizes can depend on each other in ways that no pass knows, but the op's generator does. So this
// looks for the mismatch among newly generated small calls.
static void try_fresh_calls(examination *e) {
    mf_shrinker *s = &e->shrinker;
    const mf_op *op = mf_last_subject(s->best)->op;
    mf_arena arena = {0};
    mf_rng rng = mf_rng_seeded(e->suspect->key, 0);
    mf_maker maker = {&arena, &rng, mf_pair_dtypes(&e->judge.pair)};
    for (int attempt = 0, starts = 0;
         attempt < FRESH_ATTEMPTS && starts < FRESH_STARTS && has_large_size(s->best) &&
         !s->broken && s->probes_left != MF_OUT_OF_TIME;
         attempt++) {
        mf_arena_reset(&arena);
        mf_case *c = mf_case_new(&arena);
        mf_generate_call(&maker, c, NULL, op);
        mf_shrinker other = new_shrinker(e, s->error);
        other.probes_left = probe_budget(&e->judge, e->suspect);
        if (!has_large_size(c) && mf_shrinker_adopt(&other, c) && has_traits_of(&other, s)) {
            starts++;
            mf_shrink(&other);
            if (!has_large_size(other.best) && has_traits_of(s, &other))
                mf_shrinker_adopt(s, other.best);
        }
        s->broken |= other.broken;
        mf_shrinker_free(&other);
    }
    mf_arena_free(&arena);
}

static void set_symbolic(examination *e, bool symbolic) {
    e->judge.policy.run.symbolic = symbolic;
    e->interesting = mf_same_mismatch_as(&e->judge, e->suspect->key);
    e->interesting.is_within_contract = &e->is_within_contract;
    // On a compiler, a case is shrunk on an earlier stage, which has messages of its own.
    if (mf_pair_is_costly(&e->judge.pair) && !e->judge.pair.fake->previous_stage)
        e->interesting.opening = &e->opening;
}

// A mismatch that plain sizes show as well is much cheaper to shrink on those.
static void prefer_plain_sizes(examination *e) {
    if (!e->judge.policy.run.symbolic || e->judge.policy.redraws != MF_REDRAW_NONE)
        return;
    set_symbolic(e, false);
    set_symbolic(e, !mf_shrinker_adopt(&e->shrinker, e->shrinker.best));
}

// Shrinks the case on the first of these stages of a compiler that is wrong on it, which is the
// cheapest. Returns whether the last stage then still shows the mismatch.
static bool shrink_on_stage(examination *e, mf_backend *stage) {
    mf_shrinker *s = &e->shrinker;
    if (!stage || shrink_on_stage(e, stage->previous_stage))
        return stage != NULL;
    mf_judge judge = {{stage, e->judge.pair.real}, e->judge.policy};
    mf_arena arena = {0};
    mf_verdict verdict = {0};
    const mf_case *c = s->best;
    s->broken = s->broken || !mf_judge_cases(&judge, &arena, &c, 1, &verdict, s->error);
    const mf_mismatch *origin =
        s->broken ? NULL : mf_find_origin(&verdict, e->suspect->kind, c->call_count - 1);
    bool is_shrunk = false;
    if (origin && origin->call == c->call_count - 1) {
        mf_same_mismatch interesting =
            mf_same_mismatch_as(&judge, mf_mismatch_key(verdict.c, origin));
        mf_shrinker cheap = new_shrinker(e, s->error);
        cheap.predicate = &interesting.predicate;
        cheap.probes_left = probe_budget(&judge, e->suspect);
        if (mf_shrinker_adopt(&cheap, c)) {
            mf_shrink(&cheap);
            is_shrunk = !cheap.broken && mf_shrinker_adopt(s, cheap.best);
        }
        s->probes_left = cheap.probes_left == MF_OUT_OF_TIME ? MF_OUT_OF_TIME : s->probes_left;
        s->broken |= cheap.broken;
        mf_shrinker_free(&cheap);
    }
    mf_arena_free(&arena);
    return is_shrunk;
}

static void shrink(examination *e) {
    mf_shrinker *s = &e->shrinker;
    const mf_suspect *suspect = e->suspect;
    s->probes_left = probe_budget(&e->judge, suspect);
    if (s->deadline > 0 && mf_now() > s->deadline && mf_is_slow(e->judge.pair.fake))
        s->probes_left = MF_OUT_OF_TIME;
    if (s->probes_left <= 0 || shrink_on_stage(e, e->judge.pair.fake->previous_stage))
        return;
    if (suspect->is_nearly_minimal && !s->keeps_annotations) {
        mf_shrink_program(s);
        mf_shrink_autograd(s);
        mf_shrink_arguments(s);
        mf_shrink_traits(s);
        return;
    }
    mf_shrink(s);
    const mf_call *call = mf_last_subject(s->best);
    if (!mf_pair_is_costly(&e->judge.pair) && !s->keeps_annotations && s->best->call_count == 1 &&
        !call->misfit && mf_can_generate(call->op))
        try_fresh_calls(e);
}

// A few probes cannot tell which traits matter, least of all where a kernel reads out of bounds.
// Such deaths are one finding per overload, or the same one would keep coming back as new.
static bool is_erratic_death(const mf_judge *judge, mf_kind kind, const mf_answer *real) {
    return mf_kind_is_death(kind) && judge->pair.real->can.has_erratic_deaths &&
           real->steps[real->step_count - 1].status >= MF_CRASH;
}

// An old bug that cannot fail the run is not worth a probe.
static bool describe_old_bug(const mf_judge *given, const mf_suspect *suspect, mf_finding **finding,
                             mf_error *error) {
    mf_judge judge = {given->pair, given->policy};
    judge.policy.samples_refusals = false;
    judge.policy.record = MF_RECORD_NONE;
    judge.policy.redraws = mf_redraws_for(suspect->kind);
    mf_focus_on(&judge.policy, suspect->kind);
    judge.policy.run.expects_death = mf_kind_is_death(suspect->kind);
    if (suspect->kind == MF_KIND_HANG)
        judge.policy.run.timeout_ms = timeout_for_hang_probes(given);
    mf_arena arena = {0};
    mf_verdict verdict;
    bool ok = mf_judge_cases(&judge, &arena, &suspect->c, 1, &verdict, error);
    *finding = ok ? mf_finding_in(&judge, &verdict, suspect->key, NULL) : NULL;
    if (*finding) {
        (*finding)->mismatch.history = MF_HISTORY_FAILED;
        (*finding)->is_shrunk = false;
    }
    mf_arena_free(&arena);
    return ok;
}

// Shrinks the adopted case and confirms the result, or else the case as it was.
static bool shrink_and_confirm(examination *e, mf_judge confirming, mf_finding **finding) {
    mf_shrinker *s = &e->shrinker;
    mf_case *original = s->best;
    confirming.policy.redraws = e->judge.policy.redraws = mf_redraws_for(e->suspect->kind);
    // A record vouches for one case alone, and a smaller one might show an old bug instead.
    bool may_shrink = e->suspect->history != MF_HISTORY_RECORDED;
    bool is_symbolic = e->judge.policy.run.symbolic;
    if (may_shrink) {
        prefer_plain_sizes(e);
        shrink(e);
        if (!mf_kind_is_death(e->suspect->kind) && !s->keeps_annotations &&
            mf_may_die_unseen(e->judge.pair.real, mf_last_subject(s->best)->op))
            mf_zero_indices(s);
    }
    confirming.policy.run.symbolic = e->judge.policy.run.symbolic;
    bool has_no_trigger = is_erratic_death(&e->judge, e->suspect->kind, s->real);
    mf_trigger trigger = has_no_trigger ? (mf_trigger){0} : mf_find_trigger(s);
    mf_case_remove_unused_inputs(s->best);
    if (s->broken || !mf_confirm(&confirming, e->suspect, s->best, &trigger, finding, s->error))
        return false;
    bool has_lost_regression =
        *finding && mf_is_regression(e->suspect->history) && !mf_finding_is_regression(*finding);
    bool is_shrunk = may_shrink && s->probes_left != MF_OUT_OF_TIME;
    if ((!*finding || has_lost_regression) && s->best != original) {
        mf_finding_free(*finding);
        mf_case_remove_unused_inputs(original);
        is_shrunk = false;
        confirming.policy.run.symbolic = is_symbolic;
        if (!mf_confirm(&confirming, e->suspect, original, has_no_trigger ? &trigger : NULL,
                        finding, s->error))
            return false;
    }
    if (*finding)
        (*finding)->is_shrunk = is_shrunk;
    return true;
}

// A fault in how calls are fused needs calls after the one that it shows in, which the shrinker
// drops. So this only looks for the shortest prefix that shows it.
static bool confirm_with_later_calls(const mf_judge *judge, const mf_suspect *suspect,
                                     int call_count, mf_finding **finding, mf_error *error) {
    mf_arena arena = {0};
    bool ok = true;
    while (ok && !*finding && ++call_count <= suspect->c->call_count) {
        mf_case *c = mf_case_clone(&arena, suspect->c);
        c->call_count = call_count;
        c->last_pick = NULL;
        mf_case_remove_unused_inputs(c);
        ok = mf_confirm(judge, suspect, c, NULL, finding, error);
    }
    if (*finding)
        (*finding)->is_shrunk = false;
    mf_arena_free(&arena);
    return ok;
}

static bool make_finding(const mf_judge *given, const mf_suspect *suspect, mf_finding **finding,
                         mf_error *error) {
    mf_judge confirming = *given;
    confirming.policy.samples_refusals = false;
    mf_focus_on(&confirming.policy, suspect->kind);
    if (suspect->history != MF_HISTORY_RECORDED)
        confirming.policy.record = MF_RECORD_NONE;
    examination e = {suspect, confirming};
    if (suspect->history != MF_HISTORY_PASSED)
        e.judge.earlier = (mf_pair){0};
    set_symbolic(&e, given->policy.run.symbolic || suspect->c->rerun_inputs);
    if (suspect->kind == MF_KIND_HANG)
        e.judge.policy.run.timeout_ms = timeout_for_hang_probes(given);
    e.shrinker = new_shrinker(&e, error);
    bool shows = mf_shrinker_adopt(&e.shrinker, suspect->c);
    int call_count = shows ? e.shrinker.best->call_count : 0;
    bool ok = shows ? shrink_and_confirm(&e, confirming, finding) : !e.shrinker.broken;
    if (ok && shows && !*finding && given->pair.fake->can.runs_whole_programs)
        ok = confirm_with_later_calls(&confirming, suspect, call_count, finding, error);
    mf_shrinker_free(&e.shrinker);
    if (*finding && suspect->history == MF_HISTORY_FAILED && !mf_finding_is_regression(*finding))
        (*finding)->mismatch.history = MF_HISTORY_FAILED;
    return ok;
}

bool mf_examine(const mf_judge *judge, const mf_suspect *suspect, mf_finding **finding,
                mf_error *error) {
    *finding = NULL;
    bool ok = suspect->history == MF_HISTORY_FAILED && judge->policy.shrinks_only_new_bugs
                  ? describe_old_bug(judge, suspect, finding, error)
                  : make_finding(judge, suspect, finding, error);
    const mf_op *first = suspect->c->call_count > 0 ? suspect->c->calls[0].op : NULL;
    if (ok && *finding && first)
        mf_diagnose(judge, first->catalogue, *finding);
    return ok;
}

bool mf_trigger_of_minimal(const mf_judge *judge, const mf_verdict *verdict,
                           const mf_mismatch *mismatch, mf_trigger *trigger, mf_error *error) {
    *trigger = (mf_trigger){0};
    if (is_erratic_death(judge, mismatch->kind, verdict->real))
        return true;
    mf_shrinker s = {NULL, judge->pair.real, judge->policy.run, .error = error};
    mf_shrinker_keep(&s, &(mf_probe){.c = verdict->c,
                                     .real = verdict->real,
                                     .call = mismatch->call,
                                     .needs_annotations = mismatch->expectation != NULL});
    *trigger = mf_find_trigger(&s);
    mf_shrinker_free(&s);
    return !s.broken;
}

bool mf_examine_verdict(const mf_judge *judge, const mf_case *c, const mf_verdict *verdict,
                        bool is_nearly_minimal, mf_finding_list *findings, mf_error *error) {
    mf_arena arena = {0};
    int count = verdict->mismatch_count;
    // Examining runs the backends again, which invalidates the verdict.
    mf_suspect *suspects = MF_NEW_ARRAY(&arena, mf_suspect, count);
    int *lines = MF_NEW_ARRAY(&arena, int, count);
    for (int i = 0; i < count; i++) {
        const mf_mismatch *m = &verdict->mismatches[i];
        suspects[i] =
            (mf_suspect){c, mf_mismatch_key(verdict->c, m), m->kind, m->history, is_nearly_minimal};
        lines[i] = m->expectation ? m->expectation->line : verdict->c->calls[m->call].line;
    }
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        mf_finding *finding;
        ok = mf_examine(judge, &suspects[i], &finding, error);
        if (finding) {
            mf_finding_set_source(finding, c->name, c->file, lines[i]);
            *MF_PUSH(findings) = finding;
        }
    }
    mf_arena_free(&arena);
    return ok;
}

bool mf_examine_case(const mf_judge *given, const mf_case *c, bool is_nearly_minimal,
                     mf_finding_list *findings, mf_error *error) {
    mf_judge judge = *given;
    judge.policy.samples_refusals = false;
    mf_arena arena = {0};
    mf_verdict verdict;
    bool ok = mf_judge_cases(&judge, &arena, &c, 1, &verdict, error) &&
              mf_examine_verdict(&judge, c, &verdict, is_nearly_minimal, findings, error);
    mf_arena_free(&arena);
    return ok;
}
