#include "harness/check/judge.h"

#include "harness/check/audits.h"
#include "harness/check/history.h"
#include "harness/check/intended_use.h"
#include "harness/check/promote/check.h"
#include "harness/check/rounding.h"
#include "harness/check/stages.h"
#include "harness/check/symbolic/check.h"
#include "harness/check/symbolic/compiled.h"

enum { ONE_REFUSAL_IN = 16, ONE_WRONG_TRACE_IN = 16 };

// Samples are drawn by the case alone, so that a seed fixes a run.
static bool is_one_in(int count, const mf_case *c) {
    uint64_t hash = 0;
    for (int i = 0; i < c->input_count; i++) {
        hash = mf_hash_mix(hash, c->inputs[i].dtype);
        for (int d = 0; d < c->inputs[i].rank; d++)
            hash = mf_hash_mix(hash, (uint64_t)(c->inputs[i].sizes[d] ^ c->inputs[i].strides[d]));
    }
    return hash % (uint64_t)count == 0;
}

// A search spares a costly fake side most of the calls that the real side refuses, since those can
// give only a note. After a death, the fake side can only show the call to be outside the contract.
static bool worth_asking_fake(const mf_judge *judge, const mf_case *c, const mf_answer *real) {
    const mf_case_filter *filter = &judge->policy.filter;
    if (real->step_count == 1 && real->steps[0].is_outside_contract)
        return false;
    if (filter->passes)
        return filter->passes(filter->context, c, real);
    if (judge->policy.samples_refusals && judge->pair.fake->can.rewrites_calls)
        return mf_answer_is_ok(real, c);
    if (!judge->policy.samples_refusals || real->step_count != 1 || real->steps[0].status == MF_OK)
        return true;
    if (real->steps[0].status >= MF_CRASH)
        return judge->policy.applies_contract;
    return real->steps[0].status == MF_INVALID && is_one_in(ONE_REFUSAL_IN, c);
}

typedef struct {
    mf_verdict **items;
    int count;
} verdict_list;

static bool ask_fake(const mf_judge *judge, mf_arena *arena, verdict_list asked,
                     mf_run_options options, mf_error *error) {
    const mf_case **cases = mf_arena_alloc(arena, sizeof(mf_case *) * (size_t)asked.count);
    mf_answer *answers = mf_arena_alloc(arena, sizeof *answers * (size_t)asked.count);
    for (int i = 0; i < asked.count; i++) {
        cases[i] = asked.items[i]->c;
        asked.items[i]->fake = &answers[i];
    }
    options.values = judge->pair.fake->is_real;
    options.lines = judge->lines;
    return asked.count == 0 ||
           judge->pair.fake->run(judge->pair.fake, cases, asked.count, &options, answers, error);
}

// Whether the case could break a graph that it shares with others. A tracer stops where a fake
// kernel has no answer, and often at a result that is no tensor. A change to an input's metadata is
// handled outside the graph, where a fault reaches every case.
static bool may_spoil_graph(const mf_verdict *traced) {
    for (int i = 0; i < traced->c->call_count; i++) {
        if (traced->c->calls[i].op->tags & MF_TAG_INPLACE_VIEW)
            return true;
    }
    const mf_step *last = &traced->real->steps[traced->real->step_count - 1];
    return traced->skip || (last->output_count > 0 && last->outputs[0].kind != MF_OBSERVED_TENSOR);
}

// A wrong fake kernel is found far more cheaply without compiling, and it would fail the graph that
// its case shares with others. So a search compiles few such cases, and each alone.
static bool ask_compiler(const mf_judge *judge, mf_arena *arena, verdict_list asked,
                         mf_error *error) {
    verdict_list joined = {asked.items}, alone = {MF_NEW_ARRAY(arena, mf_verdict *, asked.count)};
    mf_verdict *traced = MF_NEW_ARRAY(arena, mf_verdict, asked.count);
    if (!mf_judge_first_stage(judge, arena, asked.items, asked.count, traced, error))
        return false;
    for (int i = 0; i < asked.count; i++) {
        mf_verdict *verdict = asked.items[i];
        const mf_mismatch *fault =
            mf_find_origin(&traced[i], MF_KIND_REJECTS_VALID, verdict->c->call_count);
        if (!fault && !may_spoil_graph(&traced[i])) {
            joined.items[joined.count++] = verdict;
        } else if (!fault || is_one_in(ONE_WRONG_TRACE_IN, verdict->c)) {
            alone.items[alone.count++] = verdict;
        } else {
            verdict->skip = MF_SKIP_EARLIER_STAGE;
            verdict->skip_message = fault->detail;
        }
    }
    mf_run_options options = judge->policy.run;
    if (!ask_fake(judge, arena, joined, options, error))
        return false;
    options.runs_each_alone = true;
    options.keeps_answers |= joined.count > 0;
    return ask_fake(judge, arena, alone, options, error);
}

