// Runs cases on two backends and says where they disagree.
#pragma once

#include "harness/backend/pair.h"
#include "harness/check/mismatch.h"
#include "harness/check/skip.h"

// The other inputs on which a symbolic run is checked.
typedef enum mf_redraws { MF_REDRAW_ALL, MF_REDRAW_PASSING, MF_REDRAW_NONE } mf_redraws;

// The redraws that it takes to see a mismatch of this kind again, given its verdict's case.
static inline mf_redraws mf_redraws_for(mf_kind kind) {
    return kind == MF_KIND_SPECIALIZED ? MF_REDRAW_ALL
           : kind == MF_KIND_GUARD     ? MF_REDRAW_PASSING
                                       : MF_REDRAW_NONE;
}

// What an earlier run recorded of a case.
typedef enum mf_record { MF_RECORD_NONE, MF_RECORD_PASSED_WITH_NOTES, MF_RECORD_PASSED } mf_record;

// How cases are run, and what is checked.
typedef struct mf_judge_policy {
    mf_run_options run;        // `values` is set by the judge
    bool strict;               // notes count as errors
    bool is_strict_by_default; // the user did not ask for that, but both sides are our own
    // Where the real side refuses the first call, ask the fake side only now and then. All it can
    // yield is a note, and a costly fake side is better spent on valid calls.
    bool samples_refusals;
    // A call that a check in the fake kernel refuses is outside the op's contract: see
    // intended_use.h.
    bool applies_contract;
    bool keeps_to_seeds; // so is one that departs from the op's seeds: see like_seeds.h
    // The search made the cases, so they may use a custom op in ways that its author never meant.
    bool is_generated;
    bool is_given;           // the user wrote or recorded the cases
    uint32_t skipped_audits; // a bit per mf_kind
    mf_case_filter filter;   // the fake side is not asked about a case that this rules out
    mf_redraws redraws;
    // If set, the real side must also give the same results for a case and for its promoted form.
    const struct mf_promoter *promoter;
    int promotes_one_in; // checks one case in so many; 0 for all
    mf_record record;    // of every case that is judged
    // A suspect that the earlier build shows too is kept as it is, since it cannot fail the run.
    bool shrinks_only_new_bugs;
    // A probe is slow and ops are many, so little is spent on each mismatch.
    bool shrinks_briefly;
    bool names_no_stage; // of a compiler, which spares running the earlier ones
    double deadline;     // on mf_now's clock, after which nothing is shrunk further; 0 for none
} mf_judge_policy;

// For cases that the user wrote or recorded, which are meant to work as they are.
static inline void mf_take_as_given(mf_judge_policy *policy) {
    policy->applies_contract = policy->is_generated = false;
    policy->is_given = true;
}

// Sets the policy for reproducing a mismatch of this kind. Other audits are skipped, since they
// could hide it. The one for uninitialised memory stays, to tell the shrinker when a draft makes a
// kernel read out of bounds.
static inline void mf_focus_on(mf_judge_policy *policy, mf_kind kind) {
    bool needs_all = mf_kind_is_death(kind) || (mf_kind_has_symptom(kind) && mf_kind_is_note(kind));
    policy->skipped_audits = needs_all ? 0 : ~(1U << kind | 1U << MF_KIND_UNINITIALISED);
    policy->applies_contract |= kind == MF_KIND_OUTSIDE_CONTRACT;
    policy->is_generated = kind == MF_KIND_AUTOCAST;
}

// All that it takes to give a verdict on a case.
typedef struct mf_judge {
    mf_pair pair;
    mf_judge_policy policy;
    mf_pair earlier;     // an earlier build, to which each mismatch is put; zeroed if there is none
    mf_line_sink *lines; // for the first run of each case on each side; or NULL
} mf_judge;

// A missing fake kernel is a note, but losing one breaks programs that compiled.
static inline bool mf_is_error(const mf_judge_policy *policy, mf_kind kind, mf_history history) {
    return policy->strict || !mf_kind_is_note(kind) ||
           (kind == MF_KIND_UNSUPPORTED && mf_is_regression(history));
}

typedef struct mf_verdict {
    // The case that the answers and mismatches belong to: the one judged, or one that a check
    // derived from it.
    const mf_case *c;
    const struct mf_verdict *original; // with a derived case, the verdict on the one judged
    const mf_answer *real;
    const mf_answer *fake;    // NULL if it was not asked
    const mf_binding *backed; // the values of its backed symbols; NULL for the traced ones
    int calls;                // those that the real side reached
    int valid;           // the leading calls that the real side accepted and that were compared
    int repeated;        // of those, the ones that an earlier case had too; the generator sets this
    int compared;        // the valid ones, and a last call that a side refused
    bool continues_case; // it is about a later segment of a graph, which is counted once
    mf_skip skip;        // why the last of `calls` was not compared, if it was not
    const char *skip_message; // with `skip`
    // Of the first call that diverges: at most one per kind and slot.
    mf_mismatch *mismatches;
    int mismatch_count;
    // The real side's answers to variations of the case, as rounding.h lists them; or NULL.
    const mf_answer *variations;
    int guard_hits, guard_misses; // redrawn inputs that passed and failed a symbolic run's guard
} mf_verdict;

// Fills one verdict per case. Verdicts last until either backend runs again or `arena` is reset.
// False means that a backend broke down.
bool mf_judge_cases(const mf_judge *judge, mf_arena *arena, const mf_case *const *cases, int count,
                    mf_verdict *verdicts, mf_error *error);

// The part of that which follows the real side's run, and leaves out history. Each verdict has its
// case and its real answer, and is zeroed otherwise.
bool mf_judge_fake_side(const mf_judge *judge, mf_arena *arena, mf_verdict *verdicts, int count,
                        mf_error *error);

// Compares the two answers to the case in `verdict`, and fills in the rest of it.
void mf_compare(const mf_pair *pair, mf_arena *arena, mf_verdict *verdict);

// The fake side's answer that shows a mismatch: the first one or the cached one.
static inline const mf_answer *mf_blamed_answer(const mf_verdict *verdict,
                                                const mf_mismatch *mismatch) {
    return mismatch->cached ? verdict->fake->cached : verdict->fake;
}

// The verdict on the case that was judged, even if a check has replaced it with a derived case.
static inline const mf_verdict *mf_as_judged(const mf_verdict *verdict) {
    return verdict->original ? verdict->original : verdict;
}

// The verdict's mismatch with this mf_mismatch_key, or NULL.
const mf_mismatch *mf_verdict_find(const mf_verdict *verdict, uint64_t key);
bool mf_verdict_has_kind(const mf_verdict *verdict, mf_kind kind);
