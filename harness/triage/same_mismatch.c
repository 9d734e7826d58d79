#include "harness/triage/same_mismatch.h"

#include <ctype.h>

enum { WORK_PER_PROBE = 25, MOST_EXTRA_PROBES = 3, SLOW_MICROSECONDS_PER_PROBE = 10000 };

// An exception's type and the next two words. Later ones may name a dtype or a size.
static uint64_t opening_of(const char *message) {
    enum { WORDS = 3 };
    uint64_t hash = 1;
    for (int words = 0; *message && words < WORDS; message++) {
        words += *message == ' ';
        hash = isalpha((unsigned char)*message) ? mf_hash_mix(hash, (uint64_t)*message) : hash;
    }
    return hash;
}

static bool has_same_reason(const mf_same_mismatch *self, const mf_verdict *verdict,
                            const mf_mismatch *mismatch) {
    if (!self->opening || mismatch->kind != MF_KIND_REJECTS_VALID || mismatch->expectation)
        return true;
    const char *message = mf_blamed_answer(verdict, mismatch)->steps[mismatch->call].message;
    uint64_t opening = opening_of(message ? message : "");
    *self->opening = *self->opening ? *self->opening : opening;
    return *self->opening == opening;
}

static bool stays_within_contract(const mf_same_mismatch *self, const mf_verdict *verdict) {
    if (!self->is_within_contract)
        return true;
    bool is_within = true;
    for (const mf_mismatch *m = verdict->mismatches;
         m < verdict->mismatches + verdict->mismatch_count; m++)
        is_within &= !m->is_outside_contract && (m->kind != MF_KIND_UNINITIALISED ||
                                                 mf_mismatch_key(verdict->c, m) == self->key);
    *self->is_within_contract |= is_within;
    return is_within || !*self->is_within_contract;
}

static bool test(const mf_predicate *predicate, mf_arena *arena, const mf_case *c,
                 mf_case_filter filter, mf_probe *probe, mf_error *error) {
    const mf_same_mismatch *self = (const mf_same_mismatch *)predicate;
    mf_judge judge = *self->judge;
    judge.policy.filter = filter;
    mf_verdict verdict;
    if (!mf_judge_cases(&judge, arena, &c, 1, &verdict, error))
        return false;
    *probe = (mf_probe){.c = verdict.c, .real = verdict.real};
    // On a slow side, a draft that the real side does not rule out counts as many. In a campaign, a
    // fake kernel that calls many others also uses up the probes sooner.
    if (verdict.fake && mf_is_slow(judge.pair.fake))
        probe->extra_cost =
            judge.pair.fake->can.microseconds_per_call / SLOW_MICROSECONDS_PER_PROBE +
            verdict.fake->work / WORK_PER_PROBE;
    else if (verdict.fake && judge.policy.run.small)
        probe->extra_cost = (int)mf_min(verdict.fake->work / WORK_PER_PROBE, MOST_EXTRA_PROBES);
    const mf_mismatch *mismatch = mf_verdict_find(&verdict, self->key);
    if (mismatch && (!judge.earlier.fake || mismatch->history == MF_HISTORY_PASSED) &&
        has_same_reason(self, &verdict, mismatch) && stays_within_contract(self, &verdict)) {
        probe->is_interesting = true;
        probe->call = mismatch->call;
        probe->needs_annotations = mismatch->expectation != NULL;
    }
    return true;
}

mf_same_mismatch mf_same_mismatch_as(const mf_judge *judge, uint64_t key) {
    bool may_derive_cases = judge->policy.run.symbolic || judge->policy.promoter;
    return (mf_same_mismatch){{test, may_derive_cases}, judge, key};
}