// A case that states other inputs is about a symbolic run, whatever the options say.
static bool judge_symbolically(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict,
                               mf_error *error) {
    if (judge->policy.run.symbolic)
        return judge->pair.fake->can.compiles ||
               mf_check_other_inputs(judge, arena, verdict, error);
    mf_judge tracing = *judge;
    tracing.policy.run.symbolic = tracing.policy.run.keeps_answers = true;
    *verdict = (mf_verdict){.c = verdict->c, .real = verdict->real};
    return mf_judge_fake_side(&tracing, arena, verdict, 1, error);
}

bool mf_judge_fake_side(const mf_judge *judge, mf_arena *arena, mf_verdict *verdicts, int count,
                        mf_error *error) {
    const mf_backend *fake = judge->pair.fake;
    verdict_list asked = {mf_arena_alloc(arena, sizeof(mf_verdict *) * (size_t)count)};
    for (int i = 0; i < count; i++) {
        if (worth_asking_fake(judge, verdicts[i].c, verdicts[i].real))
            asked.items[asked.count++] = &verdicts[i];
    }
    if (!(fake->previous_stage && judge->policy.samples_refusals
              ? ask_compiler(judge, arena, asked, error)
              : ask_fake(judge, arena, asked, judge->policy.run, error)))
        return false;
    for (mf_verdict *verdict = verdicts; verdict < verdicts + count; verdict++) {
        mf_compare(&judge->pair, arena, verdict);
        mf_add_audit_faults(judge, arena, verdict);
        if (!mf_discount_rounding(judge, arena, verdict, error) ||
            !mf_check_promotion(judge, arena, verdict, error))
            return false;
        if ((judge->policy.run.symbolic || verdict->c->rerun_inputs) &&
            !judge_symbolically(judge, arena, verdict, error))
            return false;
        mf_demote_unintended_use(&judge->policy, arena, verdict);
    }
    if (fake->can.compiles && judge->policy.run.symbolic &&
        !mf_check_compiled_reruns(judge, arena, verdicts, count, error))
        return false;
    return !fake->previous_stage || judge->policy.names_no_stage ||
           mf_name_stages(judge, arena, verdicts, count, error);
}

bool mf_judge_cases(const mf_judge *judge, mf_arena *arena, const mf_case *const *cases, int count,
                    mf_verdict *verdicts, mf_error *error) {
    mf_answer *real = mf_arena_alloc(arena, sizeof *real * (size_t)count);
    mf_run_options options = judge->policy.run;
    options.values = judge->pair.fake->is_real;
    options.symbolic = false;
    options.lines = judge->lines;
    if (!mf_run_with_audits(judge, arena, cases, count, options, real, error))
        return false;
    for (int i = 0; i < count; i++)
        verdicts[i] = (mf_verdict){.c = cases[i], .real = &real[i]};
    return mf_judge_fake_side(judge, arena, verdicts, count, error) &&
           mf_check_history(judge, arena, verdicts, count, error);
}

const mf_mismatch *mf_verdict_find(const mf_verdict *verdict, uint64_t key) {
    for (int i = 0; i < verdict->mismatch_count; i++) {
        if (mf_mismatch_key(verdict->c, &verdict->mismatches[i]) == key)
            return &verdict->mismatches[i];
    }
    return NULL;
}

bool mf_verdict_has_kind(const mf_verdict *verdict, mf_kind kind) {
    for (int i = 0; i < verdict->mismatch_count; i++) {
        if (verdict->mismatches[i].kind == kind)
            return true;
    }
    return false;
}
