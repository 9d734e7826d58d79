#include "harness/campaign/replay.h"

#include "core/base/memory.h"
#include "harness/triage/examine.h"

static mf_judge as_found(const mf_judge *given, mf_redraws redraws, bool is_symbolic) {
    mf_judge judge = *given;
    judge.policy.samples_refusals = false;
    judge.policy.run.symbolic = is_symbolic && !judge.pair.fake->is_real;
    judge.policy.redraws = redraws;
    return judge;
}

static mf_status last_status(const mf_answer *answer) {
    return answer->step_count > 0 ? answer->steps[answer->step_count - 1].status : MF_OK;
}

// A missing kernel, a new refusal or a new crash can hide a mismatch that is still there.
static bool is_conclusive(const mf_verdict *verdict, mf_kind kind) {
    mf_status real = last_status(verdict->real), fake = last_status(verdict->fake);
    if (real > MF_INVALID_CONTENTS || fake == MF_CRASH || fake == MF_HANG)
        return false;
    if (fake == MF_UNSUPPORTED || fake == MF_TOO_LARGE)
        return mf_kind_is_death(kind);
    return real != MF_OK || fake == MF_OK || fake == MF_DATA_DEPENDENT || mf_kind_is_death(kind) ||
           kind == MF_KIND_UNSUPPORTED;
}

static bool run_once(const mf_judge *judge, mf_arena *arena, const mf_case *c, mf_kind kind,
                     mf_verdict *verdict, mf_replay *replay, mf_error *error) {
    if (!mf_judge_cases(judge, arena, &c, 1, verdict, error))
        return false;
    mf_counts_add_verdict(&replay->counts, verdict);
    replay->is_conclusive = is_conclusive(verdict, kind);
    return true;
}

bool mf_replay_entry(const mf_judge *given, const mf_baseline_entry *entry, mf_replay *replay,
                     mf_error *error) {
    mf_judge judge = entry->id ? as_found(given, mf_redraws_for(entry->kind), entry->is_symbolic)
                               : as_found(given, MF_REDRAW_ALL, given->policy.run.symbolic);
    mf_arena arena = {0};
    mf_verdict verdict;
    bool ok = run_once(&judge, &arena, entry->c, entry->kind, &verdict, replay, error) &&
              mf_examine_verdict(&judge, entry->c, &verdict, true, &replay->findings, error);
    mf_arena_free(&arena);
    return ok;
}

bool mf_recheck(const mf_judge *given, const mf_catalogue *catalogue, const mf_finding *stored,
                mf_replay *replay, mf_error *error) {
    mf_judge judge = as_found(given, mf_redraws_for(stored->mismatch.kind), stored->is_symbolic);
    mf_arena arena = {0};
    const mf_case *c =
        mf_case_parse(&arena, catalogue, stored->case_text, strlen(stored->case_text));
    mf_verdict verdict = {0};
    bool ok = !c || run_once(&judge, &arena, c, stored->mismatch.kind, &verdict, replay, error);
    mf_finding *finding =
        ok ? mf_finding_in(&judge, &verdict, stored->key, &stored->trigger) : NULL;
    if (finding) {
        finding->id = mf_arena_strdup(&finding->arena, stored->id);
        mf_finding_set_source(finding, stored->name, stored->file, stored->line);
        *MF_PUSH(&replay->findings) = finding;
    }
    mf_arena_free(&arena);
    return ok;
}
