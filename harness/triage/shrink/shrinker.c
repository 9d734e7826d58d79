// Runs drafts, keeps the simplest that is still interesting, and repeats the passes.
#include "harness/triage/shrink/shrinker.h"

#include <stdlib.h>

#include "core/base/clock.h"
#include "core/base/memory.h"
#include "core/case/text.h"
#include "harness/check/stated_sizes.h"
#include "harness/triage/diagnose.h"

void mf_shrinker_free(mf_shrinker *s) {
    free(s->tried.items);
    mf_arena_free(&s->kept);
    mf_arena_free(&s->drafts);
    mf_arena_free(&s->probes);
}

mf_case *mf_draft(mf_shrinker *s) {
    mf_arena_reset(&s->drafts);
    return mf_case_clone(&s->drafts, s->best);
}

// Returns whether `c` is interesting.
static bool test(mf_shrinker *s, const mf_case *c, mf_case_filter filter, mf_probe *probe) {
    mf_arena_reset(&s->probes);
    *probe = (mf_probe){0};
    s->broken |= !s->predicate->test(s->predicate, &s->probes, c, filter, probe, s->error);
    s->probes_left -= 1 + probe->extra_cost;
    if (s->deadline > 0 && mf_now() > s->deadline)
        s->probes_left = MF_OUT_OF_TIME;
    return probe->is_interesting;
}

void mf_shrinker_keep(mf_shrinker *s, const mf_probe *probe) {
    mf_case *c = mf_case_clone(&s->kept, probe->c);
    s->real = mf_answer_clone(&s->kept, c, probe->real);
    s->traits = mf_traits_of(c, s->real, probe->call);
    s->keeps_annotations = probe->needs_annotations;
    c->call_count = probe->call + 1;
    c->name = NULL;
    c->last_pick = NULL;
    for (int i = 0; i < c->call_count - s->keeps_annotations; i++) {
        // An annotation may define a name such as `u0`, which later ones use.
        if (!s->keeps_annotations || !mf_states_a_formula(&c->calls[i]))
            c->calls[i].expectation_count = 0;
    }
    s->best = c;
    s->complexity = mf_complexity_of(c, s->traits);
}

// A realistic case never gives way to an unrealistic one.
static bool keep_if_as_realistic(mf_shrinker *s, const mf_probe *probe) {
    if (!s->has_unrealistic_op) {
        bool dies = probe->real->step_count > 0 &&
                    probe->real->steps[probe->real->step_count - 1].status >= MF_CRASH;
        mf_realism realism = mf_realism_of(s->real_side, &s->run, probe->c, probe->call, dies);
        if (s->is_realistic && realism >= MF_UNREALISTIC_CALL)
            return false;
        s->is_realistic |= realism == MF_REALISTIC;
        s->has_unrealistic_op = realism == MF_UNREALISTIC_OP;
    }
    mf_shrinker_keep(s, probe);
    return true;
}

bool mf_shrinker_adopt(mf_shrinker *s, const mf_case *c) {
    mf_probe probe;
    return test(s, c, (mf_case_filter){0}, &probe) && keep_if_as_realistic(s, &probe);
}

static uint64_t hash_of(const mf_case *c) {
    mf_text text = {0};
    mf_case_print(&text, c);
    uint64_t hash = mf_hash_string(0, mf_text_string(&text));
    mf_text_free(&text);
    return hash;
}

static const mf_tried_draft *find_tried(const mf_shrinker *s, uint64_t hash) {
    for (int i = 0; i < s->tried.count; i++) {
        if (s->tried.items[i].hash == hash)
            return &s->tried.items[i];
    }
    return NULL;
}

static bool is_refusal(const mf_answer *real) {
    return real->step_count > 0 && real->steps[real->step_count - 1].status == MF_INVALID;
}

