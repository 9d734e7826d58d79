// Runs drafts, keeps the simplest that still shows the mismatch, and repeats the passes.
#include "harness/triage/shrink/shrinker.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/case/text.h"

enum { WORK_PER_PROBE = 25, MOST_EXTRA_PROBES = 3 };

void mf_shrinker_free(mf_shrinker *s) {
    free(s->tried.items);
    mf_arena_free(&s->kept);
    mf_arena_free(&s->drafts);
    mf_arena_free(&s->verdicts);
}

mf_case *mf_draft(mf_shrinker *s) {
    mf_arena_reset(&s->drafts);
    return mf_case_clone(&s->drafts, s->best);
}

// Returns the mismatch if `c` shows it.
static const mf_mismatch *probe(mf_shrinker *s, const mf_pair *pair, const mf_case *c,
                                mf_verdict *verdict) {
    mf_arena_reset(&s->verdicts);
    s->probes_left--;
    if (!mf_judge(pair, &s->verdicts, &c, 1, verdict, s->error)) {
        s->broken = true;
        return NULL;
    }
    // A probe of a fake kernel that calls many others counts as several.
    if (verdict->fake && s->pair.run.small)
        s->probes_left -= (int)mf_min(verdict->fake->work / WORK_PER_PROBE, MOST_EXTRA_PROBES);
    return mf_verdict_find(verdict, s->key);
}

// A later annotation can depend on a name such as `u0`.
static bool may_name_a_size(const mf_call *call) {
    for (int i = 0; i < call->expectation_count; i++) {
        for (int d = 0; d < call->expectations[i].rank; d++) {
            if (call->expectations[i].sizes[d].formula)
                return true;
        }
    }
    return false;
}

static void keep(mf_shrinker *s, const mf_verdict *verdict, const mf_mismatch *mismatch) {
    mf_case *c = mf_case_clone(&s->kept, verdict->c);
    s->real = mf_answer_clone(&s->kept, c, verdict->real);
    s->traits = mf_traits_of(c, s->real, mismatch->call);
    s->keeps_annotations = mismatch->expectation != NULL;
    c->call_count = mismatch->call + 1;
    c->name = NULL;
    c->last_pick = NULL;
    for (int i = 0; i < c->call_count - s->keeps_annotations; i++) {
        if (!s->keeps_annotations || !may_name_a_size(&c->calls[i]))
            c->calls[i].expectation_count = 0;
    }
    s->best = c;
    s->weight = mf_weigh(c, s->traits);
}

bool mf_shrinker_adopt(mf_shrinker *s, const mf_case *c) {
    mf_verdict verdict;
    const mf_mismatch *mismatch = probe(s, &s->pair, c, &verdict);
    if (mismatch)
        keep(s, &verdict, mismatch);
    return mismatch != NULL;
}

static uint64_t hash_of(const mf_case *c) {
    mf_text text = {0};
    mf_case_print(&text, c);
    uint64_t hash = mf_hash_string(0, mf_text_string(&text));
    mf_text_free(&text);
    return hash;
}

static const mf_trial *trial_of(const mf_shrinker *s, uint64_t hash) {
    for (int i = 0; i < s->tried.count; i++) {
        if (s->tried.items[i].hash == hash)
            return &s->tried.items[i];
    }
    return NULL;
}

static bool is_refusal(const mf_answer *real) {
    return real->step_count > 0 && real->steps[real->step_count - 1].status == MF_INVALID;
}

// Tidies the draft, and says whether it can be run.
static bool prepare(mf_shrinker *s, mf_case *draft) {
    mf_error fault;
    draft->rerun_inputs = NULL; // the judge draws others that fit
    mf_case_remove_unused_inputs(draft);
    bool well_formed = mf_case_validate(draft, &fault);
    s->malformed += !well_formed;
    return well_formed && !s->broken;
}

// Shrinking must not bring in a trait, or the mismatch might turn into another bug. One class of
// dtypes may give way to a plainer one.
static bool adds_traits(const mf_shrinker *s, mf_trigger traits) {
    traits.traits &= (1U << MF_FIRST_DTYPE_TRAIT) - 1;
    return !mf_trigger_covers(s->traits, traits);
}

static bool is_simpler(const mf_shrinker *s, const mf_case *c, const mf_answer *real, int call) {
    mf_trigger traits = mf_traits_of(c, real, call);
    return call + 1 < s->best->call_count ||
           (!adds_traits(s, traits) && mf_is_lighter(mf_weigh(c, traits), s->weight));
}

// The real side's answer rules out most drafts, and costs far less than a slow fake side's.
static bool could_be_kept(const void *shrinker, const mf_case *draft, const mf_answer *real) {
    const mf_shrinker *s = shrinker;
    mf_status status = real->steps[0].status;
    if (status != MF_OK && status < MF_CRASH && s->real->steps[0].status == MF_OK)
        return false;
    bool may_be_rewritten = s->pair.run.symbolic || s->pair.promoter;
    return draft->call_count > 1 || may_be_rewritten || is_simpler(s, draft, real, 0);
}

bool mf_offer(mf_shrinker *s, mf_case *draft) {
    if (s->probes_left <= 0 || !prepare(s, draft) || mf_case_equal(draft, s->best))
        return false;
    uint64_t hash = hash_of(draft);
    if (trial_of(s, hash))
        return false;
    mf_pair pair = s->pair;
    pair.is_worth_asking = could_be_kept;
    pair.context = s;
    mf_verdict verdict;
    const mf_mismatch *mismatch = probe(s, &pair, draft, &verdict);
    if (!s->broken)
        *MF_PUSH(&s->tried) = (mf_trial){hash, is_refusal(verdict.real)};
    if (!mismatch || !is_simpler(s, verdict.c, verdict.real, mismatch->call))
        return false;
    keep(s, &verdict, mismatch);
    return true;
}

bool mf_real_refuses(mf_shrinker *s, mf_case *draft) {
    mf_answer answer;
    mf_run_options options = s->pair.run;
    options.symbolic = false;
    if (!prepare(s, draft))
        return false;
    // Most were offered before. A symbolic verdict may speak of other inputs.
    const mf_trial *trial = s->pair.run.symbolic ? NULL : trial_of(s, hash_of(draft));
    if (trial)
        return trial->is_refused;
    s->broken =
        !s->pair.real->run(s->pair.real, &(const mf_case *){draft}, 1, &options, &answer, s->error);
    return !s->broken && is_refusal(&answer);
}

void mf_shrink(mf_shrinker *s) {
    for (const mf_case *before = NULL; s->best != before && s->probes_left > 0 && !s->broken;) {
        before = s->best;
        mf_shrink_program(s);
        if (s->keeps_annotations)
            continue;
        mf_shrink_traits(s);
        mf_shrink_rows(s);
        mf_shrink_sizes(s);
        mf_shrink_details(s);
    }
}
