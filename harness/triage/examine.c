#include "harness/triage/examine.h"

#include "core/base/memory.h"
#include "harness/generate/generate.h"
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
    mf_shrinker shrinker;
} examination;

// Probes to spend on one mismatch. On a costly pair a probe takes a hundred times as long, and one
// that kills a worker a hundred times longer again.
static int probe_budget(const mf_judge *judge, mf_kind kind) {
    if (!mf_pair_is_costly(&judge->pair))
        return kind == MF_KIND_HANG ? 300 : 2000;
    if (!judge->policy.run.small)
        return kind == MF_KIND_HANG ? 30 : 400;
    if (mf_kind_is_death(kind))
        return kind == MF_KIND_HANG ? 4 : 8;
    bool is_error = mf_is_error(&judge->policy, kind);
    // A symbolic trace costs another fifty times more.
    if (judge->policy.run.symbolic && kind != MF_KIND_GUARD)
        return is_error ? 25 : 8;
    return is_error ? 150 : 30;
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
                         .error = error};
}

// Sizes can depend on each other in ways that no pass knows, but the op's generator does. So this
// looks for the mismatch among newly generated small calls.
static void try_fresh_calls(examination *e) {
    mf_shrinker *s = &e->shrinker;
    const mf_op *op = mf_last_call(s->best)->op;
    mf_arena arena = {0};
    mf_rng rng = mf_rng_seeded(e->suspect->key, 0);
    mf_maker maker = {&arena, &rng, mf_pair_dtypes(&e->judge.pair)};
    for (int attempt = 0, starts = 0;
         attempt < FRESH_ATTEMPTS && starts < FRESH_STARTS && has_large_size(s->best) && !s->broken;
         attempt++) {
        mf_arena_reset(&arena);
        mf_case *c = mf_case_new(&arena);
        mf_generate_call(&maker, c, NULL, op);
        mf_shrinker other = new_shrinker(e, s->error);
        other.probes_left = probe_budget(&e->judge, e->suspect->kind);
        if (!has_large_size(c) && mf_shrinker_adopt(&other, c) &&
            mf_trigger_covers(other.traits, s->traits)) {
            starts++;
            mf_shrink(&other);
            if (!has_large_size(other.best) && mf_trigger_covers(s->traits, other.traits))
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
}

// A mismatch that plain sizes show as well is much cheaper to shrink on those.
static void prefer_plain_sizes(examination *e) {
    if (!e->judge.policy.run.symbolic || e->judge.policy.redraws != MF_REDRAW_NONE)
        return;
    set_symbolic(e, false);
    set_symbolic(e, !mf_shrinker_adopt(&e->shrinker, e->shrinker.best));
}

static void shrink(examination *e) {
    mf_shrinker *s = &e->shrinker;
    const mf_suspect *suspect = e->suspect;
    s->probes_left = probe_budget(&e->judge, suspect->kind);
    if (suspect->is_minimal && !s->keeps_annotations) {
        mf_shrink_program(s);
        mf_shrink_traits(s);
        return;
    }
    mf_shrink(s);
    const mf_call *call = mf_last_call(s->best);
    if (!mf_pair_is_costly(&e->judge.pair) && !s->keeps_annotations && s->best->call_count == 1 &&
        !call->misfit && mf_can_generate(call->op))
        try_fresh_calls(e);
}

static void refresh(mf_backend *backend, bool must_be_new) {
    if (backend->refresh)
        backend->refresh(backend, must_be_new);
}

mf_finding *mf_finding_in(const mf_judge *judge, const mf_verdict *verdict, uint64_t key,
                          const mf_trigger *trigger) {
    const mf_mismatch *mismatch = mf_verdict_find(verdict, key);
    if (!mismatch)
        return NULL;
    return mf_finding_new(judge, verdict, mismatch,
                          trigger ? *trigger
                                  : mf_traits_of(verdict->c, verdict->real, mismatch->call));
}

// Starting a process costs as much as shrinking does. So a campaign starts one only to confirm an
// error, on a side whose earlier calls may have damaged its memory: one that runs real kernels or a
// user's own, or that has died.
static bool needs_new_process(const mf_judge *judge, const mf_backend *side,
                              const mf_suspect *suspect) {
    if (!judge->policy.run.small || mf_kind_is_death(suspect->kind))
        return true;
    bool has_own_op = false;
    for (int i = 0; i < suspect->c->call_count; i++)
        has_own_op |= strncmp(mf_call_op_name(&suspect->c->calls[i]), "aten.", 5) != 0;
    return mf_is_error(&judge->policy, suspect->kind) && (side->is_real || has_own_op);
}

// Runs `c` once more, in a process that took no part in the search. A case that was already minimal
// was confirmed when it was stored.
static bool confirm(const mf_judge *judge, const mf_suspect *suspect, const mf_case *c,
                    const mf_trigger *trigger, mf_finding **finding, mf_error *error) {
    if (!suspect->is_minimal) {
        refresh(judge->pair.fake, needs_new_process(judge, judge->pair.fake, suspect));
        refresh(judge->pair.real, needs_new_process(judge, judge->pair.real, suspect));
    }
    mf_arena arena = {0};
    mf_verdict verdict;
    bool judged = mf_judge_cases(judge, &arena, &c, 1, &verdict, error);
    *finding = judged ? mf_finding_in(judge, &verdict, suspect->key, trigger) : NULL;
    mf_arena_free(&arena);
    return judged;
}

// A few probes cannot tell which traits matter, least of all where a kernel reads out of bounds.
// Such deaths are one finding per overload, or the same one would keep coming back as new.
static bool is_erratic_death(const examination *e) {
    const mf_answer *real = e->shrinker.real;
    return mf_kind_is_death(e->suspect->kind) && e->judge.pair.real->can.has_erratic_deaths &&
           real->steps[real->step_count - 1].status >= MF_CRASH;
}

bool mf_examine(const mf_judge *given, const mf_suspect *suspect, mf_finding **finding,
                mf_error *error) {
    examination e = {suspect, *given};
    mf_judge_policy *policy = &e.judge.policy;
    policy->samples_refusals = false;
    set_symbolic(&e, policy->run.symbolic || suspect->c->rerun_inputs);
    if (suspect->kind == MF_KIND_HANG)
        policy->run.timeout_ms =
            (int)mf_max(SHORTEST_TIMEOUT_MS, policy->run.timeout_ms / HANG_SPEEDUP);
    e.shrinker = new_shrinker(&e, error);
    mf_shrinker *s = &e.shrinker;
    *finding = NULL;
    if (mf_shrinker_adopt(s, suspect->c)) {
        mf_case *original = s->best;
        policy->redraws = mf_redraws_for(suspect->kind);
        prefer_plain_sizes(&e);
        shrink(&e);
        bool has_no_trigger = is_erratic_death(&e);
        mf_trigger trigger = has_no_trigger ? (mf_trigger){0} : mf_find_trigger(s);
        policy->run.timeout_ms = given->policy.run.timeout_ms;
        mf_case_remove_unused_inputs(s->best);
        s->broken = s->broken || !confirm(&e.judge, suspect, s->best, &trigger, finding, error);
        if (!*finding && !s->broken && s->best != original) {
            mf_case_remove_unused_inputs(original);
            s->broken = !confirm(&e.judge, suspect, original, has_no_trigger ? &trigger : NULL,
                                 finding, error);
        }
    }
    mf_shrinker_free(s);
    return !s->broken;
}

bool mf_examine_verdict(const mf_judge *judge, const mf_case *c, const mf_verdict *verdict,
                        bool is_minimal, mf_finding_list *findings, mf_error *error) {
    mf_arena arena = {0};
    int count = verdict->mismatch_count;
    // Examining runs the backends again, which ends the verdict's life.
    mf_suspect *suspects = MF_NEW_ARRAY(&arena, mf_suspect, count);
    int *lines = MF_NEW_ARRAY(&arena, int, count);
    for (int i = 0; i < count; i++) {
        const mf_mismatch *m = &verdict->mismatches[i];
        suspects[i] = (mf_suspect){c, mf_mismatch_key(verdict->c, m), m->kind, is_minimal};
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

bool mf_examine_case(const mf_judge *given, const mf_case *c, bool is_minimal,
                     mf_finding_list *findings, mf_error *error) {
    mf_judge judge = *given;
    judge.policy.samples_refusals = false;
    mf_arena arena = {0};
    mf_verdict verdict;
    bool ok = mf_judge_cases(&judge, &arena, &c, 1, &verdict, error) &&
              mf_examine_verdict(&judge, c, &verdict, is_minimal, findings, error);
    mf_arena_free(&arena);
    return ok;
}