// Removes the draft's unused inputs, and returns whether it can be run.
static bool prepare(mf_shrinker *s, mf_case *draft) {
    mf_error fault;
    draft->rerun_inputs = NULL; // the predicate draws others that fit
    mf_case_remove_unused_inputs(draft);
    bool well_formed = mf_case_validate(draft, &fault);
    s->malformed += !well_formed;
    return well_formed && !s->broken;
}

// Shrinking must not add a trait, or the case might come to show another bug. A type may still be
// replaced with a plainer one, and a size with 1.
static bool adds_traits(const mf_shrinker *s, mf_trigger traits) {
    traits.traits &= MF_LAYOUT_TRAITS | MF_DETAIL_TRAITS;
    return !mf_trigger_covers(s->traits, traits);
}

static bool is_simpler(const mf_shrinker *s, const mf_case *c, const mf_answer *real, int call) {
    mf_trigger traits = mf_traits_of(c, real, call);
    return call + 1 < s->best->call_count ||
           (!adds_traits(s, traits) &&
            mf_is_less_complex(mf_complexity_of(c, traits), s->complexity));
}

// The real side's answer rules out most drafts, and costs far less than the rest of a predicate.
static bool could_be_kept(const void *shrinker, const mf_case *draft, const mf_answer *real) {
    const mf_shrinker *s = shrinker;
    mf_status status = real->steps[0].status;
    if (status != MF_OK && status < MF_CRASH && s->real->steps[0].status == MF_OK)
        return false;
    return draft->call_count > 1 || s->predicate->may_derive_cases || is_simpler(s, draft, real, 0);
}

bool mf_try_draft(mf_shrinker *s, mf_case *draft) {
    if (s->probes_left <= 0 || !prepare(s, draft) || mf_case_equal(draft, s->best))
        return false;
    uint64_t hash = hash_of(draft);
    if (find_tried(s, hash))
        return false;
    mf_probe probe;
    bool is_interesting = test(s, draft, (mf_case_filter){could_be_kept, s}, &probe);
    if (!s->broken)
        *MF_PUSH(&s->tried) = (mf_tried_draft){hash, probe.c == draft, is_refusal(probe.real)};
    return is_interesting && is_simpler(s, probe.c, probe.real, probe.call) &&
           keep_if_as_realistic(s, &probe);
}

const mf_answer *mf_ask_real_side(mf_shrinker *s, const mf_case *c, bool values) {
    mf_arena_reset(&s->probes);
    mf_answer *answer = MF_NEW(&s->probes, mf_answer);
    mf_run_options options = s->run;
    options.values = values;
    options.symbolic = false;
    s->broken = s->broken || !s->real_side->run(s->real_side, &c, 1, &options, answer, s->error);
    return s->broken ? NULL : answer;
}

bool mf_is_refused(mf_shrinker *s, mf_case *draft) {
    if (!prepare(s, draft))
        return false;
    const mf_tried_draft *tried = find_tried(s, hash_of(draft)); // usually a hit
    if (tried && tried->has_answer)
        return tried->is_refused;
    const mf_answer *answer = mf_ask_real_side(s, draft, false);
    return answer && is_refusal(answer);
}

bool mf_is_valid_but_uninteresting(mf_shrinker *s, mf_case *draft) {
    mf_probe probe;
    return prepare(s, draft) && !test(s, draft, (mf_case_filter){0}, &probe) && !s->broken &&
           mf_answer_is_ok(probe.real, probe.c);
}

void mf_shrink(mf_shrinker *s) {
    for (const mf_case *before = NULL; s->best != before && s->probes_left > 0 && !s->broken;) {
        before = s->best;
        mf_shrink_program(s);
        if (s->keeps_annotations)
            continue;
        mf_shrink_autograd(s);
        mf_shrink_sparse_operands(s);
        mf_shrink_arguments(s);
        mf_shrink_traits(s);
        mf_shrink_rows(s);
        mf_shrink_sizes(s);
        mf_shrink_details(s);
    }
}
