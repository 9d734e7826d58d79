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
    return mf_is_error(&judge->policy, suspect->kind, suspect->history) &&
           (side->is_real || has_own_op);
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
