#include "harness/check/history.h"

// An earlier build that was nearly as slow is no evidence against a hang.
enum { HANG_MARGIN = 4, SHORTEST_TIMEOUT_MS = 100 };
// Nor is one that survives a single run evidence against a crash. A kernel that writes out of
// bounds often survives that, but seldom this many more in one process.
enum { REPEATS_AGAINST_CRASH = 32 };

// Each group of cases is put to the earlier build with options of its own.
typedef enum { OTHER_MISMATCHES, ERRATIC_CRASHES, HANGS, GROUP_COUNT } case_group;

// Whether the kind is about one field of a tensor, which is compared even if another field differs.
static bool is_separate_field(mf_kind kind) {
    return kind == MF_KIND_DTYPE || kind == MF_KIND_DEVICE || kind == MF_KIND_REQUIRES_GRAD ||
           kind == MF_KIND_STRIDE || kind == MF_KIND_OFFSET || kind == MF_KIND_STRIDE_EXACT;
}

bool mf_could_hide(const mf_mismatch *other, mf_kind kind) {
    bool is_about_outputs =
        is_separate_field(kind) || kind == MF_KIND_SHAPE || kind == MF_KIND_ALIAS;
    bool is_about_layout =
        kind == MF_KIND_STRIDE || kind == MF_KIND_OFFSET || kind == MF_KIND_STRIDE_EXACT;
    if (other->kind == MF_KIND_SHAPE || other->kind == MF_KIND_ALIAS)
        return other->output == MF_NONE || is_about_layout || !is_about_outputs;
    // Operands, values and other inputs are compared only once the outputs agree.
    if (is_separate_field(other->kind))
        return kind == MF_KIND_MUTATION || kind == MF_KIND_VALUE || kind == MF_KIND_GUARD ||
               kind == MF_KIND_SPECIALIZED;
    return other->kind != MF_KIND_UNWRITTEN && !mf_kind_is_audit(other->kind);
}

static mf_status status_at(const mf_answer *answer, int call) {
    return answer && call < answer->step_count ? answer->steps[call].status : MF_UNSUPPORTED;
}

static mf_history history_in(const mf_judge_policy *policy, const mf_verdict *earlier,
                             const mf_verdict *now, const mf_mismatch *mismatch) {
    if (mf_verdict_find(earlier, mf_mismatch_key(now->c, mismatch)))
        return MF_HISTORY_FAILED;
    for (int i = 0; i < earlier->mismatch_count; i++) {
        const mf_mismatch *old = &earlier->mismatches[i];
        if (old->call != mismatch->call || (old->cached && !mismatch->cached))
            continue;
        bool is_same_fault = old->kind == mismatch->kind && old->slot == mismatch->slot;
        bool is_whole_call = mismatch->output == MF_NONE && mismatch->operand == MF_NONE;
        if (!is_same_fault && !is_whole_call && !mf_could_hide(old, mismatch->kind))
            continue;
        if (is_same_fault || mf_is_error(policy, old->kind, MF_HISTORY_UNKNOWN))
            return MF_HISTORY_FAILED;
        if (mismatch->kind == MF_KIND_MUTATION || mismatch->kind == MF_KIND_GUARD)
            return MF_HISTORY_UNKNOWN;
    }
    // A call that has only now become valid, or comparable, never passed.
    bool was_compared = mismatch->call < earlier->calls - (earlier->skip != MF_SKIP_NONE);
    bool has_become_valid = status_at(now->real, mismatch->call) == MF_OK &&
                            status_at(earlier->real, mismatch->call) != MF_OK;
    return was_compared && !has_become_valid ? MF_HISTORY_PASSED : MF_HISTORY_UNKNOWN;
}

// The symbolic check may have drawn other inputs than it did then, and met an old bug on them.
static mf_history history_on_record(const mf_judge_policy *policy, const mf_verdict *verdict,
                                    const mf_mismatch *mismatch) {
    bool was_ruled_out = policy->record == MF_RECORD_PASSED || !mf_kind_is_note(mismatch->kind) ||
                         mismatch->kind == MF_KIND_UNSUPPORTED;
    bool is_other_case = verdict->original && !verdict->c->rerun_inputs;
    return policy->record && was_ruled_out && !is_other_case ? MF_HISTORY_RECORDED
                                                             : MF_HISTORY_UNKNOWN;
}

static bool has_given_up(const mf_verdict *verdict) {
    return verdict->mismatch_count == 0 &&
           (verdict->skip == MF_SKIP_DATA_DEPENDENT || verdict->skip == MF_SKIP_GRAPH_BREAK) &&
           status_at(verdict->real, verdict->calls - 1) == MF_OK;
}

