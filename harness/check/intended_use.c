#include "harness/check/intended_use.h"

// The fake side's refusal of the call, if that comes from one of its kernel's own checks.
static const mf_step *failed_check(const mf_verdict *verdict, int call) {
    const mf_answer *fake = verdict->fake;
    return fake && call < fake->step_count && fake->steps[call].is_outside_contract
               ? &fake->steps[call]
               : NULL;
}

static void keep_as_note(mf_verdict *verdict, mf_mismatch kept, mf_kind kind, const char *detail) {
    kept.symptom = mf_symptom_of(&kept);
    kept.kind = kind;
    kept.detail = detail;
    verdict->mismatches[0] = kept;
    verdict->mismatch_count = 1;
}

static void note_outside_contract(mf_arena *arena, mf_verdict *verdict, const mf_step *check) {
    mf_mismatch first = verdict->mismatches[0];
    bool has_died = verdict->real->steps[first.call].status >= MF_CRASH;
    keep_as_note(verdict, first, MF_KIND_OUTSIDE_CONTRACT,
                 mf_arena_printf(arena,
                                 "the real kernel %s a call that the fake kernel rules out: %s",
                                 has_died ? "dies on" : "takes", check->message));
    verdict->valid = verdict->compared = first.call;
    verdict->skip = MF_SKIP_OUTSIDE_CONTRACT;
    verdict->skip_message = check->message;
}

static void note_autocast(mf_arena *arena, mf_verdict *verdict) {
    for (const mf_mismatch *m = verdict->mismatches;
         m < verdict->mismatches + verdict->mismatch_count; m++) {
        const mf_op *op = mf_blamed_call(verdict->c, m)->op;
        if (mf_kind_is_note(m->kind) || !op || !mf_op_is_custom(op) || op->usage.under_autocast)
            continue;
        keep_as_note(verdict, *m, MF_KIND_AUTOCAST,
                     mf_arena_printf(arena, "under autocast, %s", m->detail));
        return;
    }
}

void mf_demote_unintended_use(const mf_judge_policy *policy, mf_arena *arena, mf_verdict *verdict) {
    if (verdict->mismatch_count == 0)
        return;
    const mf_step *check = failed_check(verdict, verdict->mismatches[0].call);
    for (int i = 0; i < verdict->mismatch_count; i++)
        verdict->mismatches[i].is_outside_contract = check != NULL;
    if (check && policy->applies_contract)
        note_outside_contract(arena, verdict, check);
    else if (policy->is_generated && verdict->c->has_autocast)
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
