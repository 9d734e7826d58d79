// A compiler does not report its guard, so inputs are drawn to pass that of its first stage. The
// compiled code then says whether they pass its own.
#include "harness/check/symbolic/compiled.h"

#include "harness/check/rounding.h"
#include "harness/check/stages.h"
#include "harness/check/symbolic/redraw.h"

enum { DRAWN = 8 };

typedef struct {
    mf_verdict *traced;
    const mf_case *both;  // the traced case, with the other inputs as its `rerun_inputs`
    const mf_case *other; // its calls on those inputs
    const mf_answer *real;
} rerun;

typedef struct {
    const mf_judge *judge;
    mf_arena *arena;
    mf_error *error;
    rerun *reruns;
    int count;
} check;

static void add_rerun(check *k, mf_verdict *traced, mf_input *inputs) {
    mf_case *both = mf_case_clone(k->arena, traced->c);
    for (int i = 0; i < both->call_count; i++)
        both->calls[i].expectation_count = 0; // they hold only for the traced sizes
    mf_case *other = mf_arena_copy(k->arena, both, sizeof *both);
    other->inputs = both->rerun_inputs = inputs;
    other->rerun_inputs = NULL;
    k->reruns[k->count++] = (rerun){traced, both, other};
}

static bool plan_reruns(check *k, mf_verdict *traced) {
    mf_backend *tracer = mf_first_stage(k->judge->pair.fake);
    mf_run_options options = k->judge->policy.run;
    options.values = options.keeps_answers = false;
    mf_answer answer;
    mf_trace trace;
    if (!tracer->run(tracer, &traced->c, 1, &options, &answer, k->error))
        return false;
    if (traced->c->rerun_inputs)
        add_rerun(k, traced, traced->c->rerun_inputs);
    if (!mf_answer_is_ok(&answer, traced->c) ||
        !mf_trace_init(k->arena, traced->c, &answer, &trace))
        return true;
    mf_redraw_list drawn = mf_redraw_inputs(k->arena, &trace, DRAWN, 0);
    for (int i = 0; i < mf_min(drawn.count, DRAWN); i++)
        add_rerun(k, traced, drawn.items[i].inputs);
    return true;
}

static const mf_answer *ask(check *k, bool is_compiler) {
    mf_backend *backend = is_compiler ? k->judge->pair.fake : k->judge->pair.real;
    mf_run_options options = k->judge->policy.run;
    options.values = options.keeps_answers = true;
    options.symbolic = options.reruns = is_compiler;
    const mf_case **cases = MF_NEW_ARRAY(k->arena, const mf_case *, k->count);
    mf_answer *answers = MF_NEW_ARRAY(k->arena, mf_answer, k->count);
    for (int i = 0; i < k->count; i++)
        cases[i] = is_compiler ? k->reruns[i].both : k->reruns[i].other;
    options.runs_each_alone |=
        k->count > 0 && k->reruns[0].traced == k->reruns[k->count - 1].traced;
    return k->count == 0 || backend->run(backend, cases, k->count, &options, answers, k->error)
               ? answers
               : NULL;
}

// Compiled code need not check its arguments, so only inputs that the real side accepts are run.
static bool keep_valid_reruns(check *k) {
    const mf_answer *answers = ask(k, false);
    int kept = 0;
    for (int i = 0; answers && i < k->count; i++) {
        k->reruns[i].real = &answers[i];
        if (mf_answer_is_ok(&answers[i], k->reruns[i].other))
            k->reruns[kept++] = k->reruns[i];
    }
    k->count = kept;
    return answers != NULL;
}

static const mf_mismatch *first_error(const check *k, const mf_verdict *verdict) {
    for (int i = 0; i < verdict->mismatch_count; i++) {
        if (mf_is_error(&k->judge->policy, verdict->mismatches[i].kind, MF_HISTORY_UNKNOWN))
            return &verdict->mismatches[i];
    }
    return NULL;
}

static void replace_verdict(check *k, mf_verdict *traced, const mf_verdict *found) {
    traced->original = mf_arena_copy(k->arena, traced, sizeof *traced);
    traced->c = found->c;
    traced->real = found->real;
    traced->fake = found->fake;
    traced->mismatches = found->mismatches;
    traced->mismatch_count = found->mismatch_count;
}

// The guard is to blame if code that is compiled for the other inputs gets them right.
static bool diagnose(check *k, const rerun *r, mf_verdict reused) {
    mf_judge compiling = {k->judge->pair, k->judge->policy};
    compiling.policy.redraws = MF_REDRAW_NONE;
    compiling.policy.samples_refusals = false;
    compiling.policy.run.keeps_answers = true;
    compiling.policy.filter = (mf_case_filter){0};
    mf_verdict fresh = {.c = r->other, .real = r->real};
    if (!mf_judge_fake_side(&compiling, k->arena, &fresh, 1, k->error))
        return false;
    if (first_error(k, &fresh)) {
        replace_verdict(k, r->traced, &fresh);
        return true;
    }
    mf_mismatch fault = *first_error(k, &reused);
    fault.detail =
        mf_arena_printf(k->arena, "the guard passes on other inputs, but %s", fault.detail);
    fault.symptom = fault.kind;
    fault.kind = MF_KIND_GUARD;
    reused.c = r->both;
    reused.mismatches = mf_arena_copy(k->arena, &fault, sizeof fault);
    reused.mismatch_count = 1;
    replace_verdict(k, r->traced, &reused);
    return true;
}

static bool check_rerun(check *k, const rerun *r, const mf_answer *answer) {
    mf_verdict reused = {.c = r->other, .real = r->real, .fake = answer};
    if (answer->steps[answer->step_count - 1].status == MF_RECOMPILES) {
        r->traced->guard_misses++;
        return true;
    }
    r->traced->guard_hits++;
    if (r->traced->mismatch_count > 0)
        return true;
    mf_compare(&k->judge->pair, k->arena, &reused);
    return mf_discount_rounding(k->judge, k->arena, &reused, k->error) &&
           (!first_error(k, &reused) || diagnose(k, r, reused));
}

bool mf_check_compiled_reruns(const mf_judge *judge, mf_arena *arena, mf_verdict *verdicts,
                              int count, mf_error *error) {
    if (judge->policy.redraws == MF_REDRAW_NONE)
        return true;
    check k = {judge, arena, error, MF_NEW_ARRAY(arena, rerun, count * (DRAWN + 1))};
    for (mf_verdict *verdict = verdicts; verdict < verdicts + count; verdict++) {
        bool has_passed = verdict->mismatch_count == 0 && verdict->valid > 0 &&
                          verdict->valid == verdict->c->call_count;
        if (has_passed && !plan_reruns(&k, verdict))
            return false;
    }
    const mf_answer *answers = keep_valid_reruns(&k) ? ask(&k, true) : NULL;
    for (int i = 0; answers && i < k.count; i++) {
        if (!check_rerun(&k, &k.reruns[i], &answers[i]))
            return false;
    }
    return answers != NULL;
}