static void add_giving_up(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict) {
    mf_mismatch mismatch = {
        MF_KIND_UNSUPPORTED,
        .call = verdict->calls - 1,
        .output = MF_NONE,
        .operand = MF_NONE,
        .slot = MF_NONE,
        .is_gradient = mf_is_grad(&verdict->c->calls[verdict->calls - 1]),
        .detail = mf_arena_printf(
            arena, "%s %s, where it used to answer: %s", judge->pair.fake->name,
            verdict->skip == MF_SKIP_GRAPH_BREAK ? "breaks the graph" : "needs data",
            verdict->skip_message)};
    verdict->mismatches = mf_arena_copy(arena, &mismatch, sizeof mismatch);
    verdict->mismatch_count = 1;
}

static case_group group_of(const mf_judge *judge, const mf_verdict *verdict) {
    if (mf_verdict_has_kind(verdict, MF_KIND_HANG))
        return HANGS;
    int call = verdict->mismatches[0].call;
    if (status_at(verdict->real, call) != MF_CRASH)
        return OTHER_MISMATCHES;
    const mf_op *op = verdict->c->calls[mf_subject_of(verdict->c, call)].op;
    return mf_may_die_unseen(judge->earlier.real, op) ? ERRATIC_CRASHES : OTHER_MISMATCHES;
}

// Asks, in one batch, about the cases of one group.
static bool ask_earlier_build(const mf_judge *judge, mf_arena *arena, mf_verdict *verdicts,
                              int count, case_group group, mf_error *error) {
    const mf_case **cases = MF_NEW_ARRAY(arena, const mf_case *, count);
    mf_verdict **asked = MF_NEW_ARRAY(arena, mf_verdict *, count);
    mf_judge earlier = {judge->earlier, judge->policy};
    earlier.policy.samples_refusals = false;
    earlier.policy.filter = (mf_case_filter){0};
    earlier.policy.record = MF_RECORD_NONE;
    earlier.policy.run.may_grow = earlier.policy.run.has_grown = false;
    earlier.policy.run.expects_death = false;
    earlier.policy.redraws = MF_REDRAW_NONE;
    earlier.policy.run.repeats = group == ERRATIC_CRASHES ? REPEATS_AGAINST_CRASH : 0;
    int limit = judge->policy.run.timeout_ms;
    if (group == HANGS)
        earlier.policy.run.timeout_ms =
            (int)mf_max(mf_min(limit, SHORTEST_TIMEOUT_MS), limit / HANG_MARGIN);
    int asked_count = 0;
    for (mf_verdict *verdict = verdicts; verdict < verdicts + count; verdict++) {
        if (verdict->mismatch_count == 0 || group_of(judge, verdict) != group)
            continue;
        if (verdict->c->rerun_inputs)
            earlier.policy.redraws = judge->policy.redraws;
        cases[asked_count] = verdict->c;
        asked[asked_count++] = verdict;
    }
    mf_verdict *then = MF_NEW_ARRAY(arena, mf_verdict, asked_count);
    if (asked_count > 0 && !mf_judge_cases(&earlier, arena, cases, asked_count, then, error))
        return false;
    for (int i = 0; i < asked_count; i++) {
        for (mf_mismatch *m = asked[i]->mismatches;
             m < asked[i]->mismatches + asked[i]->mismatch_count; m++) {
            mf_history history = history_in(&judge->policy, &then[i], asked[i], m);
            if (history == MF_HISTORY_PASSED || m->history == MF_HISTORY_UNKNOWN)
                m->history = history;
        }
    }
    return true;
}

bool mf_check_history(const mf_judge *judge, mf_arena *arena, mf_verdict *verdicts, int count,
                      mf_error *error) {
    if (!judge->earlier.fake && !judge->policy.record)
        return true;
    bool *gave_up = MF_NEW_ARRAY(arena, bool, count);
    for (int i = 0; i < count; i++) {
        mf_verdict *verdict = &verdicts[i];
        gave_up[i] = has_given_up(verdict);
        if (gave_up[i])
            add_giving_up(judge, arena, verdict);
        for (int k = 0; k < verdict->mismatch_count; k++)
            verdict->mismatches[k].history =
                history_on_record(&judge->policy, verdict, &verdict->mismatches[k]);
    }
    for (case_group group = 0; judge->earlier.fake && group < GROUP_COUNT; group++) {
        if (!ask_earlier_build(judge, arena, verdicts, count, group, error))
            return false;
    }
    for (int i = 0; i < count; i++) {
        if (gave_up[i] && !mf_is_regression(verdicts[i].mismatches[0].history))
            verdicts[i].mismatch_count = 0;
    }
    return true;
}
