#include "harness/check/intended_use.h"

#include "harness/check/like_seeds.h"

// The fake side's refusal of the call, if that comes from one of its kernel's own checks.
static const mf_step *failed_check(const mf_verdict *verdict, int call) {
    const mf_answer *fake = verdict->fake;
    return fake && call < fake->step_count && fake->steps[call].is_outside_contract
               ? &fake->steps[call]
               : NULL;
}

static const mf_mismatch *first_error(const mf_verdict *verdict) {
    for (int i = 0; i < verdict->mismatch_count; i++) {
        if (!mf_kind_is_note(verdict->mismatches[i].kind))
            return &verdict->mismatches[i];
    }
    return NULL;
}

static void keep_as_note(mf_verdict *verdict, mf_mismatch kept, mf_kind kind, const char *detail) {
    kept.symptom = mf_symptom_of(&kept);
    kept.kind = kind;
    kept.detail = detail;
    verdict->mismatches[0] = kept;
    verdict->mismatch_count = 1;
}

static void note_outside_contract(mf_verdict *verdict, const mf_mismatch *kept, const char *reason,
                                  const char *detail) {
    verdict->valid = verdict->compared = kept->call;
    keep_as_note(verdict, *kept, MF_KIND_OUTSIDE_CONTRACT, detail);
    verdict->skip = MF_SKIP_OUTSIDE_CONTRACT;
    verdict->skip_message = reason;
}

static void note_failed_check(mf_arena *arena, mf_verdict *verdict, const mf_step *check) {
    bool has_died = verdict->real->steps[verdict->mismatches[0].call].status >= MF_CRASH;
    note_outside_contract(
        verdict, verdict->mismatches, check->message,
        mf_arena_printf(arena, "the real kernel %s a call that the fake kernel rules out: %s",
                        has_died ? "dies on" : "takes", check->message));
}

// A kernel whose result depends on what follows a tensor was given one that is too small for it.
static const char *departure_of(const mf_judge_policy *policy, mf_arena *arena,
                                const mf_verdict *verdict) {
    const mf_call *call = mf_blamed_call(verdict->c, verdict->mismatches);
    bool is_variation = call->op && call->op->usage.seed_calls && !policy->is_given;
    for (int i = 0; is_variation && i < verdict->mismatch_count; i++) {
        if (mf_starts_with(verdict->mismatches[i].detail, "it reads past the end of "))
            return "a tensor is too small";
    }
    return mf_departure_from_seeds(arena, verdict->c, call);
}

static bool note_departure(const mf_judge_policy *policy, mf_arena *arena, mf_verdict *verdict) {
    const mf_mismatch *error = first_error(verdict);
    const char *reason = error ? departure_of(policy, arena, verdict) : NULL;
    if (reason)
        note_outside_contract(
            verdict, error, reason,
            mf_arena_printf(arena, "%s, unlike in the seeds, and then: %s", reason, error->detail));
    return reason != NULL;
}

// A custom op that has no autocast rule gets dtypes under autocast that its author never met.
static void note_autocast(mf_arena *arena, mf_verdict *verdict) {
    const mf_mismatch *error = first_error(verdict);
    const mf_op *op = error ? mf_blamed_call(verdict->c, error)->op : NULL;
    if (op && mf_op_is_custom(op) && !op->usage.under_autocast)
        keep_as_note(verdict, *error, MF_KIND_AUTOCAST,
                     mf_arena_printf(arena, "under autocast, %s", error->detail));
}

void mf_demote_unintended_use(const mf_judge_policy *policy, mf_arena *arena, mf_verdict *verdict) {
    if (verdict->mismatch_count == 0)
        return;
    const mf_step *check = failed_check(verdict, verdict->mismatches[0].call);
    for (int i = 0; i < verdict->mismatch_count; i++)
        verdict->mismatches[i].is_outside_contract = check != NULL;
    if (check && policy->applies_contract) {
        note_failed_check(arena, verdict, check);
        return;
    }
    bool has_departed = policy->keeps_to_seeds && note_departure(policy, arena, verdict);
    if (!has_departed && policy->is_generated && verdict->c->has_autocast)
        note_autocast(arena, verdict);
}

const mf_answer *mf_answer_within_contract(mf_arena *arena, const mf_verdict *verdict) {
    int call = verdict->calls - 1;
    if (verdict->skip != MF_SKIP_OUTSIDE_CONTRACT || !failed_check(verdict, call))
        return verdict->real;
    mf_answer *refused = mf_arena_copy(arena, verdict->real, sizeof *refused);
    refused->step_count = call + 1;
    refused->steps = mf_arena_copy(arena, refused->steps, sizeof(mf_step) * (size_t)(call + 1));
    refused->steps[call] = (mf_step){MF_INVALID, verdict->skip_message};
    return refused;
}
