#include "harness/check/stages.h"

// The judge for an earlier stage. Nobody else holds that stage's answers, so its runs need not keep
// them.
static mf_judge judge_on(const mf_judge *judge, mf_backend *stage) {
    mf_judge earlier = {{stage, judge->pair.real}, judge->policy};
    earlier.policy.samples_refusals = earlier.policy.run.keeps_answers = false;
    earlier.policy.run.runs_each_alone = true;
    earlier.policy.filter = (mf_case_filter){0};
    earlier.policy.promoter = NULL;
    earlier.policy.redraws = MF_REDRAW_NONE;
    return earlier;
}

// A wrong layout leaves the call's other fields and its values as they were. It can still make the
// compiled code fail, and it can change what later calls compute.
static bool could_lead_to(const mf_mismatch *earlier, mf_kind kind, int call) {
    if (earlier->side == MF_SIDE_REAL || earlier->call > call)
        return false;
    if (mf_kind_is_note(earlier->kind) || mf_kind_is_note(kind))
        return earlier->kind == kind;
    bool is_layout = earlier->kind == MF_KIND_STRIDE || earlier->kind == MF_KIND_OFFSET;
    return !is_layout || earlier->call < call || (kind >= MF_KIND_OFFSET && kind != MF_KIND_VALUE);
}

const mf_mismatch *mf_find_origin(const mf_verdict *earlier, mf_kind kind, int call) {
    const mf_mismatch *origin = NULL;
    for (int i = 0; i < earlier->mismatch_count; i++) {
        const mf_mismatch *m = &earlier->mismatches[i];
        if (could_lead_to(m, kind, call) && (!origin || (m->kind == kind && origin->kind != kind)))
            origin = m;
    }
    return origin;
}

bool mf_judge_first_stage(const mf_judge *judge, mf_arena *arena, mf_verdict *const *verdicts,
                          int count, mf_verdict *traced, mf_error *error) {
    mf_judge first = judge_on(judge, mf_first_stage(judge->pair.fake));
    first.policy.run.symbolic = false;
    for (int i = 0; i < count; i++)
        traced[i] = (mf_verdict){.c = verdicts[i]->c, .real = verdicts[i]->real};
    return mf_judge_fake_side(&first, arena, traced, count, error);
}

// One fault of an earlier stage can show in several fields of a later one. It is reported once.
static void keep_one_per_origin(mf_verdict *verdict, const mf_mismatch *const *origins) {
    int kept = 0;
    for (int i = 0; i < verdict->mismatch_count; i++) {
        const mf_mismatch *m = &verdict->mismatches[i];
        bool is_repeat = false;
        for (int k = 0; origins[i] && origins[i]->kind != m->kind && k < verdict->mismatch_count;
             k++)
            is_repeat |= origins[k] == origins[i] &&
                         (k < i || verdict->mismatches[k].kind == origins[i]->kind);
        if (!is_repeat)
            verdict->mismatches[kept++] = *m;
    }
    verdict->mismatch_count = kept;
}

static bool lacks_stage(const mf_mismatch *mismatch) {
    return mismatch->side != MF_SIDE_REAL && !mismatch->stage;
}

static bool needs_stages(const mf_verdict *verdict) {
    for (int i = 0; i < verdict->mismatch_count; i++) {
        if (lacks_stage(&verdict->mismatches[i]))
            return true;
    }
    return false;
}

// A stage can be right although the one before it is wrong: eager kernels ignore the strides that
// their fake kernels predict. So every earlier stage is asked, the first one first.
static bool find_origins(const mf_judge *judge, mf_backend *stage, mf_arena *arena,
                         mf_verdict *verdict, const mf_mismatch **origins, mf_error *error) {
    if (stage->previous_stage &&
        !find_origins(judge, stage->previous_stage, arena, verdict, origins, error))
        return false;
    if (!needs_stages(verdict))
        return true;
    mf_judge previous = judge_on(judge, stage);
    bool is_rerun = verdict->mismatches[0].kind == MF_KIND_GUARD;
    previous.policy.redraws = is_rerun ? MF_REDRAW_PASSING : MF_REDRAW_NONE;
    mf_verdict earlier = {.c = verdict->c,
                          .real = is_rerun ? verdict->original->real : verdict->real};
    if (!mf_judge_fake_side(&previous, arena, &earlier, 1, error))
        return false;
    for (int i = 0; i < verdict->mismatch_count; i++) {
        mf_mismatch *m = &verdict->mismatches[i];
        if (lacks_stage(m) && (origins[i] = mf_find_origin(&earlier, m->kind, m->call)))
            m->stage = stage->can.stage;
    }
    return true;
}

static bool name_stages(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict,
                        mf_error *error) {
    const mf_mismatch **origins = MF_NEW_ARRAY(arena, const mf_mismatch *, verdict->mismatch_count);
    if (!find_origins(judge, judge->pair.fake->previous_stage, arena, verdict, origins, error))
        return false;
    for (int i = 0; i < verdict->mismatch_count; i++) {
        if (lacks_stage(&verdict->mismatches[i]))
            verdict->mismatches[i].stage = judge->pair.fake->can.stage;
    }
    keep_one_per_origin(verdict, origins);
    return true;
}

bool mf_name_stages(const mf_judge *judge, mf_arena *arena, mf_verdict *verdicts, int count,
                    mf_error *error) {
    for (int i = 0; i < count; i++) {
        if (needs_stages(&verdicts[i]) && !name_stages(judge, arena, &verdicts[i], error))
            return false;
    }
    return true;
}
