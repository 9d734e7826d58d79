#include "harness/check/judge.h"

#include "harness/check/history.h"
#include "harness/check/promote/check.h"
#include "harness/check/symbolic/check.h"

enum { ONE_REFUSAL_IN = 16 };

// Decided by the case alone, so that a seed fixes a run.
static bool worth_asking_fake(const mf_judge *judge, const mf_case *c, const mf_answer *real) {
    const mf_case_filter *filter = &judge->policy.filter;
    if (filter->passes)
        return filter->passes(filter->context, c, real);
    if (!judge->policy.samples_refusals || real->step_count != 1 || real->steps[0].status == MF_OK)
        return true;
    uint64_t hash = 0;
    for (int i = 0; i < c->input_count; i++) {
        hash = mf_hash_mix(hash, c->inputs[i].dtype);
        for (int d = 0; d < c->inputs[i].rank; d++)
            hash = mf_hash_mix(hash, (uint64_t)(c->inputs[i].sizes[d] ^ c->inputs[i].strides[d]));
    }
    return real->steps[0].status == MF_INVALID && hash % ONE_REFUSAL_IN == 0;
}

// A case that states other inputs is about a symbolic run, whatever the options say.
static bool judge_symbolically(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict,
                               mf_error *error) {
    if (judge->policy.run.symbolic)
        return mf_check_other_inputs(judge, arena, verdict, error);
    mf_judge tracing = *judge;
    tracing.policy.run.symbolic = tracing.policy.run.keeps_answers = true;
    tracing.policy.record = MF_RECORD_NONE; // the caller sees to the history
    tracing.earlier = (mf_pair){0};
    const mf_case *c = verdict->c;
    return mf_judge_cases(&tracing, arena, &c, 1, verdict, error);
}

bool mf_judge_cases(const mf_judge *judge, mf_arena *arena, const mf_case *const *cases, int count,
                    mf_verdict *verdicts, mf_error *error) {
    mf_answer *real = mf_arena_alloc(arena, 2 * sizeof *real * (size_t)count), *fake = real + count;
    const mf_case **asked = mf_arena_alloc(arena, sizeof(mf_case *) * (size_t)count);
    mf_run_options fake_options = judge->policy.run;
    fake_options.values = judge->pair.fake->is_real;
    mf_run_options real_options = fake_options;
    real_options.symbolic = false;

    if (!judge->pair.real->run(judge->pair.real, cases, count, &real_options, real, error))
        return false;
    int asked_count = 0;
    for (int i = 0; i < count; i++) {
        verdicts[i] = (mf_verdict){.c = cases[i], .real = &real[i]};
        if (worth_asking_fake(judge, cases[i], &real[i])) {
            verdicts[i].fake = &fake[asked_count];
            asked[asked_count++] = cases[i];
        }
    }
    if (asked_count > 0 &&
        !judge->pair.fake->run(judge->pair.fake, asked, asked_count, &fake_options, fake, error))
        return false;
    for (int i = 0; i < count; i++) {
        mf_compare(&judge->pair, arena, &verdicts[i]);
        if (!mf_check_promotion(judge, arena, &verdicts[i], error))
            return false;
        if ((judge->policy.run.symbolic || cases[i]->rerun_inputs) &&
            !judge_symbolically(judge, arena, &verdicts[i], error))
            return false;
    }
    return mf_check_history(judge, arena, verdicts, count, error);
}

const mf_mismatch *mf_verdict_find(const mf_verdict *verdict, uint64_t key) {
    for (int i = 0; i < verdict->mismatch_count; i++) {
        if (mf_mismatch_key(verdict->c, &verdict->mismatches[i]) == key)
            return &verdict->mismatches[i];
    }
    return NULL;
}
