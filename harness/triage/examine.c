#include "harness/triage/examine.h"

#include "core/base/memory.h"
#include "harness/generate/generate.h"
#include "harness/triage/shrink/shrinker.h"

enum {
    SMALL_SIZE = 3,
    FRESH_ATTEMPTS = 3000,
    FRESH_STARTS = 3,
    HANG_SPEEDUP = 20, // a hang shrinks under this fraction of the time limit
    SHORTEST_TIMEOUT_MS = 20,
};

static bool is_note(const mf_pair *pair, mf_kind kind) {
    return mf_kind_is_note(kind) && !pair->strict;
}

// Probes to spend on one mismatch. A probe of PyTorch costs a hundred times one of the C kernels,
// and one that kills it a hundred times more.
static int probe_budget(const mf_pair *pair, mf_kind kind, bool is_cheap) {
    if (is_cheap)
        return kind == MF_KIND_HANG ? 300 : 2000;
    if (!pair->run.small)
        return kind == MF_KIND_HANG ? 30 : 400;
    if (mf_kind_is_death(kind))
        return kind == MF_KIND_HANG ? 4 : 8;
    // A symbolic trace costs another fifty times more.
    if (pair->run.symbolic && kind != MF_KIND_GUARD)
        return is_note(pair, kind) ? 8 : 25;
    return is_note(pair, kind) ? 30 : 150;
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

static mf_shrinker new_shrinker(const mf_shrinker *like, int probes) {
    return (mf_shrinker){
        .pair = like->pair, .key = like->key, .probes_left = probes, .error = like->error};
}

// Sizes can be tied in ways that no pass knows, but a generator does: look among fresh, small
// calls.
static void try_fresh_calls(mf_shrinker *s, int probes) {
    const mf_op *op = mf_last_call(s->best)->op;
    mf_arena arena = {0};
    mf_rng rng = mf_rng_seeded(s->key, 0);
    mf_maker maker = {&arena, &rng, s->pair.fake->dtypes & s->pair.real->dtypes};
    for (int attempt = 0, starts = 0;
         attempt < FRESH_ATTEMPTS && starts < FRESH_STARTS && has_large_size(s->best) && !s->broken;
         attempt++) {
        mf_arena_reset(&arena);
        mf_case *c = mf_case_new(&arena);
        mf_generate_call(&maker, c, NULL, op);
        mf_shrinker other = new_shrinker(s, probes);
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

// A mismatch that plain sizes show as well is much cheaper to shrink on those.
static void prefer_plain_sizes(mf_shrinker *s) {
    if (!s->pair.run.symbolic || s->pair.redraws != MF_REDRAW_NONE)
        return;
    s->pair.run.symbolic = false;
    s->pair.run.symbolic = !mf_shrinker_adopt(s, s->best);
}

static void shrink(mf_shrinker *s, const mf_suspect *suspect) {
    bool is_cheap = !mf_pair_is_slow(&s->pair);
    s->probes_left = probe_budget(&s->pair, suspect->kind, is_cheap);
    if (suspect->is_minimal && !s->keeps_annotations) {
        mf_shrink_program(s);
        mf_shrink_traits(s);
        return;
    }
    mf_shrink(s);
    const mf_call *call = mf_last_call(s->best);
    if (is_cheap && !s->keeps_annotations && s->best->call_count == 1 && !call->misfit &&
        mf_can_generate(call->op))
        try_fresh_calls(s, probe_budget(&s->pair, suspect->kind, is_cheap));
}

static void refresh(mf_backend *backend, bool must_be_new) {
    if (backend->refresh)
        backend->refresh(backend, must_be_new);
}

mf_finding *mf_finding_in(const mf_pair *pair, const mf_verdict *verdict, uint64_t key,
                          const mf_trigger *trigger) {
    const mf_mismatch *mismatch = mf_verdict_find(verdict, key);
    if (!mismatch)
        return NULL;
    return mf_finding_new(pair, verdict, mismatch,
                          trigger ? *trigger
                                  : mf_traits_of(verdict->c, verdict->real, mismatch->call));
}

// A new process costs as much as shrinking does. It is for what can leave damage behind: real
// kernels, a user's fake ones, and any that die. A campaign's notes are not worth one.
static bool needs_new_process(const mf_pair *pair, const mf_backend *side,
                              const mf_suspect *suspect) {
    if (!pair->run.small || mf_kind_is_death(suspect->kind))
        return true;
    bool has_own_op = false;
    for (int i = 0; i < suspect->c->call_count; i++)
        has_own_op |= strncmp(mf_call_op_name(&suspect->c->calls[i]), "aten.", 5) != 0;
    return !is_note(pair, suspect->kind) && (side->is_real || has_own_op);
}

// Runs `c` once more, with nothing left over from the search. A case that was minimal has been
// through that.
static bool confirm(const mf_pair *pair, const mf_suspect *suspect, const mf_case *c,
                    const mf_trigger *trigger, mf_finding **finding, mf_error *error) {
    if (!suspect->is_minimal) {
        refresh(pair->fake, needs_new_process(pair, pair->fake, suspect));
        refresh(pair->real, needs_new_process(pair, pair->real, suspect));
    }
    mf_arena arena = {0};
    mf_verdict verdict;
    bool judged = mf_judge(pair, &arena, &c, 1, &verdict, error);
    *finding = judged ? mf_finding_in(pair, &verdict, suspect->key, trigger) : NULL;
    mf_arena_free(&arena);
    return judged;
}

// A few probes cannot tell which traits matter, least of all where a kernel reads out of bounds.
// Such deaths are one finding per overload, or the same one would keep coming back as new.
static bool is_slow_death_of_real_side(const mf_shrinker *s, mf_kind kind) {
    return mf_kind_is_death(kind) && s->pair.real->is_slow &&
           s->real->steps[s->real->step_count - 1].status >= MF_CRASH;
}

bool mf_examine(const mf_pair *given, const mf_suspect *suspect, mf_finding **finding,
                mf_error *error) {
    mf_pair pair = *given;
    pair.samples_refusals = false;
    pair.run.symbolic |= suspect->c->rerun_inputs != NULL;
    mf_shrinker s = {.pair = pair, .key = suspect->key, .error = error};
    if (suspect->kind == MF_KIND_HANG)
        s.pair.run.timeout_ms =
            (int)mf_max(SHORTEST_TIMEOUT_MS, pair.run.timeout_ms / HANG_SPEEDUP);
    *finding = NULL;
    if (mf_shrinker_adopt(&s, suspect->c)) {
        mf_case *original = s.best;
        s.pair.redraws = pair.redraws = mf_redraws_for(suspect->kind);
        prefer_plain_sizes(&s);
        pair.run.symbolic = s.pair.run.symbolic;
        shrink(&s, suspect);
        bool has_no_trigger = is_slow_death_of_real_side(&s, suspect->kind);
        mf_trigger trigger = has_no_trigger ? (mf_trigger){0} : mf_find_trigger(&s);
        mf_case_remove_unused_inputs(s.best);
        s.broken = s.broken || !confirm(&pair, suspect, s.best, &trigger, finding, error);
        if (!*finding && !s.broken && s.best != original) {
            mf_case_remove_unused_inputs(original);
            s.broken = !confirm(&pair, suspect, original, has_no_trigger ? &trigger : NULL, finding,
                                error);
        }
    }
    mf_shrinker_free(&s);
    return !s.broken;
}

bool mf_examine_verdict(const mf_pair *pair, const mf_case *c, const mf_verdict *verdict,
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
        ok = mf_examine(pair, &suspects[i], &finding, error);
        if (finding) {
            mf_finding_set_source(finding, c->name, c->file, lines[i]);
            *MF_PUSH(findings) = finding;
        }
    }
    mf_arena_free(&arena);
    return ok;
}

bool mf_examine_case(const mf_pair *given, const mf_case *c, bool is_minimal,
                     mf_finding_list *findings, mf_error *error) {
    mf_pair pair = *given;
    pair.samples_refusals = false;
    mf_arena arena = {0};
    mf_verdict verdict;
    bool ok = mf_judge(&pair, &arena, &c, 1, &verdict, error) &&
              mf_examine_verdict(&pair, c, &verdict, is_minimal, findings, error);
    mf_arena_free(&arena);
    return ok;
}
