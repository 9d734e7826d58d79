#include "harness/campaign/shortlist.h"

#include "core/base/memory.h"
#include "harness/campaign/line_feedback.h"
#include "harness/triage/trigger.h"

// What a candidate gains and loses. The random part lets an empty one win now and then.
enum {
    RANDOM_SCORE = 100,
    EMPTY_PENALTY = 50,
    SUSPECT_SCORE = 200,
    VARIANT_SCORE = 300,
    GRAPH_BREAK_PENALTY = 700,
    VALID_SCORE = 1000,
    DEATH_SCORE = 2000, // the scheduler must hear of it
};

// Dynamo breaks the graph at an out= tensor that is resized or not contiguous.
static bool has_unusual_out(const mf_verdict *verdict, mf_trigger traits) {
    const mf_step *step = &verdict->real->steps[0];
    for (int k = 0; k < step->operand_count; k++) {
        mf_layout_class layout = mf_layout_class_of(step->operands[k].before);
        if (verdict->c->calls[0].op->schema.arguments[step->operands[k].argument].is_out &&
            layout != MF_LAYOUT_CONTIGUOUS && layout != MF_LAYOUT_ZERO_DIM)
            return true;
    }
    return mf_has_trait(traits, MF_TRAIT_RESIZED_OUT);
}

static bool passes_none(const void *context, const mf_case *c, const mf_answer *real) {
    (void)context, (void)c, (void)real;
    return false;
}

mf_judge mf_screening_judge(const mf_judge *judge) {
    mf_backend *screen = judge->pair.fake->screen;
    mf_judge screening = {{screen ? screen : judge->pair.fake, judge->pair.real},
                          {.run = judge->policy.run, .samples_refusals = true}};
    screening.policy.run.symbolic = false;
    if (!screen)
        screening.policy.filter.passes = passes_none;
    return screening;
}

// Decompositions also serve as fake kernels, so wrong metadata is often the first stage's fault.
static int score_of_mismatch(const mf_mismatch *mismatch) {
    if (mismatch->side == MF_SIDE_REAL)
        return mf_kind_is_death(mismatch->kind) ? DEATH_SCORE : 0;
    return mf_kind_is_note(mismatch->kind)             ? 0
           : mf_kind_is_wrong_metadata(mismatch->kind) ? SUSPECT_SCORE / 4
                                                       : SUSPECT_SCORE;
}

void mf_shortlist_offer(mf_worker *worker, mf_shortlist *list, mf_rng *rng,
                        const mf_verdict *verdict) {
    const mf_mismatch *mismatch = verdict->mismatch_count > 0 ? verdict->mismatches : NULL;
    // The first candidate of a retargeting task is a known case, as a call of a related op.
    bool is_known = list->task->kind == MF_TASK_RETARGET && list->count == 0;
    int score = is_known ? RANDOM_SCORE : mf_rng_below(rng, RANDOM_SCORE);
    bool may_not_compile =
        list->task->may_not_compile || (mismatch && mismatch->kind == MF_KIND_REJECTS_VALID);
    score += mismatch ? score_of_mismatch(mismatch) : 0;
    if (verdict->c->call_count > 0 && mf_answer_is_ok(verdict->real, verdict->c)) {
        mf_trigger traits = mf_traits_of(verdict->c, verdict->real, 0);
        bool breaks_graph =
            worker->judge.pair.fake->can.compiles && has_unusual_out(verdict, traits);
        may_not_compile |= breaks_graph;
        score += VALID_SCORE + VARIANT_SCORE * (verdict->c->call_count > 1) -
                 EMPTY_PENALTY * mf_has_trait(traits, MF_TRAIT_EMPTY) -
                 GRAPH_BREAK_PENALTY * breaks_graph;
    }
    bool is_full = list->count == mf_min(list->task->cases, MF_LONGEST_SHORTLIST);
    int place = 0;
    for (int i = 0; i < list->count; i++) {
        if (is_full && mf_case_equal(list->items[i].c, verdict->c))
            return;
        place = list->items[i].score < list->items[place].score ? i : place;
    }
    if (!is_full)
        place = list->count++;
    else if (score <= list->items[place].score)
        return;
    list->items[place].c = mf_case_clone(&worker->job_arena, verdict->c);
    list->items[place].score = score;
    list->items[place].may_not_compile = may_not_compile;
}

void mf_shortlist_finish(mf_worker *worker, const mf_shortlist *list) {
    for (int i = 0; i < list->count; i++)
        *MF_PUSH(&worker->shortlisted[list->items[i].may_not_compile]) = list->items[i].c;
}

static bool judge_list(mf_worker *worker, bool is_each_alone) {
    int count = worker->shortlisted[is_each_alone].count;
    worker->shortlisted[is_each_alone].count = 0;
    if (count == 0)
        return true;
    mf_judge judge = worker->judge;
    judge.policy.run.runs_each_alone = is_each_alone;
    mf_verdict *verdicts = MF_NEW_ARRAY(&worker->job_arena, mf_verdict, count);
    if (!mf_judge_watching_lines(worker, &judge, &worker->job_arena,
                                 worker->shortlisted[is_each_alone].items, count, verdicts, false))
        return false;
    for (int i = 0; i < count; i++) {
        mf_count_verdict(worker, &verdicts[i]);
        mf_send_suspects(worker, &verdicts[i], NULL);
        mf_send_if_passed(worker, &verdicts[i], false);
    }
    return true;
}

bool mf_judge_shortlisted(mf_worker *worker) {
    bool ok = judge_list(worker, false) && judge_list(worker, true);
    mf_arena_reset(&worker->job_arena);
    return ok;
}
