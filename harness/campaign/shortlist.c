#include "harness/campaign/shortlist.h"

#include "core/base/memory.h"
#include "harness/triage/trigger.h"

// The random part is wide enough that a case with a drawback is still chosen now and then.
enum {
    RANDOM_SCORE = 100,
    VALID_SCORE = 1000,
    DEATH_SCORE = 2000, // the scheduler must hear of it
    EMPTY_PENALTY = 50,
    GRAPH_BREAK_PENALTY = 90,
    VARIANT_SCORE = 200,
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

static int score_of(const mf_worker *worker, const mf_verdict *verdict) {
    if (verdict->mismatch_count > 0)
        return DEATH_SCORE;
    if (verdict->c->call_count == 0 || !mf_answer_is_ok(verdict->real, verdict->c))
        return 0;
    mf_trigger traits = mf_traits_of(verdict->c, verdict->real, 0);
    bool breaks_graph = worker->judge.pair.fake->can.compiles && has_unusual_out(verdict, traits);
    return VALID_SCORE + VARIANT_SCORE * (verdict->c->call_count > 1) -
           EMPTY_PENALTY * mf_has_trait(traits, MF_TRAIT_EMPTY) -
           GRAPH_BREAK_PENALTY * breaks_graph;
}

void mf_shortlist_offer(mf_worker *worker, mf_shortlist *list, mf_rng *rng,
                        const mf_verdict *verdict) {
    int score = score_of(worker, verdict) + (list->prefers_first && list->count == 0
                                                 ? RANDOM_SCORE
                                                 : mf_rng_below(rng, RANDOM_SCORE)),
        worst = 0;
    for (int i = 0; i < list->count; i++) {
        if (mf_case_equal(list->items[i].c, verdict->c) && list->count == list->capacity)
            return;
        worst = list->items[i].score < list->items[worst].score ? i : worst;
    }
    if (list->count < list->capacity)
        worst = list->count++;
    else if (score <= list->items[worst].score)
        return;
    list->items[worst].c = mf_case_clone(&worker->job_arena, verdict->c);
    list->items[worst].score = score;
}

void mf_shortlist_finish(mf_worker *worker, const mf_task *task, const mf_shortlist *list) {
    for (int i = 0; i < list->count; i++)
        *MF_PUSH(&worker->shortlisted[task->may_not_compile]) = list->items[i].c;
}

static bool judge_list(mf_worker *worker, bool is_each_alone) {
    int count = worker->shortlisted[is_each_alone].count;
    worker->shortlisted[is_each_alone].count = 0;
    if (count == 0)
        return true;
    mf_judge judge = worker->judge;
    judge.policy.run.runs_each_alone = is_each_alone;
    mf_verdict *verdicts = MF_NEW_ARRAY(&worker->job_arena, mf_verdict, count);
    if (!mf_judge_cases(&judge, &worker->job_arena, worker->shortlisted[is_each_alone].items, count,
                        verdicts, &worker->error))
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
