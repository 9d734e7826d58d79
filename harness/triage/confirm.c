#include "harness/triage/confirm.h"

// A false regression fails a job, so one is worth more runs than any other finding.
enum { RUNS_FOR_REGRESSION = 3 };

static void refresh(mf_backend *backend, bool must_be_new) {
    if (backend && backend->refresh)
        backend->refresh(backend, must_be_new);
}

void mf_use_new_processes(const mf_judge *judge) {
    refresh(judge->pair.fake, true);
    refresh(judge->pair.real, true);
    refresh(judge->earlier.fake, true);
    refresh(judge->earlier.real, true);
}

// Whether what lies in memory can decide a mismatch of this kind, as it can a size that is read
// from data.
static bool may_depend_on_memory(mf_kind kind) {
    return kind != MF_KIND_DTYPE && kind != MF_KIND_ALIAS && kind != MF_KIND_OFFSET &&
           kind != MF_KIND_STRIDE;
}

// Starting a process costs as much as shrinking does. So a campaign starts one only to confirm an
// error, on a side whose earlier calls could have caused it: one that runs a user's own kernels,
// one that has died, or one whose real kernels may have damaged its memory.
static bool needs_new_process(const mf_judge *judge, const mf_backend *side,
                              const mf_suspect *suspect) {
    if (!judge->policy.run.small || mf_kind_is_death(suspect->kind))
        return true;
    bool has_own_op = false;
    for (int i = 0; i < suspect->c->call_count; i++)
        has_own_op |= strncmp(mf_call_op_name(&suspect->c->calls[i]), "aten.", 5) != 0;
    return mf_is_error(&judge->policy, suspect->kind, suspect->history) &&
           (has_own_op ||
            (side->is_real && (side->can.rewrites_calls || may_depend_on_memory(suspect->kind))));
}

static bool look_once(const mf_judge *judge, const mf_case *c, uint64_t key,
                      const mf_trigger *trigger, mf_finding **finding, mf_error *error) {
    mf_arena arena = {0};
    mf_verdict verdict;
    bool judged = mf_judge_cases(judge, &arena, &c, 1, &verdict, error);
    *finding = judged ? mf_finding_in(judge, &verdict, key, trigger) : NULL;
    mf_arena_free(&arena);
    return judged;
}

bool mf_confirm(const mf_judge *judge, const mf_suspect *suspect, const mf_case *c,
                const mf_trigger *trigger, mf_finding **finding, mf_error *error) {
    if (!suspect->is_nearly_minimal) {
        refresh(judge->pair.fake, needs_new_process(judge, judge->pair.fake, suspect));
        refresh(judge->pair.real, needs_new_process(judge, judge->pair.real, suspect));
    }
    bool ok = look_once(judge, c, suspect->key, trigger, finding, error);
    for (int runs = 0; *finding && mf_finding_is_regression(*finding) && runs < RUNS_FOR_REGRESSION;
         runs++) {
        mf_finding_free(*finding);
        mf_use_new_processes(judge);
        ok = look_once(judge, c, suspect->key, trigger, finding, error);
    }
    return ok;
}
